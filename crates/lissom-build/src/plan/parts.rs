//! Images that are parts of other files: the tiles of a sheet, and the images in a model.
//!
//! A part is encoded like any file, but has no row of its own in the report.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::File;
use crate::report::{FileReport, Report};
use crate::store::Blob;
use crate::survey::{Asset, Content};

pub(super) struct Part {
    pub asset: Asset,
    /// The position among the files of the one that it is a part of.
    pub whole: usize,
}

impl Part {
    pub fn new(files: &[File], whole: usize, name: String, content: Content, blob: Blob) -> Self {
        let asset = Asset {
            name: None,
            path: name,
            relative: files[whole].0.relative.clone(),
            blob,
            executable: false,
            content,
            sheet: None,
            compiles_to: None,
            page_of: Vec::new(),
            pinned_by: None,
            linked_from: None,
            data: files[whole].0.data,
            premultiplied: files[whole].0.premultiplied,
        };
        Self { asset, whole }
    }
}

/// Counts each part's row with its whole's. `sentence` says so, of a number of parts.
pub(super) fn sum_up<'a>(
    parts: impl Iterator<Item = &'a Part>,
    files: &[File],
    report: &mut Report,
    sentence: impl Fn(usize) -> String,
) {
    let wholes: FxHashMap<_, _> =
        parts.map(|part| (&part.asset.path, &files[part.whole].0.path)).collect();
    let mut rows = BTreeMap::<_, Vec<FileReport>>::new();
    for row in report.files.extract_if(.., |row| wholes.contains_key(&row.source)) {
        rows.entry(wholes[&row.source]).or_default().push(row);
    }
    report.suggestions.retain(|suggestion| !wholes.contains_key(&suggestion.path));
    for whole in &mut report.files {
        let Some(parts) = rows.get(&whole.source) else { continue };
        if whole.output.is_empty() {
            (whole.output, whole.gpu_after) = (parts[0].output.clone(), 0);
        }
        if std::mem::take(&mut whole.shares_output) {
            (whole.bytes_after, whole.zipped_after, whole.gpu_after) = (0, 0, 0);
        }
        for part in parts.iter().filter(|part| !part.shares_output) {
            whole.bytes_after += part.bytes_after;
            whole.zipped_after += part.zipped_after;
            whole.gpu_after += part.gpu_after;
        }
        whole.score =
            parts.iter().filter_map(|part| part.score).chain(whole.score).reduce(f32::min);
        whole.reason = format!("{} {}", whole.reason, sentence(parts.len()));
    }
}
