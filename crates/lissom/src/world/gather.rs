//! Culls and sorts once for both eyes.
//!
//! The order is by distance from the head and not by depth, so turning the head changes none of it,
//! and last frame's order is nearly right.

use glam::{Vec2, Vec3, Vec4};

use super::eyes::Frustum;
use super::list::{Record, Sight, word};
use super::{Glow, Halo, LinkId, Material, Surface, World, slot};
use crate::art::{Showing, TextureId};
use crate::sort::{DepthOrder, Rank};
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

#[derive(Default)]
pub(super) struct Gathered {
    pub has_loose_links: bool,
    /// By slot.
    pub paints: Vec<Paint>,
    pub link_ids: Vec<LinkId>,
    pub order: DepthOrder,
    /// The point between the eyes.
    pub head: Vec3,
    /// How far each object is inside each side of the view, by whichever eye it is further inside.
    insides: Vec<Vec4>,
    /// The ranks of the items in view, until the order takes them.
    ranks: Vec<Option<Rank>>,
    textures: Vec<TextureId>,
    sorted_queues: Vec<i16>,
}

impl Gathered {
    #[inline(always)]
    fn paint(&self, material: super::MaterialId) -> Option<Paint> {
        self.paints.get(slot(material)).filter(|paint| paint.id == material).copied()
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

        let Gathered { ranks, order, link_ids, .. } = &mut self.gathered;
        link_ids.resize(self.links.capacity(), LinkId::default());
        ranks.resize(link_ids.len().max(self.objects.looks.len()) * Item::KINDS, None);
        order.reserve(ranks.len());
        self.cull_objects(eyes.each_ref().map(Frustum::of));
        self.cull_links();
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

    fn cull_objects(&mut self, [left, right]: [Frustum; 2]) {
        let (objects, gathered) = (&self.objects, &mut self.gathered);
        gathered.insides.resize(objects.looks.len(), Vec4::ZERO);
        for (index, (look, &position)) in objects.looks.iter().zip(&objects.positions).enumerate() {
            let inside = greater(left.inside_sides(position), right.inside_sides(position));
            gathered.insides[index] = inside;
            let (true, Some(mesh), Some(paint)) =
                (look.visible, self.meshes.all.get(look.mesh), gathered.paint(look.material))
            else {
                continue;
            };
            let scale = objects.scales[index];
            let radius = mesh.radius * scale.abs().max_element();
            let reach = radius * paint.halo.map_or(1.0, |halo| 1.0 + halo.width);
            if !inside.cmpge(Vec4::splat(-reach)).all()
                || left.inside_far(position).max(right.inside_far(position)) < -reach
            {
                continue;
            }
            let distance_squared = position.distance_squared(gathered.head);
            let turn = objects.rotations[index].length_squared();
            if (distance_squared + scale.element_sum()).is_finite() && turn.is_normal() {
                let is_solid = paint.hides(objects.colours[index]);
                gathered.keep(index, Item::BODY, paint.rank(is_solid, distance_squared));
                if paint.halo.is_some() {
                    // A hair nearer, so that it covers a body that is blended.
                    let rank = paint.rank(false, distance_squared.next_down().max(0.0));
                    gathered.keep(index, Item::HALO, rank);
                }
            }
        }
    }

    fn cull_links(&mut self) {
        let (positions, gathered) = (&self.objects.positions, &mut self.gathered);
        for (id, link) in &self.links {
            let [from, to] = link.ends.map(slot);
            let outside = -greater(gathered.insides[from], gathered.insides[to]).min_element();
            let beyond = outside - link.width;
            if beyond > 0.0 && beyond * beyond > link.bend.length_squared() {
                continue;
            }
            let middle = positions[from].midpoint(positions[to]) + link.bend;
            let distance_squared = middle.distance_squared(gathered.head);
            if let Some(paint) =
                gathered.paint(link.material).filter(|_| distance_squared.is_finite())
            {
                gathered.link_ids[slot(id)] = id;
                gathered.keep(slot(id), Item::LINK, paint.rank(false, distance_squared));
            }
        }
    }
}

#[inline(always)]
fn greater(one: Vec4, other: Vec4) -> Vec4 {
    Vec4::select(one.cmpgt(other), one, other)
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
