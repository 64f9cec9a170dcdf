//! Deletes what our own retired releases alone named. Nothing is deleted for being unknown.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::time::Duration;

use rayon::prelude::*;

use super::destination::Destination;
use super::history::{History, State};
use super::provenance::Provenance;
use super::record::{COPIES, Record, list_sequence};
use crate::error::{Result, refuse};

/// Which releases stay, besides the live one. Either reason is enough.
#[derive(Clone, Copy, Debug)]
pub struct Retention {
    /// So many of the latest, counting the live one.
    pub latest: usize,
    /// Those that were live within this time, and may still have players.
    pub retired_within: Duration,
}

impl Default for Retention {
    fn default() -> Self {
        Self { latest: 5, retired_within: Duration::from_hours(7 * 24) }
    }
}

/// What pruning deleted at one destination, or would.
#[derive(Debug)]
pub struct Pruned {
    /// Its name.
    pub destination: String,
    /// The releases that go.
    pub releases: Vec<u64>,
    /// Their files, each with its length.
    pub files: BTreeMap<String, u64>,
    /// Files of theirs that were edited since, and so stay.
    pub edited: Vec<String>,
}

pub(super) fn run(all: &[Destination], retention: Retention, preview: bool) -> Result<Vec<Pruned>> {
    let plans: Vec<_> = all.iter().map(|it| plan(it, retention)).collect::<Result<_>>()?;
    for (at, plan) in all.iter().zip(&plans).filter(|_| !preview) {
        // Copies show that a file is ours, and records name both, so each outlasts what it vouches
        // for, and a prune that is killed can be run again.
        let (copies, files): (Vec<_>, Vec<_>) =
            plan.files.keys().partition(|path| path.starts_with(COPIES));
        for paths in [files, copies] {
            paths.into_par_iter().try_for_each(|path| at.writable()?.delete(path))?;
        }
        for record in at.history.records.iter().filter(|it| plan.releases.contains(&it.sequence)) {
            at.writable()?.delete(&record.paths()[0])?;
        }
        // With the lists that an earlier prune did not get to.
        let records = at.history.records.iter().map(|record| record.sequence);
        let kept: HashSet<_> = records.filter(|it| !plan.releases.contains(it)).collect();
        let is_spent = |path: &&String| list_sequence(path).is_some_and(|it| !kept.contains(&it));
        at.files.keys().filter(is_spent).try_for_each(|path| at.writable()?.delete(path))?;
    }
    Ok(plans)
}

fn kept(history: &History, live: &Record, retention: Retention) -> HashSet<u64> {
    let played = history.states().rev().filter(|(_, state)| *state != State::Unfinished);
    let is_recent = |record: &Record| {
        let age = |next: &Record| (chrono::Utc::now() - next.time).to_std().unwrap_or_default();
        history.successor(record).is_some_and(|next| age(next) < retention.retired_within)
    };
    let retained =
        played.enumerate().filter(|(at, (it, _))| *at < retention.latest || is_recent(it));
    // One that is later than the live one may be partly in place.
    let current = history.records.iter().filter(|record| record.sequence >= live.sequence);
    retained.map(|(_, (record, _))| record).chain(current).map(|record| record.sequence).collect()
}

fn plan(at: &Destination, retention: Retention) -> Result<Pruned> {
    let Some(live) = at.history.live() else {
        refuse!("{} has no live release, so what is needed is unknown. Publish first.", at.store);
    };
    let kept = kept(&at.history, live, retention);
    let (mut needed, mut spent) = (Names::default(), Names::default());
    let mut live_paths = HashSet::new();
    for record in &at.history.records {
        let names = if kept.contains(&record.sequence) { &mut needed } else { &mut spent };
        for entry in record.read_list(at.store)?.entries() {
            // Where case is ignored, an old spelling leads to the live file.
            live_paths.extend((record == live).then(|| entry.path.to_lowercase()));
            names.stored.insert(entry.stored());
            if let Some(hash) = &entry.hash {
                names.placed.entry(entry.path.clone()).or_default().insert(hash.clone());
            }
        }
    }

    let is_spare = |path: &&String| {
        at.files.contains_key(*path)
            && !live_paths.contains(&path.to_lowercase())
            && !needed.stored.contains(*path)
    };
    let (mut doomed, mut provenance) = (Vec::new(), Provenance::new(at));
    for path in spent.stored.iter().filter(is_spare) {
        if path.starts_with(COPIES) || provenance.wrote(path, None)? {
            doomed.push(path);
        }
    }
    let placed: Vec<_> = spent.placed.keys().filter(is_spare).collect();
    let hashes: Vec<_> = placed.par_iter().map(|path| at.hash_at(path)).collect::<Result<_>>()?;
    let mut edited = Vec::new();
    for (path, hash) in placed.into_iter().zip(hashes) {
        let names = |names: &Names| {
            names.placed.get(path).zip(hash.as_ref()).is_some_and(|(all, hash)| all.contains(hash))
        };
        match (names(&needed), names(&spent)) {
            (false, true) if provenance.wrote(path, hash.as_deref())? => doomed.push(path),
            (true, _) | (false, true) => {}
            (false, false) => edited.push(path.clone()),
        }
    }
    let releases = at.history.records.iter().map(|record| record.sequence);
    Ok(Pruned {
        destination: at.store.to_string(),
        releases: releases.filter(|sequence| !kept.contains(sequence)).collect(),
        files: doomed.into_iter().map(|path| (path.clone(), at.files[path].bytes)).collect(),
        edited,
    })
}

/// What some releases name.
#[derive(Default)]
struct Names {
    /// Paths that always have the same content.
    stored: BTreeSet<String>,
    /// The other paths, each with the hashes that it has had.
    placed: BTreeMap<String, HashSet<String>>,
}
