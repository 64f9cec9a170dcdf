//! Everything that a build keeps on disk.

mod blob;
mod cache;
mod output;
mod record;
mod shared;
mod stamps;

use std::io::Write;
use std::path::Path;

use lissom_disk::{At, UNFINISHED, write_via};

pub(crate) use self::blob::Blob;
pub use self::cache::DEFAULT_CACHE_BYTES;
pub(crate) use self::cache::{Cache, key};
pub(crate) use self::output::{Output, OutputFile};
pub(crate) use self::record::record_folder;
pub(crate) use self::shared::Exchange;
pub use self::shared::SharedCache;
pub(crate) use self::stamps::Stamps;
use crate::error::Result;

/// Replaces a file whole or not at all.
pub(crate) fn write_whole(path: &Path, bytes: &[u8]) -> Result<()> {
    let folder = path.parent().unwrap_or(path);
    Ok(write_via(folder, path, |file| file.write_all(bytes).at("write", path))?)
}

/// Removes what a killed build left half written. The caller knows that no build is using `folder`.
pub(crate) fn sweep_unfinished(folder: &Path) {
    let entries = std::fs::read_dir(folder).into_iter().flatten().flatten();
    for entry in entries.filter(|entry| entry.file_name().to_string_lossy().starts_with(UNFINISHED))
    {
        let _ = std::fs::remove_file(entry.path());
    }
}
