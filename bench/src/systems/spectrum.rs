//! How far a stretched sound's spectrum is from its source's.

use std::f32::consts::PI;

use lissom::audio::Frame;

const WINDOW: usize = 2048;
/// The windows that are compared, evenly spread over the source.
const PLACES: usize = 200;
/// Up to 16 kHz at 44.1.
const BINS: usize = 743;
/// The power of a sine at −80 dB. What is quieter counts as this.
const FLOOR: f32 = 1e-8 * (WINDOW * WINDOW / 16) as f32;
/// A stretcher may be early or late by a constant, so the best of these delays counts.
const DELAYS: [isize; 9] = [-2048, -1536, -1024, -512, 0, 512, 1024, 1536, 2048];

/// The log-spectral distance: the RMS difference in level over the bins, averaged over time.
pub fn distance_db(source: &[Frame], stretched: &[Frame], speed: f32) -> f64 {
    let hann: [f32; WINDOW] =
        std::array::from_fn(|at| (PI * at as f32 / WINDOW as f32).sin().powi(2));
    let levels_db = |frames: &[Frame], centre: isize| {
        let mut samples = std::array::from_fn(|at| {
            let frame = frames.get((centre + at as isize - WINDOW as isize / 2) as usize);
            frame.map_or(0.0, |[left, right]| (left + right) / 2.0 * hann[at])
        });
        let bins = &microfft::real::rfft_2048(&mut samples)[1..BINS];
        bins.iter().map(|bin| 10.0 * (bin.norm_sqr() + FLOOR).log10()).collect::<Vec<_>>()
    };
    let mut totals = [0.0; DELAYS.len()];
    for place in 0..PLACES {
        let centre = source.len() as f64 * (place as f64 + 0.5) / PLACES as f64;
        let wanted = levels_db(source, centre as isize);
        for (total, delay) in totals.iter_mut().zip(DELAYS) {
            let heard = levels_db(stretched, (centre / f64::from(speed)) as isize + delay);
            let squares: f32 = wanted.iter().zip(heard).map(|(a, b)| (a - b).powi(2)).sum();
            *total += f64::from(squares / wanted.len() as f32).sqrt();
        }
    }
    totals.into_iter().fold(f64::INFINITY, f64::min) / PLACES as f64
}
