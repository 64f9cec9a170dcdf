//! Lissom's runtime: a 2D scene that draws in a few calls.
//!
//! It has no I/O, clock or GPU. Time and pixels come in, and a [`draw::DrawList`] goes out, for
//! `lissom-host` to replay on GL.
//!
//! ```
//! use lissom::{Device, LayerOptions, Pixels, Scene, Sprite};
//!
//! let mut scene = Scene::new(Device::default());
//! scene.camera_mut().resize([640.0, 360.0], 1.0)?;
//! let white = Pixels::from_rgba([16, 16], vec![255; 16 * 16 * 4])?;
//! let image = scene.art_mut().add_image(white, Default::default())?;
//! let town = scene.add_layer("town", LayerOptions::default())?;
//! for column in 0..1000 {
//!     scene.add(town, image, Sprite::at([column as f32 * 20.0, 100.0]))?;
//! }
//! assert_eq!(scene.draw().stats.draw_calls, 1);
//! # Ok::<(), lissom::Error>(())
//! ```
//!
//! The x axis points right and the y axis down. Angles are in radians, clockwise.

pub mod art;
#[cfg(feature = "audio")]
pub mod audio;
mod bits;
mod camera;
pub mod cull;
pub mod draw;
mod error;
mod geometry;
pub mod map;
mod paged;
pub mod path;
pub mod polygon;
pub mod reddot;
pub mod scene;
pub mod screens;
#[cfg(feature = "files")]
pub mod skeleton;
pub mod sort;
#[cfg(feature = "stream")]
pub mod stream;
pub mod tier;
#[cfg(feature = "3d")]
pub mod world;

#[cfg(feature = "files")]
pub use art::Assets;
pub use art::{
    Art, Device, Figure, FigureBuffer, Filter, FlipbookId, FontId, ImageId, ImageOptions, Part,
    Pixels,
};
pub use camera::Camera;
pub use error::Error;
pub use geometry::Rect;
pub use glam::{self, Vec2};
pub use scene::{
    Backdrop, Blend, Blur, Content, Fade, FadeKind, Group, GroupId, LayerId, LayerOptions, Mesh,
    Order, Prefab, Scene, Space, Sprite, SpriteId,
};
pub use slotmap::{Key, KeyData};

/// Red, green, blue and alpha, in sRGB, with the colour not multiplied by the alpha.
pub type Rgba = [u8; 4];

/// The tint that changes nothing.
pub const WHITE: Rgba = [255; 4];
