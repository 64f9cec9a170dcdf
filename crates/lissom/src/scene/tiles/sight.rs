//! Keeps the list of a grid's cells that are in view, in drawing order.

use glam::Vec2;
use lissom_format::map::Grid;

use crate::Rect;
use crate::scene::sight::renewed_region;

#[derive(Debug, Default)]
pub(super) struct Sight {
    /// Each cell's index, and the top left of its box.
    pub cells: Vec<(u32, Vec2)>,
    /// Counts up whenever the list is made anew.
    pub edition: u32,
    region: Rect,
    reach: Rect,
}

impl Sight {
    /// Covers every cell whose tile could show in the view or a margin around it. Returns the number
    /// of cells that it had to look at.
    pub fn update(&mut self, grid: &Grid, reach: Rect, view: Rect) -> usize {
        let region = renewed_region(self.region, view);
        if (region, reach) == (self.region, self.reach) {
            return 0;
        }
        (self.region, self.reach, self.edition) = (region, reach, self.edition.wrapping_add(1));
        self.cells.clear();
        let corners = [region.min - reach.max, region.max - reach.min];
        grid.sweep(corners, &mut |index, corner| self.cells.push((index as u32, corner)));
        self.cells.len()
    }
}
