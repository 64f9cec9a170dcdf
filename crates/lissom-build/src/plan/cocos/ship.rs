//! What a trace does for a Cocos build: packs on the web, and a CDN for a mini-game.

use std::sync::LazyLock;

use bytesize::ByteSize;
use lissom_format::release::{Devices, Format, PACKAGE_FOLDER};
use lissom_format::trace::Trace;
use regex::Regex;
use rustc_hash::FxHashMap;
use serde_json::json;

use super::limits::Folders;
use super::{Draft, Rewrite, Stop};
use crate::cocos::{Host, stable};
use crate::error::{Error, Result};
use crate::paths::extension;
use crate::paths::is_code;
use crate::plan::{Edition, Materials, site};
use crate::split::{self, Home, Item, Layout, Placing, Shipment};
use crate::survey::{Content, pattern};
use crate::{Target, inject};

/// The first of these that a build has is loaded before any asset.
const FIRST_BUNDLES: [&[&str]; 2] = [&["internal"], &["resources", "main", "start-scene"]];

static PART: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"([^/]+/(?:import|native))/[^/]{2}/([^./]+)"));

/// Adds the script that stands between the engine's downloader and ours.
pub(super) fn install_downloader(rewrite: &mut Rewrite) -> Result<(), Stop> {
    let build = rewrite.build;
    let script = match build.engine.host {
        _ if rewrite.materials.split.is_none() => return Ok(()),
        Host::Browser if site::page(rewrite.materials).is_some() => inject::COCOS_PACKS,
        Host::WeChat | Host::OtherMiniGame => inject::COCOS_CDN,
        Host::Browser | Host::Native => return Ok(()),
    };
    let scripts_of = |names: &[&str]| {
        let bundles = build.bundles.iter().filter(|bundle| names.contains(&bundle.name.as_str()));
        Some(Vec::from_iter(bundles.filter_map(|bundle| bundle.script)))
            .filter(|all| !all.is_empty())
    };
    let Some(positions) = FIRST_BUNDLES.into_iter().find_map(scripts_of) else {
        return Err(Stop::Blocked(
            "it has no built-in bundle whose script could start Lissom's loader".into(),
        ));
    };
    positions.into_iter().try_for_each(|position| rewrite.append(position, &script.with(&())))
}

pub(super) fn deliver(rewrite: &Rewrite, edition: &mut Edition, target: Target) -> Result<()> {
    let (materials, host) = (rewrite.materials, rewrite.build.engine.host);
    if materials.workshop.shard.is_some() {
        return Ok(());
    }
    let Some(options) = materials.split else {
        return if host == Host::Browser { site::precompress(edition, materials) } else { Ok(()) };
    };
    let traces = options.traces.iter().map(|trace| translate(trace, rewrite)).collect();
    let options = split::Options { traces, ..options.clone() };
    let materials = &Materials { split: Some(&options), ..*materials };
    edition.delivered = true;
    match (host, site::page(materials)) {
        (Host::WeChat | Host::OtherMiniGame, _) => to_cdn(rewrite, edition, &options),
        (Host::Browser, Some(page)) => {
            let is_served = |&position: &usize| site::can_serve(rewrite.files[position]);
            let positions: Vec<_> = (0..rewrite.files.len()).filter(is_served).collect();
            let files: Vec<_> = positions.iter().map(|&position| rewrite.files[position]).collect();
            let sounds = site::smaller_forms(
                materials,
                &files,
                Some(target),
                site::Swaps { images: false, sounds: true },
            )?;
            let mut all = Vec::new();
            for (&position, sound) in positions.iter().zip(sounds) {
                for mut item in items(rewrite, position) {
                    sound
                        .as_ref()
                        .inspect(|sound| site::offer(edition, position, &mut item, sound));
                    all.push(item);
                }
            }
            let asks_with_cors = rewrite.build.bundles.iter().filter_map(|bundle| bundle.script);
            let asks_with_cors: Vec<_> =
                asks_with_cors.map(|script| rewrite.drafts[script].path.as_str()).collect();
            site::deliver(edition, page, all, &asks_with_cors, materials)
        }
        _ => {
            edition.report.warnings.push("The trace was not applied: it needs a web build with its page at the top, or a mini-game.".into());
            Ok(())
        }
    }
}

/// The forms of one file that some device takes first. A browser without WebP gets by without packs.
fn items(rewrite: &Rewrite, position: usize) -> Vec<Item> {
    let (asset, draft) = (rewrite.files[position].0, &rewrite.drafts[position]);
    let aliases = rewrite.build.aliases.get(&position).into_iter().flatten().cloned();
    let names =
        asset.name.iter().cloned().chain([stable(&asset.path), draft.path.clone()]).chain(aliases);
    let names: Vec<_> = names.collect();
    let is_wanted = |(path, _): &(String, _)| draft.webp.is_none() || *path != draft.path;
    let item = |(path, outcome): (String, &crate::plan::outcome::Outcome)| Item {
        names: names.clone(),
        blob: outcome.blob.clone(),
        format: Format::of(&path),
        devices: match draft.astc {
            None => Devices::All,
            Some(_) if path.ends_with(".astc") => Devices::WithAstc,
            Some(_) => Devices::WithoutAstc,
        },
        stand_in: None,
        replaces: None,
        placing: Placing::AtPath,
        path,
    };
    draft.forms().filter(is_wanted).map(item).collect()
}

fn to_cdn(rewrite: &Rewrite, edition: &mut Edition, options: &split::Options) -> Result<()> {
    let (build, engine, materials) = (rewrite.build, &rewrite.build.engine, rewrite.materials);
    let folders = Folders::of(edition, &engine.root)?;
    // An id with several files is an animation whose parts the engine fetches past its downloader.
    let parts = build.bundles.iter().flat_map(|bundle| {
        bundle.imports.values().filter(|part| part.files.len() == 1).chain(bundle.natives.values())
    });
    let may_move = |&&position: &&usize| {
        let (asset, treatment) = rewrite.files[position];
        folders.home(&asset.path) == Home::MainPackage
            && !treatment.keep_path
            && !is_code(&asset.path)
    };
    let movable = parts
        .flat_map(|part| &part.files)
        .filter(may_move)
        .flat_map(|&position| items(rewrite, position));
    let items: Vec<_> =
        movable.map(|item| Item { replaces: Some(item.path.clone().into()), ..item }).collect();
    let cdn = materials.settings.cdn.as_ref().map(|cdn| cdn.0.as_str()).or(engine.server());
    // Room for the list of moved files, were all of them to move.
    let reserved_bytes = items.iter().map(|item| item.path.len() as u64 + 64).sum::<u64>()
        + cdn.map_or(0, str::len) as u64
        + 64;
    let shipment = Shipment { layout: Layout::Minigame, items, reserved_bytes };
    let home = |path: &str| folders.home(path);
    let moved = split::split_loose(edition, shipment, home, options, &materials.workshop)?;
    if moved.is_empty() {
        return Ok(());
    }
    let Some(cdn) = cdn else {
        let limit = ByteSize(options.first_package_bytes).display().si();
        return Err(Error::Settings(format!(
            "{} files do not fit in the first package of {limit}. Say with --cdn https://… where OUT/cdn will be published.",
            moved.len()
        )));
    };
    let entry = |moved: &split::Moved| {
        let paths: Vec<_> = moved.paths.iter().map(|path| &path[engine.root.len()..]).collect();
        json!([moved.file, paths, moved.is_traced.then(|| inject::devices(moved.devices))])
    };
    let table = json!({ "address": format!("{}/", cdn.trim_end_matches('/')), "files": Vec::from_iter(moved.iter().map(entry)) });
    let entry_script = format!("{PACKAGE_FOLDER}/{}game.js", engine.root);
    let Some(file) = edition.files.iter_mut().find(|file| file.relative.as_path() == &entry_script)
    else {
        return Err(Error::Settings(
            "This mini-game has no game.js. Build it again in the editor.".into(),
        ));
    };
    let statement = format!("\n;GameGlobal.lissomCdn={};\n", inject::literal(&table));
    file.blob =
        materials.workshop.cache.keep(&[file.blob.read()?, statement.into_bytes()].concat())?;
    Ok(())
}

/// Spells a trace's lines so that they outlast hash suffixes, and hold for another platform's build.
fn translate(trace: &Trace, rewrite: &Rewrite) -> Trace {
    let paths = rewrite.files.iter().zip(&rewrite.drafts);
    let current: FxHashMap<_, &Draft> =
        paths.map(|((asset, _), draft)| (stable(&asset.path), draft)).collect();
    let mut fonts = FxHashMap::default();
    for (position, aliases) in &rewrite.build.aliases {
        // A font is no item on the web, and so is known only by its path.
        if rewrite.files[*position].0.content == Content::Font {
            fonts.extend(
                aliases.iter().map(|alias| (alias.clone(), &rewrite.drafts[*position].path)),
            );
        }
    }
    let mut trace = trace.clone();
    trace.uses.retain_mut(|used| {
        let line = stable(used.path.split('?').next().unwrap_or_default());
        let mut endings = [0]
            .into_iter()
            .chain(line.match_indices('/').map(|(at, _)| at + 1))
            .map(|at| &line[at..]);
        if let Some(part) = PART.captures(&used.path) {
            used.path = format!("{}/{}", &part[1], &part[2]);
        } else if let Some(draft) = endings.find_map(|ending| current.get(ending)) {
            used.path = draft.path.clone();
        } else if let Some(name) =
            ["db:/assets/", "assets/"].iter().find_map(|start| used.path.strip_prefix(start))
        {
            used.path = name.to_owned();
        }
        if let Some(font) = fonts.get(&used.path) {
            used.path = font.to_string();
        }
        // What a web build needs to start says nothing about a mini-game.
        let is_of_web_build = is_code(&line)
            || line.ends_with("import-map.json")
            || extension(&line) == "bin" && line.contains("cocos-js/")
            || line.starts_with("splash.");
        rewrite.build.engine.host == Host::Browser || !is_of_web_build
    });
    trace
}
