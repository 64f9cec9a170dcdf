//! The mixer, measured in what it renders. The build's tests check it on every kind of file.

#![cfg(feature = "audio")]

mod measure;
mod mixing;
mod speed;
mod streams;

use std::f64::consts::TAU;

use lissom::audio::{Frame, Mixer, Play, Renderer, Settings, Sound, VoiceId};

const RATE: usize = 48_000;
const SPEEDS: [f32; 7] = [0.25, 0.5, 0.8, 1.1, 1.5, 2.7, 4.0];

/// Both halves of a mixer.
struct Rig {
    mixer: Mixer,
    renderer: Renderer,
}

impl Rig {
    fn new(max_voices: usize) -> Self {
        let (mixer, renderer) = Mixer::new(Settings { max_voices, ..Settings::default() }).unwrap();
        Self { mixer, renderer }
    }

    fn playing(sound: &Sound, play: Play) -> (Self, VoiceId) {
        let mut rig = Self::new(8);
        let voice = rig.play(sound, play);
        (rig, voice)
    }

    fn play(&mut self, sound: &Sound, play: Play) -> VoiceId {
        let sound = self.mixer.add(sound.clone()).unwrap();
        self.mixer.play(sound, play).unwrap().unwrap()
    }

    fn frames(&mut self, seconds: f32) -> Vec<Frame> {
        self.mixer.record(&mut self.renderer, (seconds * RATE as f32) as usize)
    }

    fn left(&mut self, seconds: f32) -> Vec<f32> {
        self.frames(seconds).into_iter().map(|[left, _]| left).collect()
    }
}

fn looping() -> Play {
    Play { looping: true, ..Play::default() }
}

/// The values of a function of time.
fn sampled(rate: usize, seconds: f64, mut wave: impl FnMut(f64) -> f64) -> Vec<f32> {
    (0..(seconds * rate as f64) as usize).map(|at| wave(at as f64 / rate as f64) as f32).collect()
}

fn sine(hz: f64, time_s: f64) -> f64 {
    (TAU * hz * time_s).sin()
}

/// A second at half of full scale, which loops cleanly if `hz` is whole.
fn tone(hz: f64, rate: usize) -> Sound {
    mono(&sampled(rate, 1.0, |time| sine(hz, time) / 2.0), rate)
}

fn mono(samples: &[f32], rate: usize) -> Sound {
    Sound::from_samples(samples, 1, rate as u32).unwrap()
}
