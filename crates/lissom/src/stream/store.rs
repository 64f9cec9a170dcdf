//! The device's store: a file for each content, named by its hash, and nothing that must agree with
//! anything else. The listing says what is there, and each read is checked. So a launch checks no
//! file, and a kill at any moment leaves nothing to repair.

use std::sync::Arc;

use lissom_format::release::{Format, Hash};

use super::command::Subject;
use super::slot::SlotId;
use super::{Bytes, Command, Loader, NEVER, Task};

/// A long download is stored in parts of this size as it comes, so that a launch can resume it.
pub(super) const PART_BYTES: usize = 256 << 10;
/// The store's name for the head of the release that was last adopted.
pub const HEAD_NAME: &str = "head";

pub(super) struct Store {
    pub quota_bytes: u64,
    pub used_bytes: u64,
    /// The bytes of files that are being written.
    pub unwritten_bytes: u64,
    /// The reads and writes that have not been reported.
    pub tasks: u32,
    pub list_ms: u64,
    pub is_listed: bool,
    /// What was listed and is no known content's. An update that has yet to be seen may claim it.
    strays: Vec<(Hash, Entry)>,
    /// Whether to remove what no release that matters names.
    pub is_sweep_due: bool,
    /// What may be evicted, the least valuable last. It is made when it is needed.
    pub victims: Vec<SlotId>,
}

#[derive(Clone, Copy)]
enum Entry {
    Whole(Format),
    Part(u32),
}

impl Entry {
    /// Other names are not the loader's, and are left alone.
    fn parse(name: &str) -> Option<(Hash, Self)> {
        let (hash, rest) = name.split_at_checked(32)?;
        let entry = match rest.strip_prefix(".part.") {
            Some(number) => Self::Part(number.parse::<u16>().ok()?.into()),
            None => {
                Self::Whole(Some(Format::of(rest)).filter(|it| rest.get(1..) == Some(it.as_str()))?)
            }
        };
        Some((Hash::from_hex(hash)?, entry))
    }

    fn name(self, hash: Hash) -> String {
        match self {
            Self::Whole(format) => hash.file_name(format),
            Self::Part(number) => format!("{hash}.part.{number}"),
        }
    }
}

impl Store {
    pub fn new(quota_bytes: u64) -> Self {
        Self {
            quota_bytes,
            used_bytes: 0,
            unwritten_bytes: 0,
            tasks: 0,
            list_ms: NEVER,
            is_listed: false,
            strays: Vec::new(),
            is_sweep_due: false,
            victims: Vec::new(),
        }
    }

    pub fn free_bytes(&self) -> u64 {
        self.quota_bytes.saturating_sub(self.used_bytes)
    }
}

impl Loader {
    /// Issues a read or a write.
    pub(super) fn ask(&mut self, command: Command) {
        self.store.tasks += 1;
        self.commands.push_back(command);
    }

    /// Reports the names of the store's files. A store that cannot be read has none.
    pub fn listed<'a>(&mut self, names: impl IntoIterator<Item = &'a str>) {
        self.store.strays.extend(names.into_iter().filter_map(Entry::parse));
        self.store.is_listed = true;
        self.claim_strays();
    }

    /// Matches what was listed to the content that is known by now.
    pub(super) fn claim_strays(&mut self) {
        let mut strays = std::mem::take(&mut self.store.strays);
        strays.retain(|&(hash, entry)| {
            let Some(id) = self.catalog.find(hash) else { return true };
            let slot = &mut self.catalog.slots[id];
            match entry {
                // A read since the listing was made knows better.
                Entry::Whole(format) if format == slot.format && slot.is_sought => {}
                Entry::Whole(format) if format == slot.format => self.count_as_stored(id),
                Entry::Part(number)
                    if (number as usize) < slot.content.stored_bytes() as usize / PART_BYTES =>
                {
                    let more = (number + 1).saturating_sub(slot.work().parts);
                    slot.work().parts += more;
                    self.store.used_bytes += u64::from(more) * PART_BYTES as u64;
                }
                _ => return true,
            }
            false
        });
        self.store.strays = strays;
        self.queues.look_again();
    }

    pub(super) fn tend_store(&mut self) {
        if self.is_due(self.store.list_ms) {
            self.store.list_ms = NEVER;
            self.commands.push_back(Command::List);
        }
        if self.store.is_listed && std::mem::take(&mut self.store.is_sweep_due) {
            self.sweep();
        }
    }

    fn sweep(&mut self) {
        let strays = self.store.strays.drain(..);
        self.commands.extend(strays.map(|(hash, entry)| Command::Remove(entry.name(hash))));
        for id in 0..self.catalog.slots.len() {
            let slot = &self.catalog.slots[id];
            let is_index = Some(id) == self.start.package_index;
            let is_kept = is_index || self.is_named(id) && slot.package.is_none();
            if slot.peek(|work| work.parts) > 0 && !slot.is_busy && (slot.is_stored || !is_kept) {
                self.drop_partial(id);
            }
            if self.catalog.slots[id].is_stored && !is_kept {
                self.evict(id);
            }
        }
        // A game's new version may have a smaller quota.
        self.make_room(0, true);
        self.reopen_lanes();
    }

    fn is_named(&self, id: SlotId) -> bool {
        let releases = [&self.current, &self.next, &self.start.fallback];
        self.start.live_index == Some(id) || releases.into_iter().flatten().any(|it| it.names(id))
    }

    pub(super) fn count_as_stored(&mut self, id: SlotId) {
        let slot = &mut self.catalog.slots[id];
        if !std::mem::replace(&mut slot.is_stored, true) {
            self.store.used_bytes += u64::from(slot.content.bytes);
        }
    }

    fn count_as_gone(&mut self, id: SlotId) {
        let slot = &mut self.catalog.slots[id];
        if std::mem::take(&mut slot.is_stored) {
            slot.is_hinted = false;
            self.store.used_bytes = self.store.used_bytes.saturating_sub(slot.content.bytes.into());
        }
    }

    pub(super) fn evict(&mut self, id: SlotId) {
        self.count_as_gone(id);
        self.commands.push_back(Command::Remove(self.catalog.slots[id].name()));
    }

    /// Stores content if there is room. What is fetched ahead evicts only what ranks below it:
    /// otherwise a game that is larger than its quota would download all of itself at each launch.
    pub(super) fn keep(&mut self, id: SlotId, bytes: &Bytes) {
        let (slot, len) = (&self.catalog.slots[id], bytes.len() as u64);
        let (is_required, is_wanted) = (slot.is_required, slot.is_required || slot.is_used);
        let is_kept = is_required || self.is_named(id);
        let is_ahead = slot.is_hinted || self.current.iter().any(|release| release.is_traced(id));
        let fits = is_kept
            && (len <= self.store.free_bytes()
                || (is_wanted || is_ahead) && self.make_room(len, is_wanted));
        let slot = &mut self.catalog.slots[id];
        slot.work().memory = (fits || is_required).then(|| bytes.clone());
        if fits {
            (slot.is_writing, slot.is_sought) = (true, true);
            let (task, name) = (Task::new(Subject::Stored, id), slot.name());
            self.store.unwritten_bytes += len;
            self.count_as_stored(id);
            self.ask(Command::Write { task, name, bytes: bytes.clone() });
        }
    }

    /// Reports whether a write succeeded.
    pub fn wrote(&mut self, task: Task, succeeded: bool) {
        self.store.tasks -= 1;
        let (subject, id) = task.parts();
        if subject == Subject::Head {
            return self.wrote_head(succeeded);
        }
        let mut unwritten = None;
        if subject == Subject::Stored {
            let slot = &mut self.catalog.slots[id];
            slot.is_writing = false;
            unwritten = slot.work().memory.take();
            self.store.unwritten_bytes -= unwritten.as_ref().map_or(0, |bytes| bytes.len() as u64);
            slot.shed_work();
        }
        if succeeded {
            return;
        }
        // The disk is the real quota. What is still being written will fail too.
        unwritten.as_ref().inspect(|_| self.count_as_gone(id));
        let written_bytes = self.store.used_bytes.saturating_sub(self.store.unwritten_bytes);
        self.store.quota_bytes = self.store.quota_bytes.min(written_bytes);
        self.store.is_sweep_due |= self.start.has_seen_live();
        self.cancel_ahead(PART_BYTES as u64);
        if let Some(bytes) = unwritten.filter(|_| self.catalog.slots[id].is_required) {
            let work = self.catalog.slots[id].work();
            work.memory = Some(bytes.clone());
            if !std::mem::replace(&mut work.has_failed_to_write, true) {
                self.keep(id, &bytes);
            }
        }
    }

    /// Stores the parts of a download that have become whole, while there is room.
    pub(super) fn keep_parts(&mut self, id: SlotId) {
        while self.store.free_bytes() >= PART_BYTES as u64 {
            let slot = &mut self.catalog.slots[id];
            let number = slot.work().parts;
            let Some(part) = slot.partial().chunks_exact(PART_BYTES).nth(number as usize) else {
                return;
            };
            let (name, bytes) =
                (Entry::Part(number).name(slot.content.hash), Arc::new(part.to_vec()));
            slot.work().parts += 1;
            self.store.used_bytes += PART_BYTES as u64;
            self.ask(Command::Write { task: Task::new(Subject::Part, id), name, bytes });
        }
    }

    /// Starts to read the next stored part of a download, if memory lacks one.
    pub(super) fn resume(&mut self, id: SlotId) -> bool {
        let slot = &mut self.catalog.slots[id];
        let number = (slot.partial().len() / PART_BYTES) as u32;
        slot.is_busy = number < slot.peek(|work| work.parts);
        if slot.is_busy {
            let name = Entry::Part(number).name(slot.content.hash);
            self.ask(Command::Read { task: Task::new(Subject::Part, id), name });
        }
        self.catalog.slots[id].is_busy
    }

    pub(super) fn read_part(&mut self, id: SlotId, part: Option<Vec<u8>>) {
        let partial = &mut self.catalog.slots[id].work().partial;
        let whole_parts = partial.len() / PART_BYTES;
        match part.filter(|part| part.len() == PART_BYTES) {
            Some(part) => {
                partial.truncate(whole_parts * PART_BYTES);
                partial.extend(part);
            }
            None => self.drop_parts(id, whole_parts as u32),
        }
        if !self.resume(id) {
            self.put_back(id);
        }
    }

    pub(super) fn drop_partial(&mut self, id: SlotId) {
        self.catalog.slots[id].work().partial = Vec::new();
        self.drop_parts(id, 0);
    }

    fn drop_parts(&mut self, id: SlotId, kept: u32) {
        let slot = &mut self.catalog.slots[id];
        for number in kept..std::mem::replace(&mut slot.work().parts, kept) {
            self.commands.push_back(Command::Remove(Entry::Part(number).name(slot.content.hash)));
            self.store.used_bytes = self.store.used_bytes.saturating_sub(PART_BYTES as u64);
        }
    }
}
