//! Turns the sorted items into records, instances and batches.

use glam::{Quat, Vec3};

use super::gather::Item;
use super::list::{Batch, Buffers, Cost, Instance, Record, STRIP_SEGMENTS, STRIP_VERTICES, word};
use super::meshes::Mesh;
use super::{Halo, World, slot};
use crate::art::TextureId;

/// A link takes enough segments to stay this near its curve, if the detail allows.
const SAG_PX: f32 = 0.25;

/// From this radius, a halo is drawn on an octagon. Under it a square is cheaper, for its fewer edges.
const ROUND_HALO_PX: f32 = 12.0;

struct Writer<'a> {
    list: &'a mut Buffers,
    open: Batch,
    records: usize,
    units: usize,
}

impl Writer<'_> {
    /// Adds a record, and gives its index and unit. Its instances then join a batch that suits them.
    #[inline(always)]
    fn record(&mut self, record: Record, texture: Option<TextureId>, is_solid: bool) -> u32 {
        if is_solid != self.open.is_solid {
            self.end_batch();
            self.open.is_solid = is_solid;
        }
        let unit = texture.map_or(0, |texture| {
            let bound = &self.list.textures[self.open.textures.clone()];
            bound.iter().position(|&other| other == texture).unwrap_or_else(|| self.bind(texture))
        });
        self.list.records.items[self.records] = record;
        self.records += 1;
        (unit as u32) << word::UNIT_SHIFT | (self.records - 1) as u32
    }

    fn bind(&mut self, texture: TextureId) -> usize {
        if self.open.textures.len() == self.units {
            self.end_batch();
        }
        self.list.textures.push(texture);
        self.open.textures.end += 1;
        self.open.textures.len() - 1
    }

    /// Adds instances, none of which has more than `vertices`, for the caller to fill in.
    #[inline(always)]
    fn instances(&mut self, count: u32, vertices: u32) -> &mut [Instance] {
        let start = self.open.instances.end as usize;
        self.open.instances.end += count;
        self.open.vertices = self.open.vertices.max(vertices);
        self.list.instances.reserve(start + count as usize);
        &mut self.list.instances.items[start..start + count as usize]
    }

    fn end_batch(&mut self) {
        let Batch { instances, textures, is_solid, .. } = self.open.clone();
        let (instances, textures) = (instances.end..instances.end, textures.end..textures.end);
        let ended = std::mem::replace(
            &mut self.open,
            Batch { instances, textures, is_solid, ..Batch::default() },
        );
        self.list.batches.extend(Some(ended).filter(|batch| !batch.instances.is_empty()));
    }
}

impl World {
    #[inline(never)]
    pub(super) fn write(&mut self, units: usize) {
        let mut list = std::mem::take(&mut self.list);
        let (entries, materials) = (self.gathered.order.entries(), self.gathered.paints.len());
        list.records.reserve(materials + entries.len() + self.gathered.unsorted.len());
        list.instances.forget_changes();
        list.batches.clear();
        list.textures.clear();
        list.cost = Cost::default();
        let mut writer =
            Writer { list: &mut list, open: Batch::default(), records: materials, units };
        let mut unsorted = self.gathered.unsorted.iter().peekable();
        for entry in entries {
            while let Some(link) = unsorted.next_if(|link| link.rank < entry.rank) {
                self.write_link(link.item as usize, &mut writer);
            }
            let index = entry.item as usize / Item::KINDS;
            match entry.item as usize % Item::KINDS {
                Item::BODY => self.write_body(index, &mut writer),
                Item::HALO => self.write_halo(index, &mut writer),
                _ => self.write_link(index, &mut writer),
            }
        }
        for link in unsorted {
            self.write_link(link.item as usize, &mut writer);
        }
        writer.end_batch();
        let (records, instances) = (writer.records, writer.open.instances.end as usize);
        list.records.mark(0..records);
        list.instances.mark(0..instances);
        list.cost.draw_calls_per_eye = list.batches.len();
        list.cost.uploaded_bytes = list.records.changed_bytes()
            + list.instances.changed_bytes()
            + self.meshes.table.changed_bytes();
        self.meshes.table.take_changes(&mut list.changed_vertices);
        self.list = list;
    }

    /// The mesh that an object is drawn with, whether that faces the viewer, and the object's radius.
    #[inline(always)]
    fn choose_mesh(&self, index: usize, writer: &Writer) -> (&Mesh, bool, f32) {
        let mesh = &self.meshes.all[self.objects.looks[index].mesh];
        let radius = mesh.radius * self.objects.scales[index].abs().max_element();
        let least = self.settings.detail.full_from_px * writer.list.sights[0].pixel_size / 2.0;
        let distance_squared = self.objects.positions[index].distance_squared(self.gathered.head);
        let looks_small = radius * radius < least * least * distance_squared;
        let simpler = mesh.stand_in.filter(|_| looks_small).and_then(|stand_in| {
            Some((self.meshes.all.get(stand_in.mesh)?, stand_in.faces_viewer, radius))
        });
        simpler.unwrap_or((mesh, false, radius))
    }

    #[inline(always)]
    fn write_body(&self, index: usize, writer: &mut Writer) {
        let (objects, (mesh, faces_viewer, _)) = (&self.objects, self.choose_mesh(index, writer));
        let (point, scale, colour) =
            (objects.positions[index], objects.scales[index], objects.colours[index]);
        let rotation = if faces_viewer && scale == Vec3::splat(scale.x) {
            turn_z_to(self.gathered.head - point)
        } else {
            objects.rotations[index]
        };
        let material = slot(objects.looks[index].material);
        let paint = &self.gathered.paints[material];
        let record = Record {
            point,
            colour,
            four: rotation.to_array(),
            three: scale,
            material: material as u32,
        };
        let is_mirrored = scale.element_product() < 0.0;
        let word = writer.record(record, paint.texture, paint.hides(colour))
            | paint.word
            | if is_mirrored { word::MIRRORED } else { 0 };
        let (length, stride) = (mesh.vertices.len() as u32, STRIP_VERTICES - 2);
        let vertices = length.min(STRIP_VERTICES) + u32::from(is_mirrored);
        let mut first = mesh.vertices.start;
        for instance in writer.instances((length - 2).div_ceil(stride), vertices) {
            *instance =
                Instance { word, run: first << 8 | STRIP_VERTICES.min(mesh.vertices.end - first) };
            first += stride;
        }
        writer.open.has_meshes = true;
        writer.list.cost.objects += 1;
        writer.list.cost.triangles_per_eye += mesh.triangles as usize;
    }

    #[inline(always)]
    fn write_halo(&self, index: usize, writer: &mut Writer) {
        let (objects, (mesh, _, radius)) = (&self.objects, self.choose_mesh(index, writer));
        let material = slot(objects.looks[index].material);
        let paint = &self.gathered.paints[material];
        let Halo { width, strength } = paint.halo.unwrap_or_default();
        let inner_radius = mesh.inner_radius * objects.scales[index].abs().min_element();
        let record = Record {
            point: objects.positions[index],
            colour: objects.colours[index],
            four: [radius, inner_radius.min(radius), width, strength],
            three: Vec3::ZERO,
            material: material as u32,
        };
        let word = writer.record(record, None, false) | word::HALO | paint.word & word::ADDITIVE;
        let least = ROUND_HALO_PX * writer.list.sights[0].pixel_size;
        let distance_squared = record.point.distance_squared(self.gathered.head);
        let sides = if radius * radius < least * least * distance_squared { 4 } else { 8 };
        writer.instances(1, sides)[0] = Instance { word, run: sides };
        writer.list.cost.triangles_per_eye += sides as usize - 2;
    }

    #[inline(always)]
    fn write_link(&self, index: usize, writer: &mut Writer) {
        let (link, positions) =
            (&self.links[self.gathered.tethers[index].id], &self.objects.positions);
        let (from, to) = (positions[slot(link.ends[0])], positions[slot(link.ends[1])]);
        // Each segment of n strays from a parabola by its bend over n².
        let nearness = from.midpoint(to).distance_squared(self.gathered.head)
            - from.distance_squared(to) / 4.0;
        if !nearness.is_finite() {
            return;
        }
        let sag = SAG_PX * writer.list.sights[0].pixel_size;
        let (bend, allowed) = (link.bend.length_squared(), sag * sag * nearness);
        let most = self.settings.detail.link_segments;
        // Nothing is allowed if the head is within the link's span.
        let is_finest = allowed <= 0.0;
        let segments =
            if is_finest { most } else { most.min((bend / allowed).sqrt().sqrt() as u32 + 1) };

        let material = slot(link.material);
        let record = Record {
            point: from,
            colour: link.colour,
            four: to.extend(link.width).to_array(),
            three: link.bend,
            material: material as u32,
        };
        let paint = &self.gathered.paints[material];
        let word = writer.record(record, paint.texture, false) | paint.word | word::LINK;
        let vertices = 2 * segments.min(STRIP_SEGMENTS) + 2;
        for (strip, instance) in
            (0..).zip(writer.instances(segments.div_ceil(STRIP_SEGMENTS), vertices))
        {
            *instance = Instance { word, run: (strip * STRIP_SEGMENTS) << 8 | segments };
        }
        writer.list.cost.links += 1;
        writer.list.cost.triangles_per_eye += 2 * segments as usize;
    }
}

/// The shortest turn, not yet of unit length: the shader sees to that.
#[inline(always)]
fn turn_z_to(direction: Vec3) -> Quat {
    let turn = Quat::from_xyzw(-direction.y, direction.x, 0.0, direction.length() + direction.z);
    if turn.length_squared().is_normal() { turn } else { Quat::from_xyzw(0.0, 1.0, 0.0, 0.0) }
}
