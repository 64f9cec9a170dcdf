//! Reads an image file for a job: turned, scaled, and with what protects it worked out.

use serde::Serialize;

use super::Exactness;
use super::pixels::Loaded;
use crate::atlas::{NinePatch, is_nine_patch};
use crate::image::protect::{self, DataKind};
use crate::image::{ImageFormat, MAX_PIXELS, SourceImage};
use crate::judge::{AlphaKind, MIN_SIDE};
use crate::resize::resize;
use crate::settings::Treatment;
use crate::survey::Asset;
use crate::workshop::{Effort, Failure};

/// An image file, and all that decides how it is read.
#[derive(Clone, Serialize)]
pub(crate) struct ImageInput<'a> {
    asset: &'a Asset,
    scale: f32,
    /// Whether even tiny images and nine-patches are scaled, since one number must hold for all.
    scales_all: bool,
    /// Whether to turn the pixels as their orientation says, since a GPU will not.
    upright: bool,
    has_guides: bool,
    lossless: bool,
    protect: bool,
    data: Option<DataKind>,
    premultiplied: Option<bool>,
}

impl<'a> ImageInput<'a> {
    /// The image as it is stored.
    pub fn stored(asset: &'a Asset, treatment: &Treatment) -> Self {
        Self {
            asset,
            scale: 1.0,
            scales_all: false,
            upright: false,
            has_guides: is_nine_patch(&asset.path),
            lossless: treatment.lossless,
            protect: treatment.protect,
            data: asset.data,
            premultiplied: treatment.premultiplied.or(asset.premultiplied.then_some(true)),
        }
    }

    /// The image as a GPU should get it.
    pub fn shown(asset: &'a Asset, treatment: &Treatment, scale: f32) -> Self {
        Self { upright: true, scale, ..Self::stored(asset, treatment) }
    }

    pub fn scaling_all(self, scales_all: bool) -> Self {
        Self { scales_all, ..self }
    }

    pub(super) fn load(&self) -> Result<Loaded, Failure> {
        Ok(self.prepare(SourceImage::decode(self.asset.blob.read()?)?))
    }

    /// The image for an atlas, where a nine-patch's guides become its borders.
    pub(super) fn load_sprite(&self) -> Result<(Loaded, Option<[u32; 4]>), Failure> {
        let (mut source, mut borders) = (SourceImage::decode(self.asset.blob.read()?)?, None);
        if self.has_guides {
            let patch = NinePatch::strip(&source.picture)?;
            (source.picture, borders) = (patch.picture, Some(patch.borders));
        }
        // A page is blended one way, so a sprite that only looks premultiplied is taken as straight.
        let declared = Self { premultiplied: self.premultiplied.or(Some(false)), ..self.clone() };
        Ok((Loaded { original: None, ..declared.prepare(source) }, borders))
    }

    fn prepare(&self, mut source: SourceImage) -> Loaded {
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

        // Scaling stops at the shortest side that can be judged.
        let shortest = if self.scales_all { 1 } else { MIN_SIDE };
        let [width, height] = [picture.width, picture.height]
            .map(|side| ((side as f32 * self.scale).round() as usize).max(shortest).min(side));
        let is_scaled = (fixed.is_none() || self.scales_all)
            && (width, height) != (picture.width, picture.height);
        if is_scaled {
            (picture, metadata.marked, altered) =
                (resize(&picture, width, height, alpha), false, true);
        }

        let few_colours =
            || self.protect && !traits.lossy && !is_scaled && protect::has_few_colours(&picture);
        let exactness = fixed
            .or(self.lossless.then_some(Exactness::Rule))
            .or(metadata.marked.then_some(Exactness::Marked))
            .or_else(|| few_colours().then_some(Exactness::FewColours));
        Loaded {
            picture,
            logical_size,
            metadata,
            alpha,
            exactness,
            protect: self.protect,
            original: (!altered).then_some(original),
            sprites: None,
            block: None,
        }
    }

    /// Why the image can be neither searched, nor scaled, nor a GPU format.
    fn fixed(&self, source: &SourceImage) -> Option<Exactness> {
        let traits = source.original.traits;
        let has =
            traits.beyond_picture.or((traits.deep && self.protect).then_some("16 bits a channel"));
        // Of all our encodings only a drop-in JPEG stays grey.
        let stays_grey = source.original.format == ImageFormat::Jpeg && !self.upright;
        let has = has.or((source.metadata.has_grey_profile() && !stays_grey)
            .then_some("a colour profile for grey"));
        let data = || {
            self.protect
                .then(|| self.data.or_else(|| DataKind::by_content(&source.picture)))
                .flatten()
        };
        let tiny =
            (source.picture.width.min(source.picture.height) < MIN_SIDE).then_some(DataKind::Tiny);
        has.map(|feature| Exactness::Has(feature.into()))
            .or_else(|| data().or(tiny).map(Exactness::Data))
    }

    pub(super) fn effort(&self) -> Effort {
        let read = if self.asset.pixels() > MAX_PIXELS { 0 } else { self.asset.pixels() };
        let searched = (read as f32 * self.scale * self.scale) as u64;
        // Empty space is quick, and a file's length tells how much is not empty.
        Effort {
            micros: 8000 + searched / 6 + self.asset.blob.len / 3,
            memory_bytes: 8 * read + 47 * searched,
        }
    }
}
