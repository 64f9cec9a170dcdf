//! How an armature's channels change with time.

use serde::{Deserialize, Serialize};

/// A movement. Channels that it has no track for are at rest.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Animation {
    /// Its name.
    pub name: String,
    /// Its length, which is at least 1.
    pub frames: u32,
    /// Its rate.
    pub frames_per_second: f32,
    /// How many times it plays, or 0 for ever.
    pub plays: u32,
    /// How long a cross-fade to it takes by default.
    pub fade_s: f32,
    /// Where two set the same channel, the later wins.
    pub tracks: Vec<Track>,
    /// In the order of their frames.
    pub events: Vec<Event>,
    /// In the order of their frames.
    pub cues: Vec<Cue>,
}

impl Animation {
    /// How long one play takes.
    pub fn length_s(&self) -> f64 {
        f64::from(self.frames) / f64::from(self.frames_per_second)
    }
}

/// The values of a run of channels.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Track {
    /// The first channel.
    pub channel: u32,
    /// In the order of their frames, from frame 0.
    pub keys: Vec<Key>,
    /// For each key, a value for each channel.
    pub values: Vec<f32>,
    /// Whether the last key only leads back to the first, and so is left out of the last play.
    pub closes_loop: bool,
    /// Where it keeps its own time: its speed, and its head start in frames.
    pub pace: Option<[f32; 2]>,
}

/// A moment at which a track's values are given.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Key {
    /// When.
    pub frame: u32,
    /// How the values go on to the next key's.
    pub ease: Ease,
}

/// How far values have gone, for how far time has. The amounts blend from linear, at 0, to 1.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Ease {
    /// They stay, and then jump.
    Hold,
    /// At a steady rate.
    Linear,
    /// Slowly at first, as a square.
    In(f32),
    /// Slowly at last, as a square.
    Out(f32),
    /// Slowly at both ends, as a cosine.
    InOut(f32),
    /// Through samples in ten thousandths, evenly spaced in time between 0 and 10,000.
    Curve(Vec<i16>),
}

/// Something that a game is told of.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Event {
    /// When.
    pub frame: u32,
    /// What it is.
    pub kind: EventKind,
    /// Its own name, a sound's or an animation's.
    pub name: String,
    /// The animator's whole numbers, and then the others.
    pub numbers: Vec<f64>,
    /// The animator's texts.
    pub strings: Vec<String>,
}

/// What an event is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum EventKind {
    /// A mark, such as the moment of a hit.
    Mark,
    /// A sound to play.
    Sound,
    /// The armature goes on to another of its animations.
    Play,
    /// An animation that does not loop has ended. No file holds one.
    End,
}

/// Starts an animation of the armature that a slot shows.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Cue {
    /// When.
    pub frame: u32,
    /// The slot.
    pub slot: u32,
    /// The animation's name. Without one, it is the display's own.
    pub animation: Option<String>,
}
