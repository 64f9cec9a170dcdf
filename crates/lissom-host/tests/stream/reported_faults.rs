//! What users of other loaders report.

use std::fs;

use lissom::stream::Error;
use lissom_format::release::{HEAD_PATH, Head, Home, Index, Packaged, object_path};
use lissom_host::stream::Update;

use crate::device::Ending;
use crate::rig::{Rig, assert_gives, wait_until};
use crate::studio::Build;
use crate::{game, many};

const SMALL: &[(&str, usize)] =
    &[("first/a", 3000), ("first/b", 100), ("soon/c", 5000), ("later/d", 70)];
const LONG: &[(&str, usize)] = &[("first/a", 3000), ("soon/film", 1_000_000)];

/// Launches, and quits when two parts of a long file have been stored.
fn interrupt_a_download(rig: &Rig) {
    rig.set_fault(|_, answer| {
        if answer.body.len() > 600_000 {
            answer.body.truncate(600_000);
            answer.ending = Ending::Silence;
        }
    });
    let (before, _stream) = (rig.stored(), rig.start());
    let is_new_part = |name: &String| name.ends_with(".part.1") && !before.contains_key(name);
    wait_until(|| rig.stored().keys().any(is_new_part));
    rig.mend();
}

#[test]
fn a_resumed_download_never_splices_two_versions() {
    let rig = Rig::installed(&game(1, LONG));
    interrupt_a_download(&rig);
    rig.publish(&game(2, LONG));
    assert_gives(&rig.launch(), &game(2, LONG), "");

    // Nor if a server has other bytes at the same address for a while.
    let rig = Rig::installed(&game(1, LONG));
    interrupt_a_download(&rig);
    rig.set_fault(|_, answer| {
        if answer.status == 206 {
            answer.body.reverse();
        }
    });
    assert_gives(&rig.launch(), &game(1, LONG), "");
    assert!(rig.server().log.iter().any(|(_, range, _)| range.is_some()));
}

#[test]
fn partial_downloads_outlast_launches_offline_ones_too() {
    let files = &[("first/film", 1_000_000)];
    let rig = Rig::installed(&game(1, files));
    rig.publish(&game(2, files));
    interrupt_a_download(&rig);
    rig.go_offline();
    let offline = rig.launch();
    assert_gives(&offline, &game(1, files), "");
    wait_until(|| rig.server().log.len() > 2);
    drop(offline);

    rig.mend();
    assert_gives(&rig.settle(), &game(2, files), "");
    let ranges: Vec<_> = rig.server().log.iter().map(|(_, range, _)| range.clone()).collect();
    assert_eq!(ranges, [None, Some(2 << 18..1_000_000)]);
    assert!(!rig.stored().keys().any(|name| name.contains("part")));
}

#[test]
fn an_old_cache_never_overrides_a_newer_app() {
    let mut rig = Rig::installed(&game(1, SMALL));
    rig.publish(&game(2, SMALL));
    assert_gives(&rig.settle(), &game(2, SMALL), "");

    rig.package = Some(Build::of(&game(3, SMALL)).package);
    rig.go_offline();
    assert_gives(&rig.launch(), &game(3, SMALL), "first");
    // Nor does a CDN that has yet to get the app's release.
    rig.mend();
    let stream = rig.launch();
    assert_eq!(stream.update(), Update::Ahead);
    assert_gives(&stream, &game(3, SMALL), "first");
    drop(stream);

    rig.publish(&game(3, SMALL));
    rig.publish(&game(4, SMALL));
    assert_gives(&rig.launch(), &game(4, SMALL), "");
}

#[test]
fn the_first_launch_works_offline() {
    let rig = Rig::installed(&game(1, SMALL));
    rig.go_offline();
    let stream = rig.launch();
    assert_eq!(stream.update(), Update::Failed(Error::Offline));
    assert_gives(&stream, &game(1, SMALL), "first");
    let message = stream.want("soon/c").wait().unwrap_err().to_string();
    assert!(message.contains("soon/c") && message.contains("connection"), "{message}");

    rig.mend();
    assert_gives(&stream, &game(1, SMALL), "");
    wait_until(|| stream.update() == Update::Current);
}

#[test]
fn a_full_quota_neither_strands_the_player_nor_downloads_all_again() {
    let mut files = game(1, SMALL);
    files.extend(many("soon", 20, 10_000).into_iter().chain(many("later", 40, 10_000)));
    let mut rig = Rig::installed(&files);
    rig.options.quota_bytes = 300_000;
    let stream = rig.settle();
    let progress = stream.progress();
    assert_eq!(progress.priority.done_bytes, progress.priority.total_bytes);
    assert!(rig.bytes_sent() < 300_000);
    assert_gives(&stream, &files, "");
    stream.idle().wait().unwrap();
    drop(stream);
    assert!((280_000..301_000).contains(&rig.stored().values().sum::<u64>()));

    // What play displaced of the trace comes back, and after that nothing more.
    rig.mend();
    (0..2).for_each(|_| drop(rig.settle()));
    assert!(rig.bytes_sent() < 220_000, "{} bytes", rig.bytes_sent());
    rig.mend();
    drop(rig.settle());
    assert_eq!(rig.server().log.len(), 1, "only the head is fetched");

    // An update makes room for itself.
    files.extend(game(2, &[("first/a", 90_000)]));
    rig.publish(&files);
    drop(rig.settle());
    rig.go_offline();
    assert_gives(&rig.launch(), &files, "first");
}

#[test]
fn a_disk_that_takes_nothing_still_lets_an_update_be_played() {
    let rig = Rig::installed(&game(1, SMALL));
    rig.publish(&game(2, SMALL));
    fs::write(rig.home().join("deep"), "a file where a folder should be").unwrap();
    assert_gives(&rig.settle(), &game(2, SMALL), "");
}

#[test]
fn a_launch_checks_no_stored_file_and_a_damaged_one_is_fetched_again() {
    let (files, rig) = (many("later", 3000, 20), Rig::new());
    rig.publish(&files);
    drop(rig.settle());
    for name in rig.stored().keys().filter(|name| name.ends_with(".bin")) {
        fs::write(rig.store().join(name), "spoilt").unwrap();
    }
    rig.mend();
    let stream = rig.settle();
    assert_eq!((rig.server().log.len(), stream.progress().background.done_bytes), (1, 60_000));
    assert_gives(&stream, &files, "later/1234");
    stream.idle().wait().unwrap();
    assert_eq!(rig.server().log[1..].iter().map(|(.., bytes)| *bytes).collect::<Vec<_>>(), [20]);
}

#[test]
fn a_download_that_falls_silent_is_resumed_or_given_up() {
    let mut rig = Rig::installed(&game(1, LONG));
    (rig.options.silence_ms, rig.options.limits.paused, rig.options.attempts) = (300, true, 20);
    let stream = rig.launch();
    rig.set_fault(|_, answer| {
        if answer.body.len() > 700_000 {
            answer.body.truncate(700_000);
            answer.ending = Ending::Silence;
        }
    });
    assert_gives(&stream, &game(1, LONG), "soon");
    assert_eq!(rig.server().log.last().unwrap().1, Some(700_000..1_000_000));

    let mut rig = Rig::installed(&game(1, LONG));
    rig.options.silence_ms = 100;
    rig.set_fault(|_, answer| (answer.status, answer.ending) = (0, Ending::Silence));
    assert!(rig.launch().want("soon/film").wait().is_err());
}

#[test]
fn failed_updates_do_not_fill_the_disk() {
    let files = &[("first/a", 50_000), ("first/film", 1_000_000)];
    let rig = Rig::installed(&game(0, files));
    for version in 1..6 {
        rig.publish(&game(version, files));
        interrupt_a_download(&rig);
        assert!(rig.stored().values().sum::<u64>() < 600_000, "{:?}", rig.stored());
    }
    rig.go_offline();
    assert_gives(&rig.launch(), &game(0, files), "");
}

#[test]
fn a_captive_portal_is_never_taken_for_the_game() {
    let portal = |rig: &Rig| {
        rig.set_fault(|_, answer| {
            (answer.status, answer.body) = (200, "<p>Sign in".repeat(400).into())
        });
    };
    let mut rig = Rig::installed(&game(1, SMALL));
    portal(&rig);
    let stream = rig.launch();
    assert_eq!(stream.update(), Update::Failed(Error::WrongBytes));
    for path in ["soon/c", "later/d"] {
        assert!(stream.want(path).wait().unwrap_err().to_string().contains("sign-in"));
    }
    assert_eq!(rig.stored().len(), 1, "only the package's index is stored");
    rig.mend();
    assert_gives(&stream, &game(1, SMALL), "");
    drop(stream);

    portal(&rig);
    rig.package = None;
    assert!(rig.start().opened().wait().unwrap_err().to_string().contains("sign-in"));
}

#[test]
fn no_release_makes_the_loader_write_outside_its_store() {
    let files = game(1, &[("../escape", 10), ("/tmp/escape", 10), ("a/../../../escape.x/y", 10)]);
    let rig = Rig::new();
    let build = rig.publish(&files);
    fs::create_dir_all(rig.store()).unwrap();
    fs::write(rig.store().join("save.json"), "the game's own").unwrap();
    assert_gives(&rig.settle(), &files, "");
    assert_eq!(rig.stored().len(), 3 + 3, "with the head, the index and the game's own");
    let entries = |folder| fs::read_dir(rig.home().join(folder)).unwrap().count();
    assert_eq!([entries(""), entries("deep")], [1, 1]);

    // An index that would have those paths read or requested is refused whole.
    let spoil: [fn(&mut Index); 2] = [
        |index| index.parcels[0].home = Home::Loose,
        |index| index.parcels[0].files[0].packaged = Packaged::AtPath,
    ];
    for spoil in spoil {
        let (rig, mut index) = (Rig::new(), build.index());
        spoil(&mut index);
        let (head, stored) = Head::new(&index);
        let files =
            [(object_path(head.index.hash, None), stored), (HEAD_PATH.into(), head.to_bytes(None))];
        rig.server().cdn.files.extend(files.map(|(path, bytes)| (path, bytes.into())));
        assert!(rig.start().opened().wait().unwrap_err().to_string().contains("damaged"));
    }
}
