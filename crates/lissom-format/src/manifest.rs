//! The map from an asset's logical path to the stored files that hold it.
//!
//! A logical path is the source's path in the game folder, with `/` between its parts. Logical
//! sizes are those of the source, whatever the build has scaled.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

/// The manifest's name in an output folder.
pub const FILE_NAME: &str = "lissom-manifest.json";
/// The version that this crate writes, and the newest that it reads.
pub const VERSION: u32 = 1;

/// Everything that one build of a game holds.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Manifest {
    /// The format's version.
    pub version: u32,
    /// What it was built for: `web`, `mobile` or `minigame`.
    pub target: String,
    /// The named profile that it was built with.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub profile: Option<String>,
    /// Images by logical path.
    pub images: BTreeMap<String, Image>,
    /// What images are drawn from: one of them whole, or an atlas page.
    pub textures: Vec<Texture>,
    /// Sounds by logical path.
    pub sounds: BTreeMap<String, Sound>,
    /// Every other file by logical path.
    pub files: BTreeMap<String, Stored>,
    /// What the runtime reads in [compiled](crate::compiled) form, by its source's logical path.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub compiled: BTreeMap<String, Compiled>,
}

/// The compiled form of a source.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Compiled {
    /// The binary.
    #[serde(flatten)]
    pub stored: Stored,
    /// Its [`Format::KIND`](crate::compiled::Format::KIND).
    pub kind: String,
}

/// An image as the game knows it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Image {
    /// Logical width and height.
    pub size: [u32; 2],
    /// An index into [`Manifest::textures`].
    pub texture: usize,
    /// Where its parts lie in the texture. Absent if it fills the texture; empty if it is blank.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub pieces: Option<Vec<Piece>>,
    /// The logical borders that do not stretch: left, top, right, bottom.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub nine_slice: Option<[u32; 4]>,
    /// The polygon that takes taps, in logical units, by the even-odd rule.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub hit: Option<Vec<[f32; 2]>>,
    /// A convex polygon around everything visible, in logical units. Nothing else need be drawn.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub outline: Option<Vec<[f32; 2]>>,
}

/// A rectangle of an image in an atlas page. What no piece covers is transparent.
///
/// The page holds the image's real neighbouring pixels around each piece, or repeats its edge, so
/// pieces drawn side by side with bilinear filtering show no seam.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Piece {
    /// Left, top, width and height in the image, in logical units.
    pub at: [f32; 4],
    /// Left, top, width and height in the texture, in pixels, as it lies there.
    pub from: [u32; 4],
    /// Whether it lies turned a quarter clockwise.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub rotated: bool,
}

/// Pixels to upload as one texture.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Texture {
    /// Width and height in pixels.
    pub size: [u32; 2],
    /// A PNG, JPEG or WebP file, as its name's extension says.
    pub plain: Stored,
    /// Whether `plain` holds colour multiplied by alpha.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub premultiplied: bool,
    /// The same picture for GPUs that read ASTC.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub astc: Option<Astc>,
}

/// An ASTC texture, in the container that its extension names: `astc`, `ktx` or `ktx2`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Astc {
    /// The container.
    #[serde(flatten)]
    pub stored: Stored,
    /// A block's width and height in pixels.
    pub block: [u8; 2],
    /// The number of mipmap levels, 1 for none.
    pub levels: u8,
    /// Whether it holds colour multiplied by alpha.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub premultiplied: bool,
}

/// A sound, in the format that its file's extension names.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Sound {
    /// The encoded sound.
    #[serde(flatten)]
    pub stored: Stored,
    /// Samples a second.
    pub sample_rate: u32,
    /// The number of channels.
    pub channels: u8,
    /// Its length in samples of one channel.
    pub samples: u64,
    /// The first sample of its loop, and the one after the last.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub loop_samples: Option<[u64; 2]>,
}

/// A file in the output folder.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Stored {
    /// Its path from the manifest's folder: `files/HASH.EXT`, where HASH is the first 32 hex digits
    /// of its BLAKE3 hash, or its logical path if it has to keep that.
    pub file: String,
    /// Its length.
    pub bytes: u64,
}

/// Why a manifest could not be read.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// It is not JSON of the right shape.
    #[error("the manifest is damaged ({0}). Build or download it again.")]
    Damaged(#[from] serde_json::Error),
    /// A later Lissom wrote it.
    #[error("the manifest has version {0}, and this Lissom reads up to {VERSION}. Upgrade Lissom.")]
    TooNew(u32),
    /// An image names a texture that is not listed.
    #[error("the manifest has no texture for {0}. Build or download it again.")]
    MissingTexture(String),
}

impl Manifest {
    /// Reads and checks a manifest.
    pub fn from_json(json: &[u8]) -> Result<Self, Error> {
        #[derive(Deserialize)]
        struct Head {
            version: u32,
        }
        let Head { version } = serde_json::from_slice(json)?;
        if version > VERSION {
            return Err(Error::TooNew(version));
        }
        let manifest: Self = serde_json::from_slice(json)?;
        match manifest.images.iter().find(|(_, image)| image.texture >= manifest.textures.len()) {
            Some((path, _)) => Err(Error::MissingTexture(path.clone())),
            None => Ok(manifest),
        }
    }

    /// Every file that it names, some more than once.
    pub fn stored(&self) -> impl Iterator<Item = &Stored> {
        let astc = self.textures.iter().filter_map(|texture| Some(&texture.astc.as_ref()?.stored));
        (self.textures.iter().map(|texture| &texture.plain).chain(astc))
            .chain(self.sounds.values().map(|sound| &sound.stored))
            .chain(self.compiled.values().map(|compiled| &compiled.stored))
            .chain(self.files.values())
    }

    /// The manifest as compact JSON.
    pub fn to_json(&self) -> Vec<u8> {
        serde_json::to_vec(self).expect("a manifest has only text keys")
    }
}
