//! Opens an Ogg Opus file.

use lissom_format::sound::ogg::{OggFile, channel_order};
use lissom_format::sound::opus::{
    COMMENTS_SIGNATURE, Decoder, HEADERS, Head, SAMPLE_RATE_HZ, SIGNATURE, samples_in,
};

use crate::Fault;
use crate::audio::AudioFormat;
use crate::audio::block::{Sink, as_block};
use crate::audio::sound::Sound;
use crate::audio::tags::Tags;

pub(in crate::audio) fn read(bytes: &[u8]) -> Result<Sound<'_>, Fault> {
    let file = OggFile::open(bytes)?;
    let head = Head::read(&file.header(0, SIGNATURE)?)?;
    let comments = file.header(1, COMMENTS_SIGNATURE)?;
    let mut tags = Tags::from_comments(&comments[COMMENTS_SIGNATURE.len()..])?;

    let channels = head.mapping.len();
    let first_position = file.first_position(HEADERS, samples_in)?;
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
    let mut decoder = Decoder::new(head)?;
    let mut planes = vec![Vec::new(); channels];
    for packet in file.sound_packets(HEADERS) {
        let samples = decoder.decode(&packet?.data)?;
        for (channel, &plane) in channel_order(channels).iter().enumerate() {
            planes[plane].clear();
            planes[plane].extend(samples.chunks_exact(channels).map(|all| all[channel]));
        }
        sink(&as_block(&planes))?;
    }
    Ok(())
}
