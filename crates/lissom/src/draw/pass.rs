//! Passes: what is drawn into which target.

use std::ops::Range;

use glam::Vec2;

use crate::art::TextureId;
use crate::{Rect, Rgba};

/// Work that is done on one target with the same settings.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Pass {
    /// The [render target](crate::Art::take_target) to draw into, or none for the screen.
    pub target: Option<TextureId>,
    /// What is drawn.
    pub work: Work,
    /// The width and height of the target.
    pub size_px: [u32; 2],
    /// The colour to fill the target with first.
    pub clear: Option<Rgba>,
    /// The point of the world at the target's top left.
    pub view_corner: Vec2,
    /// The width and height of the part of the world that fills the target.
    pub view_size: Vec2,
    /// The point of the screen at the target's top left, for instances that are
    /// [`ON_SCREEN`](super::word::ON_SCREEN).
    pub screen_corner: Vec2,
    /// The width and height of the part of the screen that fills the target.
    pub screen_size: Vec2,
    /// The time that fades are shown at.
    pub time_s: f32,
    /// Whether each quad adds [`OVERDRAW_STEP`](super::OVERDRAW_STEP), in place of its picture.
    pub overdraw: bool,
    /// Indices into [`DrawList::batches`](super::DrawList::batches).
    pub batches: Range<usize>,
}

/// What a pass draws.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum Work {
    /// Its batches.
    #[default]
    Batches,
    /// A texture, stretched over the whole target. Each pixel is the mean of four samples, taken
    /// diagonally from it.
    Blur {
        /// The texture.
        source: TextureId,
        /// How far the samples are along each axis, in the target's pixels.
        offset_px: f32,
    },
    /// The scene's 3D world, after clearing the target's depth.
    #[cfg(feature = "3d")]
    World,
    /// A texture with a blurred copy of it added, both stretched over the whole target.
    #[cfg(feature = "3d")]
    Glow {
        /// The texture.
        source: TextureId,
        /// The copy.
        glow: TextureId,
        /// What the copy's colour is multiplied by.
        strength: f32,
    },
}

impl Pass {
    /// The same view, of an `area` of the screen alone, drawn into a target.
    pub(crate) fn onto(&self, target: TextureId, size_px: [u32; 2], area: Rect) -> Self {
        let to_world = self.view_size / self.screen_size;
        Self {
            target: Some(target),
            size_px,
            view_corner: self.view_corner + area.min * to_world,
            view_size: area.size() * to_world,
            screen_corner: area.min,
            screen_size: area.size(),
            overdraw: false,
            ..self.clone()
        }
    }
}
