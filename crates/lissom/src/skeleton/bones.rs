//! Places bones: each by its parent, and then by inverse kinematics.
//!
//! What a bone inherits, and how a constraint below full weight behaves, are as in DragonBones.

use std::f32::consts::PI;

use glam::{Affine2, Mat2, Vec2};
use lissom_format::skeleton::{Armature, Bone};

use super::channels::wrapped;
use crate::geometry::direction;

/// A bone in its armature's units.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Placed {
    pub transform: Affine2,
    /// The direction of its x axis, which it has even at a scale of zero.
    facing: Vec2,
    /// Whether that counts as the opposite direction at a negative scale.
    mirrored: bool,
    is_placed: bool,
}

/// Fills `placed` with every bone of an armature.
pub(super) fn place(armature: &Armature, channels: &[f32], placed: &mut Vec<Placed>) {
    let (layout, locals) = (armature.layout(), channels.as_chunks::<6>().0);
    let place = |index: usize, placed: &mut [Placed]| {
        if !placed[index].is_placed {
            let bone = &armature.bones[index];
            let parent = bone.parent.map(|parent| &placed[parent as usize]);
            placed[index] = Placed::new(bone, locals[index], parent);
        }
    };
    placed.clear();
    placed.resize(armature.bones.len(), Placed::default());
    let mut constraints = armature.constraints.iter().enumerate().peekable();
    for root in 0..placed.len() {
        place(root, placed);
        while let Some((number, constraint)) =
            constraints.next_if(|(_, next)| next.root as usize == root)
        {
            let target = placed[constraint.target as usize].transform.translation;
            let weight = channels[layout.weights + number];
            let Some(tip) = constraint.tip.map(|tip| tip as usize) else {
                let turn = placed[root].angle_to(target) * weight;
                placed[root].turn(direction(turn));
                continue;
            };
            place(tip, placed);
            let above = armature.bones[root].parent.map(|above| &placed[above as usize]);
            let clockwise =
                (channels[layout.bends + number] > 0.5) != above.is_some_and(Placed::is_reflected);
            let limb = [placed[root], placed[tip]];
            [placed[root], placed[tip]] =
                reach(limb, armature.bones[tip].length, target, clockwise, weight);
        }
    }
}

impl Placed {
    #[inline]
    fn new(bone: &Bone, local: [f32; 6], parent: Option<&Self>) -> Self {
        let [x, y, rotation, skew, scale_x, scale_y] = local;
        let turned = |radians: f32| if radians == 0.0 { Vec2::X } else { direction(radians) };
        let (mut position, mut along) = (Vec2::new(x, y), turned(rotation));
        let mut across = turned(skew).perp();
        let axes =
            |along: Vec2, across| Mat2::from_cols(along * scale_x, along.rotate(across) * scale_y);
        let mut mirrored = scale_x < 0.0;
        if let Some(parent) = parent {
            if bone.inherits_position {
                position = parent.transform.transform_point2(position);
            }
            if bone.inherits_scale {
                if !bone.inherits_rotation {
                    let heading = if parent.mirrored { -parent.facing } else { parent.facing };
                    along = along.rotate(heading.with_y(-heading.y));
                }
                let axes = parent.transform.matrix2 * axes(along, across);
                let facing = axes.x_axis.normalize_or(parent.facing.rotate(along));
                mirrored &= facing.x < 0.0;
                let transform = Affine2::from_mat2_translation(axes, position);
                return Self { transform, facing, mirrored, is_placed: true };
            }
            if bone.inherits_rotation {
                if parent.is_reflected() {
                    along.y = -along.y;
                    across = if bone.inherits_reflection { -across } else { across };
                }
                along = along.rotate(parent.facing);
            }
        }
        let transform = Affine2::from_mat2_translation(axes(along, across), position);
        Self { transform, facing: if mirrored { -along } else { along }, mirrored, is_placed: true }
    }

    fn is_reflected(&self) -> bool {
        self.transform.matrix2.determinant() < 0.0
    }

    /// The turn that would point it at a target.
    fn angle_to(&self, target: Vec2) -> f32 {
        angle(self.facing, target - self.transform.translation)
    }

    /// Turns it about its origin, as far as `by` is from the x axis.
    fn turn(&mut self, by: Vec2) {
        let axes = &mut self.transform.matrix2;
        (axes.x_axis, axes.y_axis) = (by.rotate(axes.x_axis), by.rotate(axes.y_axis));
        self.facing = by.rotate(self.facing);
    }
}

fn angle(from: Vec2, to: Vec2) -> f32 {
    from.perp_dot(to).atan2(from.dot(to))
}

/// Bends a limb so that the end of its second bone is at the target, or as near as can be.
fn reach(
    [mut root, mut tip]: [Placed; 2],
    tip_length: f32,
    target: Vec2,
    clockwise: bool,
    weight: f32,
) -> [Placed; 2] {
    let origin = root.transform.translation;
    let (to_joint, to_target) = (tip.transform.translation - origin, target - origin);
    let (upper, span) = (to_joint.length(), to_target.length());
    let lower = tip.transform.matrix2.x_axis.length() * tip_length;
    let mut turn = angle(to_joint, to_target);
    if (upper - lower).abs() < span && span < upper + lower {
        // The joint is where the circles about the origin and the target cross.
        let along = (upper * upper - lower * lower + span * span) / (2.0 * span);
        let aside = (upper * upper - along * along).max(0.0).sqrt();
        turn += aside.atan2(along) * if clockwise { -1.0 } else { 1.0 };
    } else if span < upper + lower && upper < lower {
        turn += PI;
    }
    let turn = wrapped(turn);
    let by = direction(turn * weight);
    root.turn(by);
    tip.transform.translation = origin + by.rotate(to_joint);
    tip.turn(direction((turn + wrapped(tip.angle_to(target) - turn)) * weight));
    [root, tip]
}
