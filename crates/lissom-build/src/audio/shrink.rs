//! The drop-in step: the same format at a lower bitrate, when that is worth it.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::encoder::Recipe;
use super::sound::Sound;
use super::tags::Tags;
use super::transcode::transcode;
use super::{AudioFormat, without_panics};
use crate::Fault;

/// A smaller change in level than this goes unnoticed in a mix.
const MAX_LOUDNESS_CHANGE_DB: f32 = 0.5;

/// The outcome of [`shrink`].
#[derive(Clone, Debug, PartialEq)]
pub enum Shrunk {
    /// The new file, at least a quarter smaller than its source.
    Replaced(Vec<u8>),
    /// The source should be used as it is.
    Kept(Kept),
}

/// Why a sound stays as it is. Displays as a sentence for the report.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Kept {
    /// Lissom encoded it, and a second pass would lose more.
    AlreadyMarked,
    /// WAV has no bitrate to lower, and Opus is small already.
    Format(AudioFormat),
    /// Its size and length show that an encode cannot save a quarter, so none was tried.
    BitrateLowAlready {
        /// The average over the coded sound, without headers and tags.
        kbps_per_channel: u32,
    },
    /// The encode saved less than a quarter.
    SavesTooLittle {
        /// Zero if it was no smaller.
        percent: u32,
    },
    /// The encode changed a channel's level.
    LoudnessChanged {
        /// Positive is louder.
        change_db: f32,
    },
    /// An `iTunSMPB` tag tells Apple's decoders where this very encoding starts and ends.
    AppleGaplessTag,
}

impl fmt::Display for Kept {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::AlreadyMarked => write!(f, "Lissom has encoded it already."),
            Self::Format(format) => write!(f, "{format} files are not re-encoded as {format}."),
            Self::BitrateLowAlready { kbps_per_channel } => write!(
                f,
                "At its length and {kbps_per_channel} kbit/s per channel, re-encoding would save \
                 less than a quarter."
            ),
            Self::SavesTooLittle { percent } => {
                write!(f, "Re-encoding saves {percent}%, which is less than a quarter.")
            }
            Self::LoudnessChanged { change_db } => {
                write!(f, "Re-encoding changes its loudness by {change_db:+.1} dB.")
            }
            Self::AppleGaplessTag => write!(f, "Its iTunes gapless tag fits only this encoding."),
        }
    }
}

/// Re-encodes Ogg Vorbis or MP3 in its own format, if that saves a quarter or more.
///
/// Length, sample rate, channels, loudness and tags stay. MP3 is given a third more than
/// `kbps_per_channel`.
///
/// # Errors
///
/// The file is damaged, holds several streams or passes a limit.
pub fn shrink(bytes: &[u8], kbps_per_channel: u32) -> Result<Shrunk, Fault> {
    without_panics(|| shrink_sound(&Sound::open(bytes)?, bytes.len(), kbps_per_channel))
}

pub(super) fn shrink_sound(
    source: &Sound,
    source_bytes: usize,
    kbps_per_channel: u32,
) -> Result<Shrunk, Fault> {
    let recipe = Recipe {
        format: source.format,
        sample_rate_hz: source.sample_rate_hz,
        channels: source.channels,
        length_samples: source.length_samples,
        kbps_per_channel,
        // An MP3's tags lie outside its stream, and are copied with its surroundings.
        tags: if source.format == AudioFormat::Mp3 { Tags::default() } else { source.tags.clone() },
    };
    if let Some(reason) = reason_not_to_try(source, source_bytes, &recipe) {
        return Ok(Shrunk::Kept(reason));
    }
    let result = transcode(source, &recipe)?;
    let [before, after] = source.surroundings;
    let bytes = [before, &result.bytes, after].concat();
    Ok(if !saves_a_quarter(source_bytes, bytes.len()) {
        let percent = source_bytes.saturating_sub(bytes.len()) as u64 * 100 / source_bytes as u64;
        Shrunk::Kept(Kept::SavesTooLittle { percent: percent as u32 })
    } else if result.loudness_change_db.abs() <= MAX_LOUDNESS_CHANGE_DB {
        Shrunk::Replaced(bytes)
    } else {
        Shrunk::Kept(Kept::LoudnessChanged { change_db: result.loudness_change_db })
    })
}

fn reason_not_to_try(source: &Sound, source_bytes: usize, recipe: &Recipe) -> Option<Kept> {
    if source.marked {
        return Some(Kept::AlreadyMarked);
    }
    if matches!(source.format, AudioFormat::Wav | AudioFormat::Opus) {
        return Some(Kept::Format(source.format));
    }
    if source.length_samples == 0 {
        return Some(Kept::SavesTooLittle { percent: 0 });
    }
    let expected_bytes = source_bytes - source.coded_bytes + recipe.expected_coded_bytes();
    if !saves_a_quarter(source_bytes, expected_bytes) {
        let seconds = source.length_samples as f64 / f64::from(source.sample_rate_hz);
        let kbps = source.coded_bytes as f64 * 8.0 / 1000.0 / seconds / source.channels as f64;
        return Some(Kept::BitrateLowAlready { kbps_per_channel: kbps.round() as u32 });
    }
    let tied_to_encoding = source.format == AudioFormat::Mp3 && source.tags.has_apple_gapless();
    tied_to_encoding.then_some(Kept::AppleGaplessTag)
}

fn saves_a_quarter(bytes_before: usize, bytes_after: usize) -> bool {
    bytes_after as u64 * 4 <= bytes_before as u64 * 3
}
