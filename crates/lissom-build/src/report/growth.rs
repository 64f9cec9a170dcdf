//! Reads reports back, and compares them.

use std::path::Path;

use lissom_disk::At;
use rustc_hash::FxHashMap;

use super::{FILE_NAME, FileReport, Report, VERSION};
use crate::error::{Error, Result};
use crate::folders::default_report;

/// A source whose output is larger than it was.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Growth {
    /// Its logical path.
    pub source: String,
    /// Whether the earlier report lacks it.
    pub is_new: bool,
    /// How much its download grew, with or without ASTC.
    pub download_bytes: u64,
    /// How much its texture grew.
    pub gpu_bytes: u64,
}

impl Report {
    /// Reads `report.json` by its path, its folder's, or that of the output which it lies beside.
    pub fn load(path: &Path) -> Result<Self> {
        let beside = dunce::canonicalize(path)
            .map(|out| default_report(&out).join(FILE_NAME))
            .at("read", path)?;
        let Some(file) =
            [beside, path.join(FILE_NAME), path.to_owned()].into_iter().find(|file| file.is_file())
        else {
            return Err(Error::Folders(format!(
                "{} has no {FILE_NAME}. Name a report's folder; a build of several targets has one for each.",
                path.display()
            )));
        };
        let fault = |fault: String| Error::Settings(format!("{} {fault}", file.display()));
        let bytes = std::fs::read(&file).at("read", &file)?;
        let json: serde_json::Value =
            serde_json::from_str(&encoding_rs::UTF_8.decode(&bytes).0).unwrap_or_default();
        if json["version"].as_u64() > Some(VERSION.into()) {
            return Err(fault("was written by a later Lissom. Upgrade Lissom.".into()));
        }
        serde_json::from_value(json).map_err(|error| {
            fault(format!("is not a Lissom report ({error}). Build again to get one."))
        })
    }

    /// What grew since an earlier report, the largest download first.
    pub fn growth_since(&self, earlier: &Report) -> Vec<Growth> {
        let sizes = |file: &FileReport| {
            [
                file.bytes_after,
                file.astc.as_ref().map_or(file.bytes_after, |astc| astc.bytes),
                file.gpu_after,
            ]
        };
        // A hash in a file's path changes with its content, and an asset's name does not.
        let known_as = |file| [FileReport::label(file), &file.source].map(|key| (key, sizes(file)));
        let before: FxHashMap<_, _> = earlier.files.iter().flat_map(known_as).collect();
        let growth = |file: &FileReport| {
            let (was, is) =
                (before.get(file.source.as_str()).or(before.get(file.label())), sizes(file));
            let [plain, astc, gpu_bytes] =
                std::array::from_fn(|size| is[size].saturating_sub(was.map_or(0, |was| was[size])));
            Growth {
                source: file.label().to_owned(),
                is_new: was.is_none(),
                download_bytes: plain.max(astc),
                gpu_bytes,
            }
        };
        let mut grown: Vec<_> = self
            .files
            .iter()
            .map(growth)
            .filter(|growth| growth.download_bytes + growth.gpu_bytes > 0)
            .collect();
        grown.sort_by_key(|growth| std::cmp::Reverse((growth.download_bytes, growth.gpu_bytes)));
        grown
    }
}
