//! Reduction to a palette, improved from one pass to the next.

use rustc_hash::FxHashMap;

use super::dither::Dither;
use super::echoes::find_echoes;
use super::look::Centroid;
use super::mend::Flaw;
use super::palette::{self, Entry, MAX_ENTRIES, Palette};
use super::prices::Prices;
use super::rates::{CopyCounts, Packer, Rates};
use super::roles::Role;
use super::search::Method;
use super::trellis::{Row, Trellis, Wish};
use super::{Task, design};
use crate::grid::{Grid, Picture, Rgba};
use crate::simd::widest;

/// Entries that a pass leaves free, for mending.
const SPARE_ENTRIES: usize = 10;
/// The priced error at which one pixel is worth an entry of its own.
const MISFIT_BITS: f32 = 100.0;

/// A picture as indices into at most 256 colours.
#[derive(Clone, Default)]
pub(crate) struct Indexed {
    pub colours: Vec<Rgba>,
    pub indices: Grid<u8>,
    /// For WebP: the distance that each pixel was meant to be copied from, or 0 for a literal.
    pub copied_from: Vec<u32>,
}

impl Indexed {
    /// The colours in use, sorted by a key, and the indices to go with them.
    pub fn compacted<K: Ord>(&self, key: impl Fn(Rgba) -> K) -> (Vec<Rgba>, Grid<u8>) {
        let mut used = [false; MAX_ENTRIES];
        self.indices.cells.iter().for_each(|&index| used[usize::from(index)] = true);
        let mut order: Vec<_> = (0..self.colours.len()).filter(|&index| used[index]).collect();
        order.sort_by_key(|&index| key(self.colours[index]));
        let mut renumbered = [0; MAX_ENTRIES];
        order.iter().enumerate().for_each(|(new, &old)| renumbered[old] = new as u8);
        (
            order.iter().map(|&index| self.colours[index]).collect(),
            self.indices.map(|index| renumbered[usize::from(index)]),
        )
    }

    pub fn picture(&self) -> Picture {
        let mut colours = [[0; 4]; MAX_ENTRIES];
        colours[..self.colours.len()].copy_from_slice(&self.colours);
        self.indices.map(|index| colours[usize::from(index)])
    }
}

pub(super) struct Indexer<'a> {
    task: &'a Task<'a>,
    /// The background and the pinned colours, which lead every palette.
    fixed: Vec<Entry>,
    samples: Vec<(u32, f32)>,
    echoes: Grid<u32>,
    entries: Vec<Entry>,
    designed_at_gain: f32,
    copies: Option<CopyCounts>,
    last: Indexed,
}

/// What a pass learnt about one entry.
#[derive(Clone, Copy, Default)]
struct Served {
    centroid: Centroid,
    pixels: u32,
    /// The pixel that it suited least, and that pixel's error in bits.
    misfit: (f32, Rgba),
}

impl<'a> Indexer<'a> {
    /// Gives `None` if pinned colours leave a palette too little room.
    pub fn new(task: &'a Task) -> Option<Self> {
        let mut pinned: Vec<_> =
            task.roles.pinned.iter().map(|&colour| (colour, Role::Pinned)).collect();
        pinned.sort_unstable();
        let fixed =
            task.roles.background.map(|colour| (colour, Role::Hidden)).into_iter().chain(pinned);
        let fixed: Vec<_> =
            fixed.map(|(colour, role)| Entry { colour, role, literals: 1.0 }).collect();
        (fixed.len() <= MAX_ENTRIES - 2 * SPARE_ENTRIES).then(|| Self {
            task,
            fixed,
            samples: design::pick_samples(task),
            echoes: widest!(find_echoes(task)),
            entries: Vec::new(),
            designed_at_gain: 0.0,
            copies: None,
            last: Indexed::default(),
        })
    }

    /// Starts from a new palette, suited to these prices.
    fn redesign(&mut self, prices: &Prices) {
        let literals: f32 = self.entries.iter().map(|entry| entry.literals).sum();
        self.entries = design::design(
            self.task,
            prices,
            &self.samples,
            &self.fixed,
            (MAX_ENTRIES - SPARE_ENTRIES - 4).max(self.fixed.len() + 3),
        );
        if self.copies.is_some() {
            let share = literals / self.entries.iter().map(|entry| entry.literals).sum::<f32>();
            self.entries.iter_mut().for_each(|entry| entry.literals *= share);
        }
    }

    /// Chooses every index, then moves each colour to the centre of the pixels that took it.
    fn map(&mut self, prices: &Prices) -> Indexed {
        let (task, source) = (self.task, self.task.judge.source);
        let palette = Palette::new(task, std::mem::take(&mut self.entries));
        let rates = Rates::new(task.packer, &palette.entries, self.copies.as_ref());
        let forced: FxHashMap<_, _> = self
            .fixed
            .iter()
            .enumerate()
            .map(|(index, entry)| (entry.colour, index as u8))
            .collect();
        let mut trellis = Trellis::new(&palette, &rates, task);
        let mut dither = Dither::new(source.width);
        let mut served = vec![Served::default(); palette.entries.len()];
        let mut indices = Grid::filled(source.width, source.height, 0);
        let mut wishes = Vec::new();

        for y in 0..source.height {
            let pixels = source.row(y);
            wishes.clear();
            wishes.extend(task.roles.grid.row(y).iter().zip(pixels).map(
                |(&role, pixel)| match role {
                    Role::Hidden => Wish::Entry(0),
                    Role::Clear if task.roles.background == Some(*pixel) => Wish::Entry(0),
                    Role::Pinned => Wish::Entry(forced[pixel]),
                    _ => Wish::Free(role),
                },
            ));
            dither.start_row(task, prices, y);
            let position = task.position(0, y);
            trellis.choose(&Row {
                wishes: &wishes,
                aims: &dither.aims,
                echoes: self.echoes.row(y),
                position,
            });
            let chosen = &trellis.stream[position..][..source.width];
            indices.row_mut(y).copy_from_slice(chosen);

            for x in dither.span.clone().filter(|&x| matches!(wishes[x], Wish::Free(_))) {
                let (look, served) =
                    (&palette.looks[usize::from(chosen[x])], &mut served[usize::from(chosen[x])]);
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

        let mut entries = palette.entries.clone();
        for ((entry, served), literals) in entries.iter_mut().zip(&served).zip(trellis.literals) {
            entry.literals = literals;
            if entry.role.is_free() && served.pixels > 0 {
                entry.colour = palette::fit(task, *entry, &served.centroid.aim());
            }
        }
        let colours = entries.iter().map(|entry| entry.colour).collect();
        self.copies = Some(trellis.copies);
        self.entries = self.renew(entries, &served);
        Indexed {
            colours,
            indices,
            copied_from: if task.packer == Packer::Webp { trellis.copied_from } else { Vec::new() },
        }
    }

    /// Drops the entries that no pixel took, and gives the worst-served pixels entries of their own.
    fn renew(&self, entries: Vec<Entry>, served: &[Served]) -> Vec<Entry> {
        let used = entries
            .into_iter()
            .zip(served)
            .filter(|(entry, served)| served.pixels > 0 || !entry.role.is_free());
        let mut entries: Vec<_> = used.map(|(entry, _)| entry).collect();
        let mut misfits: Vec<_> = served
            .iter()
            .map(|served| served.misfit)
            .filter(|misfit| misfit.0 > MISFIT_BITS)
            .collect();
        misfits.sort_by(|a, b| b.0.total_cmp(&a.0));
        let room = (MAX_ENTRIES - SPARE_ENTRIES).saturating_sub(entries.len());
        entries.extend(misfits.into_iter().take(room.min(4)).map(|(_, colour)| Entry {
            colour: self.task.roles.nearest_allowed(colour),
            role: Role::of_alpha(colour[3]),
            literals: 1.0,
        }));
        entries
    }
}

impl Method for Indexer<'_> {
    type Reduced = Indexed;

    const USUAL_GAIN: f32 = 1.0;

    fn pass(&mut self, prices: &Prices, gain: f32) -> Picture {
        // A palette improves with every pass, so it is kept while its size is still about right.
        let change = (gain / self.designed_at_gain).ln();
        if change.abs() > 0.5 {
            self.redesign(prices);
            self.designed_at_gain = gain;
        }
        self.last = self.map(prices);
        self.last.picture()
    }

    fn replace(&mut self, flaw: &Flaw, limit: f32) -> Rgba {
        let (task, colours) = (self.task, &mut self.last.colours);
        let role = task.roles.grid[(flaw.x, flaw.y)];
        let allowed = colours
            .iter()
            .enumerate()
            .filter(|(_, colour)| role.suits(colour[3]) && task.roles.allows(**colour));
        let errors = allowed.map(|(index, &colour)| (flaw.error(task, colour), index));
        let (error, mut index) =
            errors.min_by(|a, b| a.0.total_cmp(&b.0)).expect("the pixel's own entry is allowed");
        if error > limit * limit && colours.len() < MAX_ENTRIES {
            index = colours.len();
            colours.push(flaw.ideal(task));
            if self.entries.len() < MAX_ENTRIES - SPARE_ENTRIES {
                self.entries.push(Entry { colour: colours[index], role, literals: 1.0 });
            }
        }
        self.last.indices[(flaw.x, flaw.y)] = index as u8;
        colours[index]
    }

    fn take(&mut self, _: Picture) -> Indexed {
        std::mem::take(&mut self.last)
    }

    fn is_saturated(&self) -> bool {
        self.entries.len() > MAX_ENTRIES - 3 * SPARE_ENTRIES
    }
}
