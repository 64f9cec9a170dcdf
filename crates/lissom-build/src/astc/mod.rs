//! ASTC textures, each at the largest block size that passes the judge. See `docs/astc.md`.

mod aim;
mod block;
mod codec;
mod container;
mod detail;
mod draft;
mod ledger;
mod preset;
mod search;
mod strain;
#[cfg(test)]
mod tests;

use std::fmt::Display;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

pub use self::block::Block;
use self::codec::Codec;
pub use self::container::Container;
use self::container::{Texture, level_sizes};
pub use self::preset::Preset;
use crate::Fault;
use crate::grid::Picture;
use crate::judge::{AlphaKind, Judge};
use crate::resize::resize;

/// What to make of an image.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Options {
    /// The quality setting. The score that a texture must reach is ten lower.
    pub quality: f32,
    /// The sizes to choose from, in any order. A single size must pass the judge like any other.
    pub blocks: Vec<Block>,
    /// The file format.
    pub container: Container,
    /// Whether to add every smaller level, down to 1×1. Only the full-size level is judged.
    pub mipmaps: bool,
    /// Whether rows are stored from the bottom. Only a KTX 1.1 file says so.
    pub bottom_up: bool,
}

impl Default for Options {
    fn default() -> Self {
        let blocks = Block::ALL.to_vec();
        Self {
            quality: 80.0,
            blocks,
            container: Container::default(),
            mipmaps: false,
            bottom_up: false,
        }
    }
}

/// A texture that passed the judge.
#[derive(Clone, Debug, PartialEq)]
pub struct Encoded {
    /// The whole file.
    pub bytes: Vec<u8>,
    /// The size chosen.
    pub block: Block,
    /// The number of levels, the full-size one included.
    pub levels: usize,
    /// The lowest score of any tile.
    pub score: f32,
    /// That for each sprite of a page, or for the one image.
    pub sprite_scores: Vec<f32>,
    /// The memory that all levels take on a GPU.
    pub gpu_bytes: usize,
}

/// Encodes the judge's source at the allowed size that passes and takes the least GPU memory.
///
/// Returns `None` if no size passes. The bytes do not depend on the number of threads.
pub fn encode(judge: &Judge, options: &Options) -> Option<Encoded> {
    let flipped = options.bottom_up.then(|| judge.source.clone().upside_down());
    let flipped = flipped.as_ref().map(|picture| Judge::new(picture, judge.alpha));
    let judge = flipped.as_ref().unwrap_or(judge);
    let found = search::smallest(judge, options)?;
    let size = (judge.source.width, judge.source.height);
    let mut levels = vec![found.blocks];
    if options.mipmaps {
        let mut level = None;
        for (width, height) in level_sizes(size).skip(1) {
            let smaller =
                resize(level.as_ref().unwrap_or(judge.source), width, height, judge.alpha);
            levels.push(draft::unjudged(
                &aim::Aim::new(&smaller, judge.alpha, [smaller.rect()]),
                found.codec,
                options.quality,
            ));
            level = Some(smaller);
        }
    }
    let (block, premultiplied) = (found.codec.block, judge.alpha == AlphaKind::Premultiplied);
    Some(Encoded {
        bytes: container::write(options, block, size, premultiplied, &levels),
        block,
        levels: levels.len(),
        score: found.finding.score,
        sprite_scores: found.finding.sprite_scores,
        gpu_bytes: levels.iter().map(Vec::len).sum(),
    })
}

/// The full-size level of an `.astc`, KTX or KTX2 file, as a GPU shows it.
pub fn decode(file: &[u8]) -> Result<Picture, Fault> {
    let Texture { block, width, height, srgb, bottom_up, blocks } = Texture::read(file)?;
    let codec = Codec { block, srgb, straight: false };
    let (block_width, block_height) = block.size();
    let mut picture = Picture::filled(width, height, [0; 4]);
    let bands = picture.cells.par_chunks_mut(width * block_height);
    bands.zip(blocks.par_chunks(block.gpu_bytes(width, 1))).for_each(|(band, codes)| {
        for (code, x) in codes.as_chunks().0.iter().zip((0..width).step_by(block_width)) {
            let (texels, shown) = (codec.decode(code), block_width.min(width - x));
            for (row, texels) in band.chunks_mut(width).zip(texels.chunks(block_width)) {
                row[x..][..shown].copy_from_slice(&texels[..shown]);
            }
        }
    });
    Ok(if bottom_up { picture.upside_down() } else { picture })
}

/// The choice that is written as `text`, or a message that lists them all.
fn named<T: Copy + Display>(what: &str, choices: &[T], text: &str) -> Result<T, String> {
    choices.iter().copied().find(|choice| choice.to_string() == text).ok_or_else(|| {
        let names: Vec<_> = choices.iter().map(T::to_string).collect();
        format!("`{text}` is not {what}. Choose from {}.", names.join(", "))
    })
}
