//! Changes a sound's tempo and leaves its pitch alone.
//!
//! The source is always played at its own speed, and now and then the cursor jumps to where it ought
//! to be, with a crossfade. A jump lands where the waveform is most like the one that it leaves, as
//! in Verhelst and Roelands' WSOLA (1993), and never crosses the start of a note or a drum hit.

mod onsets;
mod plan;
mod search;

use self::plan::{Planner, Run};
pub use self::search::Scratch;
use super::lanes::{Lanes, Line, fours, fours_mut};
use super::source::{Route, Source};

pub struct Stretcher {
    planner: Planner,
    /// The next frame of the source to be played.
    cursor: i64,
    /// Where the cursor would be if it moved evenly at the tempo.
    ideal: f64,
    run: Run,
    /// How much of the run has been played.
    played: usize,
}

impl Stretcher {
    pub fn new(route: &Route) -> Self {
        let (cursor, run) = (route.start, Run::straight(0));
        Self { planner: Planner::new(route), cursor, ideal: cursor as f64, run, played: 0 }
    }

    pub fn cursor(&self) -> i64 {
        self.cursor
    }

    pub fn ideal(&self) -> f64 {
        self.ideal
    }

    /// The first and last frames of the source that may be read soon, at a speed.
    pub fn span(&self, speed: f32) -> [i64; 2] {
        let [oldest, newest] = self.planner.span(self.cursor, self.ideal as i64, speed);
        // A crossfade still reads from where the jump began.
        [oldest.min(self.cursor - self.run.jump), newest]
    }

    /// Writes `places` of each channel, and may spoil up to three samples more.
    pub fn fill<const N: usize>(
        &mut self,
        source: &Source,
        tempo: f32,
        planes: &mut [[f32; N]],
        places: std::ops::Range<usize>,
        scratch: &mut Scratch,
    ) {
        let mut at = places.start;
        while at < places.end {
            let wanted = places.end - at;
            if self.played == self.run.frames {
                self.run = if tempo == 1.0 {
                    Run::straight(wanted as i64)
                } else {
                    self.planner.plan(source, self.cursor, self.ideal, tempo, scratch)
                };
                (self.cursor, self.played) = (self.cursor + self.run.jump, 0);
            }
            let until = if self.played < self.run.fade { self.run.fade } else { self.run.frames };
            let count = wanted.min(until - self.played);
            for (channel, plane) in planes.iter_mut().enumerate() {
                self.play(source, channel, &mut plane[at..at + count.next_multiple_of(4)], scratch);
            }
            (at, self.played) = (at + count, self.played + count);
            self.cursor += count as i64;
            self.ideal += f64::from(tempo) * count as f64;
        }
    }

    fn play(&self, source: &Source, channel: usize, out: &mut [f32], scratch: &mut Scratch) {
        let (run, played) = (&self.run, self.played as f32);
        let [spare, other] = &mut scratch.spare;
        let new = source.read(channel, self.cursor, &mut spare[..out.len()]);
        if self.played >= run.fade && run.gain == 1.0 {
            return out.copy_from_slice(new);
        }
        let recovery = (1.0 - run.gain) / run.frames as f32;
        let mut gain = Line::new(run.gain + recovery * played, recovery);
        if self.played >= run.fade {
            for (out, new) in fours_mut(out).iter_mut().zip(fours(new)) {
                *out = (Lanes::from(*new) * gain.step()).to_array();
            }
            return;
        }
        let old = source.read(channel, self.cursor - run.jump, &mut other[..out.len()]);
        let mut progress = Line::new((played + 0.5) / run.fade as f32, 1.0 / run.fade as f32);
        // Halfway through a crossfade, waveforms that are not alike would lose up to 3 dB.
        let lift = 4.0 * ((2.0 / (1.0 + run.likeness.clamp(0.0, 1.0))).sqrt() - 1.0);
        for ((out, new), old) in fours_mut(out).iter_mut().zip(fours(new)).zip(fours(old)) {
            let time = progress.step();
            let rising = time * time * (3.0 - 2.0 * time);
            let falling = 1.0 - rising;
            let both = Lanes::from(*new) * gain.step() * rising + Lanes::from(*old) * falling;
            *out = (both * (1.0 + rising * falling * lift)).to_array();
        }
    }
}
