//! Logical paths: from the game's folder, with `/` between their parts.

use std::path::Path;

use rustc_hash::FxHashMap;
use unicode_normalization::UnicodeNormalization;

pub(crate) const SETTINGS_FILE: &str = "lissom.toml";

/// Finds the file that another file names.
///
/// It holds the game's paths in one case and one form of accent, as files made on Windows and macOS spell each other freely.
pub(crate) struct Index {
    by_path: FxHashMap<String, Vec<usize>>,
    by_name: FxHashMap<String, Vec<(String, usize)>>,
}

impl Index {
    pub fn new<'a>(paths: impl Iterator<Item = &'a str>) -> Self {
        let mut index = Self { by_path: FxHashMap::default(), by_name: FxHashMap::default() };
        for (position, path) in paths.map(fold).enumerate() {
            index
                .by_name
                .entry(file_name(&path).to_owned())
                .or_default()
                .push((format!("/{path}"), position));
            index.by_path.entry(path).or_default().push(position);
        }
        index
    }

    pub fn at(&self, path: &str) -> &[usize] {
        self.by_path.get(&fold(path)).map_or(&[], Vec::as_slice)
    }

    /// The files that `name` means as a path from the folder of `from`.
    pub fn beside(&self, from: &str, name: &str) -> &[usize] {
        let folder =
            if name.starts_with('/') { "" } else { &from[..from.len() - file_name(from).len()] };
        self.at(&normalise(&format!("{folder}{name}")))
    }

    /// The files that `address` may mean. The site's root is not known, nor what a CDN puts in
    /// front, so any file whose path ends the same way counts.
    pub fn resolve(&self, from: &str, address: &str) -> Vec<usize> {
        let unescaped = percent_encoding::percent_decode_str(
            address.split(['?', '#']).next().unwrap_or_default(),
        )
        .decode_utf8_lossy();
        let mut found = Vec::new();
        for name in [address, &unescaped] {
            found.extend(self.beside(from, name));
            let name = format!("/{}", fold(&normalise(name)));
            let alike = self.by_name.get(file_name(&name)).into_iter().flatten();
            found.extend(
                alike
                    .filter(|(path, _)| path.ends_with(&name) || name.ends_with(path))
                    .map(|(_, position)| position),
            );
        }
        found
    }
}

/// In lower case.
pub(crate) fn extension(path: &str) -> String {
    Path::new(path).extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

pub(crate) fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

/// Whether a path is that of a page, a script or a host's own file.
pub(crate) fn is_code(path: &str) -> bool {
    const CODE: [&str; 10] =
        ["html", "htm", "js", "mjs", "cjs", "css", "wasm", "map", "webmanifest", "ico"];
    const HOST_FILES: [&str; 5] =
        ["game.json", "project.config.json", "cname", ".nojekyll", "_headers"];
    CODE.contains(&extension(path).as_str())
        || path.ends_with(".wasm.br")
        || HOST_FILES.contains(&file_name(path).to_lowercase().as_str())
}

fn fold(path: &str) -> String {
    path.to_lowercase().nfc().collect()
}

fn normalise(path: &str) -> String {
    let mut parts = Vec::new();
    for part in path.split(['/', '\\']) {
        match part {
            "" | "." => {}
            ".." => drop(parts.pop()),
            _ => parts.push(part),
        }
    }
    parts.join("/")
}
