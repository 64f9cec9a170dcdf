//! What is fetched when, in simulated time.

use lissom::stream::{Command, Error, Limits, Loader, Options};
use lissom_format::release::HEAD_PATH;

use crate::device::{Device, Launch};
use crate::studio::{Build, Cdn, Folder, noise};
use crate::{game, many};

const BYTES_PER_SECOND: f64 = 200_000.0;

/// Twenty seconds' worth of each queue.
fn published(extra: Folder) -> (Cdn, Device) {
    let files =
        many("soon", 200, 20_000).into_iter().chain(many("later", 200, 20_000)).chain(extra);
    let (build, mut cdn) = (Build::of(&files.collect()), Cdn::default());
    cdn.publish(&build);
    (cdn, Device { package: Some(build.package), ..Device::default() })
}

fn launch<'a>((cdn, device): &'a mut (Cdn, Device), options: Options) -> Launch<'a> {
    let mut launch = Launch::online(device, options, BYTES_PER_SECOND, &cdn.files);
    launch.open().unwrap();
    launch
}

fn wait_ms(launch: &mut Launch, path: &str) -> u64 {
    let start_ms = launch.now_ms;
    launch.get([&path.to_owned()]).remove(0).unwrap();
    launch.now_ms - start_ms
}

fn has(launch: &Launch, path: &str) -> bool {
    launch.loader.about(path).unwrap().is_at_hand
}

#[test]
fn hints_come_first_the_trace_next_and_the_background_last_on_a_busy_link() {
    let mut world = published(Folder::new());
    let mut launch = launch(&mut world, Options::default());
    launch.loader.prefetch("later/0150").unwrap();
    launch.play(10_000);
    assert!(has(&launch, "later/0150") && has(&launch, "soon/0085") && !has(&launch, "soon/0110"));
    assert_eq!(launch.loader.progress().background.done_bytes, 20_000);
    launch.run_until(|launch| launch.loader.is_idle());
    assert!(launch.now_ms < 41_500, "{} ms", launch.now_ms);
}

#[test]
fn what_is_needed_overtakes_a_long_download_which_loses_nothing() {
    let mut world = published(game(1, &[("soon/0", 2_000_000)]));
    let mut launch = launch(&mut world, Options::default());
    launch.play(3000);
    assert!(wait_ms(&mut launch, "later/0100") < 600);
    launch.run_until(|launch| launch.loader.is_idle());
    assert!(launch.loader.progress().downloaded_bytes < 10_001_000);
}

#[test]
fn the_queue_follows_a_player_who_skips_ahead() {
    let mut world = published(Folder::new());
    let mut launch = launch(&mut world, Options::default());
    (150..153).for_each(|at| _ = wait_ms(&mut launch, &format!("soon/{at:04}")));
    launch.play(4000);
    assert!(has(&launch, "soon/0170") && !has(&launch, "soon/0050"));
}

#[test]
fn a_place_that_no_trace_visited_is_fetched_once_the_player_is_in_it() {
    let mut world = published(Folder::new());
    let mut launch = launch(&mut world, Options::default());
    [100, 120].into_iter().for_each(|at| _ = wait_ms(&mut launch, &format!("later/{at:04}")));
    launch.play(3000);
    assert!(!has(&launch, "later/0101"));
    wait_ms(&mut launch, "later/0110");
    launch.play(3000);
    assert!(has(&launch, "later/0119") && !has(&launch, "later/0121"));
}

#[test]
fn limits_hold_back_all_but_what_is_needed() {
    let mut world = published(game(1, &[("soon/0", 2_000_000)]));
    let limits = Limits { bytes_per_second: Some(50_000), ..Limits::default() };
    let mut launch = launch(&mut world, Options { limits, ..Options::default() });
    let downloaded = |launch: &Launch| launch.loader.progress().downloaded_bytes;
    launch.play(10_000);
    assert!((470_000..530_000).contains(&downloaded(&launch)), "{}", downloaded(&launch));

    launch.loader.set_limits(Limits { paused: true, ..limits });
    let before = downloaded(&launch);
    launch.play(5000);
    assert!(wait_ms(&mut launch, "later/0007") < 300);
    assert_eq!(downloaded(&launch), before + 20_000);

    launch.loader.set_limits(Limits { background: false, ..Limits::default() });
    launch.run_until(|launch| launch.loader.is_idle());
    let progress = launch.loader.progress();
    assert_eq!((progress.priority.done_bytes, progress.background.done_bytes), (6_000_000, 20_000));
}

#[test]
fn files_that_are_needed_together_share_a_request_and_are_recorded() {
    let mut world = published(Folder::new());
    let limits = Limits { paused: true, ..Limits::default() };
    let mut launch = launch(&mut world, Options { limits, record: true, ..Options::default() });
    launch.play(1000);
    let before = launch.requests;
    launch.get(&["later/0002", "later/0000", "later/0001", "later/0002"].map(String::from));
    assert_eq!(launch.requests, before + 1);
    let lines =
        "# lissom trace 1\n   1000ms  later/0002\n   1000ms  later/0000\n   1000ms  later/0001\n";
    assert_eq!(launch.loader.trace(), Some(lines));
}

#[test]
fn a_server_that_is_down_is_asked_less_and_less_often() {
    let (mut world, nothing) = (published(Folder::new()), Folder::new());
    let mut launch = Launch::online(&mut world.1, Options::default(), BYTES_PER_SECOND, &nothing);
    launch.play(300_000);
    assert!((10..100).contains(&launch.requests), "{} requests", launch.requests);
}

#[test]
fn small_files_come_first_in_the_background_and_before_a_trace_that_has_time_to_spare() {
    let files = many("soon", 200, 20_000).into_iter().chain(many("large", 40, 100_000));
    let files: Folder = files.chain(many("small", 200, 1000)).collect();
    // The trace needs 20 seconds of the link, and its files are first used evenly over this many.
    for (trace_s, is_early) in [(20, false), (400, true)] {
        let build = Build::timed(&files, trace_s * 1000 / 200);
        let mut world =
            (Cdn::default(), Device { package: Some(build.package.clone()), ..Device::default() });
        world.0.publish(&build);
        let mut launch = launch(&mut world, Options::default());
        launch.play(10_000);
        assert_eq!(has(&launch, "small/0199"), is_early);
        launch.run_until(|launch| has(launch, "small/0199") && has(launch, "soon/0199"));
        assert!(!has(&launch, "large/0005"));
    }
}

#[test]
fn a_slow_reading_of_the_index_does_not_let_the_listing_go_before_the_first_file() {
    let mut world = published(Folder::new());
    launch(&mut world, Options::default()).run_until(|launch| launch.loader.is_idle());
    let mut loader = Loader::new(Options { has_package: true, ..Options::default() });
    let (package, store, mut now_ms) = (world.1.package.unwrap(), world.1.store, 0);
    loop {
        let (task, file) = match loader.next_command().unwrap() {
            Command::ReadPackage { task, path } => (task, &package[&path]),
            Command::Read { task, name } => (task, &store[&name]),
            command => break assert_eq!(command, Command::Opened(Ok(()))),
        };
        loader.read(task, Some(file.to_vec()));
        now_ms += 500;
        loader.set_time(now_ms);
    }
    assert_eq!(loader.next_command(), None);
}

#[test]
fn a_head_is_dropped_once_it_passes_a_mebibyte() {
    let (mut device, cdn) = (Device::default(), [(HEAD_PATH.into(), noise(0, 3 << 20))].into());
    let mut launch =
        Launch::online(&mut device, Options { attempts: 1, ..Options::default() }, 1e7, &cdn);
    assert_eq!(launch.open(), Err(Error::WrongBytes));
    assert!(launch.loader.progress().downloaded_bytes < 1_100_000);
}
