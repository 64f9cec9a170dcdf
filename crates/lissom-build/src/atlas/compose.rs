//! Copies sprites into a page.

use super::Options;
use crate::{cutout::Cutout, grid::Picture};

/// Draws one untrimmed sprite into a page that was laid out with `options`.
///
/// The ring around each piece holds the sprite's real neighbouring pixels, and repeats its edge
/// where it has none. So filtering reads what it would read in the sprite alone, across a trimmed
/// edge or a cut. The ring's own edge is then repeated to the end of its block, because a hard step
/// to transparent would cost the block precision.
///
/// # Panics
///
/// If the page or the sprite is smaller than the layout says.
pub fn draw(page: &mut Picture, sprite: &Picture, cutout: &Cutout, options: &Options) {
    let ring = options.ring(cutout.pieces.len());
    for piece in &cutout.pieces {
        let (from, to) = (piece.in_sprite, piece.in_page());
        // Each line of the page, and its distance from the piece's first.
        let lines = |axis: usize, start: usize, length: usize, page_length: usize| {
            let ring_end = start + length + ring;
            let end = ring_end.next_multiple_of(options.block_side(axis)).min(page_length);
            (start - ring..end).map(move |at| (at, at.min(ring_end - 1) as isize - start as isize))
        };
        for (y, down) in lines(1, to.y, to.height, page.height) {
            for (x, across) in lines(0, to.x, to.width, page.width) {
                let (across, down) = if piece.rotated {
                    (down, to.width as isize - 1 - across)
                } else {
                    (across, down)
                };
                let source_x = from.x.saturating_add_signed(across).min(sprite.width - 1);
                let source_y = from.y.saturating_add_signed(down).min(sprite.height - 1);
                page[(x, y)] = sprite[(source_x, source_y)];
            }
        }
    }
}
