//! Slow and obvious measurements of a recording.

use std::f64::consts::TAU;

use crate::RATE;

pub fn peak(samples: &[f32]) -> f32 {
    samples.iter().fold(0.0, |peak, sample| sample.abs().max(peak))
}

/// How far the partial near `hz` is from it, by how its phase drifts through the recording.
pub fn cents_off(samples: &[f32], hz: f64) -> f64 {
    let window = ((8.0 * RATE as f64 / hz) as usize).max(64);
    let phase = |start: usize| {
        let (mut real, mut imaginary) = (0.0, 0.0);
        for at in 0..window {
            let weight =
                (1.0 - (TAU * at as f64 / window as f64).cos()) * f64::from(samples[start + at]);
            let (sin, cos) = (TAU * hz * (start + at) as f64 / RATE as f64).sin_cos();
            (real, imaginary) = (real + weight * cos, imaginary - weight * sin);
        }
        f64::atan2(imaginary, real) / TAU
    };
    let turns: Vec<_> = (0..samples.len() - window).step_by(window / 2).map(phase).collect();
    let drift: f64 =
        turns.windows(2).map(|pair| pair[1] - pair[0]).map(|turn| turn - turn.round()).sum();
    let seconds = ((turns.len() - 1) * (window / 2)) as f64 / RATE as f64;
    1200.0 * (1.0 + drift / seconds / hz).log2()
}

/// The largest second difference. A sine's is its amplitude times its step in radians, squared, and
/// a click's is as large as the click.
pub fn sharpest_bend(samples: &[f32]) -> f32 {
    samples
        .windows(3)
        .fold(0.0, |most, three| (three[0] - 2.0 * three[1] + three[2]).abs().max(most))
}

/// When the level passes `threshold` and is half as high again as in the 10 ms that ended 2 ms before.
pub fn hits_s(samples: &[f32], threshold: f32) -> Vec<f32> {
    let peaks: Vec<_> = samples.chunks(RATE / 1000).map(peak).collect();
    let mut hits: Vec<usize> = Vec::new();
    for (ms, &level) in peaks.iter().enumerate() {
        let before = peak(&peaks[ms.saturating_sub(12)..ms.saturating_sub(2)]);
        if level > threshold && level > before * 1.5 && hits.last().is_none_or(|last| ms > last + 8)
        {
            hits.push(ms);
        }
    }
    hits.into_iter().map(|ms| ms as f32 / 1000.0).collect()
}
