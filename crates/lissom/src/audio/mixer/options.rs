//! The handles and options that a game passes to a mixer.

use crate::Error;

slotmap::new_key_type! {
    /// A sound that a mixer holds.
    pub struct SoundId;
}

/// A group of voices and of other buses, with a volume, pan and speed of its own.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct BusId(pub u32);

impl BusId {
    /// The bus that all others feed.
    pub const MASTER: Self = Self(0);
}

/// One playing of a sound. Once that has ended, calls on it do nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct VoiceId(pub u32);

impl VoiceId {
    const SLOT_BITS: u32 = 9;

    pub(super) fn new(slot: usize, serial: u32) -> Self {
        Self(serial << Self::SLOT_BITS | slot as u32)
    }

    pub(super) fn slot(self) -> usize {
        (self.0 % (1 << Self::SLOT_BITS)) as usize
    }

    pub(super) fn serial(self) -> u32 {
        self.0 >> Self::SLOT_BITS
    }
}

/// What a change applies to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Target {
    /// A bus, and so all that plays through it.
    Bus(BusId),
    /// One voice.
    Voice(VoiceId),
}

impl From<BusId> for Target {
    fn from(bus: BusId) -> Self {
        Self::Bus(bus)
    }
}

impl From<VoiceId> for Target {
    fn from(voice: VoiceId) -> Self {
        Self::Voice(voice)
    }
}

/// What the speed of one bus or voice does to the pitch.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Pitch {
    /// Nothing.
    #[default]
    Keep,
    /// It rises and falls with the speed, as on a tape.
    Follow,
}

/// How to play a sound.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Play {
    /// The bus to play through.
    pub bus: BusId,
    /// From 0 to 16, where 1 is the sound's own.
    pub volume: f32,
    /// From −1 for the left to 1 for the right.
    pub pan: f32,
    /// From 0.25 to 4. The speeds of its buses multiply it.
    pub speed: f32,
    /// What the voice's own speed does. By default, what its bus's does.
    pub pitch: Option<Pitch>,
    /// Whether to repeat the sound's loop until it is stopped.
    pub looping: bool,
    /// Where in the sound to begin.
    pub start_s: f64,
    /// How long it takes to reach its volume.
    pub fade_in_s: f32,
    /// When voices run out, a higher one takes the place of a lower.
    pub priority: i32,
    /// If this many voices are playing the same sound, one of them gives way.
    pub max_copies: usize,
}

impl Default for Play {
    fn default() -> Self {
        Self::on(BusId::MASTER)
    }
}

impl Play {
    /// Once, as it is, through a bus.
    pub fn on(bus: BusId) -> Self {
        Self {
            bus,
            volume: 1.0,
            pan: 0.0,
            speed: 1.0,
            pitch: None,
            looping: false,
            start_s: 0.0,
            fade_in_s: 0.0,
            priority: 0,
            max_copies: usize::MAX,
        }
    }
}

/// A voice is over: it ran out, was stopped, gave way to another or failed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Event {
    /// The voice.
    pub voice: VoiceId,
    /// Why a stream could not be decoded any further, if that ended it.
    pub error: Option<Error>,
}
