//! Everything that a build keeps on disk.

mod blob;
mod cache;
mod output;
mod record;
mod shared;
mod stamps;

use std::io::Write;
use std::path::Path;

pub(crate) use self::blob::Blob;
pub use self::cache::DEFAULT_CACHE_BYTES;
pub(crate) use self::cache::{Cache, key};
pub(crate) use self::output::{Output, OutputFile};
pub(crate) use self::record::record_folder;
pub(crate) use self::shared::Exchange;
pub use self::shared::SharedCache;
pub(crate) use self::stamps::Stamps;
use crate::error::{At, Result};

/// Starts the name of a file that is still being written.
pub(crate) const UNFINISHED: &str = ".lissom-unfinished-";

/// Writes a file in `scratch` and then moves it to `path`, which so never names half a file.
fn write_via(
    scratch: &Path,
    path: &Path,
    fill: impl FnOnce(&mut std::fs::File) -> Result<()>,
) -> Result<()> {
    let create = |path: &Path| std::fs::File::create_new(path);
    let mut file =
        tempfile::Builder::new().prefix(UNFINISHED).make_in(scratch, create).at("write", path)?;
    fill(file.as_file_mut())?;
    // On Windows, `persist` takes no long path, and replaces no file that someone is reading.
    std::fs::rename(&file, path).map(|()| file.disable_cleanup(true)).at("write", path)
}

/// Replaces a file whole or not at all.
pub(crate) fn write_whole(path: &Path, bytes: &[u8]) -> Result<()> {
    write_via(path.parent().unwrap_or(path), path, |file| file.write_all(bytes).at("write", path))
}

/// Removes what a killed build left half written. The caller knows that no build is using `folder`.
pub(crate) fn sweep_unfinished(folder: &Path) {
    let entries = std::fs::read_dir(folder).into_iter().flatten().flatten();
    for entry in entries.filter(|entry| entry.file_name().to_string_lossy().starts_with(UNFINISHED))
    {
        let _ = std::fs::remove_file(entry.path());
    }
}
