//! Bad input gets an error or a placeholder, and leaves the scene as it was.

use lissom::{
    Content, Error, Group, ImageOptions, LayerOptions, Mesh, Order, Pixels, Rect, Sprite, Vec2,
};

use crate::{drawn, packed, shows_placeholder, stage, white};

#[test]
fn a_stale_handle_is_refused_even_once_its_place_is_reused() {
    let (mut scene, layer) = stage(Order::Depth);
    let image = packed(&mut scene, [8, 8]);
    let old = scene.add(layer, image, Sprite::default()).unwrap();
    scene.remove(old).unwrap();
    let new = scene.add(layer, image, Sprite::default()).unwrap();
    assert_eq!(scene.index(new), Ok(0));
    assert_eq!(
        [scene.set_position(old, Vec2::ONE), scene.remove(old)],
        [const { Err(Error::Stale("sprite")) }; 2]
    );

    let region = scene.art_mut().add_region(image, Rect::new([1.0, 1.0], [4.0, 4.0])).unwrap();
    scene.set_content(new, region).unwrap();
    scene.art_mut().remove_image(image).unwrap();
    assert!(shows_placeholder(&mut scene));
    assert_eq!(scene.add(layer, region, Sprite::default()), Err(Error::Stale("image")));
}

#[test]
fn numbers_that_are_not_finite_move_nothing() {
    let (mut scene, layer) = stage(Order::Y);
    let (image, home) = (packed(&mut scene, [8, 8]), Vec2::splat(5.0));
    let sprites: Vec<_> =
        (0..70).map(|_| scene.add(layer, image, Sprite::at(home)).unwrap()).collect();
    scene.draw();
    for bad in [f32::NAN, f32::INFINITY, f32::NEG_INFINITY] {
        assert_eq!(scene.set_position(sprites[0], [bad, 0.0]), Err(Error::NotFinite("position")));
        assert_eq!(
            scene.update(sprites[0], |sprite| sprite.scale.y = bad),
            Err(Error::NotFinite("scale"))
        );
        assert!(scene.camera_mut().pan([bad, 0.0]).is_err() && scene.advance(bad.into()).is_err());
        let positions = scene.positions_mut(layer, 0..70).unwrap();
        (positions[3].x, positions[40].y, positions[69].x) = (bad, bad, bad);
        scene.rotations_mut(layer, 9..10).unwrap()[0] = bad;
        assert_eq!((drawn(&mut scene), scene.last_frame().stats.rejected), (vec![home; 70], 4));
    }
    assert!(scene.positions_mut(layer, 60..71).is_err());
}

#[test]
fn sprites_and_cameras_at_the_ends_of_the_number_line_do_no_harm() {
    let (mut scene, layer) = stage(Order::Y);
    let image = packed(&mut scene, [8, 8]);
    let ends = [f32::MIN, -1e20, 0.0, 1e-40, f32::MAX];
    for (at, scale) in ends.into_iter().flat_map(|at| ends.map(|scale| (at, Vec2::splat(scale)))) {
        scene
            .add(layer, image, Sprite { scale, rotation: at, depth: at, ..Sprite::at([at, -at]) })
            .unwrap();
        scene.camera_mut().set([at, at], 1e-6).unwrap();
        scene.draw();
        scene.pick(scale);
    }
    scene.camera_mut().set(Vec2::ZERO, 1.0).unwrap();
    scene.add(layer, image, Sprite::at([7.0, 7.0])).unwrap();
    assert!(drawn(&mut scene).contains(&Vec2::splat(7.0)));
}

#[test]
fn unfit_pictures_and_meshes_are_refused() {
    let (mut scene, layer) = stage(Order::Depth);
    let added = scene.art_mut().add_image(white([2049, 300]), ImageOptions::default());
    assert_eq!(added, Err(Error::TooLarge { side_px: 2049, limit_px: 2048 }));
    assert!(
        Pixels::from_rgba([2, 2], vec![0; 15]).is_err()
            && Pixels::from_rgba([0, 2], vec![]).is_err()
    );

    let (image, corners) = (packed(&mut scene, [8, 8]), &[Vec2::ZERO, Vec2::X, Vec2::Y][..]);
    assert!(scene.art_mut().add_region(image, Rect::new([4.0, 4.0], [5.0, 1.0])).is_err());
    let mesh = Mesh { image, positions: corners, uvs: corners, indices: &[0, 1, 2] };
    let sprite = scene.add(layer, mesh, Sprite::default()).unwrap();
    for bad in [
        Mesh { indices: &[0, 1, 3], ..mesh }.into(),
        Mesh { indices: &[0, 1], ..mesh }.into(),
        Mesh { uvs: &corners[..2], ..mesh }.into(),
        Mesh { positions: &[Vec2::NAN; 3], ..mesh }.into(),
        Content::Panel { image, size: Vec2::NEG_ONE },
    ] {
        assert!(scene.set_content(sprite, bad).is_err());
        assert_eq!(scene.draw().stats.quads, 1);
    }
}

#[test]
fn groups_nest_to_any_depth_span_layers_and_take_their_members_with_them() {
    let (mut scene, low) = stage(Order::Depth);
    let (high, image) =
        (scene.add_layer("high", LayerOptions::default()).unwrap(), packed(&mut scene, [8, 8]));
    let step = Group { position: Vec2::new(1.0 / 256.0, 0.0), ..Group::default() };
    let groups: Vec<_> = (0..25_600).map(|_| scene.add_group(step).unwrap()).collect();
    groups.windows(2).for_each(|pair| scene.set_parent(pair[0], Some(pair[1])).unwrap());
    let (inner, outer) = (groups[0], groups[groups.len() - 1]);
    assert!(scene.set_parent(outer, Some(inner)).is_err());

    let parts = [1.0, 2.0, 3.0].map(|y| scene.add(low, image, Sprite::at([0.0, y])).unwrap());
    for part in parts.into_iter().chain(parts) {
        scene.set_group(part, Some(inner)).unwrap();
    }
    scene.set_layer(parts[0], high).unwrap();
    assert_eq!(drawn(&mut scene), [2.0, 3.0, 1.0].map(|y| Vec2::new(100.0, y)));
    scene.remove_group(outer).unwrap();
    assert!(drawn(&mut scene).is_empty() && parts.iter().all(|&part| scene.sprite(part).is_err()));
}
