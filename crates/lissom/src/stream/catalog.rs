//! All content that the loader has heard of, each once, whichever releases name it.

use std::ops::Range;

use lissom_format::release::{Content, Format, Hash, Head, Home, Index, Object, Packaged, Tier};
use rustc_hash::FxHashMap;

use super::Bytes;
use super::obtain::Waiter;

/// A position in [`Catalog::slots`].
pub(super) type SlotId = usize;

/// One content, and what the device has of it.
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
}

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
    pub slots: Vec<Slot>,
    pub members: Vec<Member>,
    pub parcels: Vec<Parcel>,
    by_hash: FxHashMap<Hash, SlotId>,
}

/// Files in the order of fetching.
#[derive(Default)]
pub(super) struct Lane {
    pub slots: Vec<SlotId>,
    /// Those before this have been at hand. If one is evicted, only need brings it back.
    pub done: usize,
}

impl Lane {
    pub fn left(&self) -> &[SlotId] {
        &self.slots[self.done..]
    }
}

/// A release, as this device sees it.
pub(super) struct Release {
    pub head: Head,
    pub index: SlotId,
    pub required: Lane,
    /// The required files and the priority queue.
    pub traced: Lane,
    pub background: Lane,
    /// For each slot that it names: its position in `traced`, or after that in `background`.
    positions: Vec<u32>,
    paths: FxHashMap<String, SlotId>,
}

/// The position of a slot that a release does not name, and of one that is for other devices.
const UNNAMED: u32 = u32::MAX;
const UNQUEUED: u32 = u32::MAX - 1;

impl Release {
    pub fn find(&self, path: &str, catalog: &Catalog) -> Option<SlotId> {
        self.paths.get(path).copied().or_else(|| {
            let hash = Hash::from_hex(path.strip_prefix("files/")?.get(..32)?)?;
            catalog.find(hash).filter(|slot| self.names(*slot))
        })
    }

    pub fn names(&self, slot: SlotId) -> bool {
        slot == self.index || self.positions.get(slot).is_some_and(|at| *at != UNNAMED)
    }

    pub fn position(&self, slot: SlotId) -> Option<usize> {
        self.positions.get(slot).filter(|at| **at < UNQUEUED).map(|at| *at as usize)
    }

    pub fn is_traced(&self, slot: SlotId) -> bool {
        self.position(slot).is_some_and(|at| at < self.traced.slots.len())
    }
}

impl Catalog {
    pub fn find(&self, hash: Hash) -> Option<SlotId> {
        self.by_hash.get(&hash).copied()
    }

    pub fn slot(&mut self, content: Content, format: Format) -> SlotId {
        *self.by_hash.entry(content.hash).or_insert_with(|| {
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
                work: None,
            });
            self.slots.len() - 1
        })
    }

    /// Makes known an object that a head names.
    pub fn add_object(&mut self, Object { hash, content }: Object, format: Format) -> SlotId {
        self.open_parcel(Address::Object(hash));
        self.add_member(content, format)
    }

    fn open_parcel(&mut self, address: Address) {
        self.parcels.push(Parcel { address, members: self.members.len()..self.members.len() });
    }

    fn add_member(&mut self, content: Content, format: Format) -> SlotId {
        let (slot, parcel) = (self.slot(content, format), self.parcels.len() - 1);
        let members = &mut self.parcels[parcel].members;
        let offset = self.members[members.clone()].last().map_or(0, Member::end);
        members.end += 1;
        (self.slots[slot].content, self.slots[slot].member) =
            (content, Some(members.end as u32 - 1));
        self.members.push(Member { slot, parcel: parcel as u32, offset, content });
        slot
    }

    /// Makes an index's content known, and queues what a device with or without ASTC wants of it.
    pub fn add(&mut self, head: Head, index: Index, is_installed: bool, astc: bool) -> Release {
        let count = index.parcels.iter().map(|parcel| parcel.files.len()).sum();
        let unknown = usize::saturating_sub(count, self.slots.len());
        self.slots.reserve(unknown);
        self.by_hash.reserve(unknown);
        self.members.reserve(count);
        let mut paths = FxHashMap::with_capacity_and_hasher(count, Default::default());
        let (first_member, mut queued) = (self.members.len(), Vec::with_capacity(count));
        let mut stand_ins = Vec::new();
        for parcel in index.parcels {
            if let Home::Object(hash) = parcel.home {
                self.open_parcel(Address::Object(hash));
            }
            for file in parcel.files {
                if parcel.home == Home::Loose {
                    self.open_parcel(Address::Path(file.path.clone()));
                }
                let slot = self.add_member(file.content, file.format);
                if is_installed && let Some(path) = file.package_path() {
                    let is_deflated = file.packaged == Packaged::Deflated;
                    let deflated_bytes = file.content.deflated_bytes.filter(|_| is_deflated);
                    let form = Content { deflated_bytes, ..file.content };
                    self.slots[slot].package = Some(Box::new((path, form)));
                }
                if parcel.devices.include(astc) {
                    stand_ins.extend(file.stand_in.map(|hash| (queued.len(), hash)));
                    queued.push((slot, parcel.tier, file.due_ms));
                }
                paths.extend(file.aliases.into_iter().chain([file.path]).map(|path| (path, slot)));
            }
        }
        // What the package has a stand-in for is needed only by later launches.
        for (at, hash) in stand_ins {
            if self.find(hash).is_some_and(|slot| self.slots[slot].package.is_some()) {
                queued[at].1 = Tier::Background;
            }
        }

        let mut positions = vec![UNNAMED; self.slots.len()];
        self.members[first_member..].iter().for_each(|member| positions[member.slot] = UNQUEUED);
        let key = |(at, &(_, tier, due_ms)): (usize, &(SlotId, Tier, u32))| {
            u64::from(if tier == Tier::Background { u32::MAX } else { due_ms.min(u32::MAX - 1) })
                << 32
                | at as u64
        };
        let mut order: Vec<_> = queued.iter().enumerate().map(key).collect();
        order.sort_unstable();
        let [mut required, mut traced, mut background] = <[Lane; 3]>::default();
        for (slot, tier, _) in order.into_iter().map(|key| queued[key as u32 as usize]) {
            if positions[slot] == UNQUEUED {
                positions[slot] = (traced.slots.len() + background.slots.len()) as u32;
                if tier == Tier::Background { &mut background } else { &mut traced }
                    .slots
                    .push(slot);
                required.slots.extend((tier == Tier::Required).then_some(slot));
            }
        }
        required.slots.iter().for_each(|slot| self.slots[*slot].is_required = true);
        let index = self.slot(head.index.content, index_format());
        Release { head, index, required, traced, background, positions, paths }
    }
}

/// The format of an index in the store.
pub(super) fn index_format() -> Format {
    Format::of(".index")
}
