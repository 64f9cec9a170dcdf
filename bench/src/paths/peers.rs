//! The `pathfinding` and `grid_pathfinding` crates, as their manuals use them.

use std::hint::black_box;

use grid_pathfinding::PathingGrid;
use grid_util::{Point, ValueGrid};
use lissom::path::{Grid, IVec2, WALL};

use super::scenario::{Trip, cells, weights};
use crate::cost;

/// Half a straight step and half a diagonal one, as whole numbers are quicker to compare.
const HALF_STEP: [u64; 2] = [5741, 8119];

/// The cost of each trip's route, and the processor seconds that all took.
pub fn a_star(grid: &Grid, trips: &[Trip]) -> (Vec<Option<f64>>, f64) {
    let (size, weights) = (grid.size(), weights(grid));
    let open = weights.iter().filter(|&&weight| weight != WALL);
    let lightest = open.min().map_or(1, |&weight| u64::from(weight));
    let weight = |x: i32, y: i32| {
        let is_inside = (0..size.x).contains(&x) && (0..size.y).contains(&y);
        if is_inside { u64::from(weights[(y * size.x + x) as usize]) } else { 0 }
    };
    let successors = |&(x, y): &(i32, i32)| {
        let steps = [(1, 0), (0, 1), (-1, 0), (0, -1), (1, 1), (-1, 1), (-1, -1), (1, -1)];
        steps.into_iter().filter_map(move |(across, down)| {
            let (there, is_diagonal) = (weight(x + across, y + down), across != 0 && down != 0);
            let cuts_corner =
                is_diagonal && (weight(x + across, y) == 0 || weight(x, y + down) == 0);
            let cost = (weight(x, y) + there) * HALF_STEP[usize::from(is_diagonal)];
            (there != 0 && !cuts_corner).then_some(((x + across, y + down), cost))
        })
    };
    let find = |trip: &Trip| {
        let octile = |&(x, y): &(i32, i32)| {
            let gap = (IVec2::new(x, y) - trip.goal).abs();
            let (long, short) = (gap.max_element() as u64, gap.min_element() as u64);
            2 * lightest * ((long - short) * HALF_STEP[0] + short * HALF_STEP[1])
        };
        let is_goal = |&cell: &(i32, i32)| cell == trip.goal.into();
        let found = pathfinding::prelude::astar(&trip.start.into(), successors, octile, is_goal);
        found.map(|(_, cost)| cost as f64 / (2 * HALF_STEP[0]) as f64)
    };
    cost::of_work(|| trips.iter().map(find).collect())
}

/// The processor seconds that the trips take, once it has prepared. It cuts corners, so its routes
/// cannot be held to the scenario's.
pub fn jump_points(grid: &Grid, trips: &[Trip]) -> f64 {
    let mut peer = PathingGrid::new(grid.size().x as usize, grid.size().y as usize, true);
    for cell in cells(grid).filter(|&cell| grid.weight(cell) != Ok(WALL)) {
        peer.set(cell.x, cell.y, false);
    }
    peer.initialize();
    peer.generate_components();
    let point = |cell: IVec2| Point::new(cell.x, cell.y);
    let find = |trip: &Trip| peer.get_path_single_goal(point(trip.start), point(trip.goal), false);
    cost::of_work(|| trips.iter().for_each(|trip| _ = black_box(find(trip)))).1
}
