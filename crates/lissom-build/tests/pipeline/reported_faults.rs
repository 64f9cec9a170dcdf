//! What users of other tools complain of.

use image::{DynamicImage, Rgba, RgbaImage};

use crate::art::{self, png};
use crate::game::Game;

fn shrunk(image: &RgbaImage) -> RgbaImage {
    let game = Game::new([("a.png", png(image.clone()))]).settings("quality = 70");
    game.build();
    assert!(!game.is_exact("a.png"));
    game.output_image("a.png")
}

#[test]
fn alpha_0_never_turns_into_1_nor_255_into_254() {
    let mut source = art::sprite(100, 100, 1);
    for (x, y, pixel) in source.enumerate_pixels_mut().filter(|(x, ..)| x % 2 == 0) {
        pixel[3] = pixel[3].clamp((x + y) as u8 % 3, 254);
    }
    for (before, after) in source.pixels().zip(shrunk(&source).pixels()) {
        assert!(!matches!(before[3], 0 | 255) || before[3] == after[3]);
    }
}

#[test]
fn bilinear_filtering_shows_no_dark_fringe() {
    let mut source = art::sprite(100, 100, 2);
    source.pixels_mut().for_each(|pixel| {
        pixel.0 = [
            pixel[0].saturating_add(90),
            pixel[1].saturating_add(90),
            pixel[2],
            pixel[3] / 128 * 255,
        ]
    });
    // What a GPU shows over white between four pixels, with straight alpha.
    let between = |image: &RgbaImage, x, y, channel| {
        let mean = |channel| {
            [(0, 0), (1, 0), (0, 1), (1, 1)]
                .map(|(dx, dy)| f32::from(image[(x + dx, y + dy)][channel]))
                .iter()
                .sum::<f32>()
                / 4.0
        };
        255.0 + (mean(channel) - 255.0) * mean(3) / 255.0
    };
    let output = shrunk(&source);
    let edges = (0..99)
        .flat_map(|x| (0..99).map(move |y| (x, y)))
        .filter(|&(x, y)| source[(x, y)][3] != source[(x + 1, y + 1)][3]);
    let darkening: Vec<_> =
        edges.map(|(x, y)| between(&source, x, y, 1) - between(&output, x, y, 1)).collect();
    // With black beside the sprite, each would be about 50.
    assert!(
        darkening.iter().all(|levels| *levels < 20.0)
            && darkening.iter().sum::<f32>().abs() < 2.0 * darkening.len() as f32
    );
}

#[test]
fn a_small_blue_detail_in_a_large_green_sheet_stays_blue() {
    let mut sheet = art::painting(700, 500, 3);
    sheet.pixels_mut().for_each(|pixel| pixel.0 = [pixel[0] / 2, pixel[1], pixel[2] / 4, 255]);
    let detail = [
        (402, 303),
        (403, 303),
        (404, 303),
        (402, 304),
        (403, 304),
        (404, 304),
        (403, 305),
        (77, 41),
    ];
    detail.iter().for_each(|&at| sheet[at] = Rgba([40, 90, 235, 255]));
    let output = shrunk(&sheet);
    assert!(detail.iter().all(|&at| output[at][2] > 200 && output[at][1] < 120));
}

#[test]
fn greyscale_files_never_grow_and_stay_grey() {
    let grey = DynamicImage::from(art::sprite(90, 90, 4));
    let photo = art::save(grey.to_luma8(), image::ImageFormat::Jpeg);
    let game = Game::new([
        ("a.png", png(grey.to_luma8())),
        ("b.png", png(grey.to_luma_alpha8())),
        ("c.jpg", photo),
    ]);
    for file in game.build().files {
        assert!(file.bytes_after <= file.bytes_before);
        game.assert_passes(&file.source, 80.0);
    }
    assert!(!image::load_from_memory(&game.output("c.jpg")).unwrap().color().has_color());
}

#[test]
fn colour_files_that_look_grey_stay_colour_files() {
    let grey = DynamicImage::from(DynamicImage::from(art::sprite(90, 90, 5)).to_luma_alpha8());
    for settings in ["", "quality = 100"] {
        let files = [
            ("few.png", png(grey.to_rgb8())),
            ("many.png", png(grey.to_rgba8())),
            ("photo.jpg", art::jpeg(grey.to_rgba8(), 99)),
        ];
        let game = Game::new(files).settings(settings);
        for file in game.build().files {
            assert!(
                image::load_from_memory(&game.output(&file.source)).unwrap().color().has_color(),
                "{file:?}"
            );
        }
    }
}

#[test]
fn premultiplied_spine_pages_keep_their_blending_and_their_glows() {
    let plain = art::premultiplied(&art::sprite(160, 160, 6));
    let mut glowing = plain.clone();
    for (x, y, pixel) in glowing.enumerate_pixels_mut().filter(|(x, y, _)| x + y < 30) {
        *pixel = Rgba([200 - 6 * x as u8, 150 - 4 * y as u8, 30, 0]);
    }
    let atlas = |page: &str, pma: &str| {
        format!("{page}\nsize:160,160\nfilter:Linear,Linear\n{pma}head\nbounds:0,0,160,160\n")
            .into_bytes()
    };
    let game = Game::new([
        ("declared.atlas", atlas("declared.png", "pma:true\n")),
        ("declared.png", png(glowing.clone())),
        ("old.atlas", atlas("old.png", "")),
        ("old.png", png(glowing)),
        ("bare.png", png(plain)),
    ]);
    game.build();
    for page in ["declared.png", "old.png", "bare.png"] {
        assert!(!game.is_exact(page));
        let shown = |image: RgbaImage| {
            let over_grey = |&Rgba([red, green, blue, alpha]): &Rgba<u8>| {
                assert!(
                    alpha == 0 || red.max(green).max(blue) <= alpha,
                    "{page} is no longer premultiplied"
                );
                let [red, green, blue] = [red, green, blue].map(|level| {
                    level.saturating_add((26.0 * f32::from(255 - alpha) / 255.0).round() as u8)
                });
                [red, green, blue, 255]
            };
            RgbaImage::from_vec(160, 160, image.pixels().flat_map(over_grey).collect()).unwrap()
        };
        let (before, after) = (shown(game.source_image(page)), shown(game.output_image(page)));
        // The margin is not cropped here, which can only move the score a little.
        assert!(
            crate::referee::score(&before, &after) > 77.0
                && crate::referee::worst_window(&before, &after, (8, 8)) <= 16.0,
            "{page}"
        );
    }
}
