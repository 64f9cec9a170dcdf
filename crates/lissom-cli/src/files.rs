//! Writes the command's own small files, whole or not at all.

use std::fs::{self, File, OpenOptions};
use std::io::{self, ErrorKind, Write};
use std::path::Path;

use anyhow::{Result, anyhow, ensure};

/// Fails if the file exists. `options` may give it permissions.
pub fn create(path: &Path, mut options: OpenOptions, bytes: &[u8]) -> Result<()> {
    let written = options.write(true).create_new(true).open(path).and_then(|mut file| {
        let filled = file.write_all(bytes).and_then(|()| file.sync_all());
        filled.inspect_err(|_| drop(fs::remove_file(path)))
    });
    written.map_err(|cause| failed("write", path, &cause))
}

/// Makes its folder too. If it fails, any earlier file is as it was.
pub fn replace(path: &Path, bytes: &[u8]) -> Result<()> {
    ensure!(path.is_file() || !path.exists(), "{} is no file. Name one.", path.display());
    let write = || {
        let real = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
        let folder = real.parent().unwrap_or(&real);
        fs::create_dir_all(folder)?;
        let mut file = tempfile::Builder::new().make_in(folder, |name| File::create_new(name))?;
        file.as_file_mut().write_all(bytes)?;
        fs::rename(&file, &real).map(|()| file.disable_cleanup(true))
    };
    write().map_err(|cause| failed("write", path, &cause))
}

/// Names the file, the fault and the way out.
pub fn failed(action: &str, path: &Path, cause: &io::Error) -> anyhow::Error {
    let advice = match cause.kind() {
        ErrorKind::StorageFull | ErrorKind::QuotaExceeded | ErrorKind::FileTooLarge => {
            " Free some space, and run the command again."
        }
        ErrorKind::NotFound => " Check the path.",
        _ => "",
    };
    anyhow!("cannot {action} {}: {cause}.{advice}", path.display())
}
