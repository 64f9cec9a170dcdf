//! Cached groups: drawn once into a target, and shown as one quad.
//!
//! The target covers the whole pixels that the group has on screen, pixel for pixel, so it looks as
//! the members would. Whenever it could not, or would not pay, they are drawn directly.

use glam::Vec2;

use super::frame::Frame;
use super::group::{Node, STALE};
use super::paint::Brush;
use super::survey::{Item, Survey, caches_from};
use super::{GroupId, Scene, SpriteId};
use crate::art::{TargetFormat, TextureId};
use crate::draw::{BatchEnd, Corner, Pass, Stats};
use crate::{Art, Error, Rect};

/// Targets' sides are multiples of this, so that groups of nearly one size can share them.
const SIDE_STEP_PX: u32 = 32;
/// A drawn frame in which a group changes adds two to its heat, and any other takes one away.
const HEAT_OF_A_CHANGE: u8 = 2;
const MOST_HEAT: u8 = 4;
/// With more than this, a picture would be out of date before it had paid for itself.
const MOST_HEAT_TO_CACHE: u8 = 2;

/// What all of a scene's cached groups share.
#[derive(Debug, Default)]
pub(super) struct Caches {
    pub groups: Vec<GroupId>,
    /// What was on screen at the last survey, in drawing order.
    pub items: Vec<Item>,
    /// Counts the changes that could touch any picture, such as a texture's arrival.
    pub generation: u64,
}

#[derive(Debug, Default)]
pub(super) struct Cache {
    pub survey: Survey,
    /// The target that stands for the group, unless it is drawn directly, and its place in the order.
    pub shown: Option<(TextureId, SpriteId)>,
    /// Its entry in the table of quads, in screen units.
    pub quad: u32,
    /// When a flipbook in its picture turns a page.
    pub expires_s: f64,
    size_px: [u32; 2],
    /// The hash of its look in the last frame.
    hash: u64,
    heat: u8,
    is_wanted: bool,
    is_drawn: bool,
    was_shown: Option<(TextureId, SpriteId)>,
    /// What its picture was drawn from, which must stay at hand for the next change.
    textures: Vec<TextureId>,
}

impl Node {
    pub fn cache(&self) -> &Cache {
        self.cache.as_ref().expect("only cached groups are listed as such")
    }

    pub fn cache_mut(&mut self) -> &mut Cache {
        self.cache.as_mut().expect("only cached groups are listed as such")
    }
}

impl Cache {
    fn release(&mut self, art: &mut Art) {
        self.is_drawn = false;
        if let Some((target, _)) = self.shown.take() {
            art.give_back_target(target);
        }
    }

    /// Gives up a picture that no longer holds, and notes whether it should have one in this frame.
    fn review(&mut self, art: &mut Art, time_s: f64) {
        let Survey { bounds_px, hash, is_interleaved, .. } = self.survey;
        let changed = std::mem::replace(&mut self.hash, hash) != hash
            || self.is_drawn && time_s >= self.expires_s;
        self.heat = match changed {
            true => (self.heat + HEAT_OF_A_CHANGE).min(MOST_HEAT),
            false => self.heat.saturating_sub(1),
        };
        let side = |side: f32| (side as u32).next_multiple_of(SIDE_STEP_PX);
        self.size_px = bounds_px.size().to_array().map(side);
        let fits = self.size_px[0].max(self.size_px[1]) <= art.device().max_texture_px;
        let can_stand_in = fits && !self.survey.items.is_empty() && !is_interleaved;
        self.is_wanted = can_stand_in && self.heat <= MOST_HEAT_TO_CACHE;
        self.was_shown = self.shown;
        if changed || !self.is_wanted {
            self.release(art);
        }
    }

    /// Has its picture stand for it. `unit` is a pixel's size on the screen.
    fn show(&mut self, art: &mut Art, unit: Vec2) {
        let (Survey { bounds_px, first, .. }, size_px) = (&self.survey, self.size_px);
        let new_target = || art.take_target(size_px, TargetFormat::Colour);
        self.shown = Some((self.shown.map_or_else(new_target, |(target, _)| target), *first));
        let size = bounds_px.size();
        let quad = [Vec2::ZERO, Vec2::X, Vec2::Y, Vec2::ONE].map(|corner| {
            let uv = corner * size / crate::art::to_vec2(size_px);
            Corner { position: (bounds_px.min + corner * size) * unit, uv: uv.with_y(1.0 - uv.y) }
        });
        art.quads.replace(self.quad, quad);
    }
}

impl Scene {
    /// Has a group drawn once into a texture and shown as one quad, or directly again.
    ///
    /// It looks the same either way, and is redrawn by itself when anything in it changes. It is
    /// drawn directly while it changes in most frames, and while another sprite that overlaps it
    /// comes between its members in the drawing order.
    pub fn set_cached(&mut self, group: GroupId, cached: bool) -> Result<(), Error> {
        let node = self.groups.get_mut(group).ok_or(STALE)?;
        if cached == node.cache.is_some() {
            return Ok(());
        }
        if let Some(mut cache) = node.cache.take() {
            cache.release(&mut self.art);
            self.art.quads.release(cache.quad..cache.quad + 1);
            self.caches.groups.retain(|&other| other != group);
        } else {
            let quad = self.art.quads.reserve_one()?;
            node.cache = Some(Box::new(Cache { quad, ..Cache::default() }));
            self.caches.groups.push(group);
        }
        self.note_changed(group);
        self.watch.is_rearranged = true;
        Ok(())
    }

    /// Whether a group has been marked as cached.
    pub fn is_cached(&self, group: GroupId) -> Result<bool, Error> {
        Ok(self.groups.get(group).ok_or(STALE)?.cache.is_some())
    }

    /// Takes the targets that this frame's pictures need. Their passes run before all others, so
    /// this must come before any other use of the pool.
    pub(super) fn plan_caches(&mut self, stats: &mut Stats) {
        let (floor, layer) = (self.watch.floor, |at: usize| &self.layers[self.stack[at]]);
        let mut special =
            (floor..self.stack.len()).filter(|&at| layer(at).had_special && !layer(at).hidden);
        let span =
            special.next().map_or(0..0, |first| first..special.next_back().unwrap_or(first) + 1);
        let has_changed = |at| layer(at).has_changed && !layer(at).hidden;
        if span.clone().any(has_changed) | std::mem::take(&mut self.watch.must_survey) {
            self.survey_caches(span.clone());
        }
        let (unit, mut swapped) = (self.camera.screen_size() / self.camera.pixels(), false);
        for &id in &self.caches.groups {
            self.groups[id].cache_mut().review(&mut self.art, self.time_s);
        }
        for at in 0..self.caches.groups.len() {
            let id = self.caches.groups[at];
            let &Cache { is_wanted, is_drawn, .. } = self.groups[id].cache();
            // Drawn directly, a group that is still loading lets backdrops know to wait for it.
            let is_shown = is_wanted && (is_drawn || self.is_loaded(id));
            let cache = self.groups[id].cache_mut();
            if is_shown {
                cache.show(&mut self.art, unit);
            }
            swapped |= cache.shown != cache.was_shown;
            stats.cached_groups += usize::from(cache.shown.is_some());
        }
        for &id in self.stack[span].iter().filter(|_| swapped) {
            self.layers[id].painting.expires_s = 0.0;
        }
    }

    fn is_loaded(&mut self, id: GroupId) -> bool {
        let misses = self.art.textures.misses;
        self.frame.rehearsal.begin_frame();
        self.frame.rehearsal.forget_changes();
        self.paint_members(id, true);
        self.art.textures.misses == misses
    }

    fn paint_members(&mut self, id: GroupId, is_rehearsal: bool) {
        let Frame { batcher, rehearsal, scratch, .. } = &mut self.frame;
        let batcher = if is_rehearsal { rehearsal } else { batcher };
        let first = batcher.next();
        scratch.expires_s = f64::INFINITY;
        for &Item { layer, entry, .. } in
            &self.caches.items[self.groups[id].cache().survey.items.clone()]
        {
            batcher.layer = layer;
            let mut brush = Brush::new(&mut self.art, batcher, scratch, self.time_s);
            brush.entries(&self.layers[layer], entry..entry + 1, &self.groups, Some(id));
        }
        batcher.mark_since(first);
        batcher.end(BatchEnd::EndOfPass);
        self.groups[id].cache_mut().expires_s = scratch.expires_s;
    }

    /// Draws the pictures that are out of date. Their passes go first, the innermost foremost.
    pub(super) fn redraw_caches(&mut self, screen: &Pass, stats: &mut Stats) {
        let (mut at, others) = (0, self.frame.passes.len());
        while let Some(&id) = self.caches.groups.get(at) {
            let is_due = |&id: &GroupId| {
                let cache = self.groups[id].cache();
                cache.shown.is_some() && !cache.is_drawn
            };
            match caches_from(Some(id), &self.groups).filter(is_due).last() {
                Some(outermost) => {
                    self.redraw_cache(outermost, screen);
                    stats.cache_redraws += 1;
                }
                None => at += 1,
            }
        }
        self.frame.passes[..others].reverse();
        self.frame.passes.reverse();
    }

    fn redraw_cache(&mut self, id: GroupId, screen: &Pass) {
        let first_batch = self.frame.batcher.batches.len();
        self.paint_members(id, false);
        let (frame, cache) = (&mut self.frame, self.groups[id].cache_mut());
        let unit = screen.screen_size / self.camera.pixels();
        let size = crate::art::to_vec2(cache.size_px);
        let area = Rect::new(cache.survey.bounds_px.min * unit, size * unit);
        let pass = screen.onto(cache.shown.unwrap_or_default().0, cache.size_px, area);
        let pass = frame.with_batches(Pass { clear: Some([0; 4]), ..pass }, first_batch);
        frame.passes.push(pass);
        cache.is_drawn = true;
        cache.textures.clear();
        for batch in &frame.batcher.batches[first_batch..] {
            cache.textures.extend_from_slice(batch.textures());
        }
    }

    /// Keeps on the GPU the textures that pictures on screen were drawn from.
    pub(super) fn keep_cached_textures(&mut self) {
        for &id in &self.caches.groups {
            let cache = self.groups[id].cache();
            for &texture in cache.textures.iter().filter(|_| cache.is_drawn) {
                self.art.textures.keep(texture);
            }
        }
    }
}
