//! Timed playthroughs of a real game's files, which come with none of their own.
//!
//! A scene is up to 60 files of one folder, of which a player meets most, in any order, with a few
//! from anywhere in the game. They are asked for a handful at a time.

use std::collections::{BTreeMap, HashSet};

use fastrand::Rng;
use lissom_format::trace::{Trace, Use};

/// What play needs on average: 4 Mbit/s.
const NEED_BYTES_PER_SECOND: f64 = 500_000.0;

/// Files that are asked for together, after some play.
pub struct Step {
    pub play_ms: u64,
    pub paths: Vec<String>,
}

pub struct Playthroughs {
    pub recorded: Vec<Step>,
    /// A tenth of the scenes are skipped, a tenth are others, and a tenth change places with the
    /// next. In the rest, a twentieth of the files differ. All times are new.
    pub straying: Vec<Step>,
}

impl Playthroughs {
    /// Playthroughs of half of a game's scenes, from each file's size.
    pub fn new(sizes: &BTreeMap<String, u64>, seed: u64) -> Self {
        let random = &mut Rng::with_seed(seed);
        let mut paths: Vec<_> = sizes.keys().collect();
        paths.sort_by_key(|path| folder(path));
        let folders = paths.chunk_by(|a, b| folder(a) == folder(b));
        let mut places: Vec<_> = folders.flat_map(|files| files.chunks(60)).collect();
        random.shuffle(&mut places);
        let visit = |place: &[&String], random: &mut Rng| {
            let mut met: Vec<_> =
                place.iter().filter(|_| random.f32() < 0.8).map(|it| (*it).clone()).collect();
            met.extend(
                (0..met.len().div_ceil(10)).map(|_| paths[random.usize(..paths.len())].clone()),
            );
            random.shuffle(&mut met);
            met
        };
        let (visited, others) = places.split_at(places.len().div_ceil(2));
        let recorded: Vec<_> = visited.iter().map(|place| visit(place, random)).collect();

        let (mut straying, mut others) = (Vec::new(), others.iter());
        for (scene, place) in recorded.iter().zip(visited) {
            let mut same = scene.clone();
            for path in &mut same {
                if random.u8(..20) == 0 {
                    path.clone_from(place[random.usize(..place.len())]);
                }
            }
            match random.u8(..10) {
                0 => {}
                1 => straying.extend(others.next().map(|place| visit(place, random))),
                2 => straying.insert(straying.len().saturating_sub(1), same),
                _ => straying.push(same),
            }
        }
        let [recorded, straying] = [recorded, straying].map(|scenes| time(scenes, sizes, random));
        Self { recorded, straying }
    }

    pub fn trace(&self) -> Trace {
        let mut clock_ms = 0;
        let uses = self.recorded.iter().flat_map(|step| {
            clock_ms += step.play_ms as u32;
            let at_ms = Some(clock_ms);
            step.paths.iter().map(move |path| Use { path: path.clone(), at_ms })
        });
        Trace { uses: uses.collect() }
    }
}

fn folder(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(folder, _)| folder)
}

/// The pauses between steps are exponential, and have nothing to do with the sizes.
fn time(scenes: Vec<Vec<String>>, sizes: &BTreeMap<String, u64>, random: &mut Rng) -> Vec<Step> {
    let (mut seen, mut steps) = (HashSet::new(), Vec::new());
    for mut scene in scenes {
        scene.retain(|path| seen.insert(path.clone()));
        while !scene.is_empty() {
            let count = random.usize(1..=12).min(scene.len());
            steps.push(Step { play_ms: 0, paths: scene.drain(..count).collect() });
        }
    }
    let bytes: u64 = seen.iter().map(|path| sizes[path]).sum();
    let mean_ms = bytes as f64 / NEED_BYTES_PER_SECOND * 1000.0 / steps.len() as f64;
    for step in steps.iter_mut().skip(1) {
        step.play_ms = (-mean_ms * (1.0 - random.f64()).ln() / 10.0) as u64 * 10;
    }
    steps
}
