//! A release, as this device sees it.

use lissom_format::release::{Content, Format, Hash, Head, Home, IndexOf, Packaged, Tier};

use super::catalog::{Address, Catalog};
use super::lane::{BySize, Lane};
use super::paths::Paths;
use super::slot::{Count, SlotId, Tally};
use super::{Bytes, Error};

pub(super) struct Release {
    pub head: Head,
    pub index: SlotId,
    pub required: Lane,
    /// The required files and the priority queue.
    pub traced: Lane,
    /// When the trace first used each of those.
    pub due_ms: Vec<u32>,
    /// The rest, in the order of their paths.
    pub background: Lane,
    /// The same, the smallest first. A launch does not wait for it to be made.
    by_size: Option<BySize>,
    /// By tier.
    pub tallies: [Tally; 3],
    /// By slot.
    standings: Vec<Standing>,
    paths: Paths,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Standing {
    Unnamed,
    /// It is for other devices.
    Unqueued,
    /// With its position in `traced`, or after that in `background`.
    Queued(Tier, u32),
}

impl Release {
    /// Makes an index's content known, and queues what a device with or without ASTC wants of it.
    pub fn new(
        catalog: &mut Catalog,
        head: Head,
        bytes: &Bytes,
        is_installed: bool,
        astc: bool,
    ) -> Result<Self, Error> {
        let index = IndexOf::<&str>::from_bytes(bytes)?;
        let count = index.parcels.iter().map(|parcel| parcel.files.len()).sum();
        catalog.reserve(count);
        let mut paths = Paths::new(bytes.clone(), count);
        let (first_member, mut queued) = (catalog.members.len(), Vec::with_capacity(count));
        let mut stand_ins = Vec::new();
        for parcel in &index.parcels {
            if let Home::Object(hash) = parcel.home {
                catalog.open_parcel(Address::Object(hash));
            }
            for file in &parcel.files {
                if parcel.home == Home::Loose {
                    catalog.open_parcel(Address::Path(file.path.into()));
                }
                let slot = catalog.add_member(file.content, file.format);
                if is_installed && let Some(path) = file.package_path() {
                    let is_deflated = file.packaged == Packaged::Deflated;
                    let deflated_bytes = file.content.deflated_bytes.filter(|_| is_deflated);
                    let form = Content { deflated_bytes, ..file.content };
                    catalog.slots[slot].package = Some(Box::new((path, form)));
                }
                if parcel.devices.include(astc) {
                    stand_ins.extend(file.stand_in.map(|hash| (queued.len(), hash)));
                    queued.push((slot, parcel.tier, file.due_ms));
                }
                file.aliases.iter().for_each(|alias| paths.insert(alias, slot));
                paths.insert(file.path, slot);
            }
        }
        drop(index);
        // What the package has a stand-in for is needed only by later launches.
        for (at, hash) in stand_ins {
            if catalog.find(hash).is_some_and(|slot| catalog.slots[slot].package.is_some()) {
                queued[at].1 = Tier::Background;
            }
        }

        let mut standings = vec![Standing::Unnamed; catalog.slots.len()];
        catalog.members[first_member..]
            .iter()
            .for_each(|it| standings[it.slot] = Standing::Unqueued);
        let index = catalog.slot(head.index.content, index_format());
        let ([required, traced, background], due_ms, by_size, tallies) = Default::default();
        let mut release = Self {
            head,
            index,
            required,
            traced,
            due_ms,
            background,
            by_size,
            tallies,
            standings,
            paths,
        };
        release.queue(&queued, catalog);
        Ok(release)
    }

    /// Takes each file with its tier and its time of first use.
    fn queue(&mut self, files: &[(SlotId, Tier, u32)], catalog: &mut Catalog) {
        let key = |(at, &(_, tier, due_ms)): (usize, &(SlotId, Tier, u32))| {
            let due_ms = if tier == Tier::Background { u32::MAX } else { due_ms.min(u32::MAX - 1) };
            u64::from(due_ms) << 32 | at as u64
        };
        let mut order: Vec<_> = files.iter().enumerate().map(key).collect();
        order.sort_unstable();
        for (slot, tier, due_ms) in order.into_iter().map(|key| files[key as u32 as usize]) {
            if self.standings[slot] != Standing::Unqueued {
                continue;
            }
            let position = self.traced.slots.len() + self.background.slots.len();
            self.standings[slot] = Standing::Queued(tier, position as u32);
            self.tallies[tier as usize].replace([0; 3], catalog.slots[slot].counted);
            if tier == Tier::Background {
                self.background.slots.push(slot);
            } else {
                self.traced.slots.push(slot);
                self.due_ms.push(due_ms);
            }
            if tier == Tier::Required {
                self.required.slots.push(slot);
                catalog.slots[slot].is_required = true;
            }
        }
    }

    pub fn by_size(&mut self, catalog: &Catalog) -> &mut BySize {
        self.by_size.get_or_insert_with(|| BySize::new(&self.background.slots, catalog))
    }

    /// Has files that did not fit considered again.
    pub fn reopen(&mut self) {
        let lanes = [&mut self.required, &mut self.traced, &mut self.background].into_iter();
        lanes.chain(self.by_size.as_mut().map(|it| &mut it.lane)).for_each(Lane::reopen);
    }

    pub fn find(&self, path: &str, catalog: &Catalog) -> Option<SlotId> {
        self.paths.find(path).or_else(|| {
            let hash = Hash::from_hex(path.strip_prefix("files/")?.get(..32)?)?;
            catalog.find(hash).filter(|slot| self.names(*slot))
        })
    }

    pub fn names(&self, slot: SlotId) -> bool {
        slot == self.index || self.standings.get(slot).is_some_and(|it| *it != Standing::Unnamed)
    }

    pub fn position(&self, slot: SlotId) -> Option<usize> {
        let Standing::Queued(_, position) = self.standings.get(slot)? else { return None };
        Some(*position as usize)
    }

    pub fn is_traced(&self, slot: SlotId) -> bool {
        self.position(slot).is_some_and(|at| at < self.traced.slots.len())
    }

    pub fn retally(&mut self, slot: SlotId, old: Count, new: Count) {
        if let Some(&Standing::Queued(tier, _)) = self.standings.get(slot) {
            self.tallies[tier as usize].replace(old, new);
        }
    }
}

/// The format of an index in the store.
pub(super) fn index_format() -> Format {
    Format::of(".index")
}
