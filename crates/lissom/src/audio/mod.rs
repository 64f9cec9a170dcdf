//! A mixer in which every bus and every sound has its own speed, with or without a change of pitch.
//!
//! It comes in two halves. The game keeps the [`Mixer`], which decides and decodes. The audio
//! thread gets the [`Renderer`], which never allocates, frees or locks.
//!
//! ```
//! use lissom::audio::{BusId, Mixer, Play, Settings, Sound};
//!
//! let (mut mixer, mut renderer) = Mixer::new(Settings::default())?;
//! let tone: Vec<f32> = (0..48_000).map(|frame| (frame as f32 * 0.06).sin() / 2.0).collect();
//! let beep = mixer.add(Sound::from_samples(&tone, 1, 48_000)?)?;
//! let battle = mixer.add_bus(BusId::MASTER)?;
//! mixer.set_speed(battle, 2.0, 0.0)?;
//! mixer.play(beep, Play::on(battle))?;
//! let frames = mixer.record(&mut renderer, 28_800);
//! assert_eq!(mixer.voices(), 0, "a second of sound is over in 0.6");
//! # Ok::<(), lissom::Error>(())
//! ```

mod decode;
mod lanes;
mod link;
mod mixer;
pub mod remote;
mod render;
mod sound;
mod source;
mod stretch;

use std::ops::RangeInclusive;

pub use lissom_format::sound::Flaw;
pub use mixer::{BusId, Event, Mixer, Pitch, Play, SoundId, Target, VoiceId};
pub use render::Renderer;
pub use sound::Sound;

use crate::error::{Error, require};

/// The speeds that one bus or voice may have.
pub const SPEEDS: RangeInclusive<f32> = 0.25..=4.0;

/// The speeds of a voice and its buses multiply, as far as this and its reciprocal.
const MAX_COMBINED_SPEED: f32 = 16.0;
const MAX_BUSES: usize = 256;
const MAX_SOUNDS: usize = 8192;

/// One sample for the left and one for the right. Full scale is ±1.
pub type Frame = [f32; 2];

/// What a mixer is made for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Settings {
    /// The output's rate, from 8 to 384 kHz. Sounds may have any.
    pub sample_rate_hz: u32,
    /// How many sounds play at once, from 1 to 256.
    pub max_voices: usize,
}

impl Default for Settings {
    fn default() -> Self {
        Self { sample_rate_hz: 48_000, max_voices: 32 }
    }
}

impl Settings {
    fn check(self) -> Result<(), Error> {
        let is_playable = (8_000..=384_000).contains(&self.sample_rate_hz);
        require(is_playable, "The sample rate must be from 8,000 to 384,000 Hz.")?;
        require((1..=256).contains(&self.max_voices), "A mixer has from 1 to 256 voices.")
    }

    /// A voice that gives way needs a place to fade out in.
    fn slots(self) -> usize {
        (self.max_voices * 2).max(16)
    }
}
