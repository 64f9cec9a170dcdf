//! Each image as an ASTC file of the same name, for engines that load those themselves.

use lissom_disk::logical_path;

use super::outcome::{Plan, untouchable};
use super::{Edition, File, Materials};
use crate::error::Result;
use crate::job::{ImageInput, Pixels};

pub(super) fn make(materials: &Materials, files: &[File]) -> Result<Edition> {
    let files: Vec<_> = files.iter().copied().filter(|(asset, _)| asset.may_be_image()).collect();
    let textures =
        materials.carry_out("Encoding ASTC", files.iter().map(|&file| (file, plan(file))))?;
    let rest = files
        .iter()
        .zip(&textures)
        .filter(|(_, texture)| !texture.is_new)
        .map(|(&file, _)| (file, Plan::drop_in(file)));
    let mut ordinary = materials.carry_out("Encoding", rest)?.into_iter();

    let mut edition = Edition::default();
    for ((asset, _), texture) in files.iter().zip(&textures) {
        if texture.is_new {
            let relative = asset.relative.with_extension(&texture.extension);
            let output = logical_path(&relative);
            edition.add(asset, texture, relative)?.note_astc(texture, output);
        } else {
            let outcome = ordinary.next().expect("one for each image without a texture");
            edition.add(asset, &outcome.after(texture.excuse()), asset.relative.clone())?;
        }
    }
    if files.iter().any(|(_, treatment)| treatment.scale < 1.0) {
        edition.report.notes.push(
            "`scale` was not applied: with no manifest, nothing would keep the logical size."
                .into(),
        );
    }
    Ok(edition)
}

fn plan(file @ (asset, treatment): File) -> Plan {
    if asset.is_image() && untouchable(file).is_none() {
        Plan::astc(Pixels::File(ImageInput::shown(asset, treatment, 1.0)), treatment)
    } else {
        Plan::NOTHING
    }
}
