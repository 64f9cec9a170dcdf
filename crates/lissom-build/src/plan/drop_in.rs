//! The same paths, formats and pixel sizes, in fewer bytes.

use super::outcome::Plan;
use super::{Edition, File, Materials};
use crate::error::Result;

pub(super) fn make(materials: &Materials, files: &[File]) -> Result<Edition> {
    let outcomes =
        materials.carry_out("Encoding", files.iter().map(|&file| (file, Plan::drop_in(file))))?;
    let mut edition = Edition::default();
    for ((asset, _), outcome) in files.iter().zip(&outcomes) {
        edition.add(asset, outcome, asset.relative.clone())?;
    }
    if files.iter().any(|(asset, treatment)| {
        asset.is_image() && (treatment.scale < 1.0 || treatment.atlas.is_some())
    }) {
        edition.report.notes.push("`scale` and `atlas` were not applied: a drop-in build keeps every path and pixel size. They need --target.".into());
    }
    Ok(edition)
}
