//! What Lissom's build, publisher and command all do with files on disk.

mod message;

use std::fs::{self, File};
use std::path::Path;

pub use self::message::{At, Error, list};

/// Starts the name of a file that is still being written.
pub const UNFINISHED: &str = ".lissom-unfinished-";

/// Fills a file in `scratch` and then moves it to `path`, which so never names half a file.
pub fn write_via<E: From<Error>>(
    scratch: &Path,
    path: &Path,
    fill: impl FnOnce(&mut File) -> Result<(), E>,
) -> Result<(), E> {
    // A temporary file's own permissions would keep a web server out.
    let create = |path: &Path| File::create_new(path);
    let mut file =
        tempfile::Builder::new().prefix(UNFINISHED).make_in(scratch, create).at("write", path)?;
    fill(file.as_file_mut())?;
    // On Windows, `persist` takes no long path, and replaces no file that someone is reading.
    fs::rename(&file, path).at("write", path)?;
    file.disable_cleanup(true);
    Ok(())
}

/// A relative path with `/` between its parts, on every system.
pub fn logical_path(relative: &Path) -> String {
    relative.iter().map(|part| part.to_string_lossy()).collect::<Vec<_>>().join("/")
}
