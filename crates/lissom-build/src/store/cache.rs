//! Finished work, kept under the hash of all that went into it.
//!
//! An entry is one file: a payload, a record that describes it, the record's length and a checksum
//! of the record. It appears whole or not at all, so builds can share a cache, and a killed build
//! loses only the files that it was working on.

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, SystemTime};

use blake3::Hash;
use lissom_disk::At;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{Blob, sweep_unfinished, write_via};
use crate::error::Result;
use crate::zip::zipped_len;

/// The size that a cache is trimmed to after a build, unless another is given.
pub const DEFAULT_CACHE_BYTES: u64 = 2_000_000_000;

/// The key for the result of some work. `inputs` must hold everything that the result depends on.
pub(crate) fn key(inputs: &impl Serialize) -> Hash {
    blake3::hash(
        &postcard::to_stdvec(&(env!("ENCODER_VERSION"), inputs)).expect("keys are plain data"),
    )
}

pub(crate) struct Cache {
    entries: PathBuf,
    /// Held shared by every build, so that none trims entries that another is about to use.
    lock: File,
    grew: AtomicBool,
}

impl Cache {
    pub fn open(folder: &Path) -> Result<Self> {
        let (entries, lock_path) = (folder.join("entries"), folder.join("lissom.lock"));
        fs::create_dir_all(&entries).at("create the cache", folder)?;
        let lock = File::options()
            .create(true)
            .append(true)
            .read(true)
            .open(&lock_path)
            .at("open", &lock_path)?;
        lock.lock_shared().at("lock", &lock_path)?;
        Ok(Self { entries, lock, grew: AtomicBool::new(false) })
    }

    pub(super) fn path(&self, key: Hash) -> PathBuf {
        let name = key.to_hex();
        self.entries.join(&name[..2]).join(name.as_str())
    }

    /// A damaged entry counts as a missing one.
    pub fn get<T: DeserializeOwned>(&self, key: Hash) -> Option<(T, Blob)> {
        let file = self.path(key);
        let bytes = fs::read(&file).ok()?;
        let (rest, checksum) = bytes.split_last_chunk::<32>()?;
        let (rest, record_len) = rest.split_last_chunk::<4>()?;
        let (payload, record) = rest
            .split_at_checked(rest.len().checked_sub(u32::from_le_bytes(*record_len) as usize)?)?;
        let (hash, zipped_len, value): (Hash, u64, T) =
            (blake3::hash(record) == *checksum).then(|| postcard::from_bytes(record).ok())??;
        (blake3::hash(payload) == hash).then(|| {
            mark_used(&file);
            (value, Blob { file, hash, len: payload.len() as u64, zipped_len })
        })
    }

    pub fn put(&self, key: Hash, value: &impl Serialize, payload: &[u8]) -> Result<Blob> {
        let blob = Blob {
            file: self.path(key),
            hash: blake3::hash(payload),
            len: payload.len() as u64,
            zipped_len: zipped_len(payload),
        };
        let record = postcard::to_stdvec(&(blob.hash, blob.zipped_len, value))
            .expect("records are plain data");
        let tail =
            [&record, &(record.len() as u32).to_le_bytes()[..], blake3::hash(&record).as_bytes()]
                .concat();
        self.put_entry(key, &[payload, &tail]).map(|()| blob)
    }

    pub(super) fn put_entry(&self, key: Hash, parts: &[&[u8]]) -> Result<()> {
        let path = self.path(key);
        let shelf = path.parent().expect("entries lie in shelves");
        fs::create_dir_all(shelf).at("create", shelf)?;
        self.grew.store(true, Relaxed);
        write_via(&self.entries, &path, |file| {
            Ok(parts.iter().try_for_each(|part| file.write_all(part)).at("write", &path)?)
        })
    }

    /// Stores bytes that were cheap to make, so that they can be output like any others.
    pub fn keep(&self, bytes: &[u8]) -> Result<Blob> {
        let key = blake3::hash(bytes);
        self.get(key).map_or_else(|| self.put(key, &(), bytes), |((), blob)| Ok(blob))
    }

    /// Removes the entries longest unused until the rest fit. The last build to end does it.
    pub fn trim(self, max_bytes: u64) {
        if self.lock.unlock().is_err() || self.lock.try_lock().is_err() {
            return;
        }
        sweep_unfinished(&self.entries);
        if !self.grew.load(Relaxed) && max_bytes == DEFAULT_CACHE_BYTES {
            return;
        }
        let files =
            walkdir::WalkDir::new(&self.entries).min_depth(2).max_depth(2).into_iter().flatten();
        let ours = files.filter(|file| Hash::from_hex(file.file_name().as_encoded_bytes()).is_ok());
        let mut entries: Vec<_> = ours
            .filter_map(|file| {
                file.metadata().ok().map(|about| (about.modified().ok(), about.len(), file))
            })
            .collect();
        entries.sort_by_key(|(used, ..)| std::cmp::Reverse(*used));
        let mut total = 0;
        for (_, len, file) in entries {
            total += len;
            if total > max_bytes {
                let _ = fs::remove_file(file.path());
            }
        }
    }
}

/// An entry's time of modification is that of its last use, to the hour.
fn mark_used(file: &Path) {
    let age = fs::metadata(file)
        .and_then(|about| about.modified())
        .ok()
        .and_then(|used| used.elapsed().ok());
    if age > Some(Duration::from_secs(3600)) {
        let _ = File::options()
            .write(true)
            .open(file)
            .and_then(|file| file.set_modified(SystemTime::now()));
    }
}
