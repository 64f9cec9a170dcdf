//! The step for targets: any sound in the format that a platform plays.

use super::encoder::Recipe;
use super::resample::RateChange;
use super::shrink::shrink_sound;
use super::sound::Sound;
use super::transcode::transcode;
use super::{AudioFacts, AudioFormat, Shrunk, loops, mp3, opus, without_panics};
use crate::Fault;

/// Looser than for a drop-in, because here the source is no fallback.
const MAX_LOUDNESS_CHANGE_DB: f32 = 1.0;

/// The multiples of the stated bitrate to try, until one keeps the loudness. Hiss and clicks can
/// lose it when a low bitrate narrows the band.
const BITRATE_FACTORS: [u32; 3] = [1, 2, 4];

/// The outcome of [`convert`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Converted {
    /// The file in the wanted format.
    pub bytes: Vec<u8>,
    /// Its facts, with length and loop points at its own sample rate.
    pub facts: AudioFacts,
}

/// Encodes a sound as Ogg Opus, MP3 or Ogg Vorbis, whatever that saves.
///
/// Duration and loop points stay, to the nearest sample of the new rate. MP3 is given a third more
/// than `kbps_per_channel`. A source that is in the format `to` already is treated as by
/// [`shrink`](super::shrink()), so it may come back unchanged, and does if it is marked.
///
/// # Errors
///
/// The file is damaged, is empty, holds several streams or passes a limit, or the format `to`
/// cannot keep its channels or its loudness.
pub fn convert(bytes: &[u8], to: AudioFormat, kbps_per_channel: u32) -> Result<Converted, Fault> {
    without_panics(|| {
        let source = Sound::open(bytes)?;
        if source.format != to {
            return change_format(&source, to, kbps_per_channel);
        }
        let bytes = match shrink_sound(&source, bytes.len(), kbps_per_channel)? {
            Shrunk::Replaced(smaller) => smaller,
            Shrunk::Kept(_) => bytes.to_vec(),
        };
        let facts = Sound::open(&bytes)?.facts();
        Ok(Converted { bytes, facts })
    })
}

fn change_format(source: &Sound, to: AudioFormat, kbps: u32) -> Result<Converted, Fault> {
    if source.length_samples == 0 {
        return Err(Fault::Unsupported("a stream with no samples".into()));
    }
    let from_hz = source.sample_rate_hz;
    let to_hz = match to {
        AudioFormat::Opus => opus::SAMPLE_RATE_HZ,
        AudioFormat::Mp3 => mp3::sample_rate_for(from_hz),
        AudioFormat::Vorbis | AudioFormat::Wav => from_hz,
    };
    let change = RateChange { from_hz, to_hz };
    let mut recipe = Recipe {
        format: to,
        sample_rate_hz: to_hz,
        channels: source.channels,
        length_samples: change.apply(source.length_samples).max(1),
        kbps_per_channel: kbps,
        tags: source.tags.for_new_format(),
    };
    loops::rescale(&mut recipe.tags, change);
    for factor in BITRATE_FACTORS {
        recipe.kbps_per_channel = kbps.saturating_mul(factor);
        let result = transcode(source, &recipe)?;
        if result.loudness_change_db.abs() <= MAX_LOUDNESS_CHANGE_DB {
            return Ok(Converted { bytes: result.bytes, facts: result.facts });
        }
    }
    Err(Fault::Unsupported(format!("a sound whose loudness {to} cannot keep")))
}
