//! The half of the mixer that runs on the audio thread.

mod limiter;
mod resample;
mod strip;
mod voice;

use std::sync::Arc;

use self::limiter::Limiter;
use self::strip::{Effect, Glides};
use self::voice::{Tools, Voice};
use super::link::{Command, Far, Knob, Knobs, Start, Status, Strip};
use super::source::{Clip, Samples, Source};
use super::{Frame, MAX_BUSES, MAX_SOUNDS, Settings};

/// The frames that are mixed at a time, however many the caller asks for.
const BLOCK: usize = 128;
/// A block for the left, and one for the right.
type Block = [[f32; BLOCK]; 2];

/// The knobs of a bus that changes nothing.
const NEUTRAL: Knobs = [1.0, 0.0, 1.0, 1.0, 1.0, 1.0];

/// Turns what a [`Mixer`](super::Mixer) has been told into samples, without allocating, freeing or
/// locking. Give it to the audio thread.
pub struct Renderer {
    far: Far,
    clips: Vec<Option<Arc<Clip>>>,
    /// Each comes after its parent.
    buses: Vec<Bus>,
    /// The mixer's slots, and then as many for voices that were pushed out of those.
    slots: Vec<Option<Voice>>,
    tools: Tools,
    limiter: Limiter,
    ready: [Frame; BLOCK],
    /// How much of `ready` has been handed out.
    taken: usize,
}

struct Bus {
    parent: usize,
    glides: Glides,
    /// With that of all the buses above it.
    effect: Effect,
}

impl Renderer {
    pub(super) fn new(settings: Settings, far: Far) -> Self {
        let mut renderer = Self {
            far,
            clips: vec![None; MAX_SOUNDS],
            buses: Vec::with_capacity(MAX_BUSES),
            slots: (0..settings.slots() * 2).map(|_| None).collect(),
            tools: Tools::new(settings),
            limiter: Limiter::new(settings.sample_rate_hz),
            ready: [[0.0; 2]; BLOCK],
            taken: BLOCK,
        };
        renderer.obey(Command::AddBus { parent: 0 });
        renderer
    }

    /// Fills `out` with the next frames of the mix. How it is cut into calls makes no difference.
    pub fn render(&mut self, mut out: &mut [Frame]) {
        while !out.is_empty() {
            // The limiter holds one block back, so the very first takes two.
            while self.taken == BLOCK {
                let block = self.mix();
                if self.limiter.pass(&block, &mut self.ready) {
                    self.taken = 0;
                }
            }
            let (now, later) = out.split_at_mut(out.len().min(BLOCK - self.taken));
            now.copy_from_slice(&self.ready[self.taken..][..now.len()]);
            (self.taken, out) = (self.taken + now.len(), later);
        }
    }

    fn mix(&mut self) -> Block {
        for _ in 0..self.far.commands.slots() {
            if let Ok(command) = self.far.commands.pop() {
                self.obey(command);
            }
        }
        for index in 0..self.buses.len() {
            let above =
                if index == 0 { Effect::NONE } else { self.buses[self.buses[index].parent].effect };
            let bus = &mut self.buses[index];
            bus.effect = bus.glides.advance(above);
        }
        let (mut block, own_slots) = ([[0.0; BLOCK]; 2], self.slots.len() / 2);
        for slot in 0..self.slots.len() {
            let Some(voice) = &mut self.slots[slot] else { continue };
            let goes_on = voice.add_to(&mut block, self.buses[voice.bus].effect, &mut self.tools);
            if slot < own_slots {
                self.far.board.set(slot, Status::new(voice.serial, !goes_on, voice.place()));
            }
            if !goes_on {
                self.vacate(slot);
            }
        }
        block
    }

    pub(super) fn obey(&mut self, command: Command) {
        match command {
            Command::Store(index, clip) => {
                if let Some(old) = std::mem::replace(&mut self.clips[index], clip) {
                    self.far.discard(Samples::Clip(old));
                }
            }
            Command::AddBus { parent } => {
                self.buses.push(Bus { parent, glides: Glides::new(NEUTRAL), effect: Effect::NONE });
            }
            Command::PlayClip(start, index) => {
                if let Some(clip) = self.clips[index].clone() {
                    self.start(start, Samples::Clip(clip));
                }
            }
            Command::PlayStream(start, window) => self.start(start, Samples::Stream(window)),
            Command::Turn { strip: Strip::Bus(bus), knob, to, frames } => {
                // With nothing to hear there can be no click, and the next sound starts as asked.
                let is_heard = self
                    .slots
                    .iter()
                    .flatten()
                    .any(|voice| voice.has_begun() && self.is_under(voice.bus, bus));
                self.buses[bus].glides.turn(knob, to, self.tools.glide_frames(frames, is_heard));
            }
            Command::Turn { strip: Strip::Slot(slot), knob, to, frames } => {
                if let Some(voice) = &mut self.slots[slot] {
                    voice.glides.turn(knob, to, self.tools.glide_frames(frames, voice.has_begun()));
                }
            }
        }
    }

    fn is_under(&self, mut bus: usize, above: usize) -> bool {
        while bus > above {
            bus = self.buses[bus].parent;
        }
        bus == above
    }

    fn start(&mut self, start: Start, samples: Samples) {
        // The mixer cannot know whether the voice that it replaces has only just begun.
        if let Some(old) = self.slots[start.slot].as_mut().filter(|old| old.has_begun()) {
            old.glides.turn(Knob::Alive, 0.0, self.tools.glide_frames(0, true));
            let aside = start.slot + self.slots.len() / 2;
            self.slots.swap(start.slot, aside);
        }
        self.vacate(start.slot);
        self.slots[start.slot] = Some(Voice::new(&start, Source { route: start.route, samples }));
    }

    fn vacate(&mut self, slot: usize) {
        if let Some(voice) = self.slots[slot].take() {
            self.far.discard(voice.source.samples);
        }
    }
}
