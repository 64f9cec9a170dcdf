//! The part of the world that is on screen.

use glam::Vec2;

use crate::error::{finite, require};
use crate::{Error, Rect};

/// Pans and zooms the world's layers.
///
/// Screen units are those of layout and touch, like CSS pixels, from the top left of the screen.
/// A new camera shows the world's origin there, at a zoom of 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    position: Vec2,
    zoom: f32,
    screen_size: Vec2,
    pixel_ratio: f32,
}

impl Default for Camera {
    fn default() -> Self {
        Self { position: Vec2::ZERO, zoom: 1.0, screen_size: Vec2::ONE, pixel_ratio: 1.0 }
    }
}

impl Camera {
    /// Sets the screen's size in screen units, and the device pixels to each of them.
    pub fn resize(&mut self, size: impl Into<Vec2>, pixel_ratio: f32) -> Result<(), Error> {
        let screen_size = size.into();
        finite("screen size", &[screen_size.x, screen_size.y, pixel_ratio])?;
        let positive = screen_size.min_element() > 0.0 && pixel_ratio > 0.0;
        require(positive, "The screen's size and pixel ratio must be above zero.")?;
        *self = Self { screen_size, pixel_ratio, ..*self };
        Ok(())
    }

    /// Puts a point of the world at the screen's top left. `zoom` is screen units to a world unit.
    pub fn set(&mut self, position: impl Into<Vec2>, zoom: f32) -> Result<(), Error> {
        let position = position.into();
        finite("zoom", &[zoom])?;
        require((1e-6..=1e6).contains(&zoom), "The zoom must be from 0.000001 to 1000000.")?;
        finite("camera's position", &position.to_array())?;
        *self = Self { position, zoom, ..*self };
        Ok(())
    }

    /// Puts a point of the world in the middle of the screen.
    pub fn look_at(&mut self, world: impl Into<Vec2>) -> Result<(), Error> {
        self.set(world.into() - self.screen_size / (2.0 * self.zoom), self.zoom)
    }

    /// Drags the world along by a distance in screen units, as a finger would.
    pub fn pan(&mut self, screen: impl Into<Vec2>) -> Result<(), Error> {
        self.set(self.position - screen.into() / self.zoom, self.zoom)
    }

    /// Sets the zoom, keeping still whatever is under a point of the screen.
    pub fn zoom_about(&mut self, screen: impl Into<Vec2>, zoom: f32) -> Result<(), Error> {
        let screen = screen.into();
        self.set(self.to_world(screen) - screen / zoom, zoom)
    }

    /// The point of the world at the screen's top left.
    pub fn position(&self) -> Vec2 {
        self.position
    }

    /// Screen units to a world unit.
    pub fn zoom(&self) -> f32 {
        self.zoom
    }

    /// The screen's width and height in screen units.
    pub fn screen_size(&self) -> Vec2 {
        self.screen_size
    }

    /// Device pixels to a screen unit.
    pub fn pixel_ratio(&self) -> f32 {
        self.pixel_ratio
    }

    /// The screen's width and height in device pixels.
    pub fn size_px(&self) -> [u32; 2] {
        (self.screen_size * self.pixel_ratio + 0.5).to_array().map(|side| (side as u32).max(1))
    }

    pub(crate) fn pixels(&self) -> Vec2 {
        crate::art::to_vec2(self.size_px())
    }

    /// The part of the world that is on screen.
    pub fn view(&self) -> Rect {
        Rect::new(self.position, self.screen_size / self.zoom)
    }

    /// The point of the world under a point of the screen.
    pub fn to_world(&self, screen: impl Into<Vec2>) -> Vec2 {
        self.position + screen.into() / self.zoom
    }

    /// Where a point of the world is on the screen.
    pub fn to_screen(&self, world: impl Into<Vec2>) -> Vec2 {
        (world.into() - self.position) * self.zoom
    }
}
