//! The drawing runtime: in Rust as far as the draw list, and in TypeScript on a GL that does nothing.
//!
//! A scenario takes the number of sprites in a game of its size, and scales its own things by that.
//! Each job includes the frame that settles what it did. Worlds grow in area, under the same screen.
//!
//! Each job and each frame starts with the processor's caches full of something else. Or else the
//! usual scene would lie in them from the job before, and the growth would be that of the memory.

mod art;
mod crowds;
mod sprites;

use anyhow::Result;
use lissom::{Device, ImageId, ImageOptions, LayerId, LayerOptions, Order, Pixels, Scene, Vec2};

use super::growth::{Growth, Run};
use crate::figures::{Figures, printed_by_node};
use crate::{Arguments, cost};

const SPRITES: [usize; 3] = [200, 20_000, 200_000];
const ROUNDS: usize = 5;
/// Of a job that is done in every frame.
const FRAMES: usize = 2;
const SCREEN: Vec2 = Vec2::new(1280.0, 720.0);
const SPRITES_ON_A_SCREEN: usize = 2000;

type Scenario = fn(&mut Trial) -> Result<()>;

const SCENARIOS: [Scenario; 11] = [
    sprites::city,
    sprites::pile,
    sprites::groups,
    sprites::nested_groups,
    sprites::layers,
    art::labels,
    art::tiles,
    art::atlas,
    art::manifest,
    crowds::skeletons,
    crowds::objects,
];

pub fn in_rust(arguments: &Arguments, _: &mut Figures) -> Result<Vec<Growth>> {
    cost::keep_freed_memory();
    let mut best: [Vec<(&str, &str, Run)>; 3] = Default::default();
    for scenario in SCENARIOS {
        // Taking turns spreads the machine's moods evenly.
        for size in (0..ROUNDS).flat_map(|_| 0..3) {
            let mut trial = Trial::new(SPRITES[size], arguments.seed)?;
            scenario(&mut trial)?;
            for job in trial.jobs {
                match best[size].iter_mut().find(|known| known.0 == job.0) {
                    Some((_, _, (_, seconds))) => *seconds = seconds.min(job.2.1),
                    None => best[size].push(job),
                }
            }
        }
    }
    Ok(Growth::of_each(best))
}

pub fn in_typescript(arguments: &Arguments, _: &mut Figures) -> Result<Vec<Growth>> {
    printed_by_node("scale/drawing.mjs", &[arguments.seed.to_string().as_ref()])
}

/// A scene with one layer and one image, and the jobs that have been timed in it.
struct Trial {
    sprites: usize,
    rng: fastrand::Rng,
    scene: Scene,
    layer: LayerId,
    image: ImageId,
    jobs: Vec<(&'static str, &'static str, Run)>,
}

impl Trial {
    fn new(sprites: usize, seed: u64) -> Result<Self> {
        let mut scene = Scene::new(Device::default());
        scene.camera_mut().resize(SCREEN, 1.0)?;
        let layer =
            scene.add_layer("main", LayerOptions { order: Order::Y, ..Default::default() })?;
        let image = scene.art_mut().add_image(white(32)?, ImageOptions::default())?;
        Ok(Self {
            sprites,
            rng: fastrand::Rng::with_seed(seed),
            scene,
            layer,
            image,
            jobs: Vec::new(),
        })
    }

    /// Points all over a square world, which is filled at random one screen after another.
    fn scatter(&mut self, count: usize) -> Vec<Vec2> {
        let screens = self.sprites.div_ceil(SPRITES_ON_A_SCREEN);
        let (across, each) = (screens.isqrt(), count.div_ceil(screens));
        let place = |at: usize| {
            let corner = Vec2::new((at / each % across) as f32, (at / each / across) as f32);
            (corner + Vec2::new(self.rng.f32(), self.rng.f32())) * SCREEN
        };
        (0..count).map(place).collect()
    }

    /// Times a step for each of some things, and then a frame.
    fn each<Thing, Made, Fault: Into<anyhow::Error>>(
        &mut self,
        job: (&'static str, &'static str),
        things: &[Thing],
        mut step: impl FnMut(&mut Scene, &Thing) -> Result<Made, Fault>,
    ) -> Result<Vec<Made>> {
        let mut made = Vec::with_capacity(things.len());
        self.time(job, things.len(), |scene| {
            for thing in things {
                made.push(step(scene, thing).map_err(Into::into)?);
            }
            scene.draw();
            Ok(())
        })?;
        Ok(made)
    }

    /// Times some frames after the first, in each of which `play` works on so many units.
    fn frames(
        &mut self,
        job: (&'static str, &'static str),
        units: usize,
        mut play: impl FnMut(&mut Scene, f32) -> Result<()>,
    ) -> Result<()> {
        let mut frame = |scene: &mut Scene, number: usize| {
            scene.advance(1.0 / 30.0)?;
            play(scene, number as f32).map(|()| _ = scene.draw())
        };
        frame(&mut self.scene, 0)?;
        (1..=FRAMES).try_for_each(|at| self.time(job, units, |scene| frame(scene, at)))
    }

    fn time<T>(
        &mut self,
        (name, unit): (&'static str, &'static str),
        units: usize,
        work: impl FnOnce(&mut Scene) -> Result<T>,
    ) -> Result<T> {
        cost::empty_caches();
        let start_ms = cost::thread_ms();
        let outcome = work(&mut self.scene);
        self.jobs.push((name, unit, (units as f64, (cost::thread_ms() - start_ms) / 1e3)));
        outcome
    }
}

fn white(side_px: u32) -> Result<Pixels, lissom::Error> {
    Pixels::from_premultiplied_rgba([side_px; 2], vec![255; (4 * side_px * side_px) as usize])
}
