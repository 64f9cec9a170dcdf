//! From the files of a target back to the assets in them, so that a trace outlives a rebuild.

use std::collections::HashMap;
use std::io::Read;

use lissom_format::manifest::{FILE_NAME, Manifest};
use lissom_format::release;

use super::site::Site;

/// The logical paths that each stored file holds.
type Contents = HashMap<String, Vec<String>>;

/// The manifests met so far, by folder, each with the version that was read.
#[derive(Default)]
pub(super) struct Names(HashMap<String, (String, Contents)>);

impl Names {
    /// What a request for `path` uses, by the nearest manifest above it.
    pub fn of(&mut self, site: &Site, path: &str) -> Vec<String> {
        // A pack is fetched ahead of need. Only the loader knows which of its files are used.
        if path.rsplit('/').nth(1) == Some(release::FOLDER) {
            return Vec::new();
        }
        for cut in path.rmatch_indices('/').map(|(at, _)| at + 1).chain([0]) {
            let (folder, inner) = path.split_at(cut);
            let Some(mut opened) = site.file(&format!("{folder}{FILE_NAME}")) else { continue };
            let (version, contents) = self.0.entry(folder.to_owned()).or_default();
            if *version != opened.version() {
                let mut json = Vec::new();
                let read = opened.file.read_to_end(&mut json).ok();
                let manifest = read.and_then(|_| Manifest::from_json(&json).ok());
                (*version, *contents) = (opened.version(), invert(manifest.unwrap_or_default()));
            }
            return contents.get(inner).cloned().unwrap_or_else(|| vec![inner.to_owned()]);
        }
        vec![path.to_owned()]
    }
}

fn invert(manifest: Manifest) -> Contents {
    let mut contents = Contents::from([(FILE_NAME.to_owned(), Vec::new())]);
    let mut add = |file: &str, path: &String| {
        contents.entry(file.to_owned()).or_default().push(path.clone());
    };
    for (path, image) in &manifest.images {
        let texture = &manifest.textures[image.texture];
        add(&texture.plain.file, path);
        texture.astc.iter().for_each(|astc| add(&astc.stored.file, path));
    }
    manifest.sounds.iter().for_each(|(path, sound)| add(&sound.stored.file, path));
    manifest.compiled.iter().for_each(|(path, compiled)| add(&compiled.stored.file, path));
    manifest.files.iter().for_each(|(path, stored)| add(&stored.file, path));
    contents
}
