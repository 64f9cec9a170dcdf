//! Fonts that a 2D canvas draws, and text.

use lissom::art::{Align, FontMetrics, GlyphSource};
use lissom::{Content, Pixels, Vec2};
use wasm_bindgen::prelude::*;

use super::{Stage, handle, optional, to_number};
use crate::Result;

#[wasm_bindgen]
extern "C" {
    /// Measures and draws letters. Neither of its methods may throw.
    #[wasm_bindgen(
        typescript_type = "{ measure(letter: number, next: number): number; draw(letter: number, outline: boolean, pixelRatio: number): Uint8Array }"
    )]
    pub type Letters;

    /// A letter's advance or, if another is given, their kerning.
    #[wasm_bindgen(method)]
    fn measure(letters: &Letters, letter: u32, next: u32) -> f32;

    /// A picture's pixels, and then its width, height, left and top as 16-bit numbers.
    #[wasm_bindgen(method)]
    fn draw(letters: &Letters, letter: u32, outline: bool, pixel_ratio: f32) -> Vec<u8>;
}

struct Canvas(Letters);

impl GlyphSource for Canvas {
    fn advance(&mut self, letter: char) -> Option<f32> {
        Some(self.0.measure(letter.into(), 0)).filter(|advance| advance.is_finite())
    }

    fn kerning(&mut self, [first, second]: [char; 2]) -> f32 {
        Some(self.0.measure(first.into(), second.into()))
            .filter(|amount| amount.is_finite())
            .unwrap_or(0.0)
    }

    fn draw(&mut self, letter: char, outline: bool, pixel_ratio: f32) -> Option<(Pixels, Vec2)> {
        let mut bytes = self.0.draw(letter.into(), outline, pixel_ratio);
        let [width, height, left, top]: [i16; 4] = bytemuck::cast(*bytes.last_chunk::<8>()?);
        bytes.truncate(bytes.len() - 8);
        let pixels = Pixels::from_rgba([width as u32, height as u32], bytes).ok()?;
        Some((pixels, Vec2::new(left.into(), top.into())))
    }
}

#[wasm_bindgen]
impl Stage {
    /// Adds a font whose glyphs are drawn as they are needed.
    #[wasm_bindgen(js_name = addDrawnFont)]
    pub fn add_drawn_font(
        &mut self,
        letters: Letters,
        line_height: f32,
        baseline: f32,
        resolution: f32,
    ) -> Result<f64> {
        let metrics = FontMetrics { line_height, baseline, resolution };
        Ok(to_number(self.scene.add_drawn_font(Canvas(letters), metrics)?))
    }

    /// Gives a font a fallback, or none for zero.
    #[wasm_bindgen(js_name = setFallback)]
    pub fn set_fallback(&mut self, font: f64, fallback: f64) -> Result {
        Ok(self.scene.art_mut().set_fallback_font(handle(font), optional(fallback))?)
    }

    /// Shows text, aligned left, centre or right for 0, 1 or 2, in lines no longer than `width`.
    #[wasm_bindgen(js_name = showText)]
    pub fn show_text(
        &mut self,
        sprite: f64,
        font: f64,
        text: &str,
        align: usize,
        width: f32,
    ) -> Result {
        let align =
            [Align::Left, Align::Centre, Align::Right].get(align).copied().unwrap_or_default();
        self.show(sprite, Content::Paragraph { font: handle(font), text, align, width })
    }
}
