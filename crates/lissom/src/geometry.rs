//! Rectangles and rotations.

use glam::{Mat2, Vec2};

/// An upright rectangle.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Rect {
    /// The top left corner.
    pub min: Vec2,
    /// The bottom right corner.
    pub max: Vec2,
}

impl Rect {
    /// Overlaps nothing, wherever it is moved, and adds nothing to a union.
    pub const NOTHING: Self = Self { min: Vec2::INFINITY, max: Vec2::NEG_INFINITY };
    /// Overlaps every finite rectangle.
    pub const EVERYTHING: Self = Self { min: Vec2::MIN, max: Vec2::MAX };

    /// A rectangle from its top left corner, and its width and height.
    pub fn new(corner: impl Into<Vec2>, size: impl Into<Vec2>) -> Self {
        let min = corner.into();
        Self { min, max: min + size.into() }
    }

    /// The smallest rectangle around some points.
    pub fn around(points: &[Vec2]) -> Self {
        let Self { mut min, mut max } = Self::NOTHING;
        // Every pose of a skeleton comes here, and in the core module each `Vec2::min` is a call.
        for &Vec2 { x, y } in points {
            (min.x, min.y) = (if min.x < x { min.x } else { x }, if min.y < y { min.y } else { y });
            (max.x, max.y) = (if max.x > x { max.x } else { x }, if max.y > y { max.y } else { y });
        }
        Self { min, max }
    }

    /// Width and height.
    pub fn size(self) -> Vec2 {
        self.max - self.min
    }

    /// Whether the two share any point, edges included.
    #[inline(always)]
    pub fn overlaps(self, other: Self) -> bool {
        // No short cuts: on scattered sprites a wrong guess costs more than four comparisons.
        (self.min.x <= other.max.x)
            & (other.min.x <= self.max.x)
            & (self.min.y <= other.max.y)
            & (other.min.y <= self.max.y)
    }

    /// Whether all of `other` lies inside.
    pub fn contains(self, other: Self) -> bool {
        self.overlaps(Self { min: other.max, max: other.min })
    }

    /// The same rectangle somewhere else.
    #[inline(always)]
    pub fn moved(self, by: Vec2) -> Self {
        Self { min: self.min + by, max: self.max + by }
    }

    /// The rectangle with `margin` added on every side.
    pub fn grown(self, margin: Vec2) -> Self {
        Self { min: self.min - margin, max: self.max + margin }
    }

    /// The smallest rectangle around both.
    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    /// What both cover, if it has any area.
    pub fn intersection(self, other: Self) -> Option<Self> {
        let shared = Self { min: self.min.max(other.min), max: self.max.min(other.max) };
        shared.min.cmplt(shared.max).all().then_some(shared)
    }

    /// The corners, clockwise from the top left.
    pub fn corners(self) -> [Vec2; 4] {
        [self.min, self.min.with_x(self.max.x), self.max, self.min.with_y(self.max.y)]
    }

    /// The smallest rectangle around this one once it is turned and scaled.
    #[inline]
    pub(crate) fn transformed(self, axes: Mat2) -> Self {
        let (left, right) = (axes.x_axis * self.min.x, axes.x_axis * self.max.x);
        let (top, bottom) = (axes.y_axis * self.min.y, axes.y_axis * self.max.y);
        Self { min: left.min(right) + top.min(bottom), max: left.max(right) + top.max(bottom) }
    }
}

/// The axes of something that is scaled and then turned.
#[inline]
pub(crate) fn axes(scale: Vec2, radians: f32) -> Mat2 {
    let along = if radians == 0.0 { Vec2::X } else { direction(radians) };
    Mat2::from_cols(along * scale.x, along.perp() * scale.y)
}

/// Cosine and sine by Taylor series. The standard ones add kilobytes to a WebAssembly module, to
/// be exact for angles of many million turns.
#[inline]
pub(crate) fn direction(radians: f32) -> Vec2 {
    use std::f64::consts::TAU;
    let turns = f64::from(radians) * (1.0 / TAU);
    // A quarter of the angle is small enough for four terms. Doubling it twice needs no branch.
    let x = (turns - (turns + 0.5).floor()) * (TAU / 4.0);
    let square = x * x;
    let term = |divisor: f64, rest: f64| 1.0 - square * (1.0 / divisor) * rest;
    let sine = x * term(6.0, term(20.0, term(42.0, term(72.0, 1.0))));
    let cosine = term(2.0, term(12.0, term(30.0, term(56.0, term(90.0, 1.0)))));
    let double = |(cosine, sine): (f64, f64)| (cosine * cosine - sine * sine, 2.0 * sine * cosine);
    let (cosine, sine) = double(double((cosine, sine)));
    Vec2::new(cosine as f32, sine as f32)
}

#[test]
fn direction_matches_the_standard_sine_and_cosine() {
    for step in -20_000..20_000 {
        let radians = step as f32 * 0.0137;
        assert!(direction(radians).abs_diff_eq(Vec2::from_angle(radians), 2e-7), "{radians}");
    }
}
