//! Reduction to a palette, improved from one pass to the next.

use rayon::prelude::*;

use super::band::{Band, Choice, Menu, Served};
use super::mend::Flaw;
use super::palette::{self, Entry, MAX_ENTRIES, Palette};
use super::prices::Prices;
use super::rates::{CopyCounts, Tally};
use super::roles::Role;
use super::search::Method;
use super::{Task, design};
use crate::grid::{Grid, Picture, Rgba};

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
    /// The colours in use, sorted by a key of each and its number of pixels, and the indices to go
    /// with them.
    pub fn compacted<K: Ord>(&self, key: impl Fn(Rgba, u32) -> K) -> (Vec<Rgba>, Grid<u8>) {
        let mut used = [0; MAX_ENTRIES];
        self.indices.cells.iter().for_each(|&index| used[usize::from(index)] += 1);
        let mut order: Vec<_> = (0..self.colours.len()).filter(|&index| used[index] > 0).collect();
        order.sort_by_key(|&index| key(self.colours[index], used[index]));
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
    bands: Vec<Band>,
    entries: Vec<Entry>,
    designed_at_gain: f32,
    copies: Option<CopyCounts>,
    last: Indexed,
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
            bands: Band::cut(task).into_par_iter().map(|rows| Band::new(task, rows)).collect(),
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
        let (task, source) = (self.task, &*self.task.source);
        self.entries[self.fixed.len()..].sort_by_key(|entry| palette::rank(entry.colour));
        let palette = Palette::new(task, std::mem::take(&mut self.entries));
        let menu = Menu {
            palette: &palette,
            expected: Tally::expected(&palette.entries, self.copies),
            prices,
            forced: self.fixed.iter().map(|entry| entry.colour).zip(0..=u8::MAX).collect(),
        };
        let choices: Vec<_> = self.bands.par_iter().map(|band| band.choose(task, &menu)).collect();
        let Choice { indices, copied_from, served, written } =
            choices.into_iter().reduce(Choice::then).expect("a picture has rows");

        let mut entries = palette.entries;
        for ((entry, served), literals) in entries.iter_mut().zip(&served).zip(written.literals) {
            entry.literals = literals;
            if entry.role.is_free() && served.pixels > 0 {
                entry.colour = palette::fit(task, *entry, &served.centroid.aim());
            }
        }
        let colours = entries.iter().map(|entry| entry.colour).collect();
        self.copies = Some(written.copies);
        self.entries = self.renew(entries, &served);
        let indices = Grid { width: source.width, height: source.height, cells: indices };
        Indexed { colours, indices, copied_from }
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

    const USUAL_GAIN: f32 = 1.8;
    const STRAIN: f32 = 1.75;

    fn pass(&mut self, prices: &Prices, gain: f32) -> Picture {
        // A palette improves with every pass, so it is kept while its size is still about right.
        let change = (gain / self.designed_at_gain).ln();
        if change.abs() > 0.7 {
            self.redesign(prices);
            self.designed_at_gain = gain;
        }
        self.last = Indexed::default();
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
