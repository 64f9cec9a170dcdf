//! Turns what has been sorted into instances and batches.

use super::World;
use super::list::{Batch, Buffers, Instance, word};
use crate::art::TextureId;
use crate::sort::Rank;

/// The instances that draw a mesh, a link or a halo.
#[derive(Clone, Copy, Default)]
pub(super) struct Strips {
    pub rank: Rank,
    /// All of their [word](Instance::word) but the texture unit.
    pub word: u32,
    pub texture: Option<TextureId>,
    pub is_solid: bool,
    /// The vertices in the longest.
    pub vertices: u8,
    /// The number of them before the last, and the [run](Instance::run) of the first of those.
    pub more: u32,
    pub first_run: u32,
    /// How much further each starts than the one before.
    pub stride: u8,
    pub last_run: u32,
}

struct Batcher<'a> {
    list: &'a mut Buffers,
    open: Batch,
    units: usize,
}

impl Batcher<'_> {
    #[inline(always)]
    fn add(&mut self, strips: &Strips) {
        if strips.is_solid != self.open.is_solid {
            self.end();
            self.open.is_solid = strips.is_solid;
        }
        let unit = strips.texture.map_or(0, |texture| self.unit(texture));
        let word = strips.word | (unit as u32) << word::UNIT_SHIFT;
        let first = self.open.instances.end as usize;
        let last = first + strips.more as usize;
        self.open.instances.end = last as u32 + 1;
        self.open.vertices = self.open.vertices.max(strips.vertices.into());
        self.open.has_meshes |= word & (word::LINK | word::HALO) == 0;
        self.list.instances.reserve(last + 1);
        let (instances, mut run) = (&mut self.list.instances.items[first..=last], strips.first_run);
        for instance in &mut instances[..last - first] {
            *instance = Instance { word, run };
            run += u32::from(strips.stride) << 8;
        }
        instances[last - first] = Instance { word, run: strips.last_run };
    }

    #[inline(always)]
    fn unit(&mut self, texture: TextureId) -> usize {
        let bound = &self.list.textures[self.open.textures.clone()];
        bound.iter().position(|&other| other == texture).unwrap_or_else(|| {
            if self.open.textures.len() == self.units {
                self.end();
            }
            self.list.textures.push(texture);
            self.open.textures.end += 1;
            self.open.textures.len() - 1
        })
    }

    #[inline(always)]
    fn end(&mut self) {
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
    pub(super) fn batch(&mut self, units: usize) {
        let list = &mut self.list;
        list.instances.forget_changes();
        list.batches.clear();
        list.textures.clear();
        let mut batcher = Batcher { list, open: Batch::default(), units };
        let mut unsorted = self.gathered.unsorted.as_slice();
        for strips in self.gathered.sorted.iter() {
            while let [link, rest @ ..] = unsorted
                && link.rank < strips.rank
            {
                batcher.add(link);
                unsorted = rest;
            }
            batcher.add(strips);
        }
        for link in unsorted {
            batcher.add(link);
        }
        batcher.end();
        let instances = batcher.open.instances.end as usize;
        list.instances.mark(0..instances);
        list.cost.draw_calls_per_eye = list.batches.len();
        list.cost.uploaded_bytes = list.records.changed_bytes()
            + list.instances.changed_bytes()
            + self.meshes.table.changed_bytes();
        self.meshes.table.take_changes(&mut list.changed_vertices);
    }
}
