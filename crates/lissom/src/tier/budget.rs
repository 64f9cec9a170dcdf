//! What a tier may spend, and a test run held to it.

use std::fmt;

use super::Tier;
use crate::draw::Stats;

/// One frame in this many may take longer than its budget, as loading makes some do.
const ONE_SLOW_FRAME_IN: usize = 20;

/// The most that a game may spend on a tier.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Budget {
    /// The work of a frame, at the 95th percentile.
    pub frame_ms: f32,
    /// In any frame.
    pub draw_calls: usize,
    /// In any frame.
    pub memory_bytes: u64,
}

impl Budget {
    /// The default for a tier.
    pub fn standard(tier: Tier) -> Self {
        let at = tier as usize;
        Self {
            frame_ms: [33.4, 16.7, 16.7][at],
            draw_calls: [60, 120, 250][at],
            memory_bytes: [200, 450, 900][at] << 20,
        }
    }
}

/// What a budget limits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Measure {
    /// [`Budget::frame_ms`].
    FrameTime,
    /// [`Budget::draw_calls`].
    DrawCalls,
    /// [`Budget::memory_bytes`].
    Memory,
}

/// A limit that a run went over.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Breach {
    /// Which.
    pub measure: Measure,
    /// What the run reached, in the budget's unit.
    pub reached: f64,
    /// What the budget allows.
    pub allowed: f64,
    /// The worst frame, counted from 0.
    pub worst_frame: usize,
}

impl fmt::Display for Breach {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Self { reached, allowed, worst_frame, .. } = self;
        match self.measure {
            Measure::FrameTime => write!(out, "Frames took {reached:.1} ms, of {allowed:.1}"),
            Measure::DrawCalls => write!(out, "A frame made {reached} draw calls, of {allowed}"),
            Measure::Memory => write!(out, "Memory reached {reached} bytes, of {allowed}"),
        }?;
        write!(out, " allowed. The worst frame was number {worst_frame}.")
    }
}

/// The frames of a test run.
#[derive(Clone, Debug, Default)]
pub struct Run {
    /// In the order of [`Measure`].
    frames: Vec<[f64; 3]>,
}

impl Run {
    /// Adds a frame of any engine's.
    pub fn record(&mut self, frame_ms: f32, draw_calls: usize, memory_bytes: u64) {
        self.frames.push([frame_ms.into(), draw_calls as f64, memory_bytes as f64]);
    }

    /// Adds a frame of a scene's. Its memory is its textures, on the GPU and off it.
    pub fn record_stats(&mut self, frame_ms: f32, stats: &Stats) {
        self.record(frame_ms, stats.draw_calls, stats.texture_bytes + stats.decoded_bytes);
    }

    /// The limits that it went over.
    pub fn breaches(&self, budget: &Budget) -> Vec<Breach> {
        let limits = [
            (Measure::FrameTime, budget.frame_ms.into(), self.frames.len() / ONE_SLOW_FRAME_IN),
            (Measure::DrawCalls, budget.draw_calls as f64, 0),
            (Measure::Memory, budget.memory_bytes as f64, 0),
        ];
        let breach = |(measure, allowed, excused): (Measure, f64, usize)| {
            let values = self.frames.iter().map(|frame| frame[measure as usize]).zip(0..);
            // A frame that was not measured must not pass. The bits of the rest sort as they do.
            let over = values.filter(|(value, _)| value.is_nan() || *value > allowed.max(0.0));
            let mut worst: std::collections::BinaryHeap<_> =
                over.map(|(value, frame): (f64, usize)| (value.to_bits(), !frame)).collect();
            let worst_frame = !worst.peek()?.1;
            let (reached, _) = std::iter::from_fn(|| worst.pop()).nth(excused)?;
            Some(Breach { measure, reached: f64::from_bits(reached), allowed, worst_frame })
        };
        limits.into_iter().filter_map(breach).collect()
    }
}
