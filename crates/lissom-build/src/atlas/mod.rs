//! Packs sprites into pages.
//!
//! A [`Sprite`] holds only sizes and a hash, so [`lay_out`] needs no pixels and its result can be
//! cached. [`draw`] then copies pictures into a page one at a time, and [`export`] describes the
//! pages to other engines.

mod cell;
mod compose;
pub mod export;
mod layout;
mod nine_patch;
mod pack;
mod sprite;
#[cfg(test)]
mod tests;

use serde::{Deserialize, Serialize};

pub use self::{
    compose::draw,
    layout::{DoesNotFit, Layout, Page, Placed, lay_out},
    nine_patch::{NinePatch, is_nine_patch},
    sprite::{Sprite, trim},
};

/// How sprites may be placed. Lengths are in pixels.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Options {
    /// The greatest width and height of a page.
    pub max_side: usize,
    /// The least distance between two pieces' rings.
    pub padding: usize,
    /// The width of the ring that continues each piece, for filtering to read.
    pub extrude: usize,
    /// Whether a piece may lie turned a quarter clockwise.
    pub rotate: bool,
    /// The width and height of the blocks that no two pieces may share. `[1, 1]` for none.
    pub block: [usize; 2],
    /// Whether a page's sides must be powers of two.
    pub power_of_two: bool,
    /// Whether a long sprite may be cut into pieces.
    pub cut: bool,
    /// Whether a blank sprite keeps one pixel, for formats that cannot describe an empty frame.
    pub keep_blank: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            max_side: 2048,
            padding: 0,
            extrude: 1,
            rotate: false,
            block: [1, 1],
            power_of_two: false,
            cut: true,
            keep_blank: false,
        }
    }
}

impl Options {
    /// The width of the ring around each piece of a sprite. A cut would show without one.
    fn ring(&self, pieces: usize) -> usize {
        self.extrude.max(usize::from(pieces > 1))
    }

    /// A block's length along an axis: 0 for x, 1 for y.
    fn block_side(&self, axis: usize) -> usize {
        self.block[axis].max(1)
    }
}
