//! The camera, drawing, and what it cost.

use lissom::Vec2;
use lissom::draw::BatchEnd;
use lissom::scene::Display;
use wasm_bindgen::prelude::*;

use super::{Stage, to_number};
use crate::Result;

#[wasm_bindgen]
impl Stage {
    /// Moves the clock on.
    pub fn advance(&mut self, seconds: f64) -> Result {
        Ok(self.scene.advance(seconds)?)
    }

    /// The clock, in seconds.
    pub fn time(&self) -> f64 {
        self.scene.time_s()
    }

    /// Draws a frame: `always`, or if it would differ from the last. Returns twice the number of
    /// values that were rejected for not being finite, plus one if it drew.
    pub fn render(&mut self, always: bool) -> Result<usize> {
        let list = if always { self.scene.draw() } else { self.scene.draw_changes() };
        self.renderer.draw(&list)?;
        Ok(2 * list.stats.rejected + usize::from(!list.passes.is_empty()))
    }

    /// The seconds until the scene has work to do by itself.
    pub fn rest(&self) -> f64 {
        self.scene.rest_s()
    }

    /// `background` is 0xRRGGBBAA.
    pub fn display(&mut self, background: u32, overlay: bool, overdraw: bool) {
        self.scene.display = Display { background: background.to_be_bytes(), overlay, overdraw };
    }

    /// The texture units, the longest side of a texture, and 1 if ASTC is read.
    pub fn device(&self) -> Vec<f64> {
        let device = self.scene.art().device();
        vec![
            device.texture_units.into(),
            device.max_texture_px.into(),
            u8::from(device.astc).into(),
        ]
    }

    /// The last frame's figures. Then for each batch: its quads, its textures, and the layer in
    /// which it ran out of texture units, or zero.
    pub fn stats(&self) -> Vec<f64> {
        let list = self.scene.last_frame();
        let stats = list.stats;
        let counts = [
            stats.draw_calls,
            stats.sprites,
            stats.quads,
            stats.textures,
            stats.blur_passes,
            stats.cached_groups,
            stats.cache_redraws,
            stats.targets_created,
        ];
        let bytes = [
            stats.uploaded_bytes,
            stats.texture_bytes,
            stats.over_budget_bytes,
            stats.decoded_bytes,
            stats.target_bytes,
        ];
        let mut numbers = counts.map(|count| count as f64).to_vec();
        numbers.extend_from_slice(&bytes.map(|bytes| bytes as f64));
        for batch in list.batches.iter().take(stats.draw_calls) {
            let layer = match batch.ended {
                BatchEnd::OutOfTextureUnits { layer, .. } => to_number(layer),
                BatchEnd::EndOfPass => 0.0,
            };
            numbers.extend_from_slice(&[batch.count.into(), batch.textures().len() as f64, layer]);
        }
        numbers
    }

    /// Sets the screen's size, and returns it in device pixels.
    pub fn resize(&mut self, width: f32, height: f32, pixel_ratio: f32) -> Result<Vec<f64>> {
        self.scene.camera_mut().resize([width, height], pixel_ratio)?;
        Ok(self.scene.camera().size_px().map(f64::from).to_vec())
    }

    /// The camera's x, y or zoom, for 0, 1 or 2.
    pub fn camera(&self, which: usize) -> f32 {
        let camera = self.scene.camera();
        camera.position().to_array().get(which).copied().unwrap_or(camera.zoom())
    }

    /// Puts a point of the world at the top left.
    #[wasm_bindgen(js_name = setCamera)]
    pub fn set_camera(&mut self, x: f32, y: f32, zoom: f32) -> Result {
        Ok(self.scene.camera_mut().set([x, y], zoom)?)
    }

    /// Puts a point of the world in the middle.
    #[wasm_bindgen(js_name = lookAt)]
    pub fn look_at(&mut self, x: f32, y: f32) -> Result {
        Ok(self.scene.camera_mut().look_at([x, y])?)
    }

    /// Drags the world along.
    pub fn pan(&mut self, x: f32, y: f32) -> Result {
        Ok(self.scene.camera_mut().pan([x, y])?)
    }

    /// Zooms about a point of the screen.
    #[wasm_bindgen(js_name = zoomAbout)]
    pub fn zoom_about(&mut self, x: f32, y: f32, zoom: f32) -> Result {
        Ok(self.scene.camera_mut().zoom_about([x, y], zoom)?)
    }

    /// Takes a point from the screen to the world, or back.
    pub fn convert(&self, x: f32, y: f32, to_world: bool) -> Vec<f64> {
        let (camera, point) = (self.scene.camera(), Vec2::new(x, y));
        let converted = if to_world { camera.to_world(point) } else { camera.to_screen(point) };
        converted.to_array().map(f64::from).to_vec()
    }
}
