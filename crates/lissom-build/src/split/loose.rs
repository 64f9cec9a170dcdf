//! A split for a mini-game engine that downloads and caches whole files by itself.

use std::path::Path;

use lissom_disk::logical_path;
use lissom_format::release::{
    CDN_FOLDER, Devices, Head, Index, PACKAGE_FOLDER, Packaged, Tier, object_path,
};

use super::{
    Layout, Options, Release, Shipment, cargo, check_for_clashes, fill, fixed, head_file, note,
    timeline,
};
use crate::edition::{Edition, HASHED_FOLDER};
use crate::error::Result;
use crate::store::OutputFile;
use crate::workshop::Workshop;

/// Content that is on the CDN and not in the package.
pub(crate) struct Moved {
    /// Its path in the CDN's folder.
    pub file: String,
    /// Where it was in the package.
    pub paths: Vec<String>,
    pub devices: Devices,
    pub is_traced: bool,
}

/// Where a file that is no item goes.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Home {
    MainPackage,
    Subpackage,
    Cdn,
}

/// Moves the items that miss the first package to the CDN as plain files. Returns them in order of need.
pub(crate) fn split_loose(
    edition: &mut Edition,
    Shipment { layout, items, reserved_bytes }: Shipment,
    home: impl Fn(&str) -> Home,
    options: &Options,
    workshop: &Workshop,
) -> Result<Vec<Moved>> {
    let limit = options.first_package_bytes;
    let (fixed, source_maps) = fixed::take(edition, &items)?;
    let mut cargo = cargo::load(items, workshop)?;
    cargo.iter_mut().for_each(|cargo| cargo.stored = cargo.plain.clone());
    let (trace, missing) = cargo::schedule(&mut cargo, &fixed, &options.traces);
    let mut burdens = fixed::burdens(&fixed, layout, &trace, &Default::default());
    burdens.retain(|(path, _)| home(path) == Home::MainPackage);
    burdens.push(("the scripts that Lissom adds".into(), reserved_bytes));
    let mut filled_bytes = fill::fill(&mut cargo, Layout::Minigame, &burdens, 0, limit)?;

    // Each file on the CDN costs a request, so the room that is left goes to the smallest.
    let mut rest: Vec<_> =
        cargo.iter_mut().filter(|cargo| cargo.tier == Tier::Background).collect();
    rest.sort_by_key(|cargo| cargo.plain.len);
    for cargo in rest {
        let bytes = cargo.plain.len * cargo.package_files(Packaged::AtPath).len() as u64;
        if filled_bytes + bytes <= limit {
            (cargo.tier, filled_bytes) = (Tier::Required, filled_bytes + bytes);
        }
    }

    let output = |folder: &str, path: &Path, blob| OutputFile {
        relative: Path::new(folder).join(path),
        blob,
        executable: false,
    };
    let (mut moved, mut listed) = (Vec::new(), Vec::new());
    for cargo in &cargo {
        let copies = cargo.package_files(Packaged::AtPath).into_iter();
        if cargo.tier == Tier::Required {
            edition
                .files
                .extend(copies.map(|(path, blob)| output(PACKAGE_FOLDER, path.as_ref(), blob)));
        } else {
            // The engine caches by address and never asks again, so the address must change with the content.
            let content = cargo.file.content;
            let file = format!("{HASHED_FOLDER}/{}", content.hash.file_name(cargo.file.format));
            edition.files.push(output(CDN_FOLDER, file.as_ref(), cargo.plain.clone()));
            listed.push((file.clone(), content.hash, content.bytes));
            let paths = copies.map(|(path, _)| path).collect();
            moved.push(Moved {
                file,
                paths,
                devices: cargo.devices,
                is_traced: cargo.rank.is_some(),
            });
        }
    }
    let index = Index::loose(listed);
    let (head, stored) = Head::new(&index);
    for (path, bytes) in [(object_path(head.index.hash, None), stored), head_file(&head)] {
        edition.files.push(output(CDN_FOLDER, path.as_ref(), workshop.cache.keep(&bytes)?));
    }
    for OutputFile { relative, blob, .. } in fixed {
        let folder =
            if home(&logical_path(&relative)) == Home::Cdn { CDN_FOLDER } else { PACKAGE_FOLDER };
        edition.files.push(output(folder, &relative, blob));
    }
    edition.files.extend(
        source_maps.into_iter().map(|file| output("source-maps", &file.relative, file.blob)),
    );

    let mut report = timeline::report(&cargo, &Release { head, index, trace }, options, layout);
    (report.first_package_bytes, report.missing, report.objects) =
        (filled_bytes, missing, moved.len() as u64);
    note(edition, report);
    check_for_clashes(&edition.files)?;
    Ok(moved)
}
