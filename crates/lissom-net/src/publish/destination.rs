//! A store as it stands, under its lock.
//!
//! What a path holds is learnt from the store and never assumed from a record, so a killed publish
//! and an edit by hand are both seen for what they are.

use std::collections::{BTreeMap, HashMap, HashSet};

use lissom_format::release::Hash;

use super::history::History;
use super::record::COPIES;
use crate::error::Result;
use crate::store::{Listed, Lock, Store};

pub(super) struct Destination<'a> {
    pub store: &'a dyn Store,
    /// Absent in a preview.
    lock: Option<Box<dyn Lock>>,
    pub history: History,
    pub files: BTreeMap<String, Listed>,
    folded_paths: HashSet<String>,
    /// The hashes of the history's copies, and the same by the store's tags.
    copied: HashSet<String>,
    tagged: HashMap<String, String>,
}

impl<'a> Destination<'a> {
    pub fn survey(store: &'a dyn Store, lock: Option<Box<dyn Lock>>) -> Result<Self> {
        let history = History::read(store)?;
        let files: BTreeMap<_, _> =
            store.list("")?.into_iter().map(|file| (file.path.clone(), file)).collect();
        let copies = files.values().filter_map(|file| {
            Some((file.tag.clone(), file.path.strip_prefix(COPIES)?.split_once('-')?.0.to_owned()))
        });
        let copied = copies.clone().map(|(_, hash)| hash).collect();
        let tagged = copies.filter_map(|(tag, hash)| Some((tag?, hash))).collect();
        let folded_paths = files.keys().map(|path| path.to_lowercase()).collect();
        Ok(Self { store, lock, history, files, folded_paths, copied, tagged })
    }

    /// The store, for one change, if it is still ours to change.
    pub fn writable(&self) -> Result<&dyn Store> {
        self.lock.as_ref().expect("a preview changes nothing").check()?;
        Ok(self.store)
    }

    pub fn has(&self, path: &str, bytes: u64) -> bool {
        self.files.get(path).is_some_and(|file| file.bytes == bytes)
    }

    /// The hash of what is at a path. It is read only if no copy has its tag.
    pub fn hash_at(&self, path: &str) -> Result<Option<String>> {
        let tag = self.files.get(path).and_then(|file| file.tag.as_ref());
        if let Some(hash) = tag.and_then(|tag| self.tagged.get(tag)) {
            return Ok(Some(hash.clone()));
        }
        // Where case is ignored, a file is found under other spellings than the listed one.
        if !self.folded_paths.contains(&path.to_lowercase()) {
            return Ok(None);
        }
        Ok(self.store.get(path)?.map(|bytes| Hash::of(&bytes).to_string()))
    }

    /// Whether content is Lissom's own, and can be replaced without being lost.
    pub fn has_copy(&self, hash: &str) -> bool {
        self.copied.contains(hash)
    }
}
