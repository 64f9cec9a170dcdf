//! Chooses a palette, and with it its size.
//!
//! Clusters of sampled pixels are split for as long as the error saved is worth more than the bits
//! added, then polished by a round of entropy-constrained k-means (Chou, Lookabaugh and Gray, 1989).

use std::ops::Range;

use fearless_simd::{f32x8, prelude::*};

use super::Task;
use super::look::{Aim, Centroid, Look};
use super::palette::{self, Cheapest, Entry, Palette};
use super::prices::Prices;
use super::roles::Role;
use crate::grid::Rgba;
use crate::simd::{lanes, simd, widest};

/// What an entry takes in the file, with its code.
const ENTRY_BITS: f32 = 36.0;
/// Most pixels are copied, and so never pay their index's entropy. These are the shares that count.
const SPLIT_ENTROPY_SHARE: f32 = 0.9;
const CHOICE_ENTROPY_SHARE: f32 = 0.42;

/// A pixel that stands for `count` like it.
#[derive(Clone, Copy)]
pub(super) struct Sample {
    /// With the weight of all of them.
    aim: Aim,
    count: f32,
    colour: Rgba,
    role: Role,
}

/// Picks pixels from every coarse bin of colour, so that a rare colour is never missed.
pub(super) fn pick_samples(task: &Task) -> Vec<(u32, f32)> {
    let (pixels, roles) = (&task.source.cells, &task.roles.grid.cells);
    let free = || (0..pixels.len()).filter(|&index| roles[index].is_free());
    let bin = |index: usize| {
        let [red, green, blue, alpha] = pixels[index].map(usize::from);
        let alpha = alpha.div_ceil(51) + usize::from(alpha == 255);
        red >> 5 | green >> 4 << 3 | blue >> 5 << 7 | alpha << 10
    };
    let mut counts = vec![0u32; 1 << 13];
    free().for_each(|index| counts[bin(index)] += 1);
    let total: u32 = counts.iter().sum();
    // An odd stride does not keep to the same columns.
    let stride = (total / 12_000).clamp(2, 15).max(total / 100_000) | 1;

    let mut countdown = vec![0u32; counts.len()];
    let pick = |index: usize| {
        let (countdown, count) = (&mut countdown[bin(index)], counts[bin(index)]);
        let due = *countdown == 0;
        *countdown = if due { stride - 1 } else { *countdown - 1 };
        due.then(|| (index as u32, count as f32 / count.div_ceil(stride) as f32))
    };
    free().filter_map(pick).collect()
}

/// Adds to `fixed`, up to `limit` entries in all.
pub(super) fn design(
    task: &Task,
    prices: &Prices,
    picks: &[(u32, f32)],
    fixed: &[Entry],
    limit: usize,
) -> Vec<Entry> {
    let source = &*task.source;
    let sample = |&(index, count): &(u32, f32)| {
        let index = index as usize;
        let cell = task.cell(index % source.width, index / source.width);
        let (colour, borrowed) = (source.cells[index], task.borrowed_alpha.cells[index]);
        let weight = prices.weight(prices.cells[cell].shared, prices.gains[cell], borrowed);
        let aim = Aim { look: task.eye.look(colour), weight: weight.map(|weight| weight * count) };
        Sample { aim, count, colour, role: task.roles.grid.cells[index] }
    };
    let mut samples: Vec<_> = picks.iter().map(sample).collect();
    samples.sort_by_key(|sample| sample.role);

    let mut clusters = Vec::new();
    for role in Role::FREE {
        let range = samples.partition_point(|sample| sample.role < role)
            ..samples.partition_point(|sample| sample.role <= role);
        if !range.is_empty() {
            clusters.push(widest!(cluster(&mut samples, range)));
        }
    }
    while fixed.len() + clusters.len() < limit {
        let best = (0..clusters.len())
            .max_by(|&a, &b| clusters[a].profit_bits.total_cmp(&clusters[b].profit_bits));
        let Some(best) = best.filter(|&best| clusters[best].profit_bits > 0.0) else { break };
        let Cluster { range, cut, .. } = clusters.swap_remove(best);
        clusters.extend(
            [range.start..cut, cut..range.end].map(|half| widest!(cluster(&mut samples, half))),
        );
    }

    let entry = |cluster: &Cluster| {
        let members = &samples[cluster.range.clone()];
        let nearest = members
            .iter()
            .min_by(|a, b| cluster.aim.cost(&a.aim.look).total_cmp(&cluster.aim.cost(&b.aim.look)));
        let nearest = nearest.expect("clusters are never empty");
        let entry = Entry {
            colour: nearest.colour,
            role: nearest.role,
            literals: members.iter().map(|sample| sample.count).sum(),
        };
        Entry { colour: palette::fit(task, entry, &cluster.aim), ..entry }
    };
    let palette =
        Palette::new(task, fixed.iter().copied().chain(clusters.iter().map(entry)).collect());
    let served = widest!(assign(&palette, &samples));
    let polished = |(entry, (centroid, count)): (Entry, (Centroid, f32))| {
        let moves = entry.role.is_free() && count > 0.0;
        let colour = if moves { palette::fit(task, entry, &centroid.aim()) } else { entry.colour };
        Entry { colour, literals: count, ..entry }
    };
    palette.entries.into_iter().zip(served).map(polished).collect()
}

/// Samples that lie together, already ordered for their best split.
struct Cluster {
    range: Range<usize>,
    aim: Aim,
    cut: usize,
    profit_bits: f32,
}

#[inline(always)]
fn centre(samples: &[Sample]) -> Aim {
    let mut centroid = Centroid::default();
    samples.iter().for_each(|sample| centroid.add(&sample.aim));
    centroid.aim()
}

#[inline(always)]
fn partition(samples: &mut [Sample], goes_first: impl Fn(&Sample) -> bool) -> usize {
    let mut cut = 0;
    for index in 0..samples.len() {
        let first = goes_first(&samples[index]);
        samples.swap(cut, index);
        cut += usize::from(first);
    }
    cut
}

#[simd]
fn cluster<S: Simd>(_: S, all: &mut [Sample], range: Range<usize>) -> Cluster {
    let samples = &mut all[range.clone()];
    let aim = centre(samples);
    let mut spread: Look = [0.0; 8];
    for Sample { aim: Aim { look, weight }, .. } in &*samples {
        spread = lanes(|lane| spread[lane] + weight[lane] * (look[lane] - aim.look[lane]).powi(2));
    }
    let widest = (0..8).max_by(|&a, &b| spread[a].total_cmp(&spread[b])).unwrap_or(0);
    let cut = partition(samples, |sample| sample.aim.look[widest] < aim.look[widest]);
    // One step of 2-means turns the cut towards the cluster's real axis.
    let (low, high) = (centre(&samples[..cut]), centre(&samples[cut..]));
    let cut = partition(samples, |sample| sample.aim.cost(&low.look) < sample.aim.cost(&high.look));

    let halves = [&samples[..cut], &samples[cut..]];
    let counts = halves.map(|half| half.iter().map(|sample| sample.count).sum::<f32>());
    let saved: f32 = halves.iter().map(|half| centre(half).cost(&aim.look)).sum();
    let entropy: f32 =
        counts.iter().map(|count| count * ((counts[0] + counts[1]) / count).log2()).sum();
    let profit_bits = saved - SPLIT_ENTROPY_SHARE * entropy - ENTRY_BITS;
    let profit_bits = if counts.contains(&0.0) { 0.0 } else { profit_bits };
    Cluster { cut: range.start + cut, range, aim, profit_bits }
}

/// The centre and the number of the pixels that prefer each entry.
#[simd]
fn assign<S: Simd>(simd: S, palette: &Palette, samples: &[Sample]) -> Vec<(Centroid, f32)> {
    let total: f32 = samples.iter().map(|sample| sample.count).sum();
    let mut bits = [0.0; palette::MAX_ENTRIES];
    for (bits, entry) in bits.iter_mut().zip(&palette.entries) {
        *bits = CHOICE_ENTROPY_SHARE * (total / entry.literals.max(1.0)).log2().max(0.0);
    }
    let mut served = vec![(Centroid::default(), 0.0); palette.entries.len()];
    for sample in samples {
        let mut cheapest = Cheapest::new(simd, 0);
        for (octet, bits) in palette.octets.iter().zip(bits.as_chunks::<8>().0) {
            let costs = octet.costs::<S, 7>(simd, &sample.aim, sample.role);
            cheapest.offer(f32x8::load_array_ref(simd, bits).mul_add(sample.count, costs));
        }
        let (centroid, count) = &mut served[cheapest.best().1];
        centroid.add(&sample.aim);
        *count += sample.count;
    }
    served
}
