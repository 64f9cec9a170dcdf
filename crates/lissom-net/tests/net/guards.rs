//! Mistakes that are refused before anything changes.

use std::io::Write;

use lissom_format::release::{HEAD_PATH, Head};
use lissom_net::Environment;
use lissom_net::publish::Output;

use crate::desk::Desk;
use crate::publish::{ONE, TWO};
use crate::studio::{ONLY_LIVE, assert_refused, hashed};

#[test]
fn the_files_of_others_are_never_lost() {
    let desk = Desk::new();
    desk.write("cdn/index.html", "theirs");
    desk.write("cdn/same #1", "same");
    let mut both = desk.publisher(&["a-mirror", "cdn"]);
    assert_refused(both.publish(&desk.output("out", ONE)), "edited since:\n  index.html\nChoose");
    assert!(desk.tree("a-mirror").is_empty() && desk.tree("cdn").len() == 2);
    both.take_over = true;
    both.publish(&desk.output("out", ONE)).unwrap();
    desk.assert_live("cdn", ONE);
    assert_eq!(desk.read("cdn/lissom-history/replaced/1/index.html"), "theirs");

    desk.write("cdn/index.html", "fix");
    desk.write("cdn/b", "in the way");
    assert_refused(desk.publish(TWO), "edited since:\n  b\n  index.html");
    assert_refused(desk.publisher(&["out/cdn"]).publish(&desk.output("out", ONE)), "overlaps");
}

#[test]
fn another_game_is_told_by_its_name_its_target_or_its_files() {
    let desk = Desk::new();
    let game = |folder: &str, target: &str| {
        let paths: Vec<_> = (0..30).map(|number| format!("{folder}/{number}")).collect();
        let manifest = format!(
            r#"{{"version":1,"target":"{target}","images":{{}},"textures":[],"sounds":{{}},"files":{{}}}}"#
        );
        let mut files: Vec<_> = paths.iter().map(|path| (path.as_str(), "")).collect();
        files.push(("lissom-manifest.json", &manifest));
        desk.output("out", &files)
    };
    let mut publisher = desk.publisher(&["cdn"]);
    publisher.publish(&game("cats", "web")).unwrap();
    assert_refused(publisher.publish(&game("dogs", "web")), "seems to have another game");
    assert_refused(publisher.publish(&game("cats", "mobile")), "has the web build");
    publisher.name = Some("pets".into());
    publisher.publish(&game("cats", "web")).unwrap();
    publisher.publish(&game("dogs", "web")).unwrap();
    publisher.name = Some("farm".into());
    assert_refused(publisher.publish(&game("dogs", "web")), "has pets, not farm");

    desk.write(&format!("copied/{HEAD_PATH}"), &desk.tree("cdn")[HEAD_PATH]);
    let mut publisher = desk.publisher(&["copied"]);
    assert_refused(publisher.publish(&game("dogs", "web")), "not in its history");
    publisher.take_over = true;
    assert_eq!(publisher.publish(&game("dogs", "web")).unwrap().sequence, 4);
}

#[test]
fn a_signed_destination_keeps_its_key() {
    let desk = Desk::new();
    let signer = |digit: &str| {
        let mut publisher = desk.publisher(&["cdn"]);
        publisher.signing_key = Some(digit.repeat(64).parse().unwrap());
        publisher
    };
    desk.publish(ONE).unwrap();
    assert!(signer("a").publish(&desk.output("out", ONE)).unwrap().is_new);
    assert_refused(desk.publish(TWO), "installed games would reject");
    assert_refused(signer("b").publish(&desk.output("out", TWO)), "installed games would reject");
    signer("a").publish(&desk.output("out", TWO)).unwrap();
    assert_refused(signer("a").roll_back(Some(1)), "had other keys");
    signer("a").roll_back(None).unwrap();
    let public_key = signer("a").signing_key.unwrap().public_key();
    let head = Head::from_bytes(&desk.tree("cdn")[HEAD_PATH], Some(&public_key));
    assert_eq!(head.unwrap().sequence, 4);

    let mut other = signer("b");
    other.new_keys = true;
    other.publish(&desk.output("out", TWO)).unwrap();
    other.key = Some("c".repeat(64).parse().unwrap());
    assert_refused(other.publish(&desk.output("out", TWO)), "cannot be encrypted");
}

#[test]
fn an_output_that_is_not_whole_or_holds_a_secret_stays_home() {
    let desk = Desk::new();
    let secret = "7".repeat(64);
    let environment = Environment::from_iter([("LISSOM_SIGNING_KEY", secret.as_str())]);
    let read = |name| Output::read(&desk.path(name), &(), &environment);
    desk.write("leaky/main.js", format!("const env = {{ key: '{secret}' }}"));
    assert_refused(read("leaky"), "holds the value of LISSOM_SIGNING_KEY");
    let file = hashed("level");
    desk.write(
        "cut/lissom-manifest.json",
        format!(r#"{{"version":1,"target":"web","images":{{}},"textures":[],"sounds":{{}},"files":{{"a":{{"file":"{file}","bytes":5}}}}}}"#),
    );
    assert_refused(read("cut"), "is missing or damaged");
    desk.write(&format!("several/web/{HEAD_PATH}"), "");
    assert_refused(read("several"), "holds other outputs");

    ["web", "minigame"]
        .iter()
        .for_each(|name| desk.write(&format!("targets/{name}/lissom-manifest.json"), ""));
    assert_refused(read("targets"), "holds other outputs");
    desk.write("targets/index.html", "");
    assert!(read("targets").is_ok());
    ["cdn", "package"].iter().for_each(|name| desk.write(&format!("app/{name}/{HEAD_PATH}"), ""));
    assert_refused(read("app/package"), "is a split's package");
    desk.write("vast/a.bin", "");
    let vast = std::fs::File::options().write(true).open(desk.path("vast/a.bin")).unwrap();
    vast.set_len((1 << 30) + 1).unwrap();
    assert_refused(read("vast"), "a.bin is over 1 GiB");

    let output = desk.output("out", ONE);
    desk.write("out/index.html", "One");
    assert_refused(desk.publisher(&["cdn"]).publish(&output), "changed during publishing");
    assert!(!desk.path("cdn/index.html").exists());
    desk.publish(ONE).unwrap();
    assert_refused(read("cdn"), "is a destination");

    #[cfg(unix)]
    {
        std::os::unix::fs::symlink(desk.path("leaky"), desk.path("out/link")).unwrap();
        assert_eq!(read("out").unwrap().left_out[0].path, "link");
    }
}

#[test]
fn a_list_cannot_name_a_file_outside_its_destination() {
    let desk = Desk::new();
    desk.publish(ONE).unwrap();
    desk.publish(TWO).unwrap();
    desk.write("mine.txt", "mine");
    let list = r#"{"files":[{"path":"../mine.txt","bytes":4,"content_type":"","immutable":true}],"patches":[]}"#;
    let mut packed = flate2::write::GzEncoder::new(Vec::new(), Default::default());
    packed.write_all(list.as_bytes()).unwrap();
    desk.write("cdn/lissom-history/releases/000001.files.gz", packed.finish().unwrap());
    assert_refused(desk.publisher(&["cdn"]).prune(ONLY_LIVE), "damaged");
    assert_eq!(desk.read("mine.txt"), "mine");
}
