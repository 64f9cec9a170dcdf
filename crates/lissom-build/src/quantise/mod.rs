//! Changes a picture, as far as the judge allows, so that a lossless format stores it in few bytes.
//!
//! Every choice weighs bits against error at one exchange rate, the gain, and [`search`] looks for
//! the lowest gain that passes. `docs/images.md` describes the method.

mod band;
mod design;
mod dither;
mod echoes;
mod indexed;
mod look;
mod mend;
mod palette;
mod patchwork;
mod paths;
mod prices;
mod rates;
mod residual;
mod roles;
mod search;
mod tint;
mod trellis;

use std::borrow::Cow;

pub(crate) use self::indexed::Indexed;
use self::indexed::Indexer;
use self::look::Eye;
pub(crate) use self::patchwork::Patched;
use self::patchwork::Patchwork;
use self::prices::{CELL, Prices};
pub(crate) use self::rates::{Packer, distance_code};
use self::residual::Rounder;
use self::roles::Roles;
pub(crate) use self::search::Found;
use self::search::search;
use crate::grid::{Grid, Picture, Rect};
use crate::judge::{AlphaKind, Floor, Judge};

/// What stays the same through every pass over a picture, or over one patch of it.
struct Task<'a> {
    /// Where it lies in the picture.
    area: Rect,
    source: Cow<'a, Picture>,
    borrowed_alpha: Cow<'a, Grid<u8>>,
    alpha: AlphaKind,
    packer: Packer,
    /// How many of its pixels back a copy can reach.
    window: usize,
    /// Whether the packer will see whole colours, and not indices.
    in_full_colour: bool,
    eye: Eye,
    roles: Roles,
}

impl Task<'_> {
    fn patch(&self, area: Rect) -> Task<'static> {
        let pixels = self.packer.window() / if self.packer == Packer::Png { 4 } else { 1 };
        Task {
            area,
            source: Cow::Owned(self.source.crop(area)),
            borrowed_alpha: Cow::Owned(self.borrowed_alpha.crop(area)),
            // The rows between are the whole picture's.
            window: (pixels / self.source.width).saturating_sub(1) * area.width,
            in_full_colour: true,
            roles: self.roles.for_patch(area),
            ..*self
        }
    }

    /// The length of a row as the packer sees it. PNG starts each with a filter byte.
    fn stride(&self) -> usize {
        self.source.width + usize::from(self.packer == Packer::Png)
    }

    /// Where a pixel lies in the packer's stream, both counted from the top of its band.
    fn position(&self, x: usize, y: usize) -> usize {
        (y + 1) * self.stride() - self.source.width + x
    }

    /// The cell of [`Prices`] that a pixel is in.
    #[inline(always)]
    fn cell(&self, x: usize, y: usize) -> (usize, usize) {
        ((self.area.x + x) / CELL, (self.area.y + y) / CELL)
    }
}

/// Offers the three kinds of reduction for one picture.
pub(crate) struct Quantiser<'a> {
    judge: &'a Judge<'a>,
    task: Task<'a>,
    prices: Prices,
    floor: Floor,
}

impl<'a> Quantiser<'a> {
    /// With `pins_flat_colours`, colour keys and panels stay exact.
    pub fn new(judge: &'a Judge, floor: Floor, packer: Packer, pins_flat_colours: bool) -> Self {
        let task = Task {
            area: judge.source.rect(),
            source: Cow::Borrowed(judge.source),
            borrowed_alpha: Cow::Borrowed(&judge.borrowed_alpha),
            alpha: judge.alpha,
            packer,
            window: packer.window(),
            in_full_colour: false,
            eye: Eye::new(judge.alpha.blends()[0]),
            roles: Roles::new(judge, pins_flat_colours),
        };
        Self { judge, task, prices: Prices::new(judge, floor), floor }
    }

    /// The picture in at most 256 colours, if that can pass.
    pub fn indexed(&mut self) -> Option<Found<Indexed>> {
        let Self { judge, task, prices, floor } = self;
        search(&mut Indexer::new(task)?, judge, task, prices, *floor)
    }

    /// The picture in at most 256 colours for each patch, if that can pass. `side` is a multiple of 4.
    pub fn patched(&mut self, side: usize) -> Option<Found<Patched>> {
        let Self { judge, task, prices, floor } = self;
        search(&mut Patchwork::new(task, &Patchwork::cut(task, side))?, judge, task, prices, *floor)
    }

    /// The picture in full colour, rounded to suit PNG's Average filter, if that can pass.
    pub fn rounded(&mut self) -> Option<Found<Picture>> {
        let Self { judge, task, prices, floor } = self;
        search(&mut Rounder::new(task), judge, task, prices, *floor)
    }
}
