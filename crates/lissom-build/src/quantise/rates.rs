//! What the packer will charge for a literal or a copy, judged from the rows before.
//!
//! DEFLATE (RFC 1951) and lossless WebP (RFC 9649) both write a distance as a Huffman code for its
//! order of magnitude, followed by plain bits.

use super::Task;
use super::palette::{Entry, MAX_ENTRIES};

const DISTANCE_CODES: usize = 40;
/// About what a copy's length takes.
const LENGTH_BITS: f32 = 3.2;
const RUN_LENGTH_BITS: f32 = 2.6;
/// Rare literals are priced above their bits, as each also makes later copies less likely.
const LITERAL_BIAS: f32 = 1.2;
/// How many tokens the pass before counts for, and how many of this one's call for new rates.
const PRIOR_TOKENS: f32 = 500.0;
const REVISION_TOKENS: f32 = 250.0;

/// The lossless format that will store the result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Packer {
    Png,
    Webp,
}

impl Packer {
    /// How far back a copy can reach.
    pub(super) fn window(self) -> usize {
        if self == Self::Png { 32_768 } else { 1_000_000 }
    }

    /// About how many tokens share their codes. WebP's go by likeness, and not by place.
    fn memory_tokens(self) -> f32 {
        if self == Self::Png { 40_000.0 } else { f32::MAX }
    }

    /// The number written for a copy from the pixels just above. WebP has short ones for those.
    pub(super) fn written_distance(self, distance: u32, rank: u32) -> u32 {
        if self == Self::Png { distance } else { 2 + rank }
    }
}

/// The symbol for a distance, or in WebP for a length too. Two symbols cover each power of two.
#[inline(always)]
pub(crate) fn distance_code(written_distance: u32) -> usize {
    let offset = written_distance.clamp(1, 1 << 20) - 1;
    let extra_bits = offset.max(2).ilog2() - 1;
    (2 * extra_bits + (offset >> extra_bits)) as usize
}

/// How many copies used each distance code.
pub(super) type CopyCounts = [f32; DISTANCE_CODES];

/// How often each token was written.
#[derive(Clone, Copy)]
pub(super) struct Tally {
    pub literals: [f32; MAX_ENTRIES],
    pub copies: CopyCounts,
}

impl Tally {
    pub const NONE: Self = Self { literals: [0.0; _], copies: [0.0; _] };

    /// What a pass is expected to write. Without counts of copies, assumes what is usual.
    pub fn expected(entries: &[Entry], copies: Option<CopyCounts>) -> Self {
        let literals = std::array::from_fn(|at| entries.get(at).map_or(0.0, |it| it.literals));
        Self { literals, copies: copies.unwrap_or([0.02 * literals.iter().sum::<f32>(); _]) }
    }

    fn tokens(&self) -> f32 {
        self.literals.iter().chain(&self.copies).sum()
    }

    pub fn plus(mut self, weight: f32, other: &Self) -> Self {
        let add = |sums: &mut [f32], counts: &[f32]| {
            sums.iter_mut().zip(counts).for_each(|(sum, count)| *sum += weight * count);
        };
        add(&mut self.literals, &other.literals);
        add(&mut self.copies, &other.copies);
        self
    }
}

/// Follows what a band writes. A token that is often chosen gets cheaper, and is then chosen more.
pub(super) struct Forecast {
    entries: usize,
    prior: Tally,
    recent: Tally,
    counted: Tally,
}

impl Forecast {
    pub fn new(entries: usize, expected: &Tally) -> Self {
        let prior = Tally::NONE.plus(PRIOR_TOKENS / expected.tokens().max(PRIOR_TOKENS), expected);
        Self { entries, prior, recent: Tally::NONE, counted: Tally::NONE }
    }

    /// Takes in all that the band has written, and says whether the rates have moved.
    pub fn revise(&mut self, packer: Packer, written: &Tally) -> bool {
        let fresh = written.plus(-1.0, &self.counted);
        let is_due = fresh.tokens() > REVISION_TOKENS;
        if is_due {
            self.recent =
                fresh.plus((-fresh.tokens() / packer.memory_tokens()).exp(), &self.recent);
            self.counted = *written;
        }
        is_due
    }

    pub fn rates(&self, task: &Task) -> Rates {
        let counts = self.prior.plus(1.0, &self.recent);
        let total = counts.tokens() + 0.5 * self.entries as f32;
        let bits = |count: f32| (total / count).log2().clamp(1.0, 15.0);

        // Without indices, a literal in a PNG is at best a copy of one pixel, and rows lie further apart.
        let is_dear = task.in_full_colour && task.packer == Packer::Png;
        let (literal_extra, copy_extra) = if is_dear { (6.0, 3.0) } else { (0.0, 0.0) };
        let mut literal_bits = [0.0; MAX_ENTRIES];
        for (literal_bits, count) in literal_bits.iter_mut().zip(&counts.literals[..self.entries]) {
            *literal_bits = (LITERAL_BIAS * bits(count + 0.5) - 0.7).max(0.5) + literal_extra;
        }
        let copy_bits = std::array::from_fn(|code| {
            let extra_bits = (code / 2).saturating_sub(1) as f32;
            let length_bits = if code == 0 { RUN_LENGTH_BITS } else { LENGTH_BITS + copy_extra };
            // A code that went unused must not look so dear that it is never tried again.
            bits(counts.copies[code] + total / 800.0) + extra_bits + length_bits
        });
        Rates { packer: task.packer, literal_bits, copy_bits }
    }
}

pub(super) struct Rates {
    pub packer: Packer,
    pub literal_bits: [f32; MAX_ENTRIES],
    /// A copy's whole cost, by distance code.
    pub copy_bits: [f32; DISTANCE_CODES],
}

#[test]
fn a_forecast_follows_what_was_written_lately() {
    let mut forecast = Forecast::new(2, &Tally::NONE);
    let mut written = Tally::NONE;
    written.literals[0] = 100.0;
    assert!(!forecast.revise(Packer::Png, &written), "too few tokens to go by");
    for entry in [0, 1] {
        written.literals[entry] += 200_000.0;
        assert!(forecast.revise(Packer::Png, &written));
    }
    let [long_ago, lately, ..] = forecast.recent.literals;
    assert!(lately == 200_000.0 && long_ago < lately / 100.0, "{long_ago} and {lately}");
}
