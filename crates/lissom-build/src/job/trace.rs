//! Derives an image's polygons from its alpha.

use serde::{Deserialize, Serialize};

use super::ImageInput;
use crate::shape::{self, Point};
use crate::workshop::{Effort, Failure, Job};

/// How far a hit polygon may stray, in pixels: far less than a finger's width.
const HIT_TOLERANCE_PX: f64 = 1.5;
/// Corners are rounded to this many steps a logical unit, which keeps the manifest short.
const STEPS: f64 = 16.0;

#[derive(Serialize)]
pub(crate) struct Trace<'a> {
    /// At the scale that ships, since scaling spreads what is visible.
    pub input: ImageInput<'a>,
    pub hit: bool,
    pub outline: bool,
}

/// In logical units.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Traced {
    pub hit: Option<Vec<[f32; 2]>>,
    pub outline: Option<Vec<[f32; 2]>>,
}

impl Job for Trace<'_> {
    type Record = Traced;

    fn run(&self) -> Result<(Traced, Vec<u8>), Failure> {
        let image = self.input.load()?;
        let size_px = [image.picture.width, image.picture.height];
        let logical = |polygon: Vec<Point>| {
            let scale = |axis: usize| f64::from(image.logical_size[axis]) / size_px[axis] as f64;
            let corner = |at: Point| {
                [0, 1].map(|axis| ((at[axis] * scale(axis) * STEPS).round() / STEPS) as f32)
            };
            (!polygon.is_empty()).then(|| polygon.into_iter().map(corner).collect())
        };
        let hit = self.hit.then(|| shape::hit_polygon(&image.picture, HIT_TOLERANCE_PX));
        let outline = self.outline.then(|| shape::outline(&image.picture, image.alpha)).flatten();
        Ok((Traced { hit: hit.and_then(logical), outline: outline.and_then(logical) }, Vec::new()))
    }

    fn effort(&self) -> Effort {
        let effort = self.input.effort();
        Effort { micros: effort.micros / 10, ..effort }
    }
}
