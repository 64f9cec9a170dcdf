//! Real art: Debian's game packages, unpacked on demand, and seeded samples of them.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;

use crate::{Arguments, cost};

pub const ALL: [&str; 5] =
    ["unknown-horizons", "supertux-data", "endless-sky-data", "flare-game", "pingus-data"];
/// Images of this many pixels count as large.
const LARGE_PIXELS: u32 = 500_000;

/// The folder that a package is unpacked in.
pub fn fetch(package: &str) -> Result<PathBuf> {
    let games = crate::workspace().join("games");
    let folder = games.join(package);
    if !folder.exists() {
        fs::create_dir_all(&games)?;
        let scratch = tempfile::tempdir_in(&games)?;
        let script = "apt-get download -qq \"$0\" && dpkg-deb --extract ./*.deb unpacked";
        cost::of_command(Command::new("sh").args(["-c", script, package]).current_dir(&scratch))?;
        fs::rename(scratch.path().join("unpacked"), &folder)?;
    }
    Ok(folder)
}

/// The files below a folder with one of these extensions, in order.
pub fn files(folder: &Path, extensions: &[&str]) -> Vec<PathBuf> {
    let files = walkdir::WalkDir::new(folder)
        .sort_by_file_name()
        .into_iter()
        .flatten()
        .filter(|entry| entry.file_type().is_file());
    let is_wanted = |path: &PathBuf| {
        path.extension()
            .is_some_and(|own| extensions.iter().any(|wanted| own.eq_ignore_ascii_case(wanted)))
    };
    files.map(walkdir::DirEntry::into_path).filter(is_wanted).collect()
}

/// The user's images, or else from each game `count` at random and `large` large ones more.
pub fn sample(
    arguments: &Arguments,
    extensions: &[&str],
    count: usize,
    large: usize,
) -> Result<Vec<PathBuf>> {
    if !arguments.inputs.is_empty() {
        return Ok(arguments.inputs.iter().flat_map(|input| files(input, extensions)).collect());
    }
    let mut sample = Vec::new();
    for package in ALL {
        let mut images = files(&fetch(package)?, extensions);
        fastrand::Rng::with_seed(arguments.seed).shuffle(&mut images);
        let rest = images.split_off(count.min(images.len()));
        let is_large = |path: &PathBuf| {
            image::image_dimensions(path)
                .is_ok_and(|(width, height)| width * height >= LARGE_PIXELS)
        };
        sample.extend(images.into_iter().chain(rest.into_iter().filter(is_large).take(large)));
    }
    Ok(sample)
}

/// Copies files into a new folder under numbered names, and returns the copies.
pub fn gather(files: &[PathBuf], folder: &Path) -> Result<Vec<PathBuf>> {
    fs::create_dir_all(folder)?;
    let copy = |(number, file): (usize, &PathBuf)| {
        let copy =
            folder.join(format!("{number}-{}", file.file_name().unwrap_or_default().display()));
        fs::copy(file, &copy)?;
        Ok(copy)
    };
    files.iter().enumerate().map(copy).collect()
}

pub fn total_bytes(files: &[PathBuf]) -> f64 {
    files.iter().flat_map(fs::metadata).map(|about| about.len() as f64).sum()
}
