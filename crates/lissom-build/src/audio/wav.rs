//! Opens a RIFF WAVE file.

use lissom_format::sound::wav::{Chunks, Codec, Coding, WavFile};
use symphonia::core::audio::Channels;
use symphonia::core::codecs::audio::{AudioCodecParameters, well_known as codecs};

use super::block::Sink;
use super::packet_decoder::PacketDecoder;
use super::sound::Sound;
use super::tags::{COMMON_NAMES, Tags, decode_text};
use super::{AudioFormat, id3_tags};
use crate::Fault;

pub(super) fn read(bytes: &[u8]) -> Result<Sound<'_>, Fault> {
    let file @ WavFile { coding, data, length_samples, .. } = WavFile::open(bytes)?;
    Ok(Sound {
        format: AudioFormat::Wav,
        sample_rate_hz: coding.sample_rate_hz,
        channels: coding.channels,
        lead_in_samples: 0,
        length_samples,
        tags: read_tags(&file),
        marked: false,
        coded_bytes: data.len(),
        surroundings: [&[], &[]],
        decode_all: Box::new(move |sink| decode(&coding, data, sink)),
    })
}

fn read_tags(file: &WavFile) -> Tags {
    let mut tags = file.id3_tag().map(id3_tags::read).unwrap_or_default();
    let mut lists = file.chunks.filter(|(id, _)| id == b"LIST");
    let info = Chunks(lists.find_map(|(_, list)| list.strip_prefix(b"INFO")).unwrap_or_default());
    for (name, _, id) in COMMON_NAMES {
        if let (None, Some(text)) = (tags.get(name), info.body_of(id)) {
            tags.push(name, &decode_text(text));
        }
    }
    if let Some(points) = file.sampler_loop() {
        points.add_to(&mut tags.0);
    }
    tags
}

fn decode(coding: &Coding, data: &[u8], sink: Sink) -> Result<(), Fault> {
    let codec = match coding.codec {
        Codec::U8 => codecs::CODEC_ID_PCM_U8,
        Codec::I16 => codecs::CODEC_ID_PCM_S16LE,
        Codec::I24 => codecs::CODEC_ID_PCM_S24LE,
        Codec::I32 => codecs::CODEC_ID_PCM_S32LE,
        Codec::F32 => codecs::CODEC_ID_PCM_F32LE,
        Codec::F64 => codecs::CODEC_ID_PCM_F64LE,
        Codec::ALaw => codecs::CODEC_ID_PCM_ALAW,
        Codec::MuLaw => codecs::CODEC_ID_PCM_MULAW,
        Codec::MsAdpcm => codecs::CODEC_ID_ADPCM_MS,
        Codec::ImaAdpcm => codecs::CODEC_ID_ADPCM_IMA_WAV,
    };
    let per_packet = coding.samples_in(coding.packet_bytes);
    let mut decoder = PacketDecoder::new(
        AudioCodecParameters::new()
            .for_codec(codec)
            .with_sample_rate(coding.sample_rate_hz)
            .with_channels(Channels::Discrete(coding.channels as u16))
            .with_max_frames_per_packet(per_packet)
            .with_frames_per_block(per_packet),
    )?;
    let mut packets = data.chunks_exact(coding.packet_bytes);
    packets.try_for_each(|packet| decoder.decode(packet, sink))?;
    // The decoders want whole packets; what the filling decodes to is trimmed off later.
    let mut last = packets.remainder().to_vec();
    if coding.samples_in(last.len()) > 0 {
        last.resize(coding.packet_bytes, 0);
        decoder.decode(&last, sink)?;
    }
    Ok(())
}
