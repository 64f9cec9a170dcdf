//! The pixels that the encoder is asked for, which are not quite the source's.
//!
//! astcenc weighs all pixels of a block alike. It is steered through its input instead: colour that
//! cannot be seen is replaced by what is cheap, and error that would be seen is subtracted.

use std::borrow::Cow;

use super::Block;
use super::codec::Texels;
use crate::grid::{Grid, Picture, Rect};
use crate::judge::AlphaKind;
use crate::judge::local::{borrowed_alpha, squared_error};
use crate::resize::{bleed, hidden_mean};
use crate::simd::widest;

/// A picture made ready for encoding at any block size.
pub(super) struct Aim<'a> {
    /// The source, with its neighbours' colour in every hidden pixel that filtering can reach.
    pub picture: Cow<'a, Picture>,
    alpha: AlphaKind,
    /// How much each pixel's colour shows, out of 255. `None` where all of it does.
    presence: Option<Grid<u8>>,
}

impl<'a> Aim<'a> {
    /// Only pixels in the `drawn` areas lend their colour and alpha to neighbours. On an atlas page
    /// those are the sprites, so that one's extruded edge does not tint the next.
    pub fn new(
        source: &'a Picture,
        alpha: AlphaKind,
        drawn: impl IntoIterator<Item = Rect>,
    ) -> Self {
        if alpha != AlphaKind::Straight || source.is_opaque_in(source.rect()) {
            return Self { picture: Cow::Borrowed(source), alpha, presence: None };
        }
        let mut picture = Picture::filled(source.width, source.height, [0; 4]);
        drawn
            .into_iter()
            .flat_map(Rect::points)
            .filter(|&at| source[at][3] > 0)
            .for_each(|at| picture[at] = source[at]);
        let mut presence = widest!(borrowed_alpha(&picture));
        bleed(&mut picture);
        for ((presence, aimed), &pixel) in
            presence.cells.iter_mut().zip(&mut picture.cells).zip(&source.cells)
        {
            *aimed = if pixel[3] > 0 { pixel } else { *aimed };
            // Filtering shows up to a quarter of the alpha that a pixel borrows.
            *presence = pixel[3].saturating_add(presence.div_ceil(4));
        }
        Self { picture: Cow::Owned(picture), alpha, presence: Some(presence) }
    }

    /// What to ask for in a first attempt at the block that covers `rect`.
    ///
    /// The fainter a pixel is, the nearer it is drawn to the block's mean colour.
    pub fn first(&self, rect: Rect, block: Block) -> Texels {
        let mut texels = gather(&self.picture, rect, block);
        let Some(presence) = &self.presence else { return texels };
        let presence = &gather(presence, rect, block)[..block.area()];
        let most = presence.iter().copied().max().unwrap_or(0);
        if most > 0 {
            let mean = hidden_mean(texels.into_iter().zip(presence.iter().map(|&p| p.into())));
            for (texel, &presence) in texels.iter_mut().zip(presence) {
                let kept = f32::from(presence) / f32::from(most);
                for (level, &mean) in texel.iter_mut().zip(&mean[..3]) {
                    *level =
                        to_level(f32::from(mean) + kept * (f32::from(*level) - f32::from(mean)));
                }
            }
        }
        texels
    }

    /// What to ask for after an attempt that gave `shown`.
    ///
    /// Faint colour stays near what was shown, which costs nothing. Of the error, the part that is
    /// spread over several pixels is pushed back by `feedback`: it is the part that the eye finds.
    pub fn again(&self, rect: Rect, block: Block, shown: &Texels, feedback: f32) -> Texels {
        let (width, area) = (block.size().0, block.area());
        let mut texels = gather(&self.picture, rect, block);
        let mut misses = [[0.0f32; 4]; 144];
        for ((miss, wanted), shown) in misses[..area].iter_mut().zip(&texels).zip(shown) {
            *miss =
                [0, 1, 2, 3].map(|channel| f32::from(wanted[channel]) - f32::from(shown[channel]));
        }
        if let Some(presence) = &self.presence {
            let presence = &gather(presence, rect, block)[..area];
            let most = presence.iter().copied().fold(1, u8::max);
            for (miss, &presence) in misses.iter_mut().zip(presence) {
                let kept = (1.15 * f32::from(presence) / f32::from(most)).min(1.0);
                miss[..3].iter_mut().for_each(|miss| *miss *= kept);
            }
        }
        let spread = smooth(&smooth(&misses, area, 1, width), area, width, area);
        for (index, texel) in texels[..area].iter_mut().enumerate() {
            *texel = [0, 1, 2, 3].map(|channel| {
                let (miss, spread) = (misses[index][channel], spread[index][channel]);
                to_level(f32::from(shown[index][channel]) + miss + feedback * spread)
            });
        }
        texels
    }

    /// The judge's RMS error for a block that shows `shown`, in levels.
    pub fn window_error(&self, rect: Rect, block: Block, shown: &Texels) -> f32 {
        let under = |&blend| {
            let rows = self.picture.rows_in(rect).zip(shown.chunks(block.size().0));
            let pairs = rows.flat_map(|(wanted, shown)| wanted.iter().zip(shown));
            pairs.map(|(&wanted, &shown)| squared_error(wanted, shown, blend)).sum::<f32>()
        };
        (self.alpha.blends().iter().map(under).fold(0.0, f32::max) / rect.area() as f32).sqrt()
    }
}

/// The cells of `rect` as a whole block. At the picture's edge, the last row and column repeat.
pub(super) fn gather<T: Copy + Default>(grid: &Grid<T>, rect: Rect, block: Block) -> [T; 144] {
    let mut cells = [T::default(); 144];
    for (y, row) in cells[..block.area()].chunks_mut(block.size().0).enumerate() {
        let source = &grid.row(rect.y + y.min(rect.height - 1))[rect.columns()];
        let (inside, beyond) = row.split_at_mut(rect.width);
        inside.copy_from_slice(source);
        beyond.fill(source[rect.width - 1]);
    }
    cells
}

fn to_level(value: f32) -> u8 {
    (value + 0.5) as u8
}

/// Averages each value with those `step` before and after it, within runs of `run` values.
fn smooth(values: &[[f32; 4]; 144], area: usize, step: usize, run: usize) -> [[f32; 4]; 144] {
    let mut smoothed = [[0.0; 4]; 144];
    for (values, smoothed) in values[..area].chunks(run).zip(smoothed.chunks_mut(run)) {
        for (index, own) in values.iter().enumerate() {
            let before = index.checked_sub(step).map_or(own, |index| &values[index]);
            let after = values.get(index + step).unwrap_or(own);
            smoothed[index] = [0, 1, 2, 3].map(|c| (before[c] + own[c] + after[c]) * (1.0 / 3.0));
        }
    }
    smoothed
}
