//! A compiled skeleton: bones, the meshes on them, and animations.
//!
//! All that an animation can change is a number in one array, a *channel*, laid out as [`Layout`]
//! says. A [`Track`] sets a run of channels, and a cross-fade blends two such arrays. The y axis
//! points down, and angles are in radians, clockwise. A transform is its x axis, its y axis and its
//! origin.

mod animation;
mod soundness;

use serde::{Deserialize, Serialize};

pub use self::animation::{Animation, Cue, Ease, Event, EventKind, Key, Track};
pub use self::soundness::{MAX_CHANNELS, MAX_NESTING, MAX_WORK};

/// All that one exported file holds.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Skeleton {
    /// The logical paths of its images.
    pub images: Vec<String>,
    /// Each comes after any that it shows.
    pub armatures: Vec<Armature>,
    /// The armature that is played unless another is asked for.
    pub main: u32,
}

/// One character or effect.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Armature {
    /// Its name.
    pub name: String,
    /// Each comes after its parent, and after the target of any constraint that it is the root of.
    pub bones: Vec<Bone>,
    /// In the order of their roots.
    pub constraints: Vec<Constraint>,
    /// The places that can show something.
    pub slots: Vec<Slot>,
    /// The first is the default.
    pub skins: Vec<Skin>,
    /// What skins show. A plain image is a mesh of four vertices.
    pub meshes: Vec<Mesh>,
    /// Its animations.
    pub animations: Vec<Animation>,
    /// The channels before [`Layout::deforms`], at rest. The others rest at zero.
    pub rest: Vec<f32>,
    /// The number of channels.
    pub channels: u32,
}

/// A transform in a hierarchy.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Bone {
    /// Its name.
    pub name: String,
    /// An earlier bone.
    pub parent: Option<u32>,
    /// Along its x axis.
    pub length: f32,
    /// Whether its position is in its parent's units.
    pub inherits_position: bool,
    /// Whether it turns with its parent.
    pub inherits_rotation: bool,
    /// Whether it is stretched with its parent.
    pub inherits_scale: bool,
    /// Whether it is mirrored with its parent, where it is not stretched with it.
    pub inherits_reflection: bool,
}

/// Inverse kinematics: turns one bone to point at a target, or two to reach it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Constraint {
    /// The first bone.
    pub root: u32,
    /// The second: a child of the first.
    pub tip: Option<u32>,
    /// A bone that comes before the root.
    pub target: u32,
}

/// A place that shows one of its skin's displays at a time.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Slot {
    /// Whether it adds its light.
    pub additive: bool,
}

/// One look of an armature.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Skin {
    /// Its name.
    pub name: String,
    /// For each slot, what its display channel chooses from.
    pub displays: Vec<Vec<Display>>,
}

/// What a slot can show.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Display {
    /// Nothing.
    Nothing,
    /// One of the armature's meshes.
    Mesh(u32),
    /// Another armature, in its default skin.
    Armature {
        /// An earlier armature.
        armature: u32,
        /// Where it is.
        binding: Binding,
        /// What it plays, unless it has a namesake of its parent's animation or is given a [`Cue`].
        animation: Option<u32>,
    },
}

/// How something follows a bone.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Binding {
    /// The bone.
    pub bone: u32,
    /// From its own units to the bone's.
    pub transform: [f32; 6],
}

/// Textured triangles that follow bones.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Mesh {
    /// An index into [`Skeleton::images`].
    pub image: u32,
    /// The vertices, before any deforming.
    pub positions: Vec<[f32; 2]>,
    /// Each vertex's place in the image, from 0 at the top left to 1.
    pub uvs: Vec<[f32; 2]>,
    /// Three vertices for each triangle.
    pub indices: Vec<u32>,
    /// With no influences, every vertex follows the first.
    pub bindings: Vec<Binding>,
    /// Each vertex is the weighted sum of where its bindings take it.
    pub influences: Vec<Influence>,
    /// The first of the channels that are added to its positions, two for each.
    pub deform: Option<u32>,
}

/// A bone's share in a vertex.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Influence {
    /// The vertex.
    pub vertex: u32,
    /// An index into [`Mesh::bindings`].
    pub binding: u32,
    /// The share.
    pub weight: f32,
}

/// Where each kind of channel starts. Before them come six for each bone, in its parent's units:
/// x, y, rotation, skew of the y axis, and the scales of the two axes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Layout {
    /// Red, green, blue and alpha for each slot, from 0 to 1.
    pub colours: usize,
    /// How far each constraint has its way, from 0 to 1.
    pub weights: usize,
    /// The index of each slot's display, or -1. From here to `deforms`, nothing is blended.
    pub displays: usize,
    /// The slots' indices, first drawn first.
    pub order: usize,
    /// For each constraint, 1 to bend clockwise at the joint, or 0.
    pub bends: usize,
    /// Offsets of [meshes' vertices](Mesh::deform).
    pub deforms: usize,
}

impl Armature {
    /// Where its channels are.
    pub fn layout(&self) -> Layout {
        let (slots, constraints) = (self.slots.len(), self.constraints.len());
        let colours = 6 * self.bones.len();
        let weights = colours + 4 * slots;
        let displays = weights + constraints;
        let (order, bends) = (displays + slots, displays + 2 * slots);
        Layout { colours, weights, displays, order, bends, deforms: bends + constraints }
    }

    /// The index of the animation with a name.
    pub fn animation(&self, name: &str) -> Option<usize> {
        self.animations.iter().position(|animation| animation.name == name)
    }
}
