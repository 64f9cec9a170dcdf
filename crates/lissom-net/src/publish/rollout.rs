//! Takes a release to every destination, each step everywhere before the next step anywhere.

use std::collections::BTreeMap;

use bytes::Bytes;
use lissom_disk::list;
use lissom_format::release::{HEAD_PATH, Hash, Head};
use rayon::prelude::*;

use super::destination::Destination;
use super::plan::{Plan, STAGES, stage};
use super::record::{Entry, List, Record};
use super::release::Release;
use super::scan::within_memory;
use super::{Event, Publisher, patches};
use crate::error::{Error, Result, refuse};
use crate::store::{HISTORY, Headers};

/// What a publish or a rollback did, or would do.
#[derive(Debug)]
pub struct Published {
    /// The number of the release that is live now.
    pub sequence: u64,
    /// False if it was live everywhere already.
    pub is_new: bool,
    /// The release that a rollback repeats.
    pub restores: Option<u64>,
    /// One for each destination.
    pub changes: Vec<Change>,
}

/// What changed at one destination.
#[derive(Debug)]
pub struct Change {
    /// Its name.
    pub destination: String,
    /// How many files went up.
    pub uploaded: usize,
    /// Their length.
    pub uploaded_bytes: u64,
    /// How many files with fixed names were put in place.
    pub switched: usize,
    /// Where the files of others were set aside.
    pub set_aside: Vec<String>,
}

/// The content that a destination lacks, each once.
fn uploads<'a>(destination: &Destination, release: &'a Release) -> BTreeMap<String, &'a Entry> {
    let all = release.list.entries().map(|entry| (entry.stored(), entry));
    all.filter(|(stored, entry)| !destination.has(stored, entry.bytes)).collect()
}

/// The head that follows every one that any destination has had.
fn next_head(built: &Head, destinations: &[Destination]) -> Head {
    let histories = || destinations.iter().map(|destination| &destination.history);
    let live = histories().filter_map(|it| Head::from_bytes(it.head.as_ref()?, None).ok());
    // The last record may have gone live at a destination that is not named today.
    let last = histories().filter_map(|history| history.records.last()).map(Record::head);
    let mut next = built.after(None);
    for after in live.chain(last).map(|before| built.after(Some(&before))) {
        next.sequence = next.sequence.max(after.sequence);
        let unknown: Vec<_> =
            after.earlier.iter().filter(|it| !next.earlier.contains(it)).collect();
        next.earlier.extend(unknown);
    }
    next
}

impl Publisher {
    pub(super) fn roll_out(&self, mut release: Release, all: &[Destination]) -> Result<Published> {
        let plans: Vec<_> = all.iter().map(|it| self.plan(&release, it)).collect::<Result<_>>()?;
        let mut head = next_head(&release.head, all);
        let is_settled = |(destination, plan): (&Destination, &Plan)| {
            destination.history.head == all[0].history.head
                && destination.history.records.last() == destination.history.live()
                && plan.switches.is_empty()
                && uploads(destination, &release).is_empty()
        };
        let wanted = self.record(&head, &release, all);
        let is_wanted = |live: &&Record| {
            (&live.id, &live.signer, &live.game) == (&wanted.id, &wanted.signer, &wanted.game)
        };
        let live = all[0].history.live().filter(is_wanted);
        let restores = release.restores.as_ref().map(|record| record.sequence);
        if let Some(live) = live.filter(|_| all.iter().zip(&plans).all(is_settled)) {
            return Ok(Published {
                sequence: live.sequence,
                is_new: false,
                restores,
                changes: Vec::new(),
            });
        }

        patches::add(&mut head, &mut release, all, self.key.as_ref());
        let record = self.record(&head, &release, all);
        let change = |(destination, plan): (&Destination, &Plan)| {
            let uploads = uploads(destination, &release);
            Change {
                destination: destination.store.to_string(),
                uploaded: uploads.len(),
                uploaded_bytes: uploads.values().map(|entry| entry.bytes).sum(),
                switched: plan.switches.len(),
                set_aside: plan.set_aside.iter().map(|path| aside(head.sequence, path)).collect(),
            }
        };
        let changes: Vec<_> = all.iter().zip(&plans).map(change).collect();
        if !self.preview {
            write_records(&record, &release, &plans, all)?;
            let bytes = changes.iter().map(|change| change.uploaded_bytes).sum();
            (self.observer)(Event::Started("Uploading", bytes));
            all.par_iter().try_for_each(|destination| self.upload(&release, destination, all))?;
            self.switch(&record, &plans, all).map_err(|error| {
                Error::Refused(format!(
                    "{error}\nRelease {} may be partly live. Publish again to finish, or roll back to the one before by its number.",
                    record.sequence
                ))
            })?;
        }
        Ok(Published { sequence: head.sequence, is_new: true, restores, changes })
    }

    fn plan(&self, release: &Release, destination: &Destination) -> Result<Plan> {
        if !self.take_over {
            self.check_game(release, &destination.history)?;
        }
        if !self.new_keys {
            self.check_keys(release, &destination.history)?;
        }
        let plan = Plan::new(destination, &release.list.files)?;
        if !plan.foreign.is_empty() && !self.take_over {
            refuse!(
                "Lissom did not write these files in {}, or they were edited since:{}\nChoose another destination, or give --take-over, which sets them aside in {HISTORY}/replaced.",
                destination.store,
                list(&plan.foreign)
            );
        }
        Ok(plan)
    }

    fn record(&self, head: &Head, release: &Release, all: &[Destination]) -> Record {
        let mut game = release.game.clone();
        let known = all.iter().find_map(|it| it.history.live()?.game.name.clone());
        game.name = self.name.clone().or(game.name).or(known.filter(|_| !self.take_over));
        let head_bytes = head.to_bytes(self.signing_key.as_ref());
        let mut record = Record::new(head, &head_bytes, &release.list.files, game);
        record.restores = release.restores.as_ref().map(|old| old.restores.unwrap_or(old.sequence));
        (record.note, record.signer) = (self.note.clone(), self.signer());
        record
    }

    fn upload(&self, release: &Release, to: &Destination, all: &[Destination]) -> Result<()> {
        uploads(to, release).par_iter().try_for_each(|(stored, entry)| {
            within_memory(entry.bytes, || {
                let is_whole = |bytes: &Bytes| {
                    let is_local = release.origins.contains_key(stored);
                    let matches = |hash: &String| *hash == Hash::of(bytes).to_string();
                    is_local || bytes.len() as u64 == entry.bytes && entry.hash.iter().all(matches)
                };
                let Some(bytes) = release.fetch(stored, all)?.filter(is_whole) else {
                    refuse!("No destination has {} whole. Publish its output again.", entry.path);
                };
                to.writable()?.put(stored, bytes, &entry.headers)
            })?;
            (self.observer)(Event::Advanced(entry.bytes));
            Ok(())
        })
    }

    /// The only part that players can notice.
    fn switch(&self, record: &Record, plans: &[Plan], all: &[Destination]) -> Result<()> {
        let each = || all.par_iter().zip(plans);
        let count = plans.iter().map(|plan| plan.switches.len() as u64).sum();
        (self.observer)(Event::Started("Switching", count));
        each().try_for_each(|(to, plan)| {
            let set_aside =
                |path: &String| to.writable()?.copy(path, &aside(record.sequence, path));
            plan.set_aside.par_iter().try_for_each(set_aside)?;
            plan.displaced.par_iter().try_for_each(|path| to.writable()?.delete(path))
        })?;
        for now in 0..STAGES {
            each().try_for_each(|(to, plan)| {
                let due = plan.switches.par_iter().filter(|file| stage(&file.path) == now);
                due.try_for_each(|file| -> Result<()> {
                    to.writable()?.copy(&file.stored(), &file.path)?;
                    (self.observer)(Event::Advanced(1));
                    Ok(())
                })
            })?;
        }
        for to in all {
            if to.store.get(HEAD_PATH)? != to.history.head {
                refuse!("Something that ignores the lock has changed {HEAD_PATH} in {}.", to.store);
            }
        }
        let head = Bytes::from(record.head_bytes());
        all.iter()
            .try_for_each(|to| to.writable()?.put(HEAD_PATH, head.clone(), &Headers::binary(false)))
    }
}

fn aside(sequence: u64, path: &str) -> String {
    format!("{HISTORY}/replaced/{sequence}/{path}")
}

fn write_records(
    record: &Record,
    release: &Release,
    plans: &[Plan],
    all: &[Destination],
) -> Result<()> {
    let [path, list_path] = record.paths();
    all.par_iter().zip(plans).try_for_each(|(to, plan)| {
        let list = List { found: plan.found.clone(), ..release.list.clone() };
        let mut record = record.clone();
        record.replaces = to.history.live().map(|live| live.sequence);
        to.writable()?.put(&list_path, list.to_bytes(), &Headers::binary(false))?;
        to.writable()?.put(&path, record.to_bytes(), &Headers::binary(false))
    })
}
