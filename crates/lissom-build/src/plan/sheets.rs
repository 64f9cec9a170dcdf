//! Scales the game's own sprite sheets, each together with all its pages or not at all.

use std::collections::BTreeMap;

use super::outcome::{Outcome, Plan, untouchable};
use super::targeted::keeps_path;
use super::{File, Materials};
use crate::error::Result;
use crate::job::{Encode, ImageInput, Pixels};

/// The new sheets, by their positions among the assets.
pub(super) struct ScaledSheets(BTreeMap<usize, Outcome>);

impl ScaledSheets {
    pub fn new(materials: &Materials, files: &[File]) -> Result<Self> {
        let wanted: Vec<_> = (0..files.len())
            .filter_map(|position| Some((position, job(files, position)?)))
            .collect();
        let positions: Vec<_> = wanted.iter().map(|(position, _)| *position).collect();
        let outcomes = materials.carry_out(
            "Scaling sheets",
            wanted.into_iter().map(|(position, job)| (files[position], Plan::Encode(job))),
        )?;
        Ok(Self(positions.into_iter().zip(outcomes).collect()))
    }

    /// What became of a sheet that was to be scaled.
    pub fn outcome(&self, position: usize) -> Option<&Outcome> {
        self.0.get(&position)
    }

    /// An image's pixels, and a sentence if it is a page that could not follow its `scale`.
    pub fn pixels<'a>(
        &self,
        files: &[File<'a>],
        (asset, treatment): File<'a>,
    ) -> (Pixels<'a>, Option<String>) {
        let Some(&(position, number)) = asset.page_of.first() else {
            return (Pixels::File(ImageInput::shown(asset, treatment, treatment.scale)), None);
        };
        let (input, sheet) = (ImageInput::shown(asset, treatment, 1.0), files[position].0);
        if self.outcome(position).is_some_and(|outcome| outcome.is_new) {
            return (Pixels::SheetPage { input, sheet, number, scale: treatment.scale }, None);
        }
        let note = (treatment.scale < 1.0)
            .then(|| format!("It is not scaled, as {} addresses it by the pixel.", sheet.path));
        (Pixels::File(input), note)
    }
}

fn job<'a>(files: &[File<'a>], position: usize) -> Option<Encode<'a>> {
    let is_free = |file: File| untouchable(file).is_none() && !keeps_path(file);
    let sheet = files[position].0;
    let (_, pages) =
        sheet.sheet.as_ref().filter(|(sheet, _)| sheet.scalable && is_free(files[position]))?;
    let pages: Vec<_> =
        pages.iter().map(|page| page.map(|page| files[page])).collect::<Option<_>>()?;
    let scale = pages.first()?.1.scale;
    let follows = |&page @ (asset, treatment): &File| {
        is_free(page) && asset.page_of.len() == 1 && treatment.scale == scale
    };
    let inputs = pages.iter().map(|(asset, treatment)| ImageInput::shown(asset, treatment, 1.0));
    (scale < 1.0 && pages.iter().all(follows)).then(|| Encode::Sheet {
        sheet,
        pages: inputs.collect(),
        scale,
    })
}
