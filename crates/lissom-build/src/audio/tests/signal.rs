//! Test sounds as plain samples, and ways to compare them.

use std::f32::consts::TAU;

use crate::audio::sound::Sound;

#[derive(Clone)]
pub struct Signal {
    pub rate_hz: u32,
    pub planes: Vec<Vec<f32>>,
}

impl Signal {
    /// A rising tone, which matches itself at only one offset, with a different pitch in each
    /// channel. Faint noise gives encoders something to spend bits on.
    pub fn sweep(rate_hz: u32, channels: usize, length_samples: usize) -> Self {
        let mut random = fastrand::Rng::with_seed(1);
        let mut plane = |channel: usize| {
            let mut turns = 0.0_f32;
            let sample = |index: usize| {
                let pitch_hz = 300.0 + 170.0 * channel as f32;
                let rise = 1.0 + index as f32 / length_samples as f32;
                turns = (turns + pitch_hz * rise / rate_hz as f32).fract();
                0.4 * (TAU * turns).sin() + 0.04 * (random.f32() - 0.5)
            };
            (0..length_samples).map(sample).collect()
        };
        Self { rate_hz, planes: (0..channels).map(&mut plane).collect() }
    }

    /// One second of stereo at 44.1 kHz, and a little more so as not to fill a whole frame.
    pub fn typical() -> Self {
        Self::sweep(44_100, 2, 45_001)
    }

    /// Half a second of a steady tone.
    pub fn tone(rate_hz: u32, pitch_hz: u32) -> Self {
        let turns = |index: u32| (index * pitch_hz % rate_hz) as f32 / rate_hz as f32;
        let plane = (0..rate_hz / 2).map(|index| 0.5 * (TAU * turns(index)).sin()).collect();
        Self { rate_hz, planes: vec![plane] }
    }

    pub fn decode(file: &[u8]) -> Self {
        let sound = Sound::open(file).unwrap();
        let mut planes = vec![Vec::new(); sound.channels];
        let decoded = sound.decode(&mut |block| {
            planes.iter_mut().zip(block).for_each(|(plane, part)| plane.extend_from_slice(part));
            Ok(())
        });
        decoded.unwrap();
        Self { rate_hz: sound.sample_rate_hz, planes }
    }

    pub fn len(&self) -> usize {
        self.planes[0].len()
    }

    pub fn scaled(mut self, gain: f32) -> Self {
        self.planes.iter_mut().flatten().for_each(|sample| *sample *= gain);
        self
    }

    pub fn interleaved(&self) -> impl Iterator<Item = f32> {
        (0..self.len()).flat_map(|index| self.planes.iter().map(move |plane| plane[index]))
    }

    pub fn level_db(&self) -> f32 {
        10.0 * self.interleaved().map(|sample| sample * sample).sum::<f32>().log10()
    }

    /// Asserts the same shape, and an error at least `margin_db` below each channel's level.
    #[track_caller]
    pub fn assert_close_to(&self, original: &Self, margin_db: f32) {
        let shape = |signal: &Self| (signal.rate_hz, signal.planes.len(), signal.len());
        assert_eq!(shape(self), shape(original));
        for (channel, (new, old)) in self.planes.iter().zip(&original.planes).enumerate() {
            let error: f32 = new.iter().zip(old).map(|(new, old)| (new - old).powi(2)).sum();
            let level: f32 = old.iter().map(|old| old * old).sum();
            let reached_db = 10.0 * (level / error).log10();
            assert!(reached_db >= margin_db, "{:?}[{channel}]: {reached_db} dB", shape(self));
        }
    }
}
