//! Atlases, put together again from the manifest as a loader would.

use image::{GenericImageView, Rgba, RgbaImage, imageops};
use lissom_build::atlas::export::Format;
use lissom_build::{Goal, Target, astc};

use crate::art::{self, png};
use crate::game::{Game, assert_mentions, row};
use crate::referee;
use crate::targets::{image_of, texture};

fn rejoin(game: &Game, path: &str, page: &RgbaImage) -> RgbaImage {
    let image = &game.manifest().images[path];
    let mut whole = RgbaImage::new(image.size[0], image.size[1]);
    for piece in image.pieces.as_ref().unwrap() {
        let [x, y, width, height] = piece.from;
        let part = page.view(x, y, width, height).to_image();
        let part = if piece.rotated { imageops::rotate270(&part) } else { part };
        imageops::replace(&mut whole, &part, piece.at[0] as i64, piece.at[1] as i64);
    }
    whole
}

fn visible(mut image: RgbaImage) -> RgbaImage {
    image.pixels_mut().filter(|pixel| pixel[3] == 0).for_each(|pixel| *pixel = Rgba([0; 4]));
    image
}

fn town() -> Game {
    let game = Game::new([
        ("pixels.png", png(art::pixel_art(20))),
        ("dot.png", png(art::painting(3, 3, 1))),
        ("blank.png", png(RgbaImage::new(30, 30))),
        ("rope.png", png(art::painting(600, 12, 1))),
        ("twin.png", png(art::sprite(30, 70, 0))),
        ("panel.png", png(art::sprite(40, 40, 9))),
    ]);
    (0..8).for_each(|seed| {
        game.put(
            &format!("game/house-{seed}.png"),
            png(art::sprite(30 + 9 * seed as u32, 70 - 5 * seed as u32, seed)),
        )
    });
    game
}

const TOWN: &str = "atlas.town = { max_size = 160, rotate = true }\nrule = [{ match = '*', atlas = 'town' }, { match = 'panel.png', nine_slice = [4, 5, 6, 7] }]";

#[test]
fn every_sprite_passes_by_itself_after_packing() {
    for target in [Target::Web, Target::Minigame] {
        let game = town().target(target).settings(TOWN);
        let (report, manifest) = (game.build(), game.manifest());
        assert!(
            report.pages.len() > 1
                && report.pages.iter().all(|page| page.width.max(page.height) <= 160)
        );
        for path in manifest.images.keys() {
            let (source, texture) = (visible(game.source_image(path)), texture(&game, path));
            let sprite = visible(rejoin(&game, path, &game.output_image(&texture.plain.file)));
            assert_eq!(referee::violation(&source, &sprite, 80.0, None), None, "{path}");
            assert!(path != "pixels.png" || sprite == source);
            if let Some(astc) = texture.astc {
                let sprite = rejoin(
                    &game,
                    path,
                    &image_of(&astc::decode(&game.output(&astc.stored.file)).unwrap()),
                );
                assert!(path != "dot.png" && referee::score(&source, &sprite) >= 70.0, "{path}");
            }
            assert_eq!(
                row(&report, path).astc.is_some(),
                target == Target::Minigame && path != "dot.png",
                "{:?}",
                row(&report, path)
            );
        }
        let pieces = |path: &str| manifest.images[path].pieces.clone().unwrap();
        assert!(
            pieces("rope.png").len() > 3
                && pieces("blank.png").is_empty()
                && pieces("twin.png") == pieces("house-0.png")
        );
        assert_eq!(
            (pieces("panel.png")[0].at, manifest.images["panel.png"].nine_slice),
            ([0.0, 0.0, 40.0, 40.0], Some([4, 5, 6, 7]))
        );
        assert_eq!(
            report.totals.bytes_after,
            report.pages.iter().map(|page| page.bytes).sum::<u64>() + report.manifest_bytes
        );
    }
}

#[test]
fn scaled_pieces_still_cover_their_logical_image() {
    let game = Game::new([("rope.png", png(art::painting(601, 21, 1)))]).target(Target::Web);
    let game = game
        .settings("atlas.a.max_size = 128\nrule = [{ match = '*', atlas = 'a', scale = 0.65 }]");
    game.build();
    let pieces = game.manifest().images["rope.png"].pieces.clone().unwrap();
    let end = pieces.iter().try_fold(0.0, |left, piece| {
        (piece.at[0] == left && piece.at[3] == 21.0).then_some(left + piece.at[2])
    });
    assert!(pieces.len() > 2 && end == Some(601.0));
}

#[test]
fn sprites_that_bear_larger_blocks_get_their_own_page() {
    let game = Game::new([])
        .target(Target::Mobile)
        .settings("rule = [{ match = '*', atlas = 'a' }, { match = 'text*', quality = 97 }]");
    game.put(
        "game/sky.png",
        png(RgbaImage::from_fn(800, 800, |x, y| {
            Rgba([(x / 16) as u8, (y / 16) as u8 + 90, 200, 255])
        })),
    );
    game.put("game/text.png", png(art::painting(60, 60, 1)));
    let report = game.build();
    let areas: Vec<_> = report.pages.iter().map(|page| page.block.unwrap().area()).collect();
    assert!(areas.len() == 2 && areas[0] > areas[1], "{areas:?}");
}

#[test]
fn targets_share_a_layout() {
    let game = town().target(Target::Mobile).settings(TOWN);
    assert!(game.jobs_run("Packing") > 0);
    assert_eq!(game.target(Target::Minigame).jobs_run("Packing"), 0);
}

#[test]
fn a_nine_patch_brings_its_borders_and_a_normal_map_stays_out() {
    let mut patch = RgbaImage::new(22, 22);
    imageops::replace(&mut patch, &art::painting(20, 20, 1), 1, 1);
    (5..15).for_each(|along| {
        (patch[(along, 0)], patch[(0, along + 2)]) = (Rgba([0, 0, 0, 255]), Rgba([0, 0, 0, 255]))
    });
    let game = Game::new([("box.9.png", png(patch)), ("bumps.png", png(art::normal_map(32)))])
        .target(Target::Web)
        .settings("rule = [{ match = '*', atlas = 'ui' }]");
    assert_mentions(&row(&game.build(), "bumps.png").reason, &["joins no atlas", "normal map"]);
    assert_eq!(game.manifest().images["box.9.png"].nine_slice, Some([4, 6, 6, 4]));
    assert_eq!(
        rejoin(&game, "box.9.png", &game.output_image(&texture(&game, "box.9.png").plain.file)),
        art::painting(20, 20, 1)
    );
}

#[test]
fn a_sprite_larger_than_a_page_is_named() {
    let game = Game::new([("ui/banner.png", png(art::painting(200, 200, 1)))])
        .target(Target::Web)
        .settings(TOWN);
    assert_mentions(&game.failure(), &["ui/banner.png", "200×200", "160", "max_size"]);
}

#[test]
fn atlases_alone_come_with_their_sheets() {
    for (format, sheet) in
        [(Format::Json, "ui.json"), (Format::Plist, "ui.plist"), (Format::Libgdx, "ui.atlas")]
    {
        let mut game = town().goal(Goal::Atlas(format));
        game.request.settings.default_atlas = Some("ui".into());
        let report = game.build();
        assert_eq!((game.outputs().len(), report.pages[0].sprites), (2, 14));
        assert!(
            art::contains(&game.output(sheet), b"house-7")
                && art::contains(&game.output(sheet), b"ui.png")
        );
    }
}

#[test]
fn frames_in_an_atlas_of_their_folder_cost_little_more_than_one() {
    let bytes = |frames: u32| {
        let game = Game::new([("rock/0.png", png(art::sprite(20, 20, 2)))])
            .target(Target::Web)
            .settings("rule = [{ match = '*', atlas = true }]");
        for frame in 0..frames {
            let mut mill = art::sprite(120, 120, 1);
            mill[(40 + frame, 60)] = Rgba([255; 4]);
            game.put(&format!("game/mill/work/{frame}.png"), png(mill));
        }
        let pages = game.build().pages;
        assert_eq!(
            pages.iter().map(|page| page.name.as_str()).collect::<Vec<_>>(),
            ["mill/work", "rock"]
        );
        pages[0].bytes
    };
    assert!(bytes(12) < 4 * bytes(1), "{} for {}", bytes(12), bytes(1));
}

#[test]
fn sprites_of_too_many_colours_for_one_palette_still_pass() {
    let game = Game::new([("pixels.png", png(art::pixel_art(20)))]).target(Target::Minigame);
    let game =
        game.settings("quality = 88\natlas.a.extrude = 0\nrule = [{ match = '*', atlas = 'a' }]");
    for seed in 0..40 {
        let (mut icon, mut rng) = (art::painting(24, 24, seed), fastrand::Rng::with_seed(seed));
        let tint: [u8; 3] = std::array::from_fn(|_| rng.u8(..));
        icon.pixels_mut().for_each(|pixel| {
            (0..3).for_each(|channel| pixel[channel] = pixel[channel] / 3 + tint[channel] / 3 * 2)
        });
        game.put(&format!("game/{seed}.png"), png(icon));
    }
    let report = game.build();
    assert_mentions(&report.files[0].reason, &["a palette for each patch"]);
    for file in &report.files {
        let sprite = rejoin(&game, &file.source, &game.output_image(&file.output));
        assert_eq!(referee::violation(&game.source_image(&file.source), &sprite, 88.0, None), None);
    }
}

#[test]
fn duplicates_do_not_change_a_pages_astc() {
    let textures = [1, 3].map(|copies| {
        let game = Game::new([])
            .target(Target::Mobile)
            .settings("rule = [{ match = '*', atlas = 'a', astc = '8x8' }]");
        for (seed, copy) in (0..12).flat_map(|seed| (0..copies).map(move |copy| (seed, copy))) {
            game.put(
                &format!("game/{seed:02}-{copy}.png"),
                png(art::sprite(30 + seed as u32, 40, seed)),
            );
        }
        game.build();
        game.outputs().into_iter().filter(|name| name.ends_with(".astc")).collect::<Vec<_>>()
    });
    assert!(textures[0].len() == 1 && textures[0] == textures[1], "{textures:?}");
}
