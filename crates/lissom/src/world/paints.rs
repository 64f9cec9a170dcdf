//! Materials as they stand in a frame.

use glam::Vec2;

use super::list::{Record, word};
use super::{Glow, Halo, Material, MaterialId, Surface, World, slot};
use crate::art::{Showing, TextureId};
use crate::sort::Rank;
use crate::{Art, Rgba};

/// What is drawn for an image that has been removed, or has failed to load.
const MISSING: Rgba = [255, 0, 255, 255];

/// A material as it stands in this frame.
#[derive(Clone, Copy, Default)]
pub(super) struct Paint {
    /// The handle that it answers to. It is null while its image is loading.
    id: MaterialId,
    pub texture: Option<TextureId>,
    pub word: u32,
    pub halo: Option<Halo>,
    is_solid: bool,
    queue: f32,
    /// Materials of one group fit in one batch. It orders them wherever their order cannot be seen.
    group: u32,
    /// Whether its queue blends nothing but added light, which needs no order.
    pub commutes: bool,
}

impl Paint {
    #[inline(always)]
    pub fn hides(&self, colour: Rgba) -> bool {
        self.is_solid && colour[3] == 255
    }

    /// Solids go from front to back, so that what they hide is never shaded.
    #[inline(always)]
    pub fn rank(&self, is_solid: bool, distance_squared: f32) -> Rank {
        let distance = distance_squared.to_bits();
        match (is_solid, self.commutes) {
            (true, _) => Rank::new(self.queue, self.group << 20 | distance >> 20),
            (false, true) => Rank::new(self.queue + 0.5, self.group),
            (false, false) => Rank::new(self.queue + 0.5, !distance),
        }
    }
}

#[derive(Default)]
pub(super) struct Paints {
    /// By slot.
    pub all: Vec<Paint>,
    textures: Vec<TextureId>,
    sorted_queues: Vec<i16>,
}

impl Paints {
    #[inline(always)]
    pub fn get(&self, material: MaterialId) -> Option<&Paint> {
        self.all.get(slot(material)).filter(|paint| paint.id == material)
    }
}

impl World {
    /// Fills `paints`, and the materials' records, which lie at their slots.
    pub(super) fn mix_paints(&mut self, art: &mut Art) {
        let Paints { all: paints, textures, sorted_queues } = &mut self.paints;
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
