//! What each engine's loader accepts.

use std::fmt::{self, Display};
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::{Block, Container};

/// The block sizes and the container that one engine loads.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Preset {
    /// Cocos Creator 2.4.11 and later.
    Cocos,
    /// Unity, whose `TextureFormat` has the square sizes only.
    Unity,
    /// three.js's `KTX2Loader`.
    Three,
    /// Phaser 4's `load.texture`.
    Phaser,
    /// Phaser 3's.
    Phaser3,
    /// PixiJS 8, whose KTX parser works out a level's length as if every block were 4×4.
    Pixi,
}

impl Preset {
    /// Every preset.
    pub const ALL: [Self; 6] =
        [Self::Cocos, Self::Unity, Self::Three, Self::Phaser, Self::Phaser3, Self::Pixi];

    /// The sizes that the engine loads, whatever the image's own size.
    pub fn blocks(self) -> Vec<Block> {
        let loads = |block: &Block| match (self, block.size()) {
            (Self::Cocos | Self::Phaser | Self::Phaser3, _) => true,
            (Self::Unity, (width, height)) => width == height,
            (Self::Three, size) => matches!(size, (4, 4) | (6, 6)),
            (Self::Pixi, size) => size == (4, 4),
        };
        Block::ALL.into_iter().filter(loads).collect()
    }

    /// The container that the engine reads.
    pub fn container(self) -> Container {
        match self {
            Self::Cocos | Self::Unity => Container::Astc,
            Self::Phaser | Self::Phaser3 | Self::Pixi => Container::Ktx,
            Self::Three => Container::Ktx2,
        }
    }

    /// Whether the engine's own loader takes the first row for the bottom one.
    pub fn is_bottom_up(self) -> bool {
        self == Self::Phaser
    }
}

impl Display for Preset {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.pad(match self {
            Self::Cocos => "cocos",
            Self::Unity => "unity",
            Self::Three => "three",
            Self::Phaser => "phaser",
            Self::Phaser3 => "phaser3",
            Self::Pixi => "pixi",
        })
    }
}

impl FromStr for Preset {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        super::named("an ASTC preset", &Self::ALL, text)
    }
}
