//! A small 3D world beneath a scene's layers: meshes, glowing spheres and curved links, in stereo.
//!
//! ```
//! use lissom::world::{Halo, Material, Object, shapes};
//! use lissom::{Device, Scene};
//!
//! let mut scene = Scene::new(Device::default());
//! scene.camera_mut().resize([640.0, 360.0], 1.0)?;
//! let world = scene.world_mut();
//! let ball = world.add_mesh(&shapes::goldberg(2, 1)?)?;
//! let glowing = world.add_material(Material { halo: Some(Halo::default()), ..Material::default() })?;
//! for step in 0..1000 {
//!     let position = [step as f32 - 500.0, 0.0, -40.0].into();
//!     world.add(Object { position, colour: [step as u8, 200, 255, 255], ..Object::new(ball, glowing) })?;
//! }
//! assert_eq!(scene.draw().stats.draw_calls, 2);
//! # Ok::<(), lissom::Error>(())
//! ```
//!
//! As in glTF and WebXR, y points up, an eye looks along −z, and front faces run anticlockwise.

mod batch;
mod eyes;
mod gather;
mod links;
pub mod list;
mod materials;
mod meshes;
mod model;
mod objects;
mod paints;
mod pick;
pub mod shapes;
mod strip;
mod write;

pub use eyes::{Eye, Viewer};
pub use glam::{Mat4, Quat, Vec3};
pub use links::Link;
pub use materials::{Halo, Material, Surface};
pub use meshes::{Geometry, StandIn};
pub use model::Part;
pub use objects::{Object, ObjectArrays};
pub use pick::{Hit, Ray};
use slotmap::{Key, SlotMap};

use crate::error::{finite, require};
use crate::{Camera, Error};

/// The most objects that a world can hold, and the most links.
pub const MAX_OBJECTS: usize = 150_000;
/// The most materials that a world can hold.
pub const MAX_MATERIALS: usize = 50_000;

slotmap::new_key_type! {
    /// A handle to a mesh.
    pub struct MeshId;
    /// A handle to a material.
    pub struct MaterialId;
    /// A handle to an object.
    pub struct ObjectId;
    /// A handle to a link.
    pub struct LinkId;
}

/// How finely things are drawn.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Detail {
    /// An object that is fewer device pixels across is drawn as its mesh's [`StandIn`].
    pub full_from_px: f32,
    /// The most straight pieces in a link, from 1 to 255. One that looks small takes fewer.
    pub link_segments: u32,
}

impl Detail {
    /// What suits a device tier's level of effects: 1 is low, 2 middle and 3 high.
    pub fn for_effects(level: u32) -> Self {
        let (full_from_px, link_segments) = match level {
            0 => (f32::INFINITY, 2),
            1 => (f32::INFINITY, 4),
            2 => (96.0, 8),
            _ => (12.0, 15),
        };
        Self { full_from_px, link_segments }
    }
}

/// How things glow.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Glow {
    /// Each material's [`Halo`] is drawn.
    #[default]
    Halos,
    /// In their place, the whole picture is blurred and added to itself. It costs far more.
    PostProcess {
        /// The blur's standard deviation, in screen units.
        radius: f32,
        /// What the blurred picture is multiplied by.
        strength: f32,
    },
    /// Nothing glows.
    None,
}

/// What holds for the whole world.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Settings {
    /// How finely things are drawn.
    pub detail: Detail,
    /// How they glow.
    pub glow: Glow,
    /// The direction towards the one light, for materials that are lit.
    pub light: Vec3,
    /// The share of its colour that a lit surface has in shadow.
    pub ambient: f32,
    /// Colours halve in brightness with each such distance from the eye. The default is infinity.
    pub dimming_distance: f32,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            detail: Detail::for_effects(2),
            glow: Glow::Halos,
            light: Vec3::new(0.4, 0.8, 0.45),
            ambient: 0.35,
            dimming_distance: f32::INFINITY,
        }
    }
}

/// Everything in 3D. A scene [has one](crate::Scene::world_mut).
#[derive(Default)]
pub struct World {
    settings: Settings,
    /// The scene's camera, for the size of the screen.
    pub(crate) screen: Camera,
    view: eyes::View,
    meshes: meshes::Meshes,
    materials: SlotMap<MaterialId, Material>,
    objects: objects::Objects,
    links: links::Links,
    paints: paints::Paints,
    gathered: gather::Gathered,
    list: list::Buffers,
}

impl World {
    pub(crate) fn new(device: crate::Device) -> Self {
        Self { meshes: meshes::Meshes::new(device), ..Self::default() }
    }

    /// What holds for the whole world.
    pub fn settings(&self) -> Settings {
        self.settings
    }

    /// Changes those settings.
    pub fn configure(&mut self, change: impl FnOnce(&mut Settings)) -> Result<(), Error> {
        let mut settings = self.settings;
        change(&mut settings);
        let Settings { detail, glow, light, ambient, dimming_distance } = settings;
        require(detail.full_from_px >= 0.0, "The size for full detail must be zero or more.")?;
        require((1..=255).contains(&detail.link_segments), "A link has 1 to 255 segments.")?;
        if let Glow::PostProcess { radius, strength } = glow {
            finite("glow", &[radius, strength])?;
            require(
                radius.min(strength) >= 0.0,
                "A glow's radius and strength cannot be negative.",
            )?;
        }
        require(light.try_normalize().is_some(), "The light needs a direction.")?;
        require((0.0..=1.0).contains(&ambient), "The ambient light must be from 0 to 1.")?;
        require(dimming_distance > 0.0, "The dimming distance must be above zero.")?;
        self.settings = settings;
        Ok(())
    }

    /// What the last frame's 3D part cost.
    pub fn cost(&self) -> list::Cost {
        self.list.cost
    }
}

/// Where a handle's item lies in arrays that run beside its slot map, which keeps slot 0 to itself.
#[inline(always)]
fn slot(handle: impl Key) -> usize {
    (handle.data().as_ffi() as u32).wrapping_sub(1) as usize
}

/// Sets an item, which may be the one after the last.
fn put<T>(items: &mut Vec<T>, index: usize, item: T) {
    if index < items.len() { items[index] = item } else { items.push(item) }
}
