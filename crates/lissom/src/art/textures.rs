//! Decides which textures are on the GPU.
//!
//! A texture goes up when it is first drawn, and comes down when the budget needs its room. It can
//! always go up again, from a kept picture or by asking the host to load it anew, and that is also
//! how a lost context is survived.
//!
//! A manifest may declare a hundred thousand textures, so a frame looks only at the active ones.

use std::collections::VecDeque;

use super::atlas::Page;
use super::loading::{Download, Request};
use super::pixels::area;
use super::targets::Target;
use super::{Filter, Pixels, builtin};
use crate::draw::{Batch, Stats, TextureCommand, word};
use crate::sort::{Entry, Rank, sort};

/// The number of a texture. Numbers are small, and are reused.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct TextureId(pub u32);

impl TextureId {
    /// The number, for indexing a list.
    #[inline(always)]
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// Where a texture's pixels come from.
#[derive(Default)]
pub(super) enum Source {
    #[default]
    Vacant,
    Kept(Pixels),
    Page(Box<Page>),
    Download(Download),
    Target(Target),
}

/// What to draw for a texture just now.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Showing {
    /// The texture, with these bits in the instance's word.
    Texture(u32),
    /// Nothing, until it has loaded.
    #[default]
    Nothing,
    Placeholder,
}

impl Showing {
    pub fn of(pixels: &Pixels) -> Self {
        Self::Texture(if pixels.has_straight_alpha() { word::STRAIGHT_ALPHA } else { 0 })
    }
}

#[derive(Default)]
pub(super) struct Texture {
    pub size_px: [u32; 2],
    pub filter: Filter,
    pub source: Source,
    pub showing: Showing,
    /// The memory that it takes whenever it is on the GPU.
    pub bytes: u64,
    pub on_gpu: bool,
    /// The number of views that hold it.
    pub holds: u32,
    /// Whether it goes as soon as it is neither held nor drawn.
    pub use_once: bool,
    pub last_used_frame: u64,
    pub last_drawn_frame: u64,
    /// Whether its number is in [`Textures::active`].
    pub is_active: bool,
}

impl Texture {
    pub fn kept(pixels: Pixels, filter: Filter) -> Self {
        let (size_px, bytes, showing) = (pixels.size(), pixels.bytes(), Showing::of(&pixels));
        Self { size_px, filter, bytes, showing, source: Source::Kept(pixels), ..Self::default() }
    }

    pub fn page(page: Page, side_px: u32, filter: Filter) -> Self {
        let (size_px, source) = ([side_px; 2], Source::Page(Box::new(page)));
        let showing = Showing::Texture(0);
        Self { size_px, filter, bytes: area(size_px) * 4, showing, source, ..Self::default() }
    }

    /// Whether it will be on the GPU after this frame, unless it is evicted.
    fn takes_room(&self, frame: u64) -> bool {
        let arrived =
            matches!(&self.source, Source::Download(download) if download.arrived.is_some());
        self.on_gpu || arrived || self.last_drawn_frame == frame
    }

    fn can_go(&self, frame: u64) -> bool {
        self.takes_room(frame) && self.holds == 0 && self.last_drawn_frame != frame
    }
}

#[derive(Default)]
pub(crate) struct Textures {
    pub(super) all: Vec<Texture>,
    /// Every target, and every other texture that takes room or has since the last frame.
    active: Vec<TextureId>,
    pub(super) spare_targets: Vec<TextureId>,
    vacant: Vec<TextureId>,
    pub(super) budget_bytes: u64,
    pub(super) requests: VecDeque<Request>,
    /// Whether something that layers have drawn may now look different.
    pub(crate) repaint: bool,
    /// Counts the times that a sprite was left out because its texture was not loaded.
    pub(crate) misses: u32,
    pub(super) frame: u64,
    pub(super) cleanup: super::cleanup::Cleanup,
    /// The scene's time at the frame that is being drawn, or at the last.
    pub(crate) time_s: f64,
    /// The size of the pictures that are kept to upload again.
    pub(super) decoded_bytes: u64,
    deleted: Vec<TextureId>,
}

impl Textures {
    pub(super) fn add(&mut self, texture: Texture) -> TextureId {
        let id = self.vacant.pop().unwrap_or_else(|| {
            self.all.push(Texture::default());
            TextureId(self.all.len() as u32 - 1)
        });
        self.replace(id, texture);
        id
    }

    pub(super) fn remove(&mut self, id: TextureId) {
        self.take_down(id);
        self.replace(id, Texture::default());
        self.vacant.push(id);
    }

    fn replace(&mut self, id: TextureId, texture: Texture) {
        let old = &mut self.all[id.index()];
        *old = Texture { is_active: old.is_active, ..texture };
    }

    /// What to draw for a texture. Asking is what has an absent one loaded.
    #[inline(always)]
    pub(crate) fn showing(&mut self, id: TextureId) -> Showing {
        let showing = self.all[id.index()].showing;
        if showing == Showing::Nothing {
            self.misses = self.misses.wrapping_add(1);
            self.request(id);
        }
        showing
    }

    /// Has the coming frame treat a texture as drawn, if it is there to be.
    pub(crate) fn keep(&mut self, id: TextureId) {
        let texture = &mut self.all[id.index()];
        if matches!(texture.showing, Showing::Texture(_)) {
            (texture.last_drawn_frame, texture.last_used_frame) = (self.frame + 1, self.frame + 1);
            self.activate(id);
        }
    }

    pub(super) fn activate(&mut self, id: TextureId) {
        if !std::mem::replace(&mut self.all[id.index()].is_active, true) {
            self.active.push(id);
        }
    }

    /// Frees a texture on the GPU and, if it can be loaded again, its pixels too.
    fn take_down(&mut self, id: TextureId) {
        let texture = &mut self.all[id.index()];
        if std::mem::take(&mut texture.on_gpu) {
            self.deleted.push(id);
        }
        if let (Source::Download(download), Showing::Texture(_)) =
            (&mut texture.source, texture.showing)
        {
            download.arrived = None;
            texture.showing = Showing::Nothing;
        }
    }

    pub(super) fn context_lost(&mut self) {
        for id in (0..self.all.len() as u32).map(TextureId) {
            if self.all[id.index()].on_gpu {
                self.take_down(id);
            }
            if self.all[id.index()].holds > 0 {
                self.showing(id);
                self.keep(id);
            }
        }
        self.deleted.clear();
        self.repaint = true;
    }

    /// Gives the commands that let `batches` be drawn. Room is freed before any is taken.
    pub(crate) fn prepare(
        &mut self,
        batches: &[Batch],
        overlay: bool,
        commands: &mut Vec<TextureCommand>,
        stats: &mut Stats,
    ) {
        for &id in
            batches.iter().flat_map(Batch::textures).chain(overlay.then_some(&builtin::TEXTURE))
        {
            self.keep(id);
        }
        self.frame += 1;
        self.make_room();
        commands.clear();
        while let Some(id) = self.deleted.pop() {
            commands.push(TextureCommand::Delete(id));
        }
        for at in 0..self.active.len() {
            let id = self.active[at];
            if self.all[id.index()].takes_room(self.frame) {
                let Texture { source, bytes, on_gpu, .. } = &self.all[id.index()];
                if let Source::Target(_) = source {
                    stats.target_bytes += bytes;
                    stats.targets_created += usize::from(!on_gpu);
                }
                let uploaded_bytes = self.upload(id, commands);
                // The built-in texture is a few kilobytes, and the overlay must not count itself.
                if id != builtin::TEXTURE {
                    stats.uploaded_bytes += uploaded_bytes;
                    stats.textures += 1;
                    stats.texture_bytes += self.all[id.index()].bytes;
                }
            }
        }
        self.active.retain(|id| {
            let texture = &mut self.all[id.index()];
            texture.is_active = texture.on_gpu || matches!(texture.source, Source::Target(_));
            texture.is_active
        });
        stats.decoded_bytes = self.decoded_bytes;
        stats.over_budget_bytes = stats.texture_bytes.saturating_sub(self.budget_bytes);
    }

    fn make_room(&mut self) {
        let (frame, mut bytes) = (self.frame, 0);
        for at in 0..self.active.len() {
            let id = self.active[at];
            let texture = &self.all[id.index()];
            if texture.is_expired_target(frame, self.time_s) {
                self.remove(id);
            } else if texture.use_once && texture.can_go(frame) {
                self.take_down(id);
            } else if texture.takes_room(frame) {
                bytes += texture.bytes;
            }
        }
        self.spare_targets.retain(|id| matches!(self.all[id.index()].source, Source::Target(_)));
        let stale_before = self.cleanup.take_due(frame, self.time_s);
        let aim_bytes = if stale_before > 0 { self.budget_bytes / 2 } else { self.budget_bytes };
        let mut idle = Vec::new();
        for id in self.active.iter().filter(|_| bytes > aim_bytes) {
            let texture = &self.all[id.index()];
            if texture.can_go(frame) {
                idle.push(Entry { rank: Rank(texture.last_used_frame), item: id.0 });
            }
        }
        sort(&mut idle, &mut Vec::new());
        for &Entry { rank: Rank(last_used_frame), item } in &idle {
            let is_stale = last_used_frame < stale_before;
            if bytes > if is_stale { aim_bytes } else { self.budget_bytes } {
                bytes -= self.all[item as usize].bytes;
                self.take_down(TextureId(item));
            }
        }
    }

    /// Brings the GPU's copy up to date, and returns the bytes sent.
    fn upload(&mut self, id: TextureId, commands: &mut Vec<TextureCommand>) -> u64 {
        let texture = &mut self.all[id.index()];
        let (size_px, filter) = (texture.size_px, texture.filter);
        let is_new = !std::mem::replace(&mut texture.on_gpu, true);
        let mut bytes = 0;
        if is_new {
            let pixels = match &mut texture.source {
                Source::Kept(pixels) => Some(pixels.clone()),
                Source::Download(download) => download.arrived.take(),
                Source::Page(_) | Source::Vacant => None,
                &mut Source::Target(Target { format, .. }) => {
                    commands.push(TextureCommand::CreateTarget { texture: id, size_px, format });
                    return 0;
                }
            };
            bytes = pixels.as_ref().map_or(0, Pixels::bytes);
            commands.push(TextureCommand::Create { texture: id, size_px, filter, pixels });
        }
        match &mut texture.source {
            Source::Page(page) => page.paste(id, is_new, commands),
            _ => bytes,
        }
    }
}
