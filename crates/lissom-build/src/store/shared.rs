//! A team's cache, behind the local one. A build that cannot reach it is only slower.

use std::fmt::{Debug, Display};
use std::io;
use std::sync::{Mutex, MutexGuard, OnceLock};

use blake3::Hash;
use lissom_disk::At;
use rayon::{ThreadPool, ThreadPoolBuilder};
use rustc_hash::FxHashSet;

use super::{Cache, key};
use crate::error::Result;

/// Requests under way at once. Each is mostly waiting.
const TRANSFERS: usize = 32;

/// Entries by name, which never change once they are written. It displays as its address.
pub trait SharedCache: Debug + Display + Send + Sync {
    /// Whether it has an entry.
    fn has(&self, name: &str) -> io::Result<bool>;
    /// An entry's bytes.
    fn get(&self, name: &str) -> io::Result<Option<Vec<u8>>>;
    /// Stores an entry, whole or not at all.
    fn put(&self, name: &str, bytes: Vec<u8>) -> io::Result<()>;
}

/// Copies entries both ways for one build.
pub(crate) struct Exchange<'a> {
    local: &'a Cache,
    shared: &'a dyn SharedCache,
    pub transfers: ThreadPool,
    /// What the shared cache is known to have, so that a warm build asks nothing.
    known: Mutex<FxHashSet<Hash>>,
    known_before: usize,
    /// Apart, as some keys may only read.
    read_failure: OnceLock<io::Error>,
    write_failure: OnceLock<io::Error>,
}

fn known_key(shared: &dyn SharedCache) -> Hash {
    key(&("shared", shared.to_string()))
}

impl<'a> Exchange<'a> {
    /// With `remember`, what the shared cache had in an earlier build is taken to be there still.
    pub fn new(local: &'a Cache, shared: &'a dyn SharedCache, remember: bool) -> Result<Self> {
        let known = local.get(known_key(shared)).filter(|_| remember);
        let known: FxHashSet<_> = known.map(|(known, _)| known).unwrap_or_default();
        let transfers = ThreadPoolBuilder::new().num_threads(TRANSFERS).build();
        Ok(Self {
            local,
            shared,
            transfers: transfers
                .map_err(io::Error::other)
                .at("start threads for", "the cache".as_ref())?,
            known_before: known.len(),
            known: Mutex::new(known),
            read_failure: OnceLock::new(),
            write_failure: OnceLock::new(),
        })
    }

    fn known(&self) -> MutexGuard<'_, FxHashSet<Hash>> {
        self.known.lock().expect("no panic under the lock")
    }

    /// Copies an entry to the local cache, which checks it when it is read.
    pub fn fetch(&self, key: Hash) -> Result<()> {
        let entry = unless_failed(&self.read_failure, || self.shared.get(&key.to_hex()));
        if let Some(entry) = entry.flatten() {
            self.local.put_entry(key, &[&entry])?;
            self.known().insert(key);
        }
        Ok(())
    }

    /// Copies a local entry to the shared cache, if that lacks it.
    pub fn offer(&self, key: Hash) {
        if self.known().contains(&key) || self.write_failure.get().is_some() {
            return;
        }
        match unless_failed(&self.read_failure, || self.shared.has(&key.to_hex())) {
            Some(true) => drop(self.known().insert(key)),
            Some(false) => self.send(key),
            None => {}
        }
    }

    /// Copies a new entry to the shared cache, over any damaged one.
    pub fn send(&self, key: Hash) {
        let put = || self.shared.put(&key.to_hex(), std::fs::read(self.local.path(key))?);
        if unless_failed(&self.write_failure, put).is_some() {
            self.known().insert(key);
        }
    }

    /// Saves what was learnt, and returns what went wrong.
    pub fn finish(&self) -> Result<Option<String>> {
        if self.known().len() != self.known_before {
            self.local.put(known_key(self.shared), &*self.known(), &[])?;
        }
        let failure = self.read_failure.get().or(self.write_failure.get());
        Ok(failure.map(|error| format!("The shared cache was not fully used: {error}")))
    }
}

/// Makes no more requests after one has failed, as each would wait through its retries.
fn unless_failed<T>(
    failure: &OnceLock<io::Error>,
    request: impl FnOnce() -> io::Result<T>,
) -> Option<T> {
    let answer = failure.get().is_none().then(request)?;
    answer.map_err(|error| failure.set(error)).ok()
}
