//! Packs rectangles into few bins of little area. All lengths here are in blocks.
//!
//! Bins are first filled to the brim, which settles how many there are. Then the most wasteful ones
//! are repacked, alone or in pairs, into less area than they have. Effort is counted in shapes
//! placed, because a clock would make layouts differ from one run to the next.

mod repack;
mod skyline;
mod stock;

use std::cmp::Reverse;

use fastrand::Rng;

use self::{skyline::Taste, stock::Stock};
use super::cell::Lattice;

/// Shapes that the search may place for each item, and in all unless the set is very large.
const EFFORT_PER_ITEM: usize = 10_000;
const EFFORT_CAP: usize = 1_800_000;
/// What it may place for each item beyond that cap.
const LEAST_EFFORT_PER_ITEM: usize = 30;

/// A width and height, or a column and row.
pub type Size = [u32; 2];

/// A rectangle to place. At least one of its sizes is given, and each fits an empty bin.
#[derive(Clone, Copy)]
pub struct Item {
    pub upright: Option<Size>,
    pub turned: Option<Size>,
}

/// One of the two ways in which an item can lie.
#[derive(Clone, Copy)]
pub struct Shape {
    pub item: u32,
    pub size: Size,
    pub rotated: bool,
}

#[derive(Clone, Copy)]
pub struct Spot {
    pub shape: Shape,
    pub corner: Size,
}

#[derive(Clone, Default)]
pub struct Bin {
    pub size: Size,
    /// The area that its shapes cover.
    used: u64,
    pub spots: Vec<Spot>,
}

fn area([width, height]: Size) -> u64 {
    u64::from(width) * u64::from(height)
}

/// Ways to rank shapes, greatest first.
const RANKINGS: [fn(Size) -> (u64, u32); 5] = [
    |[width, height]| (height.into(), width),
    |size| (area(size), size[0]),
    |[width, height]| (width.into(), height),
    |[width, height]| ((width + height).into(), height),
    |[width, height]| (width.max(height).into(), width),
];

struct Packer<'a> {
    items: &'a [Item],
    lattice: Lattice<'a>,
    stock: Stock,
    random: Rng,
    effort_left: usize,
}

pub fn pack(items: &[Item], lattice: Lattice) -> Vec<Bin> {
    if items.is_empty() {
        return Vec::new();
    }
    let effort = (items.len() * EFFORT_PER_ITEM).min(EFFORT_CAP);
    let mut packer = Packer {
        items,
        lattice,
        stock: Stock::new(items.len(), lattice.capacity()),
        random: Rng::with_seed(0),
        effort_left: effort.max(items.len() * LEAST_EFFORT_PER_ITEM),
    };
    let mut bins = packer.fill_to_the_brim();
    let round_effort = packer.effort_left / (4 * bins.len());
    while packer.effort_left > 0 && items.len() > 1 {
        let first = packer.pick_wasteful(&bins);
        // The emptiest bin has room to take what spoils a full one.
        let emptiest = (0..bins.len()).min_by_key(|&index| bins[index].used);
        let second = emptiest
            .filter(|_| packer.random.bool())
            .unwrap_or_else(|| packer.pick_wasteful(&bins));
        let mut chosen = vec![bins.swap_remove(first.max(second))];
        if first != second {
            chosen.push(bins.swap_remove(first.min(second)));
        }
        bins.extend(packer.repack(chosen, round_effort));
    }
    bins.sort_by_key(|bin| Reverse(area(bin.size)));
    bins
}

impl Packer<'_> {
    /// The best of several packings in which each bin takes all that it can.
    fn fill_to_the_brim(&mut self) -> Vec<Bin> {
        let mut shapes = self.shapes(0..self.items.len() as u32);
        let mut packings = Vec::new();
        for ranking in RANKINGS {
            shapes.sort_by_key(|shape| Reverse(ranking(shape.size)));
            for level in [false, true] {
                self.restock(&shapes);
                let (mut bins, taste) = (Vec::new(), Taste { level, no_slivers: level });
                while !self.stock.is_empty() {
                    bins.push(skyline::fill(&mut self.stock, self.lattice.capacity(), taste));
                }
                packings.push(bins);
                packings.sort_by_key(|bins| (bins.len(), self.total_cost(bins)));
                packings.truncate(1);
            }
        }
        packings.swap_remove(0)
    }

    /// A bin's index, with chances in proportion to the area that it wastes.
    fn pick_wasteful(&mut self, bins: &[Bin]) -> usize {
        let waste = |bin: &Bin| 1 + area(bin.size) - bin.used;
        let mut ticket = self.random.u64(..bins.iter().map(waste).sum::<u64>());
        let wins = |bin| ticket.checked_sub(waste(bin)).map(|rest| ticket = rest).is_none();
        bins.iter().position(wins).unwrap_or(0)
    }

    fn shapes(&self, items: impl Iterator<Item = u32>) -> Vec<Shape> {
        let both = |item: u32| {
            let Item { upright, turned } = self.items[item as usize];
            let shape = |size: Option<Size>, rotated| Some(Shape { item, size: size?, rotated });
            [shape(upright, false), shape(turned.filter(|_| turned != upright), true)]
        };
        items.flat_map(both).flatten().collect()
    }

    fn restock(&mut self, shapes: &[Shape]) {
        self.effort_left = self.effort_left.saturating_sub(shapes.len());
        self.stock.refill(shapes);
    }

    /// A page's pixels, with a margin added so that of equal areas the squarest wins.
    fn cost(&self, size: Size) -> u64 {
        let margin = self.lattice.0.padding.min(self.lattice.max_side()) + 1;
        [0, 1]
            .map(|axis| (self.lattice.page_side(axis, size[axis]) + margin) as u64)
            .iter()
            .product()
    }

    fn total_cost(&self, bins: &[Bin]) -> u64 {
        bins.iter().map(|bin| self.cost(bin.size)).sum()
    }
}
