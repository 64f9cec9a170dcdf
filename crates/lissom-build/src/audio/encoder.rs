//! What the three encoders have in common.

use std::fmt::Display;

use super::block::Block;
use super::tags::Tags;
use super::{AudioFormat, KBPS_PER_CHANNEL_RANGE, mp3, opus, vorbis};
use crate::Fault;

/// The file to make.
pub(super) struct Recipe {
    pub format: AudioFormat,
    pub sample_rate_hz: u32,
    pub channels: usize,
    pub length_samples: u64,
    pub kbps_per_channel: u32,
    pub tags: Tags,
}

/// Takes a recipe's `length_samples` and makes a marked file of them.
pub(super) trait Encoder {
    fn write(&mut self, block: Block) -> Result<(), Fault>;
    fn finish(self: Box<Self>) -> Result<Vec<u8>, Fault>;
}

impl Recipe {
    /// The average bitrate to aim for, over all channels.
    pub fn total_kbps(&self) -> u32 {
        let (least, most) = KBPS_PER_CHANNEL_RANGE.into_inner();
        let stated = self.kbps_per_channel.clamp(least, most) * self.channels as u32;
        match self.format {
            // The older codec needs more bits to keep the same band.
            AudioFormat::Mp3 => stated * 4 / 3,
            _ => stated,
        }
    }

    /// The size of the sound at that bitrate, without headers and tags.
    pub fn expected_coded_bytes(&self) -> usize {
        let bytes_per_second = u64::from(self.total_kbps()) * 1000 / 8;
        (bytes_per_second * self.length_samples / u64::from(self.sample_rate_hz)) as usize
    }

    pub fn encoder(&self) -> Result<Box<dyn Encoder>, Fault> {
        Ok(match self.format {
            AudioFormat::Vorbis => Box::new(vorbis::VorbisEncoder::new(self)?),
            AudioFormat::Opus => Box::new(opus::OpusEncoder::new(self)?),
            AudioFormat::Mp3 => Box::new(mp3::Mp3Encoder::new(self)?),
            AudioFormat::Wav => return Err(Fault::Unsupported("WAV as its output format".into())),
        })
    }
}

/// Wraps an encoder's complaint.
pub(super) fn refused(cause: impl Display) -> Fault {
    Fault::Unsupported(format!("something that the encoder refuses ({cause})"))
}
