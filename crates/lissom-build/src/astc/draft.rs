//! A picture on its way to one block size: some blocks encoded, some of those more than once.

use std::hash::BuildHasher;

use rayon::prelude::*;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::aim::{Aim, gather};
use super::codec::{Code, Codec, Effort, Texels};
use super::strain::{Gauge, Site};
use crate::grid::{Picture, Rect};
use crate::judge::Floor;

/// Blocks that are in flight at once. It bounds memory, and the work done after a failure.
const BATCH: usize = 4096;
/// Fewer blocks than this are not worth another thread, which might need a context of its own.
const BLOCKS_PER_TASK: usize = 32;

/// The efforts spent in turn on a block that misses the window limit, each with the multiple of the
/// limit beyond which it is not worth trying. Repeats help because each starts from the last result.
const LADDER: [(Effort, f32); 5] = [
    (Effort::Careful, f32::INFINITY),
    (Effort::Thorough, 1.5),
    (Effort::Thorough, 1.2),
    (Effort::Thorough, 1.1),
    (Effort::Thorough, 1.05),
];

/// A way to encode a block again: an effort, and the feedback that [`Aim::again`] takes.
pub(super) type Retry = (Effort, f32);

/// Encodes a mipmap level, with more effort on the blocks that miss the window limit.
pub(super) fn unjudged(aim: &Aim, codec: Codec, quality: f32) -> Vec<u8> {
    let mut draft = Draft::new(aim, codec, quality);
    draft.encode(&Vec::from_iter(0..draft.codes.len()));
    draft.bytes()
}

/// Blocks are numbered row by row.
pub(super) struct Draft<'a> {
    pub codec: Codec,
    /// What a GPU shows for the blocks that are encoded.
    pub shown: Picture,
    /// Whether no other size is left to try. An image that fails at every size takes four times the
    /// memory or more, so the last is worth any effort.
    pub last_chance: bool,
    aim: &'a Aim<'a>,
    /// The largest RMS error that a block may have, in levels.
    limit: f32,
    codes: Vec<Option<Code>>,
    /// The first block encoded with each hash of pixels.
    originals: FxHashMap<u64, usize>,
}

/// An encoded block, with what it shows and its error.
struct Attempt {
    code: Code,
    shown: Texels,
    error: f32,
}

impl<'a> Draft<'a> {
    pub fn new(aim: &'a Aim<'a>, codec: Codec, quality: f32) -> Self {
        let limit = Floor::for_blocks(quality, codec.block.size()).safe_window_error();
        let (width, height) = (aim.picture.width, aim.picture.height);
        let codes = vec![None; codec.block.gpu_bytes(width, height) / size_of::<Code>()];
        let shown = Picture::filled(width, height, [0; 4]);
        Self {
            codec,
            shown,
            last_chance: false,
            aim,
            limit,
            codes,
            originals: FxHashMap::default(),
        }
    }

    /// The pixels of each block.
    pub fn rects(&self) -> impl Iterator<Item = Rect> + use<> {
        let (width, height) = self.codec.block.size();
        self.shown.rect().blocks(width, height)
    }

    /// The pixels of a block.
    pub fn rect(&self, index: usize) -> Rect {
        let (width, height) = self.codec.block.size();
        let columns = self.shown.width.div_ceil(width);
        let (x, y) = (index % columns * width, index / columns * height);
        Rect {
            x,
            y,
            width: width.min(self.shown.width - x),
            height: height.min(self.shown.height - y),
        }
    }

    /// The blocks that touch an area.
    pub fn touching(&self, area: Rect) -> impl Iterator<Item = usize> + use<> {
        let (width, height) = self.codec.block.size();
        let columns = self.shown.width.div_ceil(width);
        (area.y / height..area.rows().end.div_ceil(height)).flat_map(move |row| {
            (area.x / width..area.columns().end.div_ceil(width))
                .map(move |column| row * columns + column)
        })
    }

    /// What an encoded block shows.
    pub fn shown_at(&self, index: usize) -> Texels {
        gather(&self.shown, self.rect(index), self.codec.block)
    }

    /// Encodes those of the blocks that are not yet, and returns one that misses the limit, if any.
    pub fn encode(&mut self, indices: &[usize]) -> Option<usize> {
        let mut failed = None;
        for batch in indices.chunks(BATCH) {
            let (mut fresh, mut repeats) = (Vec::new(), Vec::new());
            for &index in batch.iter().filter(|&&index| self.codes[index].is_none()) {
                let hash = FxBuildHasher.hash_one(self.wanted(index).as_flattened());
                match self.originals.get(&hash) {
                    Some(&original) if self.alike(index, original) => {
                        repeats.push((index, original))
                    }
                    _ => {
                        self.originals.insert(hash, index);
                        fresh.push(index);
                    }
                }
            }
            let tasks = fresh.par_iter().with_min_len(BLOCKS_PER_TASK);
            let attempts: Vec<_> =
                tasks.map(|&index| self.within_limit(self.rect(index))).collect();
            for (index, attempt) in fresh.into_iter().zip(attempts) {
                self.keep(index, Some(attempt.code), &attempt.shown);
                failed = failed.or((attempt.error > self.limit).then_some(index));
            }
            for (index, original) in repeats {
                self.keep(index, self.codes[original], &self.shown_at(original));
            }
        }
        failed
    }

    /// Encodes blocks again, and keeps what is within the limit and has less strain.
    ///
    /// Returns the strain that each is left with.
    pub fn improve(
        &mut self,
        gauge: &Gauge,
        sites: &[Site],
        (effort, feedback): Retry,
    ) -> Vec<f32> {
        let better = |draft: &Self, site: Site| {
            let (rect, shown) = (draft.rect(site.index), draft.shown_at(site.index));
            let asked = draft.aim.again(rect, draft.codec.block, &shown, feedback);
            let attempt = draft.attempt(rect, &asked, effort);
            let [before, after] =
                [&shown, &attempt.shown].map(|shown| gauge.strain(draft, site, shown));
            if attempt.error <= draft.limit && after < before {
                (after, Some(attempt))
            } else {
                (before, None)
            }
        };
        let mut strains = Vec::with_capacity(sites.len());
        for batch in sites.chunks(BATCH) {
            let tasks = batch.par_iter().with_min_len(BLOCKS_PER_TASK);
            let results: Vec<_> = tasks.map(|&site| better(self, site)).collect();
            for (site, (strain, attempt)) in batch.iter().zip(results) {
                strains.push(strain);
                if let Some(attempt) = attempt {
                    self.keep(site.index, Some(attempt.code), &attempt.shown);
                }
            }
        }
        strains
    }

    /// The bytes of all blocks, which must have been encoded.
    pub fn bytes(&self) -> Vec<u8> {
        self.codes.iter().flat_map(|code| code.expect("every block is encoded")).collect()
    }

    fn wanted(&self, index: usize) -> Texels {
        gather(&self.aim.picture, self.rect(index), self.codec.block)
    }

    fn alike(&self, one: usize, other: usize) -> bool {
        let picture = &self.aim.picture;
        picture.rows_in(self.rect(one)).eq(picture.rows_in(self.rect(other)))
    }

    fn attempt(&self, rect: Rect, asked: &Texels, effort: Effort) -> Attempt {
        let (code, shown) = self.codec.encode(asked, effort);
        Attempt { code, shown, error: self.aim.window_error(rect, self.codec.block, &shown) }
    }

    /// Spends as little effort as gets a block within the limit, or as shows that none will.
    fn within_limit(&self, rect: Rect) -> Attempt {
        let mut best = self.attempt(rect, &self.aim.first(rect, self.codec.block), Effort::Quick);
        for (effort, reach) in LADDER {
            if best.error <= self.limit || (best.error > reach * self.limit && !self.last_chance) {
                break;
            }
            let asked = self.aim.again(rect, self.codec.block, &best.shown, 0.0);
            let next = self.attempt(rect, &asked, effort);
            if next.error < best.error {
                best = next;
            } else if effort == Effort::Thorough {
                break;
            }
        }
        best
    }

    fn keep(&mut self, index: usize, code: Option<Code>, shown: &Texels) {
        let rect = self.rect(index);
        self.codes[index] = code;
        for (y, row) in rect.rows().zip(shown.chunks(self.codec.block.size().0)) {
            self.shown.row_mut(y)[rect.columns()].copy_from_slice(&row[..rect.width]);
        }
    }
}
