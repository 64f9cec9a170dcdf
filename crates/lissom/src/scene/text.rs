//! Keeps text in step with fonts that are drawn for the screen.

use super::Scene;
use super::content::Kind;
use crate::art::{FontMetrics, GlyphSource};
use crate::{Error, FontId};

impl Scene {
    /// Adds a font whose glyphs are drawn as they are first needed, and again if the pixel ratio
    /// changes. They share atlas pages, and so batches, with other small images.
    pub fn add_drawn_font(
        &mut self,
        source: impl GlyphSource + 'static,
        metrics: FontMetrics,
    ) -> Result<FontId, Error> {
        self.art.add_drawn_font(Box::new(source), metrics, self.camera.pixel_ratio())
    }

    pub(super) fn refresh_text(&mut self) {
        if !self.art.refresh_fonts(self.camera.pixel_ratio()) {
            return;
        }
        for &id in &self.stack {
            let layer = &mut self.layers[id];
            for index in 0..layer.bodies.len() {
                let body = &mut layer.bodies[index];
                let Kind::Text(text) = &mut body.shown.kind else { continue };
                let letters = text.letters.clone();
                // Text whose font has been removed stays as it is.
                if let Ok(size) = self.art.lay_out(&letters, text.setting, text) {
                    (body.shown.size, body.shown.area) = (size, text.area(size));
                    layer.restyled.insert(index);
                }
            }
        }
    }
}
