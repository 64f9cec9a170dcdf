//! Culls and sorts once for both eyes.
//!
//! The order is by distance from the head and not by depth, so turning the head changes none of it,
//! and last frame's order is nearly right.

use glam::{Vec2, Vec3, Vec4};

use super::eyes::Frustum;
use super::list::{Record, Sight, word};
use super::{Glow, Halo, Link, LinkId, Material, Surface, World, put, slot};
use crate::art::{Showing, TextureId};
use crate::sort::{DepthOrder, Entry, Rank};
use crate::{Art, Rgba};

/// What is drawn for an image that has been removed, or has failed to load.
const MISSING: Rgba = [255, 0, 255, 255];

/// Something to sort: an index times [`Item::KINDS`], plus its kind.
pub(super) struct Item;

impl Item {
    pub const KINDS: usize = 3;
    pub const BODY: usize = 0;
    pub const HALO: usize = 1;
    pub const LINK: usize = 2;
}

/// A material as it stands in this frame.
#[derive(Clone, Copy, Default)]
pub(super) struct Paint {
    /// The handle that it answers to. It is null while its image is loading.
    id: super::MaterialId,
    pub texture: Option<TextureId>,
    pub word: u32,
    pub halo: Option<Halo>,
    is_solid: bool,
    queue: f32,
    /// Materials of one group fit in one batch. It orders them wherever their order cannot be seen.
    group: u32,
    /// Whether its queue blends nothing but added light, which needs no order.
    commutes: bool,
}

impl Paint {
    #[inline(always)]
    pub fn hides(&self, colour: Rgba) -> bool {
        self.is_solid && colour[3] == 255
    }

    /// Solids go from front to back, so that what they hide is never shaded.
    #[inline(always)]
    fn rank(&self, is_solid: bool, distance_squared: f32) -> Rank {
        let distance = distance_squared.to_bits();
        match (is_solid, self.commutes) {
            (true, _) => Rank::new(self.queue, self.group << 20 | distance >> 20),
            (false, true) => Rank::new(self.queue + 0.5, self.group),
            (false, false) => Rank::new(self.queue + 0.5, !distance),
        }
    }
}

/// What culling needs of a link, kept small. It stays when the link goes, with a stale handle.
#[derive(Clone, Copy)]
pub(super) struct Tether {
    ends: [u32; 2],
    pub id: LinkId,
}

#[derive(Default)]
pub(super) struct Gathered {
    pub has_loose_links: bool,
    /// By slot.
    pub paints: Vec<Paint>,
    pub tethers: Vec<Tether>,
    /// No link has ever strayed further than this from the line between its ends.
    link_reach: f32,
    pub order: DepthOrder,
    /// The point between the eyes.
    pub head: Vec3,
    /// Links whose queue needs no sorting. They go by rank, and within that as they lie in memory.
    pub unsorted: Vec<Entry>,
    /// For each object, a bit for each side of the view that it is beyond; and below those, for
    /// each that it is beyond by more than any link strays.
    outsides: Vec<u8>,
    /// What a first, rough pass has kept. That has no branches, which it would often mispredict.
    likely: Vec<u32>,
    /// The ranks of the items in view, until the order takes them.
    ranks: Vec<Option<Rank>>,
    textures: Vec<TextureId>,
    sorted_queues: Vec<i16>,
}

impl Gathered {
    pub fn note_link(&mut self, id: LinkId, link: &Link) {
        let tether = Tether { ends: link.ends.map(|end| slot(end) as u32), id };
        put(&mut self.tethers, slot(id), tether);
        self.link_reach = self.link_reach.max(link.bend.length() + link.width);
    }

    #[inline(always)]
    fn paint(&self, material: super::MaterialId) -> Option<&Paint> {
        self.paints.get(slot(material)).filter(|paint| paint.id == material)
    }

    #[inline(always)]
    fn keep(&mut self, index: usize, kind: usize, rank: Rank) {
        let item = index * Item::KINDS + kind;
        self.ranks[item] = Some(rank);
        self.order.insert(item as u32);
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
        self.gathered.head = eyes[0].position().midpoint(eyes[1].position());
        self.list.records.forget_changes();
        self.mix_paints(art);

        let Gathered { ranks, order, tethers, .. } = &mut self.gathered;
        ranks.resize(tethers.len().max(self.objects.looks.len()) * Item::KINDS, None);
        order.reserve(ranks.len());
        let frustum = Frustum::around(&eyes);
        self.cull_objects(&frustum);
        self.cull_links(&frustum);
        let Gathered { ranks, order, .. } = &mut self.gathered;
        order.update(|item| ranks[item as usize].take());
        self.write(art.device().texture_units as usize);
    }

    /// Fills `paints`, and the materials' records, which lie at their slots.
    fn mix_paints(&mut self, art: &mut Art) {
        let Gathered { paints, textures, sorted_queues, .. } = &mut self.gathered;
        let needs_order =
            |material: &&Material| material.surface != Surface::Additive || material.halo.is_some();
        sorted_queues.clear();
        sorted_queues.extend(self.materials.values().filter(needs_order).map(|it| it.queue));
        sorted_queues.sort_unstable();
        paints.clear();
        textures.clear();
        for (id, material) in &self.materials {
            let Some((record, texture, bits)) = describe(material, art) else { continue };
            let position = texture.map_or(0, |texture| {
                textures.iter().position(|&known| known == texture).unwrap_or_else(|| {
                    textures.push(texture);
                    textures.len() - 1
                })
            });
            let flag = |is_set: bool, flag: u32| if is_set { flag } else { 0 };
            paints.resize(slot(id), Paint::default());
            paints.push(Paint {
                id,
                texture,
                word: bits
                    | flag(material.lit, word::LIT)
                    | flag(material.surface == Surface::Additive, word::ADDITIVE),
                halo: material.halo.filter(|_| self.settings.glow == Glow::Halos),
                is_solid: material.surface == Surface::Solid && material.colour[3] == 255,
                queue: material.queue.into(),
                group: (position as u32 / art.device().texture_units).min(4095),
                commutes: sorted_queues.binary_search(&material.queue).is_err(),
            });
            self.list.records.set(slot(id), record);
        }
    }

    #[inline(never)]
    fn cull_objects(&mut self, frustum: &Frustum) {
        let halos = self.gathered.paints.iter().filter_map(|paint| paint.halo);
        let widest = halos.fold(1f32, |widest, halo| widest.max(1.0 + halo.width));
        // Most objects are dropped by this alone, before their mesh and material are looked up.
        let most_reach =
            self.meshes.all.values().fold(0f32, |most, it| most.max(it.radius)) * widest;
        let link_reach = self.gathered.link_reach;
        let Gathered { outsides, likely, .. } = &mut self.gathered;
        outsides.resize(self.objects.looks.len(), 0);
        likely.resize(likely.len().max(outsides.len()), 0);
        let (placed, mut kept) = (self.objects.positions.iter().zip(&self.objects.scales), 0);
        for ((index, (&position, scale)), outside) in (0..).zip(placed).zip(outsides) {
            let inside = frustum.inside_sides(position);
            *outside = (signs(inside) << 4 | signs(inside + link_reach)) as u8;
            let reach = most_reach * scale.abs().element_sum();
            likely[kept] = index;
            kept += usize::from(signs(inside + reach) == 0);
        }
        for at in 0..kept {
            self.consider(self.gathered.likely[at] as usize, frustum);
        }
    }

    #[inline(always)]
    fn consider(&mut self, index: usize, frustum: &Frustum) {
        let (objects, gathered, look) =
            (&self.objects, &mut self.gathered, self.objects.looks[index]);
        let (true, Some(mesh), Some(paint)) =
            (look.visible, self.meshes.all.get(look.mesh), gathered.paint(look.material))
        else {
            return;
        };
        let (position, scale) = (objects.positions[index], objects.scales[index]);
        let radius = mesh.radius * scale.abs().max_element();
        let reach = radius * paint.halo.map_or(1.0, |halo| 1.0 + halo.width);
        let distance_squared = position.distance_squared(gathered.head);
        let is_sound = (distance_squared + scale.element_sum()).is_finite()
            && objects.rotations[index].length_squared().is_normal();
        if !is_sound
            || signs(frustum.inside_sides(position) + reach) != 0
            || frustum.is_beyond(position, reach)
        {
            return;
        }
        // A halo is a hair nearer, so that it covers a body that is blended.
        let halo = paint.halo.map(|_| paint.rank(false, distance_squared * (1.0 - f32::EPSILON)));
        let body = paint.rank(paint.hides(objects.colours[index]), distance_squared);
        gathered.keep(index, Item::BODY, body);
        halo.into_iter().for_each(|rank| gathered.keep(index, Item::HALO, rank));
    }

    #[inline(never)]
    fn cull_links(&mut self, frustum: &Frustum) {
        let (positions, gathered) = (&self.objects.positions, &mut self.gathered);
        let Gathered { tethers, outsides, likely, .. } = gathered;
        likely.resize(likely.len().max(tethers.len()), 0);
        let mut kept = 0;
        for (index, &Tether { ends: [from, to], .. }) in (0..).zip(&*tethers) {
            likely[kept] = index;
            kept += usize::from(outsides[from as usize] & outsides[to as usize] & 15 == 0);
        }
        gathered.unsorted.clear();
        for at in 0..kept {
            let index = gathered.likely[at] as usize;
            let Tether { ends, id } = gathered.tethers[index];
            let Some(link) = self.links.get(id) else { continue };
            let [from, to] = [ends[0] as usize, ends[1] as usize];
            if gathered.outsides[from] & gathered.outsides[to] != 0 {
                let inside =
                    frustum.inside_sides(positions[from]).max(frustum.inside_sides(positions[to]));
                if -inside.min_element() > link.width + link.bend.length() {
                    continue;
                }
            }
            let Some(paint) = gathered.paint(link.material) else { continue };
            if paint.commutes {
                let rank = paint.rank(false, 0.0);
                gathered.unsorted.push(Entry { rank, item: index as u32 });
            } else {
                let middle = positions[from].midpoint(positions[to]) + link.bend;
                let rank = paint.rank(false, middle.distance_squared(gathered.head));
                gathered.keep(index, Item::LINK, rank);
            }
        }
        if !gathered.unsorted.is_sorted_by_key(|entry| entry.rank) {
            gathered.unsorted.sort_unstable_by_key(|entry| entry.rank);
        }
    }
}

/// A bit for each side that a point is beyond.
#[inline(always)]
fn signs(inside: Vec4) -> u32 {
    inside.is_negative_bitmask()
}

/// A material's record, texture and bits, unless its image is still loading.
fn describe(material: &Material, art: &mut Art) -> Option<(Record, Option<TextureId>, u32)> {
    let plain = |colour| Some((Record { colour, ..Record::default() }, None, 0));
    let Some(id) = material.image else { return plain(material.colour) };
    let Some(image) = art.images.get(id) else { return plain(MISSING) };
    let piece = match image.pieces[..] {
        [] => return None,
        [piece] => piece,
        _ => return plain(MISSING),
    };
    let straight = match art.textures.showing(image.texture) {
        Showing::Nothing => return None,
        Showing::Placeholder => return plain(MISSING),
        Showing::Texture(0) => 0,
        Showing::Texture(_) => word::STRAIGHT_ALPHA,
    };
    let (corner, size): (Vec2, Vec2) = (piece.at.min / image.size, piece.at.size() / image.size);
    let record = Record {
        point: piece.to_uv.translation.extend(size.x),
        colour: material.colour,
        four: piece.to_uv.matrix2.mul_diagonal_scale(image.size).to_cols_array(),
        three: corner.extend(size.y),
        material: 0,
    };
    Some((record, Some(image.texture), word::TEXTURED | straight))
}
