//! A tile map, with all that its editor leaves implicit worked out.
//!
//! After the [usual head](crate::compiled) it is JSON, not postcard: most of it is names and
//! properties for the game's code, and JavaScript reads those with no help from a module.
//! Lengths are in world units, which are the editor's pixels, whatever the build has scaled.

mod grid;
mod runs;

use serde::{Deserialize, Serialize};
pub use serde_json::Value;

pub use self::grid::{Cell, Grid, OffGrid, Orientation};
pub use self::runs::{pack, unpack};
use crate::compiled::{self, Format};

/// The highest id that a tile can have.
pub const MAX_TILE_ID: u32 = 1 << 20;
/// The most cells in all tile layers together. Each takes four bytes in the game.
pub const MAX_CELLS_IN_ALL: u64 = 1 << 26;

/// Custom properties. A colour is `#aarrggbb`, a file its logical path, an object its id, a class
/// a JSON object and a list an array.
pub type Properties = serde_json::Map<String, Value>;

/// What a cell holds: the id of a [`TileKind`] and the flags that turn it, in Tiled's own bits.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Tile(pub u32);

impl Tile {
    /// An empty cell.
    pub const NONE: Self = Self(0);
    /// Mirrors a tile left to right.
    pub const FLIP_X: u32 = 1 << 31;
    /// Mirrors a tile top to bottom.
    pub const FLIP_Y: u32 = 1 << 30;
    /// Swaps a tile's axes before it is mirrored. On a hexagonal grid, turns it by 60° after.
    pub const FLIP_DIAGONAL: u32 = 1 << 29;
    /// On a hexagonal grid, turns a tile by 120°.
    pub const TURN_120: u32 = 1 << 28;

    /// The id, without the flags. Zero for an empty cell.
    #[inline]
    pub fn id(self) -> u32 {
        self.0 & (Self::TURN_120 - 1)
    }

    /// Whether a flag is set.
    #[inline]
    pub fn has(self, flag: u32) -> bool {
        self.0 & flag != 0
    }
}

/// A whole map.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Map {
    /// Where its cells are.
    pub grid: Grid,
    /// The colour that its editor shows behind it: red, green, blue and alpha.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub background: Option<[u8; 4]>,
    /// With this point in the middle of the screen, parallax moves nothing.
    pub parallax_origin: [f32; 2],
    /// Its tilesets, by rising id.
    pub tilesets: Vec<Tileset>,
    /// Every tile of every tileset, by rising id, and then one for each image layer.
    pub tiles: Vec<TileKind>,
    /// From the bottom up. A group comes before the layers in it.
    pub layers: Vec<Layer>,
    /// The class that it was given.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub class: String,
    /// Its custom properties.
    #[serde(default, skip_serializing_if = "Properties::is_empty")]
    pub properties: Properties,
}

/// A range of tile ids.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Tileset {
    /// Its name.
    pub name: String,
    /// The id in this map of the tile that its editor numbers 0.
    pub first_id: u32,
    /// Its custom properties.
    #[serde(default, skip_serializing_if = "Properties::is_empty")]
    pub properties: Properties,
}

/// What all tiles with one id have in common.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct TileKind {
    /// From 1 to [`MAX_TILE_ID`].
    pub id: u32,
    /// Its picture among the manifest's images, which the build has cut from its tileset.
    pub image: String,
    /// Where a cell shows it: left, top, width and height from the bottom left of the cell's box.
    pub at: [f32; 4],
    /// If it is animated, the id of each frame and its length in milliseconds.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub frames: Vec<[u32; 2]>,
    /// Its collision shapes, from the top left of its picture.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub shapes: Vec<Object>,
    /// The class that it was given.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub class: String,
    /// Its custom properties.
    #[serde(default, skip_serializing_if = "Properties::is_empty")]
    pub properties: Properties,
}

/// A layer. Its groups have had their say on its visibility, tint, offset and parallax.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Layer {
    /// Its name, which need not be the only one.
    pub name: String,
    /// What it holds.
    pub kind: LayerKind,
    /// The index of the group that it is in.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub group: Option<usize>,
    /// Whether it starts shown.
    pub visible: bool,
    /// Red, green, blue and opacity.
    pub tint: [u8; 4],
    /// Whether it adds its light to what is under it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub additive: bool,
    /// How far its tiles are drawn from their cells. Its objects' positions include this.
    pub offset: [f32; 2],
    /// How fast it scrolls, where 1 is with the world.
    pub parallax: [f32; 2],
    /// A tile for each cell, row by row, as [`pack`] gives them.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub runs: Vec<i64>,
    /// Whether lower objects are in front, and not later ones.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub sorted_by_y: bool,
    /// Its objects. An image layer has one for each copy of its image.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub objects: Vec<Object>,
    /// The class that it was given.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub class: String,
    /// Its custom properties.
    #[serde(default, skip_serializing_if = "Properties::is_empty")]
    pub properties: Properties,
}

/// What a layer holds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[expect(missing_docs, reason = "the names say it all")]
pub enum LayerKind {
    Tiles,
    Objects,
    Image,
    #[default]
    Group,
}

/// Something that is placed freely. Its template, and its tile, have given it what it lacked.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Object {
    /// The number by which properties refer to it.
    pub id: u32,
    /// Its name.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub name: String,
    /// What it is.
    pub shape: Shape,
    /// The point that it turns about: a tile's anchor, or a box's first corner.
    pub position: [f32; 2],
    /// Its width and height as its editor gives them.
    pub size: [f32; 2],
    /// In radians, clockwise.
    pub rotation: f32,
    /// Whether it starts shown.
    pub visible: bool,
    /// The points of a polygon or a line, or the corners of a box, in the world.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub points: Vec<[f32; 2]>,
    /// What a text says.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub text: String,
    /// How a tile is shown.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub look: Option<Look>,
    /// The class that it was given.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub class: String,
    /// Its custom properties.
    #[serde(default, skip_serializing_if = "Properties::is_empty")]
    pub properties: Properties,
}

/// What an object is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[expect(missing_docs, reason = "the names say it all")]
pub enum Shape {
    #[default]
    Rectangle,
    Ellipse,
    Capsule,
    Point,
    Polygon,
    Polyline,
    Text,
    Tile,
}

/// The settings of the sprite that shows a tile object.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Look {
    /// The id of its [`TileKind`].
    pub tile: u32,
    /// The point of its picture that lies at its position, from 0 at the top left to 1.
    pub anchor: [f32; 2],
    /// How much larger than its picture it is.
    pub scale: [f32; 2],
    /// Whether it is mirrored about its anchor: left to right, and top to bottom.
    pub flip: [bool; 2],
    /// Red, green, blue and opacity, its layer's included.
    pub tint: [u8; 4],
}

impl Map {
    /// What the tiles with an id have in common.
    pub fn tile_kind(&self, id: u32) -> Option<&TileKind> {
        self.tiles.get(self.tiles.binary_search_by_key(&id, |kind| kind.id).ok()?)
    }

    /// The objects of all layers.
    pub fn objects(&self) -> impl Iterator<Item = &Object> {
        let layers = self.layers.iter().filter(|layer| layer.kind == LayerKind::Objects);
        layers.flat_map(|layer| &layer.objects)
    }
}

impl Format for Map {
    const KIND: &'static str = "map";
    const VERSION: u8 = 1;

    fn is_sound(&self) -> bool {
        let known = |id: u32| self.tile_kind(id).is_some();
        let tile_is_sound = |kind: &TileKind| {
            (1..=MAX_TILE_ID).contains(&kind.id) && kind.frames.iter().all(|&[id, _]| known(id))
        };
        let layer_is_sound = |(index, layer): (usize, &Layer)| {
            let (mut runs, mut cells) = (unpack(layer.runs.iter().copied()), 0);
            runs.all(|(tile, count)| {
                cells += u64::from(count);
                tile.id() == 0 || known(tile.id())
            }) && (layer.kind != LayerKind::Tiles || cells == self.grid.cell_count() as u64)
                && layer.group.is_none_or(|group| group < index)
                && layer.objects.iter().filter_map(|one| one.look).all(|look| known(look.tile))
        };
        let tile_layers = self.layers.iter().filter(|layer| layer.kind == LayerKind::Tiles);
        self.grid.check().is_ok()
            && self.grid.cell_count() as u64 * tile_layers.count() as u64 <= MAX_CELLS_IN_ALL
            && self.tiles.is_sorted_by(|a, b| a.id < b.id)
            && self.tiles.iter().all(tile_is_sound)
            && self.layers.iter().enumerate().all(layer_is_sound)
    }

    fn to_bytes(&self) -> Vec<u8> {
        [Self::head(), serde_json::to_vec(self).expect("a map has only text keys")].concat()
    }

    fn from_bytes(bytes: &[u8]) -> Result<Self, compiled::Error> {
        let map = serde_json::from_slice(Self::body(bytes)?).ok();
        map.filter(Self::is_sound).ok_or(compiled::Error::Damaged(Self::KIND))
    }
}

#[test]
fn the_first_version_is_read_and_no_truncation_of_it() {
    let frozen = [b"map\0\x01", &include_bytes!("version-1.json")[..]].concat();
    let frozen = frozen.trim_ascii_end();
    let map = Map::from_bytes(frozen).unwrap();
    let cells: Vec<_> = unpack(map.layers[0].runs.iter().copied()).collect();
    assert_eq!(cells, [(Tile(1), 1), (Tile(1), 4), (Tile(Tile::FLIP_X | 1), 1)]);
    assert_eq!(map.objects().next().unwrap().properties["rooms"], 3);
    assert_eq!(map.to_bytes(), frozen);
    assert!((0..frozen.len()).all(|length| Map::from_bytes(&frozen[..length]).is_err()));
    for (right, wrong) in [("-4", "-5"), ("2147483649", "2"), ("\"tile\":1", "\"tile\":7")] {
        let changed = String::from_utf8_lossy(frozen).replace(right, wrong);
        assert_eq!(Map::from_bytes(changed.as_bytes()), Err(compiled::Error::Damaged("map")));
    }
}
