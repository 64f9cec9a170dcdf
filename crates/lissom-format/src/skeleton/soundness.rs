//! What a player may take for granted of a skeleton.
//!
//! Channels' values are not checked: a player looks indices up, and a scene refuses what is not finite.

use super::{Animation, Armature, Binding, Display, EventKind, Mesh, Skeleton, Track};
use crate::compiled::Format;

/// The most channels that an armature may have.
pub const MAX_CHANNELS: u32 = 1 << 20;
/// The most armatures that may lie one inside another.
pub const MAX_NESTING: u32 = 16;
/// The most channels, vertices and indices that a pose may take, with those of nested armatures.
pub const MAX_WORK: u64 = 1 << 22;

impl Format for Skeleton {
    const KIND: &'static str = "skeleton";
    const VERSION: u8 = 1;

    fn is_sound(&self) -> bool {
        let mut costs = Vec::new();
        for armature in &self.armatures {
            let sound = armature.is_sound(self.images.len());
            match sound.then(|| armature.cost(&self.armatures, &costs)).flatten() {
                Some(cost) if cost.work <= MAX_WORK && cost.depth <= MAX_NESTING => {
                    costs.push(cost)
                }
                _ => return false,
            }
        }
        within(self.main, &self.armatures)
    }
}

#[derive(Clone, Copy)]
struct Cost {
    work: u64,
    depth: u32,
}

fn within<T>(index: u32, items: &[T]) -> bool {
    (index as usize) < items.len()
}

impl Armature {
    fn is_sound(&self, images: usize) -> bool {
        let mut bones = (0..).zip(&self.bones);
        let constraints_hold = self.constraints.iter().all(|constraint| {
            let is_child = |tip: u32| {
                self.bones.get(tip as usize).is_some_and(|tip| tip.parent == Some(constraint.root))
            };
            constraint.target < constraint.root
                && within(constraint.root, &self.bones)
                && constraint.tip.is_none_or(is_child)
        });
        constraints_hold
            && self.constraints.is_sorted_by_key(|constraint| constraint.root)
            && bones.all(|(index, bone)| bone.parent.is_none_or(|parent| parent < index))
            && self.rest.len() == self.layout().deforms
            && (self.rest.len()..=MAX_CHANNELS as usize).contains(&(self.channels as usize))
            && !self.skins.is_empty()
            && self.skins.iter().all(|skin| skin.displays.len() == self.slots.len())
            && self.meshes.iter().all(|mesh| (mesh.image as usize) < images && self.holds(mesh))
            && self.animations.iter().all(|animation| self.can_play(animation))
    }

    fn has_channels(&self, first: u32, count: usize) -> bool {
        u64::from(first) + count as u64 <= u64::from(self.channels)
    }

    fn binds(&self, binding: &Binding) -> bool {
        within(binding.bone, &self.bones)
    }

    fn holds(&self, mesh: &Mesh) -> bool {
        let Mesh { positions, bindings, .. } = mesh;
        positions.len() == mesh.uvs.len()
            && !bindings.is_empty()
            && bindings.iter().all(|binding| self.binds(binding))
            && (mesh.influences.iter())
                .all(|share| within(share.vertex, positions) && within(share.binding, bindings))
            && mesh.deform.is_none_or(|first| self.has_channels(first, 2 * positions.len()))
    }

    fn can_play(&self, animation: &Animation) -> bool {
        let fits = |track: &Track| {
            track.keys.len() > usize::from(track.closes_loop)
                && track.keys.is_sorted_by(|key, next| key.frame < next.frame)
                && self.has_channels(track.channel, track.values.len() / track.keys.len())
        };
        animation.frames > 0
            && (1e-3..=1e6).contains(&animation.frames_per_second)
            && (0.0..=1e6).contains(&animation.fade_s)
            && animation.tracks.iter().all(fits)
            && (animation.events.iter())
                .all(|event| event.kind != EventKind::Play || self.animation(&event.name).is_some())
    }

    /// The most that a pose takes, given that of earlier armatures. `None` for a display that is not there.
    fn cost(&self, armatures: &[Self], earlier: &[Cost]) -> Option<Cost> {
        let mut total = Cost { work: self.channels.into(), depth: 1 };
        for slot in 0..self.slots.len() {
            let mut most = 0;
            for display in self.skins.iter().flat_map(|skin| &skin.displays[slot]) {
                most = most.max(match *display {
                    Display::Nothing => 0,
                    Display::Mesh(mesh) => {
                        let mesh = self.meshes.get(mesh as usize)?;
                        (mesh.positions.len() + mesh.indices.len() + mesh.influences.len()) as u64
                    }
                    Display::Armature { armature, binding, animation } => {
                        let inner = earlier.get(armature as usize)?;
                        let animations = &armatures[armature as usize].animations;
                        let plays = animation.is_none_or(|index| within(index, animations));
                        total.depth = total.depth.max(inner.depth + 1);
                        (plays && self.binds(&binding)).then_some(inner.work + 1)?
                    }
                });
            }
            total.work += most;
        }
        Some(total)
    }
}
