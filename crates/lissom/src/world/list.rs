//! A frame's 3D part as plain data.
//!
//! Everything is an instance of a short triangle strip, whose vertices the shader looks up or works
//! out. So meshes of every shape, links and halos share batches, in whatever order they are sorted.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use glam::{Mat4, Vec2, Vec3, Vec4};

use crate::Rgba;
use crate::art::TextureId;
use crate::draw::Mirror;

/// The table of vertices is a whole number of rows of this length.
pub const VERTICES_IN_A_ROW: usize = 1024;
/// And that of records, of this.
pub const RECORDS_IN_A_ROW: usize = 256;
/// The most vertices that an instance takes from a mesh. Each starts two before the last one's end.
pub const STRIP_VERTICES: u32 = 30;
/// The most segments that an instance takes from a link.
pub const STRIP_SEGMENTS: u32 = 15;

/// The parts of [`Instance::word`], above the index of its record.
pub mod word {
    /// The texture unit is this many bits up.
    pub const UNIT_SHIFT: u32 = 20;
    /// It is part of a link.
    pub const LINK: u32 = 1 << 25;
    /// It is a halo.
    pub const HALO: u32 = 1 << 26;
    /// Its scale turns its triangles over, so it starts a vertex late to turn them back.
    pub const MIRRORED: u32 = 1 << 27;
    /// Its material has an image.
    pub const TEXTURED: u32 = 1 << 28;
    /// That image's colour is not multiplied by its alpha.
    pub const STRAIGHT_ALPHA: u32 = 1 << 29;
    /// The light shades it.
    pub const LIT: u32 = 1 << 30;
    /// Its light is added.
    pub const ADDITIVE: u32 = 1 << 31;
}

/// A vertex of a mesh: two texels of four 32-bit numbers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Vertex {
    /// In the mesh's units.
    pub position: Vec3,
    /// Its colour.
    pub colour: Rgba,
    /// In the material's image.
    pub uv: Vec2,
    /// From −1 at 0 to 1 at 65,535. The fourth is unused.
    pub normal: [u16; 4],
}

impl Vertex {
    pub(super) fn pack_normal(normal: Vec3) -> [u16; 4] {
        normal.extend(0.0).to_array().map(|part| (part * 32_767.5 + 32_768.0) as u16)
    }
}

/// Something to draw, or a material: three texels.
///
/// | | `point` | `four` | `three` |
/// | --- | --- | --- | --- |
/// | Object | position | rotation | scale |
/// | Link | start | end, width | bend |
/// | Halo | centre | radius, the mesh's inner radius, width, strength | |
/// | Material | the uv map's offset | the uv map's matrix | the corner of what is not trimmed |
///
/// The size of what is not trimmed from a material's image is in the z of `point` and of `three`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Record {
    /// See the table.
    pub point: Vec3,
    /// Its colour.
    pub colour: Rgba,
    /// See the table.
    pub four: [f32; 4],
    /// See the table.
    pub three: Vec3,
    /// The index of its material's record.
    pub material: u32,
}

/// A strip to draw.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct Instance {
    /// Its record, and see [`word`].
    pub word: u32,
    /// For a mesh, 256 × its first vertex + its number of vertices. For a link, 256 × its first
    /// segment + the whole link's number of segments. For a halo, its polygon's sides.
    pub run: u32,
}

/// One draw call for each eye.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Batch {
    /// Indices into [`List::instances`].
    pub instances: Range<u32>,
    /// The vertices in its longest instance.
    pub vertices: u32,
    /// Whether it writes depth. If so it holds only meshes.
    pub is_solid: bool,
    /// Whether it holds any mesh, and not only links and halos.
    pub has_meshes: bool,
    /// Indices into [`List::textures`]: one for each unit, from unit 0.
    pub textures: Range<usize>,
}

/// An eye, as the shader takes it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Sight {
    /// From the world to clip space.
    pub to_clip: Mat4,
    /// Where the eye is.
    pub position: Vec3,
    /// The height of a pixel, one unit ahead of it.
    pub pixel_size: f32,
}

/// What a frame's 3D part cost.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Cost {
    /// The number of batches.
    pub draw_calls_per_eye: usize,
    /// The objects that culling kept.
    pub objects: usize,
    /// The links that it kept.
    pub links: usize,
    /// Their triangles, and those of their halos.
    pub triangles_per_eye: usize,
    /// The vertices, records and instances that were sent to the GPU, once for both eyes.
    pub uploaded_bytes: u64,
}

/// What [`Work::World`](crate::draw::Work::World) draws. Each eye takes an equal part of the width.
#[derive(Clone, Copy)]
pub struct List<'a> {
    /// The table of vertices. It grows as a [`Mirror`] does.
    pub vertices: &'a [Vertex],
    /// The vertices to upload.
    pub changed_vertices: &'a [Range<usize>],
    /// The table of records.
    pub records: &'a Mirror<Record>,
    /// In drawing order.
    pub instances: &'a Mirror<Instance>,
    /// In drawing order.
    pub batches: &'a [Batch],
    /// The textures of all batches.
    pub textures: &'a [TextureId],
    /// From left to right.
    pub sights: &'a [Sight],
    /// The direction towards the light, and the ambient share.
    pub light: Vec4,
    /// How many times colours halve with each unit of distance.
    pub dimming: f32,
}

/// The memory that a list borrows.
#[derive(Default)]
pub(super) struct Buffers {
    pub(super) changed_vertices: Vec<Range<usize>>,
    pub(super) records: Mirror<Record>,
    pub(super) instances: Mirror<Instance>,
    pub(super) batches: Vec<Batch>,
    pub(super) textures: Vec<TextureId>,
    pub(super) sights: Vec<Sight>,
    pub(super) cost: Cost,
}

impl super::World {
    pub(crate) fn list(&self) -> List<'_> {
        let Buffers { changed_vertices, records, instances, batches, textures, sights, .. } =
            &self.list;
        List {
            vertices: self.meshes.table.items(),
            changed_vertices,
            records,
            instances,
            batches,
            textures,
            sights,
            light: self.settings.light.normalize().extend(self.settings.ambient),
            dimming: self.settings.dimming_distance.recip(),
        }
    }

    pub(crate) fn context_lost(&mut self) {
        self.meshes.table.mark_all();
    }
}
