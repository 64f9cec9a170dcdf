//! Gives each file its row in the report.

use std::path::PathBuf;

use lissom_disk::logical_path;

use super::outcome::Outcome;
use crate::edition::Edition;
use crate::error::Result;
use crate::report::{AstcReport, FileReport, Kind};
use crate::survey::{Asset, Content};

impl Edition {
    /// Adds an asset's result to the output and the report.
    pub(super) fn add(
        &mut self,
        asset: &Asset,
        outcome: &Outcome,
        relative: PathBuf,
    ) -> Result<&mut FileReport> {
        let output = logical_path(&relative);
        let is_new = self.place(relative, &outcome.blob, &asset.path, asset.executable)?;
        let row = self.add_row(asset, outcome, output);
        row.shares_output = !is_new;
        Ok(row)
    }

    pub(super) fn add_row(
        &mut self,
        asset: &Asset,
        outcome: &Outcome,
        output: String,
    ) -> &mut FileReport {
        self.report
            .warnings
            .extend(outcome.warning.as_ref().map(|warning| format!("{} {warning}", asset.path)));
        let first = self.firsts.entry(asset.blob.hash).or_insert_with(|| asset.path.clone());
        let image = outcome.image.as_ref();
        let [width, height] = image.map_or(asset.size(), |image| image.logical_size);
        let gpu_before = if outcome.warning.is_some() { 0 } else { 4 * asset.pixels() };
        self.report.files.push(FileReport {
            source: asset.path.clone(),
            name: asset.name.clone(),
            output,
            kind: match asset.content {
                Content::Image { .. } => Kind::Image,
                Content::Sound(_) => Kind::Audio,
                Content::Json => Kind::Json,
                Content::Font => Kind::Font,
                Content::Other if asset.is_script() => Kind::Script,
                Content::Impostor(_) | Content::Other => Kind::Other,
            },
            bytes_before: asset.blob.len,
            bytes_after: outcome.blob.len,
            zipped_before: asset.blob.zipped_len,
            zipped_after: outcome.blob.zipped_len,
            gpu_before,
            gpu_after: image.map_or(gpu_before, |image| image.gpu_bytes),
            score: image.map(|image| rounded_down(image.score())),
            reason: outcome.reason.clone(),
            duplicate_of: (*first != asset.path && asset.blob.len > 0).then(|| first.clone()),
            width: image.map(|_| width),
            height: image.map(|_| height),
            scale: image
                .filter(|image| image.size != image.logical_size)
                .map(|image| rounded_down(image.size[0] as f32 / width as f32)),
            pictures: image.map(|_| [asset.blob.clone(), outcome.blob.clone()]),
            ..FileReport::default()
        });
        self.report.files.last_mut().expect("just added")
    }
}

impl FileReport {
    pub(super) fn note_astc(&mut self, astc: &Outcome, output: String) {
        if let Some(image) = &astc.image
            && let Some((block, _)) = image.blocks
        {
            self.gpu_after = image.gpu_bytes;
            self.astc = Some(AstcReport {
                block,
                bytes: astc.blob.len,
                score: rounded_down(image.score()),
                output,
            });
        }
    }
}

/// To hundredths, and never more than was reached.
pub(super) fn rounded_down(value: f32) -> f32 {
    (value * 100.0).floor() / 100.0
}
