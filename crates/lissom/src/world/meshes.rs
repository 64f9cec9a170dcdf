//! Meshes, as runs of one table of vertices.

use std::ops::Range;

use glam::{Vec2, Vec3};
use slotmap::SlotMap;

use super::list::{VERTICES_IN_A_ROW, Vertex};
use super::{MeshId, World, strip};
use crate::draw::Mirror;
use crate::error::{finite, require};
use crate::{Device, Error, Rgba, WHITE};

/// The sine of the widest angle between an eye and the head, as an object sees them, for which a
/// mesh's [front](Mesh::front) is all that shows.
pub(super) const FRONT_SLACK: f32 = 0.125;

/// The shape of a mesh. Each list of vertex data but the positions may be empty.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Geometry {
    /// Each vertex's position.
    pub positions: Vec<Vec3>,
    /// Without them, a vertex faces the mean way of its triangles.
    pub normals: Vec<Vec3>,
    /// Each vertex's place in the material's image, from 0 at its top left to 1.
    pub uvs: Vec<Vec2>,
    /// Each vertex's colour.
    pub colours: Vec<Rgba>,
    /// Three for each triangle, anticlockwise from the front. Its back is not drawn.
    pub indices: Vec<u32>,
}

/// A simpler mesh, for when an object looks small or the device is weak.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct StandIn {
    /// It takes the object's material.
    pub mesh: MeshId,
    /// Whether its z axis is turned to the viewer, which keeps a sphere's poles on its outline.
    /// An object with an uneven scale is not turned.
    pub faces_viewer: bool,
}

pub(super) struct Mesh {
    /// Its strip, in the table.
    pub vertices: Range<u32>,
    pub triangles: u32,
    /// Of the sphere around its origin that holds it.
    pub radius: f32,
    /// Of the sphere around its origin that it holds, if it is convex.
    pub inner_radius: f32,
    pub stand_in: Option<StandIn>,
    /// If it is a stand-in that faces the viewer: a mesh of the triangles that can then be seen.
    pub front: Option<MeshId>,
}

#[derive(Default)]
pub(super) struct Meshes {
    pub all: SlotMap<MeshId, Mesh>,
    pub table: Mirror<Vertex>,
    end: usize,
    /// The vertices before `end` that belong to removed meshes.
    vacant: usize,
    most: usize,
}

impl Meshes {
    pub fn new(device: Device) -> Self {
        let rows = 1 << device.max_texture_px.clamp(1, 16_384).ilog2();
        Self { most: rows * VERTICES_IN_A_ROW, ..Self::default() }
    }

    pub fn get(&self, id: MeshId) -> Result<&Mesh, Error> {
        self.all.get(id).ok_or(Error::Stale("mesh"))
    }

    pub fn strip(&self, mesh: &Mesh) -> &[Vertex] {
        &self.table.items[mesh.vertices.start as usize..mesh.vertices.end as usize]
    }

    fn allocate(&mut self, count: usize) -> Result<Range<usize>, Error> {
        let fits = self.end - self.vacant + count <= self.most;
        require(
            fits,
            "The world's meshes have more vertices than this GPU can hold. Remove some.",
        )?;
        if self.end + count > self.most || self.vacant > self.end / 2 {
            self.close_gaps();
        }
        self.end += count;
        self.table.reserve(self.end.max(VERTICES_IN_A_ROW));
        self.table.mark(self.end - count..self.end);
        Ok(self.end - count..self.end)
    }

    /// Gives none if no triangle faces forwards, or if the table is full.
    fn add_front(&mut self, id: MeshId) -> Option<MeshId> {
        let (whole, mut triangles) = (self.strip(&self.all[id]).to_vec(), 0);
        let front = strip::thin(whole.len(), |at| {
            let [a, b, c] = strip::triangle(&whole, at).map(|corner| corner.position);
            let Some(normal) = (b - a).cross(c - a).try_normalize() else { return false };
            // One that faces the origin can be seen from close by, whichever way it points.
            let shows = normal.z > -FRONT_SLACK || normal.dot(a) < 0.0;
            triangles += u32::from(shows);
            shows
        });
        let run = self.allocate(front.len()).ok().filter(|run| !run.is_empty())?;
        for (vertex, &at) in self.table.items[run.clone()].iter_mut().zip(&front) {
            *vertex = whole[at as usize];
        }
        let vertices = run.start as u32..run.end as u32;
        Some(self.all.insert(Mesh { vertices, triangles, ..self.all[id] }))
    }

    fn close_gaps(&mut self) {
        let old = self.table.items[..self.end].to_vec();
        (self.end, self.vacant) = (0, 0);
        for Mesh { vertices, .. } in self.all.values_mut() {
            let (strip, start) = (&old[vertices.start as usize..vertices.end as usize], self.end);
            self.end += strip.len();
            self.table.items[start..self.end].copy_from_slice(strip);
            *vertices = start as u32..self.end as u32;
        }
        self.table.mark(0..self.end);
    }
}

impl Geometry {
    /// The triangles that have an area.
    fn triangles(&self) -> Result<Vec<[u32; 3]>, Error> {
        let count = self.positions.len();
        let lengths = [self.normals.len(), self.uvs.len(), self.colours.len()];
        require(
            lengths.iter().all(|&length| length == 0 || length == count),
            "A mesh's normals, uvs and colours must each be one for every position, or none.",
        )?;
        finite("mesh's positions", bytemuck::cast_slice(&self.positions))?;
        finite("mesh's normals", bytemuck::cast_slice(&self.normals))?;
        finite("mesh's uvs", bytemuck::cast_slice(&self.uvs))?;
        let (triangles, rest) = self.indices.as_chunks();
        require(rest.is_empty(), "A mesh's indices must come in threes.")?;
        require(
            self.indices.iter().all(|&index| (index as usize) < count),
            "A mesh has an index beyond its last vertex. Indices count from zero.",
        )?;
        let has_area = |&triangle: &[u32; 3]| self.facing(triangle) != Vec3::ZERO;
        let triangles: Vec<_> = triangles.iter().copied().filter(has_area).collect();
        require(!triangles.is_empty(), "A mesh needs a triangle whose corners are not in line.")?;
        Ok(triangles)
    }

    /// A triangle's normal, as long as twice its area.
    fn facing(&self, triangle: [u32; 3]) -> Vec3 {
        let [a, b, c] = triangle.map(|index| self.positions[index as usize]);
        (b - a).cross(c - a)
    }

    fn normals(&self, triangles: &[[u32; 3]]) -> Vec<Vec3> {
        let mut normals = self.normals.clone();
        if normals.is_empty() {
            normals.resize(self.positions.len(), Vec3::ZERO);
            for &triangle in triangles {
                let facing = self.facing(triangle);
                triangle.iter().for_each(|&index| normals[index as usize] += facing);
            }
        }
        normals
    }
}

impl World {
    /// Adds a mesh. Meshes of any size and number share batches.
    pub fn add_mesh(&mut self, geometry: &Geometry) -> Result<MeshId, Error> {
        let triangles = geometry.triangles()?;
        let (strip, normals) = (strip::stripify(&triangles), geometry.normals(&triangles));
        let run = self.meshes.allocate(strip.len())?;
        let mut radius = 0f32;
        for (vertex, &index) in self.meshes.table.items[run.clone()].iter_mut().zip(&strip) {
            let index = index as usize;
            *vertex = Vertex {
                position: geometry.positions[index],
                colour: geometry.colours.get(index).copied().unwrap_or(WHITE),
                uv: geometry.uvs.get(index).copied().unwrap_or_default(),
                normal: Vertex::pack_normal(normals[index].normalize_or(Vec3::Z)),
            };
            radius = radius.max(vertex.position.length());
        }
        let height = |&triangle: &[u32; 3]| {
            geometry
                .facing(triangle)
                .normalize_or_zero()
                .dot(geometry.positions[triangle[0] as usize])
        };
        Ok(self.meshes.all.insert(Mesh {
            vertices: run.start as u32..run.end as u32,
            triangles: triangles.len() as u32,
            radius,
            inner_radius: triangles.iter().map(height).fold(radius, f32::min).max(0.0),
            stand_in: None,
            front: None,
        }))
    }

    /// Removes a mesh. Its objects are no longer drawn.
    pub fn remove_mesh(&mut self, id: MeshId) -> Result<(), Error> {
        let mesh = self.meshes.all.remove(id).ok_or(Error::Stale("mesh"))?;
        self.meshes.vacant += mesh.vertices.len();
        mesh.front.map_or(Ok(()), |front| self.remove_mesh(front))
    }

    /// Gives a mesh a simpler one, which the [detail](super::Detail) setting chooses. It should be no larger.
    pub fn set_stand_in(&mut self, id: MeshId, stand_in: Option<StandIn>) -> Result<(), Error> {
        self.meshes.get(stand_in.map_or(id, |stand_in| stand_in.mesh))?;
        self.meshes.all.get_mut(id).ok_or(Error::Stale("mesh"))?.stand_in = stand_in;
        if let Some(StandIn { mesh, faces_viewer: true }) = stand_in {
            self.meshes.all[mesh].front =
                self.meshes.all[mesh].front.or_else(|| self.meshes.add_front(mesh));
        }
        Ok(())
    }
}
