//! Items as the release holds them: each content once, deflated where that helps, in trace order.

use bytesize::ByteSize;
use lissom_disk::logical_path;
use lissom_format::release::{Content, Devices, File, MAX_FILE_BYTES, Packaged, Tier};
use lissom_format::trace::Trace;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;

use super::{Item, Placing};
use crate::error::{Error, Result};
use crate::store::{Blob, OutputFile};
use crate::workshop::{Effort, Failure, Job, Workshop};
use crate::zip::deflate;

/// One content, under all of its paths.
pub(super) struct Cargo {
    pub file: File,
    /// All that a trace may call it. The first is the same from one release to the next.
    pub names: Vec<String>,
    pub plain: Blob,
    /// As a pack holds it.
    pub stored: Blob,
    pub devices: Devices,
    pub is_at_path: bool,
    pub is_first: bool,
    pub is_pinned: bool,
    /// The position of its first use in the trace.
    pub rank: Option<usize>,
    pub tier: Tier,
}

impl Cargo {
    /// What a package would hold for it.
    pub fn package_files(&self, packaged: Packaged) -> Vec<(String, Blob)> {
        let file = File { packaged, ..self.file.clone() };
        let blob = if packaged == Packaged::Deflated { &self.stored } else { &self.plain };
        let aliases = file.aliases.iter().filter(|_| packaged == Packaged::AtPath).cloned();
        file.package_path().into_iter().chain(aliases).map(|path| (path, blob.clone())).collect()
    }
}

/// Merges items with the same content, and deflates what gains by it.
pub(super) fn load(items: Vec<Item>, workshop: &Workshop) -> Result<Vec<Cargo>> {
    let (mut cargo, mut positions) = (Vec::<Cargo>::new(), FxHashMap::default());
    for item in items {
        let position = *positions.entry(item.blob.hash).or_insert(cargo.len());
        if position == cargo.len() {
            cargo.push(first_of_its_content(&item)?);
        }
        let known = &mut cargo[position];
        if known.file.path != item.path {
            known.file.aliases.push(item.path.clone());
        }
        if known.devices != item.devices {
            known.devices = Devices::All;
        }
        known.file.stand_in = known.file.stand_in.and(item.stand_in);
        known.is_at_path |= matches!(item.placing, Placing::AtPath | Placing::Pinned);
        known.is_first |= item.placing == Placing::First;
        known.is_pinned |= item.placing == Placing::Pinned;
        known.names.extend(item.names.into_iter().chain([item.path]));
    }

    // Inflating costs a phone time, so it has to save a twentieth.
    let gains = |blob: &Blob| blob.zipped_len + blob.len / 20 + 8 < blob.len;
    let compressible: Vec<_> = cargo.iter_mut().filter(|cargo| gains(&cargo.plain)).collect();
    let jobs: Vec<_> = compressible.iter().map(|cargo| Deflate::of(&cargo.plain)).collect();
    for (cargo, done) in compressible.into_iter().zip(workshop.run("Compressing", &jobs)?) {
        if let Ok(((), deflated)) = done {
            cargo.file.content.deflated_bytes = Some(deflated.len as u32);
            cargo.stored = deflated;
        }
    }
    Ok(cargo)
}

fn first_of_its_content(
    Item { path, blob, format, devices, stand_in, .. }: &Item,
) -> Result<Cargo> {
    if blob.len > MAX_FILE_BYTES.into() {
        return Err(Error::Settings(format!(
            "{path} is over {}, the most that the loader takes in one file. Divide it, or leave it out with `include = false`.",
            ByteSize(MAX_FILE_BYTES.into()).display().iec()
        )));
    }
    let content = Content { hash: blob.hash.into(), bytes: blob.len as u32, deflated_bytes: None };
    Ok(Cargo {
        file: File { format: *format, stand_in: *stand_in, ..File::new(path.clone(), content) },
        names: Vec::new(),
        plain: blob.clone(),
        stored: blob.clone(),
        devices: *devices,
        is_at_path: false,
        is_first: false,
        is_pinned: false,
        rank: None,
        tier: Tier::Background,
    })
}

/// Puts cargo in the order of first use, and the rest by name. Returns the merged trace, and the
/// lines that name nothing.
pub(super) fn schedule(
    cargo: &mut [Cargo],
    fixed: &[OutputFile],
    traces: &[Trace],
) -> (Trace, Vec<String>) {
    let fixed: Vec<_> = fixed.iter().map(|file| logical_path(&file.relative)).collect();
    let names = || cargo.iter().flat_map(|cargo| &cargo.names).chain(&fixed).map(String::as_str);
    let (resolved, missing): (Vec<_>, Vec<_>) =
        traces.iter().map(|trace| trace.resolve(names())).unzip();
    let (trace, mut missing, mut seen) =
        (Trace::merge(&resolved), missing.concat(), FxHashSet::default());
    missing.retain(|line| seen.insert(line.clone()));

    let mut clock_ms = 0;
    let uses = trace.uses.iter().enumerate().map(|(rank, used)| {
        clock_ms = clock_ms.max(used.at_ms.unwrap_or(0));
        (&used.path, (rank, clock_ms))
    });
    let uses: FxHashMap<_, _> = uses.collect();
    for cargo in cargo.iter_mut() {
        let first = cargo.names.iter().filter_map(|name| uses.get(name)).min();
        let first = if cargo.is_first { Some(&(0, 0)) } else { first };
        (cargo.rank, cargo.file.due_ms) = first.map_or((None, 0), |&(rank, ms)| (Some(rank), ms));
    }
    cargo.sort_by(|a, b| {
        let place = |cargo: &Cargo| (!cargo.is_first, cargo.rank.unwrap_or(usize::MAX));
        place(a).cmp(&place(b)).then_with(|| a.names.cmp(&b.names))
    });
    (trace, missing)
}

#[derive(Serialize)]
struct Deflate {
    hash: blake3::Hash,
    #[serde(skip)]
    blob: Blob,
}

impl Deflate {
    fn of(blob: &Blob) -> Self {
        Self { hash: blob.hash, blob: blob.clone() }
    }
}

impl Job for Deflate {
    type Record = ();

    fn run(&self) -> Result<((), Vec<u8>), Failure> {
        // The first level with near-optimal parsing.
        Ok(((), deflate(&self.blob.read()?, 10)))
    }

    fn effort(&self) -> Effort {
        Effort { micros: self.blob.len / 8, memory_bytes: 2 * self.blob.len }
    }
}
