//! Prefabs: objects whose parts lie on different layers, described once and added many times.

use super::{Content, Fade, FadeKind, Group, GroupId, LayerId, Scene, Sprite, SpriteId};
use crate::Error;

/// The parts of an object. Each copy of it is a [group](Group) that sorts as one.
#[derive(Clone, Debug, Default)]
pub struct Prefab<'a> {
    parts: Vec<(LayerId, Content<'a>, Sprite)>,
}

impl<'a> Prefab<'a> {
    /// Adds a part, on top of those before it in its layer. Its position is from the object's.
    #[must_use]
    pub fn with(mut self, layer: LayerId, content: impl Into<Content<'a>>, sprite: Sprite) -> Self {
        self.parts.push((layer, content.into(), sprite));
        self
    }
}

impl Scene {
    /// Adds a copy of a prefab. Its [members](Self::members) are in the order of its parts.
    pub fn add_prefab(&mut self, prefab: &Prefab, group: Group) -> Result<GroupId, Error> {
        let id = self.add_group(group)?;
        self.sort_as_one(id, true)?;
        for &(layer, content, sprite) in &prefab.parts {
            match self.add(layer, content, sprite) {
                Ok(part) => self.set_group(part, Some(id))?,
                Err(error) => return self.remove_group(id).and(Err(error)),
            }
        }
        Ok(id)
    }

    /// The group that a sprite is in.
    pub fn group_of(&self, sprite: SpriteId) -> Result<Option<GroupId>, Error> {
        let place = self.place(sprite)?;
        Ok(self.layers[place.layer].bodies[place.index].group.map(|(group, _)| group))
    }

    /// Starts one fade on every sprite in a group and in the groups inside it, after a delay.
    /// `None` ends their fades, and shows them plainly.
    pub fn fade_group(
        &mut self,
        group: GroupId,
        kind: impl Into<Option<FadeKind>>,
        length_s: f32,
        delay_s: f32,
    ) -> Result<(), Error> {
        let start_s = self.time_s as f32 + delay_s;
        let fade = kind.into().map(|kind| Fade { kind, start_s, length_s });
        let (mut next, mut waiting) = (Some(group), Vec::new());
        while let Some(group) = next {
            for seat in 0..self.members(group)?.len() {
                let place = self.place(self.members(group)?[seat])?;
                let layer = &mut self.layers[place.layer];
                let sprite = Sprite { fade, ..layer.sprite(place.index) };
                sprite.check()?;
                layer.set(place.index, sprite);
            }
            waiting.extend_from_slice(&self.groups[group].children);
            next = waiting.pop();
        }
        Ok(())
    }
}

impl Group {
    /// A plain group with its origin at a position.
    pub fn at(position: impl Into<glam::Vec2>) -> Self {
        Self { position: position.into(), ..Self::default() }
    }

    /// Mirrors it left to right about its origin, or puts it back, and keeps its size.
    pub fn flip_x(&mut self, flipped: bool) {
        self.scale.x = if flipped { -self.scale.x.abs() } else { self.scale.x.abs() };
    }
}
