//! Each file in whatever form suits a target.

use super::atlases::{self, Purpose};
use super::embedded::Embedded;
use super::manifest::Assembly;
use super::outcome::{Outcome, Plan, untouchable};
use super::sheets::ScaledSheets;
use super::tiles::Tiles;
use super::{Edition, File, Materials, compiled};
use crate::Target;
use crate::error::Result;
use crate::job::{Encode, Pixels, PlainRecipe};
use crate::paths::is_code;
use crate::settings::Flavour;
use crate::survey::Content;

pub(super) fn make(
    materials: &Materials,
    files: &[File],
    target: Target,
    flavour: Flavour,
) -> Result<Edition> {
    let compiled = compiled::make(materials, files)?;
    let tiles = Tiles::cut(materials, files, &compiled)?;
    let embedded = Embedded::unpack(materials, files, &compiled)?;
    let mut treated = tiles.treat(materials, files);
    treated.extend(embedded.treat(files));
    let parts = treated.iter().map(|(asset, treatment)| (*asset, treatment));
    let files = &files.iter().copied().chain(parts).collect::<Vec<_>>();
    let mut replaced = tiles.sheets();
    replaced.retain(|&sheet| !files[sheet].1.keep_source && !keeps_path(files[sheet]));

    let purpose =
        Purpose { formats: target.image_formats(), astc: target.has_astc(), sheets: None };
    let packed =
        atlases::pack(materials, files.iter().copied().filter(|&file| !keeps_path(file)), purpose)?;
    let sheets = ScaledSheets::new(materials, files)?;
    let singles: Vec<_> = (files.iter().copied().enumerate())
        .filter(|(position, (asset, _))| !packed.holds(asset) && !replaced.contains(position))
        .collect();
    let (pixels, unscaled): (Vec<_>, Vec<_>) =
        singles.iter().map(|&(_, file)| sheets.pixels(files, file)).unzip();
    let plans = singles.iter().zip(pixels).flat_map(|(&(position, file), pixels)| {
        let is_done = sheets.outcome(position).is_some();
        let plans = if is_done { [Plan::NOTHING; 2] } else { plan(file, pixels, target) };
        plans.map(|plan| (file, plan))
    });
    let outcomes = materials.carry_out("Encoding", plans)?;

    let mut assembly = Assembly::new(target, flavour);
    for ((&(position, file), [plain, astc]), unscaled) in
        singles.iter().zip(outcomes.as_chunks().0).zip(unscaled)
    {
        if let Some(compiled) = compiled.get(&position) {
            let alone = compiled.is_new && !file.1.keep_source && !keeps_path(file);
            assembly.add_compiled(file.0, compiled, alone)?;
            if alone {
                continue;
            }
        }
        let plain = sheets.outcome(position).unwrap_or(plain).clone();
        let plain = plain
            .after(astc.excuse())
            .after(unscaled.as_ref())
            .after(packed.refused.get(file.0.path.as_str()));
        assembly.add(file, keeps_path(file), &plain, astc)?;
    }
    packed.pages.iter().try_for_each(|page| assembly.add_page(page))?;
    assembly.add_polygons(&materials.workshop, files)?;
    tiles.outline(&mut assembly.manifest);
    let mut edition = assembly.finish(materials.workshop.cache)?;
    for file in replaced.into_iter().map(|sheet| files[sheet]) {
        let mut nothing = Outcome::copy(file, "Left out, as a rule does not keep it.".into());
        (nothing.blob.len, nothing.blob.zipped_len) = (0, 0);
        edition.add_row(file.0, &nothing, String::new());
    }
    tiles.sum_up(files, &mut edition.report);
    embedded.sum_up(files, &mut edition.report);
    for (&(_, (asset, treatment)), [plain, _]) in singles.iter().zip(outcomes.as_chunks().0) {
        if treatment.lossless && plain.sound.is_some() && plain.is_new {
            edition.report.warnings.push(format!("{} is encoded again despite `lossless`, as {target} cannot play it. Give it as WAV or MP3.", asset.path));
        }
    }
    Ok(edition)
}

/// Whether something other than the game's loader asks for the file by its path.
pub(super) fn keeps_path((asset, treatment): File) -> bool {
    treatment.keep_path
        || asset.linked_from.is_some()
        || asset.pinned_by.is_some()
        || is_code(&asset.path)
}

/// The plans for a file and for its ASTC.
fn plan<'a>(
    file @ (asset, treatment): File<'a>,
    pixels: Pixels<'a>,
    target: Target,
) -> [Plan<'a>; 2] {
    if keeps_path(file) || untouchable(file).is_some() {
        return [Plan::drop_in(file), Plan::NOTHING];
    }
    match asset.content {
        Content::Image { .. } => {
            let recipe =
                PlainRecipe { quality: treatment.quality, formats: target.image_formats() };
            let astc = if target.has_astc() {
                Plan::astc(pixels.clone(), treatment)
            } else {
                Plan::NOTHING
            };
            [Plan::Encode(Encode::Plain(pixels, recipe)), astc]
        }
        Content::Sound(format)
            if !treatment.lossless || !target.audio_formats().contains(&format) =>
        {
            [Plan::sound(file, target), Plan::NOTHING]
        }
        _ => [Plan::drop_in(file), Plan::NOTHING],
    }
}
