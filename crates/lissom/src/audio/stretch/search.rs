//! Finds the place in a window where the waveform is most like the one at the cursor.
//!
//! Every place is tried at about 5.5 kHz, and then the neighbours of the best at the full rate.

use std::ops::RangeInclusive;

use crate::audio::lanes::{Lanes, dot, fours, fours_mut};
use crate::audio::source::Source;

const COARSE_RATE_HZ: u32 = 5_500;
/// Holds a window and a crossfade at the highest sample rate.
const LONGEST_READ: usize = 20_480;
/// The same at the coarse rate, which is at most half as much again as it aims to be.
const LONGEST_COARSE: usize = 512;
const EDGE_COST: f32 = 20.0;
/// Keeps silence from being divided by.
const TINY: f32 = 1e-15;

type Coarse = [[f32; LONGEST_COARSE]; 3];

/// Working memory, which all voices share.
pub struct Scratch {
    /// For [`Source::read`].
    pub spare: [Vec<f32>; 2],
    /// The waveform at the cursor, and that of the window, in mono.
    mono: [Vec<f32>; 2],
    /// The same two at the coarse rate, and the likeness at each place.
    coarse: Box<Coarse>,
}

impl Scratch {
    pub fn new() -> Self {
        let pair = || [vec![0.0; LONGEST_READ], vec![0.0; LONGEST_READ]];
        Self { spare: pair(), mono: pair(), coarse: Box::new([[0.0; _]; 3]) }
    }
}

pub struct Search {
    /// The waveform to be matched.
    pub from: i64,
    pub frames: usize,
    pub window: RangeInclusive<i64>,
    pub aim: i64,
    /// What is taken off a likeness for each square frame from the aim.
    pub miss_cost: f32,
}

pub struct Found {
    pub place: i64,
    /// The normalised correlation.
    pub likeness: f32,
    /// What would make the waveform there as loud as the one at the cursor.
    pub gain: f32,
}

impl Search {
    pub fn run(&self, source: &Source, scratch: &mut Scratch) -> Found {
        let stride =
            ((source.route.shape.rate_hz + COARSE_RATE_HZ / 2) / COARSE_RATE_HZ).max(1) as usize;
        let length = ((self.frames / stride + 8) / 16).max(1) * 16 * stride;
        let (first, last_lag) =
            (*self.window.start(), (self.window.end() - self.window.start()) as usize);

        let Scratch { spare, mono: [pattern, field], coarse } = scratch;
        let (pattern, field) =
            (&mut pattern[..length], &mut field[..(length + last_lag).next_multiple_of(4)]);
        let sign = right_sign(source, self.from, length, spare);
        fold_to_mono(source, self.from, sign, pattern, spare);
        fold_to_mono(source, first, sign, field, spare);

        let rough = self.coarse_lag(pattern, field, stride, last_lag / stride, coarse) * stride;
        let (lag, likeness, gain) =
            refine(pattern, field, rough.saturating_sub(stride), (rough + stride).min(last_lag));
        Found { place: first + lag as i64, likeness, gain }
    }

    fn coarse_lag(
        &self,
        pattern: &[f32],
        field: &[f32],
        stride: usize,
        last_lag: usize,
        [small_pattern, small_field, likeness]: &mut Coarse,
    ) -> usize {
        let pattern = decimate(pattern, stride, small_pattern);
        let field = decimate(field, stride, small_field);
        let own_energy = dot(pattern, pattern);
        let mut energy = Sliding::new(field, pattern.len(), 0);
        for (lag, likeness) in likeness[..=last_lag].iter_mut().enumerate() {
            *likeness = dot(pattern, &field[lag..]) / (own_energy * energy.at(lag) + TINY).sqrt();
        }
        // The cost only chooses among peaks. Moving one would put a steady note out of tune.
        let aim = (self.aim - self.window.start()) as f32;
        let mut best = (0, f32::NEG_INFINITY);
        for lag in 0..=last_lag {
            let (here, miss) = (likeness[lag], (lag * stride) as f32 - aim);
            // A true period is worth going far for, and the window's edge is only a last resort.
            let edge_cost = if lag == 0 || lag == last_lag { EDGE_COST } else { 0.0 };
            let square = here * here.abs();
            let worth = here + 2.0 * square * (square * square) * (square * square);
            let score = worth - edge_cost - self.miss_cost * miss * miss;
            if score > best.1
                && here >= likeness[lag.saturating_sub(1)]
                && here >= likeness[(lag + 1).min(last_lag)]
            {
                best = (lag, score);
            }
        }
        best.0
    }
}

/// The best lag from `low` to `high`, with its likeness and gain.
fn refine(pattern: &[f32], field: &[f32], low: usize, high: usize) -> (usize, f32, f32) {
    let own_energy = dot(pattern, pattern);
    let mut energy = Sliding::new(field, pattern.len(), low);
    let mut best = (low, f32::NEG_INFINITY, 0.0);
    let mut consider = |lag: usize| {
        let energy = energy.at(lag);
        let likeness = dot(pattern, &field[lag..]) / (own_energy * energy + TINY).sqrt();
        if likeness > best.1 {
            best = (lag, likeness, energy);
        }
        best.0
    };
    let even = (low..=high).step_by(2).fold(low, |_, lag| consider(lag));
    consider(even.saturating_sub(1).max(low));
    consider((even + 1).min(high));
    (best.0, best.1, ((own_energy + TINY) / (best.2 + TINY)).sqrt())
}

/// The energy of a stretch of samples that moves in small steps.
struct Sliding<'a> {
    samples: &'a [f32],
    length: usize,
    lag: usize,
    energy: f32,
    /// What rounding may have left over from louder samples that have since dropped out.
    error: f32,
}

impl<'a> Sliding<'a> {
    fn new(samples: &'a [f32], length: usize, lag: usize) -> Self {
        let energy = dot(&samples[lag..lag + length], &samples[lag..]);
        Self { samples, length, lag, energy, error: energy * 1e-5 }
    }

    #[inline(always)]
    fn at(&mut self, lag: usize) -> f32 {
        let sign = if lag < self.lag { -1.0 } else { 1.0 };
        for index in lag.min(self.lag)..lag.max(self.lag) {
            let (lost, gained) = (self.samples[index], self.samples[index + self.length]);
            self.energy += sign * (gained * gained - lost * lost);
        }
        self.lag = lag;
        if self.energy > self.error { self.energy } else { self.error }
    }
}

/// The sign with which the right channel adds to the left, rather than cancelling it.
fn right_sign(source: &Source, at: i64, frames: usize, [left, right]: &mut [Vec<f32>; 2]) -> f32 {
    match source.route.shape.channels {
        1 => 0.0,
        _ => dot(source.read(0, at, &mut left[..frames]), source.read(1, at, &mut right[..frames]))
            .signum(),
    }
}

fn fold_to_mono(
    source: &Source,
    at: i64,
    sign: f32,
    out: &mut [f32],
    [left, right]: &mut [Vec<f32>; 2],
) {
    let left = source.read(0, at, &mut left[..out.len()]);
    let right = source.read(source.route.shape.channels - 1, at, &mut right[..out.len()]);
    for ((out, left), right) in fours_mut(out).iter_mut().zip(fours(left)).zip(fours(right)) {
        *out = (Lanes::from(*left) + Lanes::from(*right) * sign).to_array();
    }
}

fn decimate<'a>(samples: &[f32], stride: usize, out: &'a mut [f32]) -> &'a [f32] {
    let out = &mut out[..samples.len() / stride];
    for (out, run) in out.iter_mut().zip(samples.chunks_exact(stride)) {
        let (whole, rest) = run.as_chunks::<4>();
        *out = whole.iter().map(|[a, b, c, d]| (a + b) + (c + d)).sum::<f32>()
            + rest.iter().sum::<f32>();
    }
    out
}
