//! The scenes, made once for the browser and for the native run.

use serde::Serialize;

pub const SCREEN: [f32; 2] = [1280.0, 720.0];

#[derive(Serialize)]
pub struct Plan {
    pub name: &'static str,
    pub screen: [f32; 2],
    pub world: [f32; 2],
    /// Whether it is sorted by y and seen through a moving camera.
    pub is_city: bool,
    /// The width and height of each picture, which has a texture to itself.
    pub pictures: Vec<[u32; 2]>,
    /// Each sprite's picture. The sprites that move come first.
    pub kinds: Vec<usize>,
    /// Of the middle of each sprite's bottom edge.
    pub positions: Vec<[f32; 2]>,
    /// A frame's step for each sprite that moves. They bounce off the edges of the world.
    pub velocities: Vec<[f32; 2]>,
    /// The view's top left corner in each frame of a loop.
    pub camera: Vec<[f32; 2]>,
}

pub fn all(seed: u64) -> [Plan; 4] {
    let rng = &mut fastrand::Rng::with_seed(seed);
    [
        bunnies("bunny", 50_000, rng),
        city("city", 1, rng),
        bunnies("small", 200, rng),
        city("tenfold", 10, rng),
    ]
}

fn bunnies(name: &'static str, count: usize, rng: &mut fastrand::Rng) -> Plan {
    Plan {
        name,
        screen: SCREEN,
        world: SCREEN,
        is_city: false,
        pictures: vec![[26, 37]; 8],
        kinds: (0..count).map(|_| rng.usize(..8)).collect(),
        positions: scatter(count, SCREEN, rng),
        velocities: steps(count, 5.0, rng),
        camera: vec![[0.0; 2]],
    }
}

/// 20,000 buildings and 2,000 walkers with a tenth in view, or so many times that.
fn city(name: &'static str, times: usize, rng: &mut fastrand::Rng) -> Plan {
    let (walkers, count) = (2000 * times, 22_000 * times);
    let world = SCREEN.map(|side| side * (10.0 * times as f32).sqrt());
    // Some five pixels a frame, as under a finger.
    let lap = (0..600).map(|frame| {
        let (sine, cosine) = (frame as f32 / 600.0 * std::f32::consts::TAU).sin_cos();
        [(world[0] - SCREEN[0]) / 2.0 + 600.0 * cosine, (world[1] - SCREEN[1]) / 2.0 + 400.0 * sine]
    });
    Plan {
        name,
        screen: SCREEN,
        world,
        is_city: true,
        pictures: vec![
            [10, 18],
            [12, 20],
            [24, 28],
            [28, 24],
            [32, 36],
            [20, 44],
            [40, 30],
            [36, 40],
        ],
        kinds: (0..count).map(|at| rng.usize(if at < walkers { 0..2 } else { 2..8 })).collect(),
        positions: scatter(count, world, rng),
        velocities: steps(walkers, 1.0, rng),
        camera: lap.collect(),
    }
}

fn scatter(count: usize, within: [f32; 2], rng: &mut fastrand::Rng) -> Vec<[f32; 2]> {
    (0..count).map(|_| within.map(|side| rng.f32() * side)).collect()
}

fn steps(count: usize, most: f32, rng: &mut fastrand::Rng) -> Vec<[f32; 2]> {
    scatter(count, [2.0 * most; 2], rng)
        .into_iter()
        .map(|step| step.map(|part| part - most))
        .collect()
}
