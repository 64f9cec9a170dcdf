//! Carries loop points over to a new sample rate.

use lissom_format::sound::loops::{LoopTag, parse_samples};

use super::resample::RateChange;
use super::tags::Tags;

/// Rewrites loop tags that count samples for a new rate. Those that state a time stay true.
pub(super) fn rescale(tags: &mut Tags, change: RateChange) {
    let start = LoopTag::Start.samples(&tags.0, change.from_hz).unwrap_or(0);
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
