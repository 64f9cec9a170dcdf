//! Tells what Lissom wrote from what was at a destination already, with the bytes of a release.

use std::collections::HashMap;

use super::destination::Destination;
use crate::error::Result;

/// Reads a destination's lists, newest first, only as far back as a question needs.
pub(super) struct Provenance<'a> {
    destination: &'a Destination<'a>,
    lists_read: usize,
    /// By path and hash, as the latest release that names both has it.
    is_written: HashMap<(String, Option<String>), bool>,
}

impl<'a> Provenance<'a> {
    pub fn new(destination: &'a Destination<'a>) -> Self {
        Self { destination, lists_read: 0, is_written: HashMap::new() }
    }

    /// Whether Lissom put this content at this path. A path named after its content has no `hash`.
    pub fn wrote(&mut self, path: &str, hash: Option<&str>) -> Result<bool> {
        let key = (path.to_owned(), hash.map(String::from));
        for record in self.destination.history.records.iter().rev().skip(self.lists_read) {
            if self.is_written.contains_key(&key) {
                break;
            }
            let list = record.read_list(self.destination.store)?;
            for entry in list.entries() {
                let is_written = !list.found.contains(&entry.path);
                self.is_written
                    .entry((entry.path.clone(), entry.hash.clone()))
                    .or_insert(is_written);
            }
            self.lists_read += 1;
        }
        Ok(self.is_written.get(&key) == Some(&true))
    }
}
