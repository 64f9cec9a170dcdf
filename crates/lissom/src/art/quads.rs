//! Cuts shapes into quads, and keeps the table of them.
//!
//! An image may lie in its texture as several pieces, trimmed or turned. A shape is given in the
//! image's own units, and is clipped to each piece (after Sutherland and Hodgman), so outlines,
//! nine-slice panels and meshes need not know how their image was packed.

use std::ops::Range;

use glam::{Affine2, Vec2};

use crate::draw::{Corner, Mirror, Quad, word};
use crate::error::require;
use crate::{Error, Mesh, Rect};

/// A rectangle of an image, and where it lies in the texture.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Piece {
    /// In the image's logical units.
    pub at: Rect,
    /// From those units to the texture's 0 to 1.
    pub to_uv: Affine2,
}

impl Piece {
    /// `from_px` is the rectangle as it lies in the texture, a quarter clockwise if `rotated`.
    pub fn new(at: Rect, from_px: Rect, rotated: bool, texture_px: [u32; 2]) -> Self {
        let texture_px = super::to_vec2(texture_px);
        let (corner, size) = (from_px.min / texture_px, from_px.size() / texture_px);
        let (across, down, origin) = if rotated {
            (size.with_x(0.0), -size.with_y(0.0), corner + size.with_y(0.0))
        } else {
            (size.with_y(0.0), size.with_x(0.0), corner)
        };
        let (across, down) = (across / at.size().x, down / at.size().y);
        Self {
            at,
            to_uv: Affine2::from_cols(across, down, origin - across * at.min.x - down * at.min.y),
        }
    }

    /// A vertex of a mesh on an image of this size, with its place in the texture.
    #[inline(always)]
    fn corner(&self, mesh: &Mesh, size: Vec2, vertex: u32) -> Corner {
        let (position, uv) = (mesh.positions[vertex as usize], mesh.uvs[vertex as usize]);
        let (x, y) = (uv.x * size.x, uv.y * size.y);
        let [a, b, c, d, left, top] = self.to_uv.to_cols_array();
        Corner { position, uv: Vec2 { x: a * x + c * y + left, y: b * x + d * y + top } }
    }

    /// The part inside `region`, as a piece of an image that is just that region.
    pub fn within(&self, region: Rect) -> Option<Self> {
        let at = self.at.intersection(region)?.moved(-region.min);
        Some(Self {
            at,
            to_uv: Affine2 { translation: self.to_uv.transform_point2(region.min), ..self.to_uv },
        })
    }
}

/// Every quad in use. Runs of them are handed out in powers of two, and reused by size.
#[derive(Debug, Default)]
pub(crate) struct Quads {
    pub table: Mirror<Quad>,
    end: u32,
    /// The starts of free runs, by the logarithm of their length.
    free: [Vec<u32>; word::QUAD_BITS as usize + 1],
    /// The quads of the shape that is being built.
    draft: Vec<Quad>,
    polygon: Vec<Corner>,
    clipped: Vec<Corner>,
}

impl Quads {
    /// Adds a quad as it is to the shape that is being built.
    pub fn add_quad(&mut self, quad: Quad) {
        self.draft.push(quad);
    }

    /// Adds a convex polygon to the shape. Its corners' `uv` are in the image's logical units.
    pub fn add_polygon(&mut self, corners: &[Corner], pieces: &[Piece]) {
        for piece in pieces {
            self.polygon.clear();
            self.polygon.extend_from_slice(corners);
            for axis in 0..2 {
                self.clip(axis, piece.at.min[axis], 1.0);
                self.clip(axis, piece.at.max[axis], -1.0);
            }
            for last in 2..self.polygon.len() {
                let triangle = [0, last - 1, last].map(|index| self.polygon[index]);
                let [a, b, c] = triangle.map(|corner| corner.uv);
                // A shape that only touches this piece leaves a sliver along its edge.
                if self.polygon == corners || (b - a).perp_dot(c - a) != 0.0 {
                    let in_texture = |corner: Corner| Corner {
                        uv: piece.to_uv.transform_point2(corner.uv),
                        ..corner
                    };
                    self.add_triangle(triangle.map(in_texture));
                }
            }
        }
    }

    /// Adds the triangles of a mesh on an image of this size, and returns the shape's length.
    pub fn add_triangles(
        &mut self,
        mut triangles: &[[u32; 3]],
        mesh: &Mesh,
        size: Vec2,
        pieces: &[Piece],
    ) -> u32 {
        let &Mesh { positions, uvs, .. } = mesh;
        let corner =
            |at: u32| Corner { position: positions[at as usize], uv: uvs[at as usize] * size };
        let used = Rect::around(uvs);
        let used = Rect { min: used.min * size, max: used.max * size };
        let whole = pieces.iter().find(|piece| piece.at.contains(used));
        while let Some(&first) = triangles.split_off_first() {
            let Some(piece) = whole else {
                self.add_polygon(&first.map(corner), pieces);
                continue;
            };
            // Nothing needs clipping, so neighbours can be paired by their indices alone.
            let pair = triangles.first().and_then(|&second| paired(first, second));
            triangles = &triangles[usize::from(pair.is_some())..];
            let [a, b, c, d] = pair.unwrap_or([first[0], first[1], first[2], first[2]]);
            let (a, b) = (piece.corner(mesh, size, a), piece.corner(mesh, size, b));
            self.draft.push([a, b, piece.corner(mesh, size, c), piece.corner(mesh, size, d)]);
        }
        self.draft.len() as u32
    }

    /// Adds the part `from` of an image to the shape, stretched over `to`.
    pub fn add_rect(&mut self, to: Rect, from: Rect, pieces: &[Piece]) {
        let (to, from) = (to.corners(), from.corners());
        self.add_polygon(&[0, 1, 2, 3].map(|at| Corner { position: to[at], uv: from[at] }), pieces);
    }

    /// Keeps the part of the polygon where `(uv[axis] - limit) * side` is not negative.
    fn clip(&mut self, axis: usize, limit: f32, side: f32) {
        let inside = |corner: &Corner| (corner.uv[axis] - limit) * side;
        let Some(mut previous) = self.polygon.last().copied() else { return };
        self.clipped.clear();
        for &corner in &self.polygon {
            if inside(&previous) * inside(&corner) < 0.0 {
                // Whatever shares this edge must find the very same point, or a crack would show.
                let (low, high) =
                    if previous.uv[axis] < limit { (previous, corner) } else { (corner, previous) };
                let along = (limit - low.uv[axis]) / (high.uv[axis] - low.uv[axis]);
                let between = |low: Vec2, high: Vec2| low + (high - low) * along;
                let mut uv = between(low.uv, high.uv);
                uv[axis] = limit;
                self.clipped.push(Corner { position: between(low.position, high.position), uv });
            }
            if inside(&corner) >= 0.0 {
                self.clipped.push(corner);
            }
            previous = corner;
        }
        std::mem::swap(&mut self.polygon, &mut self.clipped);
    }

    /// A lone triangle repeats its last corner. The next takes that place if they share an edge.
    fn add_triangle(&mut self, triangle: [Corner; 3]) {
        if let Some(quad) = self.draft.last_mut().filter(|quad| quad[2] == quad[3]) {
            for turn in 0..3 {
                let [apex, left, right] = [0, 1, 2].map(|at| quad[(turn + at) % 3]);
                let mut others =
                    triangle.iter().filter(|&&corner| corner != left && corner != right);
                let shares_edge =
                    left != right && triangle.contains(&left) && triangle.contains(&right);
                if let (true, Some(&opposite)) = (shares_edge, others.next()) {
                    *quad = [apex, left, right, opposite];
                    return;
                }
            }
        }
        self.draft.push([triangle[0], triangle[1], triangle[2], triangle[2]]);
    }

    /// Moves the shape that has been built into the table, and returns where it is.
    pub fn store(&mut self) -> Result<Range<u32>, Error> {
        let stored = self.allocate(self.draft.len());
        if let Ok(run) = &stored {
            let run = run.start as usize..run.end as usize;
            self.table.reserve(run.end);
            self.table.items[run.clone()].copy_from_slice(&self.draft);
            self.table.mark(run);
        }
        self.draft.clear();
        stored
    }

    /// As [`Self::store`], in place of a run, which stays as it is after an error.
    pub fn store_over(&mut self, old: Range<u32>) -> Result<Range<u32>, Error> {
        // Where it fits it keeps its place, so that a crowd's changes go up in one piece.
        let fits = old.len().next_power_of_two() == self.draft.len().next_power_of_two();
        let (before, after) = if fits { (old, 0..0) } else { (0..0, old) };
        self.release(before);
        self.store().inspect(|_| self.release(after))
    }

    /// Forgets the shape that is being built.
    pub fn discard(&mut self) {
        self.draft.clear();
    }

    fn allocate(&mut self, count: usize) -> Result<Range<u32>, Error> {
        if count == 0 {
            return Ok(0..0);
        }
        let length = count.next_power_of_two();
        let start = match self.free.get_mut(length.ilog2() as usize).and_then(Vec::pop) {
            Some(start) => start,
            None => {
                let fits = self.end as usize + length <= 1 << word::QUAD_BITS;
                require(
                    fits,
                    "The scene's images and meshes need over 524288 quads. Remove some.",
                )?;
                self.end += length as u32;
                self.end - length as u32
            }
        };
        Ok(start..start + count as u32)
    }

    /// Takes one entry of the table, to [fill](Self::replace) later.
    pub fn reserve_one(&mut self) -> Result<u32, Error> {
        self.add_quad(Quad::default());
        Ok(self.store()?.start)
    }

    /// Sets an entry, which is uploaded only if it differs.
    pub fn replace(&mut self, index: u32, quad: Quad) {
        if self.table.items[index as usize] != quad {
            self.table.set(index as usize, quad);
        }
    }

    pub fn release(&mut self, run: Range<u32>) {
        if !run.is_empty() {
            self.free[run.len().next_power_of_two().ilog2() as usize].push(run.start);
        }
    }

    /// Whether any quad of a run covers a point.
    pub fn cover(&self, run: Range<u32>, point: Vec2) -> bool {
        self.table.items[run.start as usize..run.end as usize].iter().any(|quad| {
            let corners = quad.map(|corner| corner.position);
            corners.windows(3).any(|triangle| crate::polygon::contains(triangle, point))
        })
    }
}

/// Two triangles as a strip, if they share an edge.
#[inline(always)]
fn paired([a, b, c]: [u32; 3], [d, e, f]: [u32; 3]) -> Option<[u32; 4]> {
    let is_shared = |at: u32| (at == d) | (at == e) | (at == f);
    let [apex, left, right] = match (is_shared(a), is_shared(b), is_shared(c)) {
        (_, true, true) => [a, b, c],
        (true, _, true) => [b, c, a],
        (true, true, _) => [c, a, b],
        _ => return None,
    };
    (left != right).then_some([apex, left, right, d ^ e ^ f ^ left ^ right])
}
