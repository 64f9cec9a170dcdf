//! Gets content for whoever waits for it: from memory, the package, the store, a patch or the CDN.

use std::sync::Arc;

use lissom_format::release::apply_patch;

use super::command::Subject;
use super::link::back_off_ms;
use super::release::index_format;
use super::slot::SlotId;
use super::{Bytes, Command, Error, Loader, Task, Ticket};

/// Who wants some content.
pub(super) enum Waiter {
    Game(Ticket),
    /// The game, but only if the device has it.
    Local(Ticket),
    /// The start or the update, for an index.
    Index,
    /// Content to be patched, for the steps, and then with those for the old content.
    Steps {
        target: SlotId,
        base: SlotId,
    },
    Base {
        target: SlotId,
        steps: Bytes,
    },
}

impl Loader {
    pub(super) fn obtain(&mut self, id: SlotId, waiter: Waiter) {
        let slot = &mut self.catalog.slots[id];
        let may_be_here = slot.is_at_hand() || !(slot.is_sought || self.store.is_listed);
        if let (Waiter::Local(ticket), false) = (&waiter, may_be_here) {
            return self.commands.push_back(Command::Deliver(*ticket, Err(Error::NotYet)));
        }
        let (is_first, is_busy) = (!slot.is_needed(), slot.is_busy);
        let work = slot.work();
        work.waiters.push(waiter);
        if is_first {
            (work.failures, work.retry_ms) = (0, 0);
            if is_busy { self.queues.hurry(id) } else { self.pursue(id) }
        }
    }

    /// Tries the next source of content that is needed.
    pub(super) fn pursue(&mut self, id: SlotId) {
        let slot = &mut self.catalog.slots[id];
        let empty = (slot.content.bytes == 0).then(Bytes::default);
        if let Some(bytes) = slot.peek(|work| work.memory.clone()).or(empty) {
            return self.settle(id, Ok(bytes));
        }
        let may_be_stored = slot.is_stored || !(slot.is_sought || self.store.is_listed);
        // The package's index is deflated, and a launch is quicker with the store's copy.
        let package =
            slot.package.as_ref().filter(|_| !may_be_stored || slot.format != index_format());
        let command = match package {
            Some(package) => Command::ReadPackage {
                task: Task::new(Subject::Packaged, id),
                path: package.0.clone(),
            },
            None if may_be_stored => {
                slot.is_sought = true;
                Command::Read { task: Task::new(Subject::Stored, id), name: slot.name() }
            }
            None if slot.member.is_some() && !self.options.cdn.is_empty() => {
                slot.work().waiters.retain(|waiter| {
                    let Waiter::Local(ticket) = waiter else { return true };
                    self.commands.push_back(Command::Deliver(*ticket, Err(Error::NotYet)));
                    false
                });
                return self.queues.hurry(id);
            }
            None => return self.settle(id, Err(Error::NoSource)),
        };
        slot.is_busy = true;
        self.ask(command);
    }

    /// Reports the bytes of a file of the store or of the package, or that it could not be read.
    pub fn read(&mut self, task: Task, bytes: Option<Vec<u8>>) {
        self.store.tasks -= 1;
        let (subject, id) = task.parts();
        let content = match subject {
            Subject::Head => return self.read_head(bytes),
            Subject::Part => return self.read_part(id, bytes),
            Subject::Stored => bytes.map(|bytes| self.catalog.slots[id].content.check(bytes)),
            Subject::Packaged => {
                let package = self.catalog.slots[id].package.as_deref();
                bytes.zip(package).map(|(bytes, (_, form))| form.open(bytes))
            }
        };
        let slot = &mut self.catalog.slots[id];
        slot.is_busy = false;
        match (subject, content) {
            (Subject::Stored, Some(Ok(bytes))) => {
                self.count_as_stored(id);
                self.settle(id, Ok(Arc::new(bytes)));
            }
            (_, Some(Ok(bytes))) if slot.format == index_format() => self.arrived(id, bytes),
            (_, Some(Ok(bytes))) => self.settle(id, Ok(Arc::new(bytes))),
            (Subject::Stored, found) => {
                if found.is_some() || slot.is_stored {
                    self.evict(id);
                }
                self.pursue(id);
            }
            _ => {
                slot.package = None;
                self.pursue(id);
            }
        }
    }

    /// Starts on a patch if the content that it needs is at hand.
    pub(super) fn start_patch(&mut self, target: SlotId) -> bool {
        let patch = self.catalog.slots[target].work().patch.take();
        let patch = patch.filter(|(base, _)| self.catalog.slots[*base].is_at_hand());
        if let Some((base, steps)) = patch {
            self.catalog.slots[target].is_busy = true;
            self.obtain(steps, Waiter::Steps { target, base });
        }
        patch.is_some()
    }

    /// Takes in content that has passed its check.
    pub(super) fn arrived(&mut self, id: SlotId, bytes: Vec<u8>) {
        let (slot, bytes) = (&mut self.catalog.slots[id], Arc::new(bytes));
        slot.is_busy = false;
        (slot.work().failures, slot.work().retry_ms) = (0, 0);
        self.drop_partial(id);
        self.keep(id, &bytes);
        self.settle(id, Ok(bytes));
    }

    /// Frees content that was on its way, for another try.
    pub(super) fn put_back(&mut self, id: SlotId) {
        let slot = &mut self.catalog.slots[id];
        slot.is_busy = false;
        self.queues.look_again();
        if slot.is_needed() {
            self.pursue(id);
        }
    }

    /// Counts a failure to fetch some content, unless the attempt got further than any before.
    pub(super) fn fetch_failed(&mut self, id: SlotId, error: Error) {
        let slot = &mut self.catalog.slots[id];
        let is_for_update =
            slot.is_required && self.next.as_ref().is_some_and(|next| next.names(id));
        let work = slot.work();
        let has_gained = work.partial.len() > work.furthest_bytes;
        work.furthest_bytes = work.furthest_bytes.max(work.partial.len());
        work.failures = if has_gained { 1 } else { work.failures.saturating_add(1) };
        let mirrors = self.options.cdn.len();
        work.retry_ms = self.now_ms + back_off_ms(work.failures, mirrors, self.now_ms);
        // A patch is only a short cut, so it is not worth waiting for.
        let is_steps = matches!(work.waiters.first(), Some(Waiter::Steps { .. }));
        let attempts = if is_steps { 1 } else { usize::from(self.options.attempts) };
        if !has_gained && usize::from(work.failures) >= attempts.max(mirrors) {
            if is_for_update {
                self.update_failed(error);
            }
            self.settle(id, Err(error));
        }
        self.put_back(id);
    }

    fn settle(&mut self, id: SlotId, result: Result<Bytes, Error>) {
        let slot = &mut self.catalog.slots[id];
        if !slot.is_needed() {
            return;
        }
        for waiter in std::mem::take(&mut slot.work().waiters) {
            match (waiter, result.clone()) {
                (Waiter::Game(ticket) | Waiter::Local(ticket), result) => {
                    self.commands.push_back(Command::Deliver(ticket, result));
                }
                (Waiter::Index, result) => self.take_index(result),
                (Waiter::Steps { target, base }, Ok(steps)) => {
                    self.obtain(base, Waiter::Base { target, steps });
                }
                (Waiter::Base { target, steps }, Ok(old)) => {
                    match apply_patch(&old, &steps, &self.catalog.slots[target].content) {
                        Ok(bytes) => self.arrived(target, bytes),
                        Err(_) => self.put_back(target),
                    }
                    self.queues.look_again();
                }
                (Waiter::Steps { target, .. } | Waiter::Base { target, .. }, Err(_)) => {
                    self.put_back(target);
                }
            }
        }
    }
}
