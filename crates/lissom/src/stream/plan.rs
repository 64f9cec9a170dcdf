//! Chooses what to request next, and how much of it at once.

use std::collections::VecDeque;

use super::catalog::{Lane, Member, Slot, SlotId};
use super::store::PART_BYTES;
use super::{Loader, NEVER};

/// About what a request's headers cost, so a shorter gap between two files is cheaper to download.
const FREE_GAP_BYTES: u64 = 400;
/// Nothing is fetched ahead while the disk is this far behind.
const MAX_UNWRITTEN_BYTES: u64 = 16 << 20;

#[derive(Default)]
pub(super) struct Queues {
    /// What somebody waits for, and only the network has.
    needed: VecDeque<SlotId>,
    pub has_new_need: bool,
    hinted: Lane,
    /// Where in the trace the last few files to be used lie.
    recent: [usize; 5],
    /// Where in the trace the player is.
    cursor: usize,
    /// Before this, looking for something to fetch ahead would find nothing.
    look_ms: u64,
}

impl Queues {
    pub fn hurry(&mut self, slot: SlotId) {
        self.needed.push_back(slot);
        self.has_new_need = true;
    }

    pub fn look_again(&mut self) {
        self.look_ms = 0;
    }
}

/// Why a file is fetched, the most pressing first.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Reason {
    Need,
    Update,
    Hint,
    Trace,
    Background,
}

impl Loader {
    pub(super) fn hint(&mut self, slot: SlotId) {
        self.catalog.slots[slot].is_hinted = true;
        self.queues.hinted.slots.push(slot);
        self.queues.look_again();
    }

    /// Moves the place in the trace that is fetched from, for a player who skips or goes back.
    /// It is the median of the last few uses, since one shared sprite says little.
    pub(super) fn follow_player(&mut self, slot: SlotId) {
        let release = self.current.as_ref().filter(|release| release.is_traced(slot));
        if let Some(position) = release.and_then(|release| release.position(slot)) {
            let [_, a, b, c, d] = self.queues.recent;
            let recent = [a, b, c, d, position];
            let is_median = |at: &usize| recent.iter().filter(|other| *other <= at).count() >= 3;
            self.queues.cursor = recent.into_iter().filter(is_median).min().unwrap_or(0);
            self.queues.recent = recent;
        }
    }

    fn max_requests(&self) -> usize {
        self.options.limits.requests.max(1).into()
    }

    pub(super) fn request_needed(&mut self) {
        if std::mem::take(&mut self.queues.has_new_need) {
            self.cancel_ahead(2 * self.link.window_bytes());
        }
        for _ in 0..self.queues.needed.len() {
            if self.transfers.len() >= self.max_requests() {
                return;
            }
            let Some(id) = self.queues.needed.pop_front() else { return };
            let slot = &self.catalog.slots[id];
            if slot.is_busy || !slot.is_needed() {
                continue;
            }
            // Only the listing tells whether the store has the start of a long file.
            let may_resume =
                !self.store.is_listed && slot.content.stored_bytes() as usize > PART_BYTES;
            if slot.is_at_hand() {
                self.pursue(id);
            } else if self.is_due(slot.peek(|work| work.retry_ms)) && !may_resume {
                self.request(id, Reason::Need, 0);
            } else {
                self.queues.needed.push_back(id);
            }
        }
    }

    pub(super) fn request_ahead(&mut self) {
        let is_open = self.start.opened_ms.is_some();
        let may_go = self.store.is_listed
            && !self.options.cdn.is_empty()
            && !(is_open && self.options.limits.is_stopped());
        // A third of the requests are kept for what is needed.
        let most =
            if is_open { (self.max_requests() * 2).div_ceil(3) } else { self.max_requests() };
        while may_go && self.transfers.len() < most && self.is_due(self.queues.look_ms) {
            let coming: u64 = self.transfers.iter().map(|it| it.left.end - it.left.start).sum();
            // A host that shows no progress needs a second request under way to cover the first's end.
            let is_short = coming < self.link.window_bytes()
                || self.options.whole_bodies && self.transfers.len() < 2;
            if !is_short || self.store.unwritten_bytes > MAX_UNWRITTEN_BYTES {
                return;
            }
            let Some((id, reason, room_bytes)) = self.choose() else { continue };
            if !self.is_due(self.link.free_ms()) {
                return;
            }
            self.request(id, reason, room_bytes);
        }
    }

    /// The first file that is missing, may be tried, and fits, with the room that there is for it.
    fn choose(&mut self) -> Option<(SlotId, Reason, u64)> {
        let slots = &self.catalog.slots;
        let releases = [&mut self.current, &mut self.next].into_iter().flatten();
        let lanes = releases.flat_map(|it| [&mut it.required, &mut it.traced, &mut it.background]);
        for lane in lanes.chain([&mut self.queues.hinted]) {
            lane.done +=
                lane.slots[lane.done..].iter().take_while(|id| slots[**id].is_at_hand()).count();
        }

        let coming = self.transfers.iter().flat_map(|transfer| &transfer.members);
        let coming: u64 = coming.map(|member| u64::from(member.content.bytes)).sum();
        let (free_bytes, mut spare_bytes, mut retry_ms) = (self.store.free_bytes(), None, NEVER);
        let current = self.current.as_ref().filter(|_| self.start.opened_ms.is_some());
        let background = current.and(self.next.as_ref().or(current));
        let lanes = [
            (Reason::Hint, Some(&self.queues.hinted)),
            (Reason::Update, self.next.as_ref().map(|next| &next.required)),
            (Reason::Trace, current.map(|release| &release.traced)),
            (
                Reason::Background,
                background.filter(|_| self.options.limits.background).map(|it| &it.background),
            ),
        ];
        for (reason, lane) in lanes {
            let Some(Lane { slots: ids, done }) = lane else { continue };
            let from = if reason == Reason::Trace { self.queues.cursor.max(*done) } else { *done };
            for &id in ids[from..].iter().chain(&ids[*done..from]) {
                let slot = &slots[id];
                if slot.is_busy || slot.is_at_hand() {
                    continue;
                }
                let (bytes, at_ms) =
                    (u64::from(slot.content.bytes), slot.peek(|work| work.retry_ms));
                let mut room_bytes =
                    free_bytes + u64::from(slot.peek(|work| work.parts)) * PART_BYTES as u64;
                if bytes + coming > room_bytes && reason != Reason::Background {
                    room_bytes += *spare_bytes.get_or_insert_with(|| self.spare_bytes());
                }
                if slot.is_required || bytes + coming <= room_bytes {
                    if at_ms <= self.now_ms {
                        return Some((id, reason, room_bytes.saturating_sub(coming)));
                    }
                    retry_ms = retry_ms.min(at_ms);
                }
            }
        }
        self.queues.look_ms = retry_ms;
        None
    }

    /// Requests a file, with those beside it in its pack that are wanted as much and have room.
    fn request(&mut self, id: SlotId, reason: Reason, mut room_bytes: u64) {
        if self.start_patch(id) || self.resume(id) {
            return;
        }
        let at = self.catalog.slots[id].member.expect("only what has a place is queued") as usize;
        let first = self.catalog.members[at];
        if self.catalog.slots[id].partial().len() >= first.content.stored_bytes() as usize {
            self.complete(first);
            return;
        }

        let window_bytes = self.link.window_bytes();
        let rate = self.options.limits.bytes_per_second.filter(|_| self.start.opened_ms.is_some());
        // A slice is the most to ask for even of one file. A batch is the most of several.
        let paced =
            rate.filter(|_| reason != Reason::Need).map(|rate| u64::from(rate / 2).max(4096));
        let sliced = self.options.whole_bodies.then_some(2 * window_bytes);
        let (slice_bytes, batch_bytes, gap_bytes) = match reason {
            _ if self.link.ignores_ranges => (u64::MAX, u64::MAX, u64::MAX),
            Reason::Need => (sliced.unwrap_or(u64::MAX), u64::MAX, window_bytes / 8),
            _ => (
                paced.into_iter().chain(sliced).min().unwrap_or(u64::MAX),
                window_bytes,
                FREE_GAP_BYTES,
            ),
        };

        let is_free = |slot: &Slot| {
            let is_plain = !slot.peek(|work| work.patch.is_some() || work.retry_ms > self.now_ms);
            !slot.is_busy && !slot.is_at_hand() && is_plain
        };
        let is_wanted = |slot: &Slot| match reason {
            Reason::Need => slot.is_needed(),
            Reason::Hint => slot.is_hinted,
            _ => true,
        };
        let siblings = self.catalog.parcels[first.parcel as usize].members.clone();
        let slot_of = |member: &Member| &self.catalog.slots[member.slot];
        let mut span = at..at + 1;
        let mut range = first.offset + self.catalog.slots[id].partial().len() as u64..first.end();
        room_bytes = room_bytes.saturating_sub(first.content.bytes.into());
        let earlier = (siblings.start..at).rev().filter(|_| reason == Reason::Need);
        for other in (at + 1..siblings.end).chain(earlier) {
            let member = &self.catalog.members[other];
            let (start, end) = (range.start.min(member.offset), range.end.max(member.end()));
            let gap = member
                .offset
                .saturating_sub(range.end)
                .max(range.start.saturating_sub(member.end()));
            let (slot, bytes) = (slot_of(member), u64::from(member.content.bytes));
            let has_room = reason == Reason::Need || slot.is_required || bytes <= room_bytes;
            if gap <= gap_bytes
                && end - start <= batch_bytes.min(slice_bytes)
                && has_room
                && is_free(slot)
                && is_wanted(slot)
            {
                (span, range) = (span.start.min(other)..span.end.max(other + 1), start..end);
                room_bytes = room_bytes.saturating_sub(bytes);
            }
        }
        range.end = range.end.min(range.start.saturating_add(slice_bytes));

        let mut members = VecDeque::new();
        for member in &self.catalog.members[span] {
            // An index that names the same content twice in a pack has it fetched once.
            if member.slot == id && member.offset == first.offset
                || member.slot != id && is_free(&self.catalog.slots[member.slot])
            {
                self.catalog.slots[member.slot].is_busy = true;
                members.push_back(*member);
            }
        }
        self.fetch(members, range);
    }
}
