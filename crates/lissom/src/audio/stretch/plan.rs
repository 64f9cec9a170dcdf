//! Decides when the cursor jumps, and about where to.
//!
//! Each onset is played once, whole and on time. The stretching is all done between onsets, and the
//! end of the sound is treated as one, so that a sound's length is its own over the tempo.

use super::onsets::Onsets;
use super::search::{Scratch, Search};
use crate::audio::source::{Route, Source};

/// The time between jumps is set so that each is about this long, as far as the next two allow.
/// Fewer jumps blur the rhythm, and more roughen chords.
const JUMP_S: f32 = 0.024;
const SHORTEST_HOP_S: f32 = 0.03;
const LONGEST_HOP_S: f32 = 0.06;
/// For slowing down, and for speeding up, where the two sides are further apart and blend less well.
const FADES_S: [f32; 2] = [0.018, 0.012];
const SHORTEST_FADE_S: f32 = 0.0015;
/// How far a jump may land from its aim. Both ways together hold a period of 40 Hz.
const REACH_S: f32 = 0.0125;
/// What follows an onset for this long is never repeated.
const GUARD_S: f32 = 0.035;
/// In a hurry, this much is played from an onset's place before a crossfade starts to leave it.
const SHORTEST_HIT_S: f32 = 0.005;
const LONGEST_HIT_S: f32 = 0.012;
/// Onsets that are closer than this are played as one.
const SHORTEST_GAP_S: f32 = 0.025;
/// If onsets come too thickly to be played in time, those that are this late are given up.
const LATEST_S: f32 = 0.08;
/// No jump goes further back.
const HISTORY_S: f32 = 0.1;

/// What missing the aim by the whole reach costs, where a perfect match is worth 3.
const DRIFT_COST: f32 = 2.5;
const MISTIMING_COST: f32 = 3.0;
/// A jump back into a sound that is dying away is turned down, if the level differs by more.
const NOTICEABLE_GAIN: f32 = 0.85;

/// A jump, and the frames that are then played in a row.
pub struct Run {
    pub jump: i64,
    /// Includes the crossfade.
    pub frames: usize,
    pub fade: usize,
    /// The correlation of the two sides of the crossfade.
    pub likeness: f32,
    /// Where the gain starts. It is back at 1 when the run ends.
    pub gain: f32,
}

impl Run {
    pub fn straight(frames: i64) -> Self {
        Self { jump: 0, frames: frames as usize, fade: 0, likeness: 1.0, gain: 1.0 }
    }
}

fn hop_s(tempo: f32) -> f32 {
    (JUMP_S / (tempo - 1.0).abs()).clamp(SHORTEST_HOP_S, LONGEST_HOP_S)
}

fn fade_s(tempo: f32) -> f32 {
    FADES_S[usize::from(tempo > 1.0)]
}

pub struct Planner {
    rate_hz: f32,
    onsets: Onsets,
}

impl Planner {
    pub fn new(route: &Route) -> Self {
        Self { rate_hz: route.shape.rate_hz as f32, onsets: Onsets::new(route) }
    }

    fn frames(&self, seconds: f32) -> i64 {
        ((seconds * self.rate_hz) as i64).max(1)
    }

    /// The first and last frames that a run planned now or very soon could depend on.
    pub fn span(&self, cursor: i64, ideal: i64, speed: f32) -> [i64; 2] {
        let newest = self.horizon(cursor, ideal, speed) + self.frames(0.02 * speed.max(1.0));
        [cursor.min(ideal) - self.frames(HISTORY_S + REACH_S), newest]
    }

    fn horizon(&self, cursor: i64, ideal: i64, tempo: f32) -> i64 {
        let run_s = hop_s(tempo) + 2.0 * fade_s(tempo);
        cursor.max(ideal + self.frames(run_s * tempo)) + self.frames(run_s + 2.0 * REACH_S)
    }

    pub fn plan(
        &mut self,
        source: &Source,
        cursor: i64,
        ideal: f64,
        tempo: f32,
        scratch: &mut Scratch,
    ) -> Run {
        let (hop, end, now) = (self.frames(hop_s(tempo)), source.route.end(), ideal as i64);
        if cursor >= end {
            return Run::straight(hop);
        }
        self.onsets.catch_up(cursor);
        let overdue = now - self.frames(LATEST_S * tempo.max(1.0));
        let horizon = self.horizon(cursor, now, tempo).min(end);
        let onset = self.onsets.after(cursor.max(overdue), horizon, source, scratch);
        let (barrier, lead) = onset.map_or((end, 0), |onset| (onset, self.onsets.lead()));
        let last = self.onsets.last.min(cursor);
        let (gap, ahead) = (barrier - last, barrier - cursor);
        let shortest_fade = self.frames(SHORTEST_FADE_S);
        if gap < self.frames(SHORTEST_GAP_S) || ahead < shortest_fade {
            return Run::straight(ahead);
        }

        // In frames of output: until the barrier should be heard, and from the last onset to it.
        let due = (((barrier + lead) as f64 - ideal) / f64::from(tempo)).min(1e9) as i64 - lead;
        let budget = (gap as f32 / tempo.max(1.0)) as i64;
        let fade = self.frames(fade_s(tempo)).min(budget / 4).max(shortest_fade).min(ahead);
        let guarded = last + self.frames(GUARD_S).min(gap / 2);
        let held = if tempo < 1.0 {
            guarded
        } else {
            // Leaving a hit early hurries its decay too, so that it stays distinct from the next.
            let [shortest, longest] =
                [SHORTEST_HIT_S, LONGEST_HIT_S].map(|hit_s| self.frames(hit_s));
            (cursor + due - fade * 3 / 2)
                .clamp(last + shortest, last + (budget / 4).clamp(shortest, longest))
        };
        if let frames @ 1.. = held.min(barrier - fade) - cursor {
            return Run::straight(frames);
        }

        // The last jump before the barrier lands so that playing on meets it on time.
        let is_last = due <= 2 * fade;
        let (aim, latest) = if is_last {
            (barrier - due, barrier - fade)
        } else {
            (now + ((tempo - 1.0) * (hop + fade) as f32 / 2.0) as i64, barrier - 2 * fade)
        };
        let earliest =
            guarded.min(cursor).max(cursor.min(now) - self.frames(HISTORY_S)).min(latest);
        let aim = aim.clamp(earliest, latest);
        let reach = self.frames(REACH_S).min(budget / 2).max(1);
        // Against a limit the window slides rather than shrinks, so that it still holds a period.
        let low = (aim - reach).min(latest - 2 * reach).max(earliest);
        let window = low..=(low + 2 * reach).min(latest);
        let length = |from: i64, longest: i64| {
            let before_barrier = (barrier - fade - from).min(due - fade * 3 / 2);
            if is_last { barrier - from } else { longest.min(before_barrier).max(fade) }
        };
        if window.contains(&cursor) && (!is_last || (cursor - aim).abs() <= shortest_fade) {
            return Run::straight(length(cursor, fade));
        }

        let miss_cost = if is_last { MISTIMING_COST } else { DRIFT_COST } / (reach * reach) as f32;
        let found = Search { from: cursor, frames: fade as usize, window, aim, miss_cost }
            .run(source, scratch);
        let swells = found.place < cursor && found.gain < NOTICEABLE_GAIN;
        Run {
            jump: found.place - cursor,
            frames: length(found.place, hop) as usize,
            fade: fade as usize,
            likeness: found.likeness,
            gain: if swells { found.gain } else { 1.0 },
        }
    }
}
