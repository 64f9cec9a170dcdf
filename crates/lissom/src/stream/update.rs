//! Chooses the release to play: the package's, the one last adopted, or the live one.
//!
//! Adopting a release is one write, of its head, once all that it requires is stored. The stored
//! head holds only for the package that it was adopted under, so a newly installed app starts from
//! its own release.

use std::sync::Arc;

use lissom_format::release::{self, Format, HEAD_PATH, Hash, Head, Tier, object_path};

use super::command::Subject;
use super::link::back_off_ms;
use super::obtain::Waiter;
use super::release::{Release, index_format};
use super::slot::{SlotId, Tally};
use super::store::HEAD_NAME;
use super::{Bytes, Command, Error, Loader, NEVER, Task, Update};

/// A store that is in use is listed only after the game's first reads, which it would delay.
const LIST_DELAY_MS: u64 = 100;
const MAX_RECHECK_MS: u64 = 60_000;

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
enum Stage {
    #[default]
    Package,
    Stored,
    /// Reading an index takes time, so what follows it waits until the clock has been set again.
    Indexed,
    LiveHead,
    LiveIndex,
    Required,
    Saving,
    Done,
}

#[derive(Default)]
pub(super) struct Start {
    stage: Stage,
    pub opened_ms: Option<u64>,
    pub update: Update,
    package: Option<Head>,
    pub package_index: Option<SlotId>,
    pub live_index: Option<SlotId>,
    /// The release that the store's head still names, if the live one could not be saved.
    pub fallback: Option<Release>,
    /// The head whose index is awaited.
    awaited: Option<Head>,
    /// The store's head, after the identity of its package.
    saved: Vec<u8>,
    /// A release that was adopted before the present package was installed.
    outdated: Option<Hash>,
    /// The live head, until it is looked at, and its bytes.
    live: Option<Head>,
    live_bytes: Vec<u8>,
    check_ms: u64,
    failures: u8,
    is_hopeless: bool,
}

impl Start {
    /// Whether all that the store might be holding for an update is known.
    pub fn has_seen_live(&self) -> bool {
        self.stage > Stage::LiveIndex
    }

    fn package_id(&self) -> Hash {
        self.package.as_ref().map_or(Hash::default(), |head| head.index.content.hash)
    }
}

impl Loader {
    pub(super) fn begin(&mut self) {
        if self.options.has_package {
            self.ask(Command::ReadPackage {
                task: Task::new(Subject::Head, 0),
                path: HEAD_PATH.into(),
            });
        } else {
            self.next_stage();
        }
    }

    /// Goes on from the package to the store, and from the store to the network.
    fn next_stage(&mut self) {
        if self.start.stage == Stage::Package {
            self.start.stage = Stage::Stored;
            self.ask(Command::Read { task: Task::new(Subject::Head, 0), name: HEAD_NAME.into() });
        } else {
            self.start.stage = Stage::Indexed;
        }
    }

    pub(super) fn read_head(&mut self, bytes: Option<Vec<u8>>) {
        let bytes = bytes.unwrap_or_default();
        let head = if self.start.stage == Stage::Package {
            Head::from_bytes(&bytes, None).ok()
        } else {
            self.stored_head(bytes)
        };
        let Some(head) = head else { return self.next_stage() };
        let slot = self.catalog.slot(head.index.content, index_format());
        if self.start.stage == Stage::Package {
            let place = (object_path(head.index.hash, None), head.index.content);
            self.catalog.slots[slot].package = Some(Box::new(place));
            self.start.package_index = Some(slot);
        } else if let Some(same) = self.current.as_mut().filter(|release| release.index == slot) {
            self.link.is_encrypted = head.key_id.is_some();
            same.head = head;
            return self.next_stage();
        }
        self.await_index(head, slot);
    }

    fn stored_head(&mut self, saved: Vec<u8>) -> Option<Head> {
        self.start.saved = saved;
        let (package, bytes) = self.start.saved.split_first_chunk()?;
        let head = self.check_head(bytes).ok()?;
        if Hash(*package) != self.start.package_id() {
            self.start.outdated = Some(head.index.content.hash);
            return None;
        }
        Some(head)
    }

    fn check_head(&self, bytes: &[u8]) -> Result<Head, Error> {
        match Head::from_bytes(bytes, self.options.public_key.as_ref()) {
            Err(release::Error::Damaged) => Err(Error::WrongBytes),
            Ok(Head { key_id: Some(id), .. })
                if self.options.key.iter().all(|key| key.id() != id) =>
            {
                Err(Error::WrongKey)
            }
            head => Ok(head?),
        }
    }

    fn await_index(&mut self, head: Head, slot: SlotId) {
        self.catalog.slots[slot].is_required = true;
        self.start.awaited = Some(head);
        self.obtain(slot, Waiter::Index);
    }

    pub(super) fn take_index(&mut self, bytes: Result<Bytes, Error>) {
        let (head, stage) = (self.start.awaited.take().expect("one is awaited"), self.start.stage);
        let (is_installed, astc) = (stage == Stage::Package, self.options.astc);
        let open = |bytes| Release::new(&mut self.catalog, head, &bytes, is_installed, astc);
        match (stage, bytes.and_then(open)) {
            (Stage::LiveIndex, Ok(release)) => {
                self.note_patches(&release.head);
                self.next = Some(release);
                self.claim_strays();
                (self.start.stage, self.store.is_sweep_due) = (Stage::Required, true);
            }
            (Stage::LiveIndex, Err(error)) => {
                self.start.stage = Stage::LiveHead;
                self.start.failures = self.start.failures.max(self.options.attempts);
                self.check_failed(error);
            }
            (_, Ok(release)) => {
                if stage == Stage::Package {
                    self.start.package = Some(release.head.clone());
                } else {
                    self.link.is_encrypted = release.head.key_id.is_some();
                }
                self.current = Some(release);
                self.next_stage();
            }
            (_, Err(_)) => self.next_stage(),
        }
    }

    /// Gives the content that is known by now a patch from content that is known too.
    fn note_patches(&mut self, head: &Head) {
        for patch in &head.patches {
            if let (Some(base), Some(target)) = (self.catalog.find(patch.from), self.catalog.find(patch.to))
                && base < target
                // The release that is played was made known after the package's, and is nearer.
                && self.catalog.slots[target].peek(|work| work.patch).is_none_or(|(other, _)| other < base)
            {
                let steps = self.catalog.add_object(patch.object, Format::BINARY);
                self.catalog.slots[steps].is_sought = true;
                self.catalog.slots[target].work().patch = (steps > target).then_some((base, steps));
            }
        }
    }

    pub(super) fn take_live_head(&mut self, bytes: Vec<u8>) -> Result<(), Error> {
        (self.start.live, self.start.live_bytes) = (Some(self.check_head(&bytes)?), bytes);
        Ok(())
    }

    pub(super) fn check_failed(&mut self, error: Error) {
        let (start, mirrors) = (&mut self.start, self.options.cdn.len());
        start.failures = start.failures.saturating_add(1);
        start.check_ms =
            self.now_ms + back_off_ms(start.failures, mirrors, self.now_ms).min(MAX_RECHECK_MS);
        if usize::from(start.failures) >= mirrors {
            start.update = Update::Failed(error);
            start.is_hopeless = matches!(error, Error::Release(_) | Error::WrongKey);
        }
    }

    pub(super) fn update_failed(&mut self, error: Error) {
        if self.start.stage == Stage::Required {
            self.start.update = Update::Failed(error);
        }
    }

    /// Whether the live release may take the place of the one at hand.
    fn is_successor(&self, live: &Head) -> bool {
        let Some(Release { head: current, .. }) = &self.current else { return true };
        if live.sequence == 0 {
            // A build that was copied to a server has no history to go by.
            return self.start.outdated != Some(live.index.content.hash);
        }
        // Unsigned, a lower number of unknown descent is a destination that was started afresh.
        let is_older = live.sequence < current.sequence
            && (self.options.public_key.is_some() || current.descends_from(live));
        !is_older && self.start.package.iter().all(|package| live.descends_from(package))
    }

    pub(super) fn advance_update(&mut self) {
        let is_over = self.options.cdn.is_empty() || self.start.is_hopeless;
        if !is_over && self.is_due(self.start.check_ms) {
            self.start.check_ms = NEVER;
            self.fetch_head();
        }
        if self.start.stage == Stage::Indexed {
            let delay_ms = if self.start.saved.is_empty() { 0 } else { LIST_DELAY_MS };
            (self.start.stage, self.store.list_ms) = (Stage::LiveHead, self.now_ms + delay_ms);
        }
        if self.start.stage == Stage::LiveHead {
            if let Some(live) = self.start.live.take() {
                self.compare(live);
            } else if self.options.cdn.is_empty() {
                self.finish(Update::Current);
            }
        }
        if self.start.stage == Stage::Required {
            self.adopt_if_ready();
        }
        if self.start.opened_ms.is_none() && self.start.stage >= Stage::LiveHead {
            self.open_if_ready();
        }
    }

    fn compare(&mut self, live: Head) {
        let is_same =
            |release: &Release| release.head.index.content.hash == live.index.content.hash;
        let is_successor = self.is_successor(&live);
        self.link.is_encrypted = live.key_id.is_some();
        match self.current.as_mut() {
            Some(release) if is_same(release) => {
                if is_successor {
                    release.head = live;
                    self.save_head();
                }
                self.finish(Update::Current);
            }
            _ if is_successor => {
                (self.start.stage, self.start.update) = (Stage::LiveIndex, Update::Downloading);
                let slot = self.catalog.add_object(live.index, index_format());
                self.start.live_index = Some(slot);
                if self.store.list_ms != NEVER {
                    self.store.list_ms = self.now_ms;
                }
                self.note_patches(&live);
                self.claim_strays();
                self.await_index(live, slot);
            }
            _ => self.finish(Update::Ahead),
        }
    }

    fn adopt_if_ready(&mut self) {
        self.retally();
        let Some(next) = &self.next else { return };
        // With nothing to fall back on, the game may as well start while the rest arrives.
        if self.current.is_none() {
            self.current = self.next.take();
            self.save_head();
            return self.finish(Update::Current);
        }
        let Tally { done_bytes, total_bytes, .. } = next.tallies[Tier::Required as usize];
        let required = next.required.slots.iter().rev().chain(std::iter::once(&next.index));
        let mut slots = required.map(|slot| &self.catalog.slots[*slot]);
        if done_bytes == total_bytes
            && slots.clone().all(|slot| slot.is_at_hand() && !slot.is_writing)
        {
            self.start.stage = Stage::Saving;
            let is_stored = !slots.any(|slot| slot.peek(|work| work.memory.is_some()));
            if !is_stored || !self.save_head() {
                self.wrote_head(is_stored);
            }
        }
    }

    /// Starts to write the live head, unless the store has it already.
    fn save_head(&mut self) -> bool {
        let bytes = [&self.start.package_id().0[..], &self.start.live_bytes].concat();
        let is_new = bytes != self.start.saved;
        if is_new {
            let (task, name) = (Task::new(Subject::Head, 0), HEAD_NAME.into());
            self.ask(Command::Write { task, name, bytes: Arc::new(bytes) });
        }
        is_new
    }

    pub(super) fn wrote_head(&mut self, is_saved: bool) {
        if self.start.stage != Stage::Saving {
            return;
        }
        if self.start.opened_ms.is_some() {
            return self.finish(if is_saved {
                Update::NextLaunch
            } else {
                Update::Failed(Error::NoRoom)
            });
        }
        // A full disk does not keep the player from an update: it is played from memory.
        let old = std::mem::replace(&mut self.current, self.next.take());
        self.start.fallback = old.filter(|_| !is_saved);
        self.finish(Update::Current);
    }

    fn finish(&mut self, update: Update) {
        (self.start.stage, self.start.update, self.store.is_sweep_due) =
            (Stage::Done, update, true);
    }

    fn open_if_ready(&mut self) {
        let Start { stage, update, failures, is_hopeless, .. } = self.start;
        let result = match (&self.current, update) {
            (None, Update::Failed(error)) if is_hopeless || failures >= self.options.attempts => {
                Err(error)
            }
            (None, _) if stage == Stage::Done => Err(Error::NoSource),
            (None, _) => return,
            (Some(_), Update::Failed(_)) => Ok(()),
            (Some(_), _) if stage == Stage::Done => Ok(()),
            (Some(_), _) => {
                let wait_ms = u64::from(self.options.update_wait_ms);
                if !self.is_due(self.link.heard_ms + wait_ms) {
                    return;
                }
                Ok(())
            }
        };
        self.start.opened_ms = Some(self.now_ms);
        self.start.is_hopeless |= result.is_err();
        self.queues.look_again();
        self.commands.push_back(Command::Opened(result));
    }
}
