//! Writes the record of each thing in view, and says which strips draw it.

use glam::{Quat, Vec3};

use super::batch::Strips;
use super::list::{Buffers, Cost, Record, STRIP_SEGMENTS, STRIP_VERTICES, word};
use super::meshes::{FRONT_SLACK, Mesh, Meshes};
use super::paints::Paint;
use super::{Detail, Halo, Link, Object, slot};

/// A link takes enough segments to stay this near its curve, if the detail allows.
const SAG_PX: f32 = 0.25;

/// From this radius, a halo is drawn on an octagon. Under it a square is cheaper, for its fewer edges.
const ROUND_HALO_PX: f32 = 12.0;

pub(super) struct Writer<'a> {
    records: &'a mut [Record],
    written: usize,
    cost: Cost,
    detail: Detail,
    /// The point between the eyes.
    head: Vec3,
    /// The height of a pixel, one unit ahead of it.
    pixel_size: f32,
    /// The square of the distance from which both eyes see only the front of what faces the head.
    front_from_squared: f32,
}

impl<'a> Writer<'a> {
    /// Makes room for `more` records after those that are `written`.
    #[inline(always)]
    pub fn new(
        list: &'a mut Buffers,
        detail: Detail,
        head: Vec3,
        written: usize,
        more: usize,
    ) -> Self {
        list.records.reserve(written + more);
        let (sight, records, cost) = (list.sights[0], list.records.items.as_mut_slice(), list.cost);
        let front_from_squared =
            sight.position.distance_squared(head) / (FRONT_SLACK * FRONT_SLACK);
        Self {
            records,
            written,
            cost,
            detail,
            head,
            pixel_size: sight.pixel_size,
            front_from_squared,
        }
    }

    /// The number of records, and what all that has been written costs.
    #[inline(always)]
    pub fn finish(self) -> (usize, Cost) {
        (self.written, self.cost)
    }

    /// Adds a record, and gives its index.
    #[inline(always)]
    fn record(&mut self, record: Record) -> u32 {
        self.records[self.written] = record;
        self.written += 1;
        self.written as u32 - 1
    }

    /// Gives an object's body, and any halo. It takes its own mesh, and its radius in the world.
    #[inline(always)]
    pub fn object<'m>(
        &mut self,
        object: &Object,
        paint: &Paint,
        meshes: &'m Meshes,
        (mut mesh, radius): (&'m Mesh, f32),
        distance_squared: f32,
    ) -> (Strips, Option<Strips>) {
        let &Object { position: point, mut rotation, scale, colour, material, .. } = object;
        let (material, pixel_size) = (slot(material) as u32, self.pixel_size);
        let radius_is_under =
            |px: f32| radius * radius < (px * pixel_size).powi(2) * distance_squared;
        let stand_in = mesh.stand_in.filter(|_| radius_is_under(self.detail.full_from_px / 2.0));
        if let Some(stand_in) = stand_in
            && let Some(simpler) = meshes.all.get(stand_in.mesh)
        {
            mesh = simpler;
            if stand_in.faces_viewer && scale == Vec3::splat(scale.x) {
                rotation = turn_z_to(self.head - point);
                if scale.x > 0.0 && distance_squared > self.front_from_squared {
                    mesh = mesh.front.map_or(mesh, |front| &meshes.all[front]);
                }
            }
        }

        let record = Record { point, colour, four: rotation.to_array(), three: scale, material };
        let (is_mirrored, is_solid) = (scale.element_product() < 0.0, paint.hides(colour));
        let (length, stride) = (mesh.vertices.len() as u32, STRIP_VERTICES - 2);
        let more = (length - 3) / stride;
        let body = Strips {
            rank: paint.rank(is_solid, distance_squared),
            word: self.record(record) | paint.word | if is_mirrored { word::MIRRORED } else { 0 },
            texture: paint.texture,
            is_solid,
            vertices: (length.min(STRIP_VERTICES) + u32::from(is_mirrored)) as u8,
            first_run: mesh.vertices.start << 8 | STRIP_VERTICES,
            last_run: (mesh.vertices.start + more * stride) << 8 | (length - more * stride),
            more,
            stride: stride as u8,
        };
        self.cost.objects += 1;
        self.cost.triangles_per_eye += mesh.triangles as usize;
        let Some(Halo { width, strength }) = paint.halo else { return (body, None) };

        let inner_radius = mesh.inner_radius * scale.abs().min_element();
        let four =
            [radius, if inner_radius < radius { inner_radius } else { radius }, width, strength];
        let sides = if radius_is_under(ROUND_HALO_PX) { 4 } else { 8 };
        self.cost.triangles_per_eye += sides as usize - 2;
        let halo = Strips {
            // It is a hair nearer, so that it covers a body that is blended.
            rank: paint.rank(false, distance_squared * (1.0 - f32::EPSILON)),
            word: self.record(Record { four, ..record }) | word::HALO | paint.word & word::ADDITIVE,
            vertices: sides as u8,
            last_run: sides,
            ..Strips::default()
        };
        (body, Some(halo))
    }

    /// Gives nothing if an end is not finite.
    #[inline(always)]
    pub fn link(&mut self, link: &Link, paint: &Paint, [from, to]: [Vec3; 2]) -> Option<Strips> {
        let to_middle = from.midpoint(to) - self.head;
        let nearness = to_middle.length_squared() - from.distance_squared(to) / 4.0;
        if !nearness.is_finite() {
            return None;
        }
        // Each segment of n strays from a parabola by its bend over n². Within its span, none is allowed.
        let (allowed, most) =
            ((SAG_PX * self.pixel_size).powi(2) * nearness, self.detail.link_segments);
        let needed = (link.bend.length_squared() / allowed).sqrt().sqrt();
        let segments = if needed < most as f32 { needed as u32 + 1 } else { most };
        let more = (segments - 1) / STRIP_SEGMENTS;
        self.cost.links += 1;
        self.cost.triangles_per_eye += 2 * segments as usize;
        let (four, material) = (to.extend(link.width).to_array(), slot(link.material) as u32);
        let record = Record { point: from, colour: link.colour, four, three: link.bend, material };
        Some(Strips {
            rank: paint.rank(false, (to_middle + link.bend).length_squared()),
            word: self.record(record) | paint.word | word::LINK,
            texture: paint.texture,
            is_solid: false,
            vertices: (2 * segments.min(STRIP_SEGMENTS) + 2) as u8,
            first_run: segments,
            last_run: (more * STRIP_SEGMENTS) << 8 | segments,
            more,
            stride: STRIP_SEGMENTS as u8,
        })
    }
}

/// The shortest turn, not yet of unit length: the shader sees to that.
#[inline(always)]
fn turn_z_to(direction: Vec3) -> Quat {
    let turn = Quat::from_xyzw(-direction.y, direction.x, 0.0, direction.length() + direction.z);
    if turn.length_squared().is_normal() { turn } else { Quat::from_xyzw(0.0, 1.0, 0.0, 0.0) }
}
