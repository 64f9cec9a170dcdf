//! The work done on single files and atlas pages. Each job is a pure function of its fields.

mod pixels;
mod plain;
mod sound;
mod texture;
mod verdict;

use serde::{Deserialize, Serialize};

pub(crate) use self::pixels::{ImageInput, Pixels};
pub(crate) use self::plain::PlainRecipe;
pub(crate) use self::verdict::{Exactness, Verdict};
use crate::audio::{AudioFacts, AudioFormat};
use crate::survey::Asset;
use crate::workshop::{Effort, Failure, Job};
use crate::{astc, json};

/// Makes one output file.
#[derive(Serialize)]
pub(crate) enum Encode<'a> {
    /// As PNG, JPEG or WebP.
    Plain(Pixels<'a>, PlainRecipe),
    Astc {
        pixels: Pixels<'a>,
        options: astc::Options,
        premultiply: bool,
    },
    /// In its own format, or where `playable` lists any, in one of those.
    Sound {
        asset: &'a Asset,
        playable: &'static [AudioFormat],
        kbps_per_channel: u32,
    },
    Json(&'a Asset),
}

/// What came of an [`Encode`].
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Made {
    pub verdict: Verdict,
    /// The new bytes' file extension. Absent where there are none, and the source stands.
    pub extension: Option<String>,
    pub image: Option<ImageFacts>,
    pub sound: Option<AudioFacts>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct ImageFacts {
    /// The source's size on screen.
    pub logical_size: [u32; 2],
    /// The result's.
    pub size: [u32; 2],
    /// One for each sprite of a page, or for the one image. None where every pixel is kept.
    pub scores: Vec<f32>,
    pub premultiplied: bool,
    pub gpu_bytes: u64,
    /// For ASTC: the block size and the number of levels.
    pub blocks: Option<(astc::Block, u8)>,
    /// The score of a copy at half the size, where that would lose nothing.
    pub halved_score: Option<f32>,
}

impl ImageFacts {
    pub fn score(&self) -> f32 {
        self.scores.iter().copied().fold(100.0, f32::min)
    }
}

impl Made {
    fn new(verdict: Verdict, extension: Option<&str>) -> Self {
        Self { verdict, extension: extension.map(str::to_owned), image: None, sound: None }
    }
}

type Product = Result<(Made, Vec<u8>), Failure>;

impl Job for Encode<'_> {
    type Record = Made;

    fn run(&self) -> Product {
        match self {
            Self::Plain(pixels, recipe) => plain::encode(pixels.load()?, recipe),
            Self::Astc { pixels, options, premultiply } => {
                Ok(texture::encode(pixels.load()?, options, *premultiply))
            }
            Self::Sound { asset, playable, kbps_per_channel } => {
                sound::encode(&asset.blob.read()?, playable, *kbps_per_channel)
            }
            Self::Json(asset) => {
                let bytes = json::minify(&asset.blob.read()?)?;
                Ok(if (bytes.len() as u64) < asset.blob.len {
                    (Made::new(Verdict::Minified, Some("json")), bytes)
                } else {
                    (Made::new(Verdict::AlreadySmallest(None), None), Vec::new())
                })
            }
        }
    }

    fn effort(&self) -> Effort {
        match self {
            Self::Plain(pixels, _) | Self::Astc { pixels, .. } => pixels.effort(),
            Self::Sound { asset, .. } => {
                Effort { micros: asset.blob.len / 2, memory_bytes: 3 * asset.blob.len }
            }
            Self::Json(asset) => {
                Effort { micros: 100 + asset.blob.len / 50, memory_bytes: 3 * asset.blob.len }
            }
        }
    }
}
