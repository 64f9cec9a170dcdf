//! The command, killed at random moments and starved of disk and memory.
//!
//! For more kills, set `LISSOM_FUZZ_SECONDS` to the time that each test may take.

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;
use std::process::Stdio;
use std::time::{Duration, Instant};

use lissom_format::release::{HEAD_PATH, Head, Home, Index, object_path};

use crate::{Desk, SAMPLE, tree};

const LISSOM: &str = env!("CARGO_BIN_EXE_lissom");
const SPLIT: &str = "build game -o out --target mobile --trace trace.txt --first-package 5kB";

/// Numbers from 0, so many or for as long as the variable says.
fn rounds(count: usize) -> impl Iterator<Item = usize> {
    let seconds = std::env::var("LISSOM_FUZZ_SECONDS").ok().map(|text| text.parse().unwrap());
    let end = seconds.map(|seconds| Instant::now() + Duration::from_secs(seconds));
    (0..).take_while(move |&round| end.map_or(round < count, |end| Instant::now() < end))
}

impl Desk {
    /// Versions differ in some files' contents, and in which files they have.
    fn game(&self, version: usize) {
        let _ = fs::remove_dir_all(self.path("game"));
        self.write("game/star.png", fs::read(format!("{SAMPLE}/art/star.png")).unwrap());
        self.write("game/version.txt", version.to_string());
        for level in 0..20 {
            let (folder, content) = (level % 3 * version, level % 2 * version);
            self.write(
                &format!("game/{folder}/{level}.json"),
                format!("[{level}{}]", format!(", {content}").repeat(2000)),
            );
        }
        self.write("trace.txt", "version.txt\nstar.png");
    }

    /// Runs a command to its end, and tells how long that took.
    fn time(&self, line: &str) -> Duration {
        let began = Instant::now();
        self.expect(line, true, &[]);
        began.elapsed()
    }

    fn kill_within(&self, line: &str, time: Duration) {
        let mut command = self.command(LISSOM, line);
        let mut child = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
        std::thread::sleep(time.mul_f32(fastrand::f32()));
        child.kill().unwrap();
        child.wait().unwrap();
    }

    fn results(&self) -> [BTreeMap<PathBuf, Vec<u8>>; 2] {
        ["out", "out-report"].map(|folder| tree(&self.path(folder)))
    }

    #[track_caller]
    fn assert_tidy(&self) {
        let paths = tree(&self.path("")).into_keys();
        let stray: Vec<_> =
            paths.filter(|path| path.to_string_lossy().contains("unfinished")).collect();
        assert!(stray.is_empty(), "{stray:?}");
    }

    /// The version that a new player gets, having checked every file of it.
    fn live_version(&self) -> usize {
        let object = |hash| fs::read(self.path("cdn").join(object_path(hash, None))).unwrap();
        let head = fs::read(self.path("cdn").join(HEAD_PATH)).unwrap();
        let head = Head::from_bytes(&head, None).unwrap();
        head.objects().map(object).for_each(drop);
        let index = head.index.content.open(object(head.index.hash)).unwrap();
        let mut files = BTreeMap::new();
        for parcel in Index::from_bytes(&index).unwrap().parcels {
            let Home::Object(hash) = parcel.home else { panic!("a split has only packs") };
            for (offset, file) in parcel.offsets() {
                let stored =
                    &object(hash)[offset as usize..][..file.content.stored_bytes() as usize];
                files.insert(file.path.clone(), file.content.open(stored.into()).unwrap());
            }
        }
        String::from_utf8_lossy(&files["version.txt"]).parse().unwrap()
    }
}

#[test]
fn a_killed_build_is_finished_by_the_next() {
    let builds = ["build game -o out", "build game -o out --target web", SPLIT].map(|line| {
        let calm = Desk::new();
        calm.game(2);
        (line, calm.time(line), calm.results())
    });
    for round in rounds(6) {
        let (desk, (line, time, whole)) = (Desk::new(), &builds[round % 3]);
        for version in [1, 1, 2, 1, 2] {
            desk.game(version);
            desk.kill_within(line, *time);
        }
        desk.expect(line, true, &[]);
        assert!(desk.results() == *whole, "{line}");
        desk.assert_tidy();
    }
}

#[test]
fn players_have_a_whole_release_wherever_a_publish_rollback_or_prune_is_killed() {
    let desk = Desk::new();
    for version in 0..3 {
        desk.game(version);
        desk.expect(&SPLIT.replace("out", &format!("out{version}")), true, &[]);
    }
    let time = desk.time("publish out0 --to cdn");
    for round in rounds(4) {
        let old = desk.live_version();
        let new = (old + 1 + round % 2) % 3;
        let (publish, prune) =
            (format!("publish out{new} --to cdn"), "prune --to cdn --keep 1 --yes");
        for (line, from, to) in [
            (&*publish, old, new),
            ("rollback --to cdn", new, old),
            (&publish, old, new),
            (prune, new, new),
        ] {
            desk.kill_within(line, time);
            let live = desk.live_version();
            assert!(live == from || live == to, "{line}");
            // A rollback that got to its end would go a step further.
            if live == from {
                desk.expect(line, true, &[]);
            }
            assert_eq!(desk.live_version(), to, "{line}");
        }
        desk.assert_tidy();
        assert_eq!(tree(&desk.path("cdn/lissom-history/releases")).len(), 2);
    }
}

#[cfg(target_os = "linux")]
mod starved {
    use std::io::{BufRead, BufReader, Write};
    use std::process::Command;

    use super::*;

    impl Desk {
        /// The command, under the shell's `ulimit` with this argument.
        fn limited(&self, limit: &str, line: &str) -> Command {
            let mut command = self.command("sh", "-c");
            command.args([&format!("trap '' XFSZ; ulimit {limit}; exec \"$0\" {line}"), LISSOM]);
            command
        }

        #[track_caller]
        fn expect_failure(&self, limit: &str, line: &str, parts: &[&str]) {
            let output = self.limited(limit, line).output().unwrap();
            let text = String::from_utf8_lossy(&output.stderr);
            assert!(
                output.status.code() == Some(1) && parts.iter().all(|part| text.contains(part)),
                "{line}:\n{text}"
            );
            self.assert_tidy();
        }
    }

    /// A limit on the size of a file fails a write as a full disk does. It counts blocks of 512 bytes.
    #[test]
    fn a_full_disk_is_named_and_loses_nothing() {
        let [desk, calm] = [(); 2].map(|()| Desk::new());
        calm.game(2);
        calm.expect(SPLIT, true, &[]);
        desk.game(1);
        desk.expect(SPLIT, true, &[]);
        desk.expect("publish out --to cdn", true, &[]);
        desk.game(2);
        for (blocks, place) in [(0, "entries"), (40, "out-report")] {
            desk.expect_failure(
                &format!("-f {blocks}"),
                SPLIT,
                &["cannot write", place, "Free some space"],
            );
        }
        desk.expect(SPLIT, true, &[]);
        assert!(desk.results() == calm.results());

        desk.write("dots.csv", "id,parent\n1,");
        desk.write("dots.bin", "old");
        for (line, file) in [
            ("publish out --to cdn", "lissom-history"),
            ("rollback --to cdn", "lissom-history"),
            ("keys", ".env.lissom"),
            ("init", "lissom.toml"),
            ("reddot dots.csv -o dots.bin", "dots.bin"),
        ] {
            let before = tree(&desk.path(""));
            desk.expect_failure("-f 0", line, &["cannot write", file, "Free some space"]);
            assert!(tree(&desk.path("")) == before, "{line}");
            desk.expect(line, true, &[]);
        }
    }

    #[test]
    fn a_recording_that_fills_the_disk_ends_with_a_whole_line() {
        let desk = Desk::new();
        let name = "a".repeat(200);
        desk.write(&format!("game/{name}"), "");
        let earlier = format!("# lissom trace 1\n{}\n", "b".repeat(400));
        desk.write("trace.txt", &earlier);
        let mut command = desk.limited("-f 1", "serve game --port 0 --record trace.txt");
        let mut server = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let first = BufReader::new(server.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        let mut client = std::net::TcpStream::connect(first.split('/').nth(2).unwrap()).unwrap();
        write!(client, "GET /{name} HTTP/1.0\r\n\r\n").unwrap();
        let text = String::from_utf8(server.wait_with_output().unwrap().stderr).unwrap();
        assert!(
            text.contains("cannot write trace.txt") && text.contains("Free some space"),
            "{text}"
        );
        assert_eq!(desk.read("trace.txt"), earlier);
    }

    #[test]
    fn running_out_of_memory_is_said_and_spoils_nothing() {
        let desk = Desk::new();
        desk.game(1);
        desk.expect("build game -o out", true, &[]);
        let before = desk.results();
        // A file of a gigabyte that takes no room.
        fs::File::create(desk.path("large.txt")).unwrap().set_len(1 << 30).unwrap();
        desk.expect_failure(
            "-v 900000",
            "build game -o out --trace large.txt",
            &["out of memory", "--jobs"],
        );
        desk.expect("build game -o out", true, &[]);
        assert!(desk.results() == before);
    }
}
