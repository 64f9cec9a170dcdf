//! How a sprite is placed and coloured.

use glam::Vec2;

use crate::error::{finite, require};
use crate::{Error, Rgba, WHITE};

/// Everything about a sprite but what it shows. It is scaled, flipped, turned and then moved.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sprite {
    /// Where its anchor is, in its group's units or else in its layer's.
    pub position: Vec2,
    /// The point that it turns and flips about, from 0 at its top left to 1 at its bottom right.
    pub anchor: Vec2,
    /// How much larger than its logical size it is.
    pub scale: Vec2,
    /// In radians, clockwise.
    pub rotation: f32,
    /// Whether it is mirrored left to right.
    pub flip_x: bool,
    /// Whether it is mirrored top to bottom.
    pub flip_y: bool,
    /// Greater depths are drawn later, and so on top. See [`Order`](crate::Order).
    pub depth: f32,
    /// The colour and opacity that its pixels are multiplied by.
    pub tint: Rgba,
    /// How it combines with what is under it.
    pub blend: Blend,
    /// A change that plays by itself.
    pub fade: Option<Fade>,
    /// Whether it is drawn and picked.
    pub visible: bool,
    /// Whether it is picked.
    pub pickable: bool,
}

impl Default for Sprite {
    fn default() -> Self {
        Self::at(Vec2::ZERO)
    }
}

impl Sprite {
    /// A plain sprite with its top left corner at a position.
    pub fn at(position: impl Into<Vec2>) -> Self {
        Self {
            position: position.into(),
            anchor: Vec2::ZERO,
            scale: Vec2::ONE,
            rotation: 0.0,
            flip_x: false,
            flip_y: false,
            depth: 0.0,
            tint: WHITE,
            blend: Blend::Normal,
            fade: None,
            visible: true,
            pickable: true,
        }
    }

    pub(super) fn check(&self) -> Result<(), Error> {
        check_transform(self.position, self.scale, self.rotation)?;
        finite("anchor", &self.anchor.to_array())?;
        finite("depth", &[self.depth])?;
        let Some(fade) = self.fade else { return Ok(()) };
        finite("time of a fade", &[fade.start_s, fade.length_s])?;
        require(fade.length_s >= 0.0, "A fade's length cannot be negative.")
    }
}

pub(super) fn check_transform(position: Vec2, scale: Vec2, rotation: f32) -> Result<(), Error> {
    finite("position", &position.to_array())?;
    finite("scale", &scale.to_array())?;
    finite("rotation", &[rotation])
}

/// How a sprite combines with what is under it. Both kinds share a batch.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Blend {
    /// It covers it, as far as it is opaque.
    #[default]
    Normal,
    /// It adds its light.
    Additive,
}

/// A change that the GPU plays: it costs no batch break, and no work after the frame that sets it.
///
/// The sprite shows the first state until the start, and stays in the last one afterwards.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Fade {
    /// What changes.
    pub kind: FadeKind,
    /// When it starts, by [`Scene::time_s`](crate::Scene::time_s).
    pub start_s: f32,
    /// How long it takes. With zero it is a switch.
    pub length_s: f32,
}

/// What a fade changes. Shaders know these by number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FadeKind {
    /// From nothing to the sprite.
    In = 0,
    /// From the sprite to nothing.
    Out = 1,
    /// From a grey ink wash to full colour.
    InkToColour = 2,
    /// From full colour to the wash.
    ColourToInk = 3,
}

impl Fade {
    pub(super) fn has_hidden_its_sprite(&self, time_s: f64) -> bool {
        match self.kind {
            FadeKind::In => (time_s as f32) < self.start_s,
            FadeKind::Out => time_s as f32 >= self.start_s + self.length_s,
            FadeKind::InkToColour | FadeKind::ColourToInk => false,
        }
    }
}
