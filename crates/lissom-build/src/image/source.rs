//! An image file, decoded.

use super::{Candidate, ImageFormat, MAX_PIXELS, Metadata, jpeg, png, webp};
use crate::Fault;
use crate::grid::Picture;

pub(crate) struct SourceImage {
    /// As stored: before its orientation, and with any colour profile unapplied.
    pub picture: Picture,
    pub metadata: Metadata,
    pub original: Original,
}

/// The file itself.
pub(crate) struct Original {
    pub format: ImageFormat,
    pub traits: Traits,
    pub(super) bytes: img_parts::Bytes,
}

/// How a file stores its pixels.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Traits {
    pub grey: bool,
    pub indexed: bool,
    pub lossy: bool,
    /// Whether it has 16 bits a channel.
    pub deep: bool,
    /// What the file holds that a picture cannot, such as "an animation".
    pub beyond_picture: Option<&'static str>,
}

/// As in an archive that starts with an image. Such a file is never touched.
pub(super) const TRAILER: &str = "other data after the image";

/// The width and height that a file's header gives.
pub(crate) fn measure(bytes: &[u8]) -> Option<[u32; 2]> {
    let size = imagesize::blob_size(bytes).ok()?;
    Some([size.width.try_into().ok()?, size.height.try_into().ok()?])
}

impl SourceImage {
    pub fn decode(bytes: Vec<u8>) -> Result<Self, Fault> {
        let format = ImageFormat::sniff(&bytes)
            .ok_or_else(|| Fault::damaged("it does not start as an image"))?;
        let [width, height] =
            measure(&bytes).ok_or_else(|| Fault::damaged("its header gives no size"))?;
        check_size(width, height)?;
        let bytes = bytes.into();
        let (picture, metadata, traits) = match format {
            ImageFormat::Png => png::decode(&bytes),
            ImageFormat::Jpeg => jpeg::decode(&bytes),
            ImageFormat::Webp => webp::decode(&bytes),
        }?;
        Ok(Self { picture, metadata, original: Original { format, traits, bytes } })
    }

    /// Browsers pay no heed to that of a WebP.
    fn orientation(&self) -> Option<u8> {
        self.metadata.orientation.filter(|_| self.original.format != ImageFormat::Webp)
    }

    /// The width and height on screen.
    pub fn shown_size(&self) -> [u32; 2] {
        let (width, height) = (self.picture.width as u32, self.picture.height as u32);
        if self.orientation() >= Some(5) { [height, width] } else { [width, height] }
    }

    /// Turns the pixels as the orientation says, and tells whether there was any.
    pub fn turn_upright(&mut self) -> bool {
        let [width, height] = self.shown_size().map(|side| side as usize);
        let Some(orientation) = self.orientation() else { return false };
        self.metadata.orientation = None;
        let stored = &self.picture;
        self.picture = Picture::from_fn(width, height, |x, y| {
            let (x, y) = if orientation >= 5 { (y, x) } else { (x, y) };
            let x = if matches!(orientation, 2 | 3 | 7 | 8) { stored.width - 1 - x } else { x };
            stored
                [(x, if matches!(orientation, 3 | 4 | 6 | 7) { stored.height - 1 - y } else { y })]
        });
        true
    }
}

impl Original {
    pub fn len(&self) -> usize {
        self.bytes.len()
    }

    /// The same pixels in the same format, packed as tightly as it allows.
    pub fn repack(
        &self,
        picture: &Picture,
        metadata: &Metadata,
    ) -> Result<Option<Candidate>, Fault> {
        let bytes = match self.format {
            _ if self.traits.beyond_picture == Some(TRAILER) => None,
            ImageFormat::Png => Some(png::repack(self, metadata)?),
            ImageFormat::Jpeg => Some(jpeg::repack(&self.bytes, metadata)?),
            ImageFormat::Webp if self.traits.lossy || self.traits.beyond_picture.is_some() => None,
            ImageFormat::Webp => webp::lossless(picture, metadata),
        };
        Ok(bytes.map(|bytes| Candidate { format: self.format, bytes, search: None }))
    }
}

pub(super) fn check_size(width: u32, height: u32) -> Result<(), Fault> {
    if u64::from(width) * u64::from(height) > MAX_PIXELS {
        let limit = MAX_PIXELS / 1_000_000;
        return Err(Fault::TooLarge(format!(
            "{width}×{height} is over the limit of {limit} million pixels"
        )));
    }
    Ok(())
}
