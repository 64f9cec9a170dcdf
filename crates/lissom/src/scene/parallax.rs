//! Layers that scroll at a speed of their own.

use glam::Vec2;

use super::layer::Layer;
use super::{LayerId, Scene};
use crate::error::finite;
use crate::{Camera, Error};

#[derive(Clone, Copy, Debug)]
pub(super) struct Parallax {
    speed: Vec2,
    origin: Vec2,
}

impl Scene {
    /// Has a layer scroll at `speed` times the world's: 0 stands still, and 1 is as usual. It is
    /// where its positions say while `origin` is in the middle of the screen.
    pub fn set_parallax(
        &mut self,
        layer: LayerId,
        speed: impl Into<Vec2>,
        origin: impl Into<Vec2>,
    ) -> Result<(), Error> {
        let (speed, origin) = (speed.into(), origin.into());
        finite("parallax", &[speed.x, speed.y, origin.x, origin.y])?;
        let layer = self.layer_mut(layer)?;
        layer.parallax = (speed != Vec2::ONE).then_some(Parallax { speed, origin });
        layer.expire();
        Ok(())
    }
}

impl Layer {
    /// Works out how far the layer is shifted, and has its sprites follow.
    pub fn follow(&mut self, camera: &Camera) {
        let shift = self.parallax.map_or(Vec2::ZERO, |Parallax { speed, origin }| {
            (camera.to_world(camera.screen_size() / 2.0) - origin) * (1.0 - speed)
        });
        if std::mem::replace(&mut self.shift, shift) != shift {
            self.moved.insert_range(0..self.positions.len());
        }
    }
}
