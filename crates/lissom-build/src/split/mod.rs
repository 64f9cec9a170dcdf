//! Divides an edition into a first package and the rest, and writes the release that finds both.
//!
//! An engine's adapter calls [`split`] with items of its own. Other editions get [`Shipment::of`].

mod cargo;
mod fill;
mod fixed;
mod items;
mod loose;
pub(crate) mod packs;
mod timeline;

use std::path::{Path, PathBuf};

use lissom_disk::{At, list};
use lissom_format::release::{
    CDN_FOLDER, Devices, Format, HEAD_PATH, Hash, Head, Index, PACKAGE_FOLDER, Packaged,
    object_path,
};
use lissom_format::trace::Trace;

use self::cargo::Cargo;
pub(crate) use self::loose::{Home, Moved, split_loose};
use crate::edition::Edition;
use crate::error::{Error, Result};
use crate::report::Delivery;
use crate::store::{Blob, OutputFile};
use crate::workshop::Workshop;

/// WeChat's and Douyin's limit, and the first package's size unless another is given.
pub const DEFAULT_FIRST_PACKAGE_BYTES: u64 = 4_000_000;
/// The bandwidth that stalls are predicted for unless another is given: 10 Mbit/s.
pub const DEFAULT_BYTES_PER_SECOND: u64 = 1_250_000;

/// How to split a game.
#[derive(Clone, Debug)]
pub struct Options {
    /// What playthroughs used. They are merged.
    pub traces: Vec<Trace>,
    /// The most that the first package may hold, as its host counts.
    pub first_package_bytes: u64,
    /// The bandwidth that the report predicts stalls for.
    pub bytes_per_second: u64,
}

impl Options {
    /// The default options, with traces from files.
    pub fn load(traces: &[PathBuf]) -> Result<Self> {
        let load = |path: &PathBuf| {
            Trace::parse(&std::fs::read(path).at("read", path)?)
                .map_err(|fault| Error::Settings(format!("{}: {fault}", path.display())))
        };
        Ok(Self {
            traces: traces.iter().map(load).collect::<Result<_>>()?,
            first_package_bytes: DEFAULT_FIRST_PACKAGE_BYTES,
            bytes_per_second: DEFAULT_BYTES_PER_SECOND,
        })
    }
}

/// Where the first package lives, which decides the output's folders and what counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Layout {
    /// On a web server, in one folder with the rest. What one device downloads counts.
    Site,
    /// In a zipped app.
    App,
    /// In a mini-game's package, whose bytes count as they are.
    Minigame,
}

/// What to split.
pub(crate) struct Shipment {
    pub layout: Layout,
    /// What the loader is to serve. The edition's files that no item replaces stay as they are.
    pub items: Vec<Item>,
    /// Room to leave in the first package for files that are added afterwards.
    pub reserved_bytes: u64,
}

/// A file that the loader is to serve.
#[derive(Clone)]
pub(crate) struct Item {
    /// What a game asks for it by.
    pub path: String,
    /// What else a trace may call it. The first decides where packs end, so it must not change
    /// with the content.
    pub names: Vec<String>,
    pub blob: Blob,
    pub format: Format,
    pub devices: Devices,
    /// Content that a game can use instead. This is then left out of a package.
    pub stand_in: Option<Hash>,
    /// The edition's file that is no longer needed.
    pub replaces: Option<PathBuf>,
    pub placing: Placing,
}

/// How an item may lie in a package.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Placing {
    /// Under its hash, and deflated if that helps.
    Anywhere,
    /// The same, and in the first package whatever the trace says.
    First,
    /// As it is and at its path, where an engine finds it without the loader.
    AtPath,
    /// The same, and in the package whatever the trace says.
    Pinned,
}

/// What a split wrote.
pub(crate) struct Release {
    pub head: Head,
    pub index: Index,
    /// The traces, merged and in the spelling of the items and files.
    pub trace: Trace,
}

/// Splits an edition in place.
pub(crate) fn split(
    edition: &mut Edition,
    shipment: Shipment,
    options: &Options,
    workshop: &Workshop,
) -> Result<Release> {
    let Shipment { layout, items, reserved_bytes } = shipment;
    let limit = options.first_package_bytes;

    let (fixed, source_maps) = fixed::take(edition, &items)?;
    let mut cargo = cargo::load(items, workshop)?;
    let (trace, missing) = cargo::schedule(&mut cargo, &fixed, &options.traces);
    let served = cargo.iter().flat_map(|cargo| &cargo.names).map(String::as_str).collect();
    let mut burdens = fixed::burdens(&fixed, layout, &trace, &served);
    burdens.push(("the scripts that Lissom adds".into(), reserved_bytes));

    // The index is in the first package too, and its size depends a little on what else is.
    let mut index_bytes = packs::index_bytes(&cargo);
    let (release, objects, first_package_bytes) = loop {
        let filled_bytes = fill::fill(&mut cargo, layout, &burdens, index_bytes, limit)?;
        let (index, mut objects) = packs::pack(&cargo, workshop)?;
        let (head, stored) = Head::new(&index);
        let own = [(object_path(head.index.hash, None), stored), head_file(&head)];
        let own_bytes = own.iter().map(|(path, bytes)| layout.count(path, bytes.len() as u64));
        let own_bytes: u64 = own_bytes.sum();
        if filled_bytes + own_bytes <= limit {
            for (path, bytes) in own {
                objects.push((path, workshop.cache.keep(&bytes)?));
            }
            break (Release { head, index, trace }, objects, filled_bytes + own_bytes);
        }
        index_bytes = own_bytes.max(index_bytes + 1);
    };

    let mut report = timeline::report(&cargo, &release, options, layout);
    (report.first_package_bytes, report.missing) = (first_package_bytes, missing);
    note(edition, report);
    edition.files = lay_out(layout, fixed, source_maps, &cargo, &objects);
    check_for_clashes(&edition.files)?;
    Ok(release)
}

fn note(edition: &mut Edition, report: Delivery) {
    if !report.missing.is_empty() {
        edition.report.warnings.push(format!(
            "The trace names what the game does not have:{}\nRecord it again, or remove those lines.",
            list(report.missing.iter())
        ));
    }
    edition.report.delivery = Some(report);
    edition.delivered = true;
}

fn head_file(head: &Head) -> (String, Vec<u8>) {
    (HEAD_PATH.into(), head.to_bytes(None))
}

/// The output's files. The last two `objects` are the index and the head.
fn lay_out(
    layout: Layout,
    fixed: Vec<OutputFile>,
    source_maps: Vec<OutputFile>,
    cargo: &[Cargo],
    objects: &[(String, Blob)],
) -> Vec<OutputFile> {
    let file = |(path, blob): (String, Blob)| OutputFile {
        relative: path.into(),
        blob,
        executable: false,
    };
    let stored = objects.iter().cloned().map(file);
    if layout == Layout::Site {
        return fixed.into_iter().chain(source_maps).chain(stored).collect();
    }
    let inside = |folder: &'static str| {
        move |file: OutputFile| OutputFile {
            relative: Path::new(folder).join(&file.relative),
            ..file
        }
    };
    let packaged = cargo.iter().filter(|cargo| cargo.file.packaged != Packaged::No);
    let packaged = packaged.flat_map(|cargo| cargo.package_files(cargo.file.packaged));
    let own = objects[objects.len() - 2..].iter().cloned();
    let package = fixed.into_iter().chain(packaged.chain(own).map(file));
    (package.map(inside(PACKAGE_FOLDER)))
        .chain(stored.map(inside(CDN_FOLDER)))
        .chain(source_maps.into_iter().map(inside("source-maps")))
        .collect()
}

fn check_for_clashes(files: &[OutputFile]) -> Result<()> {
    let mut seen = rustc_hash::FxHashSet::default();
    files.iter().find(|file| !seen.insert(&file.relative)).map_or(Ok(()), |file| {
        Err(Error::Settings(format!(
            "The split would write {} twice. If the game's folder is a split output, build from its source instead.",
            file.relative.display()
        )))
    })
}
