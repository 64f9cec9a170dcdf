//! The one texture that every scene has: the placeholder, plain white, and the overlay's font.

use glam::Vec2;

use super::{Pixels, TextureId};
use crate::draw::{Corner, Quad};
use crate::{Rect, Rgba, WHITE};

pub(crate) const TEXTURE: TextureId = TextureId(0);
/// The quad of a magenta and black chequer. This and the quads after it are one unit square.
pub(crate) const PLACEHOLDER: u32 = 0;
pub(crate) const SOLID: u32 = 1;
const FIRST_GLYPH: u32 = 2;

pub(crate) const GLYPH_DOTS: Vec2 = Vec2::new(3.0, 5.0);
/// Each quad has a cell of the texture, with a border that absorbs rounding.
const CELL_PX: [usize; 2] = [5, 7];
const CELLS: usize = FIRST_GLYPH as usize + GLYPHS.len();

const LETTERS: &[u8; 37] = b"0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ:";
/// An octal digit for each row of three dots, from the top.
#[rustfmt::skip]
const GLYPHS: [u16; 37] = [
    0o75557, 0o26227, 0o71747, 0o71317, 0o55711, 0o74717, 0o74757, 0o71122, 0o75757, 0o75717,
    0o25755, 0o65656, 0o34443, 0o65556, 0o74647, 0o74644, 0o34553, 0o55755, 0o72227, 0o11152,
    0o55655, 0o44447, 0o57755, 0o65555, 0o25552, 0o65644, 0o25563, 0o65655, 0o34216, 0o72222,
    0o55557, 0o55552, 0o55775, 0o55255, 0o55222, 0o71247, 0o02020,
];

/// The quad of a letter, if the font has it.
pub(crate) fn glyph(letter: u8) -> Option<u32> {
    let index = LETTERS.iter().position(|&known| known == letter.to_ascii_uppercase())?;
    Some(FIRST_GLYPH + index as u32)
}

fn colour(cell: usize, x: usize, y: usize) -> Rgba {
    match cell as u32 {
        PLACEHOLDER if (x + y).is_multiple_of(2) => [255, 0, 255, 255],
        PLACEHOLDER => [0, 0, 0, 255],
        SOLID => WHITE,
        _ if !(1..=3).contains(&x) || !(1..=5).contains(&y) => [0; 4],
        _ => [(GLYPHS[cell - FIRST_GLYPH as usize] >> (18 - 3 * y - x) & 1) as u8 * 255; 4],
    }
}

pub(super) fn pixels() -> Pixels {
    let (width, height) = (CELLS * CELL_PX[0], CELL_PX[1]);
    let mut bytes = Vec::new();
    for y in 0..height {
        for x in 0..width {
            bytes.extend_from_slice(&colour(x / CELL_PX[0], x % CELL_PX[0], y));
        }
    }
    Pixels::new([width as u32, height as u32], super::PixelData::Rgba(bytes))
}

/// The first quads of the table, in order.
pub(super) fn quads() -> impl Iterator<Item = Quad> {
    let texture_px = Vec2::new((CELLS * CELL_PX[0]) as f32, CELL_PX[1] as f32);
    (0..CELLS).map(move |cell| {
        let from = Rect::new([(cell * CELL_PX[0] + 1) as f32, 1.0], GLYPH_DOTS);
        [Vec2::ZERO, Vec2::X, Vec2::Y, Vec2::ONE].map(|position| Corner {
            position,
            uv: (from.min + position * GLYPH_DOTS) / texture_px,
        })
    })
}
