//! Where an image job's pixels come from, and what protects them.

use serde::Serialize;

use super::{Exactness, ImageFacts};
use crate::grid::Picture;
use crate::image::protect::{self, DataKind};
use crate::image::{ImageFormat, MAX_PIXELS, Metadata, Original, SourceImage};
use crate::judge::{AlphaKind, Judge, MIN_SIDE, Sprite};
use crate::resize::resize;
use crate::settings::Treatment;
use crate::survey::Asset;
use crate::workshop::{Effort, Failure};

/// An image file, and all that decides how it is read.
#[derive(Clone, Serialize)]
pub(crate) struct ImageInput<'a> {
    pub asset: &'a Asset,
    scale: f32,
    /// Whether to turn the pixels as their orientation says, since a GPU will not.
    upright: bool,
    lossless: bool,
    protect: bool,
    data: Option<DataKind>,
    premultiplied: Option<bool>,
}

#[derive(Clone, Serialize)]
pub(crate) enum Pixels<'a> {
    File(ImageInput<'a>),
}

/// Pixels ready to encode.
pub(super) struct Loaded {
    pub picture: Picture,
    pub logical_size: [u32; 2],
    pub metadata: Metadata,
    pub alpha: AlphaKind,
    pub exactness: Option<Exactness>,
    pub protect: bool,
    /// The file that holds just these pixels, if there is one.
    pub original: Option<Original>,
    /// Those of an atlas page.
    pub sprites: Option<Vec<Sprite>>,
}

impl<'a> ImageInput<'a> {
    /// The image as it is stored.
    pub fn new(asset: &'a Asset, treatment: &Treatment) -> Self {
        let premultiplied = treatment.premultiplied.or(asset.premultiplied.then_some(true));
        Self {
            asset,
            scale: 1.0,
            upright: false,
            lossless: treatment.lossless,
            protect: treatment.protect,
            data: asset.data,
            premultiplied,
        }
    }

    pub fn upright(self) -> Self {
        Self { upright: true, ..self }
    }

    pub fn scaled(self, scale: f32) -> Self {
        Self { scale, ..self }
    }

    pub(super) fn load(&self) -> Result<Loaded, Failure> {
        let mut source = SourceImage::decode(self.asset.blob.read()?)?;
        let (logical_size, traits) = (source.shown_size(), source.original.traits);
        let alpha = match self.premultiplied {
            Some(true) => AlphaKind::Premultiplied,
            Some(false) => AlphaKind::Straight,
            None => AlphaKind::guess(&source.picture),
        };
        let fixed = self.fixed(&source);
        let mut altered =
            self.upright && !matches!(fixed, Some(Exactness::Has(_))) && source.turn_upright();
        let SourceImage { mut picture, mut metadata, original } = source;

        let [width, height] = [picture.width, picture.height].map(|side| scaled(side, self.scale));
        if fixed.is_none() && (width, height) != (picture.width, picture.height) {
            (picture, metadata.marked, altered) =
                (resize(&picture, width, height, alpha), false, true);
        }
        let few_colours = || self.protect && !traits.lossy && protect::has_few_colours(&picture);
        let grey_profile = traits.grey
            && original.format == ImageFormat::Png
            && metadata.changes_colour()
            && metadata.icc_profile.is_some();
        let exactness = fixed
            .or(self.lossless.then_some(Exactness::Rule))
            .or(metadata.marked.then_some(Exactness::Marked))
            .or_else(|| few_colours().then_some(Exactness::FewColours))
            .or(grey_profile.then(|| Exactness::Has("a colour profile for grey".into())));
        Ok(Loaded {
            picture,
            logical_size,
            metadata,
            alpha,
            exactness,
            protect: self.protect,
            original: (!altered).then_some(original),
            sprites: None,
        })
    }

    /// Why the image can be neither searched, nor scaled, nor a GPU format.
    fn fixed(&self, source: &SourceImage) -> Option<Exactness> {
        let traits = source.original.traits;
        let has =
            traits.beyond_picture.or((traits.deep && self.protect).then_some("16 bits a channel"));
        let data =
            self.data.or_else(|| DataKind::by_content(&source.picture)).filter(|_| self.protect);
        let tiny = source.picture.width.min(source.picture.height) < MIN_SIDE;
        has.map(|feature| Exactness::Has(feature.into()))
            .or(data.or(tiny.then_some(DataKind::Tiny)).map(Exactness::Data))
    }
}

/// Scaling stops at the smallest side that can be judged.
fn scaled(side: usize, scale: f32) -> usize {
    ((side as f32 * scale).round() as usize).max(MIN_SIDE).min(side)
}

impl Pixels<'_> {
    pub(super) fn load(&self) -> Result<Loaded, Failure> {
        match self {
            Self::File(input) => input.load(),
        }
    }

    pub(super) fn effort(&self) -> Effort {
        let Self::File(ImageInput { asset, scale, .. }) = self;
        let read = if asset.pixels() > MAX_PIXELS { 0 } else { asset.pixels() };
        let searched = (read as f32 * scale * scale) as u64;
        // Empty space is quick, and a file's length tells how much is not empty.
        Effort {
            micros: 2000 + searched / 6 + asset.blob.len / 3,
            memory_bytes: 8 * read + 40 * searched,
        }
    }
}

impl Loaded {
    pub fn judge(&self) -> Judge<'_> {
        match &self.sprites {
            Some(sprites) => Judge::for_page(&self.picture, self.alpha, sprites.clone()),
            None => Judge::new(&self.picture, self.alpha),
        }
    }

    /// The facts of an encoding that keeps every pixel.
    pub fn facts(&self) -> ImageFacts {
        let stored = [self.picture.width as u32, self.picture.height as u32];
        ImageFacts {
            logical_size: self.logical_size,
            size: if self.original.is_some() { self.logical_size } else { stored },
            scores: Vec::new(),
            premultiplied: self.alpha == AlphaKind::Premultiplied,
            gpu_bytes: 4 * self.picture.cells.len() as u64,
            blocks: None,
            halved_score: None,
        }
    }
}
