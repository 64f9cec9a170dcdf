//! Makes sound files as other programs would, with none of the code under test.

use std::num::NonZero;

use id3::TagLike;
use mp3lame_encoder::{Bitrate, Builder, DualPcm, FlushGap, Quality};
use vorbis_rs::{VorbisBitrateManagementStrategy, VorbisEncoderBuilder};

use super::signal::Signal;

/// Ogg Vorbis at the highest quality. The signal's channels are taken to be in Vorbis's order.
pub fn vorbis(signal: &Signal, tags: &[(&str, &str)]) -> Vec<u8> {
    vorbis_with_serial(signal, tags, 7)
}

pub fn vorbis_with_serial(signal: &Signal, tags: &[(&str, &str)], serial: i32) -> Vec<u8> {
    let rate = NonZero::new(signal.rate_hz).unwrap();
    let channels = NonZero::new(signal.planes.len() as u8).unwrap();
    let best = VorbisBitrateManagementStrategy::QualityVbr { target_quality: 1.0 };
    let mut builder = VorbisEncoderBuilder::new_with_serial(rate, channels, Vec::new(), serial);
    builder.bitrate_management_strategy(best).comment_tags(tags.iter().copied()).unwrap();
    let mut encoder = builder.build().unwrap();
    encoder.encode_audio_block(&signal.planes).unwrap();
    encoder.finish().unwrap()
}

/// An Ogg file's pages.
pub fn pages(mut ogg: &[u8]) -> Vec<&[u8]> {
    let next_page = || {
        let segments = ogg.get(27..27 + usize::from(*ogg.get(26)?))?;
        let body: usize = segments.iter().map(|&size| usize::from(size)).sum();
        ogg.split_off(..27 + segments.len() + body)
    };
    std::iter::from_fn(next_page).collect()
}

/// An Ogg file with every position after the headers moved.
pub fn with_positions_moved(ogg: &[u8], by_samples: i64) -> Vec<u8> {
    use ogg::PacketWriteEndInfo::{EndPage, EndStream, NormalPacket};
    let mut reader = ogg::PacketReader::new(std::io::Cursor::new(ogg));
    let mut writer = ogg::PacketWriter::new(Vec::new());
    while let Some(packet) = reader.read_packet().unwrap() {
        let after = match (packet.last_in_stream(), packet.last_in_page()) {
            (true, _) => EndStream,
            (_, true) => EndPage,
            _ => NormalPacket,
        };
        let position = match packet.absgp_page() {
            0 => 0,
            position => position.saturating_add_signed(by_samples),
        };
        writer.write_packet(packet.data, 7, after, position).unwrap();
    }
    writer.into_inner()
}

/// MP3 at the highest constant bitrate, with a LAME header.
pub fn mp3(signal: &Signal) -> Vec<u8> {
    let (header, frames) = mp3_header_and_frames(signal, Bitrate::Kbps320);
    [header, frames].concat()
}

pub fn mp3_header_and_frames(signal: &Signal, bitrate: Bitrate) -> (Vec<u8>, Vec<u8>) {
    let mut builder = Builder::new().unwrap();
    builder.set_num_channels(signal.planes.len() as u8).unwrap();
    builder.set_sample_rate(signal.rate_hz).unwrap();
    builder.set_output_sample_rate(NonZero::new(signal.rate_hz)).unwrap();
    builder.set_brate(bitrate).unwrap();
    builder.set_quality(Quality::Ok).unwrap();
    let mut encoder = builder.build().unwrap();
    let (mut header, mut frames) = (Vec::with_capacity(2048), Vec::with_capacity(1 << 20));
    let samples = DualPcm { left: &signal.planes[0], right: signal.planes.last().unwrap() };
    encoder.encode_to_vec(samples, &mut frames).unwrap();
    encoder.flush_to_vec::<FlushGap>(&mut frames).unwrap();
    // At a low bitrate a frame has no room for the header, which then stays empty.
    encoder.lame_tag_encode_to_vec(&mut header);
    let frames = frames.split_off(header.len());
    (header, frames)
}

/// An ID3v2.3 tag of `TXXX` frames.
pub fn id3_tag(tags: &[(&str, &str)]) -> Vec<u8> {
    let mut tag = id3::Tag::new();
    for &(name, value) in tags {
        tag.add_frame(id3::frame::ExtendedText { description: name.into(), value: value.into() });
    }
    let mut bytes = Vec::new();
    tag.write_to(&mut bytes, id3::Version::Id3v23).unwrap();
    bytes
}

/// A WAV file of 32-bit floats.
pub fn wav(signal: &Signal) -> Vec<u8> {
    riff(&float_chunks(signal))
}

pub fn float_chunks(signal: &Signal) -> Vec<Vec<u8>> {
    let data: Vec<u8> = signal.interleaved().flat_map(f32::to_le_bytes).collect();
    vec![fmt_chunk(signal, 3, 32, 4 * signal.planes.len() as u16), chunk(b"data", &data)]
}

pub fn riff(chunks: &[Vec<u8>]) -> Vec<u8> {
    chunk(b"RIFF", &[b"WAVE", &chunks.concat()[..]].concat())
}

/// A chunk, without the spare byte that should follow one of odd size.
pub fn chunk(id: &[u8; 4], body: &[u8]) -> Vec<u8> {
    [id, &(body.len() as u32).to_le_bytes(), body].concat()
}

pub fn fmt_chunk(signal: &Signal, kind: u16, bits: u16, block_bytes: u16) -> Vec<u8> {
    let shorts = |pair: [u16; 2]| pair.map(u16::to_le_bytes).concat();
    let rates = [signal.rate_hz, 0].map(u32::to_le_bytes).concat();
    let channels = signal.planes.len() as u16;
    chunk(b"fmt ", &[shorts([kind, channels]), rates, shorts([block_bytes, bits])].concat())
}

/// A sampler's loop, which includes `last_sample`.
pub fn smpl_chunk(first_sample: u32, last_sample: u32) -> Vec<u8> {
    let words = [0, 0, 0, 60, 0, 0, 0, 1, 0, 0, 0, first_sample, last_sample, 0, 0];
    chunk(b"smpl", &words.map(u32::to_le_bytes).concat())
}
