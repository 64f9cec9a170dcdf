//! Lists the tiles of a map's tilesets, each with the cut that makes its picture.

use std::collections::BTreeMap;

use glam::Vec2;
use lissom_format::map::{Grid, MAX_TILE_ID, Map, Orientation, TileKind, Tileset};

use super::document::{Document, Node};
use super::{Result, objects, properties, within};
use crate::Fault;
use crate::compile::Sources;
use crate::grid::Rect;
use crate::tile::Cut;

const MAX_TILES: usize = 1 << 16;
const MAX_TILESETS: usize = 1024;
/// Each tile becomes an image, and tiles may overlap in their sheet.
const MAX_PIXELS: f64 = 1e9;

/// A tile, with what its objects need to know.
pub(super) struct Known {
    pub kind: TileKind,
    /// Of its picture.
    pub size: Vec2,
    /// How far its tileset shifts it.
    pub offset: Vec2,
    /// The point of an object's box that lies at its position, from 0 at the top left to 1.
    pub alignment: Vec2,
    /// Whether it keeps its proportions in a box that has others.
    pub fits: bool,
}

#[derive(Default)]
pub(super) struct Tiles {
    by_id: BTreeMap<u32, Known>,
    sets: Vec<Tileset>,
    pixels: f64,
    /// The first id of each tileset that has a file of its own, by its logical path.
    first_ids: BTreeMap<String, u32>,
}

/// An image, and the colour that is transparent in it.
pub(super) struct Picture<'a> {
    path: &'a str,
    size: [u32; 2],
    key: Option<[u8; 3]>,
}

impl<'a> Picture<'a> {
    /// The image of a tileset, a tile or a layer, if it has one.
    pub fn of(node: Node, sources: &Sources<'a>) -> Result<Option<Self>> {
        let name = node.text("image");
        if name.is_empty() {
            return Ok(None);
        } else if name.starts_with("data:") {
            return Err(Fault::Unsupported("an embedded image".into()));
        }
        let path = sources.find(node.file, name).ok_or_else(|| Fault::Missing(name.to_owned()))?;
        let unread = || {
            Fault::Unsupported(format!(
                "an image that is not a sound PNG, JPEG or WebP file ({path})"
            ))
        };
        let size = sources.image_size(path).filter(|size| !size.contains(&0)).ok_or_else(unread)?;
        let key = node.colour("transparentcolor")?.map(|[red, green, blue, _]| [red, green, blue]);
        Ok(Some(Self { path, size, key }))
    }

    fn cut(&self, [x, y, width, height]: [u32; 4]) -> Result<Cut<'a>> {
        let inside = |start: u32, length: u32, axis: usize| {
            length > 0 && start.checked_add(length).is_some_and(|end| end <= self.size[axis])
        };
        if !inside(x, width, 0) || !inside(y, height, 1) {
            return Err(Fault::damaged(format_args!("a tile lies outside {}", self.path)));
        }
        let [x, y, width, height] = [x, y, width, height].map(|pixels| pixels as usize);
        Ok(Cut { image: self.path, rect: Rect { x, y, width, height }, key: self.key, cell: None })
    }
}

impl Tiles {
    pub fn read(map: Node, grid: &Grid, sources: &Sources) -> Result<Self> {
        let mut entries = Vec::new();
        for entry in map.list("tilesets") {
            entries.push((entry.required::<u32>("firstgid").map_err(within("a tileset"))?, entry));
        }
        if entries.len() > MAX_TILESETS {
            return Err(Fault::TooLarge(format!("it has over {MAX_TILESETS} tilesets")));
        }
        entries.sort_by_key(|&(first_id, _)| first_id);
        let mut tiles = Self::default();
        for (index, &(first_id, entry)) in entries.iter().enumerate() {
            let name = entry.text("source");
            let file =
                (!name.is_empty()).then(|| Document::open(entry, name, sources)).transpose()?;
            tiles.first_ids.extend(file.as_ref().map(|file| (file.path.clone(), first_id)));
            let set = file.as_ref().map_or(entry, Document::root);
            // A tileset that has grown since the map was saved must not take the next one's ids.
            let ids = first_id..entries.get(index + 1).map_or(u32::MAX, |&(next, _)| next);
            let part = format!(
                "the tileset `{}`",
                file.as_ref().map_or(set.text("name"), |file| &file.path)
            );
            tiles.add_set(set, ids, grid, sources).map_err(within(part))?;
        }
        Ok(tiles)
    }

    fn add_set(
        &mut self,
        set: Node,
        ids: std::ops::Range<u32>,
        grid: &Grid,
        sources: &Sources,
    ) -> Result<()> {
        let described = descriptions(set)?;
        let mut cuts =
            Picture::of(set, sources)?.map_or(Ok(BTreeMap::new()), |sheet| slice(set, &sheet))?;
        for (&number, &tile) in &described {
            if let Some(picture) = Picture::of(tile, sources)? {
                let [width, height] = picture.size;
                let size = [tile.whole("width", width)?, tile.whole("height", height)?];
                let rect = [tile.whole("x", 0)?, tile.whole("y", 0)?, size[0], size[1]];
                cuts.insert(number, picture.cut(rect)?);
            }
        }
        cuts.retain(|&number, _| ids.contains(&ids.start.saturating_add(number)));

        let offset = set.get("tileoffset").pair("x", "y", Vec2::ZERO)?;
        let (alignment, fits) =
            (alignment(set, grid), set.text("fillmode") == "preserve-aspect-fit");
        let has_diamonds =
            matches!(grid.orientation, Orientation::Isometric | Orientation::Staggered);
        for (&number, &cut) in &cuts {
            let size = Vec2::new(cut.rect.width as f32, cut.rect.height as f32);
            let room = if set.text("tilerendersize") == "grid" { grid.extent() } else { size };
            let scale = if fits { Vec2::splat((room / size).min_element()) } else { room / size };
            let corner = offset * scale + (room - size * scale) / 2.0 - room.with_x(0.0);
            let cell = (has_diamonds && room == size).then(|| cell_within(size, corner, grid));
            let mut kind = TileKind {
                id: ids.start + number,
                image: Cut { cell: cell.flatten(), ..cut }.to_string(),
                at: [corner.x, corner.y, size.x * scale.x, size.y * scale.y],
                ..TileKind::default()
            };
            if let Some(&tile) = described.get(&number) {
                let id = |number: u32| cuts.contains_key(&number).then(|| ids.start + number);
                describe(&mut kind, tile, id, sources)
                    .map_err(within(format!("the tile {number}")))?;
            }
            self.insert(Known { kind, size, offset, alignment, fits })?;
        }
        let (name, properties) = (set.text("name").to_owned(), properties::read(set, sources)?);
        self.sets.push(Tileset { name, first_id: ids.start, properties });
        Ok(())
    }

    fn insert(&mut self, tile: Known) -> Result<()> {
        self.pixels += f64::from(tile.size.element_product());
        if tile.kind.id == 0 {
            return Err(Fault::damaged("`firstgid` is 0"));
        } else if tile.kind.id > MAX_TILE_ID || self.by_id.len() >= MAX_TILES {
            return Err(too_many());
        } else if self.pixels > MAX_PIXELS {
            return Err(Fault::TooLarge(format!("its tiles have over {MAX_PIXELS} pixels")));
        }
        self.by_id.insert(tile.kind.id, tile);
        Ok(())
    }

    /// Adds a whole image as a tile whose objects are placed by their top left, and returns its id.
    pub fn add_picture(&mut self, picture: &Picture) -> Result<u32> {
        let [width, height] = picture.size;
        let (image, size) = (
            picture.cut([0, 0, width, height])?.to_string(),
            Vec2::new(width as f32, height as f32),
        );
        let id = self.by_id.last_key_value().map_or(0, |(last, _)| *last) + 1;
        let kind =
            TileKind { id, image, at: [0.0, -size.y, size.x, size.y], ..TileKind::default() };
        self.insert(Known { kind, size, offset: Vec2::ZERO, alignment: Vec2::ZERO, fits: false })?;
        Ok(id)
    }

    pub fn get(&self, id: u32) -> Result<&Known> {
        let unknown = || Fault::damaged(format_args!("the tile {id} is in none of the tilesets"));
        self.by_id.get(&id).ok_or_else(unknown)
    }

    /// The id of the first tile of a tileset that has a file of its own.
    pub fn first_id(&self, path: &str) -> Option<u32> {
        self.first_ids.get(path).copied()
    }

    /// A map with nothing but these tiles.
    pub fn into_map(self) -> Map {
        let tiles = self.by_id.into_values().map(|tile| tile.kind).collect();
        Map { tiles, tilesets: self.sets, ..Map::default() }
    }
}

fn too_many() -> Fault {
    Fault::TooLarge(format!("it has over {MAX_TILES} tiles, or ids over {MAX_TILE_ID}"))
}

/// The tiles that a tileset says something of, by their numbers in it.
fn descriptions(set: Node) -> Result<BTreeMap<u32, Node>> {
    // Before version 1.2, JSON held them by number.
    let numbered = set.value["tiles"].as_object().into_iter().flatten();
    let numbered =
        numbered.filter_map(|(key, value)| Some(Ok((key.parse().ok()?, Node { value, ..set }))));
    set.list("tiles").map(|tile| Ok((tile.required("id")?, tile))).chain(numbered).collect()
}

/// The tiles of a sheet, by their numbers.
fn slice<'a>(set: Node, sheet: &Picture<'a>) -> Result<BTreeMap<u32, Cut<'a>>> {
    let size: [u32; 2] = [set.required("tilewidth")?, set.required("tileheight")?];
    let (margin, spacing): (u32, u32) = (set.whole("margin", 0)?, set.whole("spacing", 0)?);
    if size.contains(&0) {
        return Err(Fault::damaged("its tiles have no size"));
    }
    let starts = |axis: usize| {
        let end = (sheet.size[axis].saturating_add(1)).saturating_sub(size[axis]);
        (margin..end).step_by(size[axis] as usize + spacing as usize)
    };
    if starts(0).len().saturating_mul(starts(1).len()) > MAX_TILES {
        return Err(too_many());
    }
    // Tiled renumbers the cells then, which only the editor can do well.
    let columns = set.whole("columns", 0_usize)?;
    if columns != 0 && columns != starts(0).len() {
        let (path, found) = (sheet.path, starts(0).len());
        return Err(Fault::damaged(format_args!(
            "{path} had {columns} columns, and now has {found}"
        )));
    }
    let rects = starts(1).flat_map(|y| starts(0).map(move |x| [x, y, size[0], size[1]]));
    (0..).zip(rects).map(|(number, rect)| Ok((number, sheet.cut(rect)?))).collect()
}

fn alignment(set: Node, grid: &Grid) -> Vec2 {
    let name = match set.text("objectalignment") {
        "" | "unspecified" if grid.orientation == Orientation::Isometric => "bottom",
        "" | "unspecified" => "bottomleft",
        name => name,
    };
    let along = |start, end| {
        0.5 + f32::from(i8::from(name.contains(end)) - i8::from(name.contains(start))) / 2.0
    };
    Vec2::new(along("left", "right"), along("top", "bottom"))
}

/// The cell's box in a tile whose top left is at `corner`, if all of it is in the tile.
fn cell_within(size: Vec2, corner: Vec2, grid: &Grid) -> Option<Rect> {
    let start = -corner - grid.extent().with_x(0.0);
    let inside = start.min_element() >= 0.0 && (start + grid.extent()).cmple(size).all();
    let [width, height] = grid.cell_size.map(|side| side as usize);
    inside.then_some(Rect { x: start.x as usize, y: start.y as usize, width, height })
}

fn describe(
    kind: &mut TileKind,
    tile: Node,
    id: impl Fn(u32) -> Option<u32>,
    sources: &Sources,
) -> Result<()> {
    (kind.class, kind.properties) = (tile.class().to_owned(), properties::read(tile, sources)?);
    for frame in tile.list("animation") {
        let shown = id(frame.required("tileid")?)
            .ok_or_else(|| frame.wrong("tileid", "one of its tiles"))?;
        kind.frames.push([shown, frame.required("duration")?]);
    }
    for shape in tile.get("objectgroup").list("objects") {
        kind.shapes.push(objects::plain(shape, |point| point, sources)?);
    }
    Ok(())
}
