//! A polygon that follows the solid part of a picture, islands and holes included.
//!
//! The borders between solid and clear pixels are traced, and then thinned after Douglas and Peucker.

use std::collections::BTreeSet;

use super::{Point, area};
use crate::grid::Picture;

/// A polygon for the even-odd rule, which is wrong only within `tolerance_px` of a border.
///
/// A pixel is solid if it is at least half as opaque as the picture's most opaque, so that faint
/// art can be tapped too. Rings are joined by edges that are walked both ways. A picture with
/// nothing visible gives no corners.
pub fn hit_polygon(picture: &Picture, tolerance_px: f64) -> Vec<Point> {
    let mut rings = trace(picture);
    // Specks go, unless they are all that there is.
    let largest = rings.iter().map(|ring| area(ring)).fold(0.0, f64::max);
    rings.retain(|ring| area(ring) >= largest.min(tolerance_px * tolerance_px));

    let mut polygon: Vec<Point> = Vec::new();
    for ring in rings {
        let mut thinned = thin(&ring, tolerance_px);
        // A pole thinner than the tolerance must not vanish.
        if area(&thinned) < area(&ring) / 2.0 {
            thinned = thin(&ring, 0.0);
        }
        let home = polygon.first().copied();
        polygon.extend(thinned.into_iter().chain(home));
    }
    polygon
}

/// Every border as a ring of pixel corners that ends where it starts.
fn trace(picture: &Picture) -> Vec<Vec<Point>> {
    let threshold =
        picture.cells.iter().map(|pixel| pixel[3]).max().unwrap_or(0).div_ceil(2).max(1);
    let is_solid = |x: usize, y: usize| {
        x < picture.width && y < picture.height && picture[(x, y)][3] >= threshold
    };
    let mut steps = BTreeSet::new();
    for (x, y) in picture.rect().points().filter(|&(x, y)| is_solid(x, y)) {
        let corners = [[x, y], [x + 1, y], [x + 1, y + 1], [x, y + 1]];
        let neighbours = [(x, y.wrapping_sub(1)), (x + 1, y), (x, y + 1), (x.wrapping_sub(1), y)];
        for (side, _) in neighbours.iter().enumerate().filter(|&(_, &(x, y))| !is_solid(x, y)) {
            steps.insert((corners[side], corners[(side + 1) % 4]));
        }
    }

    let mut rings = Vec::new();
    while let Some((start, mut at)) = steps.pop_first() {
        let mut ring = vec![start, at];
        while at != start {
            // As many steps leave a corner as reach it, so the next one in order starts here.
            let step = *steps.range((at, [0, 0])..).next().expect("a border that closes");
            steps.remove(&step);
            at = step.1;
            ring.push(at);
        }
        rings.push(ring.into_iter().map(|corner| corner.map(|at| at as f64)).collect());
    }
    rings
}

/// The ends of a path, and enough of the rest that it strays by no more than `tolerance`.
fn thin(path: &[Point], tolerance: f64) -> Vec<Point> {
    let (mut kept, mut start, mut ends) = (vec![path[0]], 0, vec![path.len() - 1]);
    while let Some(&end) = ends.last() {
        let strays = (start + 1..end).map(|at| (distance(path[at], path[start], path[end]), at));
        match strays.max_by(|a, b| a.0.total_cmp(&b.0)) {
            Some((furthest, at)) if furthest > tolerance + 1e-9 => ends.push(at),
            _ => {
                kept.push(path[end]);
                start = end;
                ends.pop();
            }
        }
    }
    kept
}

/// From a point to the line between two others.
fn distance(point: Point, start: Point, end: Point) -> f64 {
    let [(x, run_x), (y, run_y)] =
        [0, 1].map(|axis| (point[axis] - start[axis], end[axis] - start[axis]));
    let along =
        ((x * run_x + y * run_y) / (run_x * run_x + run_y * run_y).max(1.0)).clamp(0.0, 1.0);
    ((x - along * run_x).powi(2) + (y - along * run_y).powi(2)).sqrt()
}
