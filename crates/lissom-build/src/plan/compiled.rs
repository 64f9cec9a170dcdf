//! Compiles the sources that the runtime reads in binary form.

use std::collections::BTreeMap;

use super::outcome::Outcome;
use super::{File, Materials};
use crate::error::Result;
use crate::job::{Compile, Surroundings};

/// What came of compiling each source, by its position among the assets.
pub(super) fn make(materials: &Materials, files: &[File]) -> Result<BTreeMap<usize, Outcome>> {
    let wanted: Vec<_> = (files.iter().enumerate())
        .filter(|(_, (_, treatment))| treatment.compile && !treatment.skip)
        .filter_map(|(position, (asset, _))| Some((position, *asset, asset.compiles_to.as_ref()?)))
        .collect();
    if wanted.is_empty() {
        return Ok(BTreeMap::new());
    }
    let among = &Surroundings::new(materials.assets);
    let jobs: Vec<_> = (wanted.iter())
        .map(|(_, asset, _)| Compile { path: &asset.path, source_bytes: asset.blob.len, among })
        .collect();
    let results = materials.workshop.run("Compiling", &jobs)?;
    let outcomes = wanted.into_iter().zip(results).map(|((position, _, kind), done)| {
        let copy = Outcome::copy(files[position], format!("Compiled as a {kind}."));
        let outcome = match done {
            Ok(((), blob)) => Outcome { blob, extension: "bin".into(), is_new: true, ..copy },
            Err(fault) => {
                let advice = fault.to_string().replace("`skip = true`", "`compile = false`");
                Outcome { warning: Some(format!("has no compiled {kind}, as it {advice}")), ..copy }
            }
        };
        (position, outcome)
    });
    Ok(outcomes.collect())
}
