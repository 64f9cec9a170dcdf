//! Turns pixels into the whole blocks that the packer counts in, and back.
//!
//! A piece's cell holds the piece, its ring, and padding to its right and below. The cells of a cut
//! sprite are stacked into one rectangle, which keeps them in one page.

use super::{Options, pack::Size};
use crate::{cutout::Piece, grid::Rect};

/// Pages in blocks.
#[derive(Clone, Copy)]
pub struct Lattice<'a>(pub &'a Options);

impl Lattice<'_> {
    /// No GPU takes more, and areas stay far from overflowing.
    const LARGEST_SIDE: usize = 1 << 15;

    pub fn max_side(self) -> usize {
        let side = self.0.max_side.clamp(1, Self::LARGEST_SIDE);
        if self.0.power_of_two { 1 << side.ilog2() } else { side }
    }

    /// The blocks that fit in a length. The last cell's padding may hang over the page's edge.
    pub fn blocks_within(self, axis: usize, pixels: usize) -> u32 {
        ((pixels + self.padding()) / self.0.block_side(axis)) as u32
    }

    /// The size of the largest page.
    pub fn capacity(self) -> Size {
        [0, 1].map(|axis| self.blocks_within(axis, self.max_side()))
    }

    /// The length of a page that holds so many blocks.
    pub fn page_side(self, axis: usize, blocks: u32) -> usize {
        let block = self.0.block_side(axis);
        let needed = (blocks as usize * block).saturating_sub(self.padding()).max(1);
        if self.0.power_of_two {
            needed.next_power_of_two()
        } else {
            needed.next_multiple_of(block).min(self.max_side())
        }
    }

    /// The largest sprite that a page takes uncut, in pixels.
    pub fn room(self) -> [usize; 2] {
        let margin = self.padding().saturating_add(self.0.extrude.saturating_mul(2));
        let side = |axis: usize| self.capacity()[axis] as usize * self.0.block_side(axis);
        [0, 1].map(|axis| side(axis).saturating_sub(margin))
    }

    fn padding(self) -> usize {
        self.0.padding.min(Self::LARGEST_SIDE)
    }

    fn cell(self, axis: usize, pixels: usize, ring: usize) -> usize {
        (pixels + 2 * ring.min(Self::LARGEST_SIDE) + self.padding())
            .div_ceil(self.0.block_side(axis))
    }
}

/// A way to lay a sprite down: cut across its longer side into `count` pieces, and perhaps turned.
#[derive(Clone, Copy)]
pub struct Stack {
    pub kept: Rect,
    pub count: usize,
    pub rotated: bool,
}

impl Stack {
    /// The blocks that it takes, unless no page has as many.
    pub fn size(self, lattice: Lattice) -> Option<Size> {
        let mut size = self.cell(lattice);
        size[self.stacking_axis()] *= self.count;
        let [width, height] = lattice.capacity();
        (size[0] <= width as usize && size[1] <= height as usize)
            .then_some(size.map(|side| side as u32))
    }

    /// The pieces, if the stack's top left block is `corner`.
    pub fn pieces(self, lattice: Lattice, corner: Size) -> Vec<Piece> {
        let (cell, ring) = (self.cell(lattice), lattice.0.ring(self.count));
        let [width, height] = self.piece_size();
        let piece = |(index, in_sprite)| {
            let mut blocks = corner.map(|blocks| blocks as usize);
            blocks[self.stacking_axis()] += index * cell[self.stacking_axis()];
            let [page_x, page_y] =
                [0, 1].map(|axis| blocks[axis] * lattice.0.block_side(axis) + ring);
            Piece { in_sprite, page_x, page_y, rotated: self.rotated }
        };
        self.kept.blocks(width, height).enumerate().map(piece).collect()
    }

    fn is_wide(self) -> bool {
        self.kept.width >= self.kept.height
    }

    fn piece_size(self) -> [usize; 2] {
        let mut size = [self.kept.width, self.kept.height];
        let long_side = &mut size[usize::from(!self.is_wide())];
        *long_side = long_side.div_ceil(self.count);
        size
    }

    /// Pieces lie with their long sides together.
    fn stacking_axis(self) -> usize {
        usize::from(self.is_wide() != self.rotated)
    }

    fn cell(self, lattice: Lattice) -> [usize; 2] {
        let (size, ring) = (self.piece_size(), lattice.0.ring(self.count));
        [0, 1].map(|axis| lattice.cell(axis, size[axis ^ usize::from(self.rotated)], ring))
    }
}
