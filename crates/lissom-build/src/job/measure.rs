//! The steps before an atlas page is drawn: measuring its sprites, and laying them out.

use serde::{Deserialize, Serialize};

use super::pixels::Loaded;
use super::{Exactness, ImageInput, texture};
use crate::astc::{self, Block};
use crate::atlas::{self, DoesNotFit, Layout, Sprite};
use crate::image::protect::DataKind;
use crate::judge::{self, AlphaKind};
use crate::workshop::{Effort, Failure, Job};

/// Finds out how an image would go into an atlas.
#[derive(Clone, Serialize)]
pub(crate) struct Measure<'a> {
    pub input: ImageInput<'a>,
    pub trim: bool,
    pub has_nine_slice: bool,
    pub extrude: usize,
    /// To find the largest of these blocks that it bears, premultiplied or not.
    pub astc: Option<(astc::Options, bool)>,
    /// The block of the page that it is meant for, once that is known.
    pub aligned_to: Option<Block>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Measured {
    pub sprite: Sprite,
    pub logical_size: [u32; 2],
    /// A nine-patch's own borders.
    pub borders: Option<[u32; 4]>,
    pub premultiplied: bool,
    pub exactness: Option<Exactness>,
    pub block: Option<Block>,
}

impl Job for Measure<'_> {
    /// Or why it must stay a texture of its own.
    type Record = Result<Measured, Exactness>;

    fn run(&self) -> Result<(Self::Record, Vec<u8>), Failure> {
        let (image, borders) = self.input.load_sprite()?;
        let refusal = match &image.exactness {
            Some(Exactness::Data(DataKind::Tiny | DataKind::NinePatch)) => None,
            Some(why @ (Exactness::Data(_) | Exactness::Has(_))) => Some(why.clone()),
            _ => image
                .metadata
                .changes_colour()
                .then(|| Exactness::Has("a colour profile of its own".into())),
        };
        if let Some(why) = refusal {
            return Ok((Err(why), Vec::new()));
        }
        let sprite = match (self.has_nine_slice || borders.is_some(), self.trim) {
            (true, _) => Sprite::nine_slice(&image.picture),
            (false, true) => Sprite::trimmed(&image.picture, image.alpha),
            (false, false) => Sprite::whole(&image.picture),
        };
        let (logical_size, premultiplied, exactness) =
            (image.logical_size, image.alpha == AlphaKind::Premultiplied, image.exactness.clone());
        let block = self.astc.as_ref().and_then(|(options, premultiply)| {
            let (made, _) = texture::encode(self.alone(image, &sprite)?, options, *premultiply);
            Some(made.image?.blocks?.0)
        });
        Ok((
            Ok(Measured { sprite, logical_size, borders, premultiplied, exactness, block }),
            Vec::new(),
        ))
    }

    fn effort(&self) -> Effort {
        let effort = self.input.effort();
        Effort {
            micros: if self.astc.is_some() { effort.micros } else { effort.micros / 10 },
            ..effort
        }
    }
}

impl Measure<'_> {
    /// The sprite in a page of its own, where it meets the grid of blocks as it will among others.
    fn alone(&self, image: Loaded, sprite: &Sprite) -> Option<Loaded> {
        let options = atlas::Options {
            max_side: usize::MAX,
            extrude: self.extrude,
            cut: false,
            block: self.aligned_to.map_or([1, 1], |block| block.size().into()),
            ..Default::default()
        };
        let page = atlas::lay_out(std::slice::from_ref(sprite), &options).ok()?.pages.pop()?;
        let (mut picture, cutout) = (page.blank(), page.sprites.first()?.cutout.clone());
        atlas::draw(&mut picture, &image.picture, &cutout, &options);
        Some(Loaded {
            picture,
            original: None,
            block: self.aligned_to,
            sprites: Some(vec![judge::Sprite { cutout, exact: false }]),
            ..image
        })
    }
}

/// Lays out measured sprites. Targets with the same sprites and blocks share the result.
#[derive(Serialize)]
pub(crate) struct LayOut {
    pub sprites: Vec<Sprite>,
    pub options: atlas::Options,
}

impl Job for LayOut {
    type Record = Result<Layout, DoesNotFit>;

    fn run(&self) -> Result<(Self::Record, Vec<u8>), Failure> {
        Ok((atlas::lay_out(&self.sprites, &self.options), Vec::new()))
    }

    fn effort(&self) -> Effort {
        Effort { micros: 100 * self.sprites.len() as u64, memory_bytes: 0 }
    }
}
