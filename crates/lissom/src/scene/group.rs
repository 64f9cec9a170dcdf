//! Groups: transforms that sprites share, whatever layers they are on.

use glam::{Affine2, Vec2};
use slotmap::SlotMap;

use super::cache::Cache;
use super::clip::{Clip, OwnClip};
use super::sprite::check_transform;
use super::{GroupId, Scene, SpriteId};
use crate::art::multiply;
use crate::error::require;
use crate::geometry::axes;
use crate::{Error, Rgba, WHITE};

/// What a group does to its members. They sort apart, unless it [says otherwise](Scene::sort_as_one).
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Group {
    /// Where its origin is, in its parent's units.
    pub position: Vec2,
    /// How much larger its members are. A negative scale mirrors them.
    pub scale: Vec2,
    /// In radians, clockwise.
    pub rotation: f32,
    /// Multiplies its members' tints.
    pub tint: Rgba,
    /// Whether its members are drawn and picked.
    pub visible: bool,
}

impl Default for Group {
    fn default() -> Self {
        Self { position: Vec2::ZERO, scale: Vec2::ONE, rotation: 0.0, tint: WHITE, visible: true }
    }
}

/// What a group and all its ancestors do together.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Effect {
    pub transform: Affine2,
    pub tint: Rgba,
    pub visible: bool,
    pub clip: Option<Clip>,
    /// The innermost cached group.
    pub cache: Option<GroupId>,
    /// This is the group's own, and is not passed down.
    pub sorts_as_one: bool,
}

impl Effect {
    pub const NONE: Self = Self {
        transform: Affine2::IDENTITY,
        tint: WHITE,
        visible: true,
        clip: None,
        cache: None,
        sorts_as_one: false,
    };

    fn then(&self, group: &Group) -> Self {
        let own = Affine2::from_mat2_translation(axes(group.scale, group.rotation), group.position);
        let (tint, visible) = (multiply(self.tint, group.tint), self.visible && group.visible);
        Self { transform: self.transform * own, tint, visible, sorts_as_one: false, ..*self }
    }

    /// All of it but where it puts things.
    fn unmoved(mut self) -> Self {
        self.transform.translation = Vec2::ZERO;
        if let Some(clip) = &mut self.clip {
            clip.place.translation = Vec2::ZERO;
        }
        self
    }
}

#[derive(Debug)]
pub(super) struct Node {
    group: Group,
    pub parent: Option<GroupId>,
    /// Its index among its parent's children.
    seat: usize,
    pub children: Vec<GroupId>,
    sprites: Vec<SpriteId>,
    pub effect: Effect,
    pub clip: Option<OwnClip>,
    pub cache: Option<Box<Cache>>,
    /// Whether it is on the list of groups whose effect is out of date.
    changed: bool,
}

pub(super) type Groups = SlotMap<GroupId, Node>;

pub(super) const STALE: Error = Error::Stale("group");

impl Scene {
    /// Adds a group with no members.
    pub fn add_group(&mut self, group: Group) -> Result<GroupId, Error> {
        check_transform(group.position, group.scale, group.rotation)?;
        let (children, sprites, effect) = (Vec::new(), Vec::new(), Effect::NONE.then(&group));
        Ok(self.groups.insert(Node {
            group,
            parent: None,
            seat: 0,
            children,
            sprites,
            effect,
            clip: None,
            cache: None,
            changed: false,
        }))
    }

    /// A group's settings.
    pub fn group(&self, id: GroupId) -> Result<Group, Error> {
        Ok(self.groups.get(id).ok_or(STALE)?.group)
    }

    /// Changes a group's settings.
    pub fn update_group(
        &mut self,
        id: GroupId,
        change: impl FnOnce(&mut Group),
    ) -> Result<(), Error> {
        let mut group = self.group(id)?;
        change(&mut group);
        check_transform(group.position, group.scale, group.rotation)?;
        if std::mem::replace(&mut self.groups[id].group, group) != group {
            self.note_changed(id);
        }
        Ok(())
    }

    /// A group's own sprites, in the order in which they joined, until one leaves.
    pub fn members(&self, id: GroupId) -> Result<&[SpriteId], Error> {
        Ok(&self.groups.get(id).ok_or(STALE)?.sprites)
    }

    /// Has a group's own sprites sort by its y and not by theirs, in layers that are ordered by y.
    /// Nothing can then come between those of equal depth.
    pub fn sort_as_one(&mut self, id: GroupId, as_one: bool) -> Result<(), Error> {
        let node = self.groups.get_mut(id).ok_or(STALE)?;
        node.effect.sorts_as_one = as_one;
        for &sprite in &node.sprites {
            let place = self.places[sprite];
            self.layers[place.layer].restyled.insert(place.index);
        }
        Ok(())
    }

    /// Puts a sprite in a group, or in none. Its position is then read in that group's units.
    pub fn set_group(&mut self, sprite: SpriteId, group: Option<GroupId>) -> Result<(), Error> {
        let place = self.place(sprite)?;
        let mut seat = 0;
        if let Some(group) = group {
            let members = &mut self.groups.get_mut(group).ok_or(STALE)?.sprites;
            seat = members.len() as u32;
            members.push(sprite);
        }
        if let Some((old, old_seat)) =
            self.layers[place.layer].set_group(place.index, group.map(|group| (group, seat)))
        {
            let members = &mut self.groups[old].sprites;
            members.swap_remove(old_seat as usize);
            if let Some(&moved_up) = members.get(old_seat as usize) {
                let place = self.place(moved_up)?;
                self.layers[place.layer].bodies[place.index].group = Some((old, old_seat));
            }
        }
        Ok(())
    }

    /// Puts a group inside another, or in none.
    pub fn set_parent(&mut self, id: GroupId, parent: Option<GroupId>) -> Result<(), Error> {
        let node = self.groups.get(id).ok_or(STALE)?;
        let (old, seat, mut ancestor) = (node.parent, node.seat, parent);
        while let Some(next) = ancestor {
            require(next != id, "A group cannot be inside itself.")?;
            let above = self.groups.get(next).ok_or(STALE)?.parent;
            // One that holds no group is nobody's ancestor.
            ancestor = above.filter(|_| !node.children.is_empty());
        }
        if let Some(old) = old {
            let siblings = &mut self.groups[old].children;
            siblings.swap_remove(seat);
            if let Some(&moved_up) = siblings.get(seat) {
                self.groups[moved_up].seat = seat;
            }
        }
        if let Some(parent) = parent {
            let siblings = &mut self.groups[parent].children;
            siblings.push(id);
            self.groups[id].seat = siblings.len() - 1;
        }
        self.groups[id].parent = parent;
        self.note_changed(id);
        Ok(())
    }

    /// Removes a group with every sprite and group in it.
    pub fn remove_group(&mut self, id: GroupId) -> Result<(), Error> {
        self.set_parent(id, None)?;
        let mut doomed = vec![id];
        while let Some(id) = doomed.pop() {
            while let Some(&sprite) = self.groups[id].sprites.last() {
                self.remove(sprite)?;
            }
            self.set_clip(id, None)?;
            self.set_cached(id, false)?;
            doomed.extend_from_slice(&self.groups.remove(id).ok_or(STALE)?.children);
        }
        Ok(())
    }

    pub(super) fn note_changed(&mut self, id: GroupId) {
        let node = &mut self.groups[id];
        if !std::mem::replace(&mut node.changed, true) {
            self.changed_groups.push(id);
            if !node.children.is_empty() {
                self.changed_parents.push(id);
            }
        }
    }

    /// Passes changes down to sprites, through each group once. The list is the stack, so nesting
    /// has no limit.
    pub(super) fn settle_groups(&mut self) {
        while let Some(id) = self.changed_parents.pop() {
            for child in 0..self.groups.get(id).map_or(0, |node| node.children.len()) {
                self.note_changed(self.groups[id].children[child]);
            }
        }
        while let Some(id) = self.changed_groups.pop() {
            let Some(node) = self.groups.get(id).filter(|node| node.changed) else { continue };
            if let Some(parent) = node.parent.filter(|&parent| self.groups[parent].changed) {
                self.changed_groups.push(id);
                self.changed_groups.push(parent);
                continue;
            }
            let above = node.parent.map_or(&Effect::NONE, |parent| &self.groups[parent].effect);
            let mut effect = above.then(&node.group);
            effect.sorts_as_one = node.effect.sorts_as_one;
            if let Some(clip) = node.clip {
                clip.narrow(&mut effect, &mut self.art);
            }
            if node.cache.is_some() {
                effect.cache = Some(id);
            }
            let node = &mut self.groups[id];
            let old = std::mem::replace(&mut node.effect, effect);
            node.changed = false;
            if old == effect {
                continue;
            }
            let only_moved = old.unmoved() == effect.unmoved();
            for &sprite in &node.sprites {
                let place = self.places[sprite];
                let layer = &mut self.layers[place.layer];
                if only_moved { &mut layer.moved } else { &mut layer.restyled }.insert(place.index);
            }
        }
    }
}
