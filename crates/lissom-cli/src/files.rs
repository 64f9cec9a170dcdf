//! Writes the command's own small files, whole or not at all.

use std::fs::{self, OpenOptions};
use std::io::Write;
use std::path::Path;

use anyhow::{Result, ensure};
use lissom_disk::{At, write_via};

/// Fails if the file exists. `options` may give it permissions.
pub fn create(path: &Path, mut options: OpenOptions, bytes: &[u8]) -> Result<()> {
    let written = options.write(true).create_new(true).open(path).and_then(|mut file| {
        let filled = file.write_all(bytes).and_then(|()| file.sync_all());
        filled.inspect_err(|_| drop(fs::remove_file(path)))
    });
    Ok(written.at("write", path)?)
}

/// Makes its folder too. If it fails, any earlier file is as it was.
pub fn replace(path: &Path, bytes: &[u8]) -> Result<()> {
    ensure!(path.is_file() || !path.exists(), "{} is no file. Name one.", path.display());
    let real =
        dunce::canonicalize(path).or_else(|_| std::path::absolute(path)).at("write", path)?;
    let folder = real.parent().unwrap_or(&real);
    fs::create_dir_all(folder).at("write", path)?;
    Ok(write_via(folder, &real, |file| file.write_all(bytes).at("write", path))?)
}
