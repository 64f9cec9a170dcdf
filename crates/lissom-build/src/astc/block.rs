//! The sizes of block that ASTC offers.

use std::fmt::{self, Display};
use std::str::FromStr;

use serde::{Deserialize, Serialize};

/// The pixels that share 16 bytes. Sizes are ordered by area, and written like `6x6`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Block {
    area: u8,
    width: u8,
}

const fn block(width: u8, height: u8) -> Block {
    Block { area: width * height, width }
}

impl Block {
    /// The bytes that a block of any size takes.
    pub const BYTES: usize = 16;

    /// Every size, in the order in which OpenGL and Vulkan number them.
    pub const ALL: [Self; 14] = [
        block(4, 4),
        block(5, 4),
        block(5, 5),
        block(6, 5),
        block(6, 6),
        block(8, 5),
        block(8, 6),
        block(8, 8),
        block(10, 5),
        block(10, 6),
        block(10, 8),
        block(10, 10),
        block(12, 10),
        block(12, 12),
    ];

    /// The block of this width and height, if ASTC has one.
    pub fn new(width: usize, height: usize) -> Option<Self> {
        Self::ALL.into_iter().find(|block| block.size() == (width, height))
    }

    /// The width and height in pixels.
    pub fn size(self) -> (usize, usize) {
        (self.width.into(), (self.area / self.width).into())
    }

    /// The number of pixels.
    pub fn area(self) -> usize {
        self.area.into()
    }

    /// The GPU memory that one level of this width and height takes.
    pub fn gpu_bytes(self, width: usize, height: usize) -> usize {
        width.div_ceil(self.size().0) * height.div_ceil(self.size().1) * Self::BYTES
    }

    /// The place in [`Self::ALL`].
    pub(super) fn number(self) -> u32 {
        Self::ALL.iter().take_while(|&&other| other != self).count() as u32
    }
}

impl Display for Block {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let (width, height) = self.size();
        formatter.pad(&format!("{width}x{height}"))
    }
}

impl FromStr for Block {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        super::named("an ASTC block size", &Self::ALL, text)
    }
}

impl TryFrom<String> for Block {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

impl From<Block> for String {
    fn from(block: Block) -> Self {
        block.to_string()
    }
}
