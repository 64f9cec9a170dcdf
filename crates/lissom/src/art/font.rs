//! Bitmap fonts, and the layout of text in them. A glyph is a region of a page's image.

use glam::Vec2;

use super::{Art, FontId, ImageId, bmfont};
use crate::{Error, Rect};

/// How the lines of a text line up with each other.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Align {
    /// At their starts.
    #[default]
    Left,
    /// At their middles.
    Centre,
    /// At their ends.
    Right,
}

/// A glyph of a text. One that the font lacks has no image, and so draws the placeholder.
#[derive(Clone, Copy, Debug)]
pub(crate) struct PlacedGlyph {
    pub image: ImageId,
    pub at: Rect,
}

#[derive(Clone, Copy)]
struct Glyph {
    letter: u32,
    /// Its place from the pen, which is at the top of the line.
    placed: PlacedGlyph,
    advance: f32,
}

#[derive(Default)]
pub(super) struct Font {
    line_height: f32,
    /// Sorted by letter.
    glyphs: Vec<Glyph>,
    /// Sorted by pair.
    kernings: Vec<([u32; 2], f32)>,
}

impl Font {
    fn glyph(&self, letter: char) -> Glyph {
        let letter = u32::from(letter);
        let found =
            self.glyphs.get(self.glyph_index(letter)).filter(|glyph| glyph.letter == letter);
        found.copied().unwrap_or_else(|| {
            let advance = self.line_height / 2.0;
            let is_blank = letter <= u32::from(b' ');
            let size =
                if is_blank { Vec2::ZERO } else { Vec2::new(advance, self.line_height) * 0.8 };
            let at = Rect::new(Vec2::ZERO, size);
            Glyph { letter, placed: PlacedGlyph { image: ImageId::default(), at }, advance }
        })
    }

    fn glyph_index(&self, letter: u32) -> usize {
        self.glyphs.partition_point(|glyph| glyph.letter < letter)
    }

    fn kerning_index(&self, pair: [u32; 2]) -> usize {
        self.kernings.partition_point(|kerning| kerning.0 < pair)
    }

    /// Visits the glyphs of a line with the pen's position at each, and returns the line's width.
    fn walk(&self, line: &str, visit: &mut dyn FnMut(PlacedGlyph, f32)) -> f32 {
        let (mut pen, mut previous) = (0.0, 0);
        for letter in line.chars().filter(|&letter| letter != '\r') {
            let glyph = self.glyph(letter);
            let pair = [std::mem::replace(&mut previous, glyph.letter), glyph.letter];
            let kerning =
                self.kernings.get(self.kerning_index(pair)).filter(|kerning| kerning.0 == pair);
            pen += kerning.map_or(0.0, |kerning| kerning.1);
            visit(glyph.placed, pen);
            pen += glyph.advance;
        }
        pen
    }

    /// Lays a text out in place of what `glyphs` held, and returns its width and height.
    pub fn lay_out(&self, text: &str, align: Align, glyphs: &mut Vec<PlacedGlyph>) -> Vec2 {
        let width_of = |line: &str| self.walk(line, &mut |_, _| {});
        let share = align as u8 as f32 / 2.0;
        let lines = || text.split(['\n']);
        let widest =
            if align == Align::Left { 0.0 } else { lines().map(width_of).fold(0.0, f32::max) };
        let mut size = Vec2::ZERO;
        glyphs.clear();
        for line in lines() {
            let indent = if align == Align::Left {
                0.0
            } else {
                ((widest - width_of(line)) * share).floor()
            };
            let width = self.walk(line, &mut |glyph, pen| {
                if glyph.at.size().min_element() > 0.0 {
                    glyphs.push(PlacedGlyph {
                        at: glyph.at.moved(Vec2::new(indent + pen, size.y)),
                        ..glyph
                    });
                }
            });
            size = Vec2::new(size.x.max(width), size.y + self.line_height);
        }
        size
    }
}

impl Art {
    /// Adds a BMFont from the text of its file, and the images of [its pages](bmfont::page_files).
    pub fn add_font(&mut self, source: &str, pages: &[ImageId]) -> Result<FontId, Error> {
        let mut font = Font::default();
        let read = self.read_font(source, pages, &mut font);
        let id = self.fonts.insert(font);
        if let Err(error) = read {
            self.remove_font(id)?;
            return Err(error);
        }
        Ok(id)
    }

    fn read_font(&mut self, source: &str, pages: &[ImageId], font: &mut Font) -> Result<(), Error> {
        for tag in bmfont::tags(source) {
            let pair = |x, y| Ok::<_, Error>(Vec2::new(tag.length(x)?, tag.length(y)?));
            match tag.name {
                "common" => font.line_height = tag.length("lineHeight")?,
                "char" => {
                    let (letter, advance) = (tag.number("id")? as u32, tag.length("xadvance")?);
                    let page = pages.get(tag.number("page").unwrap_or(0) as usize);
                    let size = pair("width", "height")?;
                    let at = Rect::new(pair("xoffset", "yoffset")?, size);
                    let region = Rect::new(pair("x", "y")?, size);
                    let image = self.add_region(*page.ok_or(Error::BadFont("page"))?, region)?;
                    let glyph = Glyph { letter, placed: PlacedGlyph { image, at }, advance };
                    font.glyphs.insert(font.glyph_index(letter), glyph);
                }
                "kerning" => {
                    let pair = [tag.number("first")? as u32, tag.number("second")? as u32];
                    font.kernings.insert(font.kerning_index(pair), (pair, tag.length("amount")?));
                }
                _ => {}
            }
        }
        if font.line_height > 0.0 { Ok(()) } else { Err(Error::BadFont("lineHeight")) }
    }

    /// Removes a font, but not its pages. Text that is set in it draws placeholders.
    pub fn remove_font(&mut self, font: FontId) -> Result<(), Error> {
        for glyph in self.fonts.remove(font).ok_or(Error::Stale("font"))?.glyphs {
            // It has gone already if its page has.
            let _ = self.remove_image(glyph.placed.image);
        }
        Ok(())
    }

    pub(crate) fn lay_out(
        &self,
        font: FontId,
        text: &str,
        align: Align,
        glyphs: &mut Vec<PlacedGlyph>,
    ) -> Result<Vec2, Error> {
        Ok(self.fonts.get(font).ok_or(Error::Stale("font"))?.lay_out(text, align, glyphs))
    }
}
