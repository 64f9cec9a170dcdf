//! Finds the blocks in an ASTC file: Arm's `.astc`, its `CMIP` chain of mipmaps, KTX 1.1 or KTX 2.0.

use std::ops::Range;

/// The first bytes of an `.astc` file.
pub const ASTC_MAGIC: &[u8] = b"\x13\xAB\xA1\x5C";
/// The first bytes of Cocos's wrapper around one `.astc` file for each mipmap.
pub const COCOS_MIPMAPS_MAGIC: &[u8] = b"CMIP";
/// The first bytes of a KTX 1.1 file.
pub const KTX_MAGIC: &[u8] = b"\xABKTX 11\xBB\r\n\x1A\n";
/// The first bytes of a KTX 2.0 file.
pub const KTX2_MAGIC: &[u8] = b"\xABKTX 20\xBB\r\n\x1A\n";

/// OpenGL's name for the first of [`BLOCKS`].
pub const GL_ASTC_4X4: u32 = 0x93B0;
/// The same, as sRGB.
pub const GL_SRGB_ASTC_4X4: u32 = 0x93D0;
/// Vulkan's name for the first of [`BLOCKS`]. Each size has two numbers: plain, then sRGB.
pub const VK_ASTC_4X4: u32 = 157;

/// Every block's width and height in pixels, in the order in which graphics APIs number them.
#[rustfmt::skip]
pub const BLOCKS: [[u8; 2]; 14] = [
    [4, 4], [5, 4], [5, 5], [6, 5], [6, 6], [8, 5], [8, 6], [8, 8],
    [10, 5], [10, 6], [10, 8], [10, 10], [12, 10], [12, 12],
];
/// The length of a block of any size.
pub const BLOCK_BYTES: usize = 16;

const ASTC_HEADER_BYTES: usize = 16;

/// What an ASTC file holds, and where.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Layout {
    /// Width and height in pixels.
    pub size: [u32; 2],
    /// An index into [`BLOCKS`].
    pub block: usize,
    /// Whether the file asks for the sRGB format.
    pub srgb: bool,
    /// The bytes of each mipmap level, largest first. There is at least one.
    pub levels: Vec<Range<usize>>,
}

impl Layout {
    /// Reads a file's header. Gives nothing if the file is of another kind, damaged or cut short.
    pub fn read(file: &[u8]) -> Option<Self> {
        let word = |at: usize| Some(u32::from_le_bytes(*file.get(at..)?.first_chunk()?));
        if file.starts_with(ASTC_MAGIC) {
            Self::from_astc_header(file)?.with_levels(file, 1, |_, _| Some(ASTC_HEADER_BYTES))
        } else if file.starts_with(COCOS_MIPMAPS_MAGIC) {
            let first = (word(4)? as usize).checked_mul(4)?.checked_add(8)?;
            let start = |_, end: usize| Some(end.max(first) + ASTC_HEADER_BYTES);
            Self::from_astc_header(file.get(first..)?)?.with_levels(file, word(4)?, start)
        } else if file.starts_with(KTX_MAGIC) {
            let srgb = word(28)? >= GL_SRGB_ASTC_4X4;
            let block = word(28)?.checked_sub(if srgb { GL_SRGB_ASTC_4X4 } else { GL_ASTC_4X4 })?;
            let first = (word(60)? as usize).checked_add(64)?;
            // Each level follows its length.
            let start = |_, end: usize| end.max(first).checked_add(4);
            Self::new([word(36)?, word(40)?], block, srgb)?.with_levels(file, word(56)?, start)
        } else if file.starts_with(KTX2_MAGIC) && word(44)? == 0 {
            let format = word(12)?.checked_sub(VK_ASTC_4X4)?;
            let start = |level, _| Some(word(80 + 24 * level)? as usize);
            let layout = Self::new([word(20)?, word(24)?], format / 2, format % 2 == 1)?;
            layout.with_levels(file, word(40)?, start)
        } else {
            None
        }
    }

    /// The width and height of a mipmap level, in pixels.
    pub fn level_size(&self, level: usize) -> [u32; 2] {
        self.size.map(|side| (side >> level).max(1))
    }

    fn new(size: [u32; 2], block: u32, srgb: bool) -> Option<Self> {
        let block = block as usize;
        let sound = block < BLOCKS.len() && size[0] > 0 && size[1] > 0;
        sound.then_some(Self { size, block, srgb, levels: Vec::new() })
    }

    fn from_astc_header(file: &[u8]) -> Option<Self> {
        let header: &[u8; ASTC_HEADER_BYTES] = file.first_chunk()?;
        let side = |at: usize| u32::from_le_bytes([header[at], header[at + 1], header[at + 2], 0]);
        let block = BLOCKS.iter().position(|&block| block == [header[4], header[5]])?;
        Self::new([side(7), side(10)], block as u32, false).filter(|_| header[6] == 1)
    }

    /// `start` is given a level's number and the end of the level before it.
    fn with_levels(
        mut self,
        file: &[u8],
        count: u32,
        start: impl Fn(usize, usize) -> Option<usize>,
    ) -> Option<Self> {
        if count > self.size[0].max(self.size[1]).ilog2() + 1 {
            return None;
        }
        let mut end = 0;
        for level in 0..count.max(1) as usize {
            let (size, block) = (self.level_size(level), BLOCKS[self.block]);
            let blocks = |axis: usize| size[axis].div_ceil(block[axis].into()) as usize;
            let start = start(level, end)?;
            end = blocks(0).checked_mul(blocks(1))?.checked_mul(BLOCK_BYTES)?.checked_add(start)?;
            file.get(start..end)?;
            self.levels.push(start..end);
        }
        Some(self)
    }
}
