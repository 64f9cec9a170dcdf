//! Maps that were made in Tiled, put into a scene.
//!
//! A map's tile layers and object layers become layers of the scene, and its tile objects sprites.
//! Change them there, with [`Scene::set_tile`](crate::Scene::set_tile) and
//! [`Scene::update`](crate::Scene::update).

#[cfg(feature = "files")]
mod placed;

pub use lissom_format::map::{
    Cell, Grid, Layer, LayerKind, Look, Map as MapData, Object, OffGrid, Orientation, Properties,
    Shape, Tile, TileKind, Tileset, Value, unpack,
};
#[cfg(feature = "files")]
pub use placed::Map;

pub use crate::scene::{TileStyle, TilemapId};
