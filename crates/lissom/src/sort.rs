//! Keeps items in drawing order from one frame to the next.
//!
//! Little changes between frames, so an insertion sort of the last order is nearly free. It works
//! under a budget, and hands over to a radix sort when the order has been upset. Newcomers are
//! sorted apart and merged in, so a camera jump costs no more than sorting afresh.

use crate::bits::Bits;

/// How far, on average, the insertion sort may carry each item before it gives up.
const SHIFTS_PER_ITEM: usize = 8;
/// So many shifts cost no more than a radix sort of nothing.
const LEAST_SHIFTS: usize = 2048;

/// An item's place in the order: lower ranks are drawn first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Rank(pub(crate) u64);

impl Rank {
    /// Orders by `depth`, and equal depths by `tie`.
    #[inline(always)]
    pub fn new(depth: f32, tie: u32) -> Self {
        // Adding zero makes -0 equal to 0. Flipping these bits makes floats order as integers.
        let bits = (depth + 0.0).to_bits();
        let ordered = bits ^ ((bits as i32 >> 31) as u32 | 1 << 31);
        Self(u64::from(ordered) << 32 | u64::from(tie))
    }
}

/// An item and its rank.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Entry {
    /// Its rank at the last update.
    pub rank: Rank,
    /// Its number.
    pub item: u32,
}

/// Numbered items, sorted by rank. Equal ranks keep the order that they had.
#[derive(Clone, Debug, Default)]
pub struct DepthOrder {
    /// The sorted entries, and after them the newcomers.
    entries: Vec<Entry>,
    sorted: usize,
    members: Bits,
    scratch: Vec<Entry>,
    steps: usize,
}

impl DepthOrder {
    /// The items as of the last update, first drawn first.
    pub fn entries(&self) -> &[Entry] {
        &self.entries[..self.sorted]
    }

    /// Whether an item is in the order, or will join it at the next update.
    #[inline(always)]
    pub fn contains(&self, item: u32) -> bool {
        self.members.contains(item as usize)
    }

    /// The members among the 32 items from `32 × index` on, a bit each.
    #[inline(always)]
    pub(crate) fn member_word(&self, index: usize) -> u32 {
        self.members.words[index]
    }

    /// Makes room for the items below `end`, so that no later call allocates for them.
    pub fn reserve(&mut self, end: usize) {
        self.members.reserve(end);
        self.entries.reserve(end.saturating_sub(self.entries.len()));
        self.scratch.reserve(end.saturating_sub(self.scratch.len()));
    }

    /// Has an item join at the next update, unless it is there already.
    pub fn insert(&mut self, item: u32) {
        if !self.contains(item) {
            self.members.reserve(item as usize + 1);
            self.members.insert(item as usize);
            self.entries.push(Entry { rank: Rank::default(), item });
        }
    }

    /// Ranks every item anew, drops those that get no rank, and sorts the rest.
    /// Returns whether the items or their order may have changed.
    #[inline]
    pub fn update(&mut self, mut rank: impl FnMut(u32) -> Option<Rank>) -> bool {
        let (mut kept, mut kept_sorted) = (0, 0);
        let entries = self.entries.as_mut_slice();
        for index in 0..entries.len() {
            let item = entries[index].item;
            match rank(item) {
                Some(rank) => {
                    entries[kept] = Entry { rank, item };
                    kept += 1;
                    kept_sorted += usize::from(index < self.sorted);
                }
                None => self.members.remove(item as usize),
            }
        }
        self.entries.truncate(kept);
        self.sort(kept_sorted);
        std::mem::replace(&mut self.sorted, kept) != kept || kept_sorted != kept || self.steps > 0
    }

    /// How many times the last update copied an entry to sort it: a cost that repeats exactly.
    pub fn steps(&self) -> usize {
        self.steps
    }

    fn sort(&mut self, first_newcomer: usize) {
        let (old, new) = self.entries.split_at_mut(first_newcomer);
        self.steps = sort(old, &mut self.scratch) + sort(new, &mut self.scratch);
        self.steps += merge(&mut self.entries, first_newcomer, &mut self.scratch);
    }
}

/// Sorts stably, and returns the steps taken. It is the runtime's one sort, since the standard
/// library's allocates on each call, and is ten times the code.
pub(crate) fn sort(entries: &mut [Entry], scratch: &mut Vec<Entry>) -> usize {
    let mut steps = 0;
    // Few depths tie, so those are sorted alone first.
    for bits in [u64::MAX << 32, u64::MAX] {
        match insertion_sort(entries) {
            Ok(shifts) => return steps + shifts,
            Err(shifts) => steps += shifts + radix_sort(entries, bits, scratch),
        }
    }
    steps
}

/// Gives the shifts that it made, as an error if it gave up.
fn insertion_sort(entries: &mut [Entry]) -> Result<usize, usize> {
    let mut shifts = 0;
    for next in 1..entries.len() {
        let entry = entries[next];
        if entries[next - 1].rank <= entry.rank {
            continue;
        }
        let mut hole = next;
        while hole > 0 && entries[hole - 1].rank > entry.rank {
            entries[hole] = entries[hole - 1];
            hole -= 1;
        }
        entries[hole] = entry;
        shifts += next - hole;
        if shifts > SHIFTS_PER_ITEM * next + entries.len().max(LEAST_SHIFTS) {
            return Err(shifts);
        }
    }
    Ok(shifts)
}

/// Sorts by each byte of `bits` in which ranks differ, from the lowest, and returns the steps taken.
fn radix_sort(entries: &mut [Entry], bits: u64, scratch: &mut Vec<Entry>) -> usize {
    let first = entries[0].rank.0;
    let differing = bits & entries.iter().fold(0, |all, entry| all | entry.rank.0 ^ first);
    scratch.clear();
    scratch.extend_from_slice(entries);
    let (mut from, mut to, mut passes) = (&mut *entries, scratch.as_mut_slice(), 0);
    for shift in (0..8).map(|byte| 8 * byte).filter(|shift| differing >> shift & 255 != 0) {
        let digit = |entry: &Entry| usize::from((entry.rank.0 >> shift) as u8);
        let (mut places, mut start) = ([0; 256], 0);
        from.iter().for_each(|entry| places[digit(entry)] += 1);
        places.iter_mut().for_each(|place| start += std::mem::replace(place, start));
        for entry in &*from {
            to[places[digit(entry)]] = *entry;
            places[digit(entry)] += 1;
        }
        (from, to, passes) = (to, from, passes + 1);
    }
    if passes % 2 == 1 {
        to.copy_from_slice(from);
    }
    passes * entries.len()
}

/// Merges the sorted runs on either side of `middle`, from the back, and returns the steps taken.
fn merge(entries: &mut [Entry], middle: usize, scratch: &mut Vec<Entry>) -> usize {
    scratch.clear();
    scratch.extend_from_slice(&entries[middle..]);
    let (mut left, mut hole) = (middle, entries.len());
    for &entry in scratch.iter().rev() {
        while left > 0 && entries[left - 1].rank > entry.rank {
            (left, hole) = (left - 1, hole - 1);
            entries[hole] = entries[left];
        }
        hole -= 1;
        entries[hole] = entry;
    }
    entries.len() - hole
}
