//! The half of the mixer that the game keeps.

mod controls;
mod feeder;
mod options;
mod voices;

use std::collections::VecDeque;
use std::sync::Arc;

use slotmap::{Key, SlotMap};

use self::controls::Speed;
pub use self::options::{BusId, Event, Pitch, Play, SoundId, Target, VoiceId};
use self::voices::Voice;
use super::decode::Track;
use super::link::{Command, Far, Near, link};
use super::sound::Body;
use super::source::Shape;
use super::{Frame, MAX_BUSES, MAX_SOUNDS, Renderer, Settings, Sound};
use crate::error::{Error, require};

/// [`Mixer::record`] updates this often.
const RECORDED_FRAMES: usize = 1024;

/// Holds sounds and buses, starts and steers voices, and decodes streams for its [`Renderer`].
pub struct Mixer {
    settings: Settings,
    near: Near,
    sounds: SlotMap<SoundId, Stored>,
    /// Each comes after its parent.
    buses: Vec<Bus>,
    slots: Vec<Option<Voice>>,
    /// How many voices have been started.
    started: u64,
    events: VecDeque<Event>,
}

struct Stored {
    shape: Shape,
    /// None if it is a clip, which the renderer holds.
    track: Option<Arc<Track>>,
}

struct Bus {
    parent: BusId,
    speed: Speed,
}

/// A sound's place in the renderer's table of clips: the index that is the low half of its key.
fn clip_index(sound: SoundId) -> usize {
    sound.data().as_ffi() as u32 as usize - 1
}

impl Mixer {
    /// Makes both halves.
    pub fn new(settings: Settings) -> Result<(Self, Renderer), Error> {
        let (mixer, far) = Self::unconnected(settings)?;
        Ok((mixer, Renderer::new(settings, far)))
    }

    pub(super) fn unconnected(settings: Settings) -> Result<(Self, Far), Error> {
        settings.check()?;
        let (near, far) = link(settings.slots());
        let mixer = Self {
            settings,
            near,
            sounds: SlotMap::with_key(),
            buses: vec![Bus {
                parent: BusId::MASTER,
                speed: Speed { times: 1.0, pitch: Pitch::Keep },
            }],
            slots: (0..settings.slots()).map(|_| None).collect(),
            started: 0,
            events: VecDeque::new(),
        };
        Ok((mixer, far))
    }

    /// What it was made with.
    pub fn settings(&self) -> Settings {
        self.settings
    }

    /// Takes a sound, to be played any number of times.
    pub fn add(&mut self, Sound { shape, body }: Sound) -> Result<SoundId, Error> {
        require(
            self.sounds.len() < MAX_SOUNDS,
            "A mixer holds 8,192 sounds at most. Remove some.",
        )?;
        Ok(match body {
            Body::Coded(track) => self.sounds.insert(Stored { shape, track: Some(track) }),
            Body::Decoded(clip) => {
                let sound = self.sounds.insert(Stored { shape, track: None });
                self.near.send(Command::Store(clip_index(sound), Some(clip)));
                sound
            }
        })
    }

    /// Lets a sound go. Voices that are playing it carry on, and its memory is freed after them.
    pub fn remove(&mut self, sound: SoundId) {
        if self.sounds.remove(sound).is_some() {
            self.near.send(Command::Store(clip_index(sound), None));
        }
    }

    /// Adds a bus that feeds `parent`. It starts at normal speed, and treats pitch as its parent does.
    pub fn add_bus(&mut self, parent: BusId) -> Result<BusId, Error> {
        let pitch = self.bus(parent)?.speed.pitch;
        require(self.buses.len() < MAX_BUSES, "A mixer has 256 buses at most. Reuse them.")?;
        self.buses.push(Bus { parent, speed: Speed { times: 1.0, pitch } });
        self.near.send(Command::AddBus { parent: parent.0 as usize });
        Ok(BusId(self.buses.len() as u32 - 1))
    }

    /// Decodes more of each stream, notes which voices have ended, and frees what they held.
    /// Call it every frame, unless the host does. Streams keep some five seconds in hand.
    pub fn update(&mut self) {
        self.retire_ended();
        self.feed_streams();
        self.near.flush();
    }

    /// The oldest news that [`Self::update`] has left. The latest 1,024 are kept.
    pub fn take_event(&mut self) -> Option<Event> {
        self.events.pop_front()
    }

    /// Renders the next frames to a buffer as fast as it can, with no audio thread.
    pub fn record(&mut self, renderer: &mut Renderer, frames: usize) -> Vec<Frame> {
        let mut recording = vec![[0.0; 2]; frames];
        self.record_into(renderer, &mut recording);
        recording
    }

    /// As [`Self::record`], into the caller's buffer.
    pub fn record_into(&mut self, renderer: &mut Renderer, out: &mut [Frame]) {
        self.update();
        for part in out.chunks_mut(RECORDED_FRAMES) {
            renderer.render(part);
            self.update();
        }
    }

    fn bus(&self, bus: BusId) -> Result<&Bus, Error> {
        self.buses.get(bus.0 as usize).ok_or(Error::Invalid("This bus is another mixer's."))
    }

    /// A bus and those above it.
    fn chain(&self, bus: BusId) -> impl Iterator<Item = BusId> {
        std::iter::successors(Some(bus), |&bus| {
            (bus != BusId::MASTER).then(|| self.buses[bus.0 as usize].parent)
        })
    }
}
