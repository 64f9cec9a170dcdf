//! The two ways in which engines read an alpha channel.

use serde::{Deserialize, Serialize};

use crate::grid::{Picture, Rgba};

/// How a pixel is drawn over what lies behind it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Blend {
    /// Colour is multiplied by alpha as it is drawn.
    Straight,
    /// Colour was multiplied already. A coloured pixel with no alpha adds light.
    Premultiplied,
}

impl Blend {
    /// The colour shown over a grey backdrop, in 255ths of a level.
    #[inline(always)]
    pub(crate) fn over(self, [red, green, blue, alpha]: Rgba, backdrop: u8) -> [u32; 3] {
        let strength = if self == Self::Straight { u32::from(alpha) } else { 255 };
        let behind = u32::from(backdrop) * u32::from(255 - alpha);
        let shown = |level: u8| (u32::from(level) * strength + behind).min(255 * 255);
        [shown(red), shown(green), shown(blue)]
    }

    /// Whether drawing the pixel changes anything.
    #[inline(always)]
    pub(crate) fn shows(self, pixel: Rgba) -> bool {
        pixel[3] > 0 || (self == Self::Premultiplied && pixel != [0; 4])
    }
}

/// What is known of how a picture will be blended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum AlphaKind {
    /// Straight, as image formats specify.
    Straight,
    /// Premultiplied, as its sheet or a rule says.
    Premultiplied,
    /// Nothing says, and the pixels look premultiplied. The result must be right either way.
    Either,
}

impl AlphaKind {
    /// Reads the pixels: straight art is soon caught with a colour brighter than its alpha.
    pub fn guess(picture: &Picture) -> Self {
        let mut coloured = false;
        for &[red, green, blue, alpha] in
            picture.cells.iter().filter(|pixel| !matches!(pixel[3], 0 | 255))
        {
            let brightest = red.max(green).max(blue);
            if brightest > alpha + 1 {
                return Self::Straight;
            }
            // Black shadows are the same under both readings, so they are no evidence.
            coloured |= brightest > 8;
        }
        if coloured { Self::Either } else { Self::Straight }
    }

    /// The readings that a result must satisfy, the one stricter on colour first.
    pub(crate) fn blends(self) -> &'static [Blend] {
        match self {
            Self::Straight => &[Blend::Straight],
            Self::Premultiplied => &[Blend::Premultiplied],
            Self::Either => &[Blend::Premultiplied, Blend::Straight],
        }
    }
}
