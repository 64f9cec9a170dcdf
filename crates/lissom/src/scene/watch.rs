//! Notices whether a frame would differ from the last.

use super::layer::Layer;
use super::sight::Change;
use super::{Display, Scene};
use crate::Camera;
use crate::draw::Stats;

/// How things stood at the last frame.
#[derive(Debug, Default)]
pub(super) struct Watch {
    /// Whether the stack, or what covers what, has changed since.
    pub is_rearranged: bool,
    /// The place in the stack of the lowest layer that is not covered.
    pub floor: usize,
    /// Whether cached groups may look different though their layers have not changed.
    pub must_survey: bool,
    time_s: f64,
    camera: Camera,
    display: Display,
}

impl Layer {
    /// When it will next look different from how it did at `since_s`, if nobody touches it.
    fn next_change_s(&self, since_s: f64) -> f64 {
        // Fades play by the shader's clock, which is coarser.
        let (mut next_s, shown_s) = (self.expires_s(), since_s as f32);
        if shown_s < self.fades_end_s {
            for entry in self.sight.order.entries() {
                let Some(fade) = self.bodies[entry.item as usize].sprite.fade else { continue };
                if fade.start_s <= shown_s && shown_s < fade.start_s + fade.length_s {
                    return since_s.min(next_s);
                } else if fade.start_s > shown_s {
                    next_s = next_s.min(f64::from(fade.start_s.next_down()));
                }
            }
        }
        next_s
    }

    /// Finds what is in view, and notes whether it looks different.
    pub fn look(&mut self, camera: &Camera, since_s: f64, time_s: f64) {
        let view = self.options.space.view(camera);
        let panned = std::mem::replace(&mut self.view, view) != view;
        self.change = self.sight.update(&self.settled, self.options.order, view);
        self.has_changed = self.change != Change::None
            || time_s >= self.expires_s()
            || (panned && (self.tiles.is_some() || !self.sight.order.entries().is_empty()))
            || (time_s > since_s && time_s >= self.next_change_s(since_s));
    }
}

impl Scene {
    /// How long after the last frame the scene has work to do by itself: zero while a fade plays,
    /// and infinity if it is at rest. A host may sleep for that long, unless the game changes it.
    pub fn rest_s(&self) -> f64 {
        let (since_s, mut next_s) = (self.watch.time_s, self.art.textures.next_trim_s());
        for &id in self.stack.iter().skip(self.watch.floor) {
            let layer = &self.layers[id];
            if !layer.hidden {
                next_s = next_s.min(layer.next_change_s(since_s));
            }
        }
        (next_s - self.time_s).max(0.0)
    }

    /// Forgets every picture that has been taken of the scene.
    pub(super) fn forget_pictures(&mut self) {
        self.art.textures.repaint = true;
        for &id in &self.stack {
            if let Some(cover) = &mut self.layers[id].cover {
                cover.forget_pictures(&mut self.art);
            }
        }
    }

    /// Drops what was made for a screen of another size.
    pub(super) fn follow_resize(&mut self) {
        let size = |camera: &Camera| (camera.screen_size(), camera.pixel_ratio());
        if size(&std::mem::replace(&mut self.watch.camera, self.camera)) != size(&self.camera) {
            self.forget_pictures();
        }
    }

    /// Has every layer that is not covered look, and returns whether the picture has changed.
    pub(super) fn look(&mut self, stats: &mut Stats) -> bool {
        let is_floor = |&id: &super::LayerId| {
            let layer = &self.layers[id];
            !layer.hidden && layer.cover.as_ref().is_some_and(|cover| cover.is_floor())
        };
        let floor = self.stack.iter().rposition(is_floor).unwrap_or(0);
        let (watch, repaint) = (&mut self.watch, std::mem::take(&mut self.art.textures.repaint));
        let restyled = std::mem::replace(&mut watch.display, self.display) != self.display;
        let mut changed = std::mem::take(&mut watch.is_rearranged) | restyled | repaint;
        watch.must_survey |= changed | (std::mem::replace(&mut watch.floor, floor) != floor);
        self.caches.generation += u64::from(repaint);
        let since_s = std::mem::replace(&mut watch.time_s, self.time_s);
        for (at, &id) in self.stack.iter().enumerate() {
            let layer = &mut self.layers[id];
            stats.rejected += std::mem::take(&mut layer.rejected);
            let is_skipped = layer.hidden || at < floor;
            // Other layers will write over a skipped one's instances.
            if repaint || is_skipped {
                layer.expire();
            }
            if !is_skipped {
                if let Some(cover) = &mut layer.cover {
                    cover.beneath_changed = changed;
                }
                layer.look(&self.camera, since_s, self.time_s);
                changed |= layer.has_changed;
                stats.examined += layer.sight.examined;
            }
        }
        changed
    }
}
