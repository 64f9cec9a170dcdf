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
mod trellis;

pub(crate) use self::indexed::Indexed;
use self::indexed::Indexer;
use self::look::Eye;
pub(crate) use self::patchwork::patchwork;
use self::prices::Prices;
pub(crate) use self::rates::{Packer, distance_code};
use self::residual::Rounder;
use self::roles::Roles;
pub(crate) use self::search::Found;
use crate::grid::Picture;
use crate::judge::{Floor, Judge};

/// What stays the same through every pass over one picture.
struct Task<'a> {
    judge: &'a Judge<'a>,
    packer: Packer,
    eye: Eye,
    roles: Roles,
}

impl Task<'_> {
    /// The length of a row as the packer sees it. PNG starts each with a filter byte.
    fn stride(&self) -> usize {
        self.judge.source.width + usize::from(self.packer == Packer::Png)
    }

    /// Where a pixel lies in the packer's stream, both counted from the top of its band.
    fn position(&self, x: usize, y: usize) -> usize {
        (y + 1) * self.stride() - self.judge.source.width + x
    }
}

/// Offers the two kinds of reduction for one picture.
pub(crate) struct Quantiser<'a> {
    task: Task<'a>,
    prices: Prices,
    floor: Floor,
}

impl<'a> Quantiser<'a> {
    /// With `pins_flat_colours`, colour keys and panels stay exact.
    pub fn new(judge: &'a Judge, floor: Floor, packer: Packer, pins_flat_colours: bool) -> Self {
        let task = Task {
            judge,
            packer,
            eye: Eye::new(judge.alpha.blends()[0]),
            roles: Roles::new(judge, pins_flat_colours),
        };
        Self { task, prices: Prices::new(judge, floor), floor }
    }

    /// The picture in at most 256 colours, if that can pass.
    pub fn indexed(&mut self) -> Option<Found<Indexed>> {
        search::search(&mut Indexer::new(&self.task)?, &self.task, &mut self.prices, self.floor)
    }

    /// The picture in full colour, rounded to suit PNG's Average filter, if that can pass.
    pub fn rounded(&mut self) -> Option<Found<Picture>> {
        search::search(&mut Rounder::new(&self.task), &self.task, &mut self.prices, self.floor)
    }
}
