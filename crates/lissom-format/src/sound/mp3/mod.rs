//! Recognises and opens an MP3 file, giving it the length that gapless decoders give it.

mod frame;
mod info_frame;
mod surroundings;

use self::frame::Header;
pub use self::frame::{Frames, Shape, sample_rate_for};
use self::info_frame::InfoFrame;
pub use self::info_frame::MARK;
use self::surroundings::{after_leading_tags, is_only_tags};
use super::{CUT_SHORT, Flaw};

/// MP3 has no signature, and one in some 17,000 random words looks like a frame header. This many
/// headers, each just where the last one points, do not come about by chance.
const CONVINCING_FRAMES: usize = 4;
const READ_AHEAD_FRAMES: usize = 64;
const CACHE_LINE_BYTES: usize = 64;

pub(super) fn is_mp3(bytes: &[u8]) -> bool {
    let stream = after_leading_tags(bytes);
    let Some(mut frames) = Frames::starting(stream) else { return false };
    let has_id3_tag = stream.len() < bytes.len();
    let count = frames.by_ref().take(CONVINCING_FRAMES).count();
    has_id3_tag || count == CONVINCING_FRAMES || (count >= 2 && is_only_tags(frames.rest))
}

/// A file that holds one stream, with no frame missing.
pub struct Mp3File<'a> {
    /// The frames of sound.
    pub frames: Frames<'a>,
    /// The length of each.
    pub frame_bytes: Vec<u16>,
    /// What the decoder puts out before the sound begins.
    pub lead_in_samples: u64,
    /// In each channel, without the encoder's delay and padding.
    pub length_samples: u64,
    /// Whether Lissom encoded it.
    pub marked: bool,
    /// The tags before the frames.
    pub leading_tags: &'a [u8],
    /// The tags after them.
    pub trailer: &'a [u8],
}

impl<'a> Mp3File<'a> {
    /// Walks the frame headers.
    pub fn open(bytes: &'a [u8]) -> Result<Self, Flaw> {
        let stream = after_leading_tags(bytes);
        let mut frames = Frames::starting(stream).ok_or(CUT_SHORT)?;
        let shape = frames.shape;
        let info = frames.clone().next().and_then(|first| InfoFrame::read(first, shape));
        if info.is_some() {
            frames.next();
        }
        let info = info.unwrap_or_default();
        let (frame_bytes, trailer) = measure_frames(frames.clone(), &info)?;
        let count = frame_bytes.len() as u64;
        let trimmed_samples = info.lead_in_samples + info.lead_out_samples;
        Ok(Self {
            frames,
            frame_bytes,
            lead_in_samples: info.lead_in_samples,
            length_samples: (count * shape.samples_per_frame()).saturating_sub(trimmed_samples),
            marked: info.marked,
            leading_tags: &bytes[..bytes.len() - stream.len()],
            trailer,
        })
    }
}

/// Measures the frames of sound, checks that they are all of it, and returns what follows them.
fn measure_frames<'a>(
    mut frames: Frames<'a>,
    info: &InfoFrame,
) -> Result<(Vec<u16>, &'a [u8]), Flaw> {
    let joined = || Flaw::Unsupported("several MP3 streams in one file".into());
    let mut lengths = Vec::new();
    while let Some(frame) = frames.next() {
        // Each header leads to the next. Read in a tight loop first, their cache misses overlap.
        if lengths.len() % READ_AHEAD_FRAMES == 0 {
            let ahead = frames.rest.get(..READ_AHEAD_FRAMES * frame.len()).unwrap_or_default();
            let lines = ahead.as_chunks::<CACHE_LINE_BYTES>().0;
            std::hint::black_box(lines.iter().fold(0, |all, line| all ^ line[0]));
        }
        lengths.push(frame.len() as u16);
    }
    let count = lengths.len() as u64;
    if !is_only_tags(frames.rest) {
        return Err(match Header::read(after_leading_tags(frames.rest)) {
            Some(next) if next.frame_bytes > frames.rest.len() => CUT_SHORT,
            Some(_) => joined(),
            None => Flaw::Damaged("an MP3 frame is garbled"),
        });
    }
    // Some old encoders, which state no delay, count the info frame too.
    let slack = u64::from(info.lead_in_samples == 0);
    match info.frames {
        Some(stated) if stated > count + slack => Err(CUT_SHORT),
        Some(stated) if stated < count => Err(joined()),
        _ => Ok((lengths, frames.rest)),
    }
}
