//! The output of a real build: scaled, trimmed, cut, packed, outlined and in ASTC.

use std::fs;
use std::path::Path;

use image::RgbaImage;
use lissom::draw::OVERDRAW_STEP;
use lissom::glam::Affine2;
use lissom::{Filter, Scene, Sprite, Vec2};
use lissom_build::settings::Settings;
use lissom_build::{Goal, Request, Target};
use lissom_format::Manifest;
use lissom_host::disk::Folder;
use lissom_host::headless::Headless;

use crate::reference::Canvas;
use crate::{SIZE, stage};

const SETTINGS: &str = "
quality = 92

[atlas.town]
max_size = 256
rotate = true

[[rule]]
match = '*.png'
astc = '4x4'
scale = 0.5
outline = true
hit_polygon = true

[[rule]]
match = ['pole.png', 'gem.png']
atlas = 'town'

[[rule]]
match = 'moon.png'
mipmaps = true
container = 'CONTAINER'
";

/// A soft diamond of smooth colour, which loses little by scaling.
fn diamond(width: u32, height: u32) -> RgbaImage {
    RgbaImage::from_fn(width, height, |x, y| {
        let at = Vec2::new(x as f32 / width as f32, y as f32 / height as f32);
        let depth = 0.45 - (at - 0.5).abs().element_sum();
        image::Rgba(
            [at.x, at.y, 0.5 + (y as f32 / 9.0).sin() / 3.0, depth * 4.0]
                .map(|value| (value * 255.0) as u8),
        )
    })
}

fn art() -> [(&'static str, RgbaImage, Sprite); 3] {
    let middle = Sprite { anchor: Vec2::splat(0.5), ..Sprite::at([80.0, 60.0]) };
    [
        ("moon.png", diamond(90, 70), Sprite::at([0.0, 0.0])),
        ("gem.png", diamond(64, 80), Sprite { flip_x: true, ..Sprite::at([158.0, 36.0]) }),
        ("pole.png", diamond(48, 700), Sprite { rotation: -2.0, ..middle }),
    ]
}

fn build(scratch: &Path, container: &str) -> Manifest {
    let game = scratch.join("game");
    fs::create_dir(&game).unwrap();
    art().iter().for_each(|(path, picture, _)| picture.save(game.join(path)).unwrap());
    let mut request = Request::new(game, scratch.join("out"));
    request.settings =
        Settings::parse(&SETTINGS.replace("CONTAINER", container), "lissom.toml").unwrap();
    request.goal = Goal::Game { targets: vec![Target::Mobile], budget_bytes: None };
    request.cache = Some(scratch.join("cache"));
    lissom_build::build(&request, &()).unwrap();
    Manifest::from_json(&fs::read(scratch.join("out/lissom-manifest.json")).unwrap()).unwrap()
}

fn load(out: &Path, astc: bool) -> (Headless, Scene, Folder) {
    let (mut gpu, mut scene, layer) = stage(astc);
    let folder = Folder::open(out, scene.art_mut(), Filter::Smooth).unwrap();
    for (path, _, sprite) in art() {
        scene.add(layer, folder.image(path).unwrap(), sprite).unwrap();
    }
    gpu.draw(&mut scene).unwrap();
    (gpu, scene, folder)
}

/// Loads what is in view, compares it with the source art, and returns the textures' size.
fn assert_looks_like_the_source(gpu: &mut Headless, scene: &mut Scene, folder: &Folder) -> u64 {
    assert!(folder.pump(scene.art_mut()).is_empty());
    let mut canvas = Canvas::new();
    art().iter().for_each(|(_, picture, sprite)| canvas.sprite(picture, sprite, Affine2::IDENTITY));
    let (worst, mean) = canvas.errors(&gpu.draw(scene).unwrap());
    // This much is lost in halving the art and in ASTC's finest blocks.
    assert!(worst < 40.0 && mean < 2.5, "worst {worst}, mean {mean} on {:?}", scene.art().device());
    assert_eq!(scene.last_frame().stats.draw_calls, 1);
    scene.last_frame().stats.texture_bytes
}

#[test]
fn a_build_looks_like_its_source_in_every_variant_and_container() {
    for container in ["astc", "ktx", "ktx2"] {
        let scratch = tempfile::tempdir().unwrap();
        let (manifest, out) = (build(scratch.path(), container), scratch.path().join("out"));
        assert!(manifest.images["pole.png"].pieces.as_ref().unwrap().len() > 1);
        assert!(manifest.textures.iter().all(|texture| texture.astc.is_some()));
        let bytes_with = |astc| {
            let (mut gpu, mut scene, folder) = load(&out, astc);
            let bytes = assert_looks_like_the_source(&mut gpu, &mut scene, &folder);
            gpu = Headless::new(SIZE).unwrap();
            scene.context_lost();
            gpu.draw(&mut scene).unwrap();
            assert_eq!(assert_looks_like_the_source(&mut gpu, &mut scene, &folder), bytes);
            bytes
        };
        let plain = bytes_with(false);
        assert!(bytes_with(true) * 3 < plain);

        manifest
            .textures
            .iter()
            .for_each(|texture| fs::write(out.join(&texture.plain.file), "junk").unwrap());
        assert_eq!(bytes_with(false), plain, "decoded in software");

        fs::remove_dir_all(out.join("files")).unwrap();
        let (mut gpu, mut scene, folder) = load(&out, true);
        assert_eq!(folder.pump(scene.art_mut()).len(), manifest.textures.len());
        assert!(gpu.draw(&mut scene).unwrap().contains(&[255, 0, 255, 255]));
    }
}

#[test]
fn a_builds_polygons_cut_overdraw_and_guide_taps() {
    let scratch = tempfile::tempdir().unwrap();
    build(scratch.path(), "astc");
    let (mut gpu, mut scene, layer) = stage(false);
    let folder = Folder::open(scratch.path().join("out"), scene.art_mut(), Filter::Smooth).unwrap();
    assert!(folder.image("mon.png").unwrap_err().to_string().contains("mon.png"));
    let moon = folder.image("moon.png").unwrap();
    let sprite = scene.add(layer, moon, Sprite::default()).unwrap();
    assert_eq!((scene.pick([45.0, 35.0]), scene.pick([12.0, 12.0])), (Some(sprite), None));

    scene.art_mut().preload(moon).unwrap();
    assert!(folder.pump(scene.art_mut()).is_empty());
    scene.display.overdraw = true;
    let heat = gpu.draw(&mut scene).unwrap();
    let coats: u32 = heat.iter().map(|pixel| u32::from(pixel[2] / OVERDRAW_STEP[2])).sum();
    assert!((2500..90 * 70 * 6 / 10).contains(&coats), "{coats}");
}
