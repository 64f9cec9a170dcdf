//! Each part of a device on one scale, from 0 to 100, where 40 starts the middle and 70 the top.

use super::{Facts, Tier, apple, gpu};

/// In the order of [`Weights`](super::Weights). A part of which nothing is known has no score.
pub(super) fn of(facts: &Facts) -> [Option<f32>; 4] {
    // Hosts say zero for what they hide.
    let known =
        |number: Option<u32>| number.filter(|&number| number > 0).map(|number| number as f32);
    let apple = facts.model.as_deref().and_then(|model| apple::device(model, facts.screen_pt));
    let chip = apple.map(|device| device.chip_score);
    let host = facts.host_tier.map(typical);
    let gpu = facts.gpu.as_deref().and_then(|name| gpu::recognise(name)?.score).or(chip).or(host);
    let cpu = chip.or_else(|| cpu(known(facts.cores), known(facts.cpu_mhz), host.or(gpu)));
    let memory_mb = known(facts.memory_mb).or(apple.map(|device| device.memory_mb as f32));
    let storage = facts.free_storage_mb.map(|free_mb| along(STORAGE, free_mb as f32));
    [cpu, gpu, memory_mb.map(|memory_mb| along(MEMORY, memory_mb)), storage]
}

/// The score of a device that is known only by its tier.
pub(super) fn typical(tier: Tier) -> f32 {
    [25.0, 55.0, 85.0][tier as usize]
}

/// A phone sold as 4 GB shows about 3,700 MiB, which is middle. One sold as 8 GB is high.
const MEMORY: &[[f32; 2]] = &[[512.0, 0.0], [3300.0, 40.0], [6500.0, 70.0], [12000.0, 100.0]];
const STORAGE: &[[f32; 2]] = &[[0.0, 0.0], [1000.0, 40.0], [8000.0, 70.0], [32000.0, 100.0]];
/// Cheap phones' cores stop near 2 GHz, and flagships' have passed 2.8 since 2018.
const FREQUENCY: &[[f32; 2]] = &[[1000.0, 0.0], [2100.0, 40.0], [2750.0, 70.0], [3400.0, 100.0]];
/// Few cores hold a device back, but many prove nothing: the cheapest phones have eight.
const MOST_FOR_CORES: &[[f32; 2]] = &[[1.0, 15.0], [2.0, 35.0], [4.0, 69.0], [6.0, 100.0]];

/// Where the frequency is hidden, the rest of the chip is the best guide.
fn cpu(cores: Option<f32>, mhz: Option<f32>, rest_of_chip: Option<f32>) -> Option<f32> {
    let most = cores.map(|cores| along(MOST_FOR_CORES, cores));
    match mhz.map(|mhz| along(FREQUENCY, mhz)).or(rest_of_chip) {
        Some(score) => Some(score.min(most.unwrap_or(score))),
        None => most.map(|most| most.min(typical(Tier::Middle))),
    }
}

/// Reads a curve that is straight between its points, and level beyond them.
fn along(points: &[[f32; 2]], x: f32) -> f32 {
    let after = points.iter().position(|point| x < point[0]).unwrap_or(points.len());
    match (after.checked_sub(1).map(|before| points[before]), points.get(after)) {
        (Some([x0, y0]), Some([x1, y1])) => y0 + (y1 - y0) * (x - x0) / (x1 - x0),
        (Some([_, y]), None) | (None, Some(&[_, y])) => y,
        (None, None) => 0.0,
    }
}
