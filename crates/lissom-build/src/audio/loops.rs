//! Loop points, as the tags of RPG Maker, SDL_mixer and their followers state them.

use serde::{Deserialize, Serialize};

use super::resample::RateChange;
use super::tags::Tags;

/// The part of a sound that repeats, in samples at the file's own rate.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct LoopPoints {
    /// The first sample of the loop.
    pub start_sample: u64,
    /// The first sample after the loop; never beyond the sound's length.
    pub end_sample: u64,
}

#[derive(Clone, Copy, PartialEq)]
enum LoopTag {
    Start,
    End,
    Length,
}

impl LoopTag {
    fn named(name: &str) -> Option<Self> {
        match name.replace(['_', '-'], "").to_ascii_uppercase().as_str() {
            "LOOPSTART" => Some(Self::Start),
            "LOOPEND" => Some(Self::End),
            "LOOPLENGTH" => Some(Self::Length),
            _ => None,
        }
    }

    fn samples(self, tags: &Tags, sample_rate_hz: u32) -> Option<u64> {
        let (_, value) = tags.0.iter().find(|(name, _)| Self::named(name) == Some(self))?;
        parse_samples(value).or_else(|| {
            parse_seconds(value).map(|seconds| (seconds * f64::from(sample_rate_hz)).round() as u64)
        })
    }
}

/// The loop that `tags` state, unless it is empty or starts after the sound has ended.
pub(super) fn find(tags: &Tags, sample_rate_hz: u32, length_samples: u64) -> Option<LoopPoints> {
    let [start, end, length] = [LoopTag::Start, LoopTag::End, LoopTag::Length]
        .map(|tag| tag.samples(tags, sample_rate_hz));
    start.or(end).or(length)?;
    let start_sample = start.unwrap_or(0);
    // Players take a length or an end of zero to mean the end of the file.
    let by_length = length.filter(|&n| n > 0).map(|n| start_sample.saturating_add(n));
    let stated_end = by_length.or(end.filter(|&n| n > 0));
    let end_sample = stated_end.map_or(length_samples, |end| end.min(length_samples));
    (start_sample < end_sample).then_some(LoopPoints { start_sample, end_sample })
}

/// States `points` in `tags`, unless they state a loop already.
pub(super) fn add(tags: &mut Tags, points: LoopPoints) {
    if tags.0.iter().all(|(name, _)| LoopTag::named(name).is_none()) {
        tags.push("LOOPSTART", &points.start_sample.to_string());
        tags.push("LOOPLENGTH", &(points.end_sample - points.start_sample).to_string());
    }
}

/// Rewrites loop tags that count samples for a new rate. Those that state a time stay true.
pub(super) fn rescale(tags: &mut Tags, change: RateChange) {
    let start = LoopTag::Start.samples(tags, change.from_hz).unwrap_or(0);
    for (name, value) in &mut tags.0 {
        let (Some(tag), Some(samples)) = (LoopTag::named(name), parse_samples(value)) else {
            continue;
        };
        // A length is rescaled by its two ends, so that rounding cannot carry it past the sound's.
        let origin = if tag == LoopTag::Length { start } else { 0 };
        let rescaled = change.apply(origin.saturating_add(samples)) - change.apply(origin);
        *value = rescaled.to_string();
    }
}

fn parse_samples(value: &str) -> Option<u64> {
    value.trim().parse().ok()
}

/// Reads `12.5`, `1:02.5` or `1:00:02.5`.
fn parse_seconds(value: &str) -> Option<f64> {
    value.trim().split(':').try_fold(0.0, |larger_units, part| {
        let units = part.parse::<f64>().ok().filter(|units| units.is_finite() && *units >= 0.0)?;
        Some(larger_units * 60.0 + units)
    })
}
