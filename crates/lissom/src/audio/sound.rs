//! A sound that is ready to be given to a mixer.

use std::ops::Range;
use std::sync::Arc;

use lissom_format::sound::check_shape;

use super::decode::{self, Cursor, Track};
use super::source::{Clip, Shape};
use crate::error::{Error, require};

/// [`Sound::load`] streams what is longer.
const LONGEST_CLIP_S: u64 = 10;
/// Over 11 minutes at 48 kHz, and 268 MB in stereo.
const MAX_DECODED_FRAMES: u64 = 1 << 25;

/// Samples, or a file that is decoded as it plays. Clones share them.
///
/// Files are MP3, Ogg Opus, Ogg Vorbis or WAV, told apart by their content. Surround sound is mixed
/// down to stereo. Making one takes time but no mixer, so it can be done on any thread.
#[derive(Clone)]
pub struct Sound {
    pub(super) shape: Shape,
    pub(super) body: Body,
}

#[derive(Clone)]
pub(super) enum Body {
    Decoded(Arc<Clip>),
    Coded(Arc<Track>),
}

impl Sound {
    /// Decodes a file of up to ten seconds, and streams a longer one.
    pub fn load(file: impl Into<Vec<u8>>) -> Result<Self, Error> {
        let sound = Self::stream(file)?;
        let is_short = sound.shape.frames <= LONGEST_CLIP_S * u64::from(sound.shape.rate_hz);
        if is_short { sound.decoded() } else { Ok(sound) }
    }

    /// Decodes a whole file now, so that playing it costs the least.
    pub fn decode(file: impl Into<Vec<u8>>) -> Result<Self, Error> {
        Self::stream(file)?.decoded()
    }

    /// Checks a file's framing and checksums, and keeps it to be decoded as it plays.
    pub fn stream(file: impl Into<Vec<u8>>) -> Result<Self, Error> {
        let track = Track::open(file.into())?;
        Ok(Self { shape: track.shape, body: Body::Coded(Arc::new(track)) })
    }

    /// Takes interleaved samples, with the channels in WAV's order.
    pub fn from_samples(
        samples: &[f32],
        channels: usize,
        sample_rate_hz: u32,
    ) -> Result<Self, Error> {
        check_shape(sample_rate_hz, channels)?;
        require(
            samples.len().is_multiple_of(channels),
            "Each channel needs as many samples as the others.",
        )?;
        let mut clip = Clip::default();
        decode::append(&mut clip, samples, channels, None).or(Err(Error::Invalid(
            "Samples must be finite, and scaled so that full scale is 1.",
        )))?;
        let shape = Shape::new(sample_rate_hz, channels, clip[0].len() as u64, None);
        Ok(Self { shape, body: Body::Decoded(Arc::new(clip)) })
    }

    /// Sets the frames that repeat, in place of what the file's tags say.
    pub fn with_loop(mut self, frames: Range<u64>) -> Result<Self, Error> {
        let fits = frames.start < frames.end && frames.end <= self.shape.frames;
        require(fits, "A loop must end after it starts, and within the sound.")?;
        self.shape.repeat = [frames.start, frames.end];
        Ok(self)
    }

    /// The frames that repeat when it is played looping: all, unless its tags say otherwise.
    pub fn loop_frames(&self) -> Range<u64> {
        self.shape.repeat[0]..self.shape.repeat[1]
    }

    /// Its length, without an encoder's delay and padding.
    pub fn frames(&self) -> u64 {
        self.shape.frames
    }

    /// Its own frames a second.
    pub fn sample_rate_hz(&self) -> u32 {
        self.shape.rate_hz
    }

    /// One or two.
    pub fn channels(&self) -> usize {
        self.shape.channels
    }

    /// Its length at normal speed.
    pub fn duration_s(&self) -> f64 {
        self.shape.frames as f64 / f64::from(self.shape.rate_hz)
    }

    /// Whether it is decoded as it plays.
    pub fn is_streamed(&self) -> bool {
        matches!(self.body, Body::Coded(_))
    }

    fn decoded(self) -> Result<Self, Error> {
        let Self { shape, body: Body::Coded(track) } = self else { return Ok(self) };
        require(
            shape.frames <= MAX_DECODED_FRAMES,
            "The sound is too long to decode at once. Stream it.",
        )?;
        let (mut cursor, mut clip) = (Cursor::new(track)?, Clip::default());
        let frames = shape.frames as usize;
        clip[..shape.channels].iter_mut().for_each(|plane| plane.reserve_exact(frames));
        while let done = clip[0].len()
            && done < frames
        {
            let decoded = cursor.read(done as u64, done as u64)?;
            for (plane, samples) in clip.iter_mut().zip(decoded) {
                plane.extend_from_slice(&samples[..samples.len().min(frames - done)]);
            }
        }
        Ok(Self { shape, body: Body::Decoded(Arc::new(clip)) })
    }
}

impl std::fmt::Debug for Sound {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("Sound").field(&self.shape).finish()
    }
}
