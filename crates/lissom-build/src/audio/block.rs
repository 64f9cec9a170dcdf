//! The short runs of samples that pass from decoders to encoders.

use std::ops::Range;

use crate::Fault;

/// One slice per channel, all of one length, in WAV's channel order. Full scale is ±1, and samples
/// may exceed it.
pub(super) type Block<'a> = &'a [&'a [f32]];

/// Receives a sound block by block.
pub(super) type Sink<'a> = &'a mut dyn FnMut(Block) -> Result<(), Fault>;

/// Borrows owned channels as a block.
pub(super) fn as_block(planes: &[Vec<f32>]) -> Vec<&[f32]> {
    planes.iter().map(Vec::as_slice).collect()
}

/// Cuts off the samples that a codec or a filter adds before and after a sound.
pub(super) struct Trim {
    kept: Range<u64>,
    position: u64,
}

impl Trim {
    pub fn new(lead_in_samples: u64, length_samples: u64) -> Self {
        Self { kept: lead_in_samples..lead_in_samples + length_samples, position: 0 }
    }

    /// Hands on the part of `block` that belongs to the sound, and never an empty block.
    pub fn pass(&mut self, block: Block, sink: Sink) -> Result<(), Fault> {
        let (first, last) = (self.position, self.position + block[0].len() as u64);
        self.position = last;
        let offset = |position: u64| (position.clamp(first, last) - first) as usize;
        let part = offset(self.kept.start)..offset(self.kept.end);
        if part.is_empty() {
            return Ok(());
        }
        sink(&block.iter().map(|plane| &plane[part.clone()]).collect::<Vec<_>>())
    }

    /// How many samples have come after the sound's end, or `None` until it is complete.
    pub fn surplus_samples(&self) -> Option<u64> {
        self.position.checked_sub(self.kept.end)
    }
}
