//! Puts a frame together.

use super::backdrop::Run;
use super::paint::Painting;
use super::{LayerId, Scene, Space};
use crate::draw::{Batch, BatchEnd, Batcher, DrawList, Pass, Stats, TextureCommand, Work, overlay};
use crate::error::require;
use crate::{Camera, Error, Rect, Rgba, Vec2};

/// How frames are shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Display {
    /// The colour behind everything.
    pub background: Rgba,
    /// Whether the frame's cost is written in the top left corner.
    pub overlay: bool,
    /// Whether the picture gives way to a heat map of how often each pixel is drawn.
    pub overdraw: bool,
}

impl Default for Display {
    fn default() -> Self {
        Self { background: [0, 0, 0, 255], overlay: false, overdraw: false }
    }
}

/// The memory that a draw list borrows.
#[derive(Debug, Default)]
pub(super) struct Frame {
    pub batcher: Batcher,
    texture_commands: Vec<TextureCommand>,
    pub passes: Vec<Pass>,
    /// What passes draw. The batcher's own may be drawn by several, or by none.
    batches: Vec<Batch>,
    /// For painting that is not kept.
    pub scratch: Painting,
    /// For painting that is done only to ask for textures.
    pub rehearsal: Batcher,
    stats: Stats,
    overlay_text: String,
    /// The table of quads changes between frames, so each frame takes its changes away with it.
    changed_quads: Vec<std::ops::Range<usize>>,
}

impl Frame {
    /// Gives a pass the batcher's batches from `first` on, with the open one as far as it has got.
    pub fn with_batches(&mut self, pass: Pass, first: usize) -> Pass {
        let start = self.batches.len();
        self.batches.extend_from_slice(&self.batcher.batches[first..]);
        if self.batcher.open.count > 0 {
            self.batches.push(self.batcher.open);
        }
        Pass { batches: start..self.batches.len(), ..pass }
    }
}

impl Space {
    pub(super) fn view(self, camera: &Camera) -> Rect {
        match self {
            Self::World => camera.view(),
            Self::Screen => Rect::new(Vec2::ZERO, camera.screen_size()),
        }
    }
}

impl Scene {
    /// Moves on the clock that fades and flipbooks follow.
    pub fn advance(&mut self, seconds: f64) -> Result<(), Error> {
        require(
            seconds >= 0.0 && seconds.is_finite(),
            "Time must move forwards, by a finite step.",
        )?;
        self.time_s += seconds;
        Ok(())
    }

    /// The seconds that the scene has been advanced by.
    pub fn time_s(&self) -> f64 {
        self.time_s
    }

    /// Says that the GPU has lost everything. The next frames send it all again.
    pub fn context_lost(&mut self) {
        self.forget_pictures();
        self.art.context_lost();
        #[cfg(feature = "3d")]
        self.world.iter_mut().for_each(|stand| stand.world.context_lost());
        self.frame.batcher = Batcher::new(self.art.device().texture_units);
    }

    /// Works out the next frame. Once a scene has reached its size, this allocates nothing.
    pub fn draw(&mut self) -> DrawList<'_> {
        self.make_frame(true);
        self.last_frame()
    }

    /// As [`Self::draw`], but the list has no passes if the picture would be the same as the last.
    ///
    /// Replay it all the same, since it may free textures, and then present nothing.
    /// [`Self::rest_s`] says how long the host can sleep.
    pub fn draw_changes(&mut self) -> DrawList<'_> {
        self.make_frame(false);
        self.last_frame()
    }

    fn make_frame(&mut self, even_if_idle: bool) {
        self.art.textures.time_s = self.time_s;
        self.follow_resize();
        self.refresh_text();
        for &id in &self.stack {
            let layer = &mut self.layers[id];
            *layer.written |= u32::from(layer.is_shared);
        }
        self.settle();
        let mut stats = Stats::default();
        self.frame.batcher.forget_changes();
        self.frame.passes.clear();
        self.frame.batches.clear();
        let is_drawn = self.look(&mut stats) || even_if_idle;
        if is_drawn {
            self.paint(&mut stats);
        }
        self.keep_cached_textures();

        let (frame, overlay) = (&mut self.frame, self.display.overlay);
        stats.draw_calls = frame.batches.len();
        stats.blur_passes = frame.passes.iter().filter(|pass| pass.work != Work::Batches).count();
        stats.uploaded_bytes = frame.batcher.changed_bytes() + self.art.quads.table.changed_bytes();
        self.art.quads.table.take_changes(&mut frame.changed_quads);
        #[cfg(feature = "3d")]
        if let Some(stand) = &self.world {
            stand.count(&frame.passes, &mut self.art, &mut stats);
        }
        // In an idle frame the batcher still has what is on screen, whose textures must stay.
        let on_screen = &frame.batcher.batches;
        self.art.textures.prepare(on_screen, overlay, &mut frame.texture_commands, &mut stats);
        frame.stats = stats;
        if overlay && is_drawn {
            self.paint_overlay();
        }
    }

    /// Asks for the textures of what a layer has in view, and returns whether all of them are there.
    ///
    /// Call it in each frame for a layer that is still hidden, and show that once it is ready.
    pub fn preload_layer(&mut self, id: LayerId) -> Result<bool, Error> {
        self.layer_mut(id)?;
        self.settle();
        let (layer, batcher) = (&mut self.layers[id], &mut self.frame.rehearsal);
        batcher.begin_frame();
        batcher.forget_changes();
        layer.expire();
        layer.look(&self.camera, self.time_s, self.time_s);
        layer.paint_tiles(&mut self.tilemaps, &mut self.art, batcher, self.time_s);
        layer.paint(&self.groups, &mut self.art, batcher, self.time_s);
        layer.expire();
        batcher.end(BatchEnd::EndOfPass);
        for &texture in batcher.batches.iter().flat_map(Batch::textures) {
            self.art.textures.keep(texture);
        }
        Ok(!layer.has_gaps())
    }

    /// The list that [`Self::draw`] last gave, for looking at its batches and its cost.
    pub fn last_frame(&self) -> DrawList<'_> {
        DrawList {
            texture_commands: &self.frame.texture_commands,
            quads: self.art.quads.table.items(),
            changed_quads: &self.frame.changed_quads,
            instances: &self.frame.batcher.instances,
            passes: &self.frame.passes,
            batches: &self.frame.batches,
            stats: &self.frame.stats,
            #[cfg(feature = "3d")]
            world: self.world().map(crate::world::World::list),
        }
    }

    pub(super) fn settle(&mut self) {
        self.settle_groups();
        for &id in &self.stack {
            self.layers[id].follow(&self.camera);
            self.layers[id].settle(&self.groups);
        }
    }

    fn screen_pass(&self) -> Pass {
        let Display { background, overdraw, .. } = self.display;
        Pass {
            size_px: self.camera.size_px(),
            clear: Some(if overdraw { [0, 0, 0, 255] } else { background }),
            view_corner: self.camera.position(),
            view_size: self.camera.screen_size() / self.camera.zoom(),
            screen_size: self.camera.screen_size(),
            time_s: self.time_s as f32,
            overdraw,
            ..Pass::default()
        }
    }

    /// Cached pictures are painted last, so that they never move the layers' instances.
    fn paint(&mut self, stats: &mut Stats) {
        self.frame.batcher.begin_frame();
        if !self.caches.groups.is_empty() {
            self.plan_caches(stats);
        }
        let screen = self.screen_pass();
        #[cfg(feature = "3d")]
        let screen = self.paint_world(screen);
        let (frame, mut run) = (&mut self.frame, Run::default());
        let shot = Pass { clear: Some(self.display.background), ..screen.clone() };
        for &id in &self.stack[self.watch.floor..] {
            let layer = &mut self.layers[id];
            if layer.hidden {
                continue;
            }
            frame.batcher.layer = id;
            if let Some(cover) = &mut layer.cover {
                cover.paint(&shot, &mut run, &mut self.art, frame);
            }
            stats.examined += layer.paint_tiles(
                &mut self.tilemaps,
                &mut self.art,
                &mut frame.batcher,
                self.time_s,
            );
            layer.paint(&self.groups, &mut self.art, &mut frame.batcher, self.time_s);
            run.has_gaps |= layer.has_gaps();
            stats.sprites += layer.sight.order.entries().len();
        }
        frame.batcher.end(BatchEnd::EndOfPass);
        let pass = frame.with_batches(screen, run.first_batch);
        frame.passes.push(pass);
        self.redraw_caches(&shot, stats);
        stats.quads = self.frame.batches.iter().map(|batch| batch.count as usize).sum();
    }

    fn paint_overlay(&mut self) {
        let pass = Pass { clear: None, overdraw: false, ..self.screen_pass() };
        let (frame, name) =
            (&mut self.frame, |id| self.layers.get(id).map_or("", |layer| layer.name.as_str()));
        let first = frame.batcher.batches.len();
        overlay::describe(&mut frame.overlay_text, &frame.stats, &frame.batches, name);
        overlay::draw(&frame.overlay_text, &mut frame.batcher);
        frame.batcher.end(BatchEnd::EndOfPass);
        let pass = frame.with_batches(pass, first);
        frame.passes.push(pass);
    }
}
