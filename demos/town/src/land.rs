//! The ground: what each cell is, and what it costs to walk on.

use lissom::glam::IVec2;
use lissom::map::{Map, Tile};
use lissom::path::{Grid, Moves, Pathfinder, WALL};
use lissom::{LayerId, Rect, Scene, Vec2};

use crate::Result;

pub const ROAD: u8 = 1;
pub const BRIDGE: u8 = 2;
pub const EARTH: u8 = 5;
/// A road tile's `joins` has a bit for each of these neighbours that is a road too.
const SIDES: [IVec2; 4] = [IVec2::NEG_X, IVec2::NEG_Y, IVec2::X, IVec2::Y];

pub struct Land {
    pub map: Map,
    pub finder: Pathfinder,
    /// The middle of the town, in cells.
    pub start: Vec2,
    roads: LayerId,
    /// By their `joins`.
    road_tiles: [Tile; 16],
}

impl Land {
    pub fn new(scene: &Scene, map: Map) -> Result<Self> {
        let roads = map.layer("roads")?;
        let cells = scene.tiles(map.layer("water")?)?.iter().zip(scene.tiles(roads)?);
        let weights = cells.map(|cell| match cell {
            (&Tile::NONE, &Tile::NONE) => EARTH,
            (&Tile::NONE, _) => ROAD,
            _ => WALL,
        });
        let finder = Pathfinder::new(Grid::new(map.grid().size, Moves::Four, weights.collect())?);
        let mut road_tiles = [Tile::NONE; 16];
        for kind in map.data().tiles.iter().filter(|kind| kind.class == "road") {
            let joins = kind.properties.get("joins").and_then(|joins| joins.as_u64());
            road_tiles[joins.ok_or("A road tile has no `joins`.")? as usize % 16] = Tile(kind.id);
        }
        let start = map.data().objects().find(|object| object.name == "start");
        let start = map.grid().cell_at(start.ok_or("The map has no `start`.")?.position)?;
        Ok(Self { start: IVec2::from(start).as_vec2(), map, finder, roads, road_tiles })
    }

    pub fn bounds(&self) -> Rect {
        let [min, max] = self.map.grid().bounds();
        Rect { min, max }
    }

    /// The point of the world at a place that is counted in cells.
    pub fn to_world(&self, cells: Vec2) -> Vec2 {
        self.map.grid().project(cells)
    }

    pub fn cell_at(&self, world: Vec2) -> Option<IVec2> {
        self.map.grid().cell_at(world).ok().map(IVec2::from)
    }

    pub fn weight(&self, cell: IVec2) -> u8 {
        self.finder.grid().weight(cell).unwrap_or(WALL)
    }

    /// Makes bare earth a road, and returns whether it was that.
    pub fn pave(&mut self, scene: &mut Scene, cell: IVec2) -> Result<bool> {
        if self.weight(cell) != EARTH {
            return Ok(false);
        }
        self.finder.set_weight(cell, ROAD)?;
        let is_paved = |scene: &Scene, other: IVec2| {
            other == cell
                || scene.tile(self.roads, other.into()).is_ok_and(|tile| tile != Tile::NONE)
        };
        for near in SIDES.map(|side| cell + side).into_iter().chain([cell]) {
            if is_paved(scene, near) {
                let joins =
                    (0..4).map(|side| usize::from(is_paved(scene, near + SIDES[side])) << side);
                scene.set_tile(self.roads, near.into(), self.road_tiles[joins.sum::<usize>()])?;
            }
        }
        Ok(true)
    }
}

/// Every cell of a rectangle.
pub fn cells(first: IVec2, size: IVec2) -> impl Iterator<Item = IVec2> {
    (0..size.y).flat_map(move |y| (0..size.x).map(move |x| first + IVec2::new(x, y)))
}
