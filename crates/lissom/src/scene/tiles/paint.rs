//! Turns the tiles in view into instances.

use std::ops::Range;

use glam::{Mat2, Vec2};
use lissom_format::map::Tile;
use slotmap::SlotMap;

use super::{TileLayer, TileStyle, Tilemap, TilemapId};
use crate::art::{Showing, TextureId, builtin};
use crate::draw::{Batcher, Style, word};
use crate::scene::layer::Layer;
use crate::{Art, Blend, Rect};

/// The stamps that are kept at hand, by the low bits of a tile's id.
pub const STAMPS: usize = 64;

#[inline(always)]
pub fn stamp_of(tile: Tile) -> usize {
    (tile.0 ^ tile.0 >> 26) as usize % STAMPS
}

/// What is the same for every cell that holds a tile.
#[derive(Clone, Default)]
struct Stamp {
    tile: Tile,
    texture: TextureId,
    quads: Range<u32>,
    offset: Vec2,
    style: Style,
}

/// What a layer's tiles are painted with.
struct Brush<'a> {
    tilemap: &'a Tilemap,
    style: TileStyle,
    art: &'a mut Art,
    time_s: f64,
    /// When the first of the flipbooks that it has met turns a page.
    expires_s: f64,
}

impl Layer {
    /// When its sprites or its tiles must be painted anew.
    pub fn expires_s(&self) -> f64 {
        self.tiles
            .iter()
            .fold(self.painting.expires_s, |at, tiles| at.min(tiles.painting.expires_s))
    }

    /// Whether a sprite or a tile was left out because its texture is not loaded yet.
    pub fn has_gaps(&self) -> bool {
        self.painting.has_gaps || self.tiles.as_ref().is_some_and(|tiles| tiles.painting.has_gaps)
    }

    /// Has its sprites and its tiles painted anew in the next frame.
    pub fn expire(&mut self) {
        self.painting.expires_s = 0.0;
        if let Some(tiles) = &mut self.tiles {
            tiles.painting.expires_s = 0.0;
        }
    }

    /// Adds its tiles to the frame, if it has any. Returns the number of cells that culling looked at.
    pub fn paint_tiles(
        &mut self,
        tilemaps: &mut SlotMap<TilemapId, Tilemap>,
        art: &mut Art,
        batcher: &mut Batcher,
        time_s: f64,
    ) -> usize {
        let Some(tiles) = &mut self.tiles else { return 0 };
        let shift = self.parallax.map(|_| self.shift);
        tiles.paint(&mut tilemaps[tiles.tilemap], self.view, shift, art, batcher, time_s)
    }
}

impl TileLayer {
    fn paint(
        &mut self,
        tilemap: &mut Tilemap,
        view: Rect,
        shift: Option<Vec2>,
        art: &mut Art,
        batcher: &mut Batcher,
        time_s: f64,
    ) -> usize {
        let (is_apart, shift) = (shift.is_some(), shift.unwrap_or_default());
        let sight = if is_apart { &mut self.own_sight } else { &mut tilemap.sight };
        let examined = sight.update(&tilemap.grid, tilemap.reach, view.moved(-shift));
        let sight = if is_apart { &self.own_sight } else { &tilemap.sight };
        let painted = std::mem::replace(&mut self.painted, (sight.edition, shift));
        if painted == self.painted && self.painting.replay(batcher, time_s) {
            return examined;
        }

        let (start, misses) = (self.painting.begin(batcher), art.textures.misses);
        let style = TileStyle { offset: self.style.offset + shift, ..self.style };
        let mut brush = Brush { tilemap, style, art, time_s, expires_s: f64::INFINITY };
        let mut stamps: [Stamp; STAMPS] = std::array::from_fn(|_| Stamp::default());
        for &(index, corner) in &sight.cells {
            let tile = self.tiles[index as usize];
            if tile.id() != 0 {
                let stamp = &mut stamps[stamp_of(tile)];
                if stamp.tile != tile {
                    *stamp = brush.stamp(tile);
                }
                let Stamp { texture, quads, offset, style, .. } = stamp;
                if quads.start != quads.end {
                    batcher.push(*texture, quads.clone(), corner + *offset, style, 0);
                }
            }
        }
        self.painting.expires_s = brush.expires_s;
        self.painting.has_gaps = art.textures.misses != misses;
        self.painting.finish(batcher, start);
        examined
    }
}

impl Brush<'_> {
    #[inline(never)]
    fn stamp(&mut self, tile: Tile) -> Stamp {
        let nothing = Stamp { tile, ..Stamp::default() };
        let Some(kind) = self.tilemap.kind(tile) else { return nothing };
        let mut image = kind.image;
        if let Some(flipbook) = self.art.flipbooks.get(kind.flipbook) {
            let until_s;
            (image, until_s) = flipbook.frame(self.time_s);
            self.expires_s = self.expires_s.min(until_s);
        }
        let shown = self
            .art
            .images
            .get(image)
            .map(|image| (image, self.art.textures.showing(image.texture)));
        let (texture, quads, size, mut flags) = match shown {
            Some((image, Showing::Texture(flags))) => {
                (image.texture, image.quads.clone(), image.size, flags)
            }
            Some((_, Showing::Nothing)) => return nothing,
            _ => (builtin::TEXTURE, builtin::PLACEHOLDER..builtin::PLACEHOLDER + 1, Vec2::ONE, 0),
        };
        flags |= if self.style.blend == Blend::Additive { word::ADDITIVE } else { 0 };
        let (middle, turn) = kind.pose(tile, self.tilemap.grid.orientation);
        let offset = self.style.offset + middle - turn * (kind.at.size() / 2.0);
        let style =
            Style::new(turn * Mat2::from_diagonal(kind.at.size() / size), self.style.tint, flags);
        Stamp { tile, texture, quads, offset, style }
    }
}
