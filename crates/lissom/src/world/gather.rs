//! Culls and sorts once for both eyes.
//!
//! The order is by distance from the head and not by depth, so turning the head changes none of it,
//! and last frame's order is nearly right. Records need no order, so each is written as it is found.

use glam::{Vec3, Vec4};

use super::World;
use super::batch::Strips;
use super::eyes::Frustum;
use super::links::Tether;
use super::list::{Cost, Sight};
use super::write::Writer;
use crate::Art;
use crate::sort::{DepthOrder, Rank};

/// Something to sort is an index times this, plus its kind.
const KINDS: u32 = 3;
const BODY: u32 = 0;
const HALO: u32 = 1;
const LINK: u32 = 2;

#[derive(Default)]
pub(super) struct Gathered {
    /// How far inside each side of the view each object is.
    insides: Vec<Vec4>,
    /// What a first, rough pass has kept. That has no branches, which it would often mispredict.
    likely: Vec<u32>,
    pub sorted: Sorted,
    /// Links whose queue needs no sorting. They go by rank, and within that as they lie in memory.
    pub unsorted: Vec<Strips>,
}

/// What is in view, and must be drawn in order.
#[derive(Default)]
pub(super) struct Sorted {
    found: Vec<(u32, Strips)>,
    /// Each item's place in `found`, if that says so too.
    places: Vec<u32>,
    order: DepthOrder,
}

impl Sorted {
    #[inline(always)]
    fn keep(&mut self, index: u32, kind: u32, strips: Strips) {
        let item = index * KINDS + kind;
        self.places[item as usize] = self.found.len() as u32;
        self.found.push((item, strips));
        if !self.order.contains(item) {
            self.order.insert(item);
        }
    }

    fn sort(&mut self) {
        let (found, places) = (self.found.as_slice(), self.places.as_slice());
        self.order.update(|item| -> Option<Rank> {
            let (found, strips) = found.get(places[item as usize] as usize)?;
            (*found == item).then_some(strips.rank)
        });
    }

    pub fn iter(&self) -> impl Iterator<Item = &Strips> {
        let (found, places) = (self.found.as_slice(), self.places.as_slice());
        self.order.entries().iter().map(|entry| &found[places[entry.item as usize] as usize].1)
    }
}

impl World {
    /// Works out the frame's list. Once the world has reached its size, this allocates nothing.
    pub(crate) fn prepare(&mut self, art: &mut Art) {
        self.drop_loose_links();
        let (eyes, count) = self.eyes();
        let height_px = self.screen.size_px()[1] as f32;
        self.list.sights.clear();
        self.list.sights.extend(eyes[..count].iter().map(|eye| Sight {
            to_clip: eye.projection * eye.view,
            position: eye.position(),
            pixel_size: 2.0 / (eye.projection.y_axis.y.abs() * height_px),
        }));
        self.list.records.forget_changes();
        self.list.cost = Cost::default();
        self.mix_paints(art);

        let (most, gathered) =
            (self.links.all.len().max(self.objects.looks.len()), &mut self.gathered);
        gathered.insides.resize(self.objects.looks.len(), Vec4::ZERO);
        gathered.likely.resize(most, 0);
        gathered.sorted.places.resize(most * KINDS as usize, 0);
        gathered.sorted.order.reserve(most * KINDS as usize);
        gathered.sorted.found.clear();
        gathered.unsorted.clear();
        let head = eyes[0].position().midpoint(eyes[1].position());
        let records = self.gather_objects(&Frustum::around(&eyes), head);
        let records = self.gather_links(head, records);
        self.list.records.mark(0..records);
        self.gathered.sorted.sort();
        self.batch(art.device().texture_units as usize);
    }

    /// Returns the number of records so far.
    #[inline(never)]
    fn gather_objects(&mut self, frustum: &Frustum, head: Vec3) -> usize {
        let Self { objects, meshes, paints, gathered, list, settings, .. } = self;
        let halos = paints.all.iter().filter_map(|paint| paint.halo);
        let widest = halos.fold(1f32, |widest, halo| widest.max(1.0 + halo.width));
        // Most objects are dropped by this alone, before their mesh and material are looked up.
        let most_reach = meshes.all.values().fold(0f32, |most, it| most.max(it.radius)) * widest;
        let (insides, likely) = (gathered.insides.as_mut_slice(), gathered.likely.as_mut_slice());
        let (placed, mut kept) = (objects.positions.iter().zip(&objects.scales), 0);
        for ((index, (&position, scale)), inside) in (0..).zip(placed).zip(&mut *insides) {
            *inside = frustum.inside_sides(position);
            likely[kept] = index;
            kept += usize::from(
                sides_reached(*inside, most_reach * scale.abs().max_element()) == ALL_SIDES,
            );
        }

        let mut writer = Writer::new(list, settings.detail, head, paints.all.len(), 2 * kept);
        for &index in &likely[..kept] {
            let object = objects.get(index as usize);
            let (true, Some(mesh), Some(paint)) =
                (object.visible, meshes.all.get(object.mesh), paints.get(object.material))
            else {
                continue;
            };
            let radius = mesh.radius * object.scale.abs().max_element();
            let reach = radius * paint.halo.map_or(1.0, |halo| 1.0 + halo.width);
            let distance_squared = object.position.distance_squared(head);
            let is_sound = (distance_squared + object.scale.element_sum()).is_finite()
                && object.rotation.length_squared().is_normal();
            if is_sound
                && sides_reached(insides[index as usize], reach) == ALL_SIDES
                && !frustum.is_beyond(object.position, reach)
            {
                let (body, halo) =
                    writer.object(&object, paint, meshes, (mesh, radius), distance_squared);
                gathered.sorted.keep(index, BODY, body);
                halo.into_iter().for_each(|halo| gathered.sorted.keep(index, HALO, halo));
            }
        }
        let records;
        (records, list.cost) = writer.finish();
        records
    }

    /// Takes and returns the number of records so far.
    #[inline(never)]
    fn gather_links(&mut self, head: Vec3, records: usize) -> usize {
        let Self { objects, links, paints, gathered, list, settings, .. } = self;
        let (insides, likely) = (gathered.insides.as_slice(), gathered.likely.as_mut_slice());
        let mut kept = 0;
        for (index, &Tether { ends: [from, to], reach }) in (0..).zip(&links.tethers) {
            let sides = sides_reached(insides[from as usize], reach)
                | sides_reached(insides[to as usize], reach);
            likely[kept] = index;
            kept += usize::from(sides == ALL_SIDES);
        }

        let mut writer = Writer::new(list, settings.detail, head, records, kept);
        let positions = objects.positions.as_slice();
        for &index in &likely[..kept] {
            let link = &links.all[index as usize];
            let [from, to] = link.ends;
            let ends = [positions[super::slot(from)], positions[super::slot(to)]];
            let Some(paint) = paints.get(link.material) else { continue };
            match writer.link(link, paint, ends) {
                Some(strips) if paint.commutes => gathered.unsorted.push(strips),
                Some(strips) => gathered.sorted.keep(index, LINK, strips),
                None => {}
            }
        }
        if !gathered.unsorted.is_sorted_by_key(|strips| strips.rank) {
            gathered.unsorted.sort_unstable_by_key(|strips| strips.rank);
        }
        let records;
        (records, list.cost) = writer.finish();
        records
    }
}

const ALL_SIDES: u32 = 15;

/// A bit for each side of the view that a point is within `reach` of being inside.
#[inline(always)]
fn sides_reached(inside: Vec4, reach: f32) -> u32 {
    inside.cmpge(Vec4::splat(-reach)).bitmask()
}
