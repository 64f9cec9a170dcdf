//! What sprites show: images, flipbooks and fonts, and the textures under them.

#[cfg(feature = "files")]
mod assets;
mod atlas;
pub mod bmfont;
pub(crate) mod builtin;
mod cleanup;
mod figure;
mod flipbook;
mod font;
mod images;
mod loading;
mod pixels;
mod quads;
mod targets;
mod textures;

#[cfg(feature = "files")]
pub use assets::{Assets, File};
pub(crate) use figure::Strokes;
pub use figure::{Figure, FigureBuffer, Part};
pub use font::{Align, FontMetrics, GlyphSource};
pub(crate) use font::{PlacedGlyph, Setting, Text};
use glam::Vec2;
pub use images::{ImageOptions, Placement};
pub use loading::{Keep, Request, Status, Variant};
pub(crate) use pixels::multiply;
pub use pixels::{HostImage, PixelData, Pixels};
use slotmap::SlotMap;
pub use targets::TargetFormat;
pub(crate) use textures::Showing;
pub use textures::TextureId;

use crate::Error;
use crate::error::require;

slotmap::new_key_type! {
    /// A handle to an image.
    pub struct ImageId;
    /// A handle to a flipbook.
    pub struct FlipbookId;
    /// A handle to a font.
    pub struct FontId;
    /// A handle to a view.
    pub struct ViewId;
}

/// The texture memory that a new scene allows itself.
pub const DEFAULT_BUDGET_BYTES: u64 = 256 << 20;

/// What the GPU can do. The default is what every phone can.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Device {
    /// The number of textures that one draw call can read.
    pub texture_units: u32,
    /// The longest side that a texture can have.
    pub max_texture_px: u32,
    /// Whether it reads ASTC.
    pub astc: bool,
}

impl Default for Device {
    fn default() -> Self {
        Self { texture_units: 8, max_texture_px: 2048, astc: false }
    }
}

impl Device {
    fn check(&self, pixels: &Pixels) -> Result<(), Error> {
        let (side_px, limit_px) = (pixels.size()[0].max(pixels.size()[1]), self.max_texture_px);
        if side_px > limit_px {
            return Err(Error::TooLarge { side_px, limit_px });
        }
        require(self.astc || !pixels.is_astc(), "This GPU cannot read ASTC. Decode it first.")
    }
}

/// How a texture is read between its pixels.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Filter {
    /// Blend the four nearest.
    #[default]
    Smooth,
    /// Take the nearest, for pixel art.
    Nearest,
}

/// A scene's images, flipbooks, fonts and textures.
pub struct Art {
    device: Device,
    pub(crate) images: SlotMap<ImageId, images::Image>,
    pub(crate) flipbooks: SlotMap<FlipbookId, flipbook::Flipbook>,
    fonts: SlotMap<FontId, font::Font>,
    /// Scratch memory for laying text out.
    set_letters: Vec<font::SetLetter>,
    views: SlotMap<ViewId, Vec<TextureId>>,
    pub(crate) textures: textures::Textures,
    /// The textures of the run-time atlas.
    pages: Vec<TextureId>,
    pub(crate) quads: quads::Quads,
    /// Those of the figure that is being cut.
    fresh_strokes: Vec<figure::Stroke>,
}

impl Art {
    pub(crate) fn new(device: Device) -> Self {
        let mut art = Self {
            device,
            images: SlotMap::default(),
            flipbooks: SlotMap::default(),
            fonts: SlotMap::default(),
            set_letters: Vec::new(),
            views: SlotMap::default(),
            textures: textures::Textures::default(),
            pages: Vec::new(),
            quads: quads::Quads::default(),
            fresh_strokes: Vec::new(),
        };
        art.set_budget(DEFAULT_BUDGET_BYTES);
        art.textures.add(textures::Texture::kept(builtin::pixels(), Filter::Nearest));
        builtin::quads().for_each(|quad| art.quads.add_quad(quad));
        // An empty table has room.
        let _ = art.quads.store();
        art
    }

    /// The device that the scene was made for.
    pub fn device(&self) -> Device {
        self.device
    }

    /// Sets the most GPU memory that textures may take.
    ///
    /// Those that have gone longest without being drawn make way, and come back by themselves when
    /// they are needed. A texture that is on screen or held by a view never does.
    pub fn set_budget(&mut self, bytes: u64) {
        self.textures.budget_bytes = bytes;
    }

    /// Has textures make way at this interval too, down to half the budget, if they have not been
    /// drawn for a whole one. By default that never happens.
    pub fn set_cleanup_interval(&mut self, seconds: f32) {
        self.textures.cleanup.interval_s = seconds;
    }

    pub(crate) fn context_lost(&mut self) {
        self.textures.context_lost();
        self.quads.table.mark_all();
    }
}

pub(crate) fn to_vec2([x, y]: [u32; 2]) -> Vec2 {
    Vec2::new(x as f32, y as f32)
}
