//! The cells that a search has yet to expand, the most promising first.

use std::cmp::{Ordering, Reverse};
use std::collections::BinaryHeap;

use glam::IVec2;
use radix_heap::RadixHeapMap;

/// A binary heap is the quicker until it outgrows the cache. A radix heap only passes over lists.
const LONGEST_HEAP: usize = 8192;

/// A cell to expand, ordered by the least that a route through it can cost.
#[derive(Clone, Copy)]
struct Open {
    total: u64,
    cell: IVec2,
}

impl Ord for Open {
    #[inline(always)]
    fn cmp(&self, other: &Self) -> Ordering {
        self.total.cmp(&other.total)
    }
}

impl PartialOrd for Open {
    #[inline(always)]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Open {
    fn eq(&self, other: &Self) -> bool {
        self.total == other.total
    }
}

impl Eq for Open {}

#[derive(Default)]
pub(super) struct Front {
    /// That of the last cell taken. No later one's is less.
    total: u64,
    /// Cells that tie with that one. They need no heap, and the deepest goes first.
    ties: Vec<IVec2>,
    /// Only one of these two has any.
    few: BinaryHeap<Reverse<Open>>,
    many: RadixHeapMap<Reverse<u64>, IVec2>,
}

impl Front {
    pub fn clear(&mut self) {
        self.total = 0;
        self.ties.clear();
        self.few.clear();
        if self.many.top().is_some() || !self.many.is_empty() {
            self.many.clear();
        }
    }

    /// `total` is the least that a route through the cell can cost.
    #[inline(always)]
    pub fn push(&mut self, total: u64, cell: IVec2) {
        if total <= self.total {
            self.ties.push(cell);
        } else if self.many.is_empty() && self.few.len() < LONGEST_HEAP {
            self.few.push(Reverse(Open { total, cell }));
        } else {
            self.push_to_many(Open { total, cell });
        }
    }

    #[inline(never)]
    fn push_to_many(&mut self, open: Open) {
        for Reverse(Open { total, cell }) in self.few.drain() {
            self.many.push(Reverse(total), cell);
        }
        self.many.push(Reverse(open.total), open.cell);
    }

    #[inline(always)]
    pub fn pop(&mut self) -> Option<IVec2> {
        self.ties.pop().or_else(|| {
            let few = self.few.pop().map(|Reverse(open)| (Reverse(open.total), open.cell));
            let (Reverse(total), cell) = few.or_else(|| self.many.pop())?;
            self.total = total;
            Some(cell)
        })
    }
}

#[test]
fn cells_come_in_order_as_the_front_swells_and_shrinks() {
    let (mut front, mut plain) = (Front::default(), BinaryHeap::new());
    let (mut rng, mut total) = (fastrand::Rng::with_seed(1), 0);
    for most_pushes in [4, 1, 4, 0] {
        for _ in 0..2 * LONGEST_HEAP {
            for _ in 0..rng.u8(..=most_pushes) + u8::from(plain.is_empty()) {
                let later = total + rng.i32(0..5000);
                front.push(later as u64, IVec2::splat(later));
                plain.push(Reverse(later));
            }
            total = plain.pop().unwrap().0;
            assert_eq!(front.pop(), Some(IVec2::splat(total)));
        }
    }
}
