//! Makes an image's ASTC texture, if it may have one.

use super::pixels::Loaded;
use super::{Exactness, ImageFacts, Made, Verdict};
use crate::astc;
use crate::judge::AlphaKind;
use crate::resize::premultiply;

pub(super) fn encode(
    mut image: Loaded,
    options: &astc::Options,
    premultiplies: bool,
) -> (Made, Vec<u8>) {
    let none = |why| (Made::new(Verdict::NoAstc(why), None), Vec::new());
    if let Some(why) = image.exactness.take().filter(|why| !why.allows_astc()) {
        return none(Some(why));
    }
    if image.metadata.changes_colour() {
        return none(Some(Exactness::Has("a colour profile, which a GPU would ignore".into())));
    }
    if premultiplies && image.alpha == AlphaKind::Either {
        let doubt =
            "pixels that look premultiplied already, which a `premultiplied` rule can settle";
        return none(Some(Exactness::Has(doubt.into())));
    }
    // Sprites that bar ASTC are on other pages, so what protects these is only their few colours.
    image.sprites.iter_mut().flatten().for_each(|sprite| sprite.exact = false);
    if premultiplies && image.alpha != AlphaKind::Premultiplied {
        (image.picture, image.alpha) = (premultiply(&image.picture), AlphaKind::Premultiplied);
    }
    let judge = image.judge();
    // Each sprite is known to bear the page's size, so no estimate should be allowed to rule it out.
    let aligned = image.block.and_then(|block| {
        astc::encode(&judge, &astc::Options { blocks: vec![block], ..options.clone() })
    });
    let Some(texture) = aligned.or_else(|| astc::encode(&judge, options)) else {
        return none(None);
    };
    let facts = ImageFacts {
        scores: texture.sprite_scores,
        gpu_bytes: texture.gpu_bytes as u64,
        blocks: Some((texture.block, texture.levels as u8)),
        ..image.facts()
    };
    (
        Made {
            image: Some(facts),
            ..Made::new(Verdict::Astc(texture.block), Some(options.container.extension()))
        },
        texture.bytes,
    )
}
