//! Follows the records to learn how the game uses each image.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::Value;

use super::record::Record;
use super::{Bundle, Engine, id};
use crate::image::protect::DataKind;
use crate::survey::Asset;

/// Classes that hold pixel coordinates of their own.
const ADDRESSING: [&str; 5] = [
    "sp.SkeletonData",
    "dragonBones.DragonBonesAtlasAsset",
    "cc.BitmapFont",
    "cc.LabelAtlas",
    "cc.TiledMapAsset",
];

/// An image asset.
#[derive(Default)]
pub(crate) struct Image {
    /// The bundle and the position of each file that holds it.
    pub copies: Vec<(usize, usize)>,
    /// The file and the place of each list of its formats.
    pub records: Vec<(usize, Range<usize>)>,
    pub usage: Usage,
}

#[derive(Default)]
pub(crate) struct Usage {
    /// Why its format must stay, as the end of a sentence.
    pub bound: Option<&'static str>,
    pub data: Option<DataKind>,
    pub is_sprite: bool,
    /// Whether a skeleton, a font or a map addresses it by the pixel.
    pub is_addressed: bool,
    /// Whether the engine would pack it into its dynamic atlas.
    pub is_packable: bool,
    /// Whether the engine multiplies its colour by alpha as it uploads it.
    pub is_premultiplied: bool,
    pub has_mipmaps: bool,
    pub repeats: bool,
}

pub(super) fn collect(
    assets: &[Asset],
    engine: &Engine,
    bundles: &[Bundle],
    sealed: &[Bundle],
    records: &[Record],
) -> BTreeMap<String, Image> {
    let mut images = BTreeMap::<String, Image>::new();
    for record in records {
        let Some(formats) = record.formats() else { continue };
        let image = images.entry(record.id.clone()).or_default();
        image.records.extend(record.formats_at.clone().map(|at| (record.file, at)));
        if record.formats_at.is_none() || !matches!(formats, "0" | "1" | "2" | "4") {
            image.usage.bound = Some("the editor has chosen its formats");
        }
    }
    for (number, bundle) in bundles.iter().enumerate() {
        for (id, part) in &bundle.natives {
            let files = part.files.iter().filter(|&&file| assets[file].is_image());
            if let Some(image) = images.get_mut(id) {
                image.copies.extend(files.map(|&file| (number, file)));
            }
        }
    }
    images.retain(|_, image| !image.copies.is_empty());
    for id in sealed.iter().flat_map(Bundle::ids) {
        if let Some(image) = images.get_mut(id::parent(&id)) {
            image.usage.bound = Some("a bundle that stays as it is also has it");
        }
    }

    let by_id: FxHashMap<_, _> =
        records.iter().map(|record| (record.id.as_str(), record)).collect();
    let named: BTreeSet<_> = bundles.iter().flat_map(Bundle::paths).map(|(id, _)| id).collect();
    let (mut suit_atlas, mut offered) = (BTreeSet::new(), BTreeMap::new());
    for record in records {
        for (key, id) in shown(record, &by_id) {
            let Some(Image { usage, .. }) = images.get_mut(&id) else { continue };
            match record.class.as_str() {
                "cc.Texture2D" => {
                    if read_sampler(record, usage) || !engine.atlas_minds_filters() {
                        suit_atlas.insert(id);
                    }
                }
                "cc.SpriteFrame" => {
                    usage.is_sprite = true;
                    *offered.entry(id).or_default() |= record.content["packable"] != false;
                }
                "cc.TextureCube" => {
                    usage.bound = Some("the faces of a cube map must stay alike");
                    usage.data = usage
                        .data
                        .or((record.content["rgbe"] == true).then_some(DataKind::SheetData));
                }
                "cc.Material" => usage.data = usage.data.or(material_data(&key)),
                class => usage.is_addressed |= ADDRESSING.contains(&class),
            }
        }
    }
    for (id, Image { copies, usage, .. }) in &mut images {
        // A sprite frame that a script makes of a texture is packable.
        let is_offered = offered.get(id).copied().unwrap_or(named.contains(id));
        let fits = assets[copies[0].1].size().iter().all(|&side| side <= engine.atlas_side);
        usage.is_packable = is_offered && fits && suit_atlas.contains(id);
    }
    images
}

/// The images that an asset shows through textures and sprite frames, each with its own property.
fn shown(record: &Record, by_id: &FxHashMap<&str, &Record>) -> Vec<(String, String)> {
    if record.formats().is_some() {
        return vec![(String::new(), record.id.clone())];
    }
    let mut images = Vec::new();
    for (key, first) in uses(record) {
        let (mut waiting, mut seen) = (vec![first], FxHashSet::default());
        while let Some(id) = waiting.pop() {
            match by_id.get(id.as_str()).filter(|next| seen.insert(&next.id)) {
                Some(next) if next.formats().is_some() => images.push((key.clone(), id)),
                Some(next) if matches!(next.class.as_str(), "cc.Texture2D" | "cc.SpriteFrame") => {
                    waiting.extend(uses(next).into_iter().map(|(_, id)| id));
                }
                _ => {}
            }
        }
    }
    images
}

/// Each asset that a record names, with the property that holds it.
fn uses(record: &Record) -> BTreeSet<(String, String)> {
    let mut uses: BTreeSet<_> = record.uses.iter().cloned().collect();
    for key in ["mipmaps", "mipmapAtlas", "texture"] {
        strings(&record.content[key], &mut |id| _ = uses.insert((String::new(), id::expand(id))));
    }
    uses
}

fn strings(value: &Value, visit: &mut impl FnMut(&str)) {
    match value {
        Value::String(text) => visit(text),
        Value::Array(items) => items.iter().for_each(|item| strings(item, visit)),
        Value::Object(items) => items.values().for_each(|item| strings(item, visit)),
        _ => {}
    }
}

/// Notes how a texture is sampled, and tells whether the dynamic atlas takes such textures.
fn read_sampler(texture: &Record, usage: &mut Usage) -> bool {
    if texture.content["mipmaps"].as_array().is_some_and(|levels| levels.len() > 1) {
        usage.bound = Some("the levels of a texture must stay alike");
    }
    let text = texture.content.as_str().or(texture.content["base"].as_str()).unwrap_or_default();
    match text.split(',').collect::<Vec<_>>()[..] {
        // 2.4 writes OpenGL's constants.
        [_, min, mag, across, down, premultiply, mipmaps, packable] => {
            usage.is_premultiplied |= premultiply == "1";
            usage.has_mipmaps |= mipmaps == "1";
            usage.repeats |= [across, down] != ["33071"; 2];
            [min, mag, across, down, premultiply, mipmaps, packable]
                == ["9729", "9729", "33071", "33071", "0", "0", "1"]
        }
        [min, mag, across, down, mip_filter, _] => {
            usage.has_mipmaps |= mip_filter != "0";
            usage.repeats |= [across, down] != ["2"; 2];
            [min, mag, mip_filter] == ["2", "2", "0"]
        }
        _ => {
            usage.bound = Some("its texture has settings that Lissom does not know");
            false
        }
    }
}

/// By the names of the built-in effects' properties.
fn material_data(property: &str) -> Option<DataKind> {
    let property = property.to_lowercase();
    let has = |words: &[&str]| words.iter().any(|word| property.contains(word));
    (has(&["normal"]).then_some(DataKind::NormalMap))
        .or(has(&["pbr", "metallic", "roughness", "occlusion", "height", "flow"])
            .then_some(DataKind::MaterialMap))
        .or(has(&["lut", "grading"]).then_some(DataKind::LookupTable))
}
