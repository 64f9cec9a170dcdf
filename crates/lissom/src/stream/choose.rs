//! Chooses the next file to fetch ahead of need.

use std::ops::Range;

use lissom_format::release::Tier;

use super::plan::Reason;
use super::slot::{Slot, SlotId};
use super::store::PART_BYTES;
use super::{Loader, NEVER};

/// The trace can wait while all of it is forecast to come this long before it is due.
const SAFE_LEAD_MS: u64 = 20_000;
/// The forecast takes this many of its files one by one, and the rest as a whole.
const FORECAST_FILES: usize = 500;

impl Loader {
    /// Has files that did not fit considered again, now that there may be room.
    pub(super) fn reopen_lanes(&mut self) {
        self.current.iter_mut().chain(&mut self.next).for_each(|release| release.reopen());
        self.queues.hinted.reopen();
        self.queues.look_again();
    }

    /// The first file that is missing, may be tried, and fits, with the room that there is for it.
    pub(super) fn choose(&mut self) -> Option<(SlotId, Reason, u64)> {
        let (cursor, all) = (self.queues.player.cursor, 0..usize::MAX);
        let mut retry_ms = NEVER;
        let turns = [
            (Reason::Hint, all.clone()),
            (Reason::Update, all.clone()),
            (Reason::Nearby, self.queues.player.nearby.clone()),
            (Reason::Meanwhile, 0..self.files_for_meanwhile()),
            (Reason::Trace, cursor..usize::MAX),
            (Reason::Trace, 0..cursor),
            (Reason::Background, all),
        ];
        for (reason, positions) in turns {
            if let Some((id, room_bytes)) = self.choose_among(reason, positions, &mut retry_ms) {
                return Some((id, reason, room_bytes));
            }
        }
        self.queues.look_ms = retry_ms;
        None
    }

    /// Brings `retry_ms` forward for each file that would do if it had not just failed.
    fn choose_among(
        &mut self,
        reason: Reason,
        positions: Range<usize>,
        retry_ms: &mut u64,
    ) -> Option<(SlotId, u64)> {
        let may_evict = matches!(reason, Reason::Hint | Reason::Trace);
        let free_bytes = self.store.free_bytes() + if may_evict { self.spare_bytes() } else { 0 };
        // What is being written may be spare once it has been.
        let later_bytes = if may_evict { self.store.unwritten_bytes } else { 0 };
        let room_for =
            |slot: &Slot| free_bytes + u64::from(slot.peek(|work| work.parts)) * PART_BYTES as u64;
        let fits = |slot: &Slot, room_bytes| {
            slot.is_required || u64::from(slot.content.bytes) <= room_bytes
        };

        let Self { catalog, current, next, .. } = self;
        let current = current.as_mut().filter(|_| self.start.opened_ms.is_some());
        let lane = match reason {
            _ if positions.is_empty() => return None,
            Reason::Hint => &mut self.queues.hinted,
            Reason::Update => &mut next.as_mut()?.required,
            Reason::Trace => &mut current?.traced,
            _ if !self.options.limits.background => return None,
            Reason::Nearby => &mut current?.background,
            _ => &mut next.as_mut().unwrap_or(current?).by_size(catalog).lane,
        };
        let slots = &catalog.slots;
        let is_wanted =
            |id| !slots[id].is_at_hand() && fits(&slots[id], room_for(&slots[id]) + later_bytes);
        let coming = self.transfers.iter().flat_map(|transfer| &transfer.members);
        let coming_bytes: u64 = coming.map(|member| u64::from(member.content.bytes)).sum();
        let mut at = lane.seek(positions.start, &is_wanted);
        while at < positions.end.min(lane.slots.len()) {
            let (id, slot) = (lane.slots[at], &slots[lane.slots[at]]);
            let room_bytes = room_for(slot).saturating_sub(coming_bytes);
            if !slot.is_busy && fits(slot, room_bytes) {
                let at_ms = slot.peek(|work| work.retry_ms);
                if at_ms <= self.now_ms {
                    return Some((id, room_bytes));
                }
                *retry_ms = at_ms.min(*retry_ms);
            }
            at = lane.seek(at + 1, &is_wanted);
        }
        None
    }

    /// How many of the background's files go before the trace's: none, or those that take less than
    /// a round trip. A player who leaves the trace then finds most of the way open.
    fn files_for_meanwhile(&mut self) -> usize {
        if self.next.is_some() || self.trace_lead_ms().is_none_or(|lead_ms| lead_ms < SAFE_LEAD_MS)
        {
            return 0;
        }
        let (catalog, most_bytes) = (&self.catalog, self.link.window_bytes() / 2);
        self.current.as_mut().map_or(0, |release| release.by_size(catalog).end_of(most_bytes))
    }

    /// The least time by which a missing file of the trace would come before the player reached it.
    /// There is none if one would be late, or if the trace may need all the room that the store has.
    fn trace_lead_ms(&mut self) -> Option<u64> {
        self.retally();
        let (release, slots, cursor) =
            (self.current.as_mut()?, &self.catalog.slots, self.queues.player.cursor);
        let priority = release.tallies[Tier::Priority as usize];
        let left_bytes = priority.total_bytes - priority.done_bytes;
        if left_bytes > self.store.free_bytes() {
            return None;
        }
        let (rate, here_ms) =
            (self.options.limits.bytes_per_second, u64::from(*release.due_ms.get(cursor)?));
        let lead_ms = |due_ms: u32, bytes: u64| {
            let paced_ms = rate.map_or(0, |rate| bytes * 1000 / u64::from(rate.max(1)));
            u64::from(due_ms).checked_sub(here_ms + self.link.time_ms(bytes).max(paced_ms))
        };
        let (mut least_ms, mut bytes, mut at) =
            (lead_ms(*release.due_ms.last()?, left_bytes)?, 0, cursor);
        for _ in 0..FORECAST_FILES {
            at = release.traced.seek(at, &|id| !slots[id].is_at_hand());
            let Some(&id) = release.traced.slots.get(at).filter(|_| least_ms >= SAFE_LEAD_MS)
            else {
                break;
            };
            bytes += u64::from(slots[id].content.stored_bytes());
            (least_ms, at) = (least_ms.min(lead_ms(release.due_ms[at], bytes)?), at + 1);
        }
        Some(least_ms)
    }
}
