//! Files in the order of fetching.

use super::catalog::Catalog;
use super::slot::SlotId;

/// Files are ranked by size in runs of up to this many, which one request can fetch.
const RUN_FILES: usize = 8;

#[derive(Default)]
pub(super) struct Lane {
    pub slots: Vec<SlotId>,
    /// For each position that has been passed over: how far on the next one worth a look is.
    skips: Vec<u32>,
}

impl Lane {
    /// The first position from `from` on whose file is wanted, or else the end.
    ///
    /// A file that is not wanted once is never asked about again, so a whole download looks at each
    /// about once. If one is then evicted, only need brings it back.
    pub fn seek(&mut self, from: usize, is_wanted: &dyn Fn(SlotId) -> bool) -> usize {
        self.skips.resize(self.slots.len(), 0);
        let mut found = from;
        while found < self.slots.len() && (self.skips[found] > 0 || !is_wanted(self.slots[found])) {
            found += self.skips[found].max(1) as usize;
        }
        let mut passed = from;
        while passed < found {
            passed +=
                std::mem::replace(&mut self.skips[passed], (found - passed) as u32).max(1) as usize;
        }
        found
    }

    /// Has every file asked about again.
    pub fn reopen(&mut self) {
        self.skips.clear();
    }
}

/// Files with the smallest first. A file that is missing costs a round trip however small it is, so
/// those spare the most waiting for their bytes.
#[derive(Default)]
pub(super) struct BySize {
    pub lane: Lane,
    /// For each position: the mean size in its run.
    mean_bytes: Vec<u32>,
}

impl BySize {
    pub fn new(slots: &[SlotId], catalog: &Catalog) -> Self {
        let parcel =
            |id: &SlotId| catalog.slots[*id].member.map(|at| catalog.members[at as usize].parcel);
        let packs = slots.chunk_by(|one, next| parcel(one) == parcel(next));
        let runs: Vec<_> = packs.flat_map(|pack| pack.chunks(RUN_FILES)).collect();
        let key = |(run, at): (&&[SlotId], u64)| {
            let sizes = run.iter().map(|id| u64::from(catalog.slots[*id].content.stored_bytes()));
            (sizes.sum::<u64>() / run.len() as u64) << 32 | at
        };
        let mut keys: Vec<_> = runs.iter().zip(0..).map(key).collect();
        keys.sort_unstable();
        let mut sorted = Self::default();
        for key in keys {
            sorted.lane.slots.extend(runs[key as u32 as usize]);
            sorted.mean_bytes.resize(sorted.lane.slots.len(), (key >> 32) as u32);
        }
        sorted
    }

    /// The position from which files are larger than this.
    pub fn end_of(&self, most_bytes: u64) -> usize {
        self.mean_bytes.partition_point(|bytes| u64::from(*bytes) <= most_bytes)
    }
}
