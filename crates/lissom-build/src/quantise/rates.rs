//! What the packer will charge for a literal or a copy, judged from the pass before.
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

    /// The number written for a copy from the pixels just above. WebP has short ones for those.
    pub(super) fn written_distance(self, distance: u32, rank: u32) -> u32 {
        if self == Self::Png { distance } else { 2 + rank }
    }
}

/// How many copies used each distance code.
pub(super) type CopyCounts = [f32; DISTANCE_CODES];

/// The symbol for a distance, or in WebP for a length too. Two symbols cover each power of two.
#[inline(always)]
pub(crate) fn distance_code(written_distance: u32) -> usize {
    let offset = written_distance.clamp(1, 1 << 20) - 1;
    let extra_bits = offset.max(2).ilog2() - 1;
    (2 * extra_bits + (offset >> extra_bits)) as usize
}

pub(super) struct Rates {
    pub packer: Packer,
    pub literal_bits: [f32; MAX_ENTRIES],
    /// A copy's whole cost, by distance code.
    pub copy_bits: [f32; DISTANCE_CODES],
}

impl Rates {
    /// Without counts of copies, assumes what is usual.
    pub fn new(task: &Task, entries: &[Entry], copies: Option<&CopyCounts>) -> Self {
        let literals: f32 = entries.iter().map(|entry| entry.literals + 0.5).sum();
        let usual = [0.06 * literals; DISTANCE_CODES];
        let total = literals + copies.map_or(0.3 * literals, |counts| counts.iter().sum());
        let bits = |count: f32| (total / count).log2().clamp(1.0, 15.0);

        // Without indices, a literal in a PNG is at best a copy of one pixel, and rows lie further apart.
        let is_dear = task.in_full_colour && task.packer == Packer::Png;
        let (literal_extra, copy_extra) = if is_dear { (6.0, 3.0) } else { (0.0, 0.0) };
        let mut literal_bits = [0.0; MAX_ENTRIES];
        for (literal_bits, entry) in literal_bits.iter_mut().zip(entries) {
            *literal_bits =
                (LITERAL_BIAS * bits(entry.literals + 0.5) - 0.7).max(0.5) + literal_extra;
        }
        let copy_bits = std::array::from_fn(|code| {
            let extra_bits = (code / 2).saturating_sub(1) as f32;
            let length_bits = if code == 0 { RUN_LENGTH_BITS } else { LENGTH_BITS + copy_extra };
            // A code that went unused must not look so dear that it is never tried again.
            bits(copies.unwrap_or(&usual)[code] + total / 800.0) + extra_bits + length_bits
        });
        Self { packer: task.packer, literal_bits, copy_bits }
    }
}
