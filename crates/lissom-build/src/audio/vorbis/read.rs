//! Opens an Ogg Vorbis file.

use lissom_format::sound::Flaw;
use lissom_format::sound::ogg::OggFile;
use lissom_format::sound::vorbis::{COMMENTS_SIGNATURE, HEADERS, Headers};
use symphonia::core::codecs::audio::AudioCodecParameters;
use symphonia::core::codecs::audio::well_known::CODEC_ID_VORBIS;

use crate::Fault;
use crate::audio::AudioFormat;
use crate::audio::packet_decoder::PacketDecoder;
use crate::audio::sound::Sound;
use crate::audio::tags::Tags;

pub(in crate::audio) fn read(bytes: &[u8]) -> Result<Sound<'_>, Fault> {
    let file = OggFile::open(bytes)?;
    let Headers { sample_rate_hz, channels, identity, comments, setup } = Headers::read(file)?;
    let mut tags = Tags::from_comments(&comments[COMMENTS_SIGNATURE.len()..])?;
    let coded_bytes = file.pages.len() - identity.len() - comments.len() - setup.len();

    let mut codec = AudioCodecParameters::new();
    codec.for_codec(CODEC_ID_VORBIS).with_extra_data([identity, setup].concat().into());
    let first_position = first_position(file, &codec)?;
    Ok(Sound {
        format: AudioFormat::Vorbis,
        sample_rate_hz,
        channels,
        lead_in_samples: first_position.min(0).unsigned_abs(),
        length_samples: file.last_granule.saturating_sub(first_position.max(0) as u64),
        marked: tags.take_mark(),
        tags,
        coded_bytes,
        surroundings: [&[], file.trailer],
        decode_all: Box::new(move |sink| {
            let mut decoder = PacketDecoder::new(&codec)?;
            file.sound_packets(HEADERS).try_for_each(|packet| decoder.decode(&packet?.data, sink))
        }),
    })
}

/// Only a decoder that has read the set-up header can tell how long a packet is.
fn first_position(file: OggFile, codec: &AudioCodecParameters) -> Result<i64, Fault> {
    let mut decoder = PacketDecoder::new(codec)?;
    Ok(file.first_position(HEADERS, |packet| {
        let mut samples = 0;
        decoder
            .decode(packet, &mut |block| {
                samples = block[0].len() as u64;
                Ok(())
            })
            .or(Err(Flaw::Damaged("a Vorbis packet is garbled")))?;
        Ok(samples)
    })?)
}
