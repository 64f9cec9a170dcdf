//! Finds what each cached group has in view, and whether one quad can stand for it.
//!
//! A group's look is summed up in a hash of its members, as they lie from the corner of its pixels.
//! So any change inside it is noticed, whatever made it, and a move by whole pixels is not one.

use std::ops::Range;

use glam::Vec2;

use super::content::Kind;
use super::group::Groups;
use super::layer::{Body, effect_on};
use super::{Fade, GroupId, LayerId, Scene, SpriteId};
use crate::{Art, Key, Rect};

/// Positions that differ by less than this share of a pixel count as the same.
const STEPS_IN_A_PIXEL: f32 = 256.0;

/// Past the end of any drawing order.
const NO_ENTRY: usize = usize::MAX - 1;

/// A sprite on screen, a backdrop, or a layer's tiles.
#[derive(Clone, Copy, Debug)]
pub(super) struct Item {
    pub layer: LayerId,
    /// Its place in its layer's drawing order.
    pub entry: usize,
    bounds_px: Rect,
    /// The innermost cached group that it is in.
    cache: Option<GroupId>,
}

/// What a cached group has in view.
#[derive(Clone, Debug, Default)]
pub(super) struct Survey {
    /// The items from its first member to its last.
    pub items: Range<usize>,
    /// The member whose place in the drawing order its quad takes.
    pub first: SpriteId,
    /// Whole pixels of the screen.
    pub bounds_px: Rect,
    pub hash: u64,
    /// Whether something else is drawn between its members in a way that shows.
    pub is_interleaved: bool,
}

/// A cached group, and then those around it.
pub(super) fn caches_from(
    innermost: Option<GroupId>,
    groups: &Groups,
) -> impl Iterator<Item = GroupId> {
    std::iter::successors(innermost, |&id| outer_cache(id, groups))
}

fn outer_cache(id: GroupId, groups: &Groups) -> Option<GroupId> {
    groups[groups[id].parent?].effect.cache
}

fn mix(hash: u64, word: u64) -> u64 {
    (hash.rotate_left(29) ^ word).wrapping_mul(0x9E37_79B9_7F4A_7C15)
}

fn mix_point(hash: u64, point_px: Vec2) -> u64 {
    mix(hash, bytemuck::cast((point_px * STEPS_IN_A_PIXEL + 0.5).floor()))
}

impl Body {
    /// A number that changes when time alone changes how the sprite looks.
    fn moment(&self, art: &Art, time_s: f64) -> u64 {
        let age_s = |fade: Fade| (time_s as f32 - fade.start_s).min(fade.length_s);
        let begun = self.sprite.fade.map(age_s).filter(|&age_s| age_s >= 0.0);
        let fade = begun.map_or(0, |age_s| u64::from(age_s.to_bits()) + 1);
        let Kind::Flipbook { flipbook, clock } = self.shown.kind else { return fade };
        let page = art.flipbooks.get(flipbook).map(|book| book.frame(clock.age_s(time_s)).0);
        mix(fade, page.unwrap_or_default().data().as_ffi())
    }
}

impl Scene {
    /// Surveys every cached group. `span` is the part of the stack where their members can be.
    pub(super) fn survey_caches(&mut self, span: Range<usize>) {
        for &id in &self.caches.groups {
            self.groups[id].cache_mut().survey = Survey::default();
        }
        self.caches.items.clear();
        for at in span {
            self.list_items(self.stack[at]);
        }
        for at in 0..self.caches.groups.len() {
            let id = self.caches.groups[at];
            let survey = self.completed_survey(id);
            self.groups[id].cache_mut().survey = survey;
        }
    }

    /// The corner of a layer's view, and the pixels to each of its units.
    fn pixel_grid(&self, layer: LayerId) -> (Vec2, Vec2) {
        let view = self.layers[layer].view;
        (view.min, self.camera.pixels() / view.size())
    }

    fn list_items(&mut self, id: LayerId) {
        let ((corner, scale), screen) =
            (self.pixel_grid(id), Rect::new(Vec2::ZERO, self.camera.pixels()));
        let (layer, items) = (&self.layers[id], &mut self.caches.items);
        if layer.hidden {
            return;
        }
        if layer.cover.is_some() || layer.tiles.is_some() {
            items.push(Item { layer: id, entry: NO_ENTRY, bounds_px: screen, cache: None });
        }
        for (entry, listed) in layer.sight.order.entries().iter().enumerate() {
            let body = &layer.bodies[listed.item as usize];
            let effect = effect_on(body, &self.groups);
            let in_pixels = |area: Rect| {
                let Rect { min, max } = area.moved(-corner);
                Rect { min: min * scale, max: max * scale }.intersection(screen)
            };
            let clip = effect.clip.map_or(Rect::EVERYTHING, |clip| clip.bounds());
            let bounds = layer.settled.bounds(listed.item as usize).intersection(clip);
            let Some(bounds_px) = bounds.and_then(in_pixels) else { continue };
            let (at, mut next) = (items.len(), effect.cache);
            items.push(Item { layer: id, entry, bounds_px, cache: next });
            while let Some(group) = next {
                let survey = &mut self.groups[group].cache_mut().survey;
                if survey.items.is_empty() {
                    (survey.items.start, survey.first, survey.bounds_px) = (at, body.id, bounds_px);
                }
                (survey.items.end, survey.bounds_px) = (at + 1, survey.bounds_px.union(bounds_px));
                next = outer_cache(group, &self.groups);
            }
        }
    }

    fn completed_survey(&self, id: GroupId) -> Survey {
        let mut survey = self.groups[id].cache().survey.clone();
        let Rect { min, max } = survey.bounds_px;
        survey.bounds_px = Rect { min: min.floor(), max: max.ceil() };
        survey.hash = mix_point(self.caches.generation, survey.bounds_px.size());
        let items = &self.caches.items[survey.items.clone()];
        let is_member =
            |item: &Item| caches_from(item.cache, &self.groups).any(|other| other == id);
        for (at, item) in items.iter().enumerate() {
            let overlaps = |area: Rect| area.intersection(item.bounds_px).is_some();
            if is_member(item) {
                survey.hash = self.mix_item(survey.hash, item, survey.bounds_px.min);
            } else if !survey.is_interleaved && overlaps(survey.bounds_px) {
                // The quad would put this member under what it should cover.
                survey.is_interleaved =
                    items[at..].iter().any(|later| overlaps(later.bounds_px) && is_member(later));
            }
        }
        survey
    }

    fn mix_item(&self, hash: u64, item: &Item, origin_px: Vec2) -> u64 {
        let (layer, (corner, scale)) = (&self.layers[item.layer], self.pixel_grid(item.layer));
        let index = layer.sight.order.entries()[item.entry].item as usize;
        let (body, position) = (&layer.bodies[index], layer.settled.positions[index]);
        let clip =
            effect_on(body, &self.groups).clip.map_or(position, |clip| clip.place.translation);
        let words =
            [item.layer.data().as_ffi(), body.revision.into(), body.moment(&self.art, self.time_s)];
        let points = [position, clip, position + body.shown.area.size()];
        let hash = words.into_iter().fold(hash, mix);
        points
            .iter()
            .fold(hash, |hash, &point| mix_point(hash, (point - corner) * scale - origin_px))
    }
}
