//! Chooses the forms of each image, within what the engine and its host can do.

use std::collections::BTreeMap;

use super::{Draft, Rewrite};
use crate::Target;
use crate::astc::{self, Container};
use crate::cocos::{Engine, Host, Image, Usage};
use crate::error::Result;
use crate::image::ImageFormat::{self, Jpeg, Png, Webp};
use crate::job::{Encode, ImageInput, Pixels, PlainRecipe};
use crate::paths::extension;
use crate::plan::File;
use crate::plan::outcome::{Outcome, Plan, untouchable};
use crate::settings::Treatment;
use crate::survey::{Asset, Content};

/// What is to be made of one image.
struct Choice<'a> {
    file: File<'a>,
    image: &'a Image,
    /// Absent where the image stays a drop-in.
    pixels: Option<Pixels<'a>>,
    astc: Plan<'a>,
    /// Why it gets less than the target or a rule asks for.
    excuse: Option<String>,
    is_held_for_atlas: bool,
}

/// A draft for each file that holds an image, by its position.
pub(super) fn encode(rewrite: &mut Rewrite, target: Target) -> Result<BTreeMap<usize, Draft>> {
    let (build, materials) = (rewrite.build, rewrite.materials);
    let mut choices: Vec<_> = (build.images.values())
        .filter(|image| {
            image.copies.windows(2).all(|pair| {
                rewrite.files[pair[0].1].0.blob.hash == rewrite.files[pair[1].1].0.blob.hash
            })
        })
        .map(|image| choose(rewrite, image, target))
        .collect();
    // A native build may be compiled without WebP, and WeChat on Android declares that it has none.
    let formats =
        if build.engine.host == Host::Browser { target.image_formats() } else { &[Png, Jpeg] };
    let plans = choices.iter_mut().flat_map(|choice| {
        let astc = std::mem::replace(&mut choice.astc, Plan::NOTHING);
        [choice.plain(formats), astc].map(|plan| (choice.file, plan))
    });
    let plans: Vec<_> = plans.collect();
    let tried: Vec<_> = plans.chunks(2).map(|pair| matches!(pair[1].1, Plan::Encode(_))).collect();
    let outcomes = materials.carry_out("Encoding images", plans)?;
    let outcomes = outcomes.as_chunks::<2>().0;

    // The engine asks the browser whether it reads WebP, and 2.4 gets a no from every Safari.
    let needs_fallback = |choice: &Choice, best: &Outcome| {
        choice.pixels.is_some()
            && best.extension == "webp"
            && extension(&choice.file.0.path) != "webp"
    };
    let plans = choices.iter().zip(outcomes).map(|(choice, [best, _])| {
        let own: &[_] = if matches!(choice.file.0.content, Content::Image { format: Jpeg, .. }) {
            &[Jpeg]
        } else {
            &[Png]
        };
        (choice.file, if needs_fallback(choice, best) { choice.plain(own) } else { Plan::NOTHING })
    });
    let fallbacks = materials.carry_out("Encoding fallbacks", plans)?;

    let mut drafts = BTreeMap::new();
    for (((choice, [best, astc]), fallback), tried) in
        choices.iter().zip(outcomes).zip(&fallbacks).zip(tried)
    {
        let best = best.clone().after(astc.excuse()).after(choice.excuse.as_ref());
        let (outcome, webp) = if needs_fallback(choice, &best) {
            (fallback.clone(), Some(best))
        } else {
            (best, None)
        };
        for &(_, position) in &choice.image.copies {
            let asset = rewrite.files[position].0;
            let mut draft = Draft::new(&asset.path, outcome.clone());
            if choice.pixels.is_some() && outcome.warning.is_none() {
                draft.path = draft.beside(&outcome.extension);
                (draft.webp, draft.astc) =
                    (webp.clone(), Some(astc.clone()).filter(|astc| astc.is_new));
                draft.astc_eligible = tried;
            }
            drafts.insert(position, draft);
        }
    }

    let held = choices.iter().filter(|choice| choice.is_held_for_atlas).count();
    if held > 0 {
        rewrite.notes.push(format!("The engine's dynamic atlas takes {held} of the images, which so stay unscaled and out of ASTC. A rule with `dynamic_atlas = false` frees them, at a cost in draw calls."));
    }
    if target.has_astc() && !build.engine.has_astc() {
        rewrite.notes.push("There is no ASTC, as the engine reads it only from 2.4.11 on.".into());
    }
    if choices.iter().any(|choice| choice.file.1.atlas.is_some()) {
        rewrite
            .notes
            .push("`atlas` was not applied: in Cocos, make an Auto Atlas in the editor.".into());
    }
    Ok(drafts)
}

fn choose<'a>(rewrite: &Rewrite<'a>, image: &'a Image, target: Target) -> Choice<'a> {
    let (engine, usage) = (&rewrite.build.engine, &image.usage);
    // Copies must stay alike, so the one with the most careful rule speaks for all.
    let copies = image.copies.iter().map(|&(_, position)| rewrite.files[position]);
    let is_fixed = |file @ (asset, treatment): File| {
        untouchable(file).is_some() || treatment.keep_path || asset.linked_from.is_some()
    };
    let care = |&file @ (_, treatment): &File| {
        (is_fixed(file), treatment.lossless, treatment.scale.to_bits(), treatment.quality.to_bits())
    };
    let file @ (asset, treatment) = copies.max_by_key(care).expect("an image has a file");
    let mut choice = Choice {
        file,
        image,
        pixels: None,
        astc: Plan::NOTHING,
        excuse: None,
        is_held_for_atlas: false,
    };
    if usage.bound.is_some() || is_fixed(file) {
        choice.excuse = usage.bound.map(|why| format!("It keeps its format and size, as {why}."));
        return choice;
    }

    let wants_astc = target.has_astc() && engine.has_astc() && !treatment.astc.blocks.is_empty();
    let wants_scale = treatment.scale < 1.0;
    let has_shim =
        image.copies.iter().all(|&(bundle, _)| rewrite.build.bundles[bundle].script.is_some());
    let [width, height] = asset.size();
    choice.is_held_for_atlas =
        usage.is_packable && treatment.dynamic_atlas && (wants_astc || wants_scale);
    let no_scale = if usage.is_addressed {
        Some("a skeleton, font or map addresses it by the pixel")
    } else {
        (engine.host == Host::Native || !has_shim)
            .then_some("nothing in this kind of build can keep its logical size")
    };
    // The engine works out a level's size with no lower bound, which suits only squares.
    let no_astc = usage.has_mipmaps
        && !(engine.has_astc_mipmaps() && width == height && width.is_power_of_two());

    let mut excuses = Vec::new();
    if choice.is_held_for_atlas {
        excuses.push(
            "The engine packs it into its dynamic atlas, so it is neither scaled nor ASTC."
                .to_owned(),
        );
    } else {
        excuses.extend(
            no_scale.filter(|_| wants_scale).map(|why| format!("It is not scaled, as {why}.")),
        );
        excuses.extend(
            (no_astc && wants_astc).then(|| {
                "It has no ASTC, as the engine could not give that its mipmaps.".to_owned()
            }),
        );
    }
    choice.excuse = Some(excuses.join(" ")).filter(|text| !text.is_empty());

    let scale = if choice.is_held_for_atlas || no_scale.is_some() {
        1.0
    } else {
        scale(treatment, usage, asset)
    };
    // Art that the engine premultiplies is straight, however it looks.
    let premultiplied = treatment.premultiplied.or(usage.is_premultiplied.then_some(false));
    let pixels = Pixels::File(ImageInput::shown(
        asset,
        &Treatment { premultiplied, ..treatment.clone() },
        scale,
    ));
    if wants_astc && !no_astc && !choice.is_held_for_atlas {
        let options = astc::Options {
            container: Container::Astc,
            mipmaps: usage.has_mipmaps,
            ..treatment.astc.clone()
        };
        choice.astc = Plan::Encode(Encode::Astc {
            pixels: pixels.clone(),
            options,
            premultiply: usage.is_premultiplied,
        });
    }
    Choice { pixels: Some(pixels), ..choice }
}

/// WebGL 1 repeats and mipmaps only textures whose sides are powers of two.
fn scale(treatment: &Treatment, usage: &Usage, asset: &Asset) -> f32 {
    if (usage.repeats || usage.has_mipmaps)
        && asset.size().iter().all(|side| side.is_power_of_two())
    {
        treatment.scale.log2().ceil().exp2()
    } else {
        treatment.scale
    }
}

impl<'a> Choice<'a> {
    fn plain(&self, formats: &'static [ImageFormat]) -> Plan<'a> {
        // A game that ships WebP knows that its hosts read it.
        let is_webp = matches!(self.file.0.content, Content::Image { format: Webp, .. });
        let formats = if is_webp { Target::Web.image_formats() } else { formats };
        self.pixels.clone().map_or_else(
            || Plan::drop_in(self.file),
            |pixels| {
                Plan::Encode(Encode::Plain(
                    pixels,
                    PlainRecipe { quality: self.file.1.quality, formats },
                ))
            },
        )
    }
}

/// A draft's formats as a record lists them, if they differ from its source's.
pub(super) fn formats(draft: &Draft, source: &Asset, engine: &Engine) -> Option<String> {
    const EXTENSIONS: [&str; 8] = ["png", "jpg", "jpeg", "bmp", "webp", "pvr", "pkm", "astc"];
    let entry = |(path, outcome): (String, &Outcome)| {
        let number = EXTENSIONS.iter().position(|known| *known == extension(&path))?;
        let blocks = outcome.image.as_ref().and_then(|image| image.blocks);
        Some(blocks.map_or(number.to_string(), |(block, _)| {
            format!("{number}@{}", engine.pixel_format(block))
        }))
    };
    let is_changed = draft.forms().any(|(path, _)| path != source.path);
    let mut entries: Vec<_> = draft.forms().filter_map(entry).collect();
    entries.sort_by(|a, b| b.cmp(a));
    is_changed.then(|| entries.join("_"))
}
