//! Takes out even shifts of colour, which the score all but ignores.
//!
//! This is no rule of the judge's: where a full palette cannot do it, a slight tint is better than
//! a file of twice the size.

use super::Task;
use super::mend::Flaw;
use crate::grid::{Picture, Rect, Rgba};
use crate::judge::Blend;
use crate::judge::local::change;
use crate::simd::{Simd, lanes, simd, widest};

const SIDE: usize = 8;
const AREA: f32 = (SIDE * SIDE) as f32;

/// Replaces pixels of each window in which a channel's mean has moved by over `limit` levels.
///
/// Where many have, the palette is far too small, and `may_pass` is asked first whether to bother.
pub(super) fn untint(
    task: &Task,
    picture: &mut Picture,
    limit: f32,
    is_palette_full: bool,
    may_pass: impl FnOnce(&Picture) -> bool,
    mut replace: impl FnMut(&Flaw) -> Rgba,
) {
    let (source, blend) = (&*task.source, task.alpha.blends()[0]);
    let windows = widest!(tinted(source, picture, blend, limit));
    if 50 * windows.len() * SIDE * SIDE > source.cells.len() && !may_pass(picture) {
        return;
    }
    for (window, mut tint) in windows {
        let free = window.points().filter(|&at| task.roles.grid[at].is_free());
        // Each round gives up more of a pixel's own accuracy for the window's. A full palette has
        // nothing near to offer, and its later rounds would cost the picture its score.
        let rounds = [1.0, 4.0, 16.0].into_iter().take(if is_palette_full { 1 } else { 3 });
        for (strength, at) in rounds.flat_map(|strength| free.clone().map(move |at| (strength, at)))
        {
            if !is_over(tint, limit) {
                break;
            }
            let excess = tint.map(|shift| shift - shift.clamp(-0.8 * limit, 0.8 * limit));
            let colour = replace(&Flaw::at(task, at).leaning(excess.map(|shift| strength * shift)));
            let moved = change(std::mem::replace(&mut picture[at], colour), colour, blend);
            tint = lanes(|channel| tint[channel] + moved[channel] / AREA);
        }
    }
}

#[inline(always)]
fn is_over(tint: [f32; 3], limit: f32) -> bool {
    tint.iter().any(|shift| shift.abs() > limit)
}

/// The windows over the limit, each with the mean shift of its red, green and blue.
#[simd]
fn tinted<S: Simd>(
    _: S,
    source: &Picture,
    other: &Picture,
    blend: Blend,
    limit: f32,
) -> Vec<(Rect, [f32; 3])> {
    let mut found = Vec::new();
    let mut columns = [(); 3].map(|()| vec![0.0f32; source.width]);
    for band in source.rect().blocks(source.width, SIDE) {
        columns.iter_mut().for_each(|sums| sums.fill(0.0));
        let [reds, greens, blues] = columns.each_mut().map(|sums| &mut sums[..band.width]);
        for y in band.rows() {
            let (before, after) = (source.row(y), &other.row(y)[..band.width]);
            for x in 0..band.width {
                let [red, green, blue] = change(before[x], after[x], blend);
                (reds[x], greens[x], blues[x]) =
                    (reds[x] + red, greens[x] + green, blues[x] + blue);
            }
        }
        let tint = |window: Rect| {
            (window, lanes(|channel| columns[channel][window.columns()].iter().sum::<f32>() / AREA))
        };
        found.extend(band.blocks(SIDE, SIDE).map(tint).filter(|(_, tint)| is_over(*tint, limit)));
    }
    found
}
