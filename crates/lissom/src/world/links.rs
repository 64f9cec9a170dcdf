//! Curved ribbons between objects, which always face the eye.

use glam::Vec3;
use slotmap::SlotMap;

use super::{LinkId, MAX_OBJECTS, MaterialId, ObjectId, World, put, slot};
use crate::error::{finite, require};
use crate::{Error, Rgba, WHITE};

/// A parabola from one object to another. It follows them as they move.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Link {
    /// The objects at its ends. Its material's image runs from the first to the second.
    pub ends: [ObjectId; 2],
    /// Its edges are soft, so it is blended even if this is solid. It is never lit.
    pub material: MaterialId,
    /// How far its middle lies from that of a straight line.
    pub bend: Vec3,
    /// In the world's units. Where that is under two pixels it is drawn fainter, not thinner.
    pub width: f32,
    /// Multiplies the material's colour.
    pub colour: Rgba,
}

impl Link {
    /// Straight and white.
    pub fn new(ends: [ObjectId; 2], material: MaterialId) -> Self {
        Self { ends, material, bend: Vec3::ZERO, width: 0.1, colour: WHITE }
    }
}

/// What culling needs of a link, kept small.
#[derive(Clone, Copy)]
pub(super) struct Tether {
    pub ends: [u32; 2],
    /// How far it strays from the line between its ends. Once it is removed, no view is near enough.
    pub reach: f32,
}

/// Arrays by slot.
#[derive(Default)]
pub(super) struct Links {
    ids: SlotMap<LinkId, ()>,
    pub all: Vec<Link>,
    pub tethers: Vec<Tether>,
    /// Whether some may have lost an end.
    pub has_loose: bool,
}

impl Links {
    fn set(&mut self, id: LinkId, link: Link) {
        let (ends, reach) =
            (link.ends.map(|end| slot(end) as u32), link.bend.length() + link.width);
        put(&mut self.all, slot(id), link);
        put(&mut self.tethers, slot(id), Tether { ends, reach });
    }
}

impl World {
    /// Adds a link.
    pub fn add_link(&mut self, link: Link) -> Result<LinkId, Error> {
        self.check_link(&link)?;
        if self.links.ids.len() == MAX_OBJECTS {
            self.drop_loose_links();
        }
        require(self.links.ids.len() < MAX_OBJECTS, "A world holds 150,000 links at most.")?;
        let id = self.links.ids.insert(());
        self.links.set(id, link);
        Ok(id)
    }

    /// Removes a link.
    pub fn remove_link(&mut self, id: LinkId) -> Result<(), Error> {
        self.link(id)?;
        self.links.ids.remove(id);
        self.links.tethers[slot(id)].reach = f32::NEG_INFINITY;
        Ok(())
    }

    /// A link's settings.
    pub fn link(&self, id: LinkId) -> Result<Link, Error> {
        let is_held = |link: &Link| link.ends.iter().all(|&end| self.index(end).is_ok());
        let link = self.links.ids.get(id).map(|()| self.links.all[slot(id)]);
        link.filter(is_held).ok_or(Error::Stale("link"))
    }

    /// Changes a link's settings.
    pub fn update_link(&mut self, id: LinkId, change: impl FnOnce(&mut Link)) -> Result<(), Error> {
        let mut link = self.link(id)?;
        change(&mut link);
        self.check_link(&link)?;
        self.links.set(id, link);
        Ok(())
    }

    /// Done once a frame at most, so that removing many objects does not search the links for each.
    pub(super) fn drop_loose_links(&mut self) {
        let Links { ids, all, tethers, has_loose } = &mut self.links;
        if std::mem::take(has_loose) {
            ids.retain(|id, ()| {
                let is_held =
                    all[slot(id)].ends.iter().all(|&end| self.objects.ids.contains_key(end));
                if !is_held {
                    tethers[slot(id)].reach = f32::NEG_INFINITY;
                }
                is_held
            });
        }
    }

    fn check_link(&self, link: &Link) -> Result<(), Error> {
        link.ends.iter().try_for_each(|&end| self.index(end).map(drop))?;
        self.material(link.material)?;
        finite("link", &link.bend.extend(link.width).to_array())?;
        require(link.width >= 0.0, "A link's width cannot be negative.")
    }
}
