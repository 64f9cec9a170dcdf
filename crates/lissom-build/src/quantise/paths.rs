//! The open paths of the trellis, advanced one pixel at a time.
//!
//! Costs are in bits, counted from the cheapest path that ends at the pixel before.

use std::ops::Range;

use fearless_simd::{f32x8, prelude::*, u32x8};

use super::palette::{Cheapest, MAX_ENTRIES, NEVER, Octet};
use super::rates::{Rates, distance_code};

#[derive(Clone, Copy)]
pub(super) enum Token {
    Literal(u8),
    Run(u8),
    Copy { distance: u32, code: u8 },
}

/// The cheapest way to end at a pixel: its last token, and the column where that starts.
#[derive(Clone, Copy)]
pub(super) struct Step {
    pub token: Token,
    pub start: u32,
}

/// Eight tokens under way.
#[derive(Clone, Copy)]
#[repr(align(32))]
struct Open {
    costs: [f32; 8],
    starts: [u32; 8],
}

impl Open {
    const CLOSED: Self = Self { costs: [NEVER; 8], starts: [0; 8] };

    /// Extends each token by a pixel, or starts it again there if that is cheaper.
    #[inline(always)]
    fn advance<S: Simd>(&mut self, at: Place, afresh: f32x8<S>, errors: f32x8<S>) -> f32x8<S> {
        let simd = errors.simd;
        let going_on = f32x8::load_array_ref(simd, &self.costs) + at.carried_bits;
        let starts = u32x8::load_array_ref(simd, &self.starts);
        afresh
            .simd_lt(going_on)
            .select(u32x8::splat(simd, at.column), starts)
            .store_array(&mut self.starts);
        let costs = going_on.min(afresh) + errors;
        costs.store_array(&mut self.costs);
        costs
    }
}

/// The pixel being added.
#[derive(Clone, Copy)]
pub(super) struct Place {
    pub column: u32,
    /// What going on with a token adds to its cost.
    pub carried_bits: f32,
}

/// A run of each palette entry.
pub(super) struct Runs {
    open: [Open; MAX_ENTRIES / 8],
    /// The octets priced at the pixel last added. All others are closed.
    priced: Range<usize>,
    /// What each entry costs at the pixel last added.
    pub errors: [f32; MAX_ENTRIES],
}

impl Runs {
    pub const CLOSED: Self =
        Self { open: [Open::CLOSED; MAX_ENTRIES / 8], priced: 0..0, errors: [NEVER; MAX_ENTRIES] };

    /// Closes every run but one that is already paid for.
    pub fn restart(&mut self, going_on: Option<u8>, column: u32) {
        self.narrow_to(0..0);
        if let Some(index) = going_on.map(usize::from) {
            self.priced = index / 8..index / 8 + 1;
            self.open[index / 8].costs[index % 8] = 0.0;
            self.open[index / 8].starts[index % 8] = column - 1;
        }
    }

    #[inline(always)]
    fn narrow_to(&mut self, octets: Range<usize>) {
        let before = std::mem::replace(&mut self.priced, octets.clone());
        let below = before.start..before.end.min(octets.start);
        for group in below.chain(before.start.max(octets.end)..before.end) {
            self.open[group].costs = [NEVER; 8];
            self.errors.as_chunks_mut::<8>().0[group] = [NEVER; 8];
        }
    }

    /// The cheapest literal or run that ends at this pixel, among the octets of a shortlist.
    #[inline(always)]
    pub fn advance<S: Simd>(
        &mut self,
        simd: S,
        at: Place,
        rates: &Rates,
        octets: &[Octet],
        shortlist: Range<usize>,
        errors_of: impl Fn(&Octet) -> f32x8<S>,
    ) -> (f32, Step) {
        self.narrow_to(shortlist.clone());
        let mut cheapest = Cheapest::new(simd, 8 * shortlist.start);
        let entries = (octets[shortlist.clone()].iter())
            .zip(&rates.literal_bits.as_chunks::<8>().0[shortlist.clone()]);
        let states = (self.open[shortlist.clone()].iter_mut())
            .zip(&mut self.errors.as_chunks_mut::<8>().0[shortlist]);
        for ((octet, bits), (open, kept)) in entries.zip(states) {
            let (errors, bits) = (errors_of(octet), f32x8::load_array_ref(simd, bits));
            errors.store_array(kept);
            cheapest.offer(open.advance(at, bits + rates.copy_bits[0], errors).min(bits + errors));
        }
        let (cost, index) = cheapest.best();
        let open = &self.open[index / 8];
        let run = Step { token: Token::Run(index as u8), start: open.starts[index % 8] };
        let literal = Step { token: Token::Literal(index as u8), start: at.column };
        let is_run = open.costs[index % 8] < rates.literal_bits[index] + self.errors[index];
        (cost, std::hint::select_unpredictable(is_run, run, literal))
    }
}

/// Copies from eight distances.
pub(super) struct Copies {
    open: Open,
    distances: [u32; 8],
    codes: [u32; 8],
    bits: [f32; 8],
}

impl Copies {
    /// Copies from the pixels just above, the nearest first.
    pub fn above(stride: u32, rates: &Rates) -> Self {
        let distances = [
            stride,
            stride + 1,
            stride - 1,
            2 * stride,
            2 * stride + 1,
            2 * stride - 1,
            stride + 2,
            stride.saturating_sub(2),
        ];
        let codes: [u32; 8] = std::array::from_fn(|rank| {
            distance_code(rates.packer.written_distance(distances[rank], rank as u32)) as u32
        });
        Self {
            open: Open::CLOSED,
            distances,
            codes,
            bits: codes.map(|code| rates.copy_bits[code as usize]),
        }
    }

    pub fn restart(&mut self) {
        self.open = Open::CLOSED;
    }

    /// Puts a distance in place of the dearest copy, unless it is there already.
    #[inline(always)]
    pub fn admit<S: Simd>(&mut self, simd: S, distance: u32, rates: &Rates) {
        let distances = u32x8::load_array_ref(simd, &self.distances);
        let costs = f32x8::load_array_ref(simd, &self.open.costs);
        let ranked = costs.to_bits() & !7 | u32x8::load_array(simd, [0, 1, 2, 3, 4, 5, 6, 7]);
        let known = distance == 0 || distances.simd_eq(distance).any_true();
        let leaves =
            ranked.simd_eq(std::hint::select_unpredictable(known, u32::MAX, ranked.reduce_max()));
        let code = distance_code(distance);
        let bits = f32x8::splat(simd, rates.copy_bits[code]);
        leaves
            .select(u32x8::splat(simd, code as u32), u32x8::load_array_ref(simd, &self.codes))
            .store_array(&mut self.codes);
        leaves.select(u32x8::splat(simd, distance), distances).store_array(&mut self.distances);
        leaves.select(f32x8::splat(simd, NEVER), costs).store_array(&mut self.open.costs);
        leaves.select(bits, f32x8::load_array_ref(simd, &self.bits)).store_array(&mut self.bits);
    }

    /// Adds the pixel at `position` in the stream, of which only `settled` may be copied.
    #[inline(always)]
    pub fn advance<S: Simd>(
        &mut self,
        simd: S,
        at: Place,
        settled: &[u8],
        position: usize,
        errors: &[f32; MAX_ENTRIES],
    ) -> f32x8<S> {
        let copied = crate::simd::lanes(|slot| {
            let from = position.wrapping_sub(self.distances[slot] as usize);
            settled.get(from).map_or(NEVER, |&index| errors[usize::from(index)])
        });
        self.open.advance(
            at,
            f32x8::load_array_ref(simd, &self.bits),
            f32x8::load_array(simd, copied),
        )
    }

    #[inline(always)]
    pub fn step(&self, slot: usize) -> Step {
        Step {
            token: Token::Copy {
                distance: self.distances[slot % 8],
                code: self.codes[slot % 8] as u8,
            },
            start: self.open.starts[slot % 8],
        }
    }
}
