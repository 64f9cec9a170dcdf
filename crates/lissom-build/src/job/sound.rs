//! Decides between a sound as it is, encoded again, and in another format.

use super::{Made, Product, Verdict};
use crate::audio::{self, AudioFormat, Shrunk};

pub(super) fn encode(bytes: &[u8], playable: &[AudioFormat], kbps_per_channel: u32) -> Product {
    let facts = audio::facts(bytes)?;
    let kept = |verdict| (Made { sound: Some(facts), ..Made::new(verdict, None) }, Vec::new());
    let replaced = |facts: audio::AudioFacts, bytes| {
        let verdict = Verdict::Sound { format: facts.format, kbps_per_channel };
        (Made { sound: Some(facts), ..Made::new(verdict, Some(facts.format.extension())) }, bytes)
    };
    let plays = playable.contains(&facts.format);
    match playable.first() {
        Some(&best)
            if best != facts.format && !(plays && (facts.marked || facts.length_samples == 0)) =>
        {
            let converted = audio::convert(bytes, best, kbps_per_channel)?;
            let worth_the_loss = converted.bytes.len() * 4 <= bytes.len() * 3;
            Ok(if worth_the_loss || !plays {
                replaced(converted.facts, converted.bytes)
            } else {
                kept(Verdict::AlreadySmallest(None))
            })
        }
        _ => Ok(match audio::shrink(bytes, kbps_per_channel)? {
            Shrunk::Replaced(bytes) => replaced(facts, bytes),
            Shrunk::Kept(why) => kept(Verdict::SoundKept(why)),
        }),
    }
}
