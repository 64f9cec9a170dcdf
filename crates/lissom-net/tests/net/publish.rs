use std::fs;

use lissom_net::publish::Retention;
use lissom_net::publish::State::{Live, Retired};

use crate::desk::Desk;
use crate::studio::{Files, ONLY_LIVE, assert_refused, hashed};

pub const ONE: Files =
    &[("index.html", "one"), ("a/old.js", "old"), ("same #1", "same"), ("", "1")];
pub const TWO: Files =
    &[("index.html", "two"), ("b/new.js", "new"), ("same #1", "same"), ("", "2")];
pub const THREE: Files = &[("index.html", "three"), ("moved.js", "new"), ("", "2")];

#[test]
fn only_new_content_goes_up_and_the_previous_release_stays() {
    let desk = Desk::new();
    // Each count includes the index.
    let uploaded =
        |files| desk.publish(files).unwrap().changes[0].uploaded - desk.head("cdn").patches.len();
    assert_eq!([uploaded(ONE), uploaded(TWO), uploaded(THREE)], [5, 4, 2]);
    desk.assert_live("cdn", THREE);
    assert!(desk.path("cdn/a/old.js").exists() && desk.path("cdn").join(hashed("1")).exists());
    assert_eq!(desk.states("cdn"), [(1, Retired), (2, Retired), (3, Live)]);

    let before = desk.tree("cdn");
    assert!(!desk.publish(THREE).unwrap().is_new);
    let mut preview = desk.publisher(&["cdn", "new"]);
    preview.preview = true;
    assert_eq!(preview.publish(&desk.output("out", ONE)).unwrap().sequence, 4);
    assert!(desk.tree("cdn") == before && !desk.path("new").exists());
}

#[test]
fn rollbacks_go_further_back_under_higher_numbers() {
    let desk = Desk::new();
    for files in [ONE, TWO, THREE] {
        desk.publish(files).unwrap();
    }
    let (third, publisher) = (desk.head("cdn"), desk.publisher(&["cdn"]));
    fs::remove_dir_all(desk.path("out")).unwrap();
    for (sequence, files) in [(4, TWO), (5, ONE)] {
        assert_eq!(publisher.roll_back(None).unwrap().sequence, sequence);
        desk.assert_live("cdn", files);
        assert!(desk.head("cdn").sequence == sequence && desk.head("cdn").descends_from(&third));
    }
    assert_refused(publisher.roll_back(None), "no earlier release");
    assert_refused(publisher.roll_back(Some(9)), "never live");
    publisher.roll_back(Some(3)).unwrap();
    desk.assert_live("cdn", THREE);

    fs::remove_file(desk.path("cdn").join(hashed("1"))).unwrap();
    assert_refused(publisher.roll_back(Some(1)), "has lost files");
    desk.assert_live("cdn", THREE);
    assert_refused(desk.publisher(&["typo"]).roll_back(None), "has no releases");
    assert!(!desk.path("typo").exists());
}

#[test]
fn destinations_come_into_step_from_each_other() {
    let desk = Desk::new();
    desk.publish(ONE).unwrap();
    desk.publish(TWO).unwrap();
    let both = desk.publisher(&["mirror", "cdn", "cdn/../cdn"]);
    assert_eq!(both.publish(&desk.output("out", TWO)).unwrap().changes.len(), 2);
    assert_eq!((desk.head("mirror").sequence, desk.head("mirror")), (3, desk.head("cdn")));
    both.roll_back(None).unwrap();
    desk.assert_live("mirror", ONE);
    assert_eq!(desk.head("mirror"), desk.head("cdn"));
}

#[test]
fn pruning_deletes_only_what_retired_releases_alone_named() {
    let desk = Desk::new();
    let stray = format!("lissom-release/{}.bin", "0".repeat(32));
    for foreign in ["a/notes.txt", "other/index.html", &hashed("theirs"), &stray] {
        desk.write(&format!("cdn/{foreign}"), "theirs");
    }
    let foreign = desk.tree("cdn");
    for files in [ONE, TWO, THREE] {
        desk.publish(files).unwrap();
    }
    let (before, mut publisher) = (desk.tree("cdn"), desk.publisher(&["cdn"]));
    let lately = Retention { latest: 1, ..Retention::default() };
    assert!(publisher.prune(lately).unwrap()[0].releases.is_empty());
    publisher.preview = true;
    let latest_two = Retention { latest: 2, ..ONLY_LIVE };
    let preview = publisher.prune(latest_two).unwrap().remove(0);
    assert!(desk.tree("cdn") == before);

    publisher.preview = false;
    assert_eq!(publisher.prune(latest_two).unwrap()[0].files, preview.files);
    let gone = preview.files.keys().filter(|path| !path.starts_with("lissom-"));
    assert_eq!(Vec::from_iter(gone), ["a/old.js", &hashed("1")]);
    publisher.roll_back(None).unwrap();
    desk.assert_live("cdn", TWO);

    desk.write("cdn/moved.js", "a hotfix");
    assert_eq!(publisher.prune(ONLY_LIVE).unwrap()[0].edited, ["moved.js"]);
    desk.assert_live("cdn", TWO);
    assert_eq!(desk.states("cdn"), [(4, Live)]);
    let left = desk.tree("cdn");
    assert!(
        foreign.iter().all(|(path, bytes)| left[path] == *bytes) && left.contains_key("moved.js")
    );
    assert_eq!(left.keys().filter(|path| path.starts_with("lissom-history/files/")).count(), 3);
}

#[test]
fn what_would_shadow_or_block_a_new_file_gives_way_and_comes_back() {
    let desk = Desk::new();
    let old: Files = &[("a.js", "1"), ("a.js.br", "packed"), ("b", "file"), ("c/d", "inside")];
    let new: Files = &[("a.js", "2"), ("b/e", "inside"), ("c", "file")];
    desk.publish(old).unwrap();
    desk.publish(new).unwrap();
    assert_eq!(desk.visible("cdn"), ["a.js", "b/e", "c"]);
    desk.publisher(&["cdn"]).roll_back(None).unwrap();
    desk.assert_live("cdn", old);
}

#[test]
fn a_history_of_the_first_version_opens_and_no_cut_of_it_deletes_anything() {
    let desk = Desk::new();
    let sample = desk.tree(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/net/history-1"));
    sample.iter().for_each(|(path, bytes)| desk.write(&format!("cdn/{path}"), bytes));
    let publisher = desk.publisher(&["cdn"]);
    for path in ["000002.json", "000002.files.gz"].map(|it| format!("lissom-history/releases/{it}"))
    {
        for len in 0..sample[&path].len() {
            desk.write(&format!("cdn/{path}"), &sample[&path][..len]);
            assert_refused(publisher.prune(ONLY_LIVE), &path);
        }
        desk.write(&format!("cdn/{path}"), &sample[&path]);
    }
    assert!(desk.tree("cdn") == sample);
    publisher.roll_back(None).unwrap();
    desk.assert_live("cdn", &[("a.txt", "one")]);
}

#[test]
fn a_file_that_was_there_first_outlasts_the_releases_that_had_its_bytes() {
    let desk = Desk::new();
    for (path, content) in [("a/old.js", "old"), ("index.html", "one"), (&hashed("1"), "1")] {
        desk.write(&format!("cdn/{path}"), content);
    }
    let both = desk.publisher(&["cdn", "mirror"]);
    // The second release learns whose files they are from the first, which is then forgotten.
    for files in [ONE, &[ONE, &[("more", "")]].concat(), TWO] {
        both.publish(&desk.output("out", files)).unwrap();
        both.prune(ONLY_LIVE).unwrap();
    }
    let mut extra = desk.visible("cdn");
    extra.retain(|path| !desk.visible("mirror").contains(path));
    assert_eq!(extra, ["a/old.js", &hashed("1")]);
    assert_eq!(desk.read("cdn/lissom-history/replaced/3/index.html"), "one");
    assert!(!desk.path("mirror/lissom-history/replaced").exists());
}
