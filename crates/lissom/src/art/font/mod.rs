//! Fonts: BMFont files, and those that the host draws. A glyph is an image like any other.

mod breaks;
mod drawn;
mod layout;

pub use drawn::{FontMetrics, GlyphSource};
use glam::Vec2;
pub(crate) use layout::{SetLetter, Setting, Text};

use super::{Art, FontId, ImageId, bmfont};
use crate::error::require;
use crate::sort::{Entry, Rank, sort};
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
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct PlacedGlyph {
    pub image: ImageId,
    pub at: Rect,
}

#[derive(Clone, Copy)]
struct Glyph {
    letter: u32,
    /// Its outline and then itself, placed from the pen, which is at the top of the line.
    parts: [PlacedGlyph; 2],
    advance: f32,
}

impl Glyph {
    fn plain(letter: u32, placed: PlacedGlyph, advance: f32) -> Self {
        Self { letter, parts: [PlacedGlyph::default(), placed], advance }
    }
}

#[derive(Default)]
pub(super) struct Font {
    line_height: f32,
    baseline: f32,
    /// Sorted by letter.
    glyphs: Vec<Glyph>,
    /// Sorted by pair. Each item is the bits of an amount.
    kernings: Vec<Entry>,
    fallback: Option<FontId>,
    drawn: Option<drawn::Drawn>,
}

fn pair_rank([first, second]: [u32; 2]) -> Rank {
    Rank(u64::from(first) << 32 | u64::from(second))
}

impl Font {
    fn glyph_index(&self, letter: u32) -> usize {
        self.glyphs.partition_point(|glyph| glyph.letter < letter)
    }

    fn insert(&mut self, glyph: Glyph) {
        self.glyphs.insert(self.glyph_index(glyph.letter), glyph);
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
                "common" => {
                    font.line_height = tag.length("lineHeight")?;
                    font.baseline = tag.length("base").unwrap_or(font.line_height);
                }
                "char" => {
                    let (letter, advance) = (tag.number("id")? as u32, tag.length("xadvance")?);
                    let page = pages.get(tag.number("page").unwrap_or(0) as usize);
                    let size = pair("width", "height")?;
                    let at = Rect::new(pair("xoffset", "yoffset")?, size);
                    let region = Rect::new(pair("x", "y")?, size);
                    let image = self.add_region(*page.ok_or(Error::BadFont("page"))?, region)?;
                    font.insert(Glyph::plain(letter, PlacedGlyph { image, at }, advance));
                }
                "kerning" => {
                    let rank =
                        pair_rank([tag.number("first")? as u32, tag.number("second")? as u32]);
                    font.kernings.push(Entry { rank, item: tag.length("amount")?.to_bits() });
                }
                _ => {}
            }
        }
        sort(&mut font.kernings, &mut Vec::new());
        if font.line_height > 0.0 { Ok(()) } else { Err(Error::BadFont("lineHeight")) }
    }

    /// Removes a font, but not its pages. Text that is set in it draws placeholders.
    pub fn remove_font(&mut self, font: FontId) -> Result<(), Error> {
        let glyphs = self.fonts.remove(font).ok_or(Error::Stale("font"))?.glyphs;
        self.remove_glyphs(glyphs);
        Ok(())
    }

    fn remove_glyphs(&mut self, glyphs: Vec<Glyph>) {
        for part in glyphs.iter().flat_map(|glyph| &glyph.parts) {
            // It has gone already if its page has.
            let _ = self.remove_image(part.image);
        }
    }

    /// Has later text take the letters that a font lacks from another, which may have a fallback too.
    pub fn set_fallback_font(
        &mut self,
        font: FontId,
        fallback: Option<FontId>,
    ) -> Result<(), Error> {
        let mut next = fallback;
        while let Some(id) = next {
            require(id != font, "A font cannot fall back on itself.")?;
            next = self.fonts.get(id).and_then(|font| font.fallback);
        }
        self.fonts.get_mut(font).ok_or(Error::Stale("font"))?.fallback = fallback;
        Ok(())
    }

    /// A letter from a font or its fallbacks, on that font's baseline, or else a stand-in.
    fn glyph(&mut self, font: FontId, letter: char) -> Glyph {
        let &Font { line_height, baseline, .. } = &self.fonts[font];
        let (code, mut next) = (u32::from(letter), Some(font));
        while let Some((id, font)) = next.and_then(|id| Some((id, self.fonts.get(id)?))) {
            let drop = Vec2::Y * (baseline - font.baseline + 0.5).floor();
            let known =
                font.glyphs.get(font.glyph_index(code)).filter(|glyph| glyph.letter == code);
            next = font.fallback;
            if let Some(mut glyph) = known.copied().or_else(|| self.draw_glyph(id, letter)) {
                glyph.parts.iter_mut().for_each(|part| part.at = part.at.moved(drop));
                return glyph;
            }
        }
        let advance = line_height / 2.0;
        let is_blank = letter <= ' ' || letter == '\u{A0}' || breaks::is_space(letter);
        let size = if is_blank { Vec2::ZERO } else { Vec2::new(advance, line_height) * 0.8 };
        Glyph::plain(
            code,
            PlacedGlyph { at: Rect::new(Vec2::ZERO, size), ..Default::default() },
            advance,
        )
    }

    /// A drawn font is asked once for each pair of letters that could have any.
    fn kerning(&mut self, font: FontId, pair: [char; 2]) -> f32 {
        let (font, rank) = (&mut self.fonts[font], pair_rank(pair.map(u32::from)));
        let index = font.kernings.partition_point(|kerning| kerning.rank < rank);
        match (font.kernings.get(index), &mut font.drawn) {
            (Some(kerning), _) if kerning.rank == rank => f32::from_bits(kerning.item),
            (_, Some(drawn))
                if pair.iter().all(|&letter| letter > ' ' && !breaks::is_wide(letter)) =>
            {
                let amount = drawn.source.kerning(pair);
                font.kernings.insert(index, Entry { rank, item: amount.to_bits() });
                amount
            }
            _ => 0.0,
        }
    }
}
