//! Chooses a row's palette indices for the compressor's sake.
//!
//! A packer writes a pixel as a literal, or as part of a copy of earlier ones, and a copy that is
//! nearly right is far cheaper than literals that are exactly so. A Viterbi search finds the row
//! with the least bits plus priced error. Its states are a run of each palette entry, copies from
//! just above, and the most promising echoes from further back.

use std::ops::Range;

use fearless_simd::{f32x8, prelude::*};

use super::Task;
use super::look::Aim;
use super::palette::{Cheapest, NEVER, Palette, rank};
use super::paths::{Copies, Place, Runs, Step, Token};
use super::rates::{Rates, Tally};
use super::roles::Role;
use crate::grid::Rgba;
use crate::simd::{simd, widest};

/// Pixels are settled between one and two times this far behind, and only then can be copied.
pub(super) const DELAY: usize = 32;
/// Longer stretches of one forced entry, such as empty space, are written without a search.
const LONG_RUN: usize = 12;
/// What one more pixel adds to the cost of a run or a copy.
const STRETCH_BITS: f32 = 0.1;

/// What one pixel asks for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Wish {
    /// Any entry that suits the role, as near as is worth its bits.
    Free(Role),
    /// This entry alone.
    Entry(u8),
}

/// One row of pixels to choose.
pub(super) struct Row<'a> {
    pub pixels: &'a [Rgba],
    pub wishes: &'a [Wish],
    pub aims: &'a [Aim],
    /// One for every second pixel.
    pub echoes: &'a [u32],
    pub rates: &'a Rates,
    /// Where its first pixel lies in the stream.
    pub position: usize,
}

pub(super) struct Trellis<'a> {
    palette: &'a Palette,
    shortlists: Vec<Range<usize>>,
    runs: Runs,
    /// From just above, and from wherever echoes lead.
    open_copies: [Copies; 2],
    steps: Vec<Step>,
    /// The indices as the packer will see them.
    pub stream: Vec<u8>,
    /// For each, the distance that it is copied from, or 0 for a literal.
    pub copied_from: Vec<u32>,
    pub written: Tally,
}

impl<'a> Trellis<'a> {
    pub fn new(palette: &'a Palette, rates: &Rates, task: &Task, rows: usize) -> Self {
        let (width, length) = (task.source.width, task.stride() * rows);
        Self {
            palette,
            shortlists: palette.shortlists(),
            runs: Runs::CLOSED,
            open_copies: [0; 2].map(|_| Copies::above(task.stride() as u32, rates)),
            steps: vec![Step { token: Token::Literal(0), start: 0 }; width],
            stream: vec![0; length],
            copied_from: vec![0; length],
            written: Tally::NONE,
        }
    }

    /// Prices the copies from just above anew.
    pub fn reprice(&mut self, task: &Task, rates: &Rates) {
        self.open_copies[0] = Copies::above(task.stride() as u32, rates);
    }

    /// Writes a row's indices into the stream.
    pub fn choose(&mut self, row: &Row) {
        let (mut searched, mut x, mut after_run) = (0, 0, None);
        for alike in row.wishes.chunk_by(Wish::eq) {
            if let Wish::Entry(index) = alike[0]
                && alike.len() > LONG_RUN
            {
                // The search sees the run begin, so that it knows how the pixels before should end.
                let skipped = x + if x == 0 { 0 } else { 3 }..x + alike.len();
                widest!(search(self, row, searched..skipped.start, after_run));
                self.stream[row.position..][skipped.clone()].fill(index);
                self.copied_from[row.position..][skipped.clone()].fill(1);
                self.written.copies[0] += (alike.len() / 258) as f32 + f32::from(x == 0);
                (searched, after_run) = (skipped.end, Some(index));
            }
            x += alike.len();
        }
        widest!(search(self, row, searched..x, after_run));
    }

    /// Follows the best path back from `last`, and writes its part that lies in `columns`.
    #[inline(always)]
    fn settle(&mut self, row: &Row, columns: Range<usize>, last: usize) {
        let mut end = last + 1;
        while end > columns.start {
            let Step { token, start } = self.steps[end - 1];
            let start = start as usize;
            let written =
                row.position + start.max(columns.start)..row.position + end.min(columns.end);
            end = start;
            if written.is_empty() {
                continue;
            }
            let new = f32::from(start >= columns.start);
            match token {
                Token::Literal(index) | Token::Run(index) => {
                    self.copied_from
                        [written.start + usize::from(start >= columns.start)..written.end]
                        .fill(1);
                    self.stream[written].fill(index);
                    self.written.literals[usize::from(index)] += new;
                    self.written.copies[0] +=
                        if matches!(token, Token::Run(_)) { new } else { 0.0 };
                }
                Token::Copy { distance, code } => {
                    self.copied_from[written.clone()].fill(distance);
                    written.for_each(|position| {
                        self.stream[position] = self.stream[position - distance as usize]
                    });
                    self.written.copies[usize::from(code)] += new;
                }
            }
        }
    }
}

#[simd]
fn search<S: Simd>(
    simd: S,
    trellis: &mut Trellis,
    row: &Row,
    columns: Range<usize>,
    after_run: Option<u8>,
) {
    if columns.is_empty() {
        return;
    }
    let (octets, rates) = (&trellis.palette.octets[..], row.rates);
    trellis.runs.restart(after_run, columns.start as u32);
    trellis.open_copies.iter_mut().for_each(Copies::restart);
    let (mut settled, mut carried_bits) = (columns.start, 0.0);

    for x in columns.clone() {
        let (at, runs) = (Place { column: x as u32, carried_bits }, &mut trellis.runs);
        let shortlist = trellis.shortlists[rank(row.pixels[x])].clone();
        let plain = match row.wishes[x] {
            Wish::Free(Role::Opaque) => {
                let aim = row.aims[x].over_any_backdrop();
                runs.advance(
                    simd,
                    at,
                    rates,
                    octets,
                    shortlist,
                    #[inline(always)]
                    |octet| octet.costs::<S, 3>(simd, &aim, Role::Opaque),
                )
            }
            Wish::Free(role) => {
                let aim = row.aims[x];
                runs.advance(
                    simd,
                    at,
                    rates,
                    octets,
                    shortlist,
                    #[inline(always)]
                    |octet| octet.costs::<S, 7>(simd, &aim, role),
                )
            }
            Wish::Entry(index) => {
                let index = usize::from(index);
                let open = f32x8::from_fn(simd, |lane| if lane == index % 8 { 0.0 } else { NEVER });
                runs.advance(simd, at, rates, octets, index / 8..index / 8 + 1, |_| open)
            }
        };

        if x % 2 == 0 {
            trellis.open_copies[1].admit(simd, row.echoes[x / 2], rates);
        }
        let mut cheapest = Cheapest::new(simd, 0);
        for copies in &mut trellis.open_copies {
            cheapest.offer(copies.advance(
                simd,
                at,
                &trellis.stream[..row.position + settled],
                row.position + x,
                &runs.errors,
            ));
        }
        let (copy_cost, slot) = cheapest.best();
        let copied = (copy_cost, trellis.open_copies[slot / 8 % 2].step(slot));
        let (cost, step) = std::hint::select_unpredictable(copied.0 < plain.0, copied, plain);
        trellis.steps[x] = step;
        carried_bits = STRETCH_BITS - cost;

        if x + 1 == columns.end || x + 1 - settled == 2 * DELAY {
            let until = if x + 1 == columns.end { x + 1 } else { settled + DELAY };
            trellis.settle(row, settled..until, x);
            settled = until;
        }
    }
}
