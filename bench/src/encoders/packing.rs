//! Atlas layout beside npm's maxrects-packer.
//!
//! Both get the same sizes, already trimmed and without duplicates, and neither may cut. Each set
//! is packed with and without rotation, and the peer counts the better of its two heuristics.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use lissom_build::atlas::{self, Options, Sprite};
use lissom_build::grid::{Picture, Rect};
use lissom_build::judge::AlphaKind;
use serde_json::json;

use super::referee;
use crate::figures::Figures;
use crate::{Arguments, cost, games};

/// For each game, where its images lie and the folders that make one atlas each.
const SETS: [(&str, &str, &[&str]); 5] = [
    (
        "unknown-horizons",
        "usr/share/unknown-horizons/content",
        &["gfx/buildings", "gfx/units", "gfx/terrain", "gui/icons"],
    ),
    ("supertux-data", "usr/share/games/supertux2/images", &["creatures", "objects", "particles"]),
    ("endless-sky-data", "usr/share/games/endless-sky/images", &["ship", "effect", "outfit", "ui"]),
    ("flare-game", "usr/share/games/flare/mods/fantasycore/images", &["loot", "menus"]),
    ("pingus-data", "usr/share/games/pingus/data/images", &["core", "groundpieces"]),
];
const MAX_SIDE: usize = 2048;
const PADDING: usize = 2;

/// Sets the `atlas_…` figures. Each input folder is one set.
pub fn measure(arguments: &Arguments, figures: &mut Figures) -> Result<()> {
    let (mut ratios, mut pages, mut all) = (Vec::new(), [0; 2], Vec::new());
    println!(
        "{:24}{:>8}{:>8}{:>12}{:>12}{:>8}",
        "set", "sprites", "rotate", "area", "peer's", "pages"
    );
    for folder in folders(arguments)? {
        let sprites = distinct_sprites(&folder);
        for rotate in [false, true].into_iter().filter(|_| !sprites.is_empty()) {
            let layout = atlas::lay_out(&sprites, &options(rotate))?;
            let (peer_area, peer_pages) = peer(&sprites, rotate)?;
            println!(
                "{:24}{:8}{rotate:>8}{:12}{peer_area:12}{:>8}",
                folder.file_name().unwrap_or_default().to_string_lossy(),
                sprites.len(),
                layout.area(),
                format!("{}/{peer_pages}", layout.pages.len()),
            );
            ratios.push(peer_area as f64 / layout.area() as f64);
            pages = [pages[0] + layout.pages.len(), pages[1] + peer_pages];
        }
        all.extend(sprites);
    }
    ensure!(!all.is_empty(), "the inputs hold no PNG that fits an atlas page");
    figures.set("atlas_vs_maxrects_area", ratios.iter().copied().fold(f64::MAX, f64::min));
    figures.set("atlas_vs_maxrects_area_mean", ratios.iter().sum::<f64>() / ratios.len() as f64);
    figures.set("atlas_vs_maxrects_pages", pages[1] as f64 / pages[0] as f64);

    let mut random = fastrand::Rng::with_seed(arguments.seed);
    for (figure, count) in [("atlas_10k_sprites_s", 10_000), ("atlas_100k_sprites_s", 100_000)] {
        let draw =
            |id: u128| Sprite { content: id.to_le_bytes(), ..all[random.usize(..all.len())] };
        let sprites: Vec<_> = (0..count).map(draw).collect();
        let (layout, cpu_s) = cost::of_work(|| atlas::lay_out(&sprites, &options(true)));
        layout?;
        figures.set(figure, cpu_s);
    }
    Ok(())
}

fn options(rotate: bool) -> Options {
    Options {
        max_side: MAX_SIDE,
        padding: PADDING,
        extrude: 0,
        rotate,
        cut: false,
        ..Options::default()
    }
}

fn folders(arguments: &Arguments) -> Result<Vec<PathBuf>> {
    if !arguments.inputs.is_empty() {
        return Ok(arguments.inputs.clone());
    }
    let mut folders = Vec::new();
    for (package, images, sets) in SETS {
        let images = games::fetch(package)?.join(images);
        folders.extend(sets.iter().map(|set| images.join(set)));
    }
    Ok(folders)
}

/// The trimmed PNGs below a folder that fit a page, each once.
fn distinct_sprites(folder: &Path) -> Vec<Sprite> {
    let trimmed = |path: PathBuf| {
        let image = referee::open(&path).ok()?;
        let (width, height) = (image.width() as usize, image.height() as usize);
        let picture = Picture { width, height, cells: image.as_raw().as_chunks().0.to_vec() };
        let sprite = Sprite::trimmed(&picture, AlphaKind::Straight);
        sprite.kept.filter(|kept| kept.width.max(kept.height) <= MAX_SIDE).map(|_| sprite)
    };
    let mut seen = HashSet::new();
    let sprites = games::files(folder, &["png"]).into_iter().filter_map(trimmed);
    sprites.filter(|sprite| seen.insert((sprite.content, size(sprite)))).collect()
}

fn size(sprite: &Sprite) -> [usize; 2] {
    let Rect { width, height, .. } = sprite.kept.unwrap_or_default();
    [width, height]
}

/// The peer's least area, and its number of pages.
fn peer(sprites: &[Sprite], rotate: bool) -> Result<(usize, usize)> {
    let scratch = tempfile::tempdir()?;
    let [job, result] = ["job.json", "result.json"].map(|name| scratch.path().join(name));
    let sizes: Vec<_> = sprites.iter().map(size).collect();
    let settings =
        json!({ "sizes": sizes, "max_side": MAX_SIDE, "padding": PADDING, "rotate": rotate });
    fs::write(&job, settings.to_string())?;
    let script = crate::root().join("bench/maxrects.mjs");
    cost::of_command(Command::new("node").args([&script, &job, &result]))
        .context("maxrects-packer did not run. Install it with `npm ci`.")?;
    let packings: Vec<Vec<[usize; 2]>> = serde_json::from_slice(&fs::read(result)?)?;
    let area = |pages: &[[usize; 2]]| pages.iter().map(|[width, height]| width * height).sum();
    packings.iter().map(|pages| (area(pages), pages.len())).min().context("the peer packed nothing")
}
