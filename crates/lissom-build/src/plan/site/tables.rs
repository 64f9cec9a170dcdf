//! The tables that the page's script and the worker follow. `inject/inject.d.ts` has their shapes.

use std::collections::BTreeMap;

use data_encoding::BASE64;
use lissom_disk::logical_path;
use lissom_format::release::{Home, Parcel, Tier, object_path};
use rustc_hash::FxHashSet;
use serde::Serialize;
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use super::WORKER;
use crate::cocos::stable;
use crate::error::Result;
use crate::inject;
use crate::paths::extension;
use crate::split::Release;
use crate::store::{Blob, OutputFile};
use crate::survey::Asset;

/// The page lists packs until they hold this many paths, so that it stays small. The worker has the rest.
const MAX_PAGE_PATHS: usize = 1000;
/// The same for their bytes, which the page holds in memory.
const MAX_PAGE_BYTES: u64 = 32_000_000;
/// What a game asks for after a pause of this length is not what it needs to start.
const PAUSE_MS: u32 = 1500;
/// So much may travel beside the page's scripts in any case, as Brotli saves about that.
const SLIGHT_BYTES: u64 = 48_000;

pub(super) struct Site<'a> {
    release: &'a Release,
    page: &'a Asset,
    /// The files that no pack holds.
    loose: BTreeMap<String, &'a Blob>,
    /// The files that a page or style sheet names, and that the browser so finds by itself.
    linked: FxHashSet<String>,
}

#[derive(Serialize)]
pub(super) struct WorkerTable {
    /// Stands in the page, and so tells the worker whether a page is of its own release.
    pub mark: String,
    page: String,
    packs: Vec<Value>,
    /// The SHA-256 of each file that no pack holds.
    digests: BTreeMap<String, String>,
    /// What must be stored before the worker takes over.
    needed: Vec<String>,
}

impl<'a> Site<'a> {
    pub fn new(
        release: &'a Release,
        files: &'a [OutputFile],
        page: &'a Asset,
        assets: &[Asset],
    ) -> Self {
        let packed: FxHashSet<_> = release
            .index
            .files()
            .flat_map(|file| file.aliases.iter().chain([&file.path]))
            .collect();
        let loose = files.iter().map(|file| (logical_path(&file.relative), &file.blob));
        let loose =
            loose.filter(|(path, _)| !packed.contains(path) && extension(path) != "map").collect();
        let linked =
            assets.iter().filter(|asset| asset.linked_from.is_some() || asset.pinned_by.is_some());
        Self { release, page, loose, linked: linked.map(|asset| stable(&asset.path)).collect() }
    }

    fn traced_packs(&self) -> impl Iterator<Item = &Parcel> {
        self.release.index.parcels.iter().filter(|parcel| parcel.tier != Tier::Background)
    }

    /// The steps of prefetching, in the order of first use.
    pub fn page_table(
        &self,
        mark: Option<&str>,
        has_modules: bool,
        asks_with_cors: &[&str],
    ) -> Value {
        let (mut clock_ms, mut opening_ms, mut steps) = (0, None, Vec::new());
        for used in &self.release.trace.uses {
            let at_ms = clock_ms.max(used.at_ms.unwrap_or(0));
            opening_ms = opening_ms.or((at_ms - clock_ms >= PAUSE_MS).then_some(clock_ms));
            clock_ms = at_ms;
            let Some(blob) = self.loose.get(&used.path) else { continue };
            let is_linked = self.linked.contains(&stable(&used.path));
            let (kind, cors) = match extension(&used.path).as_str() {
                "ttf" | "otf" | "woff" | "woff2" => ("font", true),
                "json" | "wasm" => ("fetch", true),
                "js" | "mjs" if !is_linked && has_modules => ("module", true),
                "js" if !is_linked => ("script", asks_with_cors.contains(&used.path.as_str())),
                _ => continue,
            };
            steps.push((
                at_ms,
                blob.zipped_len,
                json!({ "path": used.path, "as": kind, "cors": cors }),
            ));
        }
        let (mut paths, mut held_bytes) = (0, 0);
        for parcel in self.traced_packs() {
            held_bytes +=
                parcel.files.iter().map(|file| u64::from(file.content.bytes)).sum::<u64>();
            if paths < MAX_PAGE_PATHS && held_bytes <= MAX_PAGE_BYTES {
                paths += parcel.files.iter().map(|file| 1 + file.aliases.len()).sum::<usize>();
                let bytes =
                    parcel.files.iter().map(|file| u64::from(file.content.stored_bytes())).sum();
                steps.push((parcel.files[0].due_ms, bytes, pack(parcel)));
            }
        }
        steps.sort_by_key(|(at_ms, ..)| *at_ms);
        let (mut bytes, mut packs, mut preloads) = (0, Vec::new(), Vec::new());
        for (at_ms, own_bytes, mut step) in steps {
            bytes += own_bytes;
            step["opening"] =
                (opening_ms.is_none_or(|last_ms| at_ms <= last_ms) || bytes <= SLIGHT_BYTES).into();
            if step["as"].is_null() { &mut packs } else { &mut preloads }.push(step);
        }
        json!({ "packs": packs, "preloads": preloads, "worker": mark.map(|_| WORKER), "mark": mark })
    }

    pub fn worker_table(&self) -> Result<WorkerTable> {
        let digest = |(path, blob): (&String, &&Blob)| {
            Ok((path.clone(), BASE64.encode(&Sha256::digest(blob.read()?))))
        };
        let mut digests: BTreeMap<_, _> = self.loose.iter().map(digest).collect::<Result<_>>()?;
        let packs: Vec<_> = self.release.index.parcels.iter().map(pack).collect();
        let identity = blake3::hash(json!([digests, packs]).to_string().as_bytes());
        digests.remove(&self.page.path);
        // A typed trace may leave out the scripts, which the page then reports to the worker.
        let traced = self
            .release
            .trace
            .uses
            .iter()
            .map(|used| &used.path)
            .filter(|path| digests.contains_key(*path));
        let needed = traced.cloned().chain(self.traced_packs().map(object)).collect();
        Ok(WorkerTable {
            mark: format!("lissom-site-{}", &identity.to_hex()[..16]),
            page: self.page.path.clone(),
            packs,
            digests,
            needed,
        })
    }
}

fn object(parcel: &Parcel) -> String {
    match parcel.home {
        Home::Object(hash) => object_path(hash, None),
        Home::Loose => unreachable!("a site's parcels are packed"),
    }
}

fn pack(parcel: &Parcel) -> Value {
    let files = parcel.files.iter().map(|file| {
        let media_type = match file.format.as_str() {
            "opus" => "audio/ogg;codecs=opus",
            other => mime_guess::from_ext(other).first_raw().unwrap_or("application/octet-stream"),
        };
        let paths: Vec<_> = [&file.path].into_iter().chain(&file.aliases).collect();
        json!([
            paths,
            file.content.stored_bytes(),
            media_type,
            u8::from(file.content.deflated_bytes.is_some())
        ])
    });
    json!({ "path": object(parcel), "devices": inject::devices(parcel.devices), "files": Vec::from_iter(files) })
}
