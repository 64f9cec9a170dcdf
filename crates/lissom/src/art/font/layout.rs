//! Sets text in lines. Each line takes all that fits.

use glam::Vec2;

use super::breaks::{is_invisible, is_space, may_break};
use super::{Align, PlacedGlyph};
use crate::error::require;
use crate::{Art, Error, FontId, Rect};

/// A text and its glyphs. It is kept whole, to be laid out again when its glyphs are redrawn.
#[derive(Debug, Default)]
pub(crate) struct Text {
    pub glyphs: Vec<PlacedGlyph>,
    pub letters: String,
    pub setting: Setting,
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Setting {
    pub font: FontId,
    pub align: Align,
    /// The longest that a line may be.
    pub width: f32,
}

/// A letter that has found its line.
#[derive(Clone, Copy, Debug)]
pub(crate) struct SetLetter {
    parts: [PlacedGlyph; 2],
    pen: Vec2,
    line_width: f32,
}

/// A place where a line can end.
#[derive(Clone, Copy)]
struct Break {
    /// The first letter after it.
    letter: usize,
    /// The width of the line, without the spaces at its end.
    width: f32,
    /// Where the next line's first letter stands in this one.
    pen: f32,
}

struct Lines {
    letters: Vec<SetLetter>,
    line_height: f32,
    /// The first letter of the open line.
    first: usize,
    /// The width of the widest line that has ended, and the height of them all.
    size: Vec2,
}

impl Lines {
    /// Ends the open line, and carries the letters after the break down to the next.
    fn end(&mut self, at: Break) {
        let (line, rest) = self.letters[self.first..].split_at_mut(at.letter - self.first);
        for letter in line {
            (letter.line_width, letter.pen.y) = (at.width, self.size.y);
        }
        rest.iter_mut().for_each(|letter| letter.pen.x -= at.pen);
        (self.first, self.size) =
            (at.letter, Vec2::new(self.size.x.max(at.width), self.size.y + self.line_height));
    }
}

impl Art {
    /// Lays a text out in place of what `into` held, and returns its width and height.
    /// After an error `into` is unchanged.
    pub(crate) fn lay_out(
        &mut self,
        text: &str,
        setting: Setting,
        into: &mut Text,
    ) -> Result<Vec2, Error> {
        let font = self.fonts.get(setting.font).ok_or(Error::Stale("font"))?;
        require(setting.width >= 0.0, "A text's width must be a number, and not negative.")?;
        let (line_height, pixel_ratio) =
            (font.line_height, font.drawn.as_ref().map(|drawn| drawn.pixel_ratio));
        let letters = std::mem::take(&mut self.set_letters);
        let mut lines = Lines { letters, line_height, first: 0, size: Vec2::ZERO };
        self.break_lines(text, setting, &mut lines);

        // Drawn glyphs stay sharp only on whole pixels, also about an anchor in the middle.
        let snap = |at: Vec2, step_px: f32| {
            pixel_ratio
                .map_or(at, |ratio| (at * (ratio / step_px) + 0.5).floor() * (step_px / ratio))
        };
        let share = setting.align as u8 as f32 / 2.0;
        into.glyphs.clear();
        // All outlines go first, so that none covers its neighbour's letter.
        for part in 0..2 {
            for &SetLetter { ref parts, pen, line_width } in &lines.letters {
                let PlacedGlyph { image, at } = parts[part];
                if at.min.x < at.max.x && at.min.y < at.max.y {
                    let indent = ((lines.size.x - line_width) * share).floor();
                    let at = at.moved(snap(pen + Vec2::X * indent, 1.0));
                    into.glyphs.push(PlacedGlyph { image, at });
                }
            }
        }
        into.letters.clear();
        into.letters.push_str(text);
        into.setting = setting;
        lines.letters.clear();
        self.set_letters = lines.letters;
        Ok(snap(lines.size, 2.0))
    }

    fn break_lines(&mut self, text: &str, Setting { font, width, .. }: Setting, lines: &mut Lines) {
        let (mut pen, mut inked, mut before, mut last_break) = (0.0, 0.0, '\n', None);
        for letter in text.chars().chain(['\n']) {
            let previous = std::mem::replace(&mut before, letter);
            let count = lines.letters.len();
            if letter == '\n' {
                lines.end(Break { letter: count, width: pen, pen });
                (pen, inked, last_break) = (0.0, 0.0, None);
                continue;
            } else if is_invisible(letter) {
                continue;
            }
            let glyph = self.glyph(font, letter);
            pen += self.kerning(font, [previous, letter]);
            if width < f32::INFINITY && !is_space(letter) && glyph.advance > 0.0 {
                let mut here = Break { letter: count, width: inked, pen };
                if inked > 0.0 && may_break(previous, letter) {
                    last_break = Some(here);
                }
                // A word that is longer than a line breaks wherever it must.
                while pen + glyph.advance > width && count > lines.first {
                    let at = last_break.take().unwrap_or(here);
                    lines.end(at);
                    pen -= at.pen;
                    here = Break { letter: count, width: inked - at.pen, pen };
                }
                inked = pen + glyph.advance;
            }
            lines.letters.push(SetLetter {
                parts: glyph.parts,
                pen: Vec2::X * pen,
                line_width: 0.0,
            });
            pen += glyph.advance;
        }
    }
}

impl Text {
    /// All that it may draw on, given its size.
    pub fn area(&self, size: Vec2) -> Rect {
        self.glyphs.iter().fold(Rect::new(Vec2::ZERO, size), |area, glyph| area.union(glyph.at))
    }
}
