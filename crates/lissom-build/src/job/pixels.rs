//! Where an image job's pixels come from.

use serde::Serialize;

use super::{Exactness, ImageFacts, ImageInput};
use crate::astc::Block;
use crate::atlas::{self, Page};
use crate::grid::Picture;
use crate::image::{Metadata, Original};
use crate::judge::{AlphaKind, Judge, Sprite};
use crate::resize::resize;
use crate::survey::Asset;
use crate::workshop::{Effort, Failure};
use crate::{Fault, sheet};

#[derive(Clone, Serialize)]
pub(crate) enum Pixels<'a> {
    File(ImageInput<'a>),
    /// A page of the game's own sheet, scaled frame by frame.
    SheetPage {
        input: ImageInput<'a>,
        sheet: &'a Asset,
        number: usize,
        scale: f32,
    },
    /// A page of our packing, with an input for each of its sprites.
    AtlasPage {
        page: &'a Page,
        inputs: Vec<ImageInput<'a>>,
        options: atlas::Options,
    },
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
    /// Those of a page, each judged by itself.
    pub sprites: Option<Vec<Sprite>>,
    /// The size of block that they are aligned to.
    pub block: Option<Block>,
}

impl Pixels<'_> {
    pub(super) fn load(&self) -> Result<Loaded, Failure> {
        match self {
            Self::File(input) => input.load(),
            Self::SheetPage { input, sheet, number, scale } => {
                Ok(scale_sheet(&sheet.blob.read()?, *number, input, *scale)?.1)
            }
            Self::AtlasPage { page, inputs, options } => draw_page(page, inputs, options),
        }
    }

    pub(super) fn effort(&self) -> Effort {
        match self {
            Self::File(input) | Self::SheetPage { input, .. } => input.effort(),
            Self::AtlasPage { page, .. } => {
                let pixels = (page.width * page.height) as u64;
                let untrimmed: usize = page
                    .sprites
                    .iter()
                    .map(|placed| placed.cutout.width * placed.cutout.height)
                    .sum();
                Effort { micros: pixels, memory_bytes: 48 * pixels + 4 * untrimmed as u64 }
            }
        }
    }
}

/// A sheet's new bytes, and one of its pages to go with them.
pub(super) fn scale_sheet(
    sheet: &[u8],
    number: usize,
    input: &ImageInput,
    scale: f32,
) -> Result<(Vec<u8>, Loaded), Failure> {
    let image = input.load()?;
    if let Some(why @ (Exactness::Data(_) | Exactness::Has(_))) = &image.exactness {
        return Err(Fault::Unsupported(format!("a page that cannot be scaled, as {why}")).into());
    }
    let scaled = sheet::scale_page(
        sheet,
        number,
        &image.picture,
        super::as_typed(scale),
        |frame, width, height| resize(frame, width, height, image.alpha),
    )?;
    let logical_size =
        [scaled.page.width, scaled.page.height].map(|side| (side as f32 / scale).round() as u32);
    let page = Loaded {
        picture: scaled.page,
        logical_size,
        metadata: Metadata { marked: false, ..image.metadata },
        exactness: image.exactness.filter(|why| *why == Exactness::Rule),
        original: None,
        sprites: Some(
            scaled.cutouts.into_iter().map(|cutout| Sprite { cutout, exact: false }).collect(),
        ),
        ..image
    };
    Ok((scaled.sheet, page))
}

fn draw_page(
    page: &Page,
    inputs: &[ImageInput],
    options: &atlas::Options,
) -> Result<Loaded, Failure> {
    let (mut picture, mut sprites, mut protections) = (page.blank(), Vec::new(), Vec::new());
    let mut alpha = AlphaKind::Straight;
    for (placed, input) in page.sprites.iter().zip(inputs) {
        let (image, _) = input.load_sprite()?;
        if !placed.duplicate {
            atlas::draw(&mut picture, &image.picture, &placed.cutout, options);
        }
        sprites.push(Sprite { cutout: placed.cutout.clone(), exact: image.exactness.is_some() });
        protections.push(image.exactness);
        alpha = image.alpha;
    }
    Ok(Loaded {
        logical_size: [page.width as u32, page.height as u32],
        picture,
        metadata: Metadata::default(),
        alpha,
        exactness: protections.into_iter().reduce(Option::and).flatten(),
        protect: true,
        original: None,
        sprites: Some(sprites),
        block: Block::new(options.block[0], options.block[1]),
    })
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
