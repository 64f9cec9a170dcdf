//! The work done on single files and atlas pages. Each job is a pure function of its fields.

mod compile;
mod input;
mod measure;
mod pixels;
mod plain;
mod sound;
mod texture;
mod tiles;
mod trace;
mod verdict;

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

pub(crate) use self::compile::{Compile, Surroundings, Unpack};
pub(crate) use self::input::ImageInput;
pub(crate) use self::measure::{LayOut, Measure, Measured};
pub(crate) use self::pixels::Pixels;
pub(crate) use self::plain::PlainRecipe;
pub(crate) use self::tiles::CutTiles;
pub(crate) use self::trace::Trace;
pub(crate) use self::verdict::{Exactness, Verdict};
use crate::audio::{AudioFacts, AudioFormat};
use crate::survey::Asset;
use crate::workshop::{Effort, Failure, Job};
use crate::{astc, font, json};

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
    Font {
        asset: &'a Asset,
        characters: &'a BTreeSet<char>,
    },
    /// A sprite sheet's own file, to go with [`Pixels::SheetPage`].
    Sheet {
        sheet: &'a Asset,
        pages: Vec<ImageInput<'a>>,
        scale: f32,
    },
}

/// What came of an [`Encode`].
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Made {
    pub verdict: Verdict,
    /// The new bytes' file extension, empty for the source's own. Absent where the source stands.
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
                Ok(if_smaller(asset, Verdict::Minified, json::minify(&asset.blob.read()?)?))
            }
            Self::Font { asset, characters } => {
                let subset = font::subset(&asset.blob.read()?, characters)?;
                let lacks = subset.missing.iter().take(12).collect();
                Ok(if_smaller(
                    asset,
                    Verdict::Subset {
                        wanted: characters.len(),
                        missing: subset.missing.len(),
                        lacks,
                    },
                    subset.bytes,
                ))
            }
            Self::Sheet { sheet, pages, scale } => {
                let scale_page = |bytes: Vec<u8>, (number, page)| {
                    pixels::scale_sheet(&bytes, number, page, *scale).map(|(bytes, _)| bytes)
                };
                let bytes = pages.iter().enumerate().try_fold(sheet.blob.read()?, scale_page)?;
                Ok((
                    Made::new(Verdict::SheetScaled(*scale), Some("")),
                    json::minify(&bytes).unwrap_or(bytes),
                ))
            }
        }
    }

    fn is_last_step(&self) -> bool {
        !matches!(self, Self::Sheet { .. })
    }

    fn effort(&self) -> Effort {
        match self {
            Self::Plain(pixels, _) | Self::Astc { pixels, .. } => pixels.effort(),
            Self::Sound { asset, .. } => {
                Effort { micros: asset.blob.len / 2, memory_bytes: 3 * asset.blob.len }
            }
            Self::Sheet { pages, .. } => pages
                .iter()
                .map(ImageInput::effort)
                .max_by_key(|effort| effort.memory_bytes)
                .unwrap_or_default(),
            Self::Json(asset) | Self::Font { asset, .. } => {
                Effort { micros: 100 + asset.blob.len / 50, memory_bytes: 3 * asset.blob.len }
            }
        }
    }
}

fn if_smaller(asset: &Asset, verdict: Verdict, bytes: Vec<u8>) -> (Made, Vec<u8>) {
    if (bytes.len() as u64) < asset.blob.len {
        (Made::new(verdict, Some("")), bytes)
    } else {
        (Made::new(Verdict::AlreadySmallest(None), None), Vec::new())
    }
}

/// A scale as its settings spell it, so that a sheet says 0.65 and not 0.6499999761.
pub(crate) fn as_typed(scale: f32) -> f64 {
    (f64::from(scale) * 1e6).round() / 1e6
}
