//! The pathfinder beside the `pathfinding` and `grid_pathfinding` crates, and easystarjs.

mod frames;
mod peers;
mod scenario;
mod town;

use anyhow::Result;
use fastrand::Rng;
use serde_json::{Value, json};

use self::frames::{Game, is_right};
use self::scenario::{Scenario, Trip};
use crate::Arguments;
use crate::figures::Figures;

/// Every trip is checked, and this many of each map are timed, as the peers would take minutes.
const TIMED_TRIPS: usize = 200;
const TYPESCRIPT_TRIPS: usize = 25;

pub fn run(arguments: &Arguments) -> Result<Figures> {
    let (rng, mut figures) = (&mut Rng::with_seed(arguments.seed), Figures::default());
    let (mut slices_ms, mut waits, mut ratios, mut wrong) = (vec![], vec![], vec![], 0);
    let mut for_typescript = Vec::new();
    for Scenario { name, grid, mut trips } in scenario::load_all(&arguments.inputs)? {
        rng.shuffle(&mut trips);
        let timed = &trips[..trips.len().min(TIMED_TRIPS)];
        let (_, cold_s) = Game::new(&grid, &mut slices_ms).travel(timed)?;
        let mut game = Game::new(&grid, &mut slices_ms);
        figures.set(&format!("{name}_frames_to_prepare"), game.prepare() as f64);
        let (_, ours_s) = game.travel(timed)?;
        let checked = trips.iter().zip(game.travel(&trips)?.0);
        wrong += checked
            .filter(|(trip, route)| !is_right(&grid, trip, route.as_ref(), Some(trip.cost)))
            .count();
        for trip in timed {
            waits.push(game.frames_for(trip)?);
        }
        let (a_star_s, jumps_s) = (peers::a_star(&grid, timed).1, peers::jump_points(&grid, timed));
        for (who, seconds) in [("", ours_s), ("_pathfinding", a_star_s), ("_jump_points", jumps_s)]
        {
            figures.set(&format!("{name}{who}_us"), seconds * 1e6 / timed.len() as f64);
        }
        ratios.push([a_star_s / ours_s, jumps_s / ours_s, a_star_s / cold_s, jumps_s / cold_s]);

        let listed = |trip: &Trip| json!([trip.start.to_array(), trip.goal.to_array(), trip.cost]);
        let trips: Vec<_> = timed.iter().take(TYPESCRIPT_TRIPS).map(listed).collect();
        let (size, weights) = (grid.size().to_array(), scenario::weights(&grid));
        for_typescript.push(json!({ "size": size, "weights": weights, "trips": trips }));
    }
    wrong += town::measure(rng, &mut slices_ms, &mut figures)?;
    if !arguments.quick {
        typescript(&for_typescript, &mut figures)?;
    }

    figures.set("wrong_paths", wrong as f64);
    let names = ["vs_pathfinding", "vs_jump_points", "cold_vs_pathfinding", "cold_vs_jump_points"];
    for (index, name) in names.into_iter().enumerate() {
        let logarithms = ratios.iter().map(|map| map[index].ln());
        figures.set(name, (logarithms.sum::<f64>() / ratios.len() as f64).exp());
    }
    figures.set("slice_p50_ms", percentile(&mut slices_ms, 0.5));
    figures.set("slice_p99_ms", percentile(&mut slices_ms, 0.99));
    figures.set("wait_frames_p50", percentile(&mut waits, 0.5));
    figures.set("wait_frames_p99", percentile(&mut waits, 0.99));
    Ok(figures)
}

fn typescript(maps: &[Value], figures: &mut Figures) -> Result<()> {
    let file = tempfile::NamedTempFile::new()?;
    std::fs::write(&file, serde_json::to_vec(maps)?)?;
    figures.add_from_node("paths.mjs", &[file.path()])
}

fn percentile(values: &mut [f64], share: f64) -> f64 {
    values.sort_by(f64::total_cmp);
    let rank = (values.len() as f64 * share).ceil() as usize;
    values.get(rank.saturating_sub(1)).copied().unwrap_or(f64::NAN)
}
