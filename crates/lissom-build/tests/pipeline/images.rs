//! Drop-in images.

use image::{DynamicImage, ImageDecoder, ImageFormat, Rgba, RgbaImage};

use crate::art::{self, contains, png};
use crate::game::{Game, assert_mentions, row};
use crate::referee;

fn mixed() -> Game {
    Game::new([
        ("painting.png", png(art::painting(160, 130, 1))),
        ("sprite.png", png(art::sprite(90, 70, 2))),
        ("photo.jpg", art::jpeg(art::painting(150, 120, 3), 99)),
        ("still.webp", art::save(art::sprite(120, 120, 4), ImageFormat::WebP)),
    ])
}

#[test]
fn every_format_shrinks_in_place_and_passes_at_each_quality() {
    let totals = [55, 80, 92].map(|quality| {
        let game = mixed().settings(&format!("quality = {quality}"));
        let report = game.build();
        for file in &report.files {
            game.assert_passes(&file.source, quality.into());
            let (before, after) = (game.source(&file.source), game.output(&file.source));
            assert_eq!(image::guess_format(&before).unwrap(), image::guess_format(&after).unwrap());
            assert_eq!(
                (file.bytes_before, file.bytes_after),
                (before.len() as u64, after.len() as u64)
            );
            assert!(after.len() < before.len() / if quality > 80 { 1 } else { 2 }, "{file:?}");
            let rescored =
                referee::score(&game.source_image(&file.source), &game.output_image(&file.source));
            assert!(
                (rescored - f64::from(file.score.unwrap())).abs() < 1.5,
                "{rescored} for {file:?}"
            );
        }
        report.totals.bytes_after
    });
    assert!(totals.is_sorted(), "{totals:?}");
}

#[test]
fn pictures_of_any_shape_and_noise_pass() {
    let game = Game::new([]);
    for seed in 0..24 {
        let mut rng = fastrand::Rng::with_seed(seed);
        let (width, height) = if seed == 0 { (1100, 20) } else { (rng.u32(8..90), rng.u32(8..90)) };
        let mut image = art::sprite(width, height, seed);
        for pixel in image.pixels_mut() {
            if rng.u64(0..24) < seed.saturating_sub(10) * 2 {
                pixel.0 = [
                    rng.u8(..),
                    rng.u8(..),
                    rng.u8(..),
                    [0, 1, 254, 255, rng.u8(..)][rng.usize(0..5)],
                ];
            }
        }
        game.put(&format!("game/{seed}.png"), png(image));
    }
    for file in game.build().files {
        game.assert_passes(&file.source, 80.0);
        assert!(
            file.bytes_after <= file.bytes_before && !file.reason.contains("damaged"),
            "{file:?}"
        );
    }
}

/// Every hue, with grain.
fn wheel(width: u32, height: u32) -> RgbaImage {
    let mut rng = fastrand::Rng::with_seed(1);
    RgbaImage::from_fn(width, height, |x, y| {
        let [across, down] = [240 * x / width, 240 * y / height];
        let [red, green, blue] =
            [across, down, across * down / 240].map(|level| level as u8 + rng.u8(0..9));
        Rgba([red, green, blue, 255])
    })
}

#[test]
fn a_picture_too_rich_for_one_palette_gets_one_for_each_patch() {
    // The last patches are one pixel wide, and one is empty.
    let mut sheet = wheel(513, 385);
    // Lossy WebP cannot hold thin red lines, and so does not win.
    sheet
        .enumerate_pixels_mut()
        .filter(|(x, ..)| x % 16 == 0)
        .for_each(|(.., pixel)| pixel.0 = [255, 0, 0, 255]);
    image::imageops::replace(&mut sheet, &RgbaImage::new(140, 140), 120, 120);
    let files = [("a.png", png(sheet.clone())), ("b.webp", art::save(sheet, ImageFormat::WebP))];
    let game = Game::new(files).settings("quality = 86");
    for file in game.build().files {
        assert_mentions(&file.reason, &["a palette for each patch"]);
        game.assert_passes(&file.source, 86.0);
        assert!(contains(&game.output(&file.source), b"lsSm"));
    }
}

#[test]
fn a_picture_too_rich_for_any_palette_is_rounded_instead() {
    let game = Game::new([("wheel.png", png(wheel(120, 120)))]).settings("quality = 90");
    assert_mentions(&game.build().files[0].reason, &["rounded full colour"]);
    game.assert_passes("wheel.png", 90.0);
    assert!(contains(&game.output("wheel.png"), b"lsSm"));
}

#[test]
fn no_area_comes_out_tinted() {
    // The score hardly sees the blue in an orange, so one entry would do for both stripes.
    let mut rng = fastrand::Rng::with_seed(2);
    let stripes = RgbaImage::from_fn(160, 160, |x, y| {
        let light = if (x / 3 + y / 2) % 4 == 0 { 0 } else { 50 };
        let blue = if y / 8 == 9 { 18 } else { 0 };
        Rgba([190 + light + rng.u8(0..9), 90 + light + rng.u8(0..9), blue + rng.u8(0..4), 255])
    });
    let game = Game::new([("earth.png", png(stripes.clone()))]);
    assert_mentions(&game.build().files[0].reason, &["a palette"]);
    let blue = |image: &RgbaImage| {
        (0..160 * 8).map(|at| i32::from(image[(at % 160, 72 + at / 160)][2])).sum::<i32>()
            / (160 * 8)
    };
    assert!((blue(&game.output_image("earth.png")) - blue(&stripes)).abs() <= 10);
}

#[test]
fn building_an_output_again_loses_nothing_more() {
    for settings in ["", "quality = 93", "[[rule]]\nmatch = '*'\nprotect = false"] {
        let first = mixed().settings(settings);
        first.build();
        let second = Game::at(&first.request.out).settings(settings);
        assert!(
            second
                .build()
                .files
                .iter()
                .all(|file| second.is_exact(&file.source) && file.score == Some(100.0)),
            "{settings}"
        );
    }
}

fn data_images() -> Game {
    let rich = || png(art::painting(64, 64, 5));
    let cube = RgbaImage::from_fn(256, 16, |x, y| {
        Rgba([(x % 16 * 15) as u8, (y * y) as u8, (x / 16 * 13 + y) as u8, 255])
    });
    Game::new([
        ("bumps.png", png(art::normal_map(64))),
        ("deep.png", png(DynamicImage::from(art::painting(64, 64, 6)).into_rgba16())),
        ("font.fnt", br#"<font><info face="a" size="9"/><common lineHeight="9" base="7" scaleW="64" scaleH="64" pages="1"/><pages><page id="0" file="glyphs.png"/></pages><distanceField fieldType="msdf" distanceRange="4"/><chars/></font>"#.into()),
        ("glyphs.png", rich()),
        ("grade.png", png(cube)),
        ("model.gltf", br#"{"materials":[{"normalTexture":{"index":0}}],"textures":[{"source":0}],"images":[{"uri":"my%20map.png"}]}"#.into()),
        ("my map.png", rich()),
        ("panel.9.png", rich()),
        ("pixels.png", png(art::pixel_art(40))),
        ("strip.png", png(art::painting(400, 7, 7))),
        ("wall_n.png", rich()),
        ("WallNormal.png", rich()),
    ])
}

#[test]
fn few_colours_and_data_stay_exact_whatever_the_quality() {
    let game = data_images().settings("quality = 20\n[[rule]]\nmatch = '*.png'\nquality = 10");
    for file in game.build().files.iter().filter(|file| file.source.ends_with(".png")) {
        assert!(game.is_exact(&file.source), "{file:?}");
    }
    assert_eq!(game.output("deep.png")[24], 16);
}

#[test]
fn only_protect_false_lifts_the_protections() {
    let game = data_images().settings("[[rule]]\nmatch = '*.png'\nprotect = false");
    game.build();
    assert!(
        ["bumps.png", "deep.png", "glyphs.png", "wall_n.png"]
            .iter()
            .all(|path| !game.is_exact(path))
    );
    assert!(game.is_exact("strip.png"));
}

#[test]
fn a_button_at_rest_and_a_walk_to_the_north_are_pictures() {
    let names = [
        "ok_normal.png",
        "ok_pressed.png",
        "btn_normal.png",
        "walk_n.png",
        "walk_e.png",
        "abnormal.png",
    ];
    let game = Game::new(names.map(|name| (name, png(art::painting(48, 48, 8)))));
    game.build();
    assert!(names.iter().all(|path| !game.is_exact(path)));
}

#[test]
fn a_palette_file_keeps_its_indices() {
    let palette: Vec<u8> = (0..40).flat_map(|index| [250 - index / 2 * 6, index / 2, 7]).collect();
    let indices: Vec<u8> = (0..1024u32).map(|index| (index * index / 7 % 13 * 3) as u8).collect();
    let mut bytes = Vec::new();
    let mut encoder = ::png::Encoder::new(&mut bytes, 32, 32);
    encoder.set_color(::png::ColorType::Indexed);
    encoder.set_palette(&palette);
    encoder.set_compression(::png::Compression::NoCompression);
    encoder.write_header().unwrap().write_image_data(&indices).unwrap();

    let game = Game::new([("team.png", bytes)]);
    assert!(game.build().totals.bytes_after < 800);
    let mut reader =
        ::png::Decoder::new(std::io::Cursor::new(game.output("team.png"))).read_info().unwrap();
    let mut after = vec![0; 1024];
    reader.next_frame(&mut after).unwrap();
    assert_eq!((after, reader.info().palette.as_deref()), (indices, Some(&palette[..])));
}

#[test]
fn colour_keys_and_panels_stay_exact_and_gain_no_pixel() {
    let flat = [Rgba([255, 0, 255, 255]), Rgba([20, 30, 40, 128])];
    let mut sheet = art::painting(120, 90, 9);
    for (x, y, pixel) in sheet.enumerate_pixels_mut() {
        match (x, y) {
            (..16, ..16) | (70, 70) => *pixel = flat[0],
            (..30, 16..20) => *pixel = Rgba([254, y as u8 % 2, 255, 255]),
            (100.., 60..) => *pixel = flat[1],
            (90..100, 60..) => *pixel = Rgba([20, 31, 40, 128]),
            _ => {}
        }
    }
    let game = Game::new([("sheet.png", png(sheet.clone()))]);
    game.build();
    assert!(!game.is_exact("sheet.png"));
    for (before, after) in sheet.pixels().zip(game.output_image("sheet.png").pixels()) {
        assert!(
            before == after || !(flat.contains(before) || flat.contains(after)),
            "{before:?} to {after:?}"
        );
    }
}

#[test]
fn orientation_and_colour_outlive_a_search_but_camera_data_does_not() {
    let gamma = art::with_chunk(png(art::painting(64, 64, 1)), b"gAMA", &100_000u32.to_be_bytes());
    let game = Game::new([
        ("turned.jpg", art::turned_jpeg(art::painting(96, 64, 1), 6)),
        ("linear.png", art::with_chunk(gamma, b"grAb", b"offsets!")),
    ]);
    let report = game.build();
    assert!(!game.is_exact("turned.jpg") && !game.is_exact("linear.png"));
    let mut decoder =
        image::codecs::jpeg::JpegDecoder::new(std::io::Cursor::new(game.output("turned.jpg")))
            .unwrap();
    assert_eq!(decoder.orientation().unwrap().to_exif(), 6);
    assert_eq!(row(&report, "turned.jpg").width, Some(64));
    assert!(!contains(&game.output("turned.jpg"), b"Cam\0"));
    assert!(
        contains(&game.output("linear.png"), b"gAMA\0\x01\x86\xa0")
            && contains(&game.output("linear.png"), b"grAboffsets!")
    );
}

#[test]
fn an_animation_keeps_every_frame() {
    let frames = [1, 2].map(|seed| art::sprite(40, 40, seed));
    let mut bytes = Vec::new();
    let mut encoder = ::png::Encoder::new(&mut bytes, 40, 40);
    encoder.set_color(::png::ColorType::Rgba);
    encoder.set_animated(2, 0).unwrap();
    let mut writer = encoder.write_header().unwrap();
    frames.iter().for_each(|frame| writer.write_image_data(frame).unwrap());
    writer.finish().unwrap();

    let game = Game::new([("flag.png", bytes)]).settings("[[rule]]\nmatch = '*'\nprotect = false");
    game.build();
    let mut reader =
        ::png::Decoder::new(std::io::Cursor::new(game.output("flag.png"))).read_info().unwrap();
    for frame in frames {
        let mut after = vec![0; frame.len()];
        reader.next_frame(&mut after).unwrap();
        assert_eq!(after, frame.into_raw());
    }
}

#[test]
fn an_archive_that_starts_with_an_image_is_left_alone() {
    let images = [
        png(art::painting(40, 40, 1)),
        art::jpeg(art::painting(40, 40, 1), 99),
        art::save(art::painting(40, 40, 1), ImageFormat::WebP),
    ];
    for image in images {
        let game = Game::new([("pack.bin", image.repeat(2))]);
        game.build();
        assert_eq!(game.output("pack.bin"), game.source("pack.bin"));
    }
}

#[test]
fn the_ends_of_the_quality_range_pass_too() {
    for quality in [1.0, 98.9, 99.9] {
        let game = mixed().settings(&format!("quality = {quality}"));
        game.build().files.iter().for_each(|file| game.assert_passes(&file.source, quality));
    }
}

#[test]
fn a_picture_of_several_bands_passes_and_is_the_same_on_any_number_of_threads() {
    let mut sheet = RgbaImage::new(1024, 2100);
    // One sprite lies across the seam between the two bands.
    for (seed, y) in [(1, 20), (2, 980), (3, 1950)] {
        image::imageops::replace(&mut sheet, &art::sprite(150, 140, seed), 300, y);
    }
    let outputs = [1, 3].map(|jobs| {
        let mut game = Game::new([("sheet.png", png(sheet.clone()))]);
        game.request.jobs = std::num::NonZeroUsize::new(jobs);
        assert_mentions(&row(&game.build(), "sheet.png").reason, &["a palette"]);
        game.assert_passes("sheet.png", 80.0);
        game.output("sheet.png")
    });
    assert!(outputs[0] == outputs[1]);
}
