//! Layers of tiles on a grid.

mod paint;
mod sight;

use glam::{Mat2, Vec2};
use lissom_format::map::{Cell, Grid, MAX_TILE_ID, Orientation, Tile};

use self::sight::Sight;
use super::paint::Painting;
use super::{Blend, Content, LayerId, LayerOptions, Scene};
use crate::error::{finite, require};
use crate::geometry::axes;
use crate::{Error, FlipbookId, ImageId, Rect, Rgba, WHITE};

slotmap::new_key_type! {
    /// A handle to a tilemap: a grid, and the tiles that its layers can hold.
    pub struct TilemapId;
}

/// How a layer shows its tiles.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TileStyle {
    /// The colour and opacity that they are multiplied by. Unless it is white, each carries it.
    pub tint: Rgba,
    /// How they combine with what is under them.
    pub blend: Blend,
    /// How far they are drawn from their cells.
    pub offset: Vec2,
}

impl Default for TileStyle {
    fn default() -> Self {
        Self { tint: WHITE, blend: Blend::Normal, offset: Vec2::ZERO }
    }
}

pub(super) struct Tilemap {
    grid: Grid,
    /// By id.
    kinds: Vec<Option<Kind>>,
    /// All that a tile in any layer has covered, from the top left of its cell's box.
    reach: Rect,
    /// The one culling result of all its layers that have no parallax.
    sight: Sight,
}

#[derive(Clone, Copy)]
struct Kind {
    image: ImageId,
    /// It takes the image's place, unless it is the null handle.
    flipbook: FlipbookId,
    /// From the top left of its cell's box.
    at: Rect,
}

#[derive(Debug)]
pub(super) struct TileLayer {
    tilemap: TilemapId,
    style: TileStyle,
    tiles: Vec<Tile>,
    painting: Painting,
    /// The edition of the sight that it was painted from, and its parallax's shift then.
    painted: (u32, Vec2),
    /// For a layer with parallax, which sees other cells than the rest.
    own_sight: Sight,
}

impl Scene {
    /// Adds a tilemap with no tiles and no layers. [`Map`](crate::map::Map) does all this for a
    /// map that was made in an editor.
    pub fn add_tilemap(&mut self, grid: Grid) -> Result<TilemapId, Error> {
        grid.check().map_err(Error::Invalid)?;
        let (kinds, reach, sight) = (Vec::new(), Rect::NOTHING, Sight::default());
        Ok(self.tilemaps.insert(Tilemap { grid, kinds, reach, sight }))
    }

    /// Removes a tilemap with its layers, but not its images.
    pub fn remove_tilemap(&mut self, tilemap: TilemapId) -> Result<(), Error> {
        self.tilemaps.remove(tilemap).ok_or(Error::Stale("map"))?;
        for index in (0..self.stack.len()).rev() {
            let layer = self.stack[index];
            if self.tile_layer(layer).is_ok_and(|layer| layer.tilemap == tilemap) {
                self.remove_layer(layer)?;
            }
        }
        Ok(())
    }

    /// A tilemap's grid.
    pub fn grid(&self, tilemap: TilemapId) -> Result<&Grid, Error> {
        Ok(&self.tilemaps.get(tilemap).ok_or(Error::Stale("map"))?.grid)
    }

    /// Says once what the tiles with an id show: an image or a flipbook, stretched over `at`, which
    /// is from the bottom left of the cell's box. An image with an outline is drawn in that shape.
    pub fn define_tile<'a>(
        &mut self,
        tilemap: TilemapId,
        id: u32,
        content: impl Into<Content<'a>>,
        at: Rect,
    ) -> Result<(), Error> {
        let tilemap = self.tilemaps.get_mut(tilemap).ok_or(Error::Stale("map"))?;
        let is_free = (1..=MAX_TILE_ID).contains(&id) && tilemap.kind(Tile(id)).is_none();
        require(is_free, "A tile needs an id of its own, from 1 to 1048576.")?;
        finite("tile's place", &[at.min.x, at.min.y, at.max.x, at.max.y])?;
        let (image, flipbook) = match content.into() {
            Content::Image(image) => (image, FlipbookId::default()),
            Content::Flipbook { flipbook, .. } => (ImageId::default(), flipbook),
            _ => return Err(Error::Invalid("A tile shows an image or a flipbook.")),
        };
        let at = at.moved(tilemap.grid.extent().with_x(0.0));
        tilemap.kinds.resize(tilemap.kinds.len().max(id as usize + 1), None);
        tilemap.kinds[id as usize] = Some(Kind { image, flipbook, at });
        Ok(())
    }

    /// Adds a layer of empty cells above all others. Sprites that are added to it lie on top of them.
    pub fn add_tile_layer(
        &mut self,
        tilemap: TilemapId,
        name: &str,
        style: TileStyle,
    ) -> Result<LayerId, Error> {
        finite("layer's offset", &style.offset.to_array())?;
        let tiles = vec![Tile::NONE; self.grid(tilemap)?.cell_count()];
        let id = self.add_layer(name, LayerOptions::default())?;
        let (painting, painted, own_sight) = Default::default();
        let layer = TileLayer { tilemap, style, tiles, painting, painted, own_sight };
        self.layers[id].tiles = Some(Box::new(layer));
        Ok(id)
    }

    /// What a cell of a layer holds.
    pub fn tile(&self, layer: LayerId, cell: Cell) -> Result<Tile, Error> {
        let layer = self.tile_layer(layer)?;
        Ok(layer.tiles[self.tilemaps[layer.tilemap].grid.index(cell)?])
    }

    /// What every cell of a layer holds, row by row.
    pub fn tiles(&self, layer: LayerId) -> Result<&[Tile], Error> {
        Ok(&self.tile_layer(layer)?.tiles)
    }

    /// Changes what a cell of a layer holds.
    pub fn set_tile(&mut self, layer: LayerId, cell: Cell, tile: Tile) -> Result<(), Error> {
        self.set_tiles(layer, cell, [(tile, 1)])
    }

    /// Changes cells row by row from `first`: each tile goes in so many of them.
    pub fn set_tiles(
        &mut self,
        layer: LayerId,
        first: Cell,
        runs: impl IntoIterator<Item = (Tile, u32), IntoIter: Clone>,
    ) -> Result<(), Error> {
        let layer = &mut self.layers.get_mut(layer).ok_or(Error::Stale("layer"))?.tiles;
        let (layer, runs) = (layer.as_mut().ok_or(NO_TILES)?, runs.into_iter());
        let tilemap = &mut self.tilemaps[layer.tilemap];
        let mut next = tilemap.grid.index(first)?;
        let mut room = layer.tiles.len() - next;
        let mut measured = [Tile::NONE; paint::STAMPS];
        for (tile, count) in runs.clone() {
            room = room.checked_sub(count as usize).ok_or(TOO_MANY)?;
            if std::mem::replace(&mut measured[paint::stamp_of(tile)], tile) != tile
                && tile.id() != 0
            {
                let kind = tilemap.kind(tile).ok_or(Error::UnknownTile(tile.id()))?;
                let (middle, turn) = kind.pose(tile, tilemap.grid.orientation);
                let reach = Rect::default().grown(kind.at.size() / 2.0).transformed(turn);
                tilemap.reach = tilemap.reach.union(reach.moved(middle + layer.style.offset));
            }
        }
        for (tile, count) in runs {
            layer.tiles[next..][..count as usize].fill(tile);
            next += count as usize;
        }
        layer.painting.expires_s = 0.0;
        Ok(())
    }

    fn tile_layer(&self, layer: LayerId) -> Result<&TileLayer, Error> {
        self.layers.get(layer).ok_or(Error::Stale("layer"))?.tiles.as_deref().ok_or(NO_TILES)
    }
}

const NO_TILES: Error = Error::Invalid("This layer has no tiles.");
const TOO_MANY: Error = Error::Invalid("The tiles run past the end of the grid.");

impl Tilemap {
    #[inline(always)]
    fn kind(&self, tile: Tile) -> Option<&Kind> {
        self.kinds.get(tile.id() as usize)?.as_ref()
    }
}

impl Kind {
    /// Where a tile's middle is from the top left of its cell's box, and how it is turned about it.
    fn pose(&self, tile: Tile, orientation: Orientation) -> (Vec2, Mat2) {
        let sign = |flag: u32| if tile.has(flag) { -1.0 } else { 1.0 };
        let mirror = Vec2::new(sign(Tile::FLIP_X), sign(Tile::FLIP_Y));
        let (middle, size) = ((self.at.min + self.at.max) / 2.0, self.at.size());
        let swapped = tile.has(Tile::FLIP_DIAGONAL);
        if orientation == Orientation::Hexagonal {
            let sixths = u8::from(swapped) + 2 * u8::from(tile.has(Tile::TURN_120));
            (middle, axes(mirror, f32::from(sixths) * std::f32::consts::FRAC_PI_3))
        } else if swapped {
            // Its bottom left corner stays where it was.
            let turn = Mat2::from_cols(mirror.with_x(0.0), mirror.with_y(0.0));
            (middle + (size.y - size.x) / 2.0, turn)
        } else {
            (middle, Mat2::from_diagonal(mirror))
        }
    }
}
