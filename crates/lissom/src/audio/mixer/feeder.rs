//! Decodes a stream ahead of its voice, off the audio thread.

use std::sync::Arc;

use lissom_format::sound::Flaw;
use rtrb::Producer;

use crate::audio::MAX_COMBINED_SPEED;
use crate::audio::decode::{Cursor, Track};
use crate::audio::source::{Route, Window};

/// A voice never has less in hand after an update, in seconds of listening.
const LEAST_AHEAD_S: f32 = 0.4;
/// An update replaces what was played and adds this much, so that no one frame pays for the reserve.
const GAIN_S: f32 = 0.05;
/// A shorter loop is decoded once and remembered, since going back in a file has a cost.
const SHORT_LOOP_S: u64 = 2;

pub struct Feeder {
    cursor: Cursor,
    route: Route,
    inlets: Vec<Producer<f32>>,
    /// The place of the next frame to be decoded.
    fed: u64,
    /// Where the voice was at the last update.
    heard: u64,
}

impl Feeder {
    /// A feeder, and a window with the first samples on their way to it.
    pub fn start(
        track: Arc<Track>,
        route: Route,
        speed: f32,
    ) -> Result<(Box<Self>, Box<Window>), Flaw> {
        let ((window, inlets), start) = (Window::new(&route), route.start as u64);
        let mut feeder =
            Box::new(Self { cursor: Cursor::new(track)?, route, inlets, fed: start, heard: start });
        feeder.feed(start, speed)?;
        Ok((feeder, window))
    }

    /// Decodes some more for a voice that has reached `place`.
    pub fn feed(&mut self, place: u64, speed: f32) -> Result<(), Flaw> {
        let rate_hz = self.route.shape.rate_hz;
        let frames =
            |seconds: f32| (seconds * speed.clamp(1.0, MAX_COMBINED_SPEED) * rate_hz as f32) as u64;
        let played = place.saturating_sub(std::mem::replace(&mut self.heard, place));
        let room = self.inlets.iter().map(Producer::slots).min().unwrap_or(0) as u64;
        let wanted = (self.fed + played + frames(GAIN_S)).max(place + frames(LEAST_AHEAD_S));
        let until = wanted.min(self.fed + room).min(self.route.end() as u64);

        let [loop_start, loop_end] = self.route.shape.repeat;
        let is_remembered =
            self.route.looping && loop_end - loop_start < SHORT_LOOP_S * u64::from(rate_hz);
        while self.fed < until {
            let (frame, before_seam) = self.route.locate(self.fed);
            let planes = self.cursor.read(frame, if is_remembered { loop_start } else { frame })?;
            let count = (planes[0].len() as u64).min(before_seam).min(until - self.fed);
            for (inlet, plane) in self.inlets.iter_mut().zip(planes) {
                _ = inlet.push_partial_slice(&plane[..count as usize]);
            }
            self.fed += count;
        }
        Ok(())
    }
}
