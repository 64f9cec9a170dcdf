//! Finds what may be in view without looking at the rest of the world.
//!
//! This is a loose grid with several levels, after Thatcher Ulrich's loose octrees. An item is
//! filed in one cell, by its centre, on the first level whose cells are as large as it is. It can
//! then reach at most half a cell beyond that one. A query adds what the level's largest item
//! reaches, as a margin. Cells are hashed, so the world needs no edges.

use crate::Rect;

/// Cells double from one level to the next. The last has one cell, for whatever is larger still.
const LEVELS: usize = 24;
/// Added to a margin, in cells, for rounding.
const SLACK: f32 = 1.0 / 32.0;
const NONE: u32 = u32::MAX;

#[derive(Clone, Copy, Debug, PartialEq)]
struct Cell {
    column: i32,
    row: i32,
    level: u32,
}

/// An item's place in the list of its bucket. Moving an item allocates nothing.
#[derive(Clone, Copy, Debug)]
struct Link {
    cell: Cell,
    previous: u32,
    next: u32,
}

const UNFILED: Cell = Cell { column: 0, row: 0, level: NONE };

/// Rectangles by number. Keep the numbers dense: memory follows the highest.
#[derive(Clone, Debug)]
pub struct Grid {
    smallest_cell: f32,
    links: Vec<Link>,
    /// The first item of each bucket. A power of two of them, and no fewer than there are items.
    buckets: Vec<u32>,
    items_by_level: [u32; LEVELS],
    /// The longest side of any item that each level has had, in the smallest cells.
    longest_by_level: [f32; LEVELS],
}

impl Grid {
    /// An empty grid whose smallest cells have the first power of two from `cell_size` up as their
    /// side. About an eighth of the view is a good size.
    pub fn new(cell_size: f32) -> Self {
        const MANTISSA: u32 = (1 << 23) - 1;
        let size = if cell_size > 1e-12 && cell_size < 1e12 { cell_size } else { 1.0 };
        let smallest_cell = f32::from_bits((size.to_bits() + MANTISSA) & !MANTISSA);
        let (links, buckets, items_by_level, longest_by_level) = Default::default();
        Self { smallest_cell, links, buckets, items_by_level, longest_by_level }
    }

    /// The side of the smallest cells.
    pub fn cell_size(&self) -> f32 {
        self.smallest_cell
    }

    /// Whether nothing has ever been placed in it.
    pub(crate) fn is_unused(&self) -> bool {
        self.links.is_empty()
    }

    /// Adds an item or moves it. Bounds that are inside out, like [`Rect::NOTHING`], remove it.
    pub fn place(&mut self, item: u32, bounds: Rect) {
        if item as usize >= self.links.len() {
            self.make_room(item);
        }
        let cell = self.cell_for(bounds);
        if self.links[item as usize].cell != cell {
            self.unlink(item);
            self.link(item, cell);
        }
    }

    /// Visits, once each, every item that overlaps `view`, and some that are near it.
    pub fn query(&self, view: Rect, visit: &mut dyn FnMut(u32)) {
        let mut cells_left = 4 * self.links.len() as u64;
        for level in (0..LEVELS as u32).filter(|&level| self.items_by_level[level as usize] > 0) {
            let margin = self.longest_by_level[level as usize] / (2 << level) as f32 + SLACK;
            let (first, last) =
                (self.cell_at(view.min, level, -margin), self.cell_at(view.max, level, margin));
            let span = |first: i32, last: i32| u64::from(first.abs_diff(last)) + 1;
            let cells = span(first.column, last.column).saturating_mul(span(first.row, last.row));
            if cells > cells_left {
                // The view is so wide that it is quicker to go through the items than the cells.
                let left =
                    |item: &u32| (level..NONE).contains(&self.links[*item as usize].cell.level);
                return (0..self.links.len() as u32).filter(left).for_each(visit);
            }
            cells_left -= cells;
            for row in first.row..=last.row {
                for column in first.column..=last.column {
                    self.visit_cell(Cell { column, row, level }, visit);
                }
            }
        }
    }

    fn visit_cell(&self, cell: Cell, visit: &mut dyn FnMut(u32)) {
        let mut item = self.buckets[self.bucket(cell)];
        while let Some(link) = self.links.get(item as usize) {
            if link.cell == cell {
                visit(item);
            }
            item = link.next;
        }
    }

    fn cell_for(&mut self, bounds: Rect) -> Cell {
        if !bounds.min.cmple(bounds.max).all() {
            return UNFILED;
        }
        let cells_across = bounds.size().max_element() / self.smallest_cell;
        let level = (u32::BITS - (cells_across as u32).leading_zeros()).min(LEVELS as u32 - 1);
        let longest = &mut self.longest_by_level[level as usize];
        if cells_across > *longest {
            *longest = cells_across;
        }
        self.cell_at(bounds.min * 0.5 + bounds.max * 0.5, level, 0.0)
    }

    #[inline]
    fn cell_at(&self, point: glam::Vec2, level: u32, offset_cells: f32) -> Cell {
        if level as usize == LEVELS - 1 {
            return Cell { column: 0, row: 0, level };
        }
        let at = (point / (self.smallest_cell * (1 << level) as f32) + offset_cells).floor();
        Cell { column: at.x as i32, row: at.y as i32, level }
    }

    #[inline]
    fn bucket(&self, cell: Cell) -> usize {
        // Neighbours in a row stay neighbours in the table, which is kind to the cache.
        let row = (cell.row as u32 ^ cell.level << 27).wrapping_mul(0x9E37_79B9);
        (row ^ row >> 15).wrapping_add(cell.column as u32) as usize & (self.buckets.len() - 1)
    }

    fn link(&mut self, item: u32, cell: Cell) {
        let mut next = NONE;
        if cell != UNFILED {
            let bucket = self.bucket(cell);
            next = std::mem::replace(&mut self.buckets[bucket], item);
            self.items_by_level[cell.level as usize] += 1;
        }
        if let Some(follower) = self.links.get_mut(next as usize) {
            follower.previous = item;
        }
        self.links[item as usize] = Link { cell, previous: NONE, next };
    }

    fn unlink(&mut self, item: u32) {
        let Link { cell, previous, next } = self.links[item as usize];
        if cell == UNFILED {
            return;
        }
        self.items_by_level[cell.level as usize] -= 1;
        let bucket = self.bucket(cell);
        match self.links.get_mut(previous as usize) {
            Some(leader) => leader.next = next,
            None => self.buckets[bucket] = next,
        }
        if let Some(follower) = self.links.get_mut(next as usize) {
            follower.previous = previous;
        }
    }

    /// Grows the table until `item` has a place in it.
    #[cold]
    fn make_room(&mut self, item: u32) {
        let length = (item as usize + 1).next_power_of_two().max(64);
        self.links.resize(length, Link { cell: UNFILED, previous: NONE, next: NONE });
        self.buckets = vec![NONE; length];
        self.items_by_level = [0; LEVELS];
        for item in 0..length {
            self.link(item as u32, self.links[item].cell);
        }
    }
}
