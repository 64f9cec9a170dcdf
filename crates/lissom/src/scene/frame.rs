//! Puts a frame together.

use super::{Scene, Space};
use crate::draw::{BatchEnd, Batcher, DrawList, Pass, Stats, TextureCommand, overlay};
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
    passes: Vec<Pass>,
    stats: Stats,
    overlay_text: String,
    /// The table of quads changes between frames, so each frame takes its changes away with it.
    changed_quads: Vec<std::ops::Range<usize>>,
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
        self.art.context_lost();
        self.frame.batcher = Batcher::new(self.art.device().texture_units);
    }

    /// Works out the next frame. Once a scene has reached its size, this allocates nothing.
    pub fn draw(&mut self) -> DrawList<'_> {
        self.settle();
        let mut stats = Stats::default();
        self.frame.batcher.begin_frame();
        self.paint_layers(&mut stats);

        let (frame, display) = (&mut self.frame, self.display);
        stats.quads = frame.batcher.next();
        stats.draw_calls = frame.batcher.batches.len();
        stats.uploaded_bytes = frame.batcher.changed_bytes() + self.art.quads.table.changed_bytes();
        self.art.quads.table.take_changes(&mut frame.changed_quads);
        let scene_pass = Pass {
            size_px: self.camera.size_px(),
            clear: Some(if display.overdraw { [0, 0, 0, 255] } else { display.background }),
            view_corner: self.camera.position(),
            view_size: self.camera.screen_size() / self.camera.zoom(),
            screen_size: self.camera.screen_size(),
            time_s: self.time_s as f32,
            overdraw: display.overdraw,
            batches: 0..stats.draw_calls,
        };
        frame.passes.clear();
        frame.passes.push(scene_pass.clone());
        self.art.textures.prepare(
            &frame.batcher.batches,
            display.overlay,
            &mut frame.texture_commands,
            &mut stats,
        );
        if display.overlay {
            let name = |layer| self.layers.get(layer).map_or("", |layer| layer.name.as_str());
            overlay::describe(&mut frame.overlay_text, &stats, &frame.batcher.batches, name);
            overlay::draw(&frame.overlay_text, &mut frame.batcher);
            frame.batcher.end(BatchEnd::EndOfPass);
            let batches = stats.draw_calls..frame.batcher.batches.len();
            frame.passes.push(Pass { clear: None, overdraw: false, batches, ..scene_pass });
        }
        frame.stats = stats;
        self.last_frame()
    }

    /// The list that [`Self::draw`] last gave, for looking at its batches and its cost.
    pub fn last_frame(&self) -> DrawList<'_> {
        DrawList {
            texture_commands: &self.frame.texture_commands,
            quads: self.art.quads.table.items(),
            changed_quads: &self.frame.changed_quads,
            instances: &self.frame.batcher.instances,
            passes: &self.frame.passes,
            batches: &self.frame.batcher.batches,
            stats: &self.frame.stats,
        }
    }

    pub(super) fn settle(&mut self) {
        self.settle_groups();
        for &id in &self.stack {
            self.layers[id].settle(&self.groups);
        }
    }

    fn paint_layers(&mut self, stats: &mut Stats) {
        let repaint = std::mem::take(&mut self.art.textures.repaint);
        for &id in &self.stack {
            let layer = &mut self.layers[id];
            stats.rejected += std::mem::take(&mut layer.rejected);
            // Other layers will write over a hidden one's instances.
            if repaint || layer.hidden {
                layer.painting.expires_s = 0.0;
            }
            if !layer.hidden {
                let view = layer.options.space.view(&self.camera);
                let change = layer.sight.update(&layer.settled, layer.options.order, view);
                self.frame.batcher.layer = id;
                layer.paint(change, &mut self.art, &mut self.frame.batcher, self.time_s);
                stats.sprites += layer.sight.order.entries().len();
                stats.examined += layer.sight.examined;
            }
        }
        self.frame.batcher.end(BatchEnd::EndOfPass);
    }
}
