//! A convex polygon of few corners around everything visible.
//!
//! It starts as the convex hull (Andrew's monotone chain), and then loses one edge at a time: the
//! one whose neighbours, run on until they meet, add the least area. It only ever grows.

use super::{Point, area, turn};
use crate::grid::Picture;
use crate::judge::AlphaKind;

/// Eight corners are three quads.
pub const MOST_CORNERS: usize = 8;
/// Bilinear filtering spreads a pixel half a pixel further. The rest allows for rounding.
const MARGIN_PX: f64 = 0.5 + 1.0 / 16.0;
/// The share of the picture's area that each further quad must save.
const WORTH_A_QUAD: f64 = 0.05;

/// A clockwise outline inside the picture's rectangle, or nothing if that would save too little.
pub fn outline(picture: &Picture, alpha: AlphaKind) -> Option<Vec<Point>> {
    let size = [picture.width as f64, picture.height as f64];
    let mut polygon = hull(visible_corners(picture, alpha, size))?;
    let quad_cost = WORTH_A_QUAD * size[0] * size[1];
    let cost = |polygon: &[Point]| area(polygon) + quad_cost * ((polygon.len() - 1) / 2) as f64;

    let mut best = bounding_box(&polygon);
    loop {
        if polygon.len() <= MOST_CORNERS && cost(&polygon) < cost(&best) {
            best.clone_from(&polygon);
        }
        if !drop_an_edge(&mut polygon, size) {
            return (area(&best) + quad_cost < size[0] * size[1]).then_some(best);
        }
    }
}

/// The corners of each row's visible run, with the margin.
fn visible_corners(picture: &Picture, alpha: AlphaKind, size: Point) -> Vec<Point> {
    let mut corners = Vec::new();
    for y in 0..picture.height {
        let (row, shows) =
            (picture.row(y), |&pixel: &_| alpha.blends().iter().any(|blend| blend.shows(pixel)));
        let (Some(first), Some(last)) = (row.iter().position(shows), row.iter().rposition(shows))
        else {
            continue;
        };
        for x in [first as f64 - MARGIN_PX, (last + 1) as f64 + MARGIN_PX] {
            for y in [y as f64 - MARGIN_PX, (y + 1) as f64 + MARGIN_PX] {
                corners.push([x.clamp(0.0, size[0]), y.clamp(0.0, size[1])]);
            }
        }
    }
    corners
}

fn hull(mut points: Vec<Point>) -> Option<Vec<Point>> {
    points.sort_by(|a, b| a[0].total_cmp(&b[0]).then(a[1].total_cmp(&b[1])));
    let mut hull = Vec::new();
    for _half in 0..2 {
        let start = hull.len();
        for &point in &points {
            while let [.., before, last] = hull[start..]
                && turn(before, last, point) <= 0.0
            {
                hull.pop();
            }
            hull.push(point);
        }
        hull.pop()?;
        points.reverse();
    }
    Some(hull)
}

fn bounding_box(polygon: &[Point]) -> Vec<Point> {
    let extreme = |pick: fn(f64, f64) -> f64| {
        polygon
            .iter()
            .fold(polygon[0], |most, point| [pick(most[0], point[0]), pick(most[1], point[1])])
    };
    let (min, max) = (extreme(f64::min), extreme(f64::max));
    vec![min, [max[0], min[1]], max, [min[0], max[1]]]
}

/// Returns false if no edge can go without the polygon leaving the picture.
fn drop_an_edge(polygon: &mut Vec<Point>, size: Point) -> bool {
    let count = polygon.len();
    let without = |edge: usize| {
        let [before, start, end, after] =
            [count - 1, 0, 1, 2].map(|step| polygon[(edge + step) % count]);
        let closing = turn(end, after, before) - turn(end, after, start);
        let along = turn(end, after, start) / closing;
        let meeting = [0, 1].map(|axis| start[axis] + (start[axis] - before[axis]) * along);
        let inside = (0..2).all(|axis| (-1e-9..=size[axis] + 1e-9).contains(&meeting[axis]));
        (closing > 0.0 && inside).then(|| (turn(start, meeting, end), edge, meeting))
    };
    let Some((_, edge, meeting)) =
        (0..count).filter_map(without).min_by(|a, b| a.0.total_cmp(&b.0))
    else {
        return false;
    };
    polygon[edge] = meeting;
    polygon.remove((edge + 1) % count);
    true
}
