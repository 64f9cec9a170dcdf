//! Turns each tile of the map's `things` into a prefab, from the properties that it has there.

use std::collections::BTreeMap;

use lissom::glam::IVec2;
use lissom::map::{Map, TileKind};
use lissom::{Assets, Content, ImageId, Prefab, Scene, Sprite, Vec2};

use crate::Result;

/// A bridge is long, so it is sorted by a point well behind its middle. Those who cross it are drawn
/// between its deck and its near parapet.
pub const DECK_DEPTH: f32 = -50.0;
pub const PARAPET_DEPTH: f32 = -30.0;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Class {
    Building,
    Tree,
    Lotus,
    Boat,
    Bridge,
}

pub struct Design {
    pub class: Class,
    /// Its plot in cells, unless it is flipped.
    pub size: IVec2,
    /// Its origin is in the middle of its plot. Its reflection, if it has one, is its first part.
    pub prefab: Prefab<'static>,
    pub has_reflection: bool,
    /// How high a bridge rises.
    pub crown: f32,
}

fn number(kind: &TileKind, name: &str) -> Option<f32> {
    Some(kind.properties.get(name)?.as_f64()? as f32)
}

fn point(kind: &TileKind, name: &str) -> Option<Vec2> {
    Some(Vec2::new(number(kind, &format!("{name}_x"))?, number(kind, &format!("{name}_y"))?))
}

/// By the tile's id.
pub fn read(scene: &mut Scene, assets: &Assets, map: &Map) -> Result<BTreeMap<u32, Design>> {
    let frames = (0..8).map(|frame| assets.image(&format!("air/banner-{frame}.png")));
    let frames = frames.collect::<std::result::Result<Vec<_>, _>>()?;
    let banner = scene.art_mut().add_flipbook(&frames, 7.0, true)?;
    let mut designs = BTreeMap::new();
    for kind in &map.data().tiles {
        let (class, layer, depth) = match kind.class.as_str() {
            "building" => (Class::Building, "town", 0.0),
            "tree" => (Class::Tree, "town", 0.0),
            "bridge" => (Class::Bridge, "town", DECK_DEPTH),
            "lotus" => (Class::Lotus, "afloat", -100.0),
            "boat" => (Class::Boat, "afloat", 0.0),
            _ => continue,
        };
        let pinned = |image: ImageId, name: &str, depth: f32| -> Result<Sprite> {
            let anchor = point(kind, name).unwrap_or_default() / scene.art().size(image)?;
            let pickable = class == Class::Building && name == "origin";
            Ok(Sprite { anchor, depth, pickable, ..Sprite::default() })
        };
        let mut prefab = Prefab::default();
        for (name, layer, depth) in
            [("reflection", "reflections", 0.0), ("front", "town", PARAPET_DEPTH)]
        {
            if let Some(path) = kind.properties.get(name).and_then(|path| path.as_str()) {
                let image = assets.image(path)?;
                prefab = prefab.with(map.layer(layer)?, image, pinned(image, name, depth)?);
            }
        }
        let image = assets.image(&kind.image)?;
        prefab = prefab.with(map.layer(layer)?, image, pinned(image, "origin", depth)?);
        if let Some(at) = point(kind, "banner") {
            let flag = Content::Flipbook { flipbook: banner, elapsed_s: 0.3 * kind.id as f32 };
            let sprite = Sprite { anchor: Vec2::new(0.5, 0.0), pickable: false, ..Sprite::at(at) };
            prefab = prefab.with(map.layer("air")?, flag, sprite);
        }
        let size = point(kind, "plot").unwrap_or(Vec2::ONE).as_ivec2();
        let has_reflection = kind.properties.contains_key("reflection");
        let crown = number(kind, "crown").unwrap_or_default();
        designs.insert(kind.id, Design { class, size, prefab, has_reflection, crown });
    }
    Ok(designs)
}
