//! A release that is about to go out, and where its bytes are to be had.

use std::collections::{BTreeSet, HashMap};
use std::path::PathBuf;

use bytes::Bytes;
use lissom_disk::At;
use lissom_format::release::{Hash, Head, Key, object_path};

use super::destination::Destination;
use super::record::{Entry, Game, List, Record};
use crate::error::{Result, refuse};

pub(super) struct Release {
    /// With no sequence or patches yet.
    pub head: Head,
    pub list: List,
    pub game: Game,
    /// The hash of each logical path.
    pub paths: BTreeSet<u32>,
    /// By the path at which the content is stored. The rest is at some destination.
    pub origins: HashMap<String, Origin>,
    /// The release that a rollback repeats.
    pub restores: Option<Record>,
}

pub(super) enum Origin {
    Made(Bytes),
    /// A file of the output, to be encrypted if there is a key.
    File {
        path: PathBuf,
        hash: Hash,
        key: Option<Key>,
    },
}

impl Release {
    pub fn new(head: Head, game: Game, paths: BTreeSet<u32>) -> Self {
        Self { head, list: List::default(), game, paths, origins: HashMap::new(), restores: None }
    }

    pub fn add_object(
        &mut self,
        hash: Hash,
        mut bytes: Vec<u8>,
        key: Option<&Key>,
        is_patch: bool,
    ) {
        key.inspect(|key| key.apply(hash, 0, &mut bytes));
        let entry = Entry::object(object_path(hash, key), bytes.len() as u64);
        self.origins.insert(entry.stored(), Origin::Made(bytes.into()));
        if is_patch { &mut self.list.patches } else { &mut self.list.files }.push(entry);
    }

    /// The bytes that belong at a stored path, from the nearest place that has them.
    pub fn fetch(&self, stored: &str, destinations: &[Destination]) -> Result<Option<Bytes>> {
        match self.origins.get(stored) {
            Some(Origin::Made(bytes)) => Ok(Some(bytes.clone())),
            Some(Origin::File { path, hash, key }) => {
                let mut bytes = std::fs::read(path).at("read", path)?;
                if Hash::of(&bytes) != *hash {
                    refuse!("{} changed during publishing. Publish again.", path.display());
                }
                key.iter().for_each(|key| key.apply(*hash, 0, &mut bytes));
                Ok(Some(bytes.into()))
            }
            None => {
                // A copy that was cut short is passed over.
                let holders =
                    destinations.iter().filter_map(|it| Some((it, it.files.get(stored)?)));
                let longest = holders.max_by_key(|(_, file)| file.bytes);
                longest.map_or(Ok(None), |(holder, _)| holder.store.get(stored))
            }
        }
    }
}
