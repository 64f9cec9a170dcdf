//! The knobs of a bus or a voice, on their way to where they were turned.

use super::BLOCK;
use crate::audio::link::{Knob, Knobs};

/// What some strips in a row do to a sound.
#[derive(Clone, Copy)]
pub struct Effect {
    /// For the left and the right, at the end of the block.
    pub gains: [f32; 2],
    pub tempo: f32,
    pub rate: f32,
    /// Whether a pause has faded it out.
    pub paused: bool,
}

impl Effect {
    pub const NONE: Self = Self { gains: [1.0; 2], tempo: 1.0, rate: 1.0, paused: false };
}

/// A number that moves evenly to its target, a block at a time.
#[derive(Clone, Copy)]
struct Glide {
    value: f32,
    target: f32,
    step: f32,
    blocks: u32,
}

impl Glide {
    fn at(value: f32) -> Self {
        Self { value, target: value, step: 0.0, blocks: 0 }
    }

    fn turn(&mut self, target: f32, frames: u32) {
        let blocks = frames.div_ceil(BLOCK as u32);
        *self = match blocks {
            0 => Self::at(target),
            _ => Self {
                value: self.value,
                target,
                step: (target - self.value) / blocks as f32,
                blocks,
            },
        };
    }

    #[inline(always)]
    fn advance(&mut self) {
        if self.blocks > 0 {
            self.blocks -= 1;
            self.value = self.target - self.step * self.blocks as f32;
        }
    }
}

pub struct Glides([Glide; Knob::ALL.len()]);

impl Glides {
    pub fn new(knobs: Knobs) -> Self {
        Self(knobs.map(Glide::at))
    }

    pub fn get(&self, knob: Knob) -> f32 {
        self.0[knob as usize].value
    }

    pub fn turn(&mut self, knob: Knob, to: f32, frames: u32) {
        self.0[knob as usize].turn(to, frames);
    }

    /// Moves on by a block, and adds this strip to those above it.
    pub fn advance(&mut self, above: Effect) -> Effect {
        self.0.iter_mut().for_each(Glide::advance);
        let gain = self.get(Knob::Volume) * self.get(Knob::Running) * self.get(Knob::Alive);
        // Panning turns the far side down, and leaves the near side as it is in the centre.
        let side = |away: f32| gain * if away > 0.0 { 1.0 - away } else { 1.0 };
        let pan = self.get(Knob::Pan);
        Effect {
            gains: [above.gains[0] * side(pan), above.gains[1] * side(-pan)],
            tempo: above.tempo * self.get(Knob::Tempo),
            rate: above.rate * self.get(Knob::Rate),
            paused: above.paused || self.get(Knob::Running) == 0.0,
        }
    }
}
