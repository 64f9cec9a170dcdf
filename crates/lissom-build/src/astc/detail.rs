//! How busy each part of a picture is, and so how hard it will be to encode.

use crate::grid::{Grid, Picture, Rect};
use crate::judge::Blend;
use crate::judge::local::squared_error;
use crate::simd::{Simd, simd, widest};

/// A summed-area table (Crow, 1984) of the squared differences between neighbouring pixels.
pub(super) struct Detail(Grid<u32>);

impl Detail {
    pub fn new(picture: &Picture, blend: Blend) -> Self {
        Self(widest!(summed(picture, blend)))
    }

    /// The detail in one block. It is zero only where all that shows is one colour.
    pub fn within(&self, rect: Rect) -> u32 {
        let (right, bottom) = (rect.columns().end, rect.rows().end);
        // The table's sums wrap around, but the sum over a block is too small to.
        let above = |y| self.0[(right, y)].wrapping_sub(self.0[(rect.x, y)]);
        above(bottom).wrapping_sub(above(rect.y))
    }
}

#[simd]
fn summed<S: Simd>(_: S, picture: &Picture, blend: Blend) -> Grid<u32> {
    let mut table = Grid::filled(picture.width + 1, picture.height + 1, 0u32);
    let mut steps = vec![0.0; picture.width];
    for y in 0..picture.height {
        let (above, row) = (picture.row(y.saturating_sub(1)), picture.row(y));
        for ((step, &own), &above) in steps.iter_mut().zip(row).zip(above) {
            *step = squared_error(own, above, blend);
        }
        for ((step, &own), &left) in steps[1..].iter_mut().zip(&row[1..]).zip(row) {
            *step += squared_error(own, left, blend);
        }
        let (done, rest) = table.cells.split_at_mut((y + 1) * table.width);
        let mut running = 0u32;
        for ((sum, above), step) in
            rest[1..].iter_mut().zip(&done[y * table.width + 1..]).zip(&steps)
        {
            running = running.wrapping_add((step + 0.999) as u32);
            *sum = above.wrapping_add(running);
        }
    }
    table
}
