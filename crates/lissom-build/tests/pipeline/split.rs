//! The first package, the packs and the forecast.

use std::collections::{BTreeMap, BTreeSet};

use lissom_build::Target;
use lissom_build::split::Options;
use lissom_format::release::{Devices, HEAD_PATH, Head, Home, Index, Packaged, Tier, object_path};
use lissom_format::trace::Trace;

use crate::art;
use crate::game::{Game, assert_mentions};

fn noise(seed: u64, len: usize) -> Vec<u8> {
    let mut bytes = vec![0; len];
    fastrand::Rng::with_seed(seed).fill(&mut bytes);
    bytes
}

fn split(mut game: Game, trace: &str, first_package_bytes: u64) -> Game {
    let parse = || Trace::parse(trace.as_bytes()).unwrap();
    let traces = vec![if trace.is_empty() { Trace::default() } else { parse() }];
    game.request.split = Some(Options { traces, first_package_bytes, bytes_per_second: 10_000 });
    game
}

fn index(game: &Game, folder: &str) -> Index {
    let head = Head::from_bytes(&game.output(&format!("{folder}{HEAD_PATH}")), None).unwrap();
    let stored = game.output(&format!("{folder}{}", object_path(head.index.hash, None)));
    Index::from_bytes(&head.index.content.open(stored).unwrap()).unwrap()
}

/// Each path's tier and content, cut out of its object alone.
fn unpack(game: &Game, folder: &str) -> BTreeMap<String, (Tier, Vec<u8>)> {
    let mut files = BTreeMap::new();
    for parcel in index(game, folder).parcels {
        let Home::Object(hash) = parcel.home else { panic!("a split has no loose files") };
        let object = game.output(&format!("{folder}{}", object_path(hash, None)));
        for (offset, file) in parcel.offsets() {
            let stored = &object[offset as usize..][..file.content.stored_bytes() as usize];
            let plain = file.content.open(stored.to_vec()).unwrap();
            for path in file.aliases.iter().chain([&file.path]) {
                files.insert(path.clone(), (parcel.tier, plain.clone()));
            }
        }
    }
    files
}

fn levels() -> Game {
    Game::new([
        ("game.js", noise(0, 3000)),
        ("game.js.map", br#"{"version":3,"mappings":"AAAA"}"#.to_vec()),
        ("title.dat", noise(1, 10_000)),
        ("music.dat", noise(2, 40_000)),
        ("story.txt", "Once upon a time. ".repeat(5000).into()),
        ("one.dat", noise(3, 10_000)),
        ("copy of one.dat", noise(3, 10_000)),
        ("empty.dat", Vec::new()),
        ("world.map", b"....##....".to_vec()),
        ("secret.dat", noise(4, 100)),
    ])
}

const PLAY: &str = "0ms game.js\n0ms title.dat\n100ms music.dat\n200ms story.txt\n9000ms one.dat";

#[test]
fn the_first_package_follows_the_trace_and_the_cdn_has_everything_but_code() {
    let game = split(levels().target(Target::Minigame), PLAY, 20_000);
    let delivery = game.build().delivery.unwrap();
    let package = game.tree("out/package");
    let bytes: usize = package.values().map(Vec::len).sum();
    assert_eq!(delivery.first_package_bytes, bytes as u64);
    assert!(package.contains_key("game.js") && !package.contains_key("game.js.map"));

    let files = unpack(&game, "cdn/");
    let tiers = ["title.dat", "music.dat", "story.txt", "one.dat", "secret.dat"];
    assert_eq!(
        tiers.map(|path| files[path].0),
        [Tier::Required, Tier::Priority, Tier::Required, Tier::Priority, Tier::Background]
    );
    let mut sources = game.tree("game");
    sources.retain(|path, _| !path.starts_with("game.js"));
    assert!(sources.iter().all(|(path, bytes)| files[path].1 == *bytes));
    assert_eq!(files.len(), sources.len() + 1, "the manifest is the only other file");
    for path in index(&game, "package/").files().filter_map(|file| file.package_path()) {
        assert!(package.contains_key(&path), "{path}");
    }

    // The music takes 4 s and a round trip, and is needed after 0.1 s. The level is then early.
    let stalls = &delivery.forecasts[0].stalls;
    assert_eq!(stalls.len(), 1);
    assert_eq!((&*stalls[0].path, stalls[0].at_ms, stalls[0].ms), ("music.dat", 100, 4050));
}

#[test]
fn no_limit_is_passed_by_a_byte() {
    let mut game = split(levels().target(Target::Minigame), PLAY, 20_000);
    let mut limit = game.build().delivery.unwrap().first_package_bytes;
    for _ in 0..2 {
        limit -= 1;
        game.request.split.as_mut().unwrap().first_package_bytes = limit;
        game.build();
        let bytes = game.tree("out/package").values().map(|file| file.len() as u64).sum();
        assert!(bytes <= limit);
        limit = bytes;
    }
    game.request.split.as_mut().unwrap().first_package_bytes = 2000;
    assert_mentions(&game.failure(), &["game.js", "--first-package"]);
}

#[test]
fn a_drop_in_keeps_its_originals_and_lines_that_name_nothing_are_reported() {
    let game = split(levels(), "one.dat\ngone.png\ntitle.dat", 15_000);
    let report = game.build();
    assert_mentions(&report.warnings.concat(), &["gone.png"]);
    assert!(report.delivery.unwrap().forecasts.is_empty());
    assert!(game.tree("game").iter().all(|(path, bytes)| game.output(path) == *bytes));
    let files = unpack(&game, "");
    assert_eq!((files["one.dat"].0, files["title.dat"].0), (Tier::Required, Tier::Priority));
    assert!(!files.contains_key("game.js.map"));
}

#[test]
fn a_package_holds_the_picture_that_every_device_reads() {
    let picture = |seed| art::png(art::sprite(24, 24, seed));
    let game = Game::new([("hero.png", picture(1)), ("ui/a.png", picture(2))]);
    let game = game.settings("[[rule]]\nmatch = 'ui'\natlas = 'ui'").target(Target::Mobile);
    let game = split(game, "ui/a.png\nhero.png", 100_000);
    assert!(game.build().warnings.is_empty());
    let index = index(&game, "cdn/");
    assert!(index.parcels.iter().all(|parcel| parcel.tier == Tier::Required));
    let of = |devices| {
        let parcels = index.parcels.iter().filter(move |parcel| parcel.devices == devices);
        parcels.flat_map(|parcel| &parcel.files)
    };
    assert_eq!(of(Devices::WithAstc).count(), 2);
    for (astc, plain) in of(Devices::WithAstc).zip(of(Devices::WithoutAstc)) {
        assert_eq!((astc.packaged, astc.stand_in), (Packaged::No, Some(plain.content.hash)));
        assert_ne!(plain.packaged, Packaged::No);
    }
}

#[test]
fn adding_changing_and_removing_a_file_each_disturb_one_pack() {
    let game = split(Game::new([]).target(Target::Web), "", 1_000_000);
    (0..200).for_each(|at| game.put(&format!("game/{at:03}.dat"), noise(at, 20_000)));
    let packs = || {
        game.build();
        index(&game, "").objects().collect::<BTreeSet<_>>()
    };
    let before = packs();
    assert!((10..40).contains(&before.len()), "{} packs", before.len());
    game.put("game/000a.dat", noise(1000, 9000));
    game.put("game/100.dat", noise(1001, 21_000));
    std::fs::remove_file(game.path("game/150.dat")).unwrap();
    assert_eq!(packs().difference(&before).count(), 3 + 1, "and the manifest's");
}

#[test]
fn a_file_that_the_loader_cannot_take_is_refused() {
    let game = split(Game::new([("film.bin", Vec::new())]).target(Target::Mobile), "", 50_000);
    let film = std::fs::File::options().write(true).open(game.request.game.join("film.bin"));
    film.unwrap().set_len((1 << 30) + 1).unwrap();
    assert_mentions(&game.failure(), &["film.bin", "GiB", "include = false"]);
}
