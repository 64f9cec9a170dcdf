//! Tilemaps, and what else a map needs of a scene.

use lissom::map::{Cell, Grid, MapData, Orientation, Tile, TileStyle, unpack};
use lissom::{Blend, Content, Error, ImageId, Rect, Vec2};
use lissom_format::compiled::Format;
use wasm_bindgen::prelude::*;

use super::{Stage, handle, to_number};
use crate::Result;

/// Checks the head of a compiled map, and returns where its JSON starts.
#[wasm_bindgen(js_name = mapStart)]
pub fn map_start(head: &[u8]) -> Result<usize> {
    Ok(head.len() - MapData::body(head)?.len())
}

/// The glue would turn NaN or a fraction into some other cell.
fn whole(number: f64) -> Result<i32> {
    let error = Error::Invalid("A grid's numbers must be whole. Find a point's cell with cellAt.");
    Ok((f64::from(number as i32) == number).then_some(number as i32).ok_or(error)?)
}

fn cell(x: f64, y: f64) -> Result<Cell> {
    Ok([whole(x)?, whole(y)?])
}

#[wasm_bindgen]
impl Stage {
    /// `numbers` are the grid's fields in their order, with 1 for true.
    #[wasm_bindgen(js_name = addTilemap)]
    pub fn add_tilemap(&mut self, numbers: &[f64]) -> Result<f64> {
        use Orientation::*;
        let mut field = [0; 12];
        for (field, &number) in field.iter_mut().zip(numbers) {
            *field = whole(number)?;
        }
        let grid = Grid {
            orientation: [Orthogonal, Isometric, Staggered, Hexagonal][field[0] as usize % 4],
            size: [field[1] as u32, field[2] as u32],
            first: [field[3], field[4]],
            cell_size: [field[5] as u32, field[6] as u32],
            hex_side: field[7] as u32,
            stagger_x: field[8] != 0,
            stagger_even: field[9] != 0,
            leftwards: field[10] != 0,
            upwards: field[11] != 0,
        };
        Ok(to_number(self.scene.add_tilemap(grid)?))
    }

    /// Removes a tilemap.
    #[wasm_bindgen(js_name = removeTilemap)]
    pub fn remove_tilemap(&mut self, tilemap: f64) -> Result {
        Ok(self.scene.remove_tilemap(handle(tilemap))?)
    }

    /// Says what a tile shows, and where: left, top, width and height.
    #[wasm_bindgen(js_name = defineTile)]
    pub fn define_tile(
        &mut self,
        tilemap: f64,
        id: f64,
        shown: f64,
        is_flipbook: bool,
        at: &[f32],
    ) -> Result {
        let content = match is_flipbook {
            true => Content::Flipbook { flipbook: handle(shown), elapsed_s: 0.0 },
            false => Content::Image(handle(shown)),
        };
        let [left, top, width, height] = at.first_chunk().copied().unwrap_or([f32::NAN; 4]);
        let at = Rect::new([left, top], [width, height]);
        Ok(self.scene.define_tile(handle(tilemap), whole(id)? as u32, content, at)?)
    }

    /// Adds a flipbook from each frame's image and its seconds.
    #[wasm_bindgen(js_name = addTimedFlipbook)]
    pub fn add_timed_flipbook(&mut self, frames: &[f64]) -> Result<f64> {
        let frame = |&[image, seconds]: &[f64; 2]| (handle::<ImageId>(image), seconds);
        let frames: Vec<_> = frames.as_chunks().0.iter().map(frame).collect();
        Ok(to_number(self.scene.art_mut().add_timed_flipbook(&frames)?))
    }

    /// Adds a layer of tiles. `tint` is 0xRRGGBBAA.
    #[wasm_bindgen(js_name = addTileLayer)]
    pub fn add_tile_layer(
        &mut self,
        tilemap: f64,
        name: &str,
        tint: u32,
        additive: bool,
        x: f32,
        y: f32,
    ) -> Result<f64> {
        let blend = if additive { Blend::Additive } else { Blend::Normal };
        let style = TileStyle { tint: tint.to_be_bytes(), blend, offset: Vec2::new(x, y) };
        Ok(to_number(self.scene.add_tile_layer(handle(tilemap), name, style)?))
    }

    /// Has a layer scroll at a speed of its own.
    #[wasm_bindgen(js_name = setParallax)]
    pub fn set_parallax(&mut self, layer: f64, x: f32, y: f32, from_x: f32, from_y: f32) -> Result {
        Ok(self.scene.set_parallax(handle(layer), [x, y], [from_x, from_y])?)
    }

    /// What a cell holds.
    pub fn tile(&self, layer: f64, x: f64, y: f64) -> Result<u32> {
        Ok(self.scene.tile(handle(layer), cell(x, y)?)?.0)
    }

    /// What every cell holds.
    pub fn tiles(&self, layer: f64) -> Result<Vec<u32>> {
        Ok(self.scene.tiles(handle(layer))?.iter().map(|tile| tile.0).collect())
    }

    /// Changes cells from one on. If they are `packed`, a number below zero is a repeat.
    #[wasm_bindgen(js_name = setTiles)]
    pub fn set_tiles(&mut self, layer: f64, x: f64, y: f64, tiles: &[f64], packed: bool) -> Result {
        // JavaScript's `|` gives a tile with the top flag as a number below zero.
        let fits = |&tile: &f64| (tile as i64) as f64 == tile && tile.abs() <= u32::MAX.into();
        if !tiles.iter().all(fits) {
            return Err(Error::Invalid("A tile is a whole number: its id and its flags.").into());
        }
        let number =
            |&tile: &f64| if packed { tile as i64 } else { Tile(tile as i64 as u32).0.into() };
        Ok(self.scene.set_tiles(handle(layer), cell(x, y)?, unpack(tiles.iter().map(number)))?)
    }

    /// The middle of a cell.
    #[wasm_bindgen(js_name = cellCentre)]
    pub fn cell_centre(&self, tilemap: f64, x: f64, y: f64) -> Result<Vec<f64>> {
        let centre = self.scene.grid(handle(tilemap))?.centre(cell(x, y)?)?;
        Ok(vec![centre.x.into(), centre.y.into()])
    }

    /// The cell that holds a point, or no numbers.
    #[wasm_bindgen(js_name = cellAt)]
    pub fn cell_at(&self, tilemap: f64, x: f32, y: f32) -> Result<Vec<f64>> {
        let cell = self.scene.grid(handle(tilemap))?.cell_at([x, y]);
        Ok(cell.map_or(Vec::new(), |[x, y]| vec![x.into(), y.into()]))
    }

    /// The left, top, right and bottom of the box around all cells.
    #[wasm_bindgen(js_name = gridBounds)]
    pub fn grid_bounds(&self, tilemap: f64) -> Result<Vec<f64>> {
        let [min, max] = self.scene.grid(handle(tilemap))?.bounds();
        Ok(vec![min.x.into(), min.y.into(), max.x.into(), max.y.into()])
    }
}
