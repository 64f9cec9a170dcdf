//! The loader: against a real HTTP server and a real disk, and in simulated time.

#[allow(dead_code, reason = "the benchmark uses the rest")]
#[path = "../../../../bench/src/stream/device.rs"]
mod device;
#[path = "../../../../bench/src/stream/faults.rs"]
mod faults;
mod order;
mod releases;
mod reported_faults;
mod rig;
mod scene;
#[path = "../../../../bench/src/stream/studio.rs"]
mod studio;
#[path = "../../../../bench/src/stream/wire.rs"]
mod wire;

use studio::{Folder, noise};

/// A game whose every file differs from one version to the next.
fn game(version: u64, files: &[(&str, usize)]) -> Folder {
    let file = |(at, (path, len)): (u64, &(&str, usize))| {
        (path.to_string(), noise(version << 32 | at, *len))
    };
    (0..).zip(files).map(file).collect()
}

/// `count` files of one length in a folder, the same in every version.
fn many(folder: &str, count: u64, len: usize) -> Folder {
    let seed = |at: u64| !(at << 8 | u64::from(folder.as_bytes()[0]));
    (0..count).map(|at| (format!("{folder}/{at:04}"), noise(seed(at), len))).collect()
}

#[test]
fn no_mix_of_faults_leaves_a_corrupt_state() {
    for history in 0..2 {
        let releases = faults::History::new(history);
        for seed in 0..12 {
            assert_eq!(releases.live(seed).1, [""; 0], "history {history}, seed {seed}");
        }
    }
}
