//! Reads images, and finds their smallest encoding that passes the judge.

mod dial;
mod jpeg;
mod metadata;
mod png;
pub(crate) mod protect;
mod smallest;
mod source;
mod webp;

use serde::{Deserialize, Serialize};

pub(crate) use self::metadata::Metadata;
pub(crate) use self::png::quick_png;
pub(crate) use self::smallest::{Candidate, Lossy, lossless, lossy};
pub(crate) use self::source::{Original, SourceImage, measure};

/// The most pixels that an image may have: half as many again as 8192 × 8192.
pub const MAX_PIXELS: u64 = 100_000_000;

/// The image formats that Lissom reads and writes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum ImageFormat {
    /// Portable Network Graphics.
    Png,
    /// JFIF or Exif JPEG.
    Jpeg,
    /// WebP, lossy or lossless.
    Webp,
}

impl ImageFormat {
    /// Recognises a file by its first bytes.
    pub fn sniff(bytes: &[u8]) -> Option<Self> {
        match bytes {
            [0x89, b'P', b'N', b'G', b'\r', b'\n', 0x1a, b'\n', ..] => Some(Self::Png),
            [0xff, 0xd8, 0xff, ..] => Some(Self::Jpeg),
            [b'R', b'I', b'F', b'F', _, _, _, _, b'W', b'E', b'B', b'P', ..] => Some(Self::Webp),
            _ => None,
        }
    }

    /// Its usual file extension.
    pub fn extension(self) -> &'static str {
        match self {
            Self::Png => "png",
            Self::Jpeg => "jpg",
            Self::Webp => "webp",
        }
    }
}
