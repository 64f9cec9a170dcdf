//! Recognises and opens an MP3 file, giving it the length that gapless decoders give it.

use symphonia::core::codecs::audio::AudioCodecParameters;
use symphonia::core::codecs::audio::well_known::CODEC_ID_MP3;

use super::frame::{Frames, Header};
use super::info_frame::InfoFrame;
use super::surroundings::{after_leading_tags, is_only_tags};
use crate::Fault;
use crate::audio::packet_decoder::PacketDecoder;
use crate::audio::sound::{Sound, cut_short};
use crate::audio::{AudioFormat, id3_tags};

/// MP3 has no signature, and one in some 17,000 random words looks like a frame header. This many
/// headers, each just where the last one points, do not come about by chance.
const CONVINCING_FRAMES: usize = 4;

pub(in crate::audio) fn is_mp3(bytes: &[u8]) -> bool {
    let stream = after_leading_tags(bytes);
    let Some(mut frames) = Frames::starting(stream) else { return false };
    let has_id3_tag = stream.len() < bytes.len();
    let count = frames.by_ref().take(CONVINCING_FRAMES).count();
    has_id3_tag || count == CONVINCING_FRAMES || (count >= 2 && is_only_tags(frames.rest))
}

pub(in crate::audio) fn read(bytes: &[u8]) -> Result<Sound<'_>, Fault> {
    let stream = after_leading_tags(bytes);
    let leading_tags = &bytes[..bytes.len() - stream.len()];
    let mut frames = Frames::starting(stream).ok_or_else(cut_short)?;
    let shape = frames.shape;
    let info = frames.clone().next().and_then(|first| InfoFrame::read(first, shape));
    if info.is_some() {
        frames.next();
    }
    let info = info.unwrap_or_default();
    let (count, trailer) = count_frames(frames.clone(), &info)?;
    let trimmed_samples = info.lead_in_samples + info.lead_out_samples;
    Ok(Sound {
        format: AudioFormat::Mp3,
        sample_rate_hz: shape.sample_rate_hz,
        channels: shape.channels,
        lead_in_samples: info.lead_in_samples,
        length_samples: (count * shape.samples_per_frame()).saturating_sub(trimmed_samples),
        tags: id3_tags::read(leading_tags),
        marked: info.marked,
        coded_bytes: frames.rest.len() - trailer.len(),
        surroundings: [leading_tags, trailer],
        decode_all: Box::new(move |sink| {
            let mut decoder =
                PacketDecoder::new(AudioCodecParameters::new().for_codec(CODEC_ID_MP3))?;
            frames.clone().try_for_each(|frame| decoder.decode(frame, sink))
        }),
    })
}

/// Counts the frames of sound, checks that they are all of it, and returns what follows them.
fn count_frames<'a>(mut frames: Frames<'a>, info: &InfoFrame) -> Result<(u64, &'a [u8]), Fault> {
    let joined = || Fault::Unsupported("several MP3 streams in one file".into());
    let count = frames.by_ref().count() as u64;
    if !is_only_tags(frames.rest) {
        return Err(match Header::read(after_leading_tags(frames.rest)) {
            Some(next) if next.frame_bytes > frames.rest.len() => cut_short(),
            Some(_) => joined(),
            None => Fault::damaged("an MP3 frame is garbled"),
        });
    }
    // Some old encoders, which state no delay, count the info frame too.
    let slack = u64::from(info.lead_in_samples == 0);
    match info.frames {
        Some(stated) if stated > count + slack => Err(cut_short()),
        Some(stated) if stated < count => Err(joined()),
        _ => Ok((count, frames.rest)),
    }
}
