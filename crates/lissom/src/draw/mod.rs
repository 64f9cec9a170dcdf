//! A frame as plain data, for a backend to replay.
//!
//! Everything is drawn as instances of quads. A quad's four corners are stored once, in a table on
//! the GPU, so an instance needs only a position and a [word](word) that names its quad and its
//! texture unit: twelve bytes. Sprites, glyphs, outlines and meshes are all runs of such quads,
//! which is why they share batches.

mod batcher;
mod mirror;
pub(crate) mod overlay;
pub mod word;

pub(crate) use batcher::{Batcher, Style};
use bytemuck::{Pod, Zeroable};
use glam::Vec2;
pub use mirror::Mirror;

use crate::art::TextureId;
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
    /// What to draw, in order.
    pub passes: &'a [Pass],
    /// The draw calls of all passes.
    pub batches: &'a [Batch],
    /// What the frame costs.
    pub stats: &'a Stats,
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
    /// The start and the length of a fade in seconds, and its [kind](crate::FadeKind)'s number.
    pub fades: Mirror<[f32; 3]>,
}

/// Batches drawn to the screen with the same settings.
#[derive(Clone, Debug, PartialEq)]
pub struct Pass {
    /// The width and height of the target.
    pub size_px: [u32; 2],
    /// The colour to fill the target with first.
    pub clear: Option<Rgba>,
    /// The point of the world at the target's top left.
    pub view_corner: Vec2,
    /// The width and height of the part of the world that fills the target.
    pub view_size: Vec2,
    /// The target's size in screen units, for instances that are [`word::ON_SCREEN`].
    pub screen_size: Vec2,
    /// The time that fades are shown at.
    pub time_s: f32,
    /// Whether each quad adds [`OVERDRAW_STEP`] to its pixels, in place of its picture.
    pub overdraw: bool,
    /// Indices into [`DrawList::batches`].
    pub batches: std::ops::Range<usize>,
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
    /// The number of batches.
    pub draw_calls: usize,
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
    /// How far that is over the budget, because all of them are on screen or held by a view.
    pub over_budget_bytes: u64,
    /// Pixels that are kept outside the GPU, to upload again.
    pub decoded_bytes: u64,
    /// Positions and rotations that were written in bulk but ignored, for not being finite.
    pub rejected: usize,
}
