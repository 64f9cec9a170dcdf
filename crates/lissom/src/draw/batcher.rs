//! Writes instances, and ends a batch only when it has no texture unit left.

use std::ops::Range;

use glam::{Mat2, Vec2};

use super::{Batch, BatchEnd, Instances, MAX_UNITS, word};
use crate::art::TextureId;
use crate::{LayerId, Rgba, WHITE};

/// What the quads of one sprite share.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Style {
    pub axes: Mat2,
    pub fade: [f32; 3],
    pub tint: Rgba,
    /// Bits of a [`word`], which say which of the other fields matter.
    pub flags: u32,
}

impl Style {
    /// Leaves out of the instance whatever would change nothing.
    #[inline]
    pub fn new(axes: Mat2, tint: Rgba, mut flags: u32) -> Self {
        let flag = |wanted: bool, flag: u32| if wanted { flag } else { 0 };
        let (across, down) = (axes.x_axis, axes.y_axis);
        flags |= flag(tint != WHITE, word::TINT);
        flags |= if across.abs() == Vec2::X && down.abs() == Vec2::Y {
            flag(across.x < 0.0, word::FLIP_X) | flag(down.y < 0.0, word::FLIP_Y)
        } else {
            word::AXES
        };
        Self { axes, fade: [0.0; 3], tint, flags }
    }

    /// The same, for a quad that is one unit square and should have the given size.
    pub fn sized(self, size: Vec2) -> Self {
        let flags = self.flags & !(word::FLIP_X | word::FLIP_Y) | word::AXES;
        Self { axes: self.axes * Mat2::from_diagonal(size), flags, ..self }
    }
}

#[derive(Debug, Default)]
pub(crate) struct Batcher {
    pub instances: Instances,
    /// The batches that have ended.
    pub batches: Vec<Batch>,
    /// The batch that is being filled.
    pub open: Batch,
    /// The layer that is being written.
    pub layer: LayerId,
    unit_limit: u32,
    /// The unit that each texture last had, by the low bits of its number. It saves a search.
    hints: Vec<u8>,
}

impl Batcher {
    pub fn new(units: u32) -> Self {
        Self {
            unit_limit: units.clamp(1, MAX_UNITS as u32),
            hints: vec![0; 256],
            ..Self::default()
        }
    }

    pub fn begin_frame(&mut self) {
        self.batches.clear();
        self.open = Batch::default();
    }

    pub fn forget_changes(&mut self) {
        let Instances { positions, words, axes, tints, fades } = &mut self.instances;
        positions.forget_changes();
        words.forget_changes();
        axes.forget_changes();
        tints.forget_changes();
        fades.forget_changes();
    }

    pub fn changed_bytes(&self) -> u64 {
        let Instances { positions, words, axes, tints, fades } = &self.instances;
        let always = positions.changed_bytes() + words.changed_bytes();
        always + axes.changed_bytes() + tints.changed_bytes() + fades.changed_bytes()
    }

    /// The index of the next instance.
    #[inline(always)]
    pub fn next(&self) -> usize {
        (self.open.first + self.open.count) as usize
    }

    /// Adds an instance of each of `quads`. Call [`Self::mark_since`] after the last.
    #[inline(always)]
    pub fn push(
        &mut self,
        texture: TextureId,
        quads: Range<u32>,
        position: Vec2,
        style: &Style,
        flags: u32,
    ) {
        let flags = flags | style.flags;
        let common = flags | self.unit(texture) << word::QUAD_BITS;
        self.open.uses |= flags;
        for quad in quads {
            let index = self.next();
            self.open.count += 1;
            if index >= self.instances.words.items.len() {
                self.grow();
            }
            self.instances.positions.items[index] = position;
            self.instances.words.items[index] = common | quad;
            if flags & word::EXTRAS != 0 {
                self.write_extras(index, style);
            }
        }
    }

    /// [`Self::push`] out of line, for the few quads that are not sprites.
    #[inline(never)]
    pub fn push_rare(
        &mut self,
        texture: TextureId,
        quads: Range<u32>,
        position: Vec2,
        style: &Style,
    ) {
        self.push(texture, quads, position, style, 0);
    }

    /// Notes that the instances from `first` on have been written.
    pub fn mark_since(&mut self, first: usize) {
        let written = first..self.next();
        self.instances.positions.mark(written.clone());
        self.instances.words.mark(written);
    }

    /// Ends the open batch, unless it is empty.
    pub fn end(&mut self, ended: BatchEnd) {
        let (batch, next) = (Batch { ended, ..self.open }, self.next());
        let needed = |flag: u32| if batch.uses & flag == 0 { 0 } else { next };
        self.instances.axes.reserve(needed(word::AXES));
        self.instances.tints.reserve(needed(word::TINT));
        self.instances.fades.reserve(needed(word::FADE));
        if batch.count > 0 {
            self.batches.push(batch);
        }
        self.open = Batch { first: next as u32, ..Batch::default() };
    }

    #[cold]
    fn grow(&mut self) {
        let length = self.next();
        self.instances.positions.reserve(length);
        self.instances.words.reserve(length);
    }

    fn write_extras(&mut self, index: usize, style: &Style) {
        if style.flags & word::AXES != 0 {
            self.instances.axes.set(index, style.axes.to_cols_array());
        }
        if style.flags & word::TINT != 0 {
            self.instances.tints.set(index, style.tint);
        }
        if style.flags & word::FADE != 0 {
            self.instances.fades.set(index, style.fade);
        }
    }

    #[inline(always)]
    fn unit(&mut self, texture: TextureId) -> u32 {
        let hint = self.hints[texture.index() % 256] as usize % MAX_UNITS;
        if hint < self.open.unit_count as usize && self.open.units[hint] == texture {
            return hint as u32;
        }
        self.find_unit(texture)
    }

    #[cold]
    fn find_unit(&mut self, texture: TextureId) -> u32 {
        let bound = self.open.textures().iter().position(|&bound| bound == texture);
        let unit = bound.unwrap_or_else(|| {
            if self.open.unit_count == self.unit_limit {
                self.end(BatchEnd::OutOfTextureUnits { layer: self.layer, texture });
            }
            let unit = self.open.unit_count as usize;
            self.open.units[unit] = texture;
            self.open.unit_count += 1;
            unit
        });
        self.hints[texture.index() % 256] = unit as u8;
        unit as u32
    }
}
