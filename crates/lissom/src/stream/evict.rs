//! Makes room in a store that is full.

use lissom_format::release::Tier;

use super::Loader;
use super::slot::SlotId;

impl Loader {
    /// Whether a file could be evicted: for one that is needed, or else for one of the trace's.
    fn is_victim(&self, id: SlotId, is_needed: bool) -> bool {
        let slot = &self.catalog.slots[id];
        if is_needed {
            return slot.is_evictable();
        }
        slot.is_spare() && !self.current.iter().any(|release| release.is_traced(id))
    }

    /// The bytes of the background's files that the trace's may take the place of.
    pub(super) fn spare_bytes(&mut self) -> u64 {
        self.retally();
        let traced =
            self.current.as_ref().map(|it| it.tallies[Tier::Priority as usize].spare_bytes);
        self.catalog.tally.spare_bytes - traced.unwrap_or(0)
    }

    /// Evicts until `bytes` fit, if they can: the background's files, then the trace's from its end,
    /// and those used since launch last.
    pub(super) fn make_room(&mut self, bytes: u64, is_needed: bool) -> bool {
        let most_bytes = if is_needed {
            self.store.quota_bytes
        } else {
            self.store.free_bytes() + self.spare_bytes()
        };
        let fits = |loader: &Self| loader.store.used_bytes + bytes <= loader.store.quota_bytes;
        let mut is_fresh = false;
        while !fits(self) && bytes <= most_bytes {
            match self.store.victims.pop() {
                Some(id) if self.is_victim(id, is_needed) => self.evict(id),
                Some(_) => {}
                None if is_fresh => break,
                None => (self.store.victims, is_fresh) = (self.rank_victims(is_needed), true),
            }
        }
        fits(self)
    }

    fn rank_victims(&self, is_needed: bool) -> Vec<SlotId> {
        let key = |id: SlotId| {
            let position = self.current.as_ref().and_then(|release| release.position(id));
            let is_unused = u64::from(!self.catalog.slots[id].is_used);
            is_unused << 63
                | position.map_or(u64::from(u32::MAX >> 1), |at| at as u64) << 32
                | id as u64
        };
        let victims = (0..self.catalog.slots.len()).filter(|id| self.is_victim(*id, is_needed));
        let mut keys: Vec<_> = victims.map(key).collect();
        keys.sort_unstable();
        keys.into_iter().map(|key| key as u32 as SlotId).collect()
    }
}
