//! Publishing to, and caching in, a real S3 server.

use std::cell::Cell;
use std::path::Path;
use std::process::Stdio;
use std::time::Duration;

use lissom_net::store::{Headers, Store};

use crate::s3::{KEY_ID, S3, SECRET};
use crate::{SAMPLE, tree};

#[test]
fn a_bucket_has_the_right_headers_through_updates_rollbacks_and_prunes() {
    let Some(s3) = S3::shared() else { return };
    let (desk, bucket) = (s3.desk(), s3.bucket("site"));
    for (prefix, path) in [("site", "notes.txt"), ("site-2", "index.html")] {
        s3.bucket(prefix).put(path, "theirs".into(), &Headers::binary(false)).unwrap();
    }
    let publish = |version: &str, parts: &[&str]| {
        desk.write("game/index.html", format!("<p>{version}"));
        desk.write("game/é +#1%.wasm", version);
        desk.write("game/.nojekyll", "");
        desk.write("game/level.txt", format!("level {version}"));
        desk.expect("build game -o out --target web", true, &[]);
        desk.write("out/index.html.br", format!("packed {version}"));
        // The empty string in gzip, with the version where the time goes.
        let zipped = [b"\x1f\x8b\x08\0", version.as_bytes(), b"\0\0\x03\x03", &[0; 9]].concat();
        desk.write("out/Build/unity.wasm.gz", zipped);
        desk.expect("publish out --to s3://games/site --to mirror", true, parts);
        let manifest =
            lissom_format::Manifest::from_json(desk.read("out/lissom-manifest.json").as_bytes());
        format!("site/{}", manifest.unwrap().files["level.txt"].file)
    };
    let has = |path: &str, parts: &[&str]| {
        let answer = s3.fetch(path);
        assert!(parts.iter().all(|part| answer.contains(part)), "{path}: {answer}");
    };
    let first = publish("one", &["Release 1 is live."]);
    let second = publish("two", &["Release 2 is live."]);
    publish("two", &["Release 2 is live already."]);
    has("site/index.html", &["type: text/html", "control: no-cache", "<p>two"]);
    has("site/index.html.br", &["type: text/html", "encoding: br"]);
    has("site/%C3%A9%20%2B%231%25.wasm", &["type: application/wasm", "two"]);
    has("site/Build/unity.wasm.gz", &["type: application/wasm", "encoding: gzip"]);
    has("site/lissom-release/head.bin", &["control: no-cache"]);
    has(&first, &["type: text/plain", "max-age=31536000, immutable", "level one"]);

    desk.expect("rollback --to s3://games/site --to mirror", true, &["0 new", "Release 3 is live"]);
    has("site/index.html", &["type: text/html", "control: no-cache", "<p>one"]);
    desk.expect("prune --to s3://games/site --keep 1", true, &["Would delete", &second[5..]]);
    has(&second, &["level two"]);
    desk.expect(
        "prune --to s3://games/site --to mirror --keep 1 --yes",
        true,
        &["2 releases: 1, 2."],
    );
    has(&second, &[" 404 "]);
    let mirrored = tree(&desk.path("mirror"));
    // SeaweedFS unpacks gzip for a client that does not ask for it.
    let is_plain = |path: &Path| !path.starts_with("lissom-history") && !path.starts_with("Build");
    let served = mirrored.iter().filter(|(path, _)| is_plain(path));
    for (path, bytes) in served {
        assert_eq!(bucket.get(path.to_str().unwrap()).unwrap().unwrap(), bytes, "{path:?}");
    }
    has("site/notes.txt", &["theirs"]);
    desk.expect("publish out --to s3://games/site-2", false, &["did not write", "index.html"]);
    desk.expect("publish out --to s3://games/site-2 --take-over", true, &["Set aside"]);
    has("site-2/lissom-history/replaced/1/index.html", &["theirs"]);
}

#[test]
fn publishes_at_once_take_turns() {
    let Some(s3) = S3::shared() else { return };
    let desk = s3.desk();
    let start = |name: &str| {
        (0..10)
            .for_each(|file| desk.write(&format!("{name}/{file}.txt"), format!("{name} {file}")));
        let line = format!("publish {name} --to s3://games/race --note {name}");
        desk.command(env!("CARGO_BIN_EXE_lissom"), &line).stdout(Stdio::null()).spawn().unwrap()
    };
    assert!(["a", "b", "c"].map(start).iter_mut().all(|child| child.wait().unwrap().success()));
    let listed: serde_json::Value =
        serde_json::from_str(&desk.lissom("releases --to s3://games/race --json").1).unwrap();
    let live = &listed[0]["releases"][0];
    assert!(live["sequence"] == 3 && live["state"] == "live");
    for file in 0..10 {
        let bytes = s3.bucket("race").get(&format!("{file}.txt")).unwrap().unwrap();
        assert_eq!(bytes, format!("{} {file}", live["note"].as_str().unwrap()));
    }
}

#[test]
fn the_lock_of_a_killed_writer_lapses() {
    let Some(s3) = S3::shared() else { return };
    let mut bucket = s3.bucket("locked");
    bucket.put("lissom-history/locks/dead", "".into(), &Headers::binary(false)).unwrap();
    let dead = bucket.list("").unwrap()[0].modified;
    bucket.lease = Duration::from_secs(2);
    let waits = Cell::new(0);
    let lock = bucket.lock(&|| waits.set(waits.get() + 1)).unwrap();
    let [claim] = &bucket.list("").unwrap()[..] else { panic!("one claim") };
    assert!(claim.modified > dead + bucket.lease && waits.get() <= 1);
    drop(lock);
    assert!(bucket.list("").unwrap().is_empty());
}

#[test]
fn wrong_or_missing_keys_are_explained_and_never_printed() {
    let Some(s3) = S3::shared() else { return };
    let mut desk = s3.desk();
    desk.write("game/a.json", "[1, 2]");
    let wrong = format!("wrong-{SECRET}");
    desk.1.insert("AWS_SECRET_ACCESS_KEY", wrong);
    let (succeeded, text) = desk.lissom("publish game --to s3://games/denied");
    assert!(!succeeded && text.contains("Check the keys"), "{text}");
    desk.expect("build game -o out --cache s3://games/denied", true, &["shared cache was not"]);
    desk.expect(
        "build game -o out --cache s3://games/denied --shard 1/1",
        false,
        &["shared cache"],
    );
    let printed = text + &desk.read("out-report/report.json") + &desk.read("out-report/index.html");
    assert!(!printed.contains(SECRET) && !printed.contains(KEY_ID));

    desk.1.remove("AWS_SECRET_ACCESS_KEY");
    for line in ["publish game --to s3://games/denied", "build game -o out --cache s3://games/c"] {
        desk.expect(line, false, &["needs keys", "AWS_SECRET_ACCESS_KEY"]);
    }
}

#[test]
fn machines_share_their_work_through_a_bucket() {
    let Some(s3) = S3::shared() else { return };
    let machine = |line: &str| {
        let desk = s3.desk();
        (0..9).for_each(|file| desk.write(&format!("game/{file}.json"), format!("[ {file} ]")));
        desk.write("game/star.png", std::fs::read(format!("{SAMPLE}/art/star.png")).unwrap());
        desk.expect(line, true, &[]);
        desk
    };
    let entries = |prefix| s3.bucket(prefix).list("").unwrap().len();
    let shard = machine("build game -o out --cache s3://games/cache --shard 1/2");
    assert!(!shard.path("out").exists() && (1..10).contains(&entries("cache")));
    machine("build game -o out --cache s3://games/cache --shard 2/2");
    assert_eq!(entries("cache"), 10);
    let last = machine("build game -o out --cache s3://games/cache --cache local");
    assert_eq!(entries("cache"), 10);

    // Work that was done before there was a shared cache goes to it too.
    let alone = machine("build game -o out");
    assert!(tree(&alone.path("out")) == tree(&last.path("out")));
    alone.expect("build game -o out --cache s3://games/later", true, &[]);
    assert_eq!(entries("later"), 10);
}
