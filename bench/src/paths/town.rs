//! A weighted map, standing still and under constant building.

use anyhow::Result;
use fastrand::Rng;
use lissom::path::{Grid, IVec2, Moves, Pathfinder, WALL};

use super::frames::{Game, is_right};
use super::scenario::Trip;
use super::{peers, percentile};
use crate::figures::Figures;

const SIDE: i32 = 512;
const ROAD: u8 = 1;
const GRASS: u8 = 3;
const MARSH: u8 = 8;
const BUILDING_FRAMES: usize = 3000;

fn lay(rng: &mut Rng, finder: &mut Pathfinder, size: [u32; 2], weight: u8) -> Result<()> {
    let corner = size.map(|side| rng.i32(0..=SIDE - side as i32));
    Ok(finder.fill(corner, size, weight)?)
}

fn lay_road(rng: &mut Rng, finder: &mut Pathfinder, length: u32) -> Result<()> {
    let size = if rng.bool() { [length, 1] } else { [1, length] };
    lay(rng, finder, size, ROAD)
}

fn lay_house(rng: &mut Rng, finder: &mut Pathfinder, weight: u8) -> Result<()> {
    let size = [rng.u32(1..4), rng.u32(1..4)];
    lay(rng, finder, size, weight)
}

/// Grass and marsh, with 20,000 houses and 400 roads.
fn generate(rng: &mut Rng) -> Result<Grid> {
    let mut finder = Pathfinder::new(Grid::filled([SIDE as u32; 2], Moves::Eight, GRASS)?);
    (0..100).try_for_each(|_| lay(rng, &mut finder, [20, 14], MARSH))?;
    (0..20_000).try_for_each(|_| lay_house(rng, &mut finder, WALL))?;
    (0..400).try_for_each(|_| lay_road(rng, &mut finder, 100))?;
    Ok(finder.grid().clone())
}

/// Between two open cells that are at most `reach` apart on each axis.
fn any_trip(rng: &mut Rng, grid: &Grid, reach: i32) -> Trip {
    loop {
        let start = IVec2::new(rng.i32(0..SIDE), rng.i32(0..SIDE));
        let goal = start + IVec2::new(rng.i32(-reach..=reach), rng.i32(-reach..=reach));
        if [start, goal].iter().all(|&end| grid.weight(end).is_ok_and(|weight| weight != WALL)) {
            return Trip { start, goal, cost: f64::NAN };
        }
    }
}

/// Gives the number of wrong routes.
pub fn measure(rng: &mut Rng, slices_ms: &mut Vec<f64>, figures: &mut Figures) -> Result<usize> {
    let grid = generate(rng)?;
    let mut game = Game::new(&grid, slices_ms);
    game.prepare();
    let trips: Vec<_> = (0..150).map(|_| any_trip(rng, &grid, SIDE)).collect();
    let (costs, peer_s) = peers::a_star(&grid, &trips);
    let (routes, ours_s) = game.travel(&trips)?;
    let checked = trips.iter().zip(&routes).zip(costs);
    let wrong =
        checked.filter(|((trip, route), cost)| !is_right(&grid, trip, route.as_ref(), *cost));
    let wrong = wrong.count();
    figures.set("weighted_us", ours_s * 1e6 / trips.len() as f64);
    figures.set("weighted_vs_pathfinding", peer_s / ours_s);
    let mut waits = trips.iter().map(|trip| game.frames_for(trip)).collect::<Result<Vec<_>>>()?;
    figures.set("weighted_wait_frames_p50", percentile(&mut waits, 0.5));
    figures.set("weighted_wait_frames_p99", percentile(&mut waits, 0.99));
    Ok(wrong + keep_building(rng, &mut game, figures)?)
}

/// Every frame, a house goes up or down or a road is laid; every third, a walker asks the way.
fn keep_building(rng: &mut Rng, game: &mut Game, figures: &mut Figures) -> Result<usize> {
    let mut asked = std::collections::BTreeMap::new();
    let (mut waits, mut crossings, mut beaten) = (Vec::new(), 0, 0);
    for frame in 0..BUILDING_FRAMES {
        match rng.u32(..10) {
            0 => lay_road(rng, &mut game.finder, 6)?,
            1 | 2 => lay_house(rng, &mut game.finder, GRASS)?,
            _ => lay_house(rng, &mut game.finder, WALL)?,
        }
        if frame % 3 == 0 {
            let trip = any_trip(rng, game.finder.grid(), 50);
            asked.insert(game.request(&trip)?, (trip, frame));
        }
        for answer in game.frame() {
            let Some((trip, asked_at)) = asked.remove(&answer.ticket) else { continue };
            waits.push((frame - asked_at + 1) as f64);
            let (grid, route) = (game.finder.grid(), answer.routes.first());
            if route.is_some() {
                crossings += usize::from(!is_right(grid, &trip, route, route.map(|it| it.cost())));
                beaten +=
                    usize::from(!is_right(grid, &trip, route, peers::a_star(grid, &[trip]).0[0]));
            }
        }
    }
    figures.set("building_routes", waits.len() as f64);
    figures.set("building_routes_unanswered", asked.len() as f64);
    figures.set("building_routes_since_beaten", beaten as f64);
    figures.set("building_wait_frames_p50", percentile(&mut waits, 0.5));
    figures.set("building_wait_frames_p99", percentile(&mut waits, 0.99));
    Ok(crossings)
}
