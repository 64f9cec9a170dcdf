//! The releases that a destination has had.

use lissom_format::release::{Error, HEAD_PATH, Head};
use rayon::prelude::*;

use super::record::{FOLDER, Record};
use crate::error::{Result, refuse};
use crate::store::Store;

/// One destination's releases.
#[derive(Debug)]
pub struct History {
    /// The destination's name.
    pub destination: String,
    /// Oldest first.
    pub records: Vec<Record>,
    /// The head that players get, whoever wrote it.
    pub(super) head: Option<bytes::Bytes>,
}

/// What became of a release.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum State {
    /// Players get it.
    Live,
    /// They did, and some may still be playing it.
    Retired,
    /// It was stopped before its head was written, or is being published now.
    Unfinished,
}

impl History {
    pub(super) fn read(store: &dyn Store) -> Result<Self> {
        // The head first: its record is older, so it is found even while another writer works.
        let head = store.get(HEAD_PATH)?;
        if head.as_ref().is_some_and(|head| Head::from_bytes(head, None) == Err(Error::TooNew)) {
            refuse!("A newer Lissom published to {store}. Upgrade Lissom.");
        }
        let is_record = |path: &str| {
            let name = path[FOLDER.len() + 1..].strip_suffix(".json");
            name.is_some_and(|number| number.parse::<u64>().is_ok())
        };
        let listed = store.list(FOLDER)?.into_par_iter().filter(|file| is_record(&file.path));
        let records = listed.filter_map(|file| Record::read(store, &file.path).transpose());
        let mut records: Vec<_> = records.collect::<Result<_>>()?;
        records.sort_by_key(|record| record.sequence);
        Ok(Self { destination: store.to_string(), records, head })
    }

    /// The release that players get, if Lissom published it here.
    pub fn live(&self) -> Option<&Record> {
        let head = self.head.as_ref()?;
        self.records.iter().rfind(|record| record.head_bytes() == *head)
    }

    /// Each release with what became of it, oldest first.
    pub fn states(&self) -> impl DoubleEndedIterator<Item = (&Record, State)> {
        let live = self.live().map(|live| live.sequence);
        self.records.iter().map(move |record| match self.successor(record) {
            _ if live == Some(record.sequence) => (record, State::Live),
            Some(_) => (record, State::Retired),
            None => (record, State::Unfinished),
        })
    }

    /// The last release that set out to replace this one.
    pub(super) fn successor(&self, record: &Record) -> Option<&Record> {
        self.records.iter().rfind(|later| later.replaces == Some(record.sequence))
    }
}
