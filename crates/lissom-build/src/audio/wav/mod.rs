//! Opens a RIFF WAVE file.

mod chunks;
mod coding;

use self::chunks::Chunks;
use self::coding::Coding;
use super::sound::{Sound, cut_short, field};
use super::tags::{COMMON_NAMES, Tags, decode_text};
use super::{AudioFormat, LoopPoints, id3_tags, loops};
use crate::Fault;

const FILE_HEADER_BYTES: usize = 12;

pub(super) fn is_wav(bytes: &[u8]) -> bool {
    bytes.starts_with(b"RIFF") && field(bytes, 8) == Ok(*b"WAVE")
}

pub(super) fn read(bytes: &[u8]) -> Result<Sound<'_>, Fault> {
    // The size in the file header is so often wrong that players ignore it.
    let chunks = Chunks(&bytes[FILE_HEADER_BYTES..]);
    let coding = Coding::read(chunks.body_of(b"fmt ").ok_or_else(cut_short)?)?;
    let data = chunks.body_of(b"data").ok_or_else(cut_short)?;
    let stated_samples = chunks.body_of(b"fact").and_then(|fact| number_at(fact, 0));
    Ok(Sound {
        format: AudioFormat::Wav,
        sample_rate_hz: coding.sample_rate_hz,
        channels: coding.channels,
        lead_in_samples: 0,
        length_samples: coding.length_samples(data.len(), stated_samples),
        tags: read_tags(chunks),
        marked: false,
        coded_bytes: data.len(),
        surroundings: [&[], &[]],
        decode_all: Box::new(move |sink| coding.decode(data, sink)),
    })
}

fn read_tags(chunks: Chunks) -> Tags {
    let id3_chunk = chunks.body_of(b"id3 ").or_else(|| chunks.body_of(b"ID3 "));
    let mut tags = id3_chunk.map(id3_tags::read).unwrap_or_default();
    let mut lists = chunks.filter(|(id, _)| id == b"LIST");
    let info = Chunks(lists.find_map(|(_, list)| list.strip_prefix(b"INFO")).unwrap_or_default());
    for (name, _, id) in COMMON_NAMES {
        if let (None, Some(text)) = (tags.get(name), info.body_of(id)) {
            tags.push(name, &decode_text(text));
        }
    }
    if let Some(points) = chunks.body_of(b"smpl").and_then(first_sampler_loop) {
        loops::add(&mut tags, points);
    }
    tags
}

fn first_sampler_loop(smpl: &[u8]) -> Option<LoopPoints> {
    let (count, first, last) = (number_at(smpl, 28)?, number_at(smpl, 44)?, number_at(smpl, 48)?);
    (count > 0 && first < last).then_some(LoopPoints { start_sample: first, end_sample: last + 1 })
}

fn number_at(chunk: &[u8], offset: usize) -> Option<u64> {
    field(chunk, offset).ok().map(|number| u32::from_le_bytes(number).into())
}
