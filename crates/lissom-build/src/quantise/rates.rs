//! What DEFLATE will charge for a literal or a copy (RFC 1951), judged from the pass before.

use super::palette::{Entry, MAX_ENTRIES};
use crate::tune;

/// How far back a copy can reach.
pub(super) const WINDOW: usize = 32768;
const DISTANCE_CODES: usize = 30;

/// The lossless format that will store the result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Packer {
    Png,
    Webp,
}

/// How many copies used each distance code.
pub(super) type CopyCounts = [f32; DISTANCE_CODES];

#[inline(always)]
pub(super) fn distance_code(distance: u32) -> usize {
    let offset = distance.clamp(1, WINDOW as u32) - 1;
    let extra_bits = offset.max(2).ilog2() - 1;
    (2 * extra_bits + (offset >> extra_bits)) as usize
}

pub(super) struct Rates {
    pub literal_bits: [f32; MAX_ENTRIES],
    /// A copy's whole cost, by distance code.
    pub copy_bits: [f32; DISTANCE_CODES],
}

impl Rates {
    /// Without counts of copies, assumes what is usual.
    pub fn new(entries: &[Entry], copies: Option<&CopyCounts>) -> Self {
        let literals: f32 = entries.iter().map(|entry| entry.literals + 0.5).sum();
        let usual = [literals * tune!("usual", 0.06); DISTANCE_CODES];
        let total = literals
            + copies.map_or(literals * tune!("usualtotal", 0.3), |counts| counts.iter().sum());
        let bits = |count: f32| (total / count).log2().clamp(1.0, 15.0);

        let mut literal_bits = [0.0; MAX_ENTRIES];
        for (literal_bits, entry) in literal_bits.iter_mut().zip(entries) {
            *literal_bits = bits(entry.literals + 0.5);
        }
        let copy_bits = std::array::from_fn(|code| {
            let extra_bits = (code / 2).saturating_sub(1) as f32;
            bits(copies.unwrap_or(&usual)[code] + tune!("copyprior", 0.00125) * total)
                + extra_bits
                + if code == 0 { tune!("runlen", 3.0) } else { tune!("len", 3.0) }
        });
        Self { literal_bits, copy_bits }
    }
}
