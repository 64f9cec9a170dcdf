//! Lists and hashes the files of an output that may be published.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use lissom_disk::At;
use lissom_format::release::{Hash, MAX_FILE_BYTES};
use rayon::prelude::*;

use super::record::is_publishable;
use crate::Environment;
use crate::error::{Result, refuse};
use crate::store::HISTORY;
use crate::within::within;

/// Which files of a folder are published, and how. `()` takes them all.
pub trait Selection: Sync {
    /// Why a file is not for players. It is asked with no bytes first, in case the path is enough.
    fn leaves_out(&self, _path: &str, _bytes: &[u8]) -> Option<&'static str> {
        None
    }

    /// Whether a file's name changes with its content, so that caches may keep it.
    fn is_immutable(&self, _path: &str) -> bool {
        false
    }
}

impl Selection for () {}

/// A file that is not published.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LeftOut {
    /// Its path in the output.
    pub path: String,
    /// Why, as a sentence.
    pub reason: &'static str,
}

#[derive(Clone, Copy)]
pub(super) struct Scanned {
    pub hash: Hash,
    pub bytes: u32,
    pub is_immutable: bool,
}

/// Runs `work`, which holds a file in memory, with no other large file's.
pub(super) fn within_memory<T>(bytes: u64, work: impl FnOnce() -> T) -> T {
    static LARGE: Mutex<()> = Mutex::new(());
    let _turn = (bytes > 32 << 20).then(|| LARGE.lock());
    work()
}

/// Walks `root`, a canonical path.
pub(super) fn scan(
    root: &Path,
    selection: &dyn Selection,
    environment: &Environment,
) -> Result<(BTreeMap<String, Scanned>, Vec<LeftOut>)> {
    let examine = |file: PathBuf| {
        let path = logical(root, &file)?;
        let Some(real) = within(root, &file).filter(|real| real.is_file()) else {
            return Ok((path, Err("It is no file, or is a link that leaves the folder.")));
        };
        let screen = |bytes: &[u8]| {
            let target = logical(root, &real).ok().filter(|target| *target != path);
            let mut names = [path.as_str()].into_iter().chain(target.as_deref());
            names.find_map(|name| selection.leaves_out(name, bytes))
        };
        let len = real.metadata().at("read", &file)?.len();
        let verdict = match screen(&[]) {
            Some(reason) => Err(reason),
            None if len > MAX_FILE_BYTES.into() => {
                refuse!("{} is over 1 GiB, the most for one file. Split it.", file.display())
            }
            None => within_memory(len, || -> Result<_> {
                let bytes = std::fs::read(&real).at("read", &file)?;
                let reason = screen(&bytes);
                if reason.is_none() {
                    check_bytes(&file, &bytes, environment)?;
                }
                let (hash, is_immutable) = (Hash::of(&bytes), selection.is_immutable(&path));
                Ok(reason
                    .map_or(Ok(Scanned { hash, bytes: bytes.len() as u32, is_immutable }), Err))
            })?,
        };
        Ok((path, verdict))
    };

    let (mut files, mut left_out) = (BTreeMap::new(), Vec::new());
    for (path, verdict) in walk(root)?.into_par_iter().map(examine).collect::<Result<Vec<_>>>()? {
        match verdict {
            Ok(scanned) => drop(files.insert(path, scanned)),
            Err(reason) => left_out.push(LeftOut { path, reason }),
        }
    }
    Ok((files, left_out))
}

fn check_bytes(file: &Path, bytes: &[u8], environment: &Environment) -> Result<()> {
    if let Some(name) = environment.secret_in(bytes) {
        refuse!("{} holds the value of {name}. Build it without.", file.display());
    }
    Ok(())
}

/// Refuses a secret in files that Lissom does not publish, but that something else may upload.
pub(super) fn check_files(files: Vec<PathBuf>, environment: &Environment) -> Result<()> {
    files.into_par_iter().filter(|file| file.is_file()).try_for_each(|file| {
        within_memory(file.metadata().at("read", &file)?.len(), || {
            check_bytes(&file, &std::fs::read(&file).at("read", &file)?, environment)
        })
    })
}

/// Everything but the folders, following links that stay inside.
pub(super) fn walk(root: &Path) -> Result<Vec<PathBuf>> {
    let mut walk = walkdir::WalkDir::new(root).follow_links(true).sort_by_file_name().into_iter();
    let mut found = Vec::new();
    while let Some(entry) = walk.next() {
        match entry {
            Ok(entry) if !entry.file_type().is_dir() => found.push(entry.into_path()),
            Ok(entry) if within(root, entry.path()).is_none() => {
                walk.skip_current_dir();
                found.push(entry.into_path());
            }
            Ok(_) => {}
            Err(error) => match error.path().unwrap_or(root).to_owned() {
                link if link.is_symlink() => found.push(link),
                path => Err(error).at("read", &path)?,
            },
        }
    }
    Ok(found)
}

fn logical(root: &Path, file: &Path) -> Result<String> {
    let parts = file.strip_prefix(root).unwrap_or(file).iter().map(|part| part.to_str());
    match parts.collect::<Option<Vec<_>>>().map(|parts| parts.join("/")) {
        Some(path) if is_publishable(&path) => Ok(path),
        Some(path) if path.starts_with(HISTORY) => {
            refuse!("{} is a destination. Publish a build's output.", root.display())
        }
        _ => refuse!("{} has a name that no URL can have. Rename it.", file.display()),
    }
}
