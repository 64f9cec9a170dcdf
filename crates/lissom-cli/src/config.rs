//! Finds `lissom.toml`, and for `lissom init` writes one.

use std::fs::File;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use lissom_build::settings::{FILE_NAME, STARTER, Settings};

use crate::files;
use crate::terminal::say;

/// The file that `--config` named, or else the game's own, or else the current folder's.
pub fn find(named: Option<PathBuf>, game: Option<&Path>) -> Option<PathBuf> {
    let mut usual = game.map(|game| game.join(FILE_NAME)).into_iter().chain([FILE_NAME.into()]);
    named.or_else(|| usual.find(|path| path.is_file()))
}

pub fn load(path: Option<&Path>) -> Result<Settings> {
    Ok(path.map(Settings::load).transpose()?.unwrap_or_default())
}

pub fn init(folder: &Path) -> Result<()> {
    let path = folder.join(FILE_NAME);
    ensure!(!path.exists(), "{} exists already. Edit it, or remove it first.", path.display());
    files::create(&path, File::options(), STARTER.as_bytes())?;
    say(&format!("Wrote {}.", path.display()));
    Ok(())
}
