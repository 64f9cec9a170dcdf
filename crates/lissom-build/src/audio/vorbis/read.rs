//! Opens an Ogg Vorbis file.

use symphonia::core::codecs::audio::AudioCodecParameters;
use symphonia::core::codecs::audio::well_known::CODEC_ID_VORBIS;

use super::SIGNATURE;
use crate::Fault;
use crate::audio::AudioFormat;
use crate::audio::ogg_file::OggFile;
use crate::audio::packet_decoder::PacketDecoder;
use crate::audio::sound::{Sound, check_shape, field};
use crate::audio::tags::Tags;

const HEADERS: usize = 3;
const COMMENTS_SIGNATURE: &[u8] = b"\x03vorbis";
const SETUP_SIGNATURE: &[u8] = b"\x05vorbis";

pub(in crate::audio) fn read(bytes: &[u8]) -> Result<Sound<'_>, Fault> {
    let file = OggFile::open(bytes)?;
    let identity = file.header(0, SIGNATURE)?;
    let comments = file.header(1, COMMENTS_SIGNATURE)?;
    let setup = file.header(2, SETUP_SIGNATURE)?;

    let channels = usize::from(u8::from_le_bytes(field(&identity, 11)?));
    let sample_rate_hz = u32::from_le_bytes(field(&identity, 12)?);
    check_shape(sample_rate_hz, channels)?;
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
    file.first_position(HEADERS, |packet| {
        let mut samples = 0;
        decoder.decode(packet, &mut |block| {
            samples = block[0].len() as u64;
            Ok(())
        })?;
        Ok(samples)
    })
}
