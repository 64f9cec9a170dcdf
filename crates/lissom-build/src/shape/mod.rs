//! Polygons from alpha: one that takes taps, and an outline outside which nothing need be drawn.
//!
//! Both are in the picture's pixels, with whole numbers at pixel corners.

mod hit;
mod outline;
#[cfg(test)]
mod tests;

pub use hit::hit_polygon;
pub use outline::{MOST_CORNERS, outline};

/// An x and a y.
pub type Point = [f64; 2];

/// Twice the area of a triangle: positive if it is clockwise on a screen.
fn turn(a: Point, b: Point, c: Point) -> f64 {
    (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])
}

/// The area inside one ring.
fn area(ring: &[Point]) -> f64 {
    ring.windows(2).map(|edge| turn(ring[0], edge[0], edge[1])).sum::<f64>().abs() / 2.0
}
