//! Picking, against moving every polygon into the world.

use lissom::glam::Affine2;
use lissom::{FadeKind, Group, LayerOptions, Order, Space, Sprite, SpriteId, Vec2, polygon};

use crate::{SCREEN, packed, scatter, stage};

const BOOT: [[f32; 2]; 6] = [[0., 0.], [15., 0.], [15., 40.], [40., 40.], [40., 60.], [0., 60.]];

#[test]
fn picking_finds_each_sprite_whose_polygon_holds_the_point_topmost_first() {
    let mut hits = 0;
    for seed in 0..20 {
        let rng = &mut fastrand::Rng::with_seed(seed);
        let (mut scene, layer) = stage(Order::Depth);
        let (image, boot) = (packed(&mut scene, [40, 60]), BOOT.map(Vec2::from));
        scene.art_mut().set_hit_polygon(image, &boot).unwrap();
        let group = scene.add_group(Group::default()).unwrap();
        let sprites: Vec<_> =
            (0..150).map(|_| scene.add(layer, image, Sprite::default()).unwrap()).collect();
        sprites.iter().for_each(|&sprite| scene.set_group(sprite, Some(group)).unwrap());
        scene.draw();

        let (shift, turn) = (scatter(rng, 50.0), rng.f32());
        scene
            .update_group(group, |group| (group.position, group.rotation) = (shift, turn))
            .unwrap();
        scene.camera_mut().set([-300.0, -250.0], 1.3).unwrap();
        let mut polygons = Vec::new();
        for &id in sprites.iter().rev() {
            let (scale, rotation, anchor, flip_x) =
                (scatter(rng, 2.5), rng.f32() * 7.0, scatter(rng, 1.0), rng.bool());
            let sprite =
                Sprite { scale, rotation, anchor, flip_x, ..Sprite::at(scatter(rng, 300.0)) };
            scene.update(id, |old| *old = sprite).unwrap();
            let scale = if flip_x { scale.with_x(-scale.x) } else { scale };
            let to_world = Affine2::from_angle_translation(turn, shift)
                * Affine2::from_scale_angle_translation(scale, rotation, sprite.position);
            polygons.push((
                id,
                boot.map(|at| to_world.transform_point2(at - anchor * Vec2::new(40.0, 60.0))),
            ));
        }
        let mut picked = Vec::new();
        for _ in 0..100 {
            let screen = Vec2::new(rng.f32(), rng.f32()) * SCREEN;
            let world = scene.camera().to_world(screen);
            let under = polygons.iter().filter(|(_, corners)| polygon::contains(corners, world));
            scene.pick_all(screen, &mut picked);
            assert_eq!(picked, under.map(|(id, _)| *id).collect::<Vec<SpriteId>>(), "seed {seed}");
            hits += picked.len();
        }
    }
    assert!(hits > 500);
}

#[test]
fn what_cannot_be_seen_lets_a_tap_through() {
    let (mut scene, world) = stage(Order::Y);
    let interface = scene
        .add_layer("interface", LayerOptions { space: Space::Screen, ..Default::default() })
        .unwrap();
    let image = packed(&mut scene, [20, 20]);
    scene.camera_mut().set([1000.0, 1000.0], 2.0).unwrap();
    let [front, back] =
        [1002.0, 1000.0].map(|y| scene.add(world, image, Sprite::at([1000.0, y])).unwrap());
    let button = scene.add(interface, image, Sprite::default()).unwrap();
    let tap = Vec2::splat(10.0);

    assert_eq!(scene.pick(tap), Some(button));
    scene.show_layer(interface, false).unwrap();
    assert_eq!(scene.pick(tap), Some(front));
    scene.fade(front, FadeKind::Out, 1.0).unwrap();
    scene.advance(1.0).unwrap();
    assert_eq!(scene.pick(tap), Some(back));
    scene.set_hit_polygon(back, &[Vec2::ZERO, Vec2::X, Vec2::Y]).unwrap();
    assert_eq!((scene.pick(tap), scene.pick(Vec2::NAN)), (None, None));
}
