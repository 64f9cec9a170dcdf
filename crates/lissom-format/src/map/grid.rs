//! Where a map's cells lie in the world, as Tiled lays them out.
//!
//! On screen, every orientation is evenly spaced rows of evenly spaced slots, with every other row
//! perhaps shifted by half a slot. Culling, drawing order and picking all work on those.

use glam::Vec2;
use serde::{Deserialize, Serialize};

/// A cell's column and row.
pub type Cell = [i32; 2];

const MAX_CELLS: u64 = 1 << 24;
/// Beyond this, a 32-bit float no longer holds every half of a unit.
const MAX_UNITS: u64 = 1 << 23;

/// The shape of a grid's cells.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Orientation {
    /// Rectangles.
    #[default]
    Orthogonal,
    /// Diamonds in a diamond. Columns count towards the lower right, and rows the lower left.
    Isometric,
    /// Diamonds in a rectangle.
    Staggered,
    /// Hexagons in a rectangle.
    Hexagonal,
}

/// The cells of a map.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Grid {
    /// The shape of a cell.
    pub orientation: Orientation,
    /// The number of columns and of rows.
    pub size: [u32; 2],
    /// The first column and row, which are zero unless the map was an infinite one.
    pub first: Cell,
    /// The width and height of the box around a cell.
    pub cell_size: [u32; 2],
    /// The length of a hexagon's two sides that follow the stagger's axis.
    pub hex_side: u32,
    /// Whether every other column is shifted down, and not every other row to the right.
    pub stagger_x: bool,
    /// Whether the even ones are shifted, and not the odd.
    pub stagger_even: bool,
    /// Whether an orthogonal grid's rows are drawn from right to left.
    pub leftwards: bool,
    /// Whether an orthogonal grid is drawn from its last row up.
    pub upwards: bool,
}

/// A cell that a grid does not have.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "The cell {}, {} is off the grid, which runs from {}, {} to {}, {}.",
    cell[0], cell[1], first[0], first[1], last[0], last[1]
)]
pub struct OffGrid {
    /// The cell.
    pub cell: Cell,
    /// The grid's first column and row.
    pub first: Cell,
    /// Its last.
    pub last: Cell,
}

impl Grid {
    /// A grid of `size` columns and rows, with odd rows shifted if it is staggered.
    pub fn new(orientation: Orientation, size: [u32; 2], cell_size: [u32; 2]) -> Self {
        Self { orientation, size, cell_size, ..Self::default() }
    }

    /// Gives the rule that the grid breaks, if any.
    pub fn check(&self) -> Result<(), &'static str> {
        let [columns, rows] = self.size.map(u64::from);
        let [width, height] = self.cell_size.map(u64::from);
        let farthest = self.first[0].unsigned_abs().max(self.first[1].unsigned_abs());
        let reach = (u64::from(farthest) + columns.max(rows)).saturating_mul(width.max(height));
        if columns * rows == 0 || width * height == 0 {
            Err("A grid's size and its cells' must be above zero.")
        } else if columns * rows > MAX_CELLS || reach > MAX_UNITS {
            Err("A grid may have 16777216 cells, within 8388608 units of the origin.")
        } else if self.hex_side > self.cell_size[usize::from(!self.stagger_x)] {
            Err("A hexagon's side cannot be longer than its cell.")
        } else {
            Ok(())
        }
    }

    /// The number of cells.
    pub fn cell_count(&self) -> usize {
        self.size[0] as usize * self.size[1] as usize
    }

    /// Every cell, row by row.
    pub fn cells(&self) -> impl Iterator<Item = Cell> + use<> {
        let (first, last) = (self.first, self.last());
        (first[1]..=last[1]).flat_map(move |y| (first[0]..=last[0]).map(move |x| [x, y]))
    }

    /// A cell's place among all, row by row.
    #[inline]
    pub fn index(&self, cell: Cell) -> Result<usize, OffGrid> {
        let x = cell[0].wrapping_sub(self.first[0]) as u32;
        let y = cell[1].wrapping_sub(self.first[1]) as u32;
        if x < self.size[0] && y < self.size[1] {
            Ok(y as usize * self.size[0] as usize + x as usize)
        } else {
            Err(OffGrid { cell, first: self.first, last: self.last() })
        }
    }

    /// The point of the world in the middle of a cell.
    pub fn centre(&self, cell: Cell) -> Result<Vec2, OffGrid> {
        self.index(cell)?;
        Ok(self.corner(cell) + self.extent() / 2.0)
    }

    /// The cell that holds a point of the world. One that is not finite is off the grid.
    pub fn cell_at(&self, point: impl Into<Vec2>) -> Result<Cell, OffGrid> {
        let point = point.into();
        let (half, [slot, row]) = (self.extent() / 2.0, self.slot_at(point));
        // Half of the cell's sides that are level and upright: none for a diamond.
        let flat =
            if self.orientation == Orientation::Orthogonal { half } else { self.side() / 2.0 };
        let mut nearest = (f32::INFINITY, [i32::MIN; 2]);
        for at in 0..9 {
            let cell = self.cell_in(slot + at % 3 - 1, row + at / 3 - 1);
            // How many times larger the cell must be to hold the point.
            let away = (point - self.corner(cell) - half).abs() / half;
            let cut = Vec2::ONE - flat / half;
            let slanted = (away.x * cut.y + away.y * cut.x) / (cut.x + cut.y - cut.x * cut.y);
            let distance = slanted.max(away.x).max(away.y);
            if distance <= nearest.0 && point.is_finite() {
                nearest = (distance, cell);
            }
        }
        self.index(nearest.1).map(|_| nearest.1)
    }

    /// The top left and bottom right of the box around all cells.
    pub fn bounds(&self) -> [Vec2; 2] {
        let (first, last) = (self.first, self.last());
        let mut bounds = [Vec2::INFINITY, Vec2::NEG_INFINITY];
        // Each corner's cell, and its neighbours, which a stagger may shift further.
        for at in 0..16 {
            let line = |axis: usize, which: i32| {
                let line = if which < 2 { first[axis] + which } else { last[axis] + 2 - which };
                line.min(last[axis]).max(first[axis])
            };
            let corner = self.corner([line(0, at % 4), line(1, at / 4)]);
            bounds = [bounds[0].min(corner), bounds[1].max(corner + self.extent())];
        }
        bounds
    }

    /// Visits, in drawing order, each cell whose box has its top left between two points. It is
    /// given the cell's [index](Self::index) and that corner.
    pub fn sweep(&self, [min, max]: [Vec2; 2], visit: &mut dyn FnMut(usize, Vec2)) {
        let [least, most] = self.bounds();
        let (from, to) = (self.slot_at(min.max(least)), self.slot_at(max.min(most)));
        let ordered = |axis: usize, step: i32, backwards: bool| {
            let backwards = backwards && self.orientation == Orientation::Orthogonal;
            if backwards { to[axis] + 1 - step } else { from[axis] - 1 + step }
        };
        for row in 0..to[1] - from[1] + 3 {
            for slot in 0..to[0] - from[0] + 3 {
                let cell =
                    self.cell_in(ordered(0, slot, self.leftwards), ordered(1, row, self.upwards));
                let corner = self.corner(cell);
                let inside = corner.cmpge(min).all() && corner.cmple(max).all();
                if let (true, Ok(index)) = (inside, self.index(cell)) {
                    visit(index, corner);
                }
            }
        }
    }

    /// The point of the world at a position in columns and rows, which may have fractions: a cell
    /// of an orthogonal or isometric grid runs from its own numbers to the next. Other grids are
    /// taken as orthogonal.
    #[inline]
    pub fn project(&self, cells: impl Into<Vec2>) -> Vec2 {
        let cells = cells.into();
        if self.orientation == Orientation::Isometric {
            let rows = self.first[1] as f32 + self.size[1] as f32;
            Vec2::new(cells.x - cells.y + rows, cells.x + cells.y) * self.extent() / 2.0
        } else {
            cells * self.extent()
        }
    }

    /// The width and height of the box around a cell.
    #[inline]
    pub fn extent(&self) -> Vec2 {
        Vec2::new(self.cell_size[0] as f32, self.cell_size[1] as f32)
    }

    fn last(&self) -> Cell {
        [0, 1].map(|axis| self.first[axis].wrapping_add_unsigned(self.size[axis]).wrapping_sub(1))
    }

    fn is_staggered(&self) -> bool {
        matches!(self.orientation, Orientation::Staggered | Orientation::Hexagonal)
    }

    /// A hexagon's side along its axis.
    fn side(&self) -> Vec2 {
        let side = if self.orientation == Orientation::Hexagonal { self.hex_side } else { 0 };
        side as f32 * if self.stagger_x { Vec2::X } else { Vec2::Y }
    }

    /// How far a shifted cell is from its neighbours, in whole units.
    fn step(&self) -> Vec2 {
        ((self.extent() + self.side()) / 2.0).floor()
    }

    /// The distance between slots, and between rows.
    fn pitch(&self) -> Vec2 {
        match self.orientation {
            Orientation::Orthogonal => self.extent(),
            Orientation::Isometric => self.extent() * Vec2::new(1.0, 0.5),
            _ => self.step() * Vec2::new(2.0, 1.0),
        }
    }

    fn slot_at(&self, point: Vec2) -> [i32; 2] {
        const FAR: f32 = (2 * MAX_UNITS) as f32;
        let slot = ((point - self.corner([0, 0])) / self.pitch().max(Vec2::splat(0.5))).floor();
        // Shifted, the first cell lies in the second row.
        let row = i32::from(self.is_staggered() && self.stagger_x && self.stagger_even);
        [slot.x.clamp(-FAR, FAR) as i32, slot.y.clamp(-FAR, FAR) as i32 + row]
    }

    fn cell_in(&self, slot: i32, row: i32) -> Cell {
        match self.orientation {
            Orientation::Isometric => [((row + 1) >> 1) + slot, (row >> 1) - slot],
            _ if self.is_staggered() && self.stagger_x => {
                [2 * slot + ((row & 1) ^ i32::from(self.stagger_even)), row >> 1]
            }
            _ => [slot, row],
        }
    }

    /// The top left of a cell's box.
    fn corner(&self, [x, y]: Cell) -> Vec2 {
        let cell = Vec2::new(x as f32, y as f32);
        let doubled = |line: f32, other: i32| {
            2.0 * line + ((other & 1) ^ i32::from(self.stagger_even)) as f32
        };
        match self.orientation {
            Orientation::Orthogonal => self.project(cell),
            Orientation::Isometric => self.project(cell + Vec2::new(-0.5, 0.5)),
            _ if self.stagger_x => self.step() * cell.with_y(doubled(cell.y, x)),
            _ => self.step() * cell.with_x(doubled(cell.x, y)),
        }
    }
}
