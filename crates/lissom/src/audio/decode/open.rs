//! Lists the packets of each kind of file, without decoding them.

use lewton::audio::get_decoded_sample_count;
use lewton::header::{read_header_ident, read_header_setup};
use lissom_format::sound::loops::LoopPoints;
use lissom_format::sound::mp3::Mp3File;
use lissom_format::sound::ogg::{self, OggFile};
use lissom_format::sound::wav::WavFile;
use lissom_format::sound::{AudioFormat, Flaw, MAX_PADDING_SAMPLES, opus, sniff, vorbis};

use super::{Codec, GARBLED, Packet, Track, id3, without_panics};
use crate::audio::source::Shape;

type Tags = Vec<(String, String)>;

impl Track {
    pub fn open(file: Vec<u8>) -> Result<Self, Flaw> {
        let track = without_panics(|| match sniff(&file) {
            Some(AudioFormat::Mp3) => mp3(file),
            Some(AudioFormat::Opus) => opus(OggFile::open(&file)?),
            Some(AudioFormat::Vorbis) => vorbis(OggFile::open(&file)?),
            Some(AudioFormat::Wav) => wav(file),
            None => Err(Flaw::Unsupported(
                "a format other than MP3, Ogg Opus, Ogg Vorbis and WAV".into(),
            )),
        })?;
        let coded = track.packets.last().map_or(0, |last| last.end);
        match coded.checked_sub(track.lead_in.saturating_add(track.shape.frames)) {
            Some(0..=MAX_PADDING_SAMPLES) => Ok(track),
            _ if matches!(track.codec, Codec::Wav(_)) => Ok(track),
            _ => Err(Flaw::Damaged("its length is not the one that it states")),
        }
    }
}

fn shape(rate_hz: u32, channels: usize, frames: u64, tags: &Tags) -> Shape {
    Shape::new(rate_hz, channels, frames, LoopPoints::find(tags, rate_hz, frames))
}

/// Packets that lie end to end from `offset`, given the bytes and the frames of each.
fn end_to_end(mut offset: usize, sizes: impl Iterator<Item = (usize, u64)>) -> Vec<Packet> {
    let mut end = 0;
    let place = |(bytes, frames)| {
        (offset, end) = (offset + bytes, end + frames);
        Packet { bytes: offset - bytes..offset, end }
    };
    sizes.map(place).collect()
}

fn mp3(data: Vec<u8>) -> Result<Track, Flaw> {
    let Mp3File { frames, frame_bytes, lead_in_samples, length_samples, leading_tags, .. } =
        Mp3File::open(&data)?;
    let (kind, offset) = (frames.shape, data.len() - frames.rest.len());
    Ok(Track {
        shape: shape(
            kind.sample_rate_hz,
            kind.channels,
            length_samples,
            &id3::user_text(leading_tags),
        ),
        codec: Codec::Mp3,
        coded_channels: kind.channels,
        packets: end_to_end(
            offset,
            frame_bytes.iter().map(|&bytes| (bytes.into(), kind.samples_per_frame())),
        ),
        lead_in: lead_in_samples,
        data,
    })
}

fn wav(data: Vec<u8>) -> Result<Track, Flaw> {
    let file = WavFile::open(&data)?;
    let mut tags = id3::user_text(file.id3_tag().unwrap_or_default());
    if let Some(points) = file.sampler_loop() {
        points.add_to(&mut tags);
    }
    let (coding, offset) = (file.coding, file.data.as_ptr().addr() - data.as_ptr().addr());
    let packets = file.data.chunks(coding.packet_bytes).map(<[u8]>::len);
    Ok(Track {
        shape: shape(coding.sample_rate_hz, coding.channels, file.length_samples, &tags),
        codec: Codec::Wav(coding),
        coded_channels: coding.channels,
        packets: end_to_end(offset, packets.map(|bytes| (bytes, coding.samples_in(bytes)))),
        lead_in: 0,
        data,
    })
}

fn opus(file: OggFile) -> Result<Track, Flaw> {
    let head = opus::Head::read(&file.header(0, opus::SIGNATURE)?)?;
    let tags =
        comments(&file.header(1, opus::COMMENTS_SIGNATURE)?[opus::COMMENTS_SIGNATURE.len()..])?;
    let (data, packets) = unpage(file, opus::HEADERS, &mut opus::samples_in)?;
    let (channels, lead_in) = (head.mapping.len(), u64::from(head.lead_in_samples));
    let first_heard = file.first_position(opus::HEADERS, opus::samples_in)?.max(0) as u64 + lead_in;
    let frames = file.last_granule.saturating_sub(first_heard);
    let shape = shape(opus::SAMPLE_RATE_HZ, channels, frames, &tags);
    Ok(Track { shape, codec: Codec::Opus(head), coded_channels: channels, data, packets, lead_in })
}

fn vorbis(file: OggFile) -> Result<Track, Flaw> {
    let headers = vorbis::Headers::read(file)?;
    let tags = comments(&headers.comments[vorbis::COMMENTS_SIGNATURE.len()..])?;
    let identity = read_header_ident(&headers.identity).or(Err(GARBLED))?;
    let blocks = (identity.blocksize_0, identity.blocksize_1);
    let setup =
        read_header_setup(&headers.setup, identity.audio_channels, blocks).or(Err(GARBLED))?;

    // The first packet only primes the overlap.
    let mut is_first = true;
    let (data, packets) = unpage(file, vorbis::HEADERS, &mut |packet| {
        let frames = get_decoded_sample_count(&identity, &setup, packet).or(Err(GARBLED))?;
        Ok(if std::mem::take(&mut is_first) { 0 } else { frames as u64 })
    })?;
    // Granule positions count to the middle of a block. Where a long block precedes a short one,
    // this decoder runs ahead of that, so the page's own count cannot be taken from its lengths.
    let mut last_block = None;
    let position = file.first_position(vorbis::HEADERS, |packet| {
        let frames = get_decoded_sample_count(&identity, &setup, packet).or(Err(GARBLED))?;
        let block = 1_u64 << if frames > 1 << (blocks.0 - 1) { blocks.1 } else { blocks.0 };
        Ok(last_block.replace(block).map_or(0, |last| (last + block) / 4))
    })?;
    let frames = file.last_granule.saturating_sub(position.max(0) as u64);
    Ok(Track {
        shape: shape(headers.sample_rate_hz, headers.channels, frames, &tags),
        codec: Codec::Vorbis(Box::new((identity, setup))),
        coded_channels: headers.channels,
        data,
        packets,
        lead_in: position.min(0).unsigned_abs(),
    })
}

/// Joins the packets of sound, checking each page's checksum on the way.
fn unpage(
    file: OggFile,
    headers: usize,
    frames_in: &mut dyn FnMut(&[u8]) -> Result<u64, Flaw>,
) -> Result<(Vec<u8>, Vec<Packet>), Flaw> {
    let (mut data, mut sizes) = (Vec::with_capacity(file.pages.len()), Vec::new());
    for packet in file.sound_packets(headers) {
        let packet = packet?.data;
        sizes.push((packet.len(), frames_in(&packet)?));
        data.extend_from_slice(&packet);
    }
    Ok((data, end_to_end(0, sizes.into_iter())))
}

fn comments(list: &[u8]) -> Result<Tags, Flaw> {
    let split = |comment: &[u8]| {
        let (name, value) = str::from_utf8(comment).ok()?.split_once('=')?;
        Some((name.to_owned(), value.trim_end_matches('\0').to_owned()))
    };
    Ok(ogg::comments(list)?.into_iter().filter_map(split).collect())
}
