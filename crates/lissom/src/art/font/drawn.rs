//! Fonts whose glyphs the host draws as they are first needed, into the run-time atlas.

use glam::Vec2;

use super::{Font, Glyph, PlacedGlyph};
use crate::error::require;
use crate::{Art, Error, FontId, ImageOptions, Pixels, Rect};

/// A font is emptied of glyphs and pairs that no text uses once it has this many more than twice
/// those that were in use, so a chat window cannot fill the GPU.
const SPARE_ENTRIES: usize = 2048;

/// A typeface at one size and in one style, such as a 2D canvas or a font file can give.
pub trait GlyphSource: Send + Sync {
    /// How far a letter moves the pen, in logical units, or nothing if the typeface lacks it.
    fn advance(&mut self, letter: char) -> Option<f32>;

    /// How much further apart two letters stand when they are neighbours.
    fn kerning(&mut self, _pair: [char; 2]) -> f32 {
        0.0
    }

    /// Draws a letter, or else its outline, with `pixel_ratio` pixels to a logical unit.
    ///
    /// Gives the picture, and its top left corner in pixels from the pen on the baseline.
    fn draw(&mut self, letter: char, outline: bool, pixel_ratio: f32) -> Option<(Pixels, Vec2)>;
}

/// How the lines of a drawn font lie, in logical units.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct FontMetrics {
    /// From one line to the next.
    pub line_height: f32,
    /// From the top of a line to its baseline.
    pub baseline: f32,
    /// How much finer than the screen glyphs are drawn: 2 stays sharp at twice the size.
    pub resolution: f32,
}

pub(super) struct Drawn {
    pub source: Box<dyn GlyphSource>,
    resolution: f32,
    /// The pixels to a logical unit that its glyphs have.
    pub pixel_ratio: f32,
    /// The number of glyphs and pairs at which it is emptied, or zero if it just has been.
    limit: usize,
}

impl Art {
    pub(crate) fn add_drawn_font(
        &mut self,
        source: Box<dyn GlyphSource>,
        FontMetrics { line_height, baseline, resolution }: FontMetrics,
        screen_ratio: f32,
    ) -> Result<FontId, Error> {
        let is_sound =
            line_height.min(resolution) > 0.0 && (line_height + baseline + resolution).is_finite();
        require(is_sound, "A font's size and resolution must be finite and above zero.")?;
        let drawn = Drawn { source, resolution, pixel_ratio: resolution * screen_ratio, limit: 0 };
        Ok(self.fonts.insert(Font { line_height, baseline, drawn: Some(drawn), ..Font::default() }))
    }

    /// Has a font's source draw a letter, if it is a drawn font.
    #[cold]
    pub(super) fn draw_glyph(&mut self, font: FontId, letter: char) -> Option<Glyph> {
        let Font { drawn, baseline, .. } = self.fonts.get_mut(font)?;
        let (Drawn { source, pixel_ratio, .. }, baseline) = (drawn.as_mut()?, *baseline);
        let (advance, pixel_ratio) = (source.advance(letter)?, *pixel_ratio);
        let pictures = [true, false].map(|outline| source.draw(letter, outline, pixel_ratio));
        let parts = pictures.map(|picture| {
            let Some((pixels, corner_px)) = picture else { return PlacedGlyph::default() };
            let size = crate::art::to_vec2(pixels.size()) / pixel_ratio;
            let corner = corner_px + Vec2::Y * (baseline * pixel_ratio + 0.5).floor();
            let image = self.add_image(pixels, ImageOptions { pixel_ratio, ..Default::default() });
            // One too large for the device draws the placeholder.
            PlacedGlyph {
                image: image.unwrap_or_default(),
                at: Rect::new(corner / pixel_ratio, size),
            }
        });
        let glyph = Glyph { letter: letter.into(), parts, advance };
        self.fonts[font].insert(glyph);
        Some(glyph)
    }

    /// Empties the drawn fonts that are too full, or that were drawn for another screen. Returns
    /// whether there were any, in which case every text must be laid out again.
    pub(crate) fn refresh_fonts(&mut self, screen_ratio: f32) -> bool {
        let (mut doomed, mut emptied) = (Vec::new(), false);
        for Font { drawn, glyphs, kernings, .. } in self.fonts.values_mut() {
            let Some(drawn) = drawn else { continue };
            let (entries, pixel_ratio) =
                (glyphs.len() + kernings.len(), drawn.resolution * screen_ratio);
            if drawn.limit == 0 {
                drawn.limit = 2 * entries + SPARE_ENTRIES;
            }
            if entries > drawn.limit || drawn.pixel_ratio != pixel_ratio {
                (drawn.pixel_ratio, drawn.limit, emptied) = (pixel_ratio, 0, true);
                doomed.append(glyphs);
                kernings.clear();
            }
        }
        self.remove_glyphs(doomed);
        emptied
    }
}
