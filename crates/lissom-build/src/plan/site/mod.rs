//! Gives an unchanged web game a loader: its own addresses, answered from packs and smaller formats.

mod forms;
mod page;
mod precompress;
mod tables;

use std::sync::LazyLock;

use lissom_format::release::{Devices, Format};
use regex::bytes::Regex;

pub(super) use self::forms::{Swaps, offer, smaller_forms};
pub(super) use self::precompress::precompress;
use super::{Edition, File, Materials, drop_in};
use crate::Target;
use crate::cocos::Recognised;
use crate::error::Result;
use crate::inject;
use crate::paths::extension;
use crate::paths::is_code;
use crate::settings::Loader;
use crate::split::{self, Item, Layout, Placing, Shipment};
use crate::survey::{Asset, Content};

/// The service worker's name. It lies beside the page, so that its scope is the game's folder.
const WORKER: &str = "lissom-worker.js";
/// What the page's script and its table may come to, compressed.
const SCRIPT_BYTES: u64 = 24_000;

static LOADS_THROUGH_LISSOM: LazyLock<Regex> =
    LazyLock::new(|| code(r#"lissom-manifest|lissom-release|["'/]lissom/|openStream"#));
static HAS_SCRIPT: LazyLock<Regex> = LazyLock::new(|| code(r"(?i)<script\b"));
static HAS_OWN_WORKER: LazyLock<Regex> =
    LazyLock::new(|| code(r"serviceWorker\s*\??\.\s*register\b"));

fn code(pattern: &str) -> Regex {
    Regex::new(pattern).expect("a valid pattern")
}

/// The page that takes the loader: `index.html`, or else the only page at the top.
pub(super) fn page<'a>(materials: &Materials<'a>) -> Option<&'a Asset> {
    let is_page = |asset: &&Asset| {
        !asset.path.contains('/') && matches!(extension(&asset.path).as_str(), "html" | "htm")
    };
    let pages: Vec<_> = materials.assets.iter().filter(is_page).collect();
    let index = pages.iter().find(|page| page.path == "index.html");
    index
        .or(pages.first().filter(|_| pages.len() == 1))
        .copied()
        .filter(|_| materials.settings.loader != Some(Loader::Own))
}

/// The page of a web game that knows nothing of Lissom.
pub(super) fn unaware_page<'a>(materials: &Materials<'a>) -> Result<Option<&'a Asset>> {
    let Some(page) = page(materials) else { return Ok(None) };
    let is_told = materials.settings.loader == Some(Loader::Inject);
    Ok((is_told || !any_code_has(materials, &LOADS_THROUGH_LISSOM)?).then_some(page))
}

/// Whether a target, which renames files, is being made of a game that asks for them by their old names.
pub(super) fn would_miss_its_files(materials: &Materials) -> Result<bool> {
    let Some(page) = unaware_page(materials)? else { return Ok(false) };
    let has_script =
        materials.assets.iter().any(Asset::is_script) || HAS_SCRIPT.is_match(&page.blob.read()?);
    Ok(has_script && matches!(materials.cocos, Recognised::Not))
}

fn any_code_has(materials: &Materials, pattern: &Regex) -> Result<bool> {
    let is_run = |asset: &&Asset| asset.is_script() || extension(&asset.path).starts_with("htm");
    for asset in materials.assets.iter().filter(is_run) {
        if pattern.is_match(&asset.blob.read()?) {
            return Ok(true);
        }
    }
    Ok(false)
}

/// Whether a script fetches the file. What the browser fetches by itself, the page's script cannot answer.
pub(super) fn can_serve((asset, treatment): File) -> bool {
    let is_streamed = matches!(
        extension(&asset.path).as_str(),
        "mp4" | "webm" | "ogv" | "mov" | "br" | "gz" | "unityweb"
    );
    !(is_code(&asset.path)
        || is_streamed
        || asset.content == Content::Font
        || asset.linked_from.is_some()
        || asset.pinned_by.is_some()
        || treatment.keep_path)
}

/// A drop-in build, and beside it all that the loader needs.
pub(super) fn make(
    materials: &Materials,
    files: &[File],
    page: &Asset,
    target: Option<Target>,
) -> Result<Edition> {
    let mut edition = drop_in::make(materials, files)?;
    if target.is_some() && !std::mem::take(&mut edition.report.notes).is_empty() {
        edition.report.notes.push("`scale` and `atlas` were not applied: they need a game that loads through the manifest.".into());
    }
    let positions: Vec<_> =
        (0..files.len()).filter(|&position| can_serve(files[position])).collect();
    let served: Vec<_> = positions.iter().map(|&position| files[position]).collect();
    let swaps = Swaps::safe_for(materials)?;
    if target.is_some() && !(swaps.images && swaps.sounds) {
        edition.report.notes.push(
            "The game's code may decode images or sounds by itself, so those keep their formats."
                .into(),
        );
    }
    let mut items = Vec::new();
    for (position, form) in
        positions.into_iter().zip(smaller_forms(materials, &served, target, swaps)?)
    {
        let path = files[position].0.path.clone();
        let mut item = Item {
            names: vec![path.clone()],
            blob: edition.files[position].blob.clone(),
            format: Format::of(&path),
            devices: Devices::All,
            stand_in: None,
            replaces: None,
            placing: Placing::AtPath,
            path,
        };
        form.inspect(|form| offer(&mut edition, position, &mut item, form));
        items.push(item);
    }
    deliver(&mut edition, page, items, &[], materials)?;
    if materials.settings.loader.is_none() {
        edition.report.warnings.extend(target.and_then(|target| no_package(page, target)));
    }
    Ok(edition)
}

/// The warning for a target that otherwise has a package. A game that knows nothing of Lissom would
/// not find its files in one.
fn no_package(page: &Asset, target: Target) -> Option<String> {
    let result = match target {
        Target::Web => return None,
        Target::Mobile => "This output is a website",
        Target::Minigame => "This output is a website, which no mini-game host can run",
    };
    Some(format!(
        "{result}. It has no package/ or cdn/, as the game has {} and no script that calls Lissom's loader. For those, have the game call the loader, and set `loader = \"own\"` in lissom.toml. If a website is what you want, set `loader = \"inject\"`.",
        page.path
    ))
}

/// Packs the items, and adds the page's script and the worker. `asks_with_cors` are scripts.
pub(super) fn deliver(
    edition: &mut Edition,
    page: &Asset,
    items: Vec<Item>,
    asks_with_cors: &[&str],
    materials: &Materials,
) -> Result<()> {
    if materials.workshop.shard.is_some() {
        return Ok(());
    }
    let (cache, originals) = (materials.workshop.cache, edition.files.len());
    let position = |edition: &Edition| {
        edition
            .files
            .iter()
            .position(|file| file.relative == page.relative)
            .expect("pages keep their paths")
    };
    let html = edition.files[position(edition)].blob.read()?;
    let treatment = materials.settings.treatment(page.names(), Default::default());
    let refusal = super::outcome::untouchable((page, &treatment))
        .map(|_| "it is skipped or pinned by a checksum");
    let place = match refusal.map_or_else(|| page::place_for_script(&html), Err) {
        Ok(place) => place,
        Err(why) => {
            edition.report.warnings.push(format!(
                "The trace was not applied: {} cannot take the loader, as {why}.",
                page.path
            ));
            edition.delivered = true;
            return precompress(edition, materials);
        }
    };
    let shipment = Shipment { layout: Layout::Site, items, reserved_bytes: SCRIPT_BYTES };
    let Some(options) = materials.split else { return Ok(()) };
    let release = split::split(edition, shipment, options, &materials.workshop)?;

    let has_own_worker = any_code_has(materials, &HAS_OWN_WORKER)?;
    if has_own_worker {
        edition
            .report
            .notes
            .push("The game registers a service worker of its own, so Lissom adds none.".into());
    }
    let site = tables::Site::new(&release, &edition.files[..originals], page, materials.assets);
    let worker = (materials.settings.worker != Some(false) && !has_own_worker)
        .then(|| site.worker_table())
        .transpose()?;
    let mark = worker.as_ref().map(|worker| worker.mark.as_str());
    let script =
        inject::PAGE.with(&site.page_table(mark, page::has_modules(&html), asks_with_cors));
    let html =
        [&html[..place], b"<script>", script.as_bytes(), b"</script>", &html[place..]].concat();

    let (blob, at) = (cache.keep(&html)?, position(edition));
    if let Some(row) = edition.report.files.iter_mut().find(|row| row.source == page.path) {
        (row.bytes_after, row.zipped_after) = (blob.len, blob.zipped_len);
        row.reason = "Lissom's loader is added to it.".into();
    }
    edition.files[at].blob = blob;
    if let Some(worker) = worker {
        edition.add_index(
            WORKER.as_ref(),
            &cache.keep(inject::WORKER.with(&worker).as_bytes())?,
            "the service worker",
        )?;
    }
    precompress(edition, materials)
}
