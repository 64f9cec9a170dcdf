//! One machine's share of a build that is spread over several.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::fmt;
use std::str::FromStr;

use blake3::Hash;
use rustc_hash::FxHashSet;

const MAX_SHARDS: u32 = 1000;

/// One of a number of shares, counted from 1 and written as `2/8`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shard {
    number: u32,
    count: u32,
}

impl Shard {
    /// Its own among jobs, each given with its effort. The longest goes to the least busy shard
    /// first, and all reach the same answer without talking.
    pub(crate) fn share(self, jobs: impl Iterator<Item = (Hash, u64)>) -> FxHashSet<Hash> {
        let mut jobs: Vec<_> = jobs.collect();
        jobs.sort_by_key(|(key, effort)| (Reverse(*effort), *key.as_bytes()));
        // Or else the first shard would have the longest job of every stage.
        let turn = jobs.first().map_or(0, |(key, _)| u32::from(key.as_bytes()[0]));
        let mut loads: BinaryHeap<_> = (0..self.count).map(|place| Reverse((0, place))).collect();
        let is_own = |(_, effort): &(Hash, u64)| {
            let Reverse((load, place)) = &mut *loads.peek_mut().expect("one shard at least");
            *load += effort + 1;
            (*place + turn) % self.count + 1 == self.number
        };
        jobs.into_iter().filter(is_own).map(|(key, _)| key).collect()
    }
}

impl FromStr for Shard {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let numbers = text.split_once('/').and_then(|(number, count)| {
            Some(Self { number: number.trim().parse().ok()?, count: count.trim().parse().ok()? })
        });
        let is_valid = |it: &Self| (1..=it.count).contains(&it.number) && it.count <= MAX_SHARDS;
        numbers.filter(is_valid).ok_or_else(|| {
            format!("shards count from 1, as in 1/8 to 8/8, and number {MAX_SHARDS} at most")
        })
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}/{}", self.number, self.count)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_job_has_one_shard_and_loads_differ_by_a_job_at_most() {
        for seed in 0..50 {
            let mut random = fastrand::Rng::with_seed(seed);
            let jobs = (0..random.u8(..)).map(|job| (blake3::hash(&[job]), random.u64(..100)));
            let (mut jobs, count) = (jobs.collect::<Vec<_>>(), random.u32(1..10));
            let (mut taken, mut loads) = (FxHashSet::default(), Vec::new());
            for number in 1..=count {
                random.shuffle(&mut jobs);
                let share = Shard { number, count }.share(jobs.iter().copied());
                let own = jobs.iter().filter(|(key, _)| share.contains(key));
                loads.push(own.map(|(_, effort)| effort + 1).sum::<u64>());
                assert!(share.into_iter().all(|key| taken.insert(key)));
            }
            assert_eq!(taken.len(), jobs.len());
            assert!(loads.iter().max().unwrap() - loads.iter().min().unwrap() <= 100);
        }
    }
}
