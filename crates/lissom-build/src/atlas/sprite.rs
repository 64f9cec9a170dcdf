//! What a layout needs to know of a picture.

use serde::{Deserialize, Serialize};

use crate::{
    grid::{Picture, Rect},
    judge::AlphaKind,
};

/// A picture's measurements, in pixels.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Sprite {
    /// Its width before trimming.
    pub width: usize,
    /// Its height before trimming.
    pub height: usize,
    /// The part to store. `None` if it is blank.
    pub kept: Option<Rect>,
    /// Equal for sprites whose kept parts have equal pixels. These are stored once.
    pub content: [u8; 16],
    /// Whether it must stay upright and in one piece.
    pub rigid: bool,
}

impl Sprite {
    /// A picture of which only the part `kept` is stored.
    pub fn new(picture: &Picture, kept: Option<Rect>) -> Self {
        let mut hasher = blake3::Hasher::new();
        for row in picture.rows_in(kept.unwrap_or_default()) {
            hasher.update(row.as_flattened());
        }
        let mut content = [0; 16];
        hasher.finalize_xof().fill(&mut content);
        Self { width: picture.width, height: picture.height, kept, content, rigid: false }
    }

    /// A picture without its invisible margins.
    pub fn trimmed(picture: &Picture, alpha: AlphaKind) -> Self {
        Self::new(picture, trim(picture, alpha))
    }

    /// A picture with its margins.
    pub fn whole(picture: &Picture) -> Self {
        Self::new(picture, Some(picture.rect()))
    }

    /// A picture that engines stretch by parts, and so is neither trimmed, cut nor rotated.
    pub fn nine_slice(picture: &Picture) -> Self {
        Self { rigid: true, ..Self::whole(picture) }
    }
}

/// The smallest rectangle that holds all that shows of a picture. `None` if nothing does.
pub fn trim(picture: &Picture, alpha: AlphaKind) -> Option<Rect> {
    let blends = alpha.blends();
    picture.bounds(picture.rect(), |pixel| blends.iter().any(|blend| blend.shows(pixel)))
}
