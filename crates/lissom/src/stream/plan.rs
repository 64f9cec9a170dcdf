//! Decides when to make a request: for what is needed, and ahead of need.

use std::collections::VecDeque;

use super::Loader;
use super::lane::Lane;
use super::player::Player;
use super::release::Release;
use super::slot::SlotId;
use super::store::PART_BYTES;

/// Nothing is fetched ahead while the disk is this far behind.
const MAX_UNWRITTEN_BYTES: u64 = 16 << 20;

#[derive(Default)]
pub(super) struct Queues {
    /// What somebody waits for, and only the network has.
    needed: VecDeque<SlotId>,
    pub has_new_need: bool,
    pub hinted: Lane,
    pub player: Player,
    /// Before this, looking for something to fetch ahead would find nothing.
    pub look_ms: u64,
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
pub(super) enum Reason {
    Need,
    Hint,
    Update,
    Nearby,
    /// A small file of the background's, while the trace can wait.
    Meanwhile,
    Trace,
    Background,
}

impl Loader {
    pub(super) fn hint(&mut self, slot: SlotId) {
        if !std::mem::replace(&mut self.catalog.slots[slot].is_hinted, true) {
            self.queues.hinted.slots.push(slot);
            self.queues.look_again();
        }
    }

    pub(super) fn follow_player(&mut self, slot: SlotId) {
        let Some(release) = &self.current else { return };
        let Some(position) = release.position(slot) else { return };
        match position.checked_sub(release.traced.slots.len()) {
            None => self.queues.player.used_from_trace(position),
            Some(position) => self.queues.player.used_from_background(position),
        }
    }

    pub(super) fn is_nearby(&self, slot: SlotId) -> bool {
        let position =
            |release: &Release| release.position(slot)?.checked_sub(release.traced.slots.len());
        self.current
            .as_ref()
            .and_then(position)
            .is_some_and(|at| self.queues.player.nearby.contains(&at))
    }

    /// Whether somebody waits for the network.
    pub(super) fn is_awaited(&self) -> bool {
        let mut coming = self.transfers.iter().flat_map(|transfer| &transfer.members);
        self.queues.has_new_need || coming.any(|member| self.catalog.slots[member.slot].is_needed())
    }

    fn max_requests(&self) -> usize {
        self.options.limits.requests.max(1).into()
    }

    pub(super) fn request_needed(&mut self) {
        // A long download makes way, unless that would lose what it has.
        if self.is_awaited() && !self.link.ignores_ranges && !self.options.whole_bodies {
            self.cancel_ahead(2 * self.link.window_bytes());
        }
        self.queues.has_new_need = false;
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
            // During a stall, only what would be idle time is used.
            let wanted_bytes = self.link.window_bytes() / if self.is_awaited() { 2 } else { 1 };
            // A host that shows no progress needs a second request under way to cover the first's end.
            let is_short =
                coming < wanted_bytes || self.options.whole_bodies && self.transfers.len() < 2;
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
}
