//! The choice of a block size.

use rayon::prelude::*;

use super::Options;
use super::codec::{Codec, Effort};
use crate::grid::Picture;
use crate::judge::{AlphaKind, Finding, Floor, Judge};

/// The full-size level of a texture that passed.
pub(super) struct Found {
    pub codec: Codec,
    pub blocks: Vec<u8>,
    pub finding: Finding,
}

pub(super) fn smallest(judge: &Judge, options: &Options) -> Option<Found> {
    let size = (judge.source.width, judge.source.height);
    let mut blocks = options.blocks.clone();
    blocks.sort_by_key(|block| (block.gpu_bytes(size.0, size.1), *block));
    blocks.into_iter().find_map(|block| {
        let straight = judge.alpha == AlphaKind::Straight;
        let codec = Codec { block, srgb: options.container.is_srgb(), straight };
        let blocks = unjudged(judge.source, judge.alpha, codec, options.quality);
        let file = options.container.write(block, size, false, std::slice::from_ref(&blocks));
        let floor = Floor::for_blocks(options.quality, block.size());
        let finding = judge.examine(&super::decode(&file).ok()?, floor);
        finding.passed.then_some(Found { codec, blocks, finding })
    })
}

pub(super) fn unjudged(picture: &Picture, _: AlphaKind, codec: Codec, _: f32) -> Vec<u8> {
    let (width, height) = codec.block.size();
    let rects: Vec<_> = picture.rect().blocks(width, height).collect();
    let code = |rect: &crate::grid::Rect| {
        let texels = std::array::from_fn(|i| {
            picture[(
                rect.x + (i % width).min(rect.width - 1),
                rect.y + (i / width).min(rect.height - 1),
            )]
        });
        codec.encode(&texels, Effort::Quick).0
    };
    rects.par_iter().flat_map_iter(code).collect()
}
