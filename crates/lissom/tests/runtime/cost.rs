//! Draw calls, uploaded bytes and allocations.

use lissom::art::Align;
use lissom::draw::BatchEnd;
use lissom::{Blend, Content, FadeKind, Group, LayerOptions, Mesh, Order, Space, Sprite, Vec2};

use crate::{drawn, loose, packed, scatter, stage, text};

const SQUARE: [Vec2; 4] = [Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::Y];
const HALVES: [u32; 6] = [0, 1, 2, 0, 2, 3];

#[test]
fn a_batch_ends_only_when_it_has_no_unit_left_and_says_so() {
    let (mut scene, layer) = stage(Order::Depth);
    let images: Vec<_> = (0..9).map(|_| loose(&mut scene, [4, 4])).collect();
    for turn in 0..80 {
        scene.add(layer, images[turn % 8], Sprite::default()).unwrap();
    }
    assert_eq!(scene.draw().stats.draw_calls, 1);

    let top = scene.add_layer("top", LayerOptions::default()).unwrap();
    scene.add(top, images[0], Sprite::default()).unwrap();
    scene.add(top, images[8], Sprite::default()).unwrap();
    let &[first, second] = scene.draw().batches else { panic!("not two batches") };
    assert_eq!((first.count, first.textures().len(), second.count), (81, 8, 1));
    assert_eq!(
        first.ended,
        BatchEnd::OutOfTextureUnits { layer: top, texture: second.textures()[0] }
    );
    assert_eq!(second.ended, BatchEnd::EndOfPass);
}

#[test]
fn every_kind_of_content_and_state_shares_one_batch_and_a_steady_frame_allocates_nothing() {
    let (mut scene, world) = stage(Order::Y);
    let interface = scene
        .add_layer("interface", LayerOptions { space: Space::Screen, ..Default::default() })
        .unwrap();
    let (image, other, font) =
        (packed(&mut scene, [30, 30]), loose(&mut scene, [9, 9]), text::font(&mut scene));
    scene.art_mut().set_nine_slice(image, [4.0; 4]).unwrap();
    let flipbook = scene.art_mut().add_flipbook(&[image, other], 20.0, true).unwrap();
    let (rng, group) =
        (&mut fastrand::Rng::with_seed(1), scene.add_group(Group::default()).unwrap());
    let homes: Vec<_> = (0..3000).map(|_| scatter(rng, 2000.0)).collect();
    let walkers: Vec<_> =
        homes.iter().map(|&home| scene.add(world, flipbook, Sprite::at(home)).unwrap()).collect();
    let glow = Sprite {
        blend: Blend::Additive,
        tint: [255, 0, 0, 99],
        rotation: 1.0,
        ..Sprite::default()
    };
    let [label, panel, flag] = [(); 3].map(|()| scene.add(interface, image, glow).unwrap());
    scene.set_group(flag, Some(group)).unwrap();
    scene.display.overlay = true;

    let mut lap = |offset: f32| {
        for frame in 0..60 {
            let swing = Vec2::from_angle(frame as f32 / 9.0);
            scene.advance(1.0 / 60.0).unwrap();
            scene.camera_mut().look_at(swing * 900.0).unwrap();
            for (&walker, &home) in walkers.iter().zip(&homes) {
                scene.set_position(walker, home + swing * offset).unwrap();
            }
            scene.fade(walkers[frame], FadeKind::InkToColour, 0.5).unwrap();
            scene.update_group(group, |group| group.rotation += 0.1).unwrap();
            let mesh = Mesh {
                image,
                positions: &SQUARE.map(|at| at * 20.0 + swing),
                uvs: &SQUARE,
                indices: &HALVES,
            };
            scene.set_content(flag, mesh).unwrap();
            scene.set_content(panel, Content::Panel { image, size: swing + 50.0 }).unwrap();
            let text = ["AB", "BAA"][frame % 2];
            scene.set_content(label, Content::Text { font, text, align: Align::Centre }).unwrap();
            assert_eq!(scene.draw().stats.draw_calls, 1);
        }
    };
    lap(100.0);
    lap(100.0);
    assert_eq!(allocation_counter::measure(|| lap(137.0)).count_total, 0);
}

#[test]
fn only_what_changed_is_uploaded_and_colour_only_where_a_layer_uses_it() {
    let (mut scene, plain) = stage(Order::Depth);
    let (tinted, image) =
        (scene.add_layer("tinted", LayerOptions::default()).unwrap(), packed(&mut scene, [8, 8]));
    let flipped = Sprite { flip_x: true, ..Sprite::at([50.0, 50.0]) };
    let crowd: Vec<_> = (0..1000).map(|_| scene.add(plain, image, flipped).unwrap()).collect();
    for _ in 0..10 {
        scene.add(tinted, image, Sprite { tint: [9; 4], ..flipped }).unwrap();
    }
    scene.draw();
    assert_eq!(scene.draw().stats.uploaded_bytes, 0);
    scene.camera_mut().pan([5.0, 5.0]).unwrap();
    assert_eq!(scene.draw().stats.uploaded_bytes, 0);
    scene.set_position(crowd[500], [60.0, 60.0]).unwrap();
    assert_eq!(scene.draw().stats.uploaded_bytes, 8);
    scene.positions_mut(plain, 0..1000).unwrap().fill(Vec2::splat(70.0));
    assert_eq!(scene.draw().stats.uploaded_bytes, 1000 * 8);
    scene.remove(crowd[0]).unwrap();
    let stats = *scene.draw().stats;
    assert_eq!((stats.uploaded_bytes, stats.draw_calls), (999 * 12 + 10 * 16, 1));
}

#[test]
fn a_fade_costs_nothing_after_the_frame_that_starts_it() {
    let (mut scene, layer) = stage(Order::Y);
    let image = packed(&mut scene, [8, 8]);
    for kind in [FadeKind::In, FadeKind::Out, FadeKind::InkToColour, FadeKind::ColourToInk] {
        scene.add(layer, image, Sprite::default()).unwrap();
        let sprite = scene.add(layer, image, Sprite::default()).unwrap();
        scene.fade(sprite, kind, 1.0).unwrap();
    }
    scene.draw();
    for _ in 0..90 {
        scene.advance(1.0 / 60.0).unwrap();
        let stats = scene.draw().stats;
        assert_eq!((stats.draw_calls, stats.uploaded_bytes, stats.examined), (1, 0, 0));
    }
}

#[test]
fn a_flipbook_uploads_only_when_it_turns_a_page_and_can_stop_on_its_last() {
    let (mut scene, layer) = stage(Order::Depth);
    let frames = [10, 20, 30].map(|side| packed(&mut scene, [side, side]));
    let flipbook = scene.art_mut().add_flipbook(&frames, 2.0, false).unwrap();
    scene.add(layer, flipbook, Sprite { anchor: Vec2::ONE, ..Sprite::at([100.0, 100.0]) }).unwrap();
    let mut seen = Vec::new();
    for _ in 0..8 {
        seen.push((drawn(&mut scene)[0].x, scene.last_frame().stats.uploaded_bytes > 0));
        scene.advance(0.25).unwrap();
    }
    let turns = [(90.0, true), (90.0, false), (80.0, true), (80.0, false), (70.0, true)];
    assert_eq!((&seen[..5], &seen[5..]), (&turns[..], &[(70.0, false); 3][..]));
}

#[test]
fn two_triangles_are_one_quad_and_a_panel_is_nine() {
    let (mut scene, layer) = stage(Order::Depth);
    let image = packed(&mut scene, [30, 30]);
    let mesh = Mesh { image, positions: &SQUARE, uvs: &SQUARE, indices: &HALVES };
    let sprite = scene.add(layer, mesh, Sprite::default()).unwrap();
    assert_eq!(scene.draw().stats.quads, 1);
    scene.art_mut().set_nine_slice(image, [5.0; 4]).unwrap();
    for (side, quads) in [(90.0, 9), (6.0, 4), (0.0, 0)] {
        scene.set_content(sprite, Content::Panel { image, size: Vec2::splat(side) }).unwrap();
        assert_eq!(scene.draw().stats.quads, quads);
    }
}
