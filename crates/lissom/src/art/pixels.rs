//! Pictures on their way to the GPU.

use std::fmt;
use std::sync::Arc;

use lissom_format::astc;

use crate::Error;
use crate::error::require;

/// A picture that the platform has decoded and keeps, such as a browser's `ImageBitmap`.
///
/// It is dropped as soon as the scene has no more use for it.
pub trait HostImage: Send + Sync {
    /// Makes it level 0 of the bound texture, as RGBA with premultiplied alpha. Backends call this.
    fn upload(&self);
}

/// The forms that a picture can take.
pub enum PixelData {
    /// Four bytes to a pixel, from the top left, with colour multiplied by alpha.
    Rgba(Vec<u8>),
    /// An ASTC file.
    Astc {
        /// The whole file.
        file: Vec<u8>,
        /// Where its blocks are.
        layout: astc::Layout,
        /// Whether it holds colour multiplied by alpha.
        premultiplied: bool,
    },
    /// A picture that the platform keeps.
    Host(Box<dyn HostImage>),
}

/// A picture. Clones share their pixels.
#[derive(Clone)]
pub struct Pixels {
    size: [u32; 2],
    data: Arc<PixelData>,
}

impl Pixels {
    pub(super) fn new(size: [u32; 2], data: PixelData) -> Self {
        Self { size, data: Arc::new(data) }
    }

    /// From four bytes to a pixel, row by row from the top left, as image files hold them.
    pub fn from_rgba(size: [u32; 2], mut bytes: Vec<u8>) -> Result<Self, Error> {
        for pixel in bytes.as_chunks_mut::<4>().0 {
            *pixel = premultiply(*pixel);
        }
        Self::from_premultiplied_rgba(size, bytes)
    }

    /// As [`Self::from_rgba`], for colour that is multiplied by alpha already.
    pub fn from_premultiplied_rgba(size: [u32; 2], bytes: Vec<u8>) -> Result<Self, Error> {
        let fits = (bytes.len() as u64) == area(size).saturating_mul(4);
        require(fits, "A picture needs exactly width × height × 4 bytes.")?;
        Self::checked(size, PixelData::Rgba(bytes))
    }

    /// From an `.astc`, `.ktx` or `.ktx2` file.
    pub fn from_astc(file: Vec<u8>, premultiplied: bool) -> Result<Self, Error> {
        let damaged = Error::Invalid("The ASTC file is damaged. Build or download it again.");
        let layout = astc::Layout::read(&file).ok_or(damaged)?;
        Self::checked(layout.size, PixelData::Astc { file, layout, premultiplied })
    }

    /// From a picture that the platform keeps.
    pub fn from_host(size: [u32; 2], image: impl HostImage + 'static) -> Result<Self, Error> {
        Self::checked(size, PixelData::Host(Box::new(image)))
    }

    fn checked(size: [u32; 2], data: PixelData) -> Result<Self, Error> {
        require(area(size) > 0, "A picture needs at least one pixel.")?;
        Ok(Self::new(size, data))
    }

    /// Width and height in pixels.
    pub fn size(&self) -> [u32; 2] {
        self.size
    }

    /// The picture itself.
    pub fn data(&self) -> &PixelData {
        &self.data
    }

    /// The memory that it takes as a texture.
    pub fn bytes(&self) -> u64 {
        match self.data() {
            PixelData::Astc { layout, .. } => {
                layout.levels.iter().map(|level| level.len() as u64).sum()
            }
            _ => area(self.size) * 4,
        }
    }

    pub(super) fn is_astc(&self) -> bool {
        matches!(self.data(), PixelData::Astc { .. })
    }

    pub(super) fn has_straight_alpha(&self) -> bool {
        matches!(self.data(), PixelData::Astc { premultiplied: false, .. })
    }

    /// The picture with any ASTC decoded on the CPU. Invalid blocks come out magenta.
    #[cfg(feature = "astc-decoder")]
    pub fn decoded(self) -> Self {
        let PixelData::Astc { file, layout, premultiplied } = self.data() else { return self };
        let [width, height] = self.size;
        let [block_width, block_height] = astc::BLOCKS[layout.block].map(u32::from);
        let footprint = astc_decode::Footprint::new(block_width, block_height);
        let columns = width.div_ceil(block_width);
        let mut pixels = vec![[0; 4]; area(self.size) as usize];
        for (index, block) in (0..).zip(file[layout.levels[0].clone()].as_chunks().0) {
            let (left, top) = (index % columns * block_width, index / columns * block_height);
            astc_decode::astc_decode_block(block, footprint, |x, y, pixel| {
                if left + x < width && top + y < height {
                    let at = (top + y) as usize * width as usize + (left + x) as usize;
                    pixels[at] = if *premultiplied { pixel } else { premultiply(pixel) };
                }
            });
        }
        Self::new(self.size, PixelData::Rgba(pixels.into_flattened()))
    }
}

impl fmt::Debug for Pixels {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_struct("Pixels").field("size", &self.size).finish_non_exhaustive()
    }
}

pub(super) fn area([width, height]: [u32; 2]) -> u64 {
    u64::from(width) * u64::from(height)
}

fn premultiply([red, green, blue, alpha]: crate::Rgba) -> crate::Rgba {
    multiply([red, green, blue, 255], [alpha; 4])
}

/// Multiplies two colours, channel by channel.
pub(crate) fn multiply(first: crate::Rgba, second: crate::Rgba) -> crate::Rgba {
    std::array::from_fn(|at| ((u32::from(first[at]) * u32::from(second[at]) + 127) / 255) as u8)
}
