//! Figures: many meshes that are drawn as one sprite, such as a posed skeleton.

use std::ops::Range;

use glam::Vec2;

use super::{Art, ImageId, builtin};
use crate::error::{finite, require};
use crate::{Blend, Error, Mesh, Rect, Rgba};

/// Meshes, first drawn first, in arrays that they share. The sprite's anchor does not apply to them.
#[derive(Clone, Copy, Debug)]
pub struct Figure<'a> {
    /// Each takes its vertices and indices from where the last one's end.
    pub parts: &'a [Part],
    /// The vertices, from the sprite's position.
    pub positions: &'a [Vec2],
    /// Each vertex's place in its part's image, from 0 at the top left to 1.
    pub uvs: &'a [Vec2],
    /// Three for each triangle, counted from their part's first vertex.
    pub indices: &'a [u32],
    /// Room that it takes besides its vertices, so that it is [in view](crate::Scene::look_for)
    /// wherever a later pose might be. [`Rect::NOTHING`] adds none.
    pub reach: Rect,
}

/// One mesh of a [`Figure`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Part {
    /// The image, which may be trimmed, turned or cut up in its atlas.
    pub image: ImageId,
    /// The number of its vertices.
    pub vertices: u32,
    /// The number of its indices.
    pub indices: u32,
    /// Multiplies the sprite's tint.
    pub tint: Rgba,
    /// How it combines with what is under it, unless the whole sprite adds its light.
    pub blend: Blend,
}

/// The arrays of a [`Figure`], to fill again in each frame without allocating.
#[derive(Clone, Debug, Default)]
pub struct FigureBuffer {
    parts: Vec<Part>,
    positions: Vec<Vec2>,
    uvs: Vec<Vec2>,
    indices: Vec<u32>,
}

impl FigureBuffer {
    /// Removes every part, and keeps the memory.
    pub fn clear(&mut self) {
        self.parts.clear();
        self.positions.clear();
        self.uvs.clear();
        self.indices.clear();
    }

    /// Adds a mesh on top of the others.
    pub fn push(&mut self, mesh: Mesh, tint: Rgba, blend: Blend) {
        let (vertices, indices) = (mesh.positions.len() as u32, mesh.indices.len() as u32);
        self.parts.push(Part { image: mesh.image, vertices, indices, tint, blend });
        self.positions.extend_from_slice(mesh.positions);
        self.uvs.extend_from_slice(mesh.uvs);
        self.indices.extend_from_slice(mesh.indices);
    }

    /// What has been pushed.
    pub fn figure(&self) -> Figure<'_> {
        let Self { parts, positions, uvs, indices } = self;
        Figure { parts, positions, uvs, indices, reach: Rect::NOTHING }
    }
}

/// Neighbouring quads of a figure that are drawn alike.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Stroke {
    pub image: ImageId,
    /// The number of the figure's quads up to its last.
    pub end: u32,
    pub tint: Rgba,
    pub blend: Blend,
}

/// A figure as the scene keeps it.
#[derive(Debug, Default)]
pub(crate) struct Strokes {
    pub all: Vec<Stroke>,
    pub quads: Range<u32>,
}

impl Art {
    /// Adds a figure that never changes, as an image that any number of sprites and flipbooks share.
    ///
    /// Its size is zero, so that no anchor moves it. Its parts' images must outlive it.
    pub fn add_figure(&mut self, figure: Figure) -> Result<ImageId, Error> {
        let mut strokes = Strokes::default();
        let area = self.cut_figure(figure, &mut strokes)?;
        let id = self.insert(builtin::TEXTURE, Vec2::ZERO, Vec::new(), &[])?;
        let image = &mut self.images[id];
        (image.quads, image.figure) = (strokes.quads.clone(), Some(Box::new((strokes, area))));
        Ok(id)
    }

    /// Puts a figure in the place of `strokes`, and returns its area. An error changes nothing.
    pub(crate) fn cut_figure(
        &mut self,
        figure: Figure,
        strokes: &mut Strokes,
    ) -> Result<Rect, Error> {
        let Figure { parts, mut positions, mut uvs, mut indices, reach } = figure;
        let area = Self::check_vertices(positions, uvs)?.union(reach);
        let is_bounded = area == Rect::NOTHING || (area.min + area.max).is_finite();
        require(is_bounded, "A figure's reach must be finite.")?;
        self.fresh_strokes.clear();
        for &Part { image, vertices, indices: count, tint, blend } in parts {
            let (Some(positions), Some(uvs), Some(indices)) = (
                positions.split_off(..vertices as usize),
                uvs.split_off(..vertices as usize),
                indices.split_off(..count as usize),
            ) else {
                self.quads.discard();
                return Err(Error::Invalid("A figure's parts need more than its arrays hold."));
            };
            let end = self.cut_mesh(Mesh { image, positions, uvs, indices })?;
            match self.fresh_strokes.last_mut() {
                Some(last) if (last.image, last.tint, last.blend) == (image, tint, blend) => {
                    last.end = end;
                }
                _ => self.fresh_strokes.push(Stroke { image, end, tint, blend }),
            }
        }
        strokes.quads = self.quads.store_over(strokes.quads.clone())?;
        strokes.all.clone_from(&self.fresh_strokes);
        Ok(area)
    }

    /// Returns the rectangle around a mesh's vertices.
    pub(crate) fn check_vertices(positions: &[Vec2], uvs: &[Vec2]) -> Result<Rect, Error> {
        finite("mesh", bytemuck::cast_slice(positions))?;
        finite("mesh", bytemuck::cast_slice(uvs))?;
        require(positions.len() == uvs.len(), "A mesh needs one uv for each position.")?;
        Ok(Rect::around(positions))
    }

    /// Adds a mesh to the shape that is being built, and returns that shape's number of quads.
    pub(crate) fn cut_mesh(&mut self, mesh: Mesh) -> Result<u32, Error> {
        let (triangles, left_over) = mesh.indices.as_chunks::<3>();
        let in_range = mesh.indices.iter().all(|&index| (index as usize) < mesh.positions.len());
        let image = self.images.get(mesh.image).ok_or(Error::Stale("image"));
        let whole = require(
            in_range && left_over.is_empty(),
            "A mesh's indices must be threes of its vertices.",
        );
        let image = whole.and(image).inspect_err(|_| self.quads.discard())?;
        Ok(self.quads.add_triangles(triangles, &mesh, image.size, &image.pieces))
    }
}
