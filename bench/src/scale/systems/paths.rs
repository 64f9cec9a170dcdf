//! The pathfinder in towns of 128², 1295² and 4096² cells, all as densely built.
//!
//! Preparing and a wall that cuts the map in two look at all of it, so they count cells. A route from
//! corner to corner looks at a share that differs from town to town, so it counts its slices of
//! work, and is held to a number of them for each cell. The rest count edits or requests.

use anyhow::{Result, ensure};
use fastrand::Rng;
use lissom::path::{DEFAULT_BUDGET, Goal, Grid, IVec2, Moves, Pathfinder, WALL};

use super::{Growth, Jobs, in_node, in_rounds};
use crate::Arguments;
use crate::figures::Figures;

const SIDES: [usize; 3] = [128, 1295, 4096];
/// The first rows are bare grass.
const PLAIN_ROWS: usize = 64;
const ROAD: u8 = 1;
const GRASS: u8 = 3;
/// How many edits, and how many near routes, at every size.
const TRIES: usize = 2000;
const NEAR: i32 = 24;
const CELLS_FOR_EACH_REQUEST: usize = 168;
const FEWEST_CELLS_FOR_EACH_SLICE: usize = 1000;

pub fn measure(arguments: &Arguments, figures: &mut Figures) -> Result<Vec<Growth>> {
    let rng = &mut Rng::with_seed(arguments.seed);
    let towns = SIDES.map(|side| town(side, rng));
    let mut jobs = in_rounds(2, &towns, |jobs, weights| run(jobs, weights, rng))?;
    jobs.extend(in_node("paths", &towns.each_ref().map(Vec::as_slice), figures)?);
    Ok(jobs)
}

/// Houses and roads, with a plain along the top and a road along the bottom.
fn town(side: usize, rng: &mut Rng) -> Vec<u8> {
    let mut weights = vec![GRASS; side * side];
    for count in 0..side * side / 13 {
        let ([width, height], weight) = match count % 100 {
            0 => ([60, 1], ROAD),
            1 => ([1, 60], ROAD),
            _ => ([rng.usize(1..4), rng.usize(1..4)], WALL),
        };
        let (left, top) = (rng.usize(..=side - width), rng.usize(PLAIN_ROWS..=side - height));
        (top..top + height).for_each(|y| weights[y * side + left..][..width].fill(weight));
    }
    weights[side * (side - 1)..].fill(ROAD);
    weights
}

/// Steps as a game does until nothing is left, and counts the routes found and the slices taken.
fn finish(finder: &mut Pathfinder) -> [usize; 2] {
    let (mut answers, mut routes, mut slices) = (Vec::new(), 0, 0);
    while !finder.is_idle() {
        finder.step(DEFAULT_BUDGET, &mut answers);
        routes += answers.drain(..).map(|answer| answer.routes.len()).sum::<usize>();
        slices += 1;
    }
    [routes, slices]
}

fn travel(finder: &mut Pathfinder, trips: &[[IVec2; 2]]) -> Result<[usize; 2]> {
    for (&[start, goal], number) in trips.iter().zip(0..) {
        finder.request(start, Goal::One(goal), (number % 5) as i8)?;
    }
    Ok(finish(finder))
}

fn run(jobs: &mut Jobs, weights: &[u8], rng: &mut Rng) -> Result<()> {
    let (cells, side) = ((weights.len(), "cell"), weights.len().isqrt() as i32);
    let finder = &mut jobs.time("rust_path_prepare", cells, || {
        let mut finder =
            Pathfinder::new(Grid::new([side as u32; 2], Moves::Eight, weights.to_vec())?);
        finish(&mut finder);
        anyhow::Ok(finder)
    })?;
    let (plain, town) = (0..PLAIN_ROWS as i32, PLAIN_ROWS as i32..side);
    let mut trips = |count: usize, rows: &std::ops::Range<i32>, reach: i32| -> Vec<_> {
        // Trips on the plain overlap, and so that they do alike at each size they keep to one end.
        let width = if *rows == plain { side.min(SIDES[1] as i32) } else { side };
        let trip = |_| {
            let start = IVec2::new(
                rng.i32(reach..width - reach),
                rng.i32(rows.start + reach..rows.end - reach),
            );
            [start, start + IVec2::new(rng.i32(-reach..=reach), rng.i32(-reach..=reach))]
        };
        (0..count).map(trip).collect()
    };

    let requests = weights.len() / CELLS_FOR_EACH_REQUEST;
    for (name, trips) in [
        ("rust_path_near_in_town", trips(TRIES, &town, NEAR)),
        ("rust_path_near_on_plain", trips(TRIES, &plain, NEAR)),
        ("rust_path_queue", trips(requests, &town, 3)),
    ] {
        let [found, _] = jobs.time(name, (trips.len(), "request"), || travel(finder, &trips))?;
        ensure!(found > trips.len() / 4, "{name} found only {found} routes");
    }
    let across = [[IVec2::ZERO, IVec2::splat(side - 1)]];
    let [found, slices] = jobs.time("rust_path_far", (0, "slice"), || travel(finder, &across))?;
    ensure!(
        found == 1 && slices <= weights.len() / FEWEST_CELLS_FOR_EACH_SLICE,
        "no quick way across"
    );
    jobs.set_units("rust_path_far", slices);

    let sites = trips(TRIES, &town, 3);
    jobs.time("rust_path_edit", (TRIES, "edit"), || {
        for ([corner, _], weight) in
            sites.into_iter().zip([WALL, WALL, GRASS, ROAD].into_iter().cycle())
        {
            finder.fill(corner, [2, 2], weight)?;
            finder.step(DEFAULT_BUDGET, &mut Vec::new());
        }
        anyhow::Ok(finish(finder))
    })?;
    jobs.time("rust_path_divide", cells, || {
        finder.fill([side / 2, 0], [1, side as u32], WALL).map(|()| finish(finder))
    })?;
    let cut = |_| [0, side - 1].map(|x| IVec2::new(x, rng.i32(plain.clone())));
    let cut: Vec<_> = (0..requests).map(cut).collect();
    let [found, _] =
        jobs.time("rust_path_unreachable", (requests, "request"), || travel(finder, &cut))?;
    ensure!(found == 0, "a route crossed the wall");
    Ok(())
}
