//! Scenes made in code.

use fastrand::Rng;
use lissom::draw::OVERDRAW_STEP;
use lissom::glam::Affine2;
use lissom::{
    Blend, Content, Fade, FadeKind, ImageOptions, LayerOptions, Mesh, Order, Space, Sprite, Vec2,
};
use lissom_host::headless::Headless;

use crate::reference::{self, BACKGROUND, Canvas, noise, pixels};
use crate::{SIZE, stage};

fn any_sprite(rng: &mut Rng, time_s: f32) -> Sprite {
    let mut pair = || Vec2::new(rng.f32(), rng.f32());
    let (position, anchor, scale) = (pair() * 260.0 - 60.0, pair(), pair() + 0.8);
    let kinds = [FadeKind::In, FadeKind::Out, FadeKind::InkToColour, FadeKind::ColourToInk];
    let fade =
        Fade { kind: kinds[rng.usize(..4)], start_s: time_s + rng.f32() - 0.5, length_s: 0.7 };
    let mut rarely = || rng.u8(..4) == 0;
    Sprite {
        anchor,
        scale: if rarely() { scale } else { Vec2::ONE },
        rotation: if rarely() { position.x } else { 0.0 },
        flip_x: rarely(),
        flip_y: rarely(),
        blend: if rarely() { Blend::Additive } else { Blend::Normal },
        fade: rarely().then_some(fade),
        visible: !rarely(),
        tint: if rarely() { std::array::from_fn(|_| rng.u8(100..)) } else { lissom::WHITE },
        ..Sprite::at(position)
    }
}

#[test]
fn changing_scenes_match_the_reference_in_every_frame_and_survive_a_lost_context() {
    for seed in 0..4 {
        let (rng, (mut gpu, mut scene, ground)) = (&mut Rng::with_seed(seed), stage(false));
        let town = scene
            .add_layer("town", LayerOptions { order: Order::Y, ..Default::default() })
            .unwrap();
        let interface = scene
            .add_layer("ui", LayerOptions { space: Space::Screen, ..Default::default() })
            .unwrap();
        let layers = [ground, town, interface];
        let pictures: Vec<_> = (0..16).map(|at| noise(rng, 9 + 2 * at, 40 - at)).collect();
        let mut add = |(at, picture)| {
            let options = ImageOptions { atlas: at % 4 == 0, ..Default::default() };
            scene.art_mut().add_image(pixels(picture), options).unwrap()
        };
        let images: Vec<_> = pictures.iter().enumerate().map(&mut add).collect();
        let (mut sprites, mut most_calls) = (Vec::new(), 0);
        for frame in 0..14 {
            let time_s = scene.time_s() as f32;
            for _ in 0..if frame == 0 { 70 } else { rng.usize(..2) } {
                let (layer, picture) = (rng.usize(..3), rng.usize(..16));
                sprites.push((
                    layer,
                    picture,
                    scene.add(layers[layer], images[picture], any_sprite(rng, time_s)).unwrap(),
                ));
            }
            let (chosen, other) = (rng.usize(..sprites.len()), any_sprite(rng, time_s));
            match frame % 5 {
                0 => scene.remove(sprites.remove(chosen).2).unwrap(),
                1 => scene.update(sprites[chosen].2, |sprite| *sprite = other).unwrap(),
                2 => scene.update(sprites[chosen].2, |sprite| sprite.position.x += 1.3).unwrap(),
                3 => scene.camera_mut().set(other.position / 4.0, 1.0 + rng.f32()).unwrap(),
                _ => scene.art_mut().set_budget(0),
            }
            if frame == 7 {
                gpu = Headless::new(SIZE).unwrap();
                scene.context_lost();
            }
            let hidden = (frame == 9).then(|| rng.usize(..3));
            (0..3)
                .for_each(|layer| scene.show_layer(layers[layer], hidden != Some(layer)).unwrap());

            let (mut canvas, camera) = (Canvas::new(), *scene.camera());
            canvas.time_s = time_s;
            let world = Affine2::from_scale(Vec2::splat(camera.zoom()))
                * Affine2::from_translation(-camera.position());
            let mut all: Vec<_> = sprites
                .iter()
                .map(|&(layer, picture, id)| (layer, picture, scene.sprite(id).unwrap()))
                .collect();
            let rank = |&(layer, _, sprite): &(usize, usize, Sprite)| {
                (layer, if layer == 1 { sprite.position.y } else { 0.0 })
            };
            all.sort_by(|a, b| rank(a).partial_cmp(&rank(b)).unwrap());
            for (layer, picture, sprite) in
                all.into_iter().filter(|sprite| Some(sprite.0) != hidden)
            {
                canvas.sprite(
                    &pictures[picture],
                    &sprite,
                    if layer == 2 { Affine2::IDENTITY } else { world },
                );
            }
            canvas.assert_matches(
                &gpu.draw(&mut scene).unwrap(),
                &format!("seed {seed}, frame {frame}"),
            );
            most_calls = most_calls.max(scene.last_frame().stats.draw_calls);
            scene.advance(0.1).unwrap();
        }
        assert!(most_calls > 1);
    }
}

#[test]
fn as_many_textures_as_the_device_has_units_go_in_one_call() {
    let mut gpu = Headless::new(SIZE).unwrap();
    let (mut scene, mut canvas, rng) =
        (gpu.scene(gpu.device()).unwrap(), Canvas::new(), &mut Rng::with_seed(0));
    scene.display.background = BACKGROUND;
    let layer = scene.add_layer("main", LayerOptions::default()).unwrap();
    for unit in 0..gpu.device().texture_units {
        let (picture, sprite) =
            (noise(rng, 20, 20), Sprite::at([unit as f32 * 4.0, unit as f32 * 3.0]));
        let image = scene
            .art_mut()
            .add_image(pixels(&picture), ImageOptions { atlas: false, ..Default::default() });
        scene.add(layer, image.unwrap(), sprite).unwrap();
        canvas.sprite(&picture, &sprite, Affine2::IDENTITY);
    }
    canvas.assert_matches(&gpu.draw(&mut scene).unwrap(), "all units");
    assert_eq!(scene.last_frame().stats.draw_calls, 1);
}

#[test]
fn a_long_picture_cut_up_in_reused_atlas_space_shows_no_seam_and_no_bleeding() {
    let (rng, (mut gpu, mut scene, layer)) = (&mut Rng::with_seed(5), stage(false));
    let anchor = scene.art_mut().add_image(pixels(&noise(rng, 9, 9)), Default::default()).unwrap();
    let sprite = scene.add(layer, anchor, Sprite::default()).unwrap();
    for (width, height) in [(900, 9), (7, 1300), (600, 12), (11, 800)] {
        let picture = noise(rng, width, height);
        let image = scene.art_mut().add_image(pixels(&picture), Default::default()).unwrap();
        scene.set_content(sprite, image).unwrap();
        for along in [0.0, 254.0, 508.0, width.max(height) as f32] {
            let anchor = (Vec2::splat(along) / reference::size(&picture)).min(Vec2::ONE);
            let settings = Sprite {
                anchor,
                scale: Vec2::splat(5.3),
                rotation: 0.4,
                ..Sprite::at([80.0, 60.0])
            };
            scene.update(sprite, |sprite| *sprite = settings).unwrap();
            let mut canvas = Canvas::new();
            canvas.sprite(&picture, &settings, Affine2::IDENTITY);
            canvas.assert_matches(
                &gpu.draw(&mut scene).unwrap(),
                &format!("{width}×{height} at {along}"),
            );
            let stats = scene.last_frame().stats;
            assert!(stats.quads > 2 && stats.textures == 1, "{stats:?}");
        }
        scene.art_mut().remove_image(image).unwrap();
    }
}

#[test]
fn panels_and_meshes_match_the_reference_across_the_cuts_of_their_image() {
    let (mut gpu, mut scene, layer) = stage(false);
    let picture = image::RgbaImage::from_fn(300, 24, |x, y| {
        image::Rgba([(x % 32 * 8) as u8, (y * 10) as u8, 90, 200])
    });
    let image = scene.art_mut().add_image(pixels(&picture), Default::default()).unwrap();
    scene.art_mut().set_nine_slice(image, [10.0, 4.0, 60.0, 8.0]).unwrap();
    let mut canvas = Canvas::new();

    let (panel, size) = (Sprite::at([4.25, 3.25]), Vec2::new(150.0, 50.0));
    scene.add(layer, Content::Panel { image, size }, panel).unwrap();
    let stretch = |at: f32, [before, after, from, to]: [f32; 4]| {
        let middle = (at - before).clamp(0.0, to - before - after);
        at + middle * ((from - before - after) / (to - before - after) - 1.0)
    };
    let source = |at: Vec2| {
        Vec2::new(stretch(at.x, [10.0, 60.0, 300.0, 150.0]), stretch(at.y, [4.0, 8.0, 24.0, 50.0]))
    };
    canvas.warped(&picture, size, &panel, Affine2::IDENTITY, source);

    let (mesh, size) =
        (Sprite { rotation: 0.1, ..Sprite::at([8.0, 60.0]) }, Vec2::new(140.0, 40.0));
    let uvs = [Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::Y, Vec2::new(0.6, 0.3)];
    let (positions, indices) = (&uvs.map(|uv| uv * size), &[0, 1, 4, 1, 2, 4, 4, 3, 2, 3, 0, 4]);
    scene.add(layer, Mesh { image, positions, uvs: &uvs, indices }, mesh).unwrap();
    canvas.warped(&picture, size, &mesh, Affine2::IDENTITY, |at| {
        at / size * reference::size(&picture)
    });
    canvas.assert_matches(&gpu.draw(&mut scene).unwrap(), "panel and mesh");
}

#[test]
fn the_overdraw_view_counts_coats_and_the_overlay_leaves_the_figures_alone() {
    let (mut gpu, mut scene, layer) = stage(false);
    let image = scene
        .art_mut()
        .add_image(pixels(&noise(&mut Rng::with_seed(0), 30, 30)), Default::default())
        .unwrap();
    for x in [100.0, 110.0, 120.0] {
        scene.add(layer, image, Sprite::at([x, 100.0])).unwrap();
    }
    scene.display.overdraw = true;
    let heat = gpu.draw(&mut scene).unwrap();
    let coats =
        [95, 105, 115, 125, 145].map(|x| heat[115 * SIZE[0] as usize + x][2] / OVERDRAW_STEP[2]);
    assert_eq!(coats, [0, 1, 2, 3, 1]);

    scene.display.overlay = true;
    let lit = gpu.draw(&mut scene).unwrap().iter().filter(|&&pixel| pixel == lissom::WHITE).count();
    let stats = scene.last_frame().stats;
    assert!(lit > 1000, "{lit}");
    assert_eq!((stats.draw_calls, stats.quads, stats.textures, stats.uploaded_bytes), (1, 3, 1, 0));
}
