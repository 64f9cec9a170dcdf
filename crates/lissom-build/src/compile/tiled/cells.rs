//! Decodes the cells of tile layers.

use std::io::Read;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use lissom_format::map::{Cell, Grid, MAX_CELLS_IN_ALL, Tile};
use serde_json::Value;

use super::document::{Node, to_whole};
use super::{Result, within};
use crate::{Fault, json};

/// Tiled grows an infinite map by squares of this many cells a side.
const GROWTH: i64 = 16;

/// A rectangle of a layer's cells.
struct Chunk {
    first: [i64; 2],
    width: usize,
    tiles: Vec<Tile>,
}

impl Chunk {
    /// Each tile that is not empty, with its column and row.
    fn placed(&self) -> impl Iterator<Item = ([i64; 2], Tile)> {
        let rows = (self.first[1]..).zip(self.tiles.chunks(self.width.max(1)));
        rows.flat_map(|(y, row)| (self.first[0]..).zip(row).map(move |(x, &tile)| ([x, y], tile)))
            .filter(|(_, tile)| tile.id() != 0)
    }
}

/// Refuses a map that has more cells than it may, before any is unpacked.
pub(super) fn check_count(root: Node, grid: &Grid) -> Result<()> {
    let mut total = 0_u64;
    for layer in tile_layers(root) {
        let sides =
            |chunk: Node| ["width", "height"].map(|key| chunk.whole(key, 0_u32).unwrap_or(0));
        let counts = rectangles(layer).map(|chunk| sides(chunk).map(u64::from).iter().product());
        let stored = counts.fold(0, u64::saturating_add);
        total = total.saturating_add(stored.max(grid.cell_count() as u64));
    }
    if total > MAX_CELLS_IN_ALL {
        return Err(Fault::TooLarge(format!("its layers have over {MAX_CELLS_IN_ALL} cells")));
    }
    Ok(())
}

fn tile_layers(root: Node) -> impl Iterator<Item = Node> {
    let mut waiting: Vec<_> = root.list("layers").collect();
    let all = std::iter::from_fn(move || {
        waiting.pop().inspect(|layer| waiting.extend(layer.list("layers")))
    });
    all.filter(|layer| layer.text("type") == "tilelayer")
}

/// The first cell and the size of the grid that holds all of an infinite map's tiles.
pub(super) fn span(root: Node) -> Result<(Cell, [u32; 2])> {
    let (mut least, mut most) = ([i64::MAX; 2], [i64::MIN; 2]);
    for layer in tile_layers(root) {
        for chunk in chunks(layer) {
            let chunk = chunk.map_err(within(format!("the layer `{}`", layer.text("name"))))?;
            for (cell, _) in chunk.placed() {
                least = [0, 1].map(|axis| least[axis].min(cell[axis]));
                most = [0, 1].map(|axis| most[axis].max(cell[axis]));
            }
        }
    }
    if least[0] > most[0] {
        return Ok(([0, 0], [1, 1]));
    }
    let first = least.map(|line| line.div_euclid(GROWTH) * GROWTH);
    let lines = |axis: usize| (most[axis].div_euclid(GROWTH) + 1) * GROWTH - first[axis];
    Ok((first.map(|line| line as i32), [0, 1].map(|axis| lines(axis).min(i32::MAX.into()) as u32)))
}

/// A tile for each cell of the grid.
pub(super) fn read(layer: Node, grid: &Grid) -> Result<Vec<Tile>> {
    let mut tiles = vec![Tile::NONE; grid.cell_count()];
    for chunk in chunks(layer) {
        for ([x, y], tile) in chunk?.placed() {
            let outside = |_| Fault::damaged(format_args!("a tile at {x}, {y} is outside the map"));
            tiles[grid.index([x as i32, y as i32]).map_err(outside)?] = tile;
        }
    }
    Ok(tiles)
}

/// A layer's chunks, or the layer itself.
fn rectangles(layer: Node) -> impl Iterator<Item = Node> {
    // An infinite map's empty layer has a size, but no data.
    let has_data = layer.value["data"].is_array() || !layer.text("data").trim().is_empty();
    let whole = (has_data && !layer.has("chunks")).then_some(layer);
    layer.list("chunks").chain(whole)
}

fn chunks(layer: Node) -> impl Iterator<Item = Result<Chunk>> {
    rectangles(layer).map(move |chunk| {
        let first = [chunk.whole::<i32>("x", 0)?.into(), chunk.whole::<i32>("y", 0)?.into()];
        let [width, height]: [u32; 2] = [chunk.required("width")?, chunk.required("height")?];
        let count = u64::from(width) * u64::from(height);

        let tiles = decode(&chunk.value["data"], layer, count as usize)?;
        if tiles.len() as u64 != count {
            let found =
                if tiles.len() as u64 > count { "more".into() } else { tiles.len().to_string() };
            let cause = format!("{width}×{height} cells are announced, but there are {found}");
            return Err(Fault::damaged(cause));
        }
        Ok(Chunk { first, width: width as usize, tiles })
    })
}

fn decode(data: &Value, layer: Node, count: usize) -> Result<Vec<Tile>> {
    let not_a_tile = |text: &str| Fault::damaged(format_args!("`{text:.40}` is not a tile"));
    match (data, layer.text("encoding")) {
        (Value::Array(items), _) => (items.iter())
            .map(|item| {
                let tile = json::number(item).and_then(to_whole).map(Tile);
                tile.ok_or_else(|| not_a_tile(&item.to_string()))
            })
            .collect(),
        (Value::String(text), "csv") => (text.split([',', '\n']).map(str::trim))
            .filter(|item| !item.is_empty())
            .map(|item| item.parse().map(Tile).map_err(|_| not_a_tile(item)))
            .collect(),
        (Value::String(text), "base64") => {
            let letters: Vec<_> = text.bytes().filter(|byte| !byte.is_ascii_whitespace()).collect();
            let packed =
                STANDARD.decode(letters).or(Err(Fault::damaged("its base64 is broken")))?;
            let bytes = inflate(packed, layer.text("compression"), 4 * count)?;
            Ok(bytes.as_chunks().0.iter().map(|&tile| Tile(u32::from_le_bytes(tile))).collect())
        }
        (_, "" | "csv" | "base64") => Err(Fault::damaged("its cells cannot be read")),
        (_, other) => Err(Fault::Unsupported(format!("the encoding `{other}`"))),
    }
}

/// Stops a tile past the `expected` bytes, however many more there are.
fn inflate(packed: Vec<u8>, compression: &str, expected: usize) -> Result<Vec<u8>> {
    let broken = || Fault::damaged(format_args!("its {compression} data is broken"));
    let stream: Box<dyn Read> = match compression {
        "" => return Ok(packed),
        "zlib" => Box::new(flate2::read::ZlibDecoder::new(&packed[..])),
        "gzip" => Box::new(flate2::read::GzDecoder::new(&packed[..])),
        "zstd" => {
            Box::new(ruzstd::decoding::StreamingDecoder::new(&packed[..]).map_err(|_| broken())?)
        }
        other => return Err(Fault::Unsupported(format!("the compression `{other}`"))),
    };
    let mut bytes = Vec::new();
    stream.take(expected as u64 + 4).read_to_end(&mut bytes).map_err(|_| broken())?;
    Ok(bytes)
}
