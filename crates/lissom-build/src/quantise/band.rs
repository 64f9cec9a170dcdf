//! One pass over a band of rows. Bands share nothing but the palette, so each can have a thread.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::Task;
use super::dither::Dither;
use super::echoes::find_echoes;
use super::look::Centroid;
use super::palette::Palette;
use super::prices::Prices;
use super::rates::{Forecast, Packer, Tally};
use super::roles::Role;
use super::trellis::{Row, Trellis, Wish};
use crate::grid::{Grid, Rgba};
use crate::simd::widest;

pub(super) struct Band {
    rows: Range<usize>,
    echoes: Grid<u32>,
}

/// What every band of a pass chooses from.
pub(super) struct Menu<'a> {
    pub palette: &'a Palette,
    pub expected: Tally,
    pub prices: &'a Prices,
    /// The entries of the pinned colours.
    pub forced: FxHashMap<Rgba, u8>,
}

/// What a pass chose, and what it learnt for the next.
pub(super) struct Choice {
    pub indices: Vec<u8>,
    /// See [`Indexed::copied_from`](super::Indexed::copied_from).
    pub copied_from: Vec<u32>,
    pub served: Vec<Served>,
    pub written: Tally,
}

/// What a pass learnt about one entry.
#[derive(Clone, Copy, Default)]
pub(super) struct Served {
    pub centroid: Centroid,
    pub pixels: u32,
    /// The pixel that it suited least, and that pixel's error in bits.
    pub misfit: (f32, Rgba),
}

impl Band {
    /// The rows of each band. A band copies nothing from the one before, so it is many windows long.
    pub fn cut(task: &Task) -> Vec<Range<usize>> {
        let source = &*task.source;
        let bands = (source.cells.len() / (8 * task.window).max(1 << 20)).max(1);
        let rows = source.height.div_ceil(bands);
        (0..source.height).step_by(rows).map(|top| top..(top + rows).min(source.height)).collect()
    }

    pub fn new(task: &Task, rows: Range<usize>) -> Self {
        Self { echoes: widest!(find_echoes(task, rows.clone())), rows }
    }

    pub fn choose(&self, task: &Task, menu: &Menu) -> Choice {
        let (source, palette) = (&*task.source, menu.palette);
        let mut forecast = Forecast::new(palette.entries.len(), &menu.expected);
        let mut rates = forecast.rates(task);
        let mut trellis = Trellis::new(palette, &rates, task, self.rows.len());
        let mut dither = Dither::new(source.width);
        let mut served = vec![Served::default(); palette.entries.len()];
        let mut indices = Vec::with_capacity(source.width * self.rows.len());
        let mut wishes = Vec::new();

        for (row, y) in self.rows.clone().enumerate() {
            let pixels = source.row(y);
            let wish = |(&role, pixel): (&Role, &Rgba)| match role {
                Role::Hidden => Wish::Entry(0),
                Role::Clear if task.roles.background == Some(*pixel) => Wish::Entry(0),
                Role::Pinned => Wish::Entry(menu.forced[pixel]),
                _ => Wish::Free(role),
            };
            wishes.clear();
            wishes.extend(task.roles.grid.row(y).iter().zip(pixels).map(wish));
            dither.start_row(task, menu.prices, y);
            let (position, echoes) = (task.position(0, row), self.echoes.row(row));
            let aims = &dither.aims;
            trellis.choose(&Row { pixels, wishes: &wishes, aims, echoes, rates: &rates, position });
            if forecast.revise(task.packer, &trellis.written) {
                rates = forecast.rates(task);
                trellis.reprice(task, &rates);
            }
            let chosen = &trellis.stream[position..][..source.width];
            indices.extend_from_slice(chosen);

            for x in dither.span.clone().filter(|&x| matches!(wishes[x], Wish::Free(_))) {
                let entry = usize::from(chosen[x]);
                let (look, served) = (&palette.looks[entry], &mut served[entry]);
                dither.settle(x, look);
                let aim = dither.steady_aim(x);
                served.centroid.add(&aim);
                served.pixels += 1;
                let error = aim.cost(look);
                if error > served.misfit.0 {
                    served.misfit = (error, pixels[x]);
                }
            }
        }
        let Trellis { copied_from, written, .. } = trellis;
        let copied_from = if task.packer == Packer::Webp { copied_from } else { Vec::new() };
        Choice { indices, copied_from, served, written }
    }
}

impl Choice {
    /// Goes on with the band below.
    pub fn then(mut self, below: Self) -> Self {
        self.indices.extend(below.indices);
        self.copied_from.extend(below.copied_from);
        for (served, more) in self.served.iter_mut().zip(below.served) {
            served.centroid.add(&more.centroid.aim());
            served.pixels += more.pixels;
            if more.misfit.0 > served.misfit.0 {
                served.misfit = more.misfit;
            }
        }
        Self { written: self.written.plus(1.0, &below.written), ..self }
    }
}
