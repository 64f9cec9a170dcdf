//! Writes a trace a line at a time, so that it is whole however the server is stopped.

use std::collections::HashSet;
use std::fs::File;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::Instant;

use lissom_disk::At;
use lissom_format::trace;

use super::logical::Names;
use super::site::Site;
use crate::error::{Result, refuse};

pub(super) struct Recorder {
    path: PathBuf,
    state: Mutex<State>,
}

struct State {
    file: File,
    /// What goes before the first line.
    heading: String,
    names: Names,
    began: Option<Instant>,
    seen: HashSet<String>,
    failure: Option<io::ErrorKind>,
}

impl Recorder {
    /// An earlier recording stays, and this one follows under a heading of its own.
    pub fn open(path: &Path) -> Result<Self> {
        let file = File::options().create(true).append(true).read(true).open(path);
        let (file, mut start) = (file.at("write", path)?, Vec::new());
        (&file).take(32).read_to_end(&mut start).at("read", path)?;
        let start = String::from_utf8_lossy(&start);
        if !start.is_empty() && !start.trim_start_matches('\u{feff}').starts_with("# lissom trace")
        {
            refuse!("{} exists, and is no recording. Give --record another name.", path.display());
        }
        let heading = if start.is_empty() { "" } else { "\n" }.to_owned() + trace::HEADING;
        let (names, seen) = Default::default();
        let state = State { file, heading, names, began: None, seen, failure: None };
        Ok(Self { path: path.to_owned(), state: Mutex::new(state) })
    }

    pub fn note(&self, site: &Site, path: &str, arrived: Instant) {
        let state = &mut *self.state.lock().expect("no panic under the lock");
        if state.failure.is_some() {
            return;
        }
        let at_ms = arrived.duration_since(*state.began.get_or_insert(arrived)).as_millis();
        let mut text = std::mem::take(&mut state.heading);
        for logical in state.names.of(site, path) {
            if state.seen.insert(logical.clone()) {
                trace::write_line(&mut text, &logical, at_ms.try_into().ok());
            }
        }
        if let Err(error) = self.append(&state.file, &text) {
            state.failure = Some(error.kind());
        }
    }

    /// All of it or none: half a line would name another file, and half a heading no recording.
    fn append(&self, mut file: &File, text: &str) -> io::Result<()> {
        let len = file.metadata()?.len();
        file.write_all(text.as_bytes()).inspect_err(|_| {
            // Windows does not let a file that is open for appending be cut.
            let _ = File::options().write(true).open(&self.path).and_then(|file| file.set_len(len));
        })
    }

    pub fn count(&self) -> Result<usize> {
        let state = self.state.lock().expect("no panic under the lock");
        Ok(state.failure.map_or(Ok(state.seen.len()), Err).at("write", &self.path)?)
    }
}
