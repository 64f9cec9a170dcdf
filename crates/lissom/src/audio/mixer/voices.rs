//! Starts voices, chooses which give way, and notes when they end.

use super::controls::{Speed, check_pan, check_speed, check_volume};
use super::feeder::Feeder;
use super::{BusId, Event, Mixer, Play, SoundId, VoiceId, clip_index};
use crate::audio::link::{Command, Knob, Start, Status, Strip};
use crate::audio::source::Route;
use crate::error::{Error, require};

const MAX_EVENTS: usize = 1024;
/// Starting in the middle of a waveform would click.
const MIDWAY_FADE_S: f32 = 0.005;

/// A voice, as the game's side knows it.
pub struct Voice {
    pub id: VoiceId,
    pub bus: BusId,
    pub speed: Speed,
    sound: SoundId,
    route: Route,
    rank: Rank,
    /// Counts up from the mixer's first voice.
    order: u64,
    /// The frames of its fade, once it has been told to stop.
    stopping: Option<u32>,
    feeder: Option<Box<Feeder>>,
    error: Option<Error>,
}

/// The lowest gives way first, so that a burst of effects never ends the music.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Rank {
    priority: i32,
    is_lasting: bool,
}

impl Voice {
    /// Whether it takes up one of the mixer's voices. One that is cut short is gone in a moment.
    fn counts(&self) -> bool {
        self.stopping != Some(0)
    }
}

impl Mixer {
    /// Starts a voice. There is none if all that could give way to it rank higher.
    pub fn play(&mut self, sound: SoundId, play: Play) -> Result<Option<VoiceId>, Error> {
        check_volume(play.volume)?;
        check_pan(play.pan)?;
        check_speed(play.speed)?;
        require(play.max_copies > 0, "A sound must be allowed at least one copy.")?;
        let stored = self.sounds.get(sound).ok_or(Error::Stale("sound"))?;
        let (shape, track) = (stored.shape, stored.track.clone());
        let start = (play.start_s * f64::from(shape.rate_hz)).round();
        let is_inside =
            play.start_s >= 0.0 && (start <= shape.frames as f64 || (play.looping && start < 1e11));
        require(is_inside, "A voice must start within its sound.")?;
        let route = Route { shape, start: start as i64, looping: play.looping && shape.frames > 0 };
        let speed = Speed {
            times: play.speed,
            pitch: play.pitch.unwrap_or(self.bus(play.bus)?.speed.pitch),
        };
        let midway_frames = self.frames(if route.start > 0 { MIDWAY_FADE_S } else { 0.0 })?;
        let fade_in_frames = self.frames(play.fade_in_s)?.max(midway_frames);

        self.retire_ended();
        let rank = Rank { priority: play.priority, is_lasting: route.looping || track.is_some() };
        let victim = self.victim(sound, play.max_copies);
        if victim.is_some_and(|victim| victim.stopping.is_none() && victim.rank > rank) {
            return Ok(None);
        }
        let victim = victim.map(|victim| victim.id.slot());
        let hurry = self.combined_speed(play.bus, speed);
        let (feeder, window) =
            track.map(|track| Feeder::start(track, route, hurry)).transpose()?.unzip();
        if let Some(slot) = victim {
            self.fade_out(slot, 0);
        }

        let slot = self.free_slot();
        let serial = (self.started % u64::from(Status::MAX_SERIAL)) as u32 + 1;
        let (id, order, bus) = (VoiceId::new(slot, serial), self.started, play.bus);
        self.started += 1;
        self.slots[slot] = Some(Voice {
            id,
            bus,
            speed,
            sound,
            route,
            rank,
            order,
            stopping: None,
            feeder,
            error: None,
        });
        let [tempo, rate] = speed.tempo_and_rate();
        let knobs = [play.volume, play.pan, tempo, rate, 1.0, 1.0];
        let start = Start { slot, serial, bus: bus.0 as usize, route, knobs, fade_in_frames };
        self.near.send(match window {
            Some(window) => Command::PlayStream(start, window),
            None => Command::PlayClip(start, clip_index(sound)),
        });
        Ok(Some(id))
    }

    /// How many voices are playing, paused or fading out.
    pub fn voices(&self) -> usize {
        self.counted().count()
    }

    /// Whether a voice is playing, paused or fading out.
    pub fn is_playing(&self, voice: VoiceId) -> bool {
        self.voice(voice).is_some_and(|voice| voice.counts() && !self.has_ended(voice))
    }

    /// Where a voice is in its sound, until it has ended.
    pub fn position_s(&self, voice: VoiceId) -> Option<f64> {
        let voice = self.voice(voice).filter(|voice| !self.has_ended(voice))?;
        let (frame, _) = voice.route.locate(self.place(voice));
        Some(frame as f64 / f64::from(voice.route.shape.rate_hz))
    }

    pub(super) fn voice(&self, id: VoiceId) -> Option<&Voice> {
        self.slots.get(id.slot())?.as_ref().filter(|voice| voice.id == id)
    }

    /// None until the renderer has come to it.
    fn status(&self, voice: &Voice) -> Option<Status> {
        Some(self.near.board.get(voice.id.slot()))
            .filter(|status| status.serial() == voice.id.serial())
    }

    fn has_ended(&self, voice: &Voice) -> bool {
        self.status(voice).is_some_and(Status::has_ended)
    }

    fn place(&self, voice: &Voice) -> u64 {
        self.status(voice).map_or(voice.route.start as u64, Status::place)
    }

    fn counted(&self) -> impl Iterator<Item = &Voice> {
        self.slots.iter().flatten().filter(|voice| voice.counts() && !self.has_ended(voice))
    }

    fn combined_speed(&self, bus: BusId, own: Speed) -> f32 {
        self.chain(bus).map(|bus| self.buses[bus.0 as usize].speed.times).product::<f32>()
            * own.times
    }

    /// The voice that would have to give way to one more of a sound.
    fn victim(&self, sound: SoundId, max_copies: usize) -> Option<&Voice> {
        let copies_only = self.counted().filter(|voice| voice.sound == sound).count() >= max_copies;
        let rivals = self.counted().filter(|voice| !copies_only || voice.sound == sound);
        let weakest = rivals.min_by_key(|voice| {
            (voice.stopping.is_none(), voice.rank, voice.feeder.is_some(), voice.order)
        });
        weakest.filter(|_| copies_only || self.voices() >= self.settings.max_voices)
    }

    /// An empty slot, or else that of a voice which is cut short: if possible, before it was heard.
    fn free_slot(&mut self) -> usize {
        let cost = |slot: &usize| {
            let voice = self.slots[*slot].as_ref()?;
            let was_heard = self.status(voice).is_some();
            Some((voice.counts(), was_heard, if was_heard { voice.order } else { !voice.order }))
        };
        let slot = (0..self.slots.len()).min_by_key(cost).unwrap_or(0);
        self.retire(slot);
        slot
    }

    pub(super) fn fade_out(&mut self, slot: usize, frames: u32) {
        if let Some(voice) = &mut self.slots[slot]
            && voice.stopping.is_none_or(|earlier| frames < earlier)
        {
            voice.stopping = Some(frames);
            self.near.send(Command::Turn {
                strip: Strip::Slot(slot),
                knob: Knob::Alive,
                to: 0.0,
                frames,
            });
        }
    }

    pub(super) fn retire_ended(&mut self) {
        for slot in 0..self.slots.len() {
            if self.slots[slot].as_ref().is_some_and(|voice| self.has_ended(voice)) {
                self.retire(slot);
            }
        }
    }

    fn retire(&mut self, slot: usize) {
        if let Some(Voice { id, error, .. }) = self.slots[slot].take() {
            if self.events.len() == MAX_EVENTS {
                self.events.pop_front();
            }
            self.events.push_back(Event { voice: id, error });
        }
    }

    pub(super) fn feed_streams(&mut self) {
        for slot in 0..self.slots.len() {
            let Some(voice) = self.slots[slot].as_ref().filter(|voice| voice.feeder.is_some())
            else {
                continue;
            };
            let (place, speed) = (self.place(voice), self.combined_speed(voice.bus, voice.speed));
            if let Some(voice) = &mut self.slots[slot]
                && let Some(Err(flaw)) =
                    voice.feeder.as_mut().map(|feeder| feeder.feed(place, speed))
            {
                (voice.feeder, voice.error) = (None, Some(flaw.into()));
                self.fade_out(slot, 0);
            }
        }
    }
}
