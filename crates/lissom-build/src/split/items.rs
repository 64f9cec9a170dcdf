//! What the loader serves of an edition that no engine's adapter has taken in hand.

use std::collections::{BTreeMap, BTreeSet};

use lissom_disk::logical_path;
use lissom_format::manifest::{self, Manifest, Stored};
use lissom_format::release::{ASTC_SUFFIX, ATLAS_FOLDER, Devices, Format};

use super::fixed::is_source_map;
use super::{Item, Layout, Placing, Shipment};
use crate::Target;
use crate::edition::{Edition, HASHED_FOLDER};
use crate::error::Result;
use crate::paths::is_code;
use crate::store::OutputFile;

type Outputs<'a> = BTreeMap<String, &'a OutputFile>;

impl Shipment {
    /// Everything but code: by logical path under a target, and beside the originals in a drop-in.
    pub fn of(edition: &Edition, target: Option<Target>) -> Result<Self> {
        let layout = match target {
            None | Some(Target::Web) => Layout::Site,
            Some(Target::Mobile) => Layout::App,
            Some(Target::Minigame) => Layout::Minigame,
        };
        let outputs: Outputs =
            edition.files.iter().map(|file| (logical_path(&file.relative), file)).collect();
        let item = |path: &str, output: &str| item(path, output, &outputs, layout);
        let all = match outputs.get(manifest::FILE_NAME).filter(|_| target.is_some()) {
            Some(file) => {
                let manifest = Manifest::from_json(&file.blob.read()?).expect("just written");
                listed(&manifest, edition, item)
            }
            None => outputs.keys().map(|path| item(path, path)).collect(),
        };
        let mut items = Vec::new();
        for item in all {
            let is_map = item.format == Format::of(".map");
            let is_fixed =
                if is_map { is_source_map(&item.path, &item.blob)? } else { is_code(&item.path) };
            items.extend((!is_fixed).then_some(item));
        }
        Ok(Self { layout, items, reserved_bytes: 0 })
    }
}

/// A file that keeps its path is asked for there by something other than the loader.
fn item(path: &str, output: &str, outputs: &Outputs, layout: Layout) -> Item {
    let OutputFile { relative, blob, .. } = outputs[output];
    let is_hashed = output != path && relative.starts_with(HASHED_FOLDER);
    Item {
        path: path.to_owned(),
        names: vec![path.to_owned(), output.to_owned()],
        blob: blob.clone(),
        format: Format::of(output),
        devices: Devices::All,
        stand_in: None,
        replaces: (is_hashed || layout != Layout::Site).then(|| relative.clone()),
        placing: match layout {
            _ if is_hashed => Placing::Anywhere,
            Layout::Site => Placing::AtPath,
            _ => Placing::Pinned,
        },
    }
}

/// The manifest and all that it lists.
fn listed(manifest: &Manifest, edition: &Edition, item: impl Fn(&str, &str) -> Item) -> Vec<Item> {
    let own = manifest::FILE_NAME;
    let mut items =
        vec![Item { placing: Placing::First, replaces: Some(own.into()), ..item(own, own) }];
    let sounds = manifest.sounds.iter().map(|(path, sound)| (path, &sound.stored));
    items.extend(sounds.chain(&manifest.files).map(|(path, Stored { file, .. })| item(path, file)));
    for (path, compiled) in &manifest.compiled {
        let mut compiled = item(&format!("{path}.compiled"), &compiled.stored.file);
        compiled.names.push(path.clone());
        items.push(compiled);
    }

    // Each texture's paths, and the sprites that a trace may know it by.
    let mut users = vec![(Vec::new(), Vec::new()); manifest.textures.len()];
    for (path, image) in &manifest.images {
        let (whole, sprites) = &mut users[image.texture];
        if image.pieces.is_none() { whole } else { sprites }.push(path.clone());
    }
    let mut pages = BTreeMap::<_, Vec<_>>::new();
    for page in &edition.report.pages {
        pages.entry(&page.output).or_default().push(format!("{ATLAS_FOLDER}/{}", page.name));
    }
    for (texture, (mut paths, sprites)) in manifest.textures.iter().zip(users) {
        paths.extend(pages.get(&texture.plain.file).into_iter().flatten().cloned());
        for path in paths {
            let mut plain = item(&path, &texture.plain.file);
            plain.names.extend(sprites.iter().cloned());
            // A map's tiles are named after their sheet, which a game may have read itself.
            let sheets = sprites.iter().filter_map(|sprite| Some(sprite.rsplit_once('#')?.0));
            plain.names.extend(sheets.collect::<BTreeSet<_>>().into_iter().map(String::from));
            if let Some(astc) = &texture.astc {
                let twin = item(&format!("{path}{ASTC_SUFFIX}"), &astc.stored.file);
                plain.names.extend(twin.names.iter().cloned());
                plain.devices = Devices::WithoutAstc;
                items.push(Item {
                    names: plain.names.clone(),
                    devices: Devices::WithAstc,
                    stand_in: Some(plain.blob.hash.into()),
                    ..twin
                });
            }
            items.push(plain);
        }
    }
    items
}
