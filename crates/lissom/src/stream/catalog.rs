//! All content that the loader has heard of, each once, whichever releases name it.

use std::ops::Range;

use hashbrown::HashTable;
use lissom_format::release::{Content, Format, Hash, Object};

use super::slot::{SlotId, Slots, Tally};

/// Content at its place on the CDN.
#[derive(Clone, Copy)]
pub(super) struct Member {
    pub slot: SlotId,
    pub parcel: u32,
    pub offset: u64,
    pub content: Content,
}

impl Member {
    pub fn end(&self) -> u64 {
        self.offset + u64::from(self.content.stored_bytes())
    }
}

/// What one address gives.
pub(super) struct Parcel {
    pub address: Address,
    pub members: Range<usize>,
}

pub(super) enum Address {
    Object(Hash),
    Path(String),
}

#[derive(Default)]
pub(super) struct Catalog {
    pub slots: Slots,
    /// Of all the slots.
    pub tally: Tally,
    pub members: Vec<Member>,
    pub parcels: Vec<Parcel>,
    by_hash: HashTable<u32>,
}

impl Catalog {
    pub fn find(&self, hash: Hash) -> Option<SlotId> {
        let is_same = |id: &u32| self.slots[*id as SlotId].content.hash == hash;
        self.by_hash.find(key(hash), is_same).map(|id| *id as SlotId)
    }

    pub fn slot(&mut self, content: Content, format: Format) -> SlotId {
        self.find(content.hash).unwrap_or_else(|| {
            let id = self.slots.push(content, format);
            self.by_hash.insert_unique(key(content.hash), id as u32, rekey(&self.slots));
            id
        })
    }

    /// Makes room for a release of so many files, which has most of any earlier one's.
    pub fn reserve(&mut self, files: usize) {
        let unknown = files.saturating_sub(self.slots.len());
        self.slots.reserve(unknown);
        self.by_hash.reserve(unknown, rekey(&self.slots));
        self.members.reserve(files);
    }

    /// Makes known an object that a head names.
    pub fn add_object(&mut self, Object { hash, content }: Object, format: Format) -> SlotId {
        self.open_parcel(Address::Object(hash));
        self.add_member(content, format)
    }

    pub fn open_parcel(&mut self, address: Address) {
        self.parcels.push(Parcel { address, members: self.members.len()..self.members.len() });
    }

    pub fn add_member(&mut self, content: Content, format: Format) -> SlotId {
        let (slot, parcel) = (self.slot(content, format), self.parcels.len() - 1);
        let members = &mut self.parcels[parcel].members;
        let offset = self.members[members.clone()].last().map_or(0, Member::end);
        members.end += 1;
        let known = &mut self.slots[slot];
        (known.content, known.member) = (content, Some(members.end as u32 - 1));
        self.members.push(Member { slot, parcel: parcel as u32, offset, content });
        slot
    }
}

/// A hash needs no hashing.
fn key(Hash(bytes): Hash) -> u64 {
    u128::from_le_bytes(bytes) as u64
}

fn rekey(slots: &Slots) -> impl Fn(&u32) -> u64 {
    |id| key(slots[*id as SlotId].content.hash)
}
