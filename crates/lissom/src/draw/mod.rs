//! A frame as plain data, for a backend to replay.
//!
//! Everything is drawn as instances of quads. A quad's four corners are stored once, in a table on
//! the GPU, so an instance needs only a position and a [word](word) that names its quad and its
//! texture unit: twelve bytes. Sprites, glyphs, outlines and meshes are all runs of such quads,
//! which is why they share batches.

mod batcher;
pub mod kawase;
mod mirror;
pub(crate) mod overlay;
mod pass;
pub mod word;

pub(crate) use batcher::{Batcher, Style};
use bytemuck::{Pod, Zeroable};
use glam::Vec2;
pub use mirror::Mirror;
pub use pass::{Pass, Work};

use crate::art::{TargetFormat, TextureId};
use crate::{Filter, LayerId, Pixels, Rgba};

/// The most textures that a batch can hold, whatever the device.
pub const MAX_UNITS: usize = 32;

/// One frame. Lists build on each other: a backend must replay all of them, in order, or else start
/// again with [`Scene::context_lost`](crate::Scene::context_lost).
#[derive(Clone, Copy)]
pub struct DrawList<'a> {
    /// What to do to textures before drawing, in order.
    pub texture_commands: &'a [TextureCommand],
    /// The table of quads.
    pub quads: &'a [Quad],
    /// The quads to upload. The table grows as a [`Mirror`] does.
    pub changed_quads: &'a [std::ops::Range<usize>],
    /// The instances that batches draw.
    pub instances: &'a Instances,
    /// What to draw, in order. With none, the screen keeps the last frame: present nothing.
    pub passes: &'a [Pass],
    /// The draw calls of all passes.
    pub batches: &'a [Batch],
    /// What the frame costs.
    pub stats: &'a Stats,
    /// What [`Work::World`] draws.
    #[cfg(feature = "3d")]
    pub world: Option<crate::world::list::List<'a>>,
}

/// A quad's corners, in the order of a triangle strip.
pub type Quad = [Corner; 4];

/// A corner of a quad.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Corner {
    /// In logical units, from the instance's position.
    pub position: Vec2,
    /// In the texture, from 0 at its top left to 1.
    pub uv: Vec2,
}

/// One array for each attribute of an instance, so that each is uploaded only when it changes.
///
/// The last three are written only for instances whose word asks for them, and are as long as any
/// batch that [uses](Batch::uses) them.
#[derive(Debug, Default)]
pub struct Instances {
    /// Where the quad's origin goes.
    pub positions: Mirror<Vec2>,
    /// See [`word`].
    pub words: Mirror<u32>,
    /// The x axis and the y axis of the quad.
    pub axes: Mirror<[f32; 4]>,
    /// The colour to multiply by.
    pub tints: Mirror<Rgba>,
    /// The start and the length of a fade in seconds, and its [kind](crate::FadeKind)'s number or
    /// [`word::NO_FADE`]. To that is added [`word::CLIP_STEP`] times the quad that clips it, if any.
    pub fades: Mirror<[f32; 3]>,
}

/// Red is full after 4 coats, yellow after 16 and white after 64. Blue counts coats exactly.
pub const OVERDRAW_STEP: [u8; 3] = [64, 16, 4];

/// One draw call.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Batch {
    /// Its first instance.
    pub first: u32,
    /// The number of instances.
    pub count: u32,
    /// The flags that any of its [words](word) has.
    pub uses: u32,
    /// Why it could not go on.
    pub ended: BatchEnd,
    /// Whether it is the first of its pass and covers every pixel, so that blending can be off.
    pub replaces: bool,
    units: [TextureId; MAX_UNITS],
    unit_count: u32,
}

impl Batch {
    /// The texture for each unit, from unit 0.
    pub fn textures(&self) -> &[TextureId] {
        &self.units[..self.unit_count as usize]
    }
}

/// Why a batch ended.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum BatchEnd {
    /// Nothing was left to draw.
    #[default]
    EndOfPass,
    /// A sprite needed one more texture than the device has units.
    OutOfTextureUnits {
        /// The sprite's layer.
        layer: LayerId,
        /// The texture that found no unit.
        texture: TextureId,
    },
}

/// A change to the GPU's textures.
#[derive(Clone, Debug)]
pub enum TextureCommand {
    /// Make a texture, in place of any that had this number.
    Create {
        /// Its number.
        texture: TextureId,
        /// Its width and height.
        size_px: [u32; 2],
        /// How it is sampled.
        filter: Filter,
        /// What it holds. An atlas page starts with nothing.
        pixels: Option<Pixels>,
    },
    /// Make a render target, in place of any texture that had this number. It is sampled smoothly.
    CreateTarget {
        /// Its number.
        texture: TextureId,
        /// Its width and height.
        size_px: [u32; 2],
        /// What it holds.
        format: TargetFormat,
    },
    /// Copy rectangles of a picture into an atlas page.
    Paste {
        /// The page.
        texture: TextureId,
        /// The picture, which is never ASTC.
        pixels: Pixels,
        /// What goes where.
        patches: Vec<Patch>,
    },
    /// Free a texture.
    Delete(TextureId),
}

/// A rectangle to copy, in pixels from the top left.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Patch {
    /// Its corner in the picture.
    pub from: [u32; 2],
    /// Its corner in the page.
    pub to: [u32; 2],
    /// Its width and height.
    pub size: [u32; 2],
}

/// What a frame cost. The overlay leaves itself out.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Stats {
    /// The number of batches, on the screen and in targets.
    pub draw_calls: usize,
    /// The passes that blur, each of which is one more small draw call.
    pub blur_passes: usize,
    /// The groups that were shown from a cached picture.
    pub cached_groups: usize,
    /// Those of them whose picture had to be drawn first.
    pub cache_redraws: usize,
    /// The sprites that culling kept.
    pub sprites: usize,
    /// The quads that they were drawn with.
    pub quads: usize,
    /// The sprites that culling had to look at.
    pub examined: usize,
    /// The instances, quads and pixels that were sent to the GPU.
    pub uploaded_bytes: u64,
    /// The number of textures on the GPU.
    pub textures: usize,
    /// Their size.
    pub texture_bytes: u64,
    /// The part of that which is render targets, lent or spare.
    pub target_bytes: u64,
    /// The render targets that had to be made.
    pub targets_created: usize,
    /// How far the textures are over the budget, because all of them are on screen or held by a view.
    pub over_budget_bytes: u64,
    /// Pixels that are kept outside the GPU, to upload again.
    pub decoded_bytes: u64,
    /// Positions and rotations that were written in bulk but ignored, for not being finite.
    pub rejected: usize,
}
