//! Loop points, as the tags of RPG Maker, SDL_mixer and their followers state them.

use serde::{Deserialize, Serialize};

/// The part of a sound that repeats, in samples at the file's own rate.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct LoopPoints {
    /// The first sample of the loop.
    pub start_sample: u64,
    /// The first sample after the loop; never beyond the sound's length.
    pub end_sample: u64,
}

/// A tag that says something of a loop.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum LoopTag {
    /// `LOOPSTART`.
    Start,
    /// `LOOPEND`.
    End,
    /// `LOOPLENGTH`.
    Length,
}

impl LoopTag {
    /// The tag with this name, in any case, with or without a mark between the words.
    pub fn named(name: &str) -> Option<Self> {
        let letters = name.bytes().filter(|letter| !b"_-".contains(letter));
        match &letters.map(|letter| letter.to_ascii_uppercase()).collect::<Vec<_>>()[..] {
            b"LOOPSTART" => Some(Self::Start),
            b"LOOPEND" => Some(Self::End),
            b"LOOPLENGTH" => Some(Self::Length),
            _ => None,
        }
    }

    /// Its value among some names and values, which may state a count or a time.
    pub fn samples(self, tags: &[(String, String)], sample_rate_hz: u32) -> Option<u64> {
        let (_, value) = tags.iter().find(|(name, _)| Self::named(name) == Some(self))?;
        parse_samples(value).or_else(|| {
            parse_seconds(value)
                .map(|seconds| (seconds * f64::from(sample_rate_hz)).round().min(1e18) as u64)
        })
    }
}

impl LoopPoints {
    /// The loop that `tags` state, unless it is empty or starts after the sound has ended.
    pub fn find(
        tags: &[(String, String)],
        sample_rate_hz: u32,
        length_samples: u64,
    ) -> Option<Self> {
        let [start, end, length] = [LoopTag::Start, LoopTag::End, LoopTag::Length]
            .map(|tag| tag.samples(tags, sample_rate_hz));
        start.or(end).or(length)?;
        let start_sample = start.unwrap_or(0);
        // Players take a length or an end of zero to mean the end of the file.
        let by_length = length.filter(|&n| n > 0).map(|n| start_sample.saturating_add(n));
        let stated_end = by_length.or(end.filter(|&n| n > 0));
        let end_sample = stated_end.map_or(length_samples, |end| end.min(length_samples));
        (start_sample < end_sample).then_some(Self { start_sample, end_sample })
    }

    /// States these points in `tags`, unless they state a loop already.
    pub fn add_to(self, tags: &mut Vec<(String, String)>) {
        if tags.iter().all(|(name, _)| LoopTag::named(name).is_none()) {
            tags.push(("LOOPSTART".into(), self.start_sample.to_string()));
            tags.push(("LOOPLENGTH".into(), (self.end_sample - self.start_sample).to_string()));
        }
    }
}

/// The value of a tag that counts samples.
pub fn parse_samples(value: &str) -> Option<u64> {
    value.trim().parse().ok()
}

/// Reads `12.5`, `1:02.5` or `1:00:02.5`. The standard parser's tables would outweigh this module.
fn parse_seconds(value: &str) -> Option<f64> {
    let digit = |letter: char| letter.to_digit(10).map(f64::from);
    value.trim().split(':').try_fold(0.0, |larger_units, part| {
        let (whole, fraction) = part.split_once('.').unwrap_or((part, ""));
        let units = whole.chars().try_fold(0.0, |sum, next| Some(sum * 10.0 + digit(next)?))?;
        let rest =
            fraction.chars().try_rfold(0.0, |sum, next| Some((sum + digit(next)?) / 10.0))?;
        (!part.is_empty()).then_some(larger_units * 60.0 + units + rest)
    })
}
