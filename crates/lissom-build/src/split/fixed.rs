//! The files that are not the loader's to serve: pages, scripts and a host's own.

use std::path::Path;

use lissom_disk::logical_path;
use lissom_format::trace::Trace;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Item, Layout};
use crate::edition::Edition;
use crate::error::Result;
use crate::paths::extension;
use crate::secrets;
use crate::store::{Blob, OutputFile};

/// Whether a file is a source map. A game's own maps may have that extension too.
pub(super) fn is_source_map(path: &str, blob: &Blob) -> Result<bool> {
    Ok(extension(path) == "map" && secrets::is_source_map(&blob.read()?))
}

/// Takes an edition's files. Returns those that no item replaces, with the source maps apart.
pub(super) fn take(
    edition: &mut Edition,
    items: &[Item],
) -> Result<(Vec<OutputFile>, Vec<OutputFile>)> {
    let replaced: FxHashSet<_> = items.iter().filter_map(|item| item.replaces.as_ref()).collect();
    let (mut fixed, mut source_maps) = (Vec::new(), Vec::new());
    let blobs: FxHashMap<_, _> = edition.files.iter().map(|it| (&*it.relative, &it.blob)).collect();
    for page in &mut edition.report.pages {
        page.picture = blobs.get(Path::new(&page.output)).map(|&blob| blob.clone());
    }
    for file in std::mem::take(&mut edition.files) {
        let path = logical_path(&file.relative);
        if !replaced.contains(&file.relative) {
            if is_source_map(&path, &file.blob)? { &mut source_maps } else { &mut fixed }
                .push(file);
        }
    }
    Ok((fixed, source_maps))
}

/// What each fixed file adds to the first package.
///
/// A package holds them all. A site's visitor fetches the pages and scripts that the trace names,
/// or perhaps any of them if it names none, as when the loader recorded it.
pub(super) fn burdens(
    fixed: &[OutputFile],
    layout: Layout,
    trace: &Trace,
    served: &FxHashSet<&str>,
) -> Vec<(String, u64)> {
    let weigh = |file: &OutputFile| {
        let path = logical_path(&file.relative);
        let bytes = layout.count_plain(&path, &file.blob);
        (path, bytes)
    };
    let mut burdens: Vec<_> = fixed.iter().map(weigh).collect();
    if layout == Layout::Site {
        burdens.retain(|(path, _)| !served.contains(path.as_str()));
        let used: FxHashSet<_> = trace.uses.iter().map(|used| &used.path).collect();
        if burdens.iter().any(|(path, _)| used.contains(path)) {
            burdens.retain(|(path, _)| used.contains(path));
        }
    }
    burdens
}
