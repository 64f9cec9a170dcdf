//! Updates, mirrors, keys and servers that differ.

use std::sync::Arc;

use lissom::stream::Error;
use lissom::tier::{Settings, Tier};
use lissom_format::release::{self, HEAD_PATH, Hash, Head, Index, SigningKey, object_path};
use lissom_host::stream::{Stream, Update};

use crate::rig::{Rig, assert_gives};
use crate::studio::noise;
use crate::{game, many};

const FILES: &[(&str, usize)] =
    &[("first/a", 3000), ("soon/b c", 5000), ("soon/d", 10), ("empty", 0)];

#[test]
fn an_update_fetches_little_more_than_what_changed() {
    let mut files = many("soon", 500, 2000);
    let script =
        |middle: &str| Arc::new(format!("{:?}{middle}{:?}", noise(1, 9000), noise(2, 9000)).into());
    files.insert("first/script.txt".into(), script("old"));
    let rig = Rig::installed(&files);
    drop(rig.settle());

    files.extend(game(2, &[("soon/0003", 2000), ("soon/0250", 2000), ("soon/0250b", 2000)]));
    files.insert("first/script.txt".into(), script("newer"));
    rig.publish(&files);
    rig.mend();
    assert_gives(&rig.settle(), &files, "");
    assert!(rig.bytes_sent() < 6000 + 2000, "{} bytes", rig.bytes_sent());
    assert_eq!(rig.stored().len(), 502 + 3, "with the head and two indexes, and nothing old");
}

#[test]
fn a_release_is_switched_to_whole_or_not_at_all() {
    let files = &[("first/a", 3000), ("first/long", 300_000)];
    let mut rig = Rig::installed(&game(1, files));
    rig.publish(&game(2, files));
    rig.set_fault(|_, answer| {
        answer.status = if answer.body.len() > 200_000 { 404 } else { answer.status }
    });
    let stream = rig.launch();
    assert_eq!(stream.update(), Update::Failed(Error::Status(404)));
    rig.mend();
    stream.idle().wait().unwrap();
    assert_eq!(stream.update(), Update::NextLaunch);
    assert_gives(&stream, &game(1, files), "");
    drop(stream);

    rig.options.cdn.clear();
    assert_gives(&rig.launch(), &game(2, files), "");
}

#[test]
fn a_rollback_is_taken_and_a_stale_head_is_not() {
    let rig = Rig::new();
    rig.publish(&game(1, FILES));
    let stale = rig.server().cdn.files[HEAD_PATH].clone();
    rig.publish(&game(2, FILES));
    drop(rig.settle());
    rig.server().cdn.files.insert(HEAD_PATH.into(), stale);
    assert_gives(&rig.launch(), &game(2, FILES), "");

    rig.publish(&game(1, FILES));
    let stream = rig.launch();
    assert_eq!(stream.playing().unwrap().sequence, 3);
    assert_gives(&stream, &game(1, FILES), "");
}

#[test]
fn a_mirror_stands_in_for_a_server_that_fails_or_lies() {
    for status in [503, 200] {
        let mut rig = Rig::new();
        rig.add_mirror();
        rig.publish(&game(1, FILES));
        rig.set_fault(move |path, answer| {
            if path.starts_with("main") && (status == 503 || !path.ends_with(HEAD_PATH)) {
                answer.status = status;
                answer.body.reverse();
            }
        });
        assert_gives(&rig.launch(), &game(1, FILES), "");
    }
}

#[test]
fn a_server_that_ignores_ranges_will_do() {
    let (files, mut rig) = (many("soon", 20, 3000), Rig::new());
    rig.options.limits.paused = true;
    rig.server().ignores_ranges = true;
    rig.publish(&files);
    let stream = rig.launch();
    assert_gives(&stream, &files, "soon/0005");
    assert_gives(&stream, &files, "");
}

#[test]
fn only_what_is_signed_and_encrypted_with_the_games_keys_is_played() {
    let [ours, theirs] = ["1", "2"].map(|digit| digit.repeat(64));
    let mut rig = Rig::new();
    rig.options.public_key = Some(ours.parse::<SigningKey>().unwrap().public_key());
    rig.options.key = ours.parse().ok();
    let publish = |version, signer: &str, key: &str| {
        let cdn = &mut rig.server().cdn;
        (cdn.signer, cdn.key) = (signer.parse().ok(), key.parse().ok());
        cdn.publish(&crate::studio::Build::of(&game(version, FILES)));
    };
    publish(1, &ours, &ours);
    let plain = &game(1, FILES)["first/a"][..16];
    assert!(
        !rig.server().cdn.files.values().any(|object| object.windows(16).any(|it| it == plain))
    );
    assert_gives(&rig.settle(), &game(1, FILES), "");

    let unsigned = Error::Release(release::Error::Signature);
    for (signer, key, error) in
        [(&*theirs, &ours, unsigned), ("", &ours, unsigned), (&ours, &theirs, Error::WrongKey)]
    {
        publish(2, signer, key);
        let stream = rig.launch();
        assert_eq!(stream.update(), Update::Failed(error));
        assert_gives(&stream, &game(1, FILES), "");
    }
}

#[test]
fn a_folder_that_was_not_split_can_be_streamed() {
    let (files, rig) = (game(1, FILES), Rig::new());
    let listed =
        files.iter().map(|(path, bytes)| (path.clone(), Hash::of(bytes), bytes.len() as u32));
    let (head, stored) = Head::new(&Index::loose(listed));
    let own =
        [(object_path(head.index.hash, None), stored), (HEAD_PATH.into(), head.to_bytes(None))];
    rig.server().cdn.files = own.map(|(path, bytes)| (path, bytes.into())).into();
    rig.server().cdn.files.extend(files.clone());
    let stream = rig.launch();
    assert_gives(&stream, &files, "");
    assert!(stream.want("nowhere").wait().unwrap_err().to_string().contains("nowhere"));
}

#[test]
fn a_tier_chooses_the_profile_and_each_has_its_own_store() {
    let (mut rig, files) = (Rig::new(), game(1, FILES));
    rig.publish(&files);
    rig.options.cdn[0] += "-{profile}";
    let refusal = Stream::start(rig.options.clone(), rig.store(), None).err().unwrap();
    assert!(refusal.to_string().contains("start_for_tier"), "{refusal}");

    let tier = Settings::standard(Tier::Low);
    let stream = Stream::start_for_tier(&tier, rig.options.clone(), rig.store(), None).unwrap();
    stream.idle().wait().unwrap();
    assert_gives(&stream, &files, "");
    assert!(rig.server().log.iter().all(|(path, ..)| path.starts_with("main-low/")));
    assert_eq!(Vec::from_iter(rig.stored().into_keys()), ["low"]);
}

#[test]
fn a_file_that_is_asked_for_at_once_waits_for_the_release_and_shares_its_fate() {
    let (rig, files) = (Rig::new(), game(1, FILES));
    let stream = rig.start();
    let failure = stream.want("soon/d").wait().unwrap_err().to_string();
    assert!(failure.ends_with(&Error::Status(404).to_string()), "{failure}");
    let failure = stream.opened().wait().unwrap_err().to_string();
    assert!(failure.contains("/main/lissom-release could not"), "{failure}");
    drop(stream);
    rig.publish(&files);
    assert_gives(&rig.start(), &files, "");
}
