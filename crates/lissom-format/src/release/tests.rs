use super::*;

const SEED: &str = "9d61b19deffd5a60ba844af492ec2cc44449c5697b326919703bac031cae7f60";
const HEAD_1: &[u8] = include_bytes!("samples/head-1.bin");
const INDEX_1: &[u8] = include_bytes!("samples/index-1.bin");

fn content(bytes: &[u8]) -> Content {
    Content { hash: Hash::of(bytes), bytes: bytes.len() as u32, deflated_bytes: None }
}

fn index() -> Index {
    let hero = File {
        aliases: vec!["art/héro 2.png".into()],
        format: Format::of("a.webp"),
        due_ms: 1500,
        packaged: Packaged::Plain,
        stand_in: Some(Hash([7; 16])),
        ..File::new("art/hero.png".into(), content(b"hero"))
    };
    let level = File::new("1.json".into(), Content { deflated_bytes: Some(3), ..content(b"[[]]") });
    let mut index = Index::loose([("index.html".into(), Hash::of(b"page"), 4)]);
    let (home, tier, devices) = (Home::Object(Hash([9; 16])), Tier::Required, Devices::WithAstc);
    index.parcels.push(Parcel { home, tier, devices, files: vec![hero, level] });
    index
}

fn head() -> Head {
    let index = Object { hash: Hash([1; 16]), content: content(INDEX_1) };
    let patches = vec![Patch { from: Hash([2; 16]), to: Hash([3; 16]), object: index }];
    Head { sequence: 300, index, earlier: vec![[4; 4]], key_id: Some([5; 4]), patches }
}

#[test]
fn version_1_opens_and_none_of_its_truncations_does() {
    let key = SEED.parse::<SigningKey>().unwrap().public_key();
    assert_eq!(Head::from_bytes(HEAD_1, Some(&key)), Ok(head()));
    assert_eq!(Index::from_bytes(INDEX_1), Ok(index()));
    assert!((0..HEAD_1.len()).all(|len| Head::from_bytes(&HEAD_1[..len], None).is_err()));
    assert!((0..INDEX_1.len()).all(|len| Index::from_bytes(&INDEX_1[..len]).is_err()));

    let patch = b"\x02ab\x02\x03\x01c\x07\x01";
    assert_eq!(apply_patch(b"01234", patch, &content(b"ab123c0")).unwrap(), b"ab123c0");
    let applies = |len| apply_patch(b"01234", &patch[..len], &content(b"ab123c0")).is_ok();
    assert!(!(0..patch.len()).any(applies));
}

#[test]
fn a_signature_covers_every_byte() {
    let signer: SigningKey = SEED.parse().unwrap();
    let key = signer.public_key();
    // The first test vector of RFC 8032.
    assert!(key.to_string().starts_with("d75a980182b10ab7"));
    for at in 0..HEAD_1.len() {
        let mut changed = HEAD_1.to_vec();
        changed[at] ^= 1;
        assert!(Head::from_bytes(&changed, Some(&key)).is_err(), "byte {at}");
    }
    assert_eq!(Head::from_bytes(&head().to_bytes(None), Some(&key)), Err(Error::Signature));
    assert!("0".repeat(64).parse::<SigningKey>().is_err());
    assert!(!format!("{signer:?}").contains("9d"));
}

#[test]
fn any_range_of_an_object_decrypts_alone() {
    let (key, plain) = (SEED.parse::<Key>().unwrap(), vec![b'a'; 5000]);
    let (object, mut sealed) = (Hash::of(&plain), plain.clone());
    key.apply(object, 0, &mut sealed);
    assert_ne!(sealed, plain);
    key.apply(object, 1234, &mut sealed[1234..4000]);
    assert_eq!(sealed[1234..4000], plain[1234..4000]);
    assert_ne!(object_path(object, Some(&key)), object_path(object, None));
}

#[test]
fn an_index_cannot_point_outside_its_folder() {
    for path in ["../a", "a/../../b", "/etc/a", "C:/a", "a\\..\\..\\b", "a//b", ""] {
        let index = Index::loose([(path.into(), Hash::default(), 0)]);
        assert_eq!(Index::from_bytes(&index.to_bytes()), Err(Error::Damaged), "{path}");
    }
    for path in ["a.b/c", "a./..", "a.toolong", "a", "a.é"] {
        assert_eq!(Format::of(path), Format::BINARY, "{path}");
    }
}

#[test]
fn a_rollback_descends_from_every_release_before_it() {
    let [first, second] = [index(), Index::default()].map(|index| Head::new(&index).0);
    let published = first.after(None);
    let rolled_back = first.after(Some(&second.after(Some(&published))));
    assert!(!published.descends_from(&second) && rolled_back.descends_from(&second));
    assert_eq!((published.sequence, rolled_back.sequence), (1, 3));
}

#[test]
fn patches_make_the_new_bytes_and_cost_about_what_changed() {
    for seed in 0..200 {
        let mut random = fastrand::Rng::with_seed(seed);
        let old: Vec<_> = (0..random.usize(..4000)).map(|_| random.u8(..)).collect();
        let mut new = old.clone();
        for _ in 0..4 {
            let start = random.usize(..=new.len());
            let end = (start + random.usize(..50)).min(new.len());
            new.splice(start..end, vec![random.u8(..); random.usize(..20)]);
        }
        let steps = patch::steps(&old, &new);
        assert_eq!(apply_patch(&old, &steps, &content(&new)).unwrap(), new);
        assert!(steps.len() < 5 * 60, "seed {seed} took {}", steps.len());
    }
}
