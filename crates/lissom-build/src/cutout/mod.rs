//! Where a sprite lies in an atlas page.

pub(crate) mod cocos_frames;
pub(crate) mod json_frames;

use serde::{Deserialize, Serialize};

use crate::grid::{Picture, Rect};

/// A rectangle of a sprite, and its place in a page.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Piece {
    /// The part of the untrimmed sprite.
    pub in_sprite: Rect,
    /// Its left edge in the page.
    pub page_x: usize,
    /// Its top edge in the page.
    pub page_y: usize,
    /// Whether it lies turned a quarter clockwise.
    pub rotated: bool,
}

impl Piece {
    /// Where the piece lies in the page.
    pub fn in_page(self) -> Rect {
        let Rect { width, height, .. } = self.in_sprite;
        let (width, height) = if self.rotated { (height, width) } else { (width, height) };
        Rect { x: self.page_x, y: self.page_y, width, height }
    }

    /// The sprite's pixel that is nearest to a pixel of the page.
    pub fn to_sprite(self, x: usize, y: usize) -> (usize, usize) {
        let page = self.in_page();
        let (x, y) = (
            x.saturating_sub(page.x).min(page.width - 1),
            y.saturating_sub(page.y).min(page.height - 1),
        );
        let (x, y) = if self.rotated { (y, page.width - 1 - x) } else { (x, y) };
        (self.in_sprite.x + x, self.in_sprite.y + y)
    }

    /// The part of the piece that lies inside a rectangle of the sprite.
    pub fn within(self, rect: Rect) -> Option<Self> {
        let (whole, part) = (self.in_sprite, self.in_sprite.overlap(rect)?);
        let (x, y) = if self.rotated {
            (whole.rows().end - part.rows().end, part.x - whole.x)
        } else {
            (part.x - whole.x, part.y - whole.y)
        };
        Some(Self { in_sprite: part, page_x: self.page_x + x, page_y: self.page_y + y, ..self })
    }
}

/// A whole sprite in one page. What no piece covers is transparent.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Cutout {
    /// The sprite's width before trimming.
    pub width: usize,
    /// The sprite's height before trimming.
    pub height: usize,
    /// None for a blank sprite, several for a long one that was cut.
    pub pieces: Vec<Piece>,
}

impl Cutout {
    /// A sprite that is the whole page.
    pub fn whole(page: &Picture) -> Self {
        let piece = Piece { in_sprite: page.rect(), page_x: 0, page_y: 0, rotated: false };
        Self { width: page.width, height: page.height, pieces: vec![piece] }
    }

    /// The sprite as a game would draw it from `page`.
    pub fn extract(&self, page: &Picture) -> Picture {
        let mut sprite = Picture::filled(self.width, self.height, [0; 4]);
        for piece in &self.pieces {
            piece
                .in_page()
                .points()
                .for_each(|(x, y)| sprite[piece.to_sprite(x, y)] = page[(x, y)]);
        }
        sprite
    }

    /// The pieces' parts inside a rectangle of the sprite.
    pub fn within(&self, rect: Rect) -> impl Iterator<Item = Piece> {
        self.pieces.iter().filter_map(move |piece| piece.within(rect))
    }
}

/// A coordinate as engines take it: rounded down. Tools that round an offset leave it half a pixel
/// below zero. `None` if it is out of any page's range.
pub(crate) fn whole_pixels(coordinate: f64) -> Option<usize> {
    (-0.5..65536.0).contains(&coordinate).then_some(coordinate as usize)
}
