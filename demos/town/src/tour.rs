//! What the benchmark and the tests ask of the town.

use lissom::{Scene, Vec2};

use crate::controls::ZOOMS;
use crate::{Result, Town};

const FIRST_ZOOM: f32 = 0.625;

impl Town {
    /// Puts the camera where a scripted pan and zoom has it after some seconds. That loops through
    /// the busiest streets, from as near as a player can go to as far.
    pub fn tour(&self, scene: &mut Scene, seconds: f32) -> Result {
        let away = Vec2::new(2600.0 * (0.35 * seconds).sin(), 900.0 * (0.7 * seconds).sin());
        let zoom = (FIRST_ZOOM * (-0.95 * (0.9 * seconds).sin()).exp()).clamp(ZOOMS[0], ZOOMS[1]);
        scene.camera_mut().set(Vec2::ZERO, zoom)?;
        Ok(scene.camera_mut().look_at(self.land.to_world(self.land.start) + away)?)
    }

    /// A point of the screen: its cell's weight for walkers, which is 0 where they cannot go, and
    /// the number of them that are on it.
    pub fn survey(&self, scene: &Scene, at: Vec2) -> [usize; 2] {
        let Some(cell) = self.land.cell_at(scene.camera().to_world(at)) else { return [0, 0] };
        [self.land.weight(cell).into(), self.crowd.cells().filter(|&other| other == cell).count()]
    }
}
