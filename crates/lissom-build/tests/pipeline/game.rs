//! A game in a temporary folder.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use image::RgbaImage;
use lissom_build::report::{FileReport, Report};
use lissom_build::settings::Settings;
use lissom_build::{Goal, Progress, Request, Target, build};
use lissom_format::Manifest;

use crate::referee;

pub struct Game {
    root: tempfile::TempDir,
    pub request: Request,
}

impl Game {
    pub fn new<const N: usize>(files: [(&str, Vec<u8>); N]) -> Self {
        let root = tempfile::tempdir().unwrap();
        fs::create_dir(root.path().join("game")).unwrap();
        let mut request = Request::new(root.path().join("game"), root.path().join("out"));
        request.cache = Some(root.path().join("cache"));
        let game = Self { root, request };
        files.iter().for_each(|(path, bytes)| game.put(&format!("game/{path}"), bytes));
        game
    }

    /// A game that is some folder as it stands.
    pub fn at(folder: &Path) -> Self {
        let mut game = Self::new([]);
        game.request.game = folder.to_owned();
        game
    }

    pub fn settings(mut self, toml: &str) -> Self {
        self.request.settings = Settings::parse(toml, "lissom.toml").unwrap();
        self
    }

    pub fn target(self, target: Target) -> Self {
        self.goal(Goal::Game { targets: vec![target], budget_bytes: None })
    }

    pub fn goal(mut self, goal: Goal) -> Self {
        self.request.goal = goal;
        self
    }

    pub fn path(&self, path: &str) -> PathBuf {
        self.root.path().join(path)
    }

    pub fn put(&self, path: &str, bytes: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(path).parent().unwrap()).unwrap();
        fs::write(self.path(path), bytes).unwrap();
    }

    pub fn build(&self) -> Report {
        build(&self.request, &()).unwrap().remove(0).report
    }

    pub fn failure(&self) -> String {
        build(&self.request, &()).unwrap_err().to_string()
    }

    /// Builds, and counts the jobs of a stage that the cache did not have.
    pub fn jobs_run(&self, stage: &str) -> usize {
        struct Counter<'a>(&'a str, Mutex<(bool, usize)>);
        impl Progress for Counter<'_> {
            fn start(&self, stage: &str, _: u64) {
                self.1.lock().unwrap().0 = stage == self.0;
            }
            fn advance(&self, _: u64) {
                let mut state = self.1.lock().unwrap();
                state.1 += usize::from(state.0);
            }
        }
        let counter = Counter(stage, Mutex::default());
        build(&self.request, &counter).unwrap();
        counter.1.into_inner().unwrap().1
    }

    pub fn source(&self, path: &str) -> Vec<u8> {
        fs::read(self.request.game.join(path)).unwrap()
    }

    pub fn output(&self, path: &str) -> Vec<u8> {
        fs::read(self.request.out.join(path)).unwrap()
    }

    pub fn source_image(&self, path: &str) -> RgbaImage {
        referee::open(&self.request.game.join(path)).unwrap()
    }

    pub fn output_image(&self, path: &str) -> RgbaImage {
        referee::open(&self.request.out.join(path)).unwrap()
    }

    /// Every file below a folder.
    pub fn tree(&self, folder: &str) -> BTreeMap<String, Vec<u8>> {
        tree(&self.path(folder))
    }

    pub fn outputs(&self) -> Vec<String> {
        self.tree("out").into_keys().collect()
    }

    pub fn manifest(&self) -> Manifest {
        Manifest::from_json(&self.output(lissom_format::manifest::FILE_NAME)).unwrap()
    }

    /// Asserts that a drop-in image passes the referee.
    #[track_caller]
    pub fn assert_passes(&self, path: &str, quality: f64) {
        assert_eq!(
            referee::violation(&self.source_image(path), &self.output_image(path), quality, None),
            None,
            "{path}"
        );
    }

    pub fn is_exact(&self, path: &str) -> bool {
        self.source_image(path) == self.output_image(path)
    }
}

#[track_caller]
pub fn row<'a>(report: &'a Report, source: &str) -> &'a FileReport {
    report.files.iter().find(|file| file.source == source).unwrap()
}

#[track_caller]
pub fn assert_mentions(text: &str, parts: &[&str]) {
    assert!(parts.iter().all(|part| text.contains(part)), "{parts:?} in: {text}");
}

/// A folder of public test files.
pub fn public_data(set: &str) -> Option<PathBuf> {
    let folder = std::env::var_os("LISSOM_TEST_DATA").map(|data| Path::new(&data).join(set));
    if folder.is_none() {
        eprintln!("skipped: LISSOM_TEST_DATA does not name the folder that holds {set}");
    }
    folder
}

fn tree(folder: &Path) -> BTreeMap<String, Vec<u8>> {
    let entries = walkdir::WalkDir::new(folder).into_iter().flatten();
    let name =
        |path: &Path| path.strip_prefix(folder).unwrap().to_string_lossy().replace('\\', "/");
    let files = entries.filter(|entry| entry.file_type().is_file());
    files.map(|file| (name(file.path()), fs::read(file.path()).unwrap())).collect()
}

pub fn sample_path(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/pipeline/samples").join(path)
}

pub fn sample(path: &str) -> Vec<u8> {
    fs::read(sample_path(path)).unwrap()
}

/// Every sample below a folder.
pub fn samples(folder: &str) -> BTreeMap<String, Vec<u8>> {
    tree(&sample_path(folder))
}
