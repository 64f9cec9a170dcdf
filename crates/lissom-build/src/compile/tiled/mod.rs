//! Imports the maps of the Tiled editor, in XML and in JSON, up to its version 1.12.

mod cells;
mod document;
mod layers;
mod objects;
mod properties;
mod tilesets;

use glam::Vec2;
use lissom_format::compiled::Format;
use lissom_format::map::{Grid, Map, Orientation};
use memchr::memmem;

use self::document::{Document, Node};
use self::layers::Importer;
use self::tilesets::Tiles;
use super::{Compiler, Sources};
use crate::Fault;
use crate::paths::extension;

pub(super) const COMPILER: Compiler = Compiler { kind: Map::KIND, recognises, compile };

type Result<T> = std::result::Result<T, Fault>;

fn recognises(path: &str, bytes: &[u8]) -> bool {
    let has =
        |words: &[&str]| words.iter().all(|word| memmem::find(bytes, word.as_bytes()).is_some());
    match extension(path).as_str() {
        // Translation memories have this extension too.
        "tmx" => !has(&["<tmx"]),
        "tmj" => true,
        "xml" => has(&["<map ", "orientation=", "tilewidth="]),
        "json" => has(&["\"tilewidth\"", "\"orientation\"", "\"layers\""]),
        _ => false,
    }
}

fn compile(path: &str, bytes: &[u8], sources: &Sources) -> Result<Vec<u8>> {
    let document = Document::parse(path, bytes)?;
    let root = document.root();
    let mut grid = grid(root)?;
    if root.flag("infinite", false)? {
        cells::check_count(root, &Grid::default())?;
        (grid.first, grid.size) = cells::span(root)?;
    }
    grid.check().map_err(|rule| match grid.cell_count() {
        0 => Fault::damaged("it has no width or no height"),
        _ => Fault::TooLarge(rule.to_lowercase().trim_end_matches('.').to_owned()),
    })?;
    cells::check_count(root, &grid)?;
    let parallax_origin = root.pair("parallaxoriginx", "parallaxoriginy", Vec2::ZERO)?;
    let tiles = Tiles::read(root, &grid, sources)?;
    let mut importer = Importer::new(grid, parallax_origin, tiles, sources);
    importer.add_all(root)?;
    let Importer { layers, tiles, .. } = importer;
    let map = Map {
        grid,
        background: root.colour("backgroundcolor")?,
        parallax_origin: parallax_origin.into(),
        layers,
        class: root.text("class").to_owned(),
        properties: properties::read(root, sources)?,
        ..tiles.into_map()
    };
    // Only a number that overflowed on the way can fail this.
    let bytes = map.to_bytes();
    Map::from_bytes(&bytes).map(|_| bytes).or(Err(Fault::damaged("a number in it is out of range")))
}

fn grid(root: Node) -> Result<Grid> {
    let orientation = match root.text("orientation") {
        "orthogonal" => Orientation::Orthogonal,
        "isometric" => Orientation::Isometric,
        "staggered" => Orientation::Staggered,
        "hexagonal" => Orientation::Hexagonal,
        "" => return Err(Fault::damaged("it has no `orientation`, so it is not a map")),
        other => return Err(Fault::Unsupported(format!("the orientation `{other}`"))),
    };
    let mut cell_size = [root.required("tilewidth")?, root.required("tileheight")?];
    if matches!(orientation, Orientation::Staggered | Orientation::Hexagonal) {
        cell_size = cell_size.map(|side: u32| side & !1);
    }
    let (order, stagger_x) = (root.text("renderorder"), root.text("staggeraxis") == "x");
    let is_hexagonal = orientation == Orientation::Hexagonal;
    let hex_side = if is_hexagonal { root.whole("hexsidelength", 0)? } else { 0 };
    if cell_size.contains(&0) || hex_side > cell_size[usize::from(!stagger_x)] {
        return Err(Fault::damaged("its tiles have no size, or less than their `hexsidelength`"));
    }
    Ok(Grid {
        hex_side,
        stagger_x,
        stagger_even: root.text("staggerindex") == "even",
        leftwards: order.starts_with("left"),
        upwards: order.ends_with("up"),
        ..Grid::new(orientation, [root.whole("width", 0)?, root.whole("height", 0)?], cell_size)
    })
}

/// Says in which part of a map a fault lies.
fn within(part: impl std::fmt::Display) -> impl Fn(Fault) -> Fault {
    move |fault| match fault {
        Fault::Damaged(cause) => Fault::Damaged(format!("in {part}, {cause}")),
        Fault::Unsupported(feature) => Fault::Unsupported(format!("{feature} in {part}")),
        other => other,
    }
}
