//! Smaller formats for the loader to give a game in place of those that it asks for.

use lissom_format::release::Format;

use super::{any_code_has, code};
use crate::Target;
use crate::error::Result;
use crate::job::{Encode, ImageInput, Pixels, PlainRecipe};
use crate::paths::extension;
use crate::plan::outcome::{Outcome, Plan, untouchable};
use crate::plan::{Edition, File, Materials, rounded_down};
use crate::split::Item;
use crate::survey::Content;

/// What may change its format.
#[derive(Clone, Copy)]
pub(crate) struct Swaps {
    pub images: bool,
    pub sounds: bool,
}

impl Swaps {
    /// A browser's decoders go by content and not by name. A game's own would be given what it cannot read.
    pub fn safe_for(materials: &Materials) -> Result<Self> {
        let has_wasm = materials
            .assets
            .iter()
            .any(|asset| asset.is_script() && extension(&asset.path) == "wasm");
        Ok(Self {
            images: !has_wasm && !any_code_has(materials, &code(r"\bIHDR\b|\bJFIF\b"))?,
            sounds: !has_wasm
                && !any_code_has(materials, &code(r#"\bOggS\b|["']WAVE["']|\bLOOPSTART\b"#))?,
        })
    }
}

/// For each file, its form under the target if that is in another format.
pub(crate) fn smaller_forms(
    materials: &Materials,
    files: &[File],
    target: Option<Target>,
    swaps: Swaps,
) -> Result<Vec<Option<Outcome>>> {
    let plans = files.iter().map(|&file @ (asset, treatment)| {
        let plan = match (target.filter(|_| untouchable(file).is_none()), &asset.content) {
            (Some(target), Content::Image { .. }) if swaps.images => {
                let recipe =
                    PlainRecipe { quality: treatment.quality, formats: target.image_formats() };
                Plan::Encode(Encode::Plain(
                    Pixels::File(ImageInput::stored(asset, treatment)),
                    recipe,
                ))
            }
            (Some(target), Content::Sound(_)) if swaps.sounds && !treatment.lossless => {
                Plan::sound(file, target)
            }
            _ => Plan::NOTHING,
        };
        (file, plan)
    });
    let outcomes = materials.carry_out("Encoding for the loader", plans)?;
    Ok(outcomes.into_iter().map(|outcome| outcome.is_new.then_some(outcome)).collect())
}

/// Has an item hold `form` if that is smaller, and tells the row of the source at `position`.
pub(crate) fn offer(edition: &mut Edition, position: usize, item: &mut Item, form: &Outcome) {
    if form.blob.zipped_len >= item.blob.zipped_len {
        return;
    }
    (item.blob, item.format) = (form.blob.clone(), Format::of(&format!(".{}", form.extension)));
    let row = &mut edition.report.files[position];
    (row.bytes_after, row.zipped_after) = (form.blob.len, form.blob.zipped_len);
    row.reason = format!("The loader gives it to the game as {}. {}", form.extension, form.reason);
    row.score = form.image.as_ref().map(|image| rounded_down(image.score()));
    row.pictures.iter_mut().for_each(|[_, after]| *after = form.blob.clone());
}
