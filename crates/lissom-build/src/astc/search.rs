//! The choice of a block size.
//!
//! Error is not monotone in block size, so no size is ruled out by another's result. Each is ruled
//! out by itself, as cheaply as can be: on its hardest blocks, then on the score that a sample
//! promises. Only a size that survives both is encoded in full and shown to the judge.

use std::cmp::Reverse;

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::aim::Aim;
use super::codec::{Codec, Effort};
use super::detail::Detail;
use super::draft::{Draft, Retry};
use super::ledger::Ledger;
use super::strain::Gauge;
use super::{Block, Options};
use crate::grid::Rect;
use crate::judge::{AlphaKind, Finding, Floor, Judge, terms};

/// How many of the places where other sizes failed are tried first.
const KNOWN_PROBES: usize = 3;
/// How many of the hardest blocks are tried next.
const HARD_PROBES: usize = 8;
/// A tile's sample takes one block in this many.
const SAMPLE_ONE_IN: usize = 40;
/// The fewest blocks in a full sample.
const MIN_SAMPLE: usize = 24;
/// Beyond this multiple of the allowed damage, a sample is not worth more effort.
const HOPELESS: f32 = 1.8;
/// How often one size may be mended and shown to the judge again.
const MENDINGS: usize = 3;
/// What is done in turn for a tile that scores too low, each with its patience: see [`Ledger::mend`].
const REMEDIES: [(Retry, f32); 4] = [
    ((Effort::Careful, 0.0), 1.12),
    ((Effort::Careful, 0.5), 1.05),
    ((Effort::Thorough, 0.3), 1.0),
    ((Effort::Thorough, 0.7), 1.0),
];
/// The same for a small tile.
const COLOUR_REMEDIES: [(Retry, f32); 4] = [
    ((Effort::Colourful, 0.0), 1.12),
    ((Effort::Colourful, 0.5), 1.05),
    ((Effort::Thorough, 0.3), 1.0),
    ((Effort::Colourful, 1.0), 1.0),
];

/// The full-size level of a texture that passed.
pub(super) struct Found {
    pub codec: Codec,
    pub blocks: Vec<u8>,
    pub finding: Finding,
}

/// Finds the size that passes the judge in the fewest bytes.
pub(super) fn smallest(judge: &Judge, options: &Options) -> Option<Found> {
    let (source, blend) = (judge.source, judge.alpha.blends()[0]);
    let mut blocks = options.blocks.clone();
    blocks.sort_by_key(|&block| (block.gpu_bytes(source.width, source.height), block));
    blocks.dedup();

    let aim = Aim::new(
        source,
        judge.alpha,
        judge.sprites().flat_map(|sprite| &sprite.cutout.pieces).map(|piece| piece.in_page()),
    );
    let (srgb, straight) = (options.container.is_srgb(), judge.alpha == AlphaKind::Straight);
    let draft = |block| Draft::new(&aim, Codec { block, srgb, straight }, options.quality);
    let tiles: Vec<_> = judge.tiles().collect();
    let gauges: Vec<_> = tiles.par_iter().map(|tile| Gauge::new(source, tile, blend)).collect();
    let mut search = Search {
        judge,
        quality: options.quality,
        allowed: terms::damage(Floor::for_blocks(options.quality, (4, 4)).safe_score()),
        detail: Detail::new(source, blend),
        gauges: &gauges,
        corrections: vec![1.0; gauges.len()],
        suspects: (0..gauges.len()).collect(),
        trouble: Vec::new(),
        doubts: Vec::new(),
    };

    let mut found = blocks.iter().find_map(|&block| {
        let mut draft = draft(block);
        draft.last_chance = Some(&block) == blocks.last();
        search.screen(&mut draft).then(|| search.complete(&mut draft))?
    });
    // The judge has corrected the estimates by now, and may have shown some to be too gloomy.
    while let Some(place) =
        search.doubts.iter().position(|doubt| doubt.estimate <= search.goal(doubt.tile))
    {
        let block = search.doubts.remove(place).block;
        if let Some(smaller) = search.complete(&mut draft(block)) {
            found = Some(smaller);
            search.doubts.truncate(place);
        }
    }
    found
}

/// A size that was set aside on one tile's estimated damage.
struct Doubt {
    block: Block,
    tile: usize,
    estimate: f32,
}

/// What is learnt about one picture, from one size to the next.
struct Search<'a> {
    judge: &'a Judge<'a>,
    quality: f32,
    /// The damage at which a tile's score meets the floor.
    allowed: f32,
    detail: Detail,
    /// One for each of the judge's tiles.
    gauges: &'a [Gauge<'a>],
    /// For each tile, the judge's last damage over the estimate of it.
    corrections: Vec<f32>,
    /// The tiles, those that lately ruled out a size first.
    suspects: Vec<usize>,
    /// The middles of the blocks that missed the window limit.
    trouble: Vec<Rect>,
    /// In order of GPU memory.
    doubts: Vec<Doubt>,
}

impl<'a> Search<'a> {
    /// The estimate at which a tile is expected to just pass.
    fn goal(&self, tile: usize) -> f32 {
        self.allowed / self.corrections[tile]
    }

    fn remedies(&self, tile: usize) -> [(Retry, f32); 4] {
        if self.gauges[tile].heeds_fine_colour { COLOUR_REMEDIES } else { REMEDIES }
    }

    /// Says whether a size is worth encoding in full, after encoding little of it.
    fn screen(&mut self, draft: &mut Draft) -> bool {
        let known =
            self.trouble.iter().rev().take(KNOWN_PROBES).flat_map(|&spot| draft.touching(spot));
        let probes: Vec<_> = known.chain(self.hardest(draft, HARD_PROBES)).collect();
        let judge = self.judge;
        if !probes.into_iter().all(|index| self.fits(draft, &[index]))
            || !judge.exact_areas().all(|area| {
                draft.encode(&Vec::from_iter(draft.touching(area)));
                judge.source.rows_in(area).eq(draft.shown.rows_in(area))
            })
        {
            return false;
        }
        if draft.last_chance {
            return true;
        }
        let failed =
            (0..self.suspects.len()).find(|&place| !self.sample(draft, self.suspects[place]));
        failed.inspect(|&place| self.suspects[..=place].rotate_right(1)).is_none()
    }

    /// The `count` blocks with the most detail per pixel, the hardest first.
    fn hardest(&self, draft: &Draft, count: usize) -> Vec<usize> {
        let hardness = |rect: Rect| Reverse(self.detail.within(rect) / rect.area() as u32);
        let mut blocks: Vec<_> = draft.rects().map(hardness).zip(0..).collect();
        if count < blocks.len() {
            blocks.select_nth_unstable(count);
            blocks.truncate(count);
        }
        blocks.sort_unstable();
        blocks.into_iter().map(|(_, index)| index).collect()
    }

    /// Encodes blocks, and says whether all are within the window limit.
    fn fits(&mut self, draft: &mut Draft, indices: &[usize]) -> bool {
        let Some(index) = draft.encode(indices) else { return true };
        let Rect { x, y, width, height } = draft.rect(index);
        self.trouble.push(Rect { x: x + width / 2, y: y + height / 2, width: 1, height: 1 });
        false
    }

    /// Encodes a growing sample of a tile, until it can say whether the score is in reach.
    fn sample(&mut self, draft: &mut Draft, tile: usize) -> bool {
        let sites = self.gauges[tile].sites(draft, &self.detail);
        let most = (sites.len() / SAMPLE_ONE_IN).max(MIN_SAMPLE).min(sites.len());
        let (mut ledger, goal) = (Ledger::new(&self.gauges[tile], &sites), self.goal(tile));
        let mut done = 0;
        while done < most {
            let turns = done..(2 * done).max(8).min(most);
            done = turns.end;
            let sample: Vec<_> = turns.map(|turn| sites[scatter(turn, sites.len())]).collect();
            if !self.fits(draft, &Vec::from_iter(sample.iter().map(|site| site.index))) {
                return false;
            }
            ledger.add(draft, &sample);

            // The smaller the sample, the wider the margin that a verdict needs.
            let margin = if done == most { 1.0 } else { 1.0 + 1.2 / (done as f32).sqrt() };
            let mut estimate = ledger.estimate();
            if estimate * margin * margin < goal {
                break;
            }
            if estimate < goal * margin * HOPELESS {
                estimate = ledger.mend(draft, self.remedies(tile)[0].0, goal * margin, 1.0);
            }
            if estimate > goal * margin {
                self.doubts.push(Doubt { block: draft.codec.block, tile, estimate });
                return false;
            }
        }
        true
    }

    /// Encodes every block, and works on the tiles that the judge fails while there is hope.
    fn complete(&mut self, draft: &mut Draft) -> Option<Found> {
        // Waves grow, so a failure wastes little and a long run is shared among threads.
        let order = self.hardest(draft, usize::MAX);
        let mut done = 0;
        while done < order.len() {
            let wave = &order[done..order.len().min(done + done / 2 + 1)];
            if !self.fits(draft, wave) {
                return None;
            }
            done += wave.len();
        }

        let floor = Floor::for_blocks(self.quality, draft.codec.block.size());
        for round in 0..=MENDINGS {
            let finding = self.judge.examine(&draft.shown, floor);
            let mut tiles: Vec<_> = finding.damage.iter().copied().enumerate().collect();
            if finding.passed {
                for (tile, damage) in tiles {
                    if round == 0 && self.doubts.iter().any(|doubt| doubt.tile == tile) {
                        self.correct(draft, tile, damage);
                    }
                }
                return Some(Found { codec: draft.codec, blocks: draft.bytes(), finding });
            }
            tiles.retain(|&(_, damage)| damage > self.allowed);
            // Duplicates share a place, and mending it twice on one finding would overshoot.
            let mut places = FxHashSet::default();
            tiles.retain(|&(tile, _)| places.insert(self.gauges[tile].corner()));
            tiles.sort_by(|one, other| other.1.total_cmp(&one.1));
            let mend = |(tile, damage)| self.mend(draft, tile, damage);
            if round == MENDINGS || tiles.is_empty() || !tiles.into_iter().all(mend) {
                break;
            }
        }
        None
    }

    /// Learns from the damage that the judge found in a tile, and returns the tile's ledger.
    fn correct(&mut self, draft: &Draft, tile: usize, damage: f32) -> Ledger<'a> {
        let sites = self.gauges[tile].sites(draft, &self.detail);
        let mut ledger = Ledger::new(&self.gauges[tile], &sites);
        ledger.add(draft, &sites);
        // A nearly perfect tile says little about a damaged one, hence the bounds.
        self.corrections[tile] = (damage / ledger.estimate().max(0.01)).clamp(0.4, 2.5);
        ledger
    }

    /// Works on a tile that failed with this damage, and says whether it may pass now.
    fn mend(&mut self, draft: &mut Draft, tile: usize, damage: f32) -> bool {
        let mut ledger = self.correct(draft, tile, damage);
        let just_passing = ledger.estimate() * self.allowed / damage;
        // Aiming a little low usually saves another round with the judge.
        let goal = 0.98 * just_passing;
        for (retry, patience) in self.remedies(tile) {
            let patience = if draft.last_chance { patience + 0.3 } else { patience };
            let prospect = ledger.mend(draft, retry, goal, patience);
            if prospect <= goal || prospect > goal * patience {
                break;
            }
        }
        ledger.estimate() <= just_passing * if draft.last_chance { 1.3 } else { 1.02 }
    }
}

/// A place among `count` for each turn. Multiples of the golden ratio spread evenly at any length.
fn scatter(turn: usize, count: usize) -> usize {
    ((u64::from((turn as u32 + 1).wrapping_mul(0x9E37_79B9)) * count as u64) >> 32) as usize
}
