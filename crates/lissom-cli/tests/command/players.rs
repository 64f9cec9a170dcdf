//! From a build to a player: the command publishes, and the native loader fetches.

use lissom_host::stream::{Limits, Options, Stream, Update, package_folder};
use lissom_net::serve::{self, Server};

use crate::s3::S3;
use crate::{Desk, tree};

/// Text that deflates poorly, with its version in the middle.
fn level(name: &str, version: &str) -> String {
    let hashes =
        (0..600).map(|line| lissom_format::release::Hash::of(format!("{name}{line}").as_bytes()));
    let half: String = hashes.map(|hash| hash.to_string()).collect();
    format!("{half} secret plot of {name}, {version} {half}")
}

fn build(desk: &Desk, version: &str, flags: &str) {
    desk.write("game/first.txt", level("first", version));
    desk.write("game/late.txt", level("late", version));
    desk.write("game/same.txt", level("same", ""));
    desk.write("trace.txt", "first.txt");
    desk.expect(format!("build game -o out {flags}").trim(), true, &[]);
}

/// A launch that fetches only what is asked for, and waits for a required update.
fn launch(desk: &Desk, store: &str, options: &Options) -> Stream {
    let limits = Limits { background: false, ..Limits::default() };
    let options =
        Options { limits, update_wait_ms: 100_000, silence_ms: 100_000, ..options.clone() };
    let package = desk.path("installed").exists().then(|| package_folder(desk.path("installed")));
    let stream = Stream::start(options, desk.path(store), package).unwrap();
    stream.opened().wait().unwrap();
    stream
}

#[track_caller]
fn assert_plays(stream: &Stream, sequence: u64, version: &str) {
    assert_eq!(stream.playing().unwrap().sequence, sequence);
    for name in ["first", "late"] {
        let bytes = stream.want(&format!("{name}.txt")).wait().unwrap();
        assert!(bytes[..] == *level(name, version).as_bytes(), "{name} of {version}");
    }
}

#[test]
fn an_installed_app_follows_signed_and_encrypted_releases_in_a_bucket() {
    const SPLIT: &str = "--target mobile --trace trace.txt --first-package 20kB";
    let Some(s3) = S3::shared() else { return };
    let mut desk = s3.desk();
    let (signing_key, key) = ("1".repeat(64), "2".repeat(64));
    desk.1.extend([("LISSOM_SIGNING_KEY", signing_key), ("LISSOM_ENCRYPTION_KEY", key.clone())]);
    let options = Options {
        cdn: vec![s3.url("app")],
        public_key: desk.lissom("keys --public").1.parse().ok(),
        key: key.parse().ok(),
        ..Options::default()
    };
    let to = "--to s3://games/app --to mirror";
    build(&desk, "one", SPLIT);
    desk.expect(&format!("publish out {to}"), true, &[]);
    for (path, bytes) in tree(&desk.path("out/package")) {
        desk.write(&format!("installed/{}", path.display()), bytes);
    }
    let built = tree(&desk.path("out/cdn"));
    assert!(tree(&desk.path("mirror")).values().all(|bytes| !built.values().any(|it| it == bytes)));
    let behind = launch(&desk, "behind", &options);
    assert_plays(&launch(&desk, "store", &options), 1, "one");

    build(&desk, "two", SPLIT);
    desk.expect(&format!("publish out {to}"), true, &[]);
    assert_plays(&behind, 1, "one");
    let updated = launch(&desk, "store", &options);
    // Without a patch, the first level would take 10 kB.
    assert!(updated.progress().downloaded_bytes < 3000, "{:?}", updated.progress());
    assert_plays(&updated, 2, "two");
    drop(updated);

    desk.expect(&format!("rollback {to}"), true, &["Release 3"]);
    desk.expect(&format!("prune {to} --keep 1 --yes"), true, &["2 releases: 1, 2."]);
    assert_plays(&launch(&desk, "store", &options), 3, "one");
    let mirror = Server::start(serve::Options::new(desk.path("mirror"))).unwrap();
    let options = Options { cdn: vec![mirror.url().into()], ..options };
    assert_plays(&launch(&desk, "new", &options), 3, "one");

    // A release under another key is never played.
    build(&desk, "forged", SPLIT);
    desk.1.insert("LISSOM_SIGNING_KEY", "3".repeat(64));
    desk.expect("publish out --to mirror --new-keys", true, &[]);
    let careful = launch(&desk, "new", &options);
    assert!(matches!(careful.update(), Update::Failed(_)));
    assert_plays(&careful, 3, "one");
}

#[test]
fn the_loader_follows_a_drop_in_and_a_split_site() {
    for flags in ["", "--target web --trace trace.txt --first-package 20kB"] {
        let desk = Desk::new();
        let publish = |version| {
            build(&desk, version, flags);
            desk.expect("publish out --to cdn", true, &[]);
        };
        publish("one");
        let server = Server::start(serve::Options::new(desk.path("cdn"))).unwrap();
        let options = Options { cdn: vec![server.url().into()], ..Options::default() };
        assert_plays(&launch(&desk, "store", &options), 1, "one");
        publish("two");
        assert_plays(&launch(&desk, "store", &options), 2, "two");
        desk.expect("rollback --to cdn", true, &[]);
        assert_plays(&launch(&desk, "store", &options), 3, "one");
    }
}
