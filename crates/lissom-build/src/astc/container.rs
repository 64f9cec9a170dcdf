//! The files that hold ASTC blocks: Arm's `.astc`, and Khronos's KTX 1.1 and KTX 2.0.

use std::fmt::{self, Display};
use std::str::FromStr;

use lissom_format::astc::{
    ASTC_MAGIC, COCOS_MIPMAPS_MAGIC, GL_ASTC_4X4, KTX_MAGIC, KTX2_MAGIC, Layout, VK_ASTC_4X4,
};
use serde::{Deserialize, Serialize};

use super::{Block, Options};
use crate::Fault;

const KTX_BYTE_ORDER: u32 = 0x0403_0201;
const GL_RGBA: u32 = 0x1908;
const KTX_TOP_DOWN: &str = "S=r,T=d";
const KTX_BOTTOM_UP: &str = "S=r,T=u";

/// A file format for ASTC blocks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Container {
    /// A 16-byte header and one level. Mipmaps take Cocos's `CMIP` wrapper, which only Cocos reads.
    #[default]
    Astc,
    /// KTX 1.1, with the plain format that engines which blend sRGB values directly expect.
    Ktx,
    /// KTX 2.0, marked as sRGB, and as premultiplied where it is.
    Ktx2,
}

/// Blocks, and what a GPU must know to read them.
#[derive(Debug, PartialEq)]
pub(super) struct Texture<'a> {
    pub block: Block,
    pub width: usize,
    pub height: usize,
    /// Whether the GPU is asked for the sRGB format, which rounds in its own way.
    pub srgb: bool,
    /// Whether the file says that its first row is the picture's last.
    pub bottom_up: bool,
    /// The blocks of the full-size level, row by row.
    pub blocks: &'a [u8],
}

impl Container {
    /// Every container.
    pub const ALL: [Self; 3] = [Self::Astc, Self::Ktx, Self::Ktx2];

    /// The file extension, without a dot.
    pub fn extension(self) -> &'static str {
        match self {
            Self::Astc => "astc",
            Self::Ktx => "ktx",
            Self::Ktx2 => "ktx2",
        }
    }

    pub(super) fn is_srgb(self) -> bool {
        self == Self::Ktx2
    }
}

/// Makes a file of `levels`, of which the first has the given size.
pub(super) fn write(
    options: &Options,
    block: Block,
    size: (usize, usize),
    premultiplied: bool,
    levels: &[Vec<u8>],
) -> Vec<u8> {
    match (options.container, levels) {
        (Container::Astc, [only]) => astc(block, size, only),
        (Container::Astc, _) => cocos_mipmaps(block, size, levels),
        (Container::Ktx, _) => ktx(block, size, options.bottom_up, levels),
        (Container::Ktx2, _) => ktx2(block, size, premultiplied, levels),
    }
}

impl Display for Container {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.pad(self.extension())
    }
}

impl FromStr for Container {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        super::named("an ASTC container", &Self::ALL, text)
    }
}

/// The size of each level of a full chain of mipmaps, down to 1×1.
pub(super) fn level_sizes(size: (usize, usize)) -> impl Iterator<Item = (usize, usize)> {
    std::iter::successors(Some(size), |&(width, height)| {
        (width.max(height) > 1).then(|| ((width / 2).max(1), (height / 2).max(1)))
    })
}

fn push(file: &mut Vec<u8>, words: &[u32]) {
    file.extend(words.iter().flat_map(|word| word.to_le_bytes()));
}

fn astc(block: Block, (width, height): (usize, usize), blocks: &[u8]) -> Vec<u8> {
    let mut file = ASTC_MAGIC.to_vec();
    file.extend([block.size().0 as u8, block.size().1 as u8, 1]);
    for length in [width, height, 1] {
        file.extend(&length.to_le_bytes()[..3]);
    }
    file.extend(blocks);
    file
}

fn cocos_mipmaps(block: Block, size: (usize, usize), levels: &[Vec<u8>]) -> Vec<u8> {
    let parts: Vec<_> =
        level_sizes(size).zip(levels).map(|(size, blocks)| astc(block, size, blocks)).collect();
    let mut file = COCOS_MIPMAPS_MAGIC.to_vec();
    push(&mut file, &[parts.len() as u32]);
    parts.iter().for_each(|part| push(&mut file, &[part.len() as u32]));
    file.extend(parts.concat());
    file
}

/// One entry of either KTX version's key and value data.
fn key_value(key: &str, value: &str) -> Vec<u8> {
    let pair = format!("{key}\0{value}\0");
    let mut entry = [&(pair.len() as u32).to_le_bytes(), pair.as_bytes()].concat();
    entry.resize(entry.len().next_multiple_of(4), 0);
    entry
}

fn ktx(
    block: Block,
    (width, height): (usize, usize),
    bottom_up: bool,
    levels: &[Vec<u8>],
) -> Vec<u8> {
    let notes = key_value("KTXorientation", if bottom_up { KTX_BOTTOM_UP } else { KTX_TOP_DOWN });
    let (no_type, type_bytes, no_format, no_depth, no_layers, faces) = (0, 1, 0, 0, 0, 1);
    let mut file = KTX_MAGIC.to_vec();
    push(&mut file, &[KTX_BYTE_ORDER, no_type, type_bytes, no_format]);
    push(&mut file, &[GL_ASTC_4X4 + block.number(), GL_RGBA, width as u32, height as u32]);
    push(&mut file, &[no_depth, no_layers, faces, levels.len() as u32, notes.len() as u32]);
    file.extend(notes);
    for level in levels {
        push(&mut file, &[level.len() as u32]);
        file.extend(level);
    }
    file
}

/// A Khronos Data Format descriptor for sRGB ASTC, with its length in front.
fn descriptor(block: Block, premultiplied: bool) -> [u32; 11] {
    let (version, astc_model, bt709, srgb) = (2, 162, 1, 2);
    let (width, height) = block.size();
    [
        44,
        0,
        version | 40 << 16,
        u32::from_le_bytes([astc_model, bt709, srgb, premultiplied.into()]),
        u32::from_le_bytes([width as u8 - 1, height as u8 - 1, 0, 0]),
        Block::BYTES as u32,
        0,
        // One sample, which spans all 128 bits and the whole range of values.
        127 << 16,
        0,
        0,
        u32::MAX,
    ]
}

fn ktx2(block: Block, size: (usize, usize), premultiplied: bool, levels: &[Vec<u8>]) -> Vec<u8> {
    let descriptor = descriptor(block, premultiplied);
    let notes = key_value("KTXwriter", "Lissom");
    let descriptor_at = 80 + 24 * levels.len() as u32;
    let notes_at = descriptor_at + descriptor[0];
    let levels_at = (notes_at as usize + notes.len()).next_multiple_of(Block::BYTES);

    let (type_bytes, no_depth, no_layers, faces, no_supercompression) = (1, 0, 0, 1, 0);
    let format = VK_ASTC_4X4 + 2 * block.number() + 1;
    let mut file = KTX2_MAGIC.to_vec();
    push(&mut file, &[format, type_bytes, size.0 as u32, size.1 as u32]);
    push(&mut file, &[no_depth, no_layers, faces, levels.len() as u32, no_supercompression]);
    push(&mut file, &[descriptor_at, descriptor[0], notes_at, notes.len() as u32, 0, 0, 0, 0]);
    // The index starts with the largest level, but the data with the smallest.
    let mut start = levels_at + levels.iter().map(Vec::len).sum::<usize>();
    for level in levels {
        start -= level.len();
        let entry = [start, level.len(), level.len()];
        file.extend(entry.iter().flat_map(|&number| (number as u64).to_le_bytes()));
    }
    push(&mut file, &descriptor);
    file.extend(notes);
    file.resize(levels_at, 0);
    levels.iter().rev().for_each(|level| file.extend(level));
    file
}

impl<'a> Texture<'a> {
    /// Finds the full-size level in any of the containers.
    pub fn read(file: &'a [u8]) -> Result<Self, Fault> {
        let damaged = || Fault::damaged("it is not a whole ASTC, KTX or KTX2 file of 2D blocks");
        let Layout { size, block, srgb, levels } = Layout::read(file).ok_or_else(damaged)?;
        let [width, height] = size.map(|side| side as usize);
        let (header, blocks) = (&file[..levels[0].start], &file[levels[0].clone()]);
        let bottom_up = file.starts_with(KTX_MAGIC)
            && memchr::memmem::find(header, KTX_BOTTOM_UP.as_bytes()).is_some();
        Ok(Self { block: Block::ALL[block], width, height, srgb, bottom_up, blocks })
    }
}
