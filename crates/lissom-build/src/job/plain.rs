//! Decides between an image as it is, packed again, and searched.

use serde::Serialize;

use super::pixels::Loaded;
use super::{Exactness, Made, Product, Verdict};
use crate::image::{self, Candidate, ImageFormat, Lossy, Metadata};
use crate::judge::{Floor, Judge};
use crate::resize::resize;

/// A copy at half the size that scores this is as good as the image.
const LOSES_NOTHING: f32 = 90.0;

#[derive(Clone, Serialize)]
pub(crate) struct PlainRecipe {
    pub quality: f32,
    /// What may be written. With none, the image is a drop-in and keeps its format.
    pub formats: &'static [ImageFormat],
}

pub(super) fn encode(mut image: Loaded, recipe: &PlainRecipe) -> Product {
    let is_drop_in = recipe.formats.is_empty();
    let formats = formats(&image, recipe.formats);
    let mut facts = image.facts();
    let original = image.original.take_if(|original| formats.contains(&original.format));
    let source_len = original.as_ref().map_or(usize::MAX, |original| original.len());
    // What only restates sRGB need not follow the pixels into another format.
    let bare = Metadata { marked: image.metadata.marked, ..Metadata::default() };
    let metadata =
        if is_drop_in || image.metadata.changes_colour() { &image.metadata } else { &bare };

    let lossy = image.exactness.is_none().then(|| {
        let judge = image.judge();
        if !is_drop_in && original.is_some() {
            facts.halved_score = halved_score(&judge);
        }
        let wanted = Lossy {
            formats: &formats,
            floor: Floor::new(recipe.quality),
            metadata,
            grey: original.as_ref().is_some_and(|original| original.traits.grey),
            pins_flat_colours: is_drop_in && image.protect,
            marks_palettes: !image.protect,
            max_bytes: source_len,
        };
        image::lossy(&judge, &wanted)
    });
    let lossy = lossy.flatten();

    let lossless_may_win = || {
        lossy.as_ref().is_none_or(|lossy| lossy.may_lose_to_lossless(&image.picture, source_len))
    };
    let webp_is_new = |format| format != ImageFormat::Webp && formats.contains(&ImageFormat::Webp);
    let lossless = match &original {
        Some(original) if original.format == ImageFormat::Jpeg => {
            original.repack(&image.picture, &image.metadata)?
        }
        _ if !lossless_may_win() => None,
        Some(original) if !webp_is_new(original.format) => {
            original.repack(&image.picture, &image.metadata)?
        }
        _ => Some(image::lossless(&image.picture, &formats, metadata)),
    };

    let Some(best) =
        Candidate::smallest([lossless, lossy]).filter(|best| best.bytes.len() < source_len)
    else {
        return Ok((
            Made {
                image: Some(facts),
                ..Made::new(Verdict::AlreadySmallest(image.exactness), None)
            },
            Vec::new(),
        ));
    };
    let verdict = match best.search {
        Some((method, finding)) => {
            facts.scores = finding.sprite_scores;
            Verdict::Searched { method }
        }
        None => Verdict::Lossless(image.exactness),
    };
    Ok((
        Made { image: Some(facts), ..Made::new(verdict, Some(best.format.extension())) },
        best.bytes,
    ))
}

/// The formats that can hold all that matters of the image.
fn formats(image: &Loaded, offered: &[ImageFormat]) -> Vec<ImageFormat> {
    let own = image.original.as_ref().and_then(|original| {
        let is_bound = match &image.exactness {
            Some(Exactness::Has(_)) => return Some(original.format),
            Some(Exactness::Data(_)) => true,
            Some(_) => original.traits.indexed,
            None => false,
        };
        (offered.is_empty() || (is_bound && offered.contains(&original.format)))
            .then_some(original.format)
    });
    match own {
        Some(own) => vec![own],
        // Only PNG has a place for gamma.
        None if image.metadata.changes_colour() && image.metadata.icc_profile.is_none() => {
            vec![ImageFormat::Png]
        }
        None => offered.to_vec(),
    }
}

fn halved_score(judge: &Judge) -> Option<f32> {
    let (width, height) = (judge.source.width, judge.source.height);
    if width.min(height) < 64 {
        return None;
    }
    let halved = resize(judge.source, width.div_ceil(2), height.div_ceil(2), judge.alpha);
    let restored = resize(&halved, width, height, judge.alpha);
    let floor = Floor { keeps_alpha: false, ..Floor::new(LOSES_NOTHING) };
    // The windows are far quicker than the score, and turn most images away.
    let finding =
        judge.blemishes(&restored, floor).is_empty().then(|| judge.examine(&restored, floor))?;
    finding.passed.then_some(finding.score)
}
