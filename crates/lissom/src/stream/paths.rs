//! Finds a release's files by path. The paths stay in the index's bytes, so a launch copies none.

use std::hash::BuildHasher;

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

use super::Bytes;
use super::slot::SlotId;

pub(super) struct Paths {
    index: Bytes,
    table: HashTable<Entry>,
}

/// Where a path lies in the index, and what it names.
struct Entry {
    start: u32,
    end: u32,
    slot: u32,
}

impl Entry {
    fn path<'a>(&self, index: &'a [u8]) -> &'a [u8] {
        &index[self.start as usize..self.end as usize]
    }
}

impl Paths {
    pub fn new(index: Bytes, count: usize) -> Self {
        Self { index, table: HashTable::with_capacity(count) }
    }

    /// Takes a path that is borrowed from the index.
    pub fn insert(&mut self, path: &str, slot: SlotId) {
        let (index, path) = (&self.index, path.as_bytes());
        let start = (path.as_ptr().addr() - index.as_ptr().addr()) as u32;
        let entry = Entry { start, end: start + path.len() as u32, slot: slot as u32 };
        let rehash = |entry: &Entry| hash(entry.path(index));
        self.table.entry(hash(path), |other| other.path(index) == path, rehash).insert(entry);
    }

    pub fn find(&self, path: &str) -> Option<SlotId> {
        let path = path.as_bytes();
        let entry = self.table.find(hash(path), |entry| entry.path(&self.index) == path)?;
        Some(entry.slot as SlotId)
    }
}

fn hash(path: &[u8]) -> u64 {
    FxBuildHasher.hash_one(path)
}
