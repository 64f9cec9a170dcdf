//! Decides how much one request asks for.

use std::collections::VecDeque;

use super::Loader;
use super::plan::Reason;
use super::slot::{Slot, SlotId};

/// About what a request's headers cost, so a shorter gap between two files is cheaper to download.
const FREE_GAP_BYTES: u64 = 400;

/// Limits on one request.
struct Reach {
    /// The most to ask for, even of one file.
    slice_bytes: u64,
    /// The most to ask for of several.
    batch_bytes: u64,
    /// The most to download and drop between two.
    gap_bytes: u64,
}

impl Loader {
    fn reach(&self, reason: Reason) -> Reach {
        if self.link.ignores_ranges {
            return Reach { slice_bytes: u64::MAX, batch_bytes: u64::MAX, gap_bytes: u64::MAX };
        }
        let window_bytes = self.link.window_bytes();
        let mut slice_bytes = if self.options.whole_bodies { 2 * window_bytes } else { u64::MAX };
        if reason == Reason::Need {
            return Reach { slice_bytes, batch_bytes: slice_bytes, gap_bytes: window_bytes / 8 };
        }
        // Anything longer would have to make way at once.
        if self.is_awaited() && !self.options.whole_bodies {
            slice_bytes = window_bytes;
        }
        if let (Some(rate), Some(_)) = (self.options.limits.bytes_per_second, self.start.opened_ms)
        {
            slice_bytes = slice_bytes.min(u64::from(rate / 2).max(4096));
        }
        Reach { slice_bytes, batch_bytes: slice_bytes.min(window_bytes), gap_bytes: FREE_GAP_BYTES }
    }

    /// Whether a file may join a request for another.
    fn is_free(&self, slot: &Slot) -> bool {
        let is_apart = slot.peek(|work| work.patch.is_some() || work.retry_ms > self.now_ms);
        !slot.is_busy && !slot.is_at_hand() && !is_apart
    }

    /// Requests a file, with those beside it in its pack that are wanted as much and have room.
    pub(super) fn request(&mut self, id: SlotId, reason: Reason, room_bytes: u64) {
        if self.start_patch(id) || self.resume(id) {
            return;
        }
        let slot = &self.catalog.slots[id];
        let at = slot.member.expect("only what has a place is queued") as usize;
        let first = self.catalog.members[at];
        let (mut span, mut range) =
            (at..at + 1, first.offset + slot.partial().len() as u64..first.end());
        if range.is_empty() {
            self.complete(first);
            return;
        }

        let Reach { slice_bytes, batch_bytes, gap_bytes } = self.reach(reason);
        let mut room_bytes = room_bytes.saturating_sub(first.content.bytes.into());
        let pack = &self.catalog.parcels[first.parcel as usize].members;
        let earlier =
            (pack.start..at).rev().filter(|_| matches!(reason, Reason::Need | Reason::Hint));
        for other in (at + 1..pack.end).chain(earlier) {
            let member = &self.catalog.members[other];
            let (slot, bytes) = (&self.catalog.slots[member.slot], u64::from(member.content.bytes));
            let is_wanted = match reason {
                Reason::Need => slot.is_needed(),
                _ if bytes > room_bytes && !slot.is_required => false,
                Reason::Hint => slot.is_hinted,
                Reason::Nearby => self.is_nearby(member.slot),
                _ => true,
            };
            let joined = range.start.min(member.offset)..range.end.max(member.end());
            let gap = member
                .offset
                .saturating_sub(range.end)
                .max(range.start.saturating_sub(member.end()));
            if is_wanted
                && self.is_free(slot)
                && gap <= gap_bytes
                && joined.end - joined.start <= batch_bytes
            {
                (span, range) = (span.start.min(other)..span.end.max(other + 1), joined);
                room_bytes = room_bytes.saturating_sub(bytes);
            }
        }
        range.end = range.end.min(range.start.saturating_add(slice_bytes));

        // Files in the gaps come anyway, and are kept.
        let mut members = VecDeque::new();
        self.catalog.slots[id].is_busy = true;
        for other in span {
            let member = self.catalog.members[other];
            if other == at || self.is_free(&self.catalog.slots[member.slot]) {
                self.catalog.slots[member.slot].is_busy = true;
                members.push_back(member);
            }
        }
        self.fetch(members, range);
    }
}
