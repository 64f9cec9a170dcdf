//! Keeps the mix under full scale by turning it down just before a peak, so that nothing is clipped.

use super::{BLOCK, Block};
use crate::audio::Frame;
use crate::audio::lanes::{Lanes, Line, fours};

const CEILING: f32 = 0.98;
/// Longer than half a period of the lowest note, which would otherwise be reshaped.
const HOLD_S: f32 = 0.03;
const RELEASE_S: f32 = 0.15;

pub struct Limiter {
    /// The block that is held back, and the most gain that it can bear.
    waiting: Option<(Block, f32)>,
    /// At the start of that block.
    gain: f32,
    blocks_per_second: f32,
    held_blocks: f32,
}

impl Limiter {
    pub fn new(sample_rate_hz: u32) -> Self {
        let blocks_per_second = sample_rate_hz as f32 / BLOCK as f32;
        Self { waiting: None, gain: 1.0, blocks_per_second, held_blocks: 0.0 }
    }

    /// Takes a block and writes the one before it, unless there is none.
    pub fn pass(&mut self, block: &Block, out: &mut [Frame; BLOCK]) -> bool {
        let peaks = fours(block.as_flattened())
            .iter()
            .fold(Lanes::ZERO, |peaks, four| peaks.fast_max(Lanes::from(*four).abs()));
        let bearable = CEILING / peaks.to_array().into_iter().fold(CEILING, f32::max);
        let Some(([left, right], bearable_before)) = &mut self.waiting else {
            (self.waiting, self.gain) = (Some((*block, bearable)), bearable);
            return false;
        };
        // The gain is bearable at both ends of a block, and so on the line between them.
        let limit = bearable.min(std::mem::replace(bearable_before, bearable));
        self.held_blocks =
            if limit < self.gain * 1.02 && limit < 1.0 { 0.0 } else { self.held_blocks + 1.0 };
        let is_released = self.held_blocks > HOLD_S * self.blocks_per_second;
        let growth =
            if is_released { 1.0 + 1.0 / (RELEASE_S * self.blocks_per_second) } else { 1.0 };
        let target = (self.gain * growth).min(limit);
        let slope = (target - self.gain) / BLOCK as f32;
        let mut gain = Line::new(self.gain, slope);
        for ((out, left), right) in
            out.as_chunks_mut::<4>().0.iter_mut().zip(fours(left)).zip(fours(right))
        {
            let gain = gain.step();
            let [left, right] = [left, right].map(|side| (Lanes::from(*side) * gain).to_array());
            *out = std::array::from_fn(|frame| [left[frame], right[frame]]);
        }
        [*left, *right] = *block;
        self.gain = target;
        true
    }
}
