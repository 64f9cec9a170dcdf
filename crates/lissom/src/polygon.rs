//! Tests points against polygons.

use glam::Vec2;

use crate::Error;
use crate::error::{finite, require};

/// Refuses a polygon that is neither empty nor a shape.
pub(crate) fn check(polygon: &[Vec2]) -> Result<(), Error> {
    finite("polygon", bytemuck::cast_slice(polygon))?;
    require(!matches!(polygon.len(), 1 | 2), "A polygon needs at least three corners.")
}

/// Whether `point` is inside a closed polygon, by the even-odd rule.
///
/// One polygon can hold islands and holes: go out to each along an edge, and come back along the
/// same edge.
pub fn contains(polygon: &[Vec2], point: Vec2) -> bool {
    let Some(mut previous) = polygon.last().copied() else { return false };
    let mut inside = false;
    for &corner in polygon {
        // Taking each edge downwards makes the two trips along a shared one cancel exactly.
        let (top, bottom) =
            if previous.y < corner.y { (previous, corner) } else { (corner, previous) };
        let level = top.y <= point.y && point.y < bottom.y;
        inside ^= level && (bottom - top).perp_dot(point - top) > 0.0;
        previous = corner;
    }
    inside
}
