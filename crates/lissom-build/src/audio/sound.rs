//! A sound file whose headers have been read and checked, in any format.

use lissom_format::sound::MAX_PADDING_SAMPLES;
use serde::{Deserialize, Serialize};

use super::block::{Sink, Trim};
use super::tags::Tags;
use super::{AudioFormat, LoopPoints, mp3, opus, sniff, vorbis, wav, without_panics};
use crate::Fault;

/// Silence compresses to almost nothing, so a small file could otherwise take days to encode.
const MAX_HOURS: u64 = 4;

/// What a game needs to know about a sound file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct AudioFacts {
    /// The file's format.
    pub format: AudioFormat,
    /// The rate that it decodes at; always 48,000 for Opus.
    pub sample_rate_hz: u32,
    /// From 1 to 8.
    pub channels: u8,
    /// Samples per channel, without the encoder's delay and padding.
    pub length_samples: u64,
    /// From loop tags, or from a WAV file's `smpl` chunk.
    pub loop_points: Option<LoopPoints>,
    /// Whether Lissom encoded the file.
    pub marked: bool,
}

/// Reads a sound's facts from its headers and framing, without decoding it all.
///
/// # Errors
///
/// The file is not a sound, is cut short, holds several streams or passes a limit.
pub fn facts(bytes: &[u8]) -> Result<AudioFacts, Fault> {
    without_panics(|| Ok(Sound::open(bytes)?.facts()))
}

/// Decodes a stream from its start, delay and padding included.
pub(super) type DecodeAll<'a> = Box<dyn Fn(Sink) -> Result<(), Fault> + 'a>;

/// What every format's reader yields.
pub(super) struct Sound<'a> {
    pub format: AudioFormat,
    pub sample_rate_hz: u32,
    pub channels: usize,
    /// What the decoder puts out before the sound begins.
    pub lead_in_samples: u64,
    pub length_samples: u64,
    pub tags: Tags,
    pub marked: bool,
    /// The part of the file that grows with the bitrate.
    pub coded_bytes: usize,
    /// The bytes before and after the stream, such as ID3 tags.
    pub surroundings: [&'a [u8]; 2],
    pub decode_all: DecodeAll<'a>,
}

impl<'a> Sound<'a> {
    pub fn open(bytes: &'a [u8]) -> Result<Self, Fault> {
        let sound = match sniff(bytes) {
            Some(AudioFormat::Vorbis) => vorbis::read(bytes),
            Some(AudioFormat::Opus) => opus::read(bytes),
            Some(AudioFormat::Mp3) => mp3::read(bytes),
            Some(AudioFormat::Wav) => wav::read(bytes),
            None => Err(Fault::damaged("it is not Ogg Vorbis, Ogg Opus, MP3 or WAV")),
        }?;
        if sound.length_samples > MAX_HOURS * 3600 * u64::from(sound.sample_rate_hz) {
            return Err(Fault::TooLarge(format!("it plays for more than {MAX_HOURS} hours")));
        }
        Ok(sound)
    }

    pub fn facts(&self) -> AudioFacts {
        AudioFacts {
            format: self.format,
            sample_rate_hz: self.sample_rate_hz,
            channels: self.channels as u8,
            length_samples: self.length_samples,
            loop_points: LoopPoints::find(&self.tags.0, self.sample_rate_hz, self.length_samples),
            marked: self.marked,
        }
    }

    /// Gives `sink` exactly `length_samples`, or fails.
    pub fn decode(&self, sink: Sink) -> Result<(), Fault> {
        let mut trim = Trim::new(self.lead_in_samples, self.length_samples);
        (self.decode_all)(&mut |block| trim.pass(block, sink))?;
        match trim.surplus_samples() {
            Some(0..=MAX_PADDING_SAMPLES) => Ok(()),
            _ => Err(Fault::damaged("its length is not the one that it states")),
        }
    }
}
