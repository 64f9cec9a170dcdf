//! Opens a RIFF WAVE file.

mod chunks;
mod coding;

pub use self::chunks::Chunks;
pub use self::coding::{Codec, Coding};
use super::loops::LoopPoints;
use super::{CUT_SHORT, Flaw, field};

const FILE_HEADER_BYTES: usize = 12;

pub(super) fn is_wav(bytes: &[u8]) -> bool {
    bytes.starts_with(b"RIFF") && field(bytes, 8) == Ok(*b"WAVE")
}

/// A file whose samples are all there.
#[derive(Clone, Copy)]
pub struct WavFile<'a> {
    /// Every chunk.
    pub chunks: Chunks<'a>,
    /// How `data` is to be read.
    pub coding: Coding,
    /// The coded samples.
    pub data: &'a [u8],
    /// In each channel.
    pub length_samples: u64,
}

impl<'a> WavFile<'a> {
    /// Finds the chunks that say what the sound is.
    pub fn open(bytes: &'a [u8]) -> Result<Self, Flaw> {
        // The size in the file header is so often wrong that players ignore it.
        let chunks = Chunks(bytes.get(FILE_HEADER_BYTES..).ok_or(CUT_SHORT)?);
        let coding = Coding::read(chunks.body_of(b"fmt ").ok_or(CUT_SHORT)?)?;
        let data = chunks.body_of(b"data").ok_or(CUT_SHORT)?;
        let stated_samples = chunks.body_of(b"fact").and_then(|fact| number_at(fact, 0));
        let length_samples = coding.length_samples(data.len(), stated_samples);
        Ok(Self { chunks, coding, data, length_samples })
    }

    /// The ID3 tag that some editors add.
    pub fn id3_tag(&self) -> Option<&'a [u8]> {
        self.chunks.body_of(b"id3 ").or_else(|| self.chunks.body_of(b"ID3 "))
    }

    /// The first loop of the `smpl` chunk, which may reach past the sound's end.
    pub fn sampler_loop(&self) -> Option<LoopPoints> {
        let smpl = self.chunks.body_of(b"smpl")?;
        let (count, first, last) =
            (number_at(smpl, 28)?, number_at(smpl, 44)?, number_at(smpl, 48)?);
        (count > 0 && first < last)
            .then_some(LoopPoints { start_sample: first, end_sample: last + 1 })
    }
}

fn number_at(chunk: &[u8], offset: usize) -> Option<u64> {
    field(chunk, offset).ok().map(|number| u32::from_le_bytes(number).into())
}
