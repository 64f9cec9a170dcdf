//! The pool of render targets: textures that passes draw into.
//!
//! They lie among the other textures, so batches read them and the budget counts them. One that is
//! lent is held, and a spare one makes way as any idle texture does.

use super::pixels::area;
use super::textures::{Showing, Source, Texture, Textures};
use super::{Art, TextureId};

/// A spare target is freed after this long, or after this many frames if the clock stands still.
const SPARE_S: f64 = 3.0;
const SPARE_FRAMES: u64 = 360;

/// What a render target holds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum TargetFormat {
    /// Four bytes to a pixel, with colour multiplied by alpha.
    #[default]
    Colour,
    /// The same, and a depth buffer of 24 bits.
    ColourAndDepth,
}

pub(super) struct Target {
    pub format: TargetFormat,
    /// When it is freed, unless it is lent by then.
    expires_s: f64,
}

impl Art {
    /// Lends a render target from the pool, which makes one only if none of this kind is spare.
    ///
    /// What it holds is undefined until a pass draws into it, and again after a lost context. Its
    /// rows run from the bottom up, as GL's do. Sides are kept within the device's limit.
    pub fn take_target(&mut self, size_px: [u32; 2], format: TargetFormat) -> TextureId {
        let size_px = self.target_size(super::to_vec2(size_px));
        let textures = &mut self.textures;
        let is_spare = |id: &TextureId| {
            let texture = &textures.all[id.index()];
            matches!(&texture.source, Source::Target(target) if target.format == format)
                && texture.size_px == size_px
        };
        let id = match textures.spare_targets.iter().position(is_spare) {
            Some(at) => textures.spare_targets.swap_remove(at),
            None => textures.add(Texture {
                size_px,
                bytes: area(size_px) * if format == TargetFormat::Colour { 4 } else { 8 },
                showing: Showing::Texture(0),
                source: Source::Target(Target { format, expires_s: 0.0 }),
                ..Texture::default()
            }),
        };
        textures.all[id.index()].holds = 1;
        textures.keep(id);
        id
    }

    /// The size of the target that comes nearest to a number of pixels.
    pub(crate) fn target_size(&self, pixels: glam::Vec2) -> [u32; 2] {
        (pixels + 0.5).to_array().map(|side| (side as u32).min(self.device.max_texture_px).max(1))
    }

    /// Returns a target to the pool. Later passes of the same frame may be lent it.
    pub fn give_back_target(&mut self, id: TextureId) {
        let Textures { all, spare_targets, time_s, frame, .. } = &mut self.textures;
        if let Some(Texture { source: Source::Target(target), holds, last_used_frame, .. }) =
            all.get_mut(id.index())
        {
            if *holds > 0 {
                spare_targets.push(id);
            }
            (*holds, *last_used_frame, target.expires_s) = (0, *frame, *time_s + SPARE_S);
        }
    }

    /// Has the next frame free every spare target, without waiting for them to age.
    pub fn trim_targets(&mut self) {
        for id in &self.textures.spare_targets {
            if let Source::Target(target) = &mut self.textures.all[id.index()].source {
                target.expires_s = 0.0;
            }
        }
    }
}

impl Texture {
    /// When the pool frees it, if it is a spare target.
    fn expires_s(&self) -> Option<f64> {
        match &self.source {
            Source::Target(target) if self.holds == 0 => Some(target.expires_s),
            _ => None,
        }
    }

    pub(super) fn is_expired_target(&self, frame: u64, time_s: f64) -> bool {
        let is_old =
            |expires_s| expires_s <= time_s || self.last_used_frame + SPARE_FRAMES <= frame;
        self.last_drawn_frame != frame && self.expires_s().is_some_and(is_old)
    }
}

impl Textures {
    /// When the pool next has a target to free.
    pub(crate) fn next_trim_s(&self) -> f64 {
        let times = self.spare_targets.iter().filter_map(|id| self.all[id.index()].expires_s());
        times.fold(f64::INFINITY, f64::min)
    }
}
