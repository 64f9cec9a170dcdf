//! Measures each channel's level, to compare a sound before and after encoding.

use std::f32::consts::TAU;

use super::block::Block;

/// Encoders drop offsets, rumble and the top of the band on purpose, and ears barely notice. So the
/// level is taken through a gentle filter that favours this band.
const BAND_HZ: [f32; 2] = [60.0, 4_000.0];

/// A mean square below this (−66 dB of full scale) counts as silence.
const SILENCE: f64 = 2.5e-7;

/// Ears sum energy over about this long, so a shorter click is held against this much silence.
const HEARING_WINDOW_S: f64 = 0.2;

/// A channel this far (20 dB) below the loudest is masked by it.
const MASKED_SHARE: f64 = 0.01;

pub(super) struct LoudnessMeter {
    /// The step of a one-pole low-pass filter at each edge of the band.
    steps: [f32; 2],
    channels: Vec<Channel>,
    sample_rate_hz: u32,
    length_samples: u64,
}

#[derive(Clone, Default)]
struct Channel {
    below_edges: [f32; 2],
    energy: f64,
}

impl LoudnessMeter {
    pub fn new(sample_rate_hz: u32, channels: usize) -> Self {
        Self {
            steps: BAND_HZ.map(|edge_hz| 1.0 - (-TAU * edge_hz / sample_rate_hz as f32).exp()),
            channels: vec![Channel::default(); channels],
            sample_rate_hz,
            length_samples: 0,
        }
    }

    pub fn add(&mut self, block: Block) {
        self.length_samples += block[0].len() as u64;
        let [low_step, high_step] = self.steps;
        for (channel, plane) in self.channels.iter_mut().zip(block) {
            let [mut low, mut high] = channel.below_edges;
            let mut energy = 0.0;
            for sample in *plane {
                // The offset keeps silence from decaying into subnormal numbers, which are slow.
                let sample = sample + 1e-9;
                low = low * (1.0 - low_step) + sample * low_step;
                high = high * (1.0 - high_step) + sample * high_step;
                energy += f64::from(high - low).powi(2);
            }
            channel.below_edges = [low, high];
            channel.energy += energy;
        }
    }

    /// The change in level from `before`, in the channel where it is largest.
    pub fn change_db(&self, before: &Self) -> f32 {
        let loudest = before.channels.iter().map(|channel| channel.energy).fold(0.0, f64::max);
        let window_samples = HEARING_WINDOW_S * f64::from(before.sample_rate_hz);
        let silence = SILENCE * window_samples.max(before.length_samples as f64);
        let floor = MASKED_SHARE * loudest + silence;
        let pairs = self.channels.iter().zip(&before.channels);
        pairs
            .map(|(new, old)| 10.0 * ((new.energy + floor) / (old.energy + floor)).log10())
            .max_by(|a, b| a.abs().total_cmp(&b.abs()))
            .unwrap_or(0.0) as f32
    }
}
