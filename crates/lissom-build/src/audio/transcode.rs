//! Streams a sound through an encoder, then decodes the result to see what came of it.

use super::encoder::{Recipe, refused};
use super::loudness::LoudnessMeter;
use super::sound::Sound;
use super::{AudioFacts, resample};
use crate::Fault;

/// 24 dB above full scale. Loud masters stay well below it, and LAME aborts the process on samples
/// that are huge or not numbers.
const MAX_SAMPLE: f32 = 16.0;

/// A new file that decodes to its recipe's length, rate and channels.
pub(super) struct Transcoded {
    pub bytes: Vec<u8>,
    pub facts: AudioFacts,
    pub loudness_change_db: f32,
}

pub(super) fn transcode(source: &Sound, recipe: &Recipe) -> Result<Transcoded, Fault> {
    let mut encoder = recipe.encoder()?;
    let mut before = LoudnessMeter::new(recipe.sample_rate_hz, recipe.channels);
    resample::decode_at(source, recipe.sample_rate_hz, recipe.length_samples, &mut |block| {
        if !block.iter().all(|plane| is_in_range(plane)) {
            return Err(Fault::damaged("it has samples far beyond full scale"));
        }
        before.add(block);
        encoder.write(block)
    })?;
    let bytes = encoder.finish()?;
    let (facts, after) = measure(&bytes, recipe).ok_or_else(|| {
        refused(format_args!("as {} it does not decode to the same length", recipe.format))
    })?;
    Ok(Transcoded { bytes, facts, loudness_change_db: after.change_db(&before) })
}

fn is_in_range(samples: &[f32]) -> bool {
    // Without an early exit the compiler can vectorise this.
    samples.iter().fold(true, |fine, sample| fine & (sample.abs() <= MAX_SAMPLE))
}

/// Decodes a new file in full. `None` if it is not what the recipe asked for.
fn measure(bytes: &[u8], recipe: &Recipe) -> Option<(AudioFacts, LoudnessMeter)> {
    let result = Sound::open(bytes).ok()?;
    let as_asked = result.sample_rate_hz == recipe.sample_rate_hz
        && result.channels == recipe.channels
        && result.length_samples == recipe.length_samples;
    let mut meter = LoudnessMeter::new(result.sample_rate_hz, result.channels);
    let decoded = result.decode(&mut |block| {
        meter.add(block);
        Ok(())
    });
    (as_asked && decoded.is_ok()).then(|| (result.facts(), meter))
}
