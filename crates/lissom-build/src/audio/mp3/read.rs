//! Opens an MP3 file.

use lissom_format::sound::mp3::Mp3File;
use symphonia::core::codecs::audio::AudioCodecParameters;
use symphonia::core::codecs::audio::well_known::CODEC_ID_MP3;

use crate::Fault;
use crate::audio::packet_decoder::PacketDecoder;
use crate::audio::sound::Sound;
use crate::audio::{AudioFormat, id3_tags};

pub(in crate::audio) fn read(bytes: &[u8]) -> Result<Sound<'_>, Fault> {
    let Mp3File { frames, lead_in_samples, length_samples, marked, leading_tags, trailer, .. } =
        Mp3File::open(bytes)?;
    let shape = frames.shape;
    Ok(Sound {
        format: AudioFormat::Mp3,
        sample_rate_hz: shape.sample_rate_hz,
        channels: shape.channels,
        lead_in_samples,
        length_samples,
        tags: id3_tags::read(leading_tags),
        marked,
        coded_bytes: frames.rest.len() - trailer.len(),
        surroundings: [leading_tags, trailer],
        decode_all: Box::new(move |sink| {
            let mut decoder =
                PacketDecoder::new(AudioCodecParameters::new().for_codec(CODEC_ID_MP3))?;
            frames.clone().try_for_each(|frame| decoder.decode(frame, sink))
        }),
    })
}
