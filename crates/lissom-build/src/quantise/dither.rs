//! Error diffusion, steered by the judge.
//!
//! Each band remembers the error above a pixel, blurred as its scale sees it, and moves the pixel's
//! aim to cancel that. Flat gradients, where coarse scales are sensitive, are dithered in full; busy
//! art hardly at all. Only finished rows feed back, so a whole row can be chosen at once.

use std::ops::Range;

use super::Task;
use super::look::{Aim, Look, Scored};
use super::prices::{BANDS, CELL, Prices, row_share};
use crate::simd::{Simd, lanes, simd, widest};

type Bands = [f32; 4 * BANDS];

/// How much of an error each band still sees one pixel away.
const DECAY: Bands = {
    let mut decay = [0.0; 4 * BANDS];
    let mut lane = 0;
    while lane < 4 * BANDS {
        let share = row_share(lane / 4);
        decay[lane] = (1.0 - share) / (1.0 + share);
        lane += 1;
    }
    decay
};

/// Keeps fading errors clear of denormal numbers, which are slow.
const TINY: f32 = 1e-12;

pub(super) struct Dither {
    /// What each free pixel of the current row should come close to.
    pub aims: Vec<Aim>,
    sources: Vec<Scored>,
    errors: Vec<Scored>,
    above: Vec<Bands>,
    /// The columns between the row's first and last free pixel.
    pub span: Range<usize>,
}

impl Dither {
    pub fn new(width: usize) -> Self {
        Self {
            aims: vec![Aim::default(); width],
            sources: vec![[0.0; 4]; width],
            errors: vec![[0.0; 4]; width],
            above: vec![[0.0; 4 * BANDS]; width],
            span: 0..0,
        }
    }

    /// Sets the aims of row `y`, after taking in the errors of the row before.
    pub fn start_row(&mut self, task: &Task, prices: &Prices, y: usize) {
        widest!(start_row(self, task, prices, y));
    }

    /// The aim of a free pixel for fitting colours. All the pixels of an entry move together, so
    /// following each one's whole pull would overshoot.
    #[inline(always)]
    pub fn steady_aim(&self, x: usize) -> Aim {
        let mut aim = self.aims[x];
        for (look, source) in aim.look.iter_mut().zip(self.sources[x]) {
            *look = source + (*look - source) * 0.1;
        }
        aim
    }

    /// Notes what a free pixel became.
    #[inline(always)]
    pub fn settle(&mut self, x: usize, look: &Look) {
        self.errors[x] = lanes(|lane| look[lane] - self.sources[x][lane]);
    }
}

#[simd]
fn start_row<S: Simd>(_: S, dither: &mut Dither, task: &Task, prices: &Prices, y: usize) {
    let roles = task.roles.grid.row(y);
    let first = roles.iter().position(|role| role.is_free()).unwrap_or(0);
    let span = first..roles.iter().rposition(|role| role.is_free()).map_or(0, |last| last + 1);
    let before = std::mem::replace(&mut dither.span, span.clone());
    dither.above[before.start..span.start.clamp(before.start, before.end)].fill([0.0; 4 * BANDS]);
    dither.above[span.end.clamp(before.start, before.end)..before.end].fill([0.0; 4 * BANDS]);

    let (errors, above) = (&dither.errors[span.clone()], &mut dither.above[span.clone()]);
    let mut carried: Bands = [0.0; 4 * BANDS];
    for (error, above) in errors.iter().zip(above.iter_mut()) {
        carried = lanes(|lane| carried[lane] * DECAY[lane] + (error[lane % 4] + TINY));
        *above = lanes(|lane| above[lane] + carried[lane]);
    }
    carried = [0.0; 4 * BANDS];
    for (error, above) in errors.iter().zip(above.iter_mut()).rev() {
        *above = lanes(|lane| (above[lane] + carried[lane]) * DECAY[lane]);
        carried = lanes(|lane| (carried[lane] + (error[lane % 4] + TINY)) * DECAY[lane]);
    }
    dither.errors[before].fill([0.0; 4]);

    let (pixels, borrowed) = (task.source.row(y), task.borrowed_alpha.row(y));
    let (left, row) = task.cell(0, y);
    let (cells, gains) = (&prices.cells.row(row)[left..], &prices.gains.row(row)[left..]);
    for x in span.filter(|&x| roles[x].is_free()) {
        let (price, above) = (&cells[x / CELL], &dither.above[x]);
        let mut aim = Aim {
            look: task.eye.look(pixels[x]),
            weight: prices.weight(price.own, gains[x / CELL], borrowed[x]),
        };
        dither.sources[x] = lanes(|lane| aim.look[lane]);
        let pulls: Bands = lanes(|lane| price.pull.as_flattened()[lane] * above[lane]);
        for lane in 0..4 {
            aim.look[lane] -=
                (pulls[lane] + pulls[lane + 4]) + (pulls[lane + 8] + pulls[lane + 12]);
        }
        dither.aims[x] = aim;
    }
}
