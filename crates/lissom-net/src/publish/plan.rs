//! What one destination needs, to have a release's files at their paths.

use std::collections::{BTreeSet, HashMap, HashSet};

use lissom_format::manifest;
use rayon::prelude::*;

use super::destination::Destination;
use super::provenance::Provenance;
use super::record::Entry;
use crate::error::Result;
use crate::media::CODINGS;

#[derive(Default)]
pub(super) struct Plan {
    /// Files to copy into place.
    pub switches: Vec<Entry>,
    /// Files to remove first.
    pub displaced: BTreeSet<String>,
    /// Those of either kind that Lissom did not write, or that were edited since.
    pub foreign: BTreeSet<String>,
    /// The foreign ones, and those that others wrote with the bytes of some release.
    pub set_aside: BTreeSet<String>,
    /// Files of this release that someone else has put there already.
    pub found: BTreeSet<String>,
}

/// The stages in which files go into place. What names other files follows them.
pub(super) const STAGES: u8 = 4;

pub(super) fn stage(path: &str) -> u8 {
    let path = CODINGS.iter().find_map(|(_, end)| path.strip_suffix(end)).unwrap_or(path);
    match path.rsplit('.').next() {
        _ if path.ends_with(manifest::FILE_NAME) => 3,
        Some("html" | "htm") => 2,
        Some("js" | "mjs" | "css" | "json") => 1,
        _ => 0,
    }
}

impl Plan {
    pub fn new(destination: &Destination, files: &[Entry]) -> Result<Self> {
        let live = destination.history.live().map(|live| live.read_list(destination.store));
        let live = live.transpose()?.unwrap_or_default();
        let live: HashMap<_, _> = live.files.iter().map(|file| (&file.path, file)).collect();
        let named = files.par_iter().filter(|file| file.hash.is_some());
        let found = named.map(|file| Ok((file, destination.hash_at(&file.path)?)));

        let (mut plan, mut provenance) = (Self::default(), Provenance::new(destination));
        for file in
            files.iter().filter(|it| it.hash.is_none() && destination.has(&it.path, it.bytes))
        {
            if !provenance.wrote(&file.path, None)? {
                plan.found.insert(file.path.clone());
            }
        }
        let wanted: HashSet<_> = files.iter().map(|file| file.path.as_str()).collect();
        let is_ours =
            |hash: &Option<String>| hash.as_ref().is_some_and(|it| destination.has_copy(it));
        for (file, hash) in found.collect::<Result<Vec<_>>>()? {
            if is_ours(&hash) || hash == file.hash {
                let theirs = if hash == file.hash { &mut plan.found } else { &mut plan.set_aside };
                if !provenance.wrote(&file.path, hash.as_deref())? {
                    theirs.insert(file.path.clone());
                }
            }
            // The right bytes may still have another's headers.
            if hash == file.hash && live.get(&file.path) == Some(&file) {
                continue;
            }
            plan.switches.push(file.clone());
            if hash == file.hash {
                continue;
            }
            let is_there = hash.is_some() || destination.files.contains_key(&file.path);
            if is_there && !is_ours(&hash) {
                plan.foreign.insert(file.path.clone());
            }
            // A web server would send an old compressed copy in the new file's place.
            for sibling in CODINGS.map(|(_, end)| format!("{}{end}", file.path)) {
                if !wanted.contains(&*sibling) && is_ours(&destination.hash_at(&sibling)?) {
                    plan.displaced.insert(sibling);
                }
            }
        }
        for path in files.iter().flat_map(|file| in_the_way(destination, &file.path)) {
            if plan.displaced.insert(path.clone()) && !is_ours(&destination.hash_at(path)?) {
                plan.foreign.insert(path.clone());
            }
        }
        for path in plan.displaced.difference(&plan.foreign) {
            if !provenance.wrote(path, destination.hash_at(path)?.as_deref())? {
                plan.set_aside.insert(path.clone());
            }
        }
        plan.set_aside.extend(plan.foreign.iter().cloned());
        Ok(plan)
    }
}

/// A file or link where `path` needs a folder, and the contents of a folder where it needs a file.
fn in_the_way<'a>(destination: &'a Destination, path: &'a str) -> impl Iterator<Item = &'a String> {
    let above = path.match_indices('/').filter_map(|(at, _)| destination.files.get(&path[..at]));
    let folder = format!("{path}/");
    let below = destination.files.range(folder.clone()..).map(|(_, file)| file);
    // Some tools mark each folder of a bucket with an empty file.
    let above = above.filter(|file| file.bytes > 0 || file.tag.is_none());
    above.chain(below.take_while(move |file| file.path.starts_with(&folder))).map(|file| &file.path)
}
