//! What a build's folder tells of how to serve it.

use std::path::{Path, PathBuf};

use lissom_format::release::PACKAGE_FOLDER;
use regex::Regex;

/// A file of a build, which a split has put in its package.
pub(crate) fn find(folder: &Path, path: &str) -> Option<PathBuf> {
    [folder.join(path), folder.join(PACKAGE_FOLDER).join(path)]
        .into_iter()
        .find(|file| file.is_file())
}

/// Whether a folder holds a mini-game, and no page.
pub fn is_minigame(folder: &Path) -> bool {
    find(folder, "index.html").is_none()
        && ["game.js", "game.json"].iter().all(|name| find(folder, name).is_some())
}

/// Whether a build has textures that only some GPUs read.
pub fn has_astc(folder: &Path) -> bool {
    let is_texture = |path: &Path| {
        path.extension()
            .is_some_and(|own| ["astc", "ktx", "ktx2"].iter().any(|known| own == *known))
    };
    let is_split_for_astc = |path: &Path| {
        path.ends_with("lissom-manifest.json")
            && std::fs::read_to_string(path).is_ok_and(|text| text.contains("\"astc\""))
    };
    let mut files = walkdir::WalkDir::new(folder).into_iter().flatten();
    files.any(|file| is_texture(file.path()) || is_split_for_astc(file.path()))
}

/// The URL path that a page was built for: what stands before its own files in its addresses.
pub(crate) fn prefix(folder: &Path, page: &Path) -> String {
    let html = String::from_utf8_lossy(&std::fs::read(page).unwrap_or_default()).into_owned();
    let absolute = Regex::new(r#"(?i)\s(?:src|href)\s*=\s*["']?(/[^/"'\s>?#][^"'\s>?#]*)"#)
        .expect("a valid pattern");
    let before_file = |address: &str| {
        let mut cuts = address.match_indices('/').map(|(at, _)| address.split_at(at + 1));
        cuts.find(|(_, rest)| find(folder, rest).is_some()).map(|(prefix, _)| prefix.to_owned())
    };
    absolute.captures_iter(&html).find_map(|found| before_file(&found[1])).unwrap_or_default()
}
