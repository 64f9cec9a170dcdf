//! Builds that a game loads through the manifest, and `lissom astc`.

use image::{DynamicImage, RgbaImage, metadata::Orientation};
use lissom_build::audio::{self, AudioFormat};
use lissom_build::grid::Picture;
use lissom_build::{Goal, Target, astc, build};
use lissom_format::manifest::Texture;

use crate::art::{self, png};
use crate::game::{Game, assert_mentions, row};
use crate::referee;

pub fn texture(game: &Game, path: &str) -> Texture {
    let manifest = game.manifest();
    manifest.textures[manifest.images[path].texture].clone()
}

pub fn image_of(picture: &Picture) -> RgbaImage {
    RgbaImage::from_vec(picture.width as u32, picture.height as u32, picture.bytes().to_vec())
        .unwrap()
}

fn noise(side: u32) -> Vec<u8> {
    let mut rng = fastrand::Rng::with_seed(1);
    png(RgbaImage::from_fn(side, side, |_, _| image::Rgba(std::array::from_fn(|_| rng.u8(..)))))
}

#[test]
fn each_target_gets_what_it_can_decode_under_its_hash_and_passes() {
    for (target, has_webp, sound) in [
        (Target::Web, true, AudioFormat::Opus),
        (Target::Mobile, true, AudioFormat::Opus),
        (Target::Minigame, false, AudioFormat::Mp3),
    ] {
        let game = Game::new([
            ("hero.png", png(art::sprite(80, 60, 1))),
            ("twin.png", png(art::sprite(80, 60, 1))),
            ("sky.png", png(art::painting(140, 120, 2))),
            ("still.webp", art::save(art::sprite(50, 50, 3), image::ImageFormat::WebP)),
            ("tone.wav", art::wav()),
            ("level.json", b"[ 1 ]".into()),
        ])
        .target(target);
        let (report, manifest) = (game.build(), game.manifest());
        assert_eq!(manifest.textures.len(), 3);
        for path in manifest.images.keys() {
            let Texture { plain, astc, .. } = texture(&game, path);
            assert_eq!(
                referee::violation(
                    &game.source_image(path),
                    &game.output_image(&plain.file),
                    80.0,
                    None
                ),
                None
            );
            assert!(has_webp || !game.output(&plain.file).starts_with(b"RIFF"));
            assert_eq!(astc.is_some(), target != Target::Web);
            if let Some(astc) = astc {
                let shown = image_of(&astc::decode(&game.output(&astc.stored.file)).unwrap());
                assert_eq!(
                    referee::violation(
                        &game.source_image(path),
                        &shown,
                        80.0,
                        Some((astc.block[0].into(), astc.block[1].into()))
                    ),
                    None
                );
                assert!(row(&report, path).gpu_after * 3 < row(&report, path).gpu_before);
            }
        }
        let tone = &manifest.sounds["tone.wav"];
        assert_eq!(
            (audio::sniff(&game.output(&tone.stored.file)), tone.samples),
            (Some(sound), tone.sample_rate.into())
        );
        assert_eq!(game.output(&manifest.files["level.json"].file), b"[1]");

        let tree = game.tree("out");
        assert!(tree.iter().all(|(name, bytes)| name == "lissom-manifest.json"
            || name.contains(&blake3::hash(bytes).to_hex()[..32])));
        let without_astc = tree
            .iter()
            .filter(|(name, _)| !name.ends_with(".astc"))
            .map(|(_, bytes)| bytes.len() as u64);
        assert_eq!(report.totals.bytes_after, without_astc.sum::<u64>());
    }
}

#[test]
fn pages_code_and_what_they_link_keep_their_paths() {
    let image = || png(art::sprite(40, 40, 1));
    let page =
        b"<link rel=icon href=icon.png><style>a { background: url('art/back.png') }</style>".into();
    let game = Game::new([
        ("index.html", page),
        ("js/main.js", b"1".into()),
        ("icon.png", image()),
        ("art/back.png", image()),
        ("share.png", image()),
    ]);
    let game = game.target(Target::Web).settings("rule = [{match = '*.png', scale = 0.5, atlas = 'a'}, {match = 'share.png', keep_path = true}]");
    game.build();
    assert_eq!(
        game.outputs(),
        [
            "art/back.png",
            "icon.png",
            "index.html",
            "js/main.js",
            "lissom-manifest.json",
            "share.png"
        ]
    );
    game.assert_passes("icon.png", 80.0);
    assert_eq!(texture(&game, "icon.png").plain.file, "icon.png");
}

#[test]
fn scaling_keeps_the_logical_size_and_spares_data() {
    let files = [
        ("house.png", png(art::sprite(100, 60, 1))),
        ("pixels.png", png(art::pixel_art(40))),
        ("bumps.png", png(art::normal_map(40))),
    ];
    let game =
        Game::new(files).target(Target::Mobile).settings("[[rule]]\nmatch = '*'\nscale = 0.65");
    let report = game.build();
    assert_eq!(
        (game.manifest().images["house.png"].size, texture(&game, "house.png").size),
        ([100, 60], [65, 39])
    );
    assert_eq!(game.output_image(&texture(&game, "house.png").plain.file).dimensions(), (65, 39));
    assert_eq!(texture(&game, "pixels.png").size, [26, 26]);
    let bumps = texture(&game, "bumps.png");
    assert!(
        bumps.astc.is_none()
            && game.output_image(&bumps.plain.file) == game.source_image("bumps.png")
    );
    assert_mentions(&row(&report, "bumps.png").reason, &["normal map"]);
}

#[test]
fn a_turned_photograph_is_stored_upright() {
    for orientation in 2..=8 {
        let game = Game::new([("a.jpg", art::turned_jpeg(art::painting(40, 24, 1), orientation))])
            .target(Target::Web);
        game.build();
        let mut upright = DynamicImage::from(game.source_image("a.jpg"));
        upright.apply_orientation(Orientation::from_exif(orientation).unwrap());
        assert_eq!(game.manifest().images["a.jpg"].size, [upright.width(), upright.height()]);
        assert!(
            referee::worst_window(
                &upright.into_rgba8(),
                &game.output_image(&texture(&game, "a.jpg").plain.file),
                (8, 8)
            ) < 16.5
        );
    }
}

#[test]
fn targets_and_profiles_come_out_of_one_run() {
    let settings = "profile = { low = { scale = 0.5, quality = 70 }, high = {} }\nrule = [{ match = '*', target = 'mobile', profile = 'high', astc = '4x4' }]";
    let mut game = Game::new([("a.png", png(art::sprite(64, 64, 1)))]).settings(settings);
    game.request.goal =
        Goal::Game { targets: vec![Target::Web, Target::Mobile], budget_bytes: None };
    game.request.profiles = vec!["low".into(), "high".into()];
    let built = build(&game.request, &()).unwrap();
    let seen: Vec<_> = built
        .iter()
        .map(|built| {
            (built.report.target.as_str(), built.report.quality, built.report.files[0].scale)
        })
        .collect();
    assert_eq!(
        seen,
        [
            ("web-high", 80.0, None),
            ("web-low", 70.0, Some(0.5)),
            ("mobile-high", 80.0, None),
            ("mobile-low", 70.0, Some(0.5))
        ]
    );
    assert_eq!(built[2].report.files[0].astc.as_ref().unwrap().block.to_string(), "4x4");
    assert!(
        game.path("out/mobile-low/lissom-manifest.json").is_file()
            && game.path("out-report/web-high/index.html").is_file()
    );

    game.request.profiles = vec!["lwo".into()];
    assert_mentions(&game.failure(), &["`lwo`"]);
}

#[test]
fn only_an_image_with_no_fine_detail_is_suggested_for_scaling() {
    let haze = RgbaImage::from_fn(256, 256, |x, y| image::Rgba([x as u8, y as u8, 90, 255]));
    let report =
        Game::new([("haze.png", png(haze)), ("grainy.png", png(art::painting(128, 128, 1)))])
            .target(Target::Web)
            .build();
    assert_eq!(
        report.suggestions.iter().map(|suggestion| suggestion.path.as_str()).collect::<Vec<_>>(),
        ["haze.png"]
    );
}

#[test]
fn astc_alone_renames_what_passes_and_keeps_what_does_not() {
    let files = [
        ("a/b.png", png(art::sprite(50, 50, 1))),
        ("c.png", png(art::sprite(50, 50, 2))),
        ("noise.png", noise(32)),
        ("notes.txt", Vec::new()),
    ];
    let game = Game::new(files)
        .goal(Goal::Astc)
        .settings("[[rule]]\nmatch = 'c.png'\nastc = 'three'\nmipmaps = true\npremultiply = true");
    let report = game.build();
    assert_eq!(game.outputs(), ["a/b.astc", "c.ktx2", "noise.png"]);
    assert_mentions(&row(&report, "noise.png").reason, &["stays an ordinary image"]);
    game.assert_passes("noise.png", 80.0);
    assert_eq!(astc::decode(&game.output("c.ktx2")).unwrap()[(0, 0)], [0; 4]);

    game.put("game/a/b.jpg", art::jpeg(art::painting(50, 50, 1), 90));
    assert_mentions(&game.failure(), &["a/b.jpg", "a/b.png", "b.astc"]);
}

#[test]
fn every_way_of_linking_keeps_a_path() {
    let page = r#"<img srcset="a.txt 1x, b.txt 2x"><object data=c.txt><meta content="https://example.test/d.txt">
        <p style="background: URL(&quot;e.txt&quot;)"><script type=module>import level from "./h.json"</script>"#;
    let game = Game::new([
        ("index.html", page.into()),
        ("style.css", br#"a { background: image-set("f.txt" 1x, "g.txt" 2x) }"#.into()),
        ("model.gltf", br#"{"buffers": [{"uri": "i.bin"}]}"#.into()),
    ]);
    let linked = ["a.txt", "b.txt", "c.txt", "d.txt", "e.txt", "f.txt", "g.txt", "h.json", "i.bin"];
    linked.iter().for_each(|name| game.put(&format!("game/{name}"), "1"));
    let game = game.target(Target::Web);
    game.build();
    assert_eq!(linked.map(|name| game.manifest().files[name].file.clone()), linked);
}

#[test]
fn only_a_profile_that_is_really_srgb_is_dropped_and_grey_stays_grey() {
    let with_profile = |image: DynamicImage, space: &str, name: &str| {
        let (mut bytes, profile) = (Vec::new(), format!("{:16}{space}{name:>200}", ""));
        let mut encoder = image::codecs::png::PngEncoder::new(&mut bytes);
        image::ImageEncoder::set_icc_profile(&mut encoder, profile.into()).unwrap();
        image.write_with_encoder(encoder).unwrap();
        bytes
    };
    let painting = DynamicImage::from(art::painting(40, 40, 1));
    let game = Game::new([
        ("plain.png", with_profile(painting.clone(), "RGB ", "sRGB IEC61966-2.1")),
        ("wide.png", with_profile(painting.clone(), "RGB ", "LargeRGB-elle-V2-srgbtrc.icc")),
        ("grey.png", with_profile(painting.to_luma8().into(), "GRAY", "Dot Gain 20%")),
    ])
    .target(Target::Web);
    game.build();
    let output = |path| game.output(&texture(&game, path).plain.file);
    assert!(
        !art::contains(&output("plain.png"), b"ICCP")
            && art::contains(&output("wide.png"), b"LargeRGB")
    );
    assert!(
        art::contains(&output("grey.png"), b"iCCP")
            && !image::load_from_memory(&output("grey.png")).unwrap().color().has_color()
    );
}

#[test]
fn what_cannot_be_done_as_asked_is_said() {
    let files = [("old.png", png(art::premultiplied(&art::sprite(40, 40, 1)))), ("a.tga", vec![0])];
    let report = Game::new(files)
        .goal(Goal::Astc)
        .settings("rule = [{ match = '*', premultiply = true }]")
        .build();
    assert_mentions(&report.files[0].reason, &["look premultiplied already"]);
    assert_mentions(&report.warnings[0], &["a.tga"]);

    let opus = audio::convert(&art::wav(), AudioFormat::Opus, 32).unwrap().bytes;
    let report = Game::new([("a.ogg", opus)])
        .target(Target::Minigame)
        .settings("rule = [{ match = '*', lossless = true }]")
        .build();
    assert_mentions(&report.warnings[0], &["a.ogg", "despite `lossless`"]);
}
