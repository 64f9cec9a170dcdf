//! Changes to buses and voices. Each takes at least 12 ms if it can be heard, so that it never clicks.

use super::{Mixer, Pitch, Target};
use crate::audio::SPEEDS;
use crate::audio::link::{Command, Knob, Strip};
use crate::error::{Error, require};

#[derive(Clone, Copy)]
pub struct Speed {
    pub times: f32,
    pub pitch: Pitch,
}

impl Speed {
    pub fn tempo_and_rate(self) -> [f32; 2] {
        match self.pitch {
            Pitch::Keep => [self.times, 1.0],
            Pitch::Follow => [1.0, self.times],
        }
    }
}

pub fn check_volume(volume: f32) -> Result<(), Error> {
    require(
        (0.0..=16.0).contains(&volume),
        "A volume must be from 0 to 16, where 1 is the sound's own.",
    )
}

pub fn check_pan(pan: f32) -> Result<(), Error> {
    require((-1.0..=1.0).contains(&pan), "A pan must be from -1 to 1.")
}

pub fn check_speed(speed: f32) -> Result<(), Error> {
    require(SPEEDS.contains(&speed), "A speed must be from 0.25 to 4.")
}

impl Mixer {
    /// Fades to a volume from 0 to 16.
    pub fn set_volume(
        &mut self,
        target: impl Into<Target>,
        volume: f32,
        fade_s: f32,
    ) -> Result<(), Error> {
        check_volume(volume)?;
        self.turn(target.into(), Knob::Volume, volume, fade_s)
    }

    /// Moves to a place from −1 for the left to 1 for the right.
    pub fn set_pan(
        &mut self,
        target: impl Into<Target>,
        pan: f32,
        glide_s: f32,
    ) -> Result<(), Error> {
        check_pan(pan)?;
        self.turn(target.into(), Knob::Pan, pan, glide_s)
    }

    /// Glides to a speed from 0.25 to 4.
    pub fn set_speed(
        &mut self,
        target: impl Into<Target>,
        speed: f32,
        glide_s: f32,
    ) -> Result<(), Error> {
        check_speed(speed)?;
        self.change_speed(target.into(), Some(speed), None, glide_s)
    }

    /// Says what the target's own speed does to the pitch.
    pub fn set_pitch(&mut self, target: impl Into<Target>, pitch: Pitch) -> Result<(), Error> {
        self.change_speed(target.into(), None, Some(pitch), 0.0)
    }

    /// Fades out, and then holds its place.
    pub fn pause(&mut self, target: impl Into<Target>, fade_s: f32) -> Result<(), Error> {
        self.turn(target.into(), Knob::Running, 0.0, fade_s)
    }

    /// Goes on after a pause, fading in.
    pub fn resume(&mut self, target: impl Into<Target>, fade_s: f32) -> Result<(), Error> {
        self.turn(target.into(), Knob::Running, 1.0, fade_s)
    }

    /// Fades out and ends a voice, or every voice that is playing through a bus.
    pub fn stop(&mut self, target: impl Into<Target>, fade_s: f32) -> Result<(), Error> {
        let (target, frames) = (target.into(), self.frames(fade_s)?);
        self.strip(target)?;
        for slot in 0..self.slots.len() {
            let is_meant = self.slots[slot].as_ref().is_some_and(|voice| match target {
                Target::Voice(id) => voice.id == id,
                Target::Bus(bus) => self.chain(voice.bus).any(|above| above == bus),
            });
            if is_meant {
                self.fade_out(slot, frames);
            }
        }
        Ok(())
    }

    fn change_speed(
        &mut self,
        target: Target,
        times: Option<f32>,
        pitch: Option<Pitch>,
        glide_s: f32,
    ) -> Result<(), Error> {
        self.frames(glide_s)?;
        let speed = match self.strip(target)? {
            Some(Strip::Bus(bus)) => Some(&mut self.buses[bus].speed),
            Some(Strip::Slot(slot)) => self.slots[slot].as_mut().map(|voice| &mut voice.speed),
            None => None,
        };
        let Some(speed) = speed else { return Ok(()) };
        *speed = Speed { times: times.unwrap_or(speed.times), pitch: pitch.unwrap_or(speed.pitch) };
        let [tempo, rate] = speed.tempo_and_rate();
        self.turn(target, Knob::Tempo, tempo, glide_s)?;
        self.turn(target, Knob::Rate, rate, glide_s)
    }

    fn turn(&mut self, target: Target, knob: Knob, to: f32, seconds: f32) -> Result<(), Error> {
        let frames = self.frames(seconds)?;
        if let Some(strip) = self.strip(target)? {
            self.near.send(Command::Turn { strip, knob, to, frames });
        }
        Ok(())
    }

    /// None for a voice that has ended.
    fn strip(&self, target: Target) -> Result<Option<Strip>, Error> {
        Ok(match target {
            Target::Bus(bus) => self.bus(bus).map(|_| Some(Strip::Bus(bus.0 as usize)))?,
            Target::Voice(voice) => self.voice(voice).map(|_| Strip::Slot(voice.slot())),
        })
    }

    pub(super) fn frames(&self, seconds: f32) -> Result<u32, Error> {
        require(
            (0.0..=3600.0).contains(&seconds),
            "A fade or glide must last from 0 to 3,600 seconds.",
        )?;
        Ok((seconds * self.settings.sample_rate_hz as f32) as u32)
    }
}
