//! One content, and what the device has of it.

use std::ops::{Deref, Index, IndexMut};

use lissom_format::release::{Content, Format};

use super::Bytes;
use super::obtain::Waiter;

/// A position in [`Slots`].
pub(super) type SlotId = usize;

pub(super) struct Slot {
    pub content: Content,
    pub format: Format,
    /// Where the newest release that names it has it.
    pub member: Option<u32>,
    /// Its path in the first package, and its form there.
    pub package: Option<Box<(String, Content)>>,
    /// Whether the store has it, or will once a write ends.
    pub is_stored: bool,
    pub is_writing: bool,
    /// Whether the store has been asked for it, which until the listing is the only way to know.
    pub is_sought: bool,
    /// Whether it is being read, fetched or patched.
    pub is_busy: bool,
    /// Whether a release cannot be played without it, so it is never evicted.
    pub is_required: bool,
    pub is_used: bool,
    pub is_hinted: bool,
    is_touched: bool,
    /// What the tallies have it as.
    pub counted: Count,
    /// Few slots ever need it, and a launch makes tens of thousands.
    work: Option<Box<Work>>,
}

/// The state of content that is on its way.
#[derive(Default)]
pub(super) struct Work {
    pub waiters: Vec<Waiter>,
    /// The content, while it is being written, or if it is required and cannot be.
    pub memory: Option<Bytes>,
    /// The start of its stored form, decrypted.
    pub partial: Vec<u8>,
    /// How many parts of that the store has.
    pub parts: u32,
    /// The most of it that any attempt has fetched.
    pub furthest_bytes: usize,
    pub failures: u8,
    pub retry_ms: u64,
    pub has_failed_to_write: bool,
    /// The old content and the steps that it can be made from.
    pub patch: Option<(SlotId, SlotId)>,
}

impl Slot {
    pub fn name(&self) -> String {
        self.content.hash.file_name(self.format)
    }

    pub fn work(&mut self) -> &mut Work {
        self.work.get_or_insert_default()
    }

    /// Lets go of its work if nothing of that is left.
    pub fn shed_work(&mut self) {
        self.work.take_if(|work| {
            work.waiters.is_empty() && work.parts == 0 && !work.has_failed_to_write
        });
    }

    /// A field of its work, or that field's default.
    pub fn peek<T: Default>(&self, field: impl FnOnce(&Work) -> T) -> T {
        self.work.as_deref().map(field).unwrap_or_default()
    }

    pub fn partial(&self) -> &[u8] {
        self.work.as_ref().map_or(&[], |work| &work.partial)
    }

    pub fn is_needed(&self) -> bool {
        self.peek(|work| !work.waiters.is_empty())
    }

    pub fn is_at_hand(&self) -> bool {
        self.is_stored
            || self.package.is_some()
            || self.content.bytes == 0
            || self.peek(|work| work.memory.is_some())
    }

    pub fn is_evictable(&self) -> bool {
        self.is_stored && !self.is_required && !self.is_busy && !self.is_writing
    }

    /// Whether it may give way to a file of the trace's, unless it is one itself.
    pub fn is_spare(&self) -> bool {
        self.is_evictable() && !self.is_used && !self.is_hinted
    }
}

/// Bytes of some slots, by what has become of them.
#[derive(Clone, Copy, Default)]
pub(super) struct Tally {
    /// As they are downloaded.
    pub total_bytes: u64,
    pub done_bytes: u64,
    /// As they are stored.
    pub spare_bytes: u64,
}

/// What one slot adds to a tally, in the order of its fields.
pub(super) type Count = [u32; 3];

impl Tally {
    pub fn replace(&mut self, old: Count, new: Count) {
        let sums = [&mut self.total_bytes, &mut self.done_bytes, &mut self.spare_bytes];
        for (at, sum) in sums.into_iter().enumerate() {
            *sum = *sum - u64::from(old[at]) + u64::from(new[at]);
        }
    }
}

/// Every slot. It notes which have been lent for change, so that tallies need look at no others.
#[derive(Default)]
pub(super) struct Slots {
    slots: Vec<Slot>,
    touched: Vec<u32>,
}

impl Slots {
    pub fn reserve(&mut self, more: usize) {
        self.slots.reserve(more);
    }

    pub fn push(&mut self, content: Content, format: Format) -> SlotId {
        self.slots.push(Slot {
            content,
            format,
            member: None,
            package: None,
            is_stored: false,
            is_writing: false,
            is_sought: false,
            is_busy: false,
            is_required: false,
            is_used: false,
            is_hinted: false,
            is_touched: false,
            counted: [0; 3],
            work: None,
        });
        self.slots.len() - 1
    }

    /// Counts afresh a slot that may have changed. Gives it, with its old count and its new one.
    pub fn recount(&mut self) -> Option<(SlotId, Count, Count)> {
        let id = self.touched.pop()? as SlotId;
        let slot = &mut self.slots[id];
        let total = slot.content.stored_bytes();
        let done = if slot.is_at_hand() { total } else { slot.partial().len() as u32 };
        let new = [total, done, if slot.is_spare() { slot.content.bytes } else { 0 }];
        slot.is_touched = false;
        Some((id, std::mem::replace(&mut slot.counted, new), new))
    }
}

impl Deref for Slots {
    type Target = [Slot];

    fn deref(&self) -> &[Slot] {
        &self.slots
    }
}

impl Index<SlotId> for Slots {
    type Output = Slot;

    fn index(&self, id: SlotId) -> &Slot {
        &self.slots[id]
    }
}

impl IndexMut<SlotId> for Slots {
    fn index_mut(&mut self, id: SlotId) -> &mut Slot {
        let slot = &mut self.slots[id];
        if !std::mem::replace(&mut slot.is_touched, true) {
            self.touched.push(id as u32);
        }
        slot
    }
}
