//! Plays samples at another rate, through a windowed sinc that narrows as the speed rises.

use std::f64::consts::PI;
use std::ops::Range;

use super::BLOCK;
use crate::audio::lanes::{Lanes, fours, sum};

/// For each kernel: the largest step that it serves, how far it narrows the band, and its taps.
const KERNELS: [(f64, f64, usize); 6] = [
    (1.12, 1.0, 12),
    (1.5, 1.4, 16),
    (2.2, 2.0, 20),
    (3.1, 2.9, 24),
    (4.4, 4.0, 32),
    (f64::MAX, 8.0, 64),
];
/// The frames that the widest kernel spans.
const MEMORY: usize = 64;
/// The frame that is being played, among those.
const CENTRE: usize = MEMORY / 2 - 1;
/// The Kaiser window's shape, for 63 dB of rejection.
const BETA: f64 = 6.0;
/// The most frames that are pulled in at a time.
const LONGEST_PULL: usize = 1024;
/// A place is a number of frames with this many bits after the point.
const POINT: u32 = 32;

/// Working memory for each channel, with room for a stretcher to overrun.
pub type Plane = [f32; MEMORY + LONGEST_PULL + 4];
pub type Input = [Plane; 2];

/// A table of taps for each fraction of a frame.
struct Kernel {
    taps: usize,
    phase_bits: u32,
    rows: Vec<f32>,
}

pub struct Kernels([Kernel; KERNELS.len()]);

impl Kernels {
    pub fn new() -> Self {
        Self(KERNELS.map(|(_, narrowing, taps)| Kernel::new(narrowing, taps)))
    }
}

impl Kernel {
    fn new(narrowing: f64, taps: usize) -> Self {
        // A narrower band changes less from one phase to the next.
        let phase_bits = 9 - (narrowing as u32).ilog2();
        let (phases, half) = (1 << phase_bits, (taps / 2) as f64);
        let mut rows = vec![0.0; phases * taps];
        for (phase, row) in rows.chunks_mut(taps).enumerate().take(phases / 2 + 1) {
            for (tap, weight) in row.iter_mut().enumerate() {
                let distance = tap as f64 + 1.0 - half - phase as f64 / phases as f64;
                let angle = PI * distance / narrowing;
                let sinc = if angle == 0.0 { 1.0 } else { angle.sin() / angle };
                *weight = (sinc * kaiser(distance / half)) as f32;
            }
            let total: f32 = row.iter().sum();
            row.iter_mut().for_each(|weight| *weight /= total);
        }
        // The later phases are the earlier ones backwards.
        for at in (phases / 2 + 1) * taps..rows.len() {
            rows[at] = rows[(phases + 1) * taps - 1 - at];
        }
        Self { taps, phase_bits, rows }
    }

    /// Fills `range` of each output from the places `first`, `first + step` and so on.
    fn apply(
        &self,
        input: &[Plane],
        first: u64,
        step: u64,
        out: &mut [[f32; BLOCK]],
        range: Range<usize>,
    ) {
        macro_rules! unrolled {
            ($($fours:literal)*) => {
                match (self.taps / 4, input, out) {
                    $(($fours, [mono], [out]) => self.convolve::<$fours, 1>([mono], first, step, [out], range),
                    ($fours, [left, right], [a, b]) => self.convolve::<$fours, 2>([left, right], first, step, [a, b], range),)*
                    _ => unreachable!("every kernel is listed"),
                }
            };
        }
        unrolled!(3 4 5 6 8 16)
    }

    fn convolve<const FOURS: usize, const CHANNELS: usize>(
        &self,
        input: [&Plane; CHANNELS],
        mut place: u64,
        step: u64,
        out: [&mut [f32; BLOCK]; CHANNELS],
        range: Range<usize>,
    ) {
        let rows = fours(&self.rows).as_chunks::<FOURS>().0;
        for frame in range {
            let row = &rows[(place as u32 >> (POINT - self.phase_bits)) as usize];
            let start = (place >> POINT) as usize + CENTRE + 1 - FOURS * 2;
            for channel in 0..CHANNELS {
                let samples = fours(&input[channel][start..start + FOURS * 4]);
                let mut total = Lanes::from(row[0]) * Lanes::from(samples[0]);
                for four in 1..FOURS {
                    total += Lanes::from(row[four]) * Lanes::from(samples[four]);
                }
                out[channel][frame] = sum(total);
            }
            place += step;
        }
    }
}

/// The window at `x` from −1 to 1, unscaled: the Bessel function I₀ by its series.
fn kaiser(x: f64) -> f64 {
    let quarter_square = BETA * BETA * (1.0 - x * x) / 4.0;
    (1..16).rev().fold(1.0, |sum, k| 1.0 + sum * (quarter_square * (1.0 / f64::from(k * k))))
}

pub struct Resampler {
    /// The frames around the one that is being played.
    memory: [[f32; MEMORY]; 2],
    /// How far the next output lies past the centre of those.
    place: u64,
    /// The one that made the last block.
    kernel: Option<usize>,
}

impl Resampler {
    pub fn new() -> Self {
        Self {
            memory: [[0.0; MEMORY]; 2],
            place: ((MEMORY - CENTRE) as u64) << POINT,
            kernel: None,
        }
    }

    /// The frames that have been pulled in and not reached yet.
    pub fn unplayed(&self) -> i64 {
        (MEMORY - CENTRE) as i64 - (self.place >> POINT) as i64
    }

    /// The frames that have been pulled in and may still be heard.
    pub fn remembered(&self) -> i64 {
        MEMORY as i64
    }

    /// Makes a block for each channel, moving `step` frames of input for each of output.
    /// `pull` writes the next frames of input to a range of each plane.
    pub fn fill(
        &mut self,
        out: &mut [[f32; BLOCK]],
        step: f64,
        kernels: &Kernels,
        input: &mut Input,
        pull: &mut dyn FnMut(&mut [Plane], Range<usize>),
    ) {
        let kernel = KERNELS.iter().take_while(|(largest, ..)| step > *largest).count();
        let previous = self.kernel.replace(kernel).unwrap_or(kernel);
        let (input, step) = (&mut input[..out.len()], (step * (1_u64 << POINT) as f64) as u64);
        let mut done = 0;
        while done < BLOCK {
            let room = ((LONGEST_PULL as u64) << POINT).saturating_sub(self.place);
            let range = done..BLOCK.min(done + 1 + (room / step).min(BLOCK as u64) as usize);
            let pulled = ((self.place + step * (range.len() as u64 - 1)) >> POINT) as usize;
            for (plane, memory) in input.iter_mut().zip(&self.memory) {
                plane[..MEMORY].copy_from_slice(memory);
            }
            pull(input, MEMORY..MEMORY + pulled);

            if step == 1 << POINT && self.place as u32 == 0 {
                let start = (self.place >> POINT) as usize + CENTRE;
                for (out, plane) in out.iter_mut().zip(&*input) {
                    out[range.clone()].copy_from_slice(&plane[start..start + range.len()]);
                }
            } else {
                kernels.0[kernel].apply(input, self.place, step, out, range.clone());
            }
            if previous != kernel {
                let mut before = [[0.0; BLOCK]; 2];
                kernels.0[previous].apply(
                    input,
                    self.place,
                    step,
                    &mut before[..out.len()],
                    range.clone(),
                );
                for (out, before) in out.iter_mut().zip(&before) {
                    for frame in range.clone() {
                        out[frame] +=
                            (before[frame] - out[frame]) * (1.0 - frame as f32 / BLOCK as f32);
                    }
                }
            }

            for (plane, memory) in input.iter().zip(&mut self.memory) {
                memory.copy_from_slice(&plane[pulled..pulled + MEMORY]);
            }
            self.place = self.place + step * range.len() as u64 - ((pulled as u64) << POINT);
            done = range.end;
        }
    }
}
