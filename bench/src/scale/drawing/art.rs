//! Text, tiles, the run-time atlas and manifests.

use anyhow::{Context, Result};
use lissom::art::Align;
use lissom::map::{Grid, Tile, TileStyle};
use lissom::{Assets, Content, Filter, ImageOptions, Rect, Sprite};
use lissom_format::manifest::{self, Manifest};

use super::{Trial, white};

/// Numbers that change in every frame.
pub fn labels(trial: &mut Trial) -> Result<()> {
    let glyph =
        |id| format!("char id={id} x=0 y=0 width=8 height=9 xoffset=0 yoffset=0 xadvance=9\n");
    let source = (b'0'..=b'9').map(glyph).collect::<String>() + "common lineHeight=12";
    let font = trial.scene.art_mut().add_font(&source, &[trial.image])?;
    let scores: Vec<_> = (1000..1100).map(|score| score.to_string()).collect();
    let text = |at: usize| Content::Text { font, text: &scores[at % 100], align: Align::Left };
    let (homes, layer) = (trial.scatter(trial.sprites / 10), trial.layer);
    let add = ("rust_add_labels", "label");
    let all =
        trial.each(add, &homes, |scene, &home| scene.add(layer, text(0), Sprite::at(home)))?;
    trial.frames(("rust_change_labels", "label in a frame"), all.len(), |scene, frame| {
        Ok((frame as usize..)
            .zip(&all)
            .try_for_each(|(at, &it)| scene.set_content(it, text(at)))?)
    })
}

/// A layer of 4096² cells at tenfold.
pub fn tiles(trial: &mut Trial) -> Result<()> {
    let side = (4096.0 * (trial.sprites as f64 / 200_000.0).sqrt()) as u32;
    let grid = Grid { size: [side; 2], cell_size: [32; 2], ..Grid::default() };
    let tilemap = trial.scene.add_tilemap(grid)?;
    for id in 1..=8 {
        trial.scene.define_tile(tilemap, id, trial.image, Rect::new([0.0, -32.0], [32.0; 2]))?;
    }
    let row: Vec<_> = (0..side).map(|_| (Tile(trial.rng.u32(1..=8)), 1)).collect();
    let layer = trial.time(("rust_fill_tiles", "cell"), (side * side) as usize, |scene| {
        let layer = scene.add_tile_layer(tilemap, "ground", TileStyle::default())?;
        (0..side as i32).try_for_each(|y| scene.set_tiles(layer, [0, y], row.iter().copied()))?;
        scene.draw();
        Ok(layer)
    })?;
    // They are in view, as a player's edits are.
    let cells: Vec<_> = (0..2000).map(|_| [40, 22].map(|end| trial.rng.i32(0..end))).collect();
    trial.each(("rust_edit_tiles", "cell"), &cells, |scene, &at| {
        scene.set_tile(layer, at, Tile(1))
    })?;
    trial.frames(("rust_scroll_tiles", "frame"), 1, |scene, _| {
        Ok(scene.camera_mut().pan([-50.0, -50.0])?)
    })
}

/// Pictures of 16 to 48 px, as glyphs and portraits are.
pub fn atlas(trial: &mut Trial) -> Result<()> {
    let kinds = (16..=48).map(white).collect::<Result<Vec<_>, _>>()?;
    let pictures: Vec<_> =
        (0..trial.sprites / 10).map(|_| trial.rng.usize(..kinds.len())).collect();
    let all = trial.each(("rust_pack_images", "image"), &pictures, |scene, &kind| {
        scene.art_mut().add_image(kinds[kind].clone(), ImageOptions::default())
    })?;
    let remove = ("rust_remove_images", "image");
    trial.each(remove, &all, |scene, &image| scene.art_mut().remove_image(image)).map(drop)
}

/// 100,000 images at tenfold, each with a texture to itself.
pub fn manifest(trial: &mut Trial) -> Result<()> {
    let mut manifest = Manifest { version: manifest::VERSION, ..Manifest::default() };
    let paths: Vec<_> =
        (0..trial.sprites / 2).map(|at| format!("art/{}/{at}.png", at % 97)).collect();
    for (texture, path) in paths.iter().enumerate() {
        let plain = manifest::Stored { file: path.clone(), bytes: 99 };
        manifest.textures.push(manifest::Texture { size: [4; 2], plain, ..Default::default() });
        let image = manifest::Image { size: [4; 2], texture, ..Default::default() };
        manifest.images.insert(path.clone(), image);
    }
    let json = serde_json::to_vec(&manifest)?;
    let assets = trial.time(("rust_load_manifest", "file"), paths.len(), |scene| {
        Ok(Assets::new(Manifest::from_json(&json)?, scene.art_mut(), Filter::Smooth)?)
    })?;
    for home in trial.scatter(200) {
        trial.scene.add(trial.layer, trial.image, Sprite::at(home % super::SCREEN))?;
    }
    trial.frames(("rust_frame_beside_manifest", "frame"), 1, |scene, _| {
        Ok(scene.camera_mut().pan([-50.0, 0.0])?)
    })?;

    // Half of them must make way again.
    trial.scene.art_mut().set_budget(4096 * 1024 + 32 * paths.len() as u64);
    let pixels = white(4)?;
    trial.time(("rust_load_textures", "file"), paths.len(), |scene| {
        let art = scene.art_mut();
        paths.iter().try_for_each(|path| art.preload(assets.image(path)?))?;
        while let Some(request) = art.take_request() {
            assets.file(request).context("a texture has no file")?;
            art.supply(request.texture, pixels.clone())?;
        }
        scene.draw();
        Ok(())
    })
}
