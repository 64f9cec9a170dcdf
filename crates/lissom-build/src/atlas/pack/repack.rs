//! Searches for a way to put the items of one or two bins into less area.
//!
//! Every attempt is given bins that are smaller than the best so far, and is scored by the area
//! that it leaves out. That score falls gradually where the area of a complete packing would not.

use std::cmp::Reverse;

use super::{
    Bin, Packer, RANKINGS, Shape, Size, area,
    skyline::{self, Taste},
};

/// Attempts from one fresh start to the next.
const ATTEMPTS_PER_START: usize = 1000;

/// All that decides a packing.
#[derive(Clone)]
struct Recipe {
    order: Vec<Shape>,
    taste: Taste,
    /// The limit of the first bin, if there are two.
    first_limit: Option<Size>,
    /// The last bin's height is what the area to beat leaves for it.
    last_width: u32,
}

impl Packer<'_> {
    /// Bins that hold the same items and cost no more.
    pub(super) fn repack(&mut self, mut best: Vec<Bin>, effort: usize) -> Vec<Bin> {
        let shapes =
            self.shapes(best.iter().flat_map(|bin| &bin.spots).map(|spot| spot.shape.item));
        let orders = RANKINGS.map(|ranking| {
            let mut order = shapes.clone();
            order.sort_by_key(|shape| Reverse(ranking(shape.size)));
            order
        });
        let attempts = (effort / shapes.len()).max(4);
        let fresh_attempts = attempts.min(ATTEMPTS_PER_START) / 2;
        let mut closest: Option<(Recipe, Vec<Shape>, u64)> = None;
        for attempt in (0..attempts).map(|attempt| attempt % ATTEMPTS_PER_START) {
            if attempt == 0 {
                closest = None;
            }
            let recipe = match &closest {
                Some((recipe, left_out, _)) if attempt >= fresh_attempts => {
                    self.vary(recipe, left_out)
                }
                _ => self.fresh_recipe(&orders, &best),
            };
            let mut left_out = self.attempt(&recipe, &mut best);
            while left_out.is_empty() {
                // The bar has risen, so the old scores mean nothing.
                closest = None;
                left_out = self.attempt(&recipe, &mut best);
            }
            let score = left_out.iter().map(|shape| area(shape.size)).sum();
            if closest.as_ref().is_none_or(|&(_, _, least)| score <= least) {
                closest = Some((recipe, left_out, score));
            }
        }
        best
    }

    /// Follows a recipe, and replaces `best` if all fits. Returns a shape of each item that did not.
    fn attempt(&mut self, recipe: &Recipe, best: &mut Vec<Bin>) -> Vec<Shape> {
        self.restock(&recipe.order);
        let to_beat = self.total_cost(best);
        let mut bins = Vec::new();
        if let Some(limit) = recipe.first_limit.filter(|_| best.len() > 1) {
            bins.push(skyline::fill(&mut self.stock, limit, recipe.taste));
        }
        let spent = self.total_cost(&bins);
        if spent >= to_beat {
            return recipe.order.clone();
        }
        let height = self.tallest_below(recipe.last_width, to_beat - spent);
        bins.push(skyline::fill(&mut self.stock, [recipe.last_width, height], recipe.taste));
        if self.stock.is_empty() {
            bins.retain(|bin| !bin.spots.is_empty());
            *best = bins;
        }
        self.stock.drain()
    }

    /// The greatest height at which a bin of this width costs less than `cost`, or 0.
    fn tallest_below(&self, width: u32, cost: u64) -> u32 {
        let (mut fits, mut too_tall) = (0, self.lattice.capacity()[1] + 1);
        while too_tall - fits > 1 {
            let height = fits.midpoint(too_tall);
            *if self.cost([width, height]) < cost { &mut fits } else { &mut too_tall } = height;
        }
        fits
    }

    fn fresh_recipe(&mut self, orders: &[Vec<Shape>], best: &[Bin]) -> Recipe {
        let order = orders[self.below(orders.len())].clone();
        let taste = Taste { level: self.random.bool(), no_slivers: self.random.bool() };
        let capacity = self.lattice.capacity();
        let mut used: u64 = best.iter().map(|bin| bin.used).sum();
        let first_limit = (best.len() > 1).then(|| {
            // What the last bin cannot hold must go into the first.
            let least_area = used.saturating_sub(area(capacity)).max(used / 2);
            let width = self.side(0, least_area / u64::from(capacity[1]), &order);
            let height = self.side(1, least_area / u64::from(width), &order);
            used = used.saturating_sub(area([width, height]));
            [width, height]
        });
        let last_width =
            self.side(0, (used / u64::from(capacity[1])).max(used.isqrt() / 3), &order);
        Recipe { order, taste, first_limit, last_width }
    }

    /// A random length for a bin's side, from `least` up. Often it is one that shapes fill exactly.
    fn side(&mut self, axis: usize, least: u64, order: &[Shape]) -> u32 {
        let most = self.lattice.capacity()[axis];
        let least = least.clamp(1, most.into()) as u32;
        // The lesser of two draws favours short sides, among which a block makes more difference.
        let mut length = self.random.u32(least..=most).min(self.random.u32(least..=most));
        if self.random.u8(..8) == 0 {
            length = most;
        } else if self.random.bool() {
            let sums = order.iter().scan(0, |sum, shape| {
                *sum += shape.size[axis];
                Some(*sum).filter(|&sum| sum <= most)
            });
            length = sums.min_by_key(|sum| sum.abs_diff(length)).unwrap_or(length);
        }
        self.lattice.blocks_within(axis, self.lattice.page_side(axis, length)).clamp(1, most)
    }

    /// A recipe with one small change. Moving up what was left out is the likeliest to help.
    fn vary(&mut self, recipe: &Recipe, left_out: &[Shape]) -> Recipe {
        let mut recipe = recipe.clone();
        let count = recipe.order.len();
        if self.random.u8(..3) == 0 {
            let item = left_out[self.below(left_out.len())].item;
            let from = recipe.order.iter().position(|shape| shape.item == item).unwrap_or(0);
            recipe.order[self.below(from + 1)..=from].rotate_right(1);
        } else {
            recipe.order.swap(self.below(count), self.below(count));
        }
        recipe
    }

    /// A random index that is the same on 32-bit and 64-bit machines.
    fn below(&mut self, count: usize) -> usize {
        self.random.u32(..count as u32) as usize
    }
}
