//! What Lissom wrote in an output folder.
//!
//! The record lies beside the folder, so that it neither ships nor goes with the cache.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

use blake3::Hash;
use lissom_disk::At;
use percent_encoding::{CONTROLS, percent_decode_str, percent_encode};

use super::{sweep_unfinished, write_via};
use crate::error::Result;

const FILE_NAME: &str = "written";

/// Where the record for `out` lies: `.NAME.lissom` beside it.
pub(crate) fn record_folder(out: &Path) -> PathBuf {
    out.with_file_name(format!(".{}.lissom", out.file_name().unwrap_or_default().display()))
}

/// Each path that Lissom wrote, with the hash of what it wrote there.
pub(super) type Written = BTreeSet<(PathBuf, [u8; 32])>;

pub(super) struct Record {
    pub written: Written,
    folder: PathBuf,
    /// Makes a second build into the same folder wait.
    _lock: File,
}

impl Record {
    pub fn open(out: &Path) -> Result<Self> {
        let folder = record_folder(out);
        fs::create_dir_all(&folder).at("create", &folder)?;
        let (lock_path, path) = (folder.join("lock"), folder.join(FILE_NAME));
        let lock = File::create(&lock_path).and_then(|lock| lock.lock().map(|()| lock));
        let lock = lock.at("lock", &lock_path)?;
        let text = match fs::read(&path) {
            Err(error) if error.kind() == ErrorKind::NotFound => Vec::new(),
            text => text.at("read", &path)?,
        };
        let written = String::from_utf8_lossy(&text).lines().filter_map(parse_line).collect();
        sweep_unfinished(&folder);
        Ok(Self { written, folder, _lock: lock })
    }

    pub fn has(&self, path: &Path, hash: Hash) -> bool {
        self.written.contains(&(path.to_owned(), *hash.as_bytes()))
    }

    /// It alone of a build's files is flushed, as it alone cannot be made again.
    pub fn save(&mut self, written: Written) -> Result<()> {
        if written != self.written {
            let path = self.folder.join(FILE_NAME);
            let text: String = written.iter().map(format_line).collect();
            write_via(&self.folder, &path, |file| {
                file.write_all(text.as_bytes()).and_then(|()| file.sync_data()).at("write", &path)
            })?;
            self.written = written;
        }
        Ok(())
    }
}

/// A hash, a space and the path, percent-encoded and with `/` on every system.
fn format_line((path, hash): &(PathBuf, [u8; 32])) -> String {
    const ESCAPED: &percent_encoding::AsciiSet = &CONTROLS.add(b'%');
    let parts: Vec<_> = path
        .iter()
        .map(|part| percent_encode(part.as_encoded_bytes(), ESCAPED).to_string())
        .collect();
    format!("{} {}\n", Hash::from(*hash), parts.join("/"))
}

fn parse_line(line: &str) -> Option<(PathBuf, [u8; 32])> {
    let (hash, path) = line.split_once(' ')?;
    #[cfg(unix)]
    let path = PathBuf::from(<std::ffi::OsString as std::os::unix::ffi::OsStringExt>::from_vec(
        percent_decode_str(path).collect(),
    ));
    #[cfg(not(unix))]
    let path = PathBuf::from(&*percent_decode_str(path).decode_utf8_lossy());
    // A record can arrive through version control, so it is never trusted to stay inside.
    let stays_inside =
        path.components().all(|part| matches!(part, std::path::Component::Normal(_)));
    stays_inside.then_some((path, Hash::from_hex(hash).ok()?.into()))
}
