//! The `lissom` command, run as a user would on the sample game.

mod bucket;
mod manners;
mod players;
mod publish;
mod s3;
mod stress;

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

const SAMPLE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../sample");

/// A scratch folder, and the variables that commands in it get.
struct Desk(tempfile::TempDir, BTreeMap<&'static str, String>);

impl Desk {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap(), BTreeMap::new())
    }

    fn path(&self, path: &str) -> PathBuf {
        self.0.path().join(path)
    }

    fn command(&self, program: &str, line: &str) -> Command {
        let mut command = Command::new(program);
        command
            .args(line.split(' ').map(|word| if word == "SAMPLE" { SAMPLE } else { word }))
            .current_dir(&self.0);
        command.env("XDG_CACHE_HOME", self.path("home/cache")).env("HOME", self.path("home"));
        // A developer's own keys and endpoints must never reach a test.
        for (name, _) in std::env::vars_os() {
            if ["AWS_", "LISSOM_"].iter().any(|start| name.to_string_lossy().starts_with(start)) {
                command.env_remove(name);
            }
        }
        command.envs(&self.1);
        command
    }

    fn write(&self, path: &str, bytes: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(path).parent().unwrap()).unwrap();
        fs::write(self.path(path), bytes).unwrap();
    }

    fn read(&self, path: &str) -> String {
        fs::read_to_string(self.path(path)).unwrap()
    }

    /// Whether it succeeded, and all that it printed.
    fn lissom(&self, line: &str) -> (bool, String) {
        let output = self.command(env!("CARGO_BIN_EXE_lissom"), line).output().unwrap();
        (
            output.status.success(),
            String::from_utf8([output.stdout, output.stderr].concat()).unwrap(),
        )
    }

    #[track_caller]
    fn expect(&self, line: &str, succeeds: bool, parts: &[&str]) {
        let (succeeded, text) = self.lissom(line);
        assert!(
            succeeded == succeeds && parts.iter().all(|part| text.contains(part)),
            "{line}:\n{text}"
        );
    }

    fn report(&self, folder: &str) -> serde_json::Value {
        serde_json::from_slice(&fs::read(self.path(folder).join("report.json")).unwrap()).unwrap()
    }
}

fn tree(folder: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let files = walkdir::WalkDir::new(folder)
        .into_iter()
        .flatten()
        .filter(|entry| entry.file_type().is_file());
    files
        .map(|file| {
            (file.path().strip_prefix(folder).unwrap().to_owned(), fs::read(file.path()).unwrap())
        })
        .collect()
}

#[test]
fn the_sample_shrinks_with_a_summary_and_a_report() {
    let desk = Desk::new();
    desk.expect("build SAMPLE -o out", true, &["images", "audio", "JSON", "zipped", "out-report"]);
    assert!(tree(Path::new(SAMPLE)).keys().eq(tree(&desk.path("out")).keys()));
    let report = desk.report("out-report");
    assert!(
        report["totals"]["bytes_after"].as_u64().unwrap() * 4
            < report["totals"]["bytes_before"].as_u64().unwrap()
    );
    for key in ["source", "output", "bytes_before", "bytes_after", "score", "reason"] {
        assert!(!report["files"][0][key].is_null(), "{key}");
    }
    assert!(desk.path("out-report/index.html").is_file());
}

#[test]
fn init_writes_settings_that_a_build_finds_and_flags_override() {
    let desk = Desk::new();
    fs::create_dir(desk.path("game")).unwrap();
    desk.expect("init", true, &["lissom.toml"]);
    fs::write(
        desk.path("lissom.toml"),
        fs::read_to_string(desk.path("lissom.toml"))
            .unwrap()
            .replace("\nquality = 80", "\nquality = 66"),
    )
    .unwrap();
    desk.expect("init", false, &["exists already"]);
    fs::write(desk.path("other.toml"), "quality = 55").unwrap();
    for (flags, quality) in [
        ("--strict", 66.0),
        ("--quality 91 --jobs 1", 91.0),
        ("--config other.toml --cache c", 55.0),
    ] {
        desk.expect(&format!("build game -o out --report r {flags}"), true, &[]);
        assert_eq!(desk.report("r")["quality"], quality);
    }
}

#[test]
fn mistakes_fail_with_a_way_out() {
    let desk = Desk::new();
    desk.expect("build nowhere -o out", false, &["nowhere", "Check the path"]);
    desk.expect("build SAMPLE -o out --quality 101", false, &["from 1 to 100"]);
    desk.expect("build SAMPLE -o out --target phone", false, &["mobile"]);
    desk.expect("build SAMPLE -o out --config missing.toml", false, &["missing.toml"]);
    desk.expect("astc SAMPLE -o out --blocks 7x7", false, &["6x6"]);
    desk.expect("check .", false, &["report.json"]);
}

#[cfg(unix)]
#[test]
fn the_default_cache_stays_out_of_a_game_that_holds_the_home_folder() {
    let desk = Desk::new();
    fs::create_dir(desk.path("home")).unwrap();
    fs::write(desk.path("home/a.json"), "[ ]").unwrap();
    desk.expect("build home -o out", true, &[]);
    assert_eq!(tree(&desk.path("home")).len(), 1);
}

#[test]
fn check_fails_over_a_budget_and_shows_what_grew() {
    let desk = Desk::new();
    desk.expect("build SAMPLE -o small --target web --quality 60", true, &[]);
    desk.expect("build SAMPLE -o large --target mobile", true, &["With ASTC", "GPU memory"]);
    desk.expect("check large --budget 1MB --gpu-budget 1MB", true, &["of 1.0 MB"]);
    desk.expect(
        "check small-report --gpu-budget 1MB",
        false,
        &["GPU memory is", "over its budget"],
    );
    desk.expect(
        "check large-report/report.json --budget 20kB --since small",
        false,
        &["Download is", "What grew", "art/sky.jpg"],
    );
}

#[test]
fn check_never_passes_on_the_report_of_an_output_that_is_gone() {
    let desk = Desk::new();
    fs::create_dir(desk.path("game")).unwrap();
    desk.expect("build game -o out --target web", true, &[]);
    desk.expect("build game -o out --target web,minigame", true, &[]);
    desk.expect("check out --budget 1MB", false, &["several targets"]);
    desk.expect("check out-report/web --budget 1MB", true, &[]);
}

#[test]
fn astc_and_atlas_work_alone() {
    let desk = Desk::new();
    desk.expect("astc SAMPLE -o textures --preset phaser --blocks 4x4,6x6", true, &[]);
    assert!(desk.path("textures/art/glow.ktx").is_file());
    desk.expect(
        "astc SAMPLE -o unity --preset unity --mipmaps",
        false,
        &["only Cocos", "--mipmaps"],
    );
    desk.expect(
        "atlas SAMPLE -o sheets --name all --scale 0.5 --power-of-two",
        true,
        &["Atlas pages"],
    );
    assert_eq!(
        tree(&desk.path("sheets")).into_keys().collect::<Vec<_>>(),
        ["all.json", "all.png"].map(PathBuf::from)
    );
    desk.expect("atlas SAMPLE -o sheets --max-size 256", false, &["px", "max_size"]);
}

#[test]
fn a_killed_build_leaves_only_whole_files_and_resumes() {
    let desk = Desk::new();
    fs::create_dir(desk.path("game")).unwrap();
    (0..150).for_each(|number| {
        fs::write(
            desk.path(&format!("game/{number}.json")),
            format!("[{number}{}]", ", 1".repeat(30_000)),
        )
        .unwrap()
    });
    desk.expect("build game -o whole --cache other", true, &[]);
    let whole = tree(&desk.path("whole"));

    // Once while it encodes, and once while it writes.
    for watched in ["cache/entries", "out"] {
        let mut child = desk
            .command(env!("CARGO_BIN_EXE_lissom"), "build game -o out --cache cache")
            .stdout(Stdio::null())
            .spawn()
            .unwrap();
        while fs::read_dir(desk.path(watched)).map_or(0, Iterator::count) < 10
            && child.try_wait().unwrap().is_none()
        {}
        child.kill().unwrap();
        child.wait().unwrap();
        assert!(
            tree(&desk.path("out"))
                .iter()
                .all(|(name, bytes)| whole.get(name).is_none_or(|whole| whole == bytes))
        );
    }
    fs::remove_file(desk.path("game/0.json")).unwrap();
    desk.expect("build game -o out --cache cache", true, &[]);
    assert!(tree(&desk.path("out")).into_iter().eq(whole.into_iter().skip(1)));
}

#[cfg(unix)]
#[test]
fn a_write_that_fails_halfway_leaves_the_old_file() {
    let desk = Desk::new();
    fs::create_dir(desk.path("game")).unwrap();
    fs::write(desk.path("game/big.bin"), "old").unwrap();
    desk.expect("build game -o out", true, &[]);
    fs::write(desk.path("game/big.bin"), vec![7; 3_000_000]).unwrap();
    // A limit on file size fails a write just as a full disk does.
    let script = "trap '' XFSZ; ulimit -f 1000; exec \"$0\" build game -o out";
    let output =
        desk.command("sh", "-c").args([script, env!("CARGO_BIN_EXE_lissom")]).output().unwrap();
    assert!(
        !output.status.success() && String::from_utf8_lossy(&output.stderr).contains("big.bin")
    );
    assert_eq!(tree(&desk.path("out")).into_values().collect::<Vec<_>>(), [b"old"]);
    desk.expect("build game -o out", true, &[]);
}

#[test]
fn reddot_checks_compiles_and_prints_a_table() {
    let desk = Desk::new();
    let table = "id,name,parent,show_type\n1,Menu,,\n2,Mail,1,gift\n";
    fs::write(desk.path("dots.csv"), table).unwrap();
    desk.expect("reddot dots.csv -o public/dots.bin", true, &["2 red dots", "show types: gift."]);
    assert!(fs::read(desk.path("public/dots.bin")).unwrap().starts_with(b"reddot\0\x01\x02"));
    assert_eq!(desk.lissom("reddot dots.csv --print text").1, "1 Menu\n  2 Mail\n");
    desk.expect("reddot dots.csv -o ./dots.csv", false, &["the table itself"]);

    fs::write(desk.path("dots.csv"), table.replace("Mail,1", "Mail,3")).unwrap();
    desk.expect("reddot dots.csv -o new.bin", false, &["dots.csv", "row 3: 2 has the parent 3"]);
    assert!(!desk.path("new.bin").exists());
}
