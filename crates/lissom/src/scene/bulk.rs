//! Moves and turns many sprites with no call for each.
//!
//! What is written this way is checked when the scene is next drawn or picked. A value that is not
//! finite is put back as it was, and counted in [`Stats::rejected`](crate::draw::Stats::rejected).

use std::ops::Range;

use glam::Vec2;

use super::{LayerId, Scene, SpriteId};
use crate::error::require;
use crate::{Error, Rgba};

/// A layer's arrays, for a host that writes to them from another language.
///
/// They are by [index](Scene::index), and stay in place until a sprite is next added to the layer.
/// Sprite `n` has bit `n % 32` of word `n / 32`; bits beyond the last sprite must stay clear.
#[derive(Debug)]
pub struct SharedArrays<'a> {
    /// Each sprite's position.
    pub positions: &'a mut [Vec2],
    /// Each sprite's rotation.
    pub rotations: &'a mut [f32],
    /// Each sprite's scale.
    pub scales: &'a mut [Vec2],
    /// Each sprite's tint and opacity.
    pub tints: &'a mut [Rgba],
    /// Set a sprite's bit after writing its position.
    pub moved: &'a mut [u32],
    /// Set a sprite's bit after writing anything else.
    pub restyled: &'a mut [u32],
    /// Set it to 1 with the first bit of any word, or only the next frame will see the change, and
    /// no pick before that.
    pub written: &'a mut u32,
}

impl Scene {
    /// A sprite's index in its layer's arrays, which it keeps for as long as it is in that layer.
    ///
    /// Indices count up from zero, except that those of removed sprites are used again first.
    pub fn index(&self, sprite: SpriteId) -> Result<usize, Error> {
        Ok(self.place(sprite)?.index)
    }

    /// The positions of a run of sprites, to write to. All of them count as moved.
    pub fn positions_mut(
        &mut self,
        layer: LayerId,
        indices: Range<usize>,
    ) -> Result<&mut [Vec2], Error> {
        let layer = self.layer_mut(layer)?;
        check(&indices, layer.bodies.len())?;
        layer.moved.insert_range(indices.clone());
        Ok(&mut layer.positions[indices])
    }

    /// The rotations of a run of sprites, to write to. All of them count as turned.
    pub fn rotations_mut(
        &mut self,
        layer: LayerId,
        indices: Range<usize>,
    ) -> Result<&mut [f32], Error> {
        let layer = self.layer_mut(layer)?;
        check(&indices, layer.bodies.len())?;
        layer.restyled.insert_range(indices.clone());
        Ok(&mut layer.rotations[indices])
    }

    /// A layer's arrays themselves.
    pub fn shared_arrays(&mut self, layer: LayerId) -> Result<SharedArrays<'_>, Error> {
        let layer = self.layer_mut(layer)?;
        (*layer.written, layer.is_shared) = (1, true);
        Ok(SharedArrays {
            written: &mut layer.written,
            positions: &mut layer.positions,
            rotations: &mut layer.rotations,
            scales: &mut layer.scales,
            tints: &mut layer.tints,
            moved: &mut layer.moved.words,
            restyled: &mut layer.restyled.words,
        })
    }
}

fn check(indices: &Range<usize>, length: usize) -> Result<(), Error> {
    let inside = indices.start <= indices.end && indices.end <= length;
    require(inside, "The layer has no sprites with some of these indices.")
}
