//! Opens an Ogg Opus file.

use super::head::Head;
use super::libopus::Decoder;
use super::{COMMENTS_SIGNATURE, SAMPLE_RATE_HZ, SIGNATURE};
use crate::Fault;
use crate::audio::AudioFormat;
use crate::audio::block::{Sink, as_block, ogg_channel_order};
use crate::audio::ogg_file::OggFile;
use crate::audio::sound::Sound;
use crate::audio::tags::Tags;

const HEADERS: usize = 2;

pub(in crate::audio) fn read(bytes: &[u8]) -> Result<Sound<'_>, Fault> {
    let file = OggFile::open(bytes)?;
    let head = Head::read(&file.header(0, SIGNATURE)?)?;
    let comments = file.header(1, COMMENTS_SIGNATURE)?;
    let mut tags = Tags::from_comments(&comments[COMMENTS_SIGNATURE.len()..])?;

    let channels = head.mapping.len();
    let mut decoder = Decoder::new(&head)?;
    let first_position = file
        .first_position(HEADERS, |packet| Ok((decoder.decode(packet)?.len() / channels) as u64))?;
    let lead_in_samples = u64::from(head.lead_in_samples);
    let first_heard = first_position.max(0) as u64 + lead_in_samples;
    Ok(Sound {
        format: AudioFormat::Opus,
        sample_rate_hz: SAMPLE_RATE_HZ,
        channels,
        lead_in_samples,
        length_samples: file.last_granule.saturating_sub(first_heard),
        marked: tags.take_mark(),
        tags,
        coded_bytes: file.pages.len() - comments.len(),
        surroundings: [&[], file.trailer],
        decode_all: Box::new(move |sink| decode_all(file, &head, sink)),
    })
}

fn decode_all(file: OggFile, head: &Head, sink: Sink) -> Result<(), Fault> {
    let channels = head.mapping.len();
    let gain = 10_f32.powf(f32::from(head.gain) / 256.0 / 20.0);
    let mut decoder = Decoder::new(head)?;
    let mut planes = vec![Vec::new(); channels];
    for packet in file.sound_packets(HEADERS) {
        let samples = decoder.decode(&packet?.data)?;
        for (channel, &plane) in ogg_channel_order(channels).iter().enumerate() {
            planes[plane].clear();
            planes[plane].extend(samples.chunks_exact(channels).map(|all| all[channel] * gain));
        }
        sink(&as_block(&planes))?;
    }
    Ok(())
}
