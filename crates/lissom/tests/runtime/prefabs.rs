//! Prefabs, and figures that are set in bulk.

use lissom::draw::word;
use lissom::{
    Blend, Error, FadeKind, Figure, FigureBuffer, Group, LayerOptions, Mesh, Order, Prefab, Rect,
    Sprite, Vec2, WHITE,
};

use crate::{drawn, packed, scatter, stage};

#[test]
fn a_prefab_moves_flips_fades_is_picked_and_vanishes_as_one() {
    let (mut scene, ground) = stage(Order::Y);
    let air = scene.add_layer("air", LayerOptions::default()).unwrap();
    let image = packed(&mut scene, [10, 10]);
    let flagpole = Prefab::default().with(air, image, Sprite::at([20.0, -50.0])).with(
        ground,
        image,
        Sprite::default(),
    );
    let [pole, other] =
        [100.0, 900.0].map(|x| scene.add_prefab(&flagpole, Group::at([x, 100.0])).unwrap());
    assert_eq!(drawn(&mut scene), [Vec2::new(100.0, 100.0), Vec2::new(120.0, 50.0)]);

    scene.update_group(pole, |group| (group.position.x, ()) = (200.0, group.flip_x(true))).unwrap();
    assert_eq!(drawn(&mut scene), [Vec2::new(200.0, 100.0), Vec2::new(180.0, 50.0)]);
    let picks = [[195.0, 105.0], [175.0, 55.0], [205.0, 105.0]].map(|at| scene.pick_group(at));
    assert_eq!(picks, [Some(pole), Some(pole), None]);

    scene.set_parent(pole, Some(other)).unwrap();
    scene.update_group(other, |group| group.position = Vec2::ZERO).unwrap();
    assert!(scene.fade_group(other, FadeKind::Out, f32::NAN, 0.0).is_err());
    scene.fade_group(other, FadeKind::Out, 1.0, 0.5).unwrap();
    scene.advance(1.4).unwrap();
    assert_eq!(scene.pick_group([175.0, 55.0]), Some(pole));
    scene.advance(0.2).unwrap();
    assert_eq!(scene.pick_group([175.0, 55.0]), None);

    let parts = scene.members(pole).unwrap().to_vec();
    scene.remove_group(other).unwrap();
    assert!(drawn(&mut scene).is_empty() && parts.iter().all(|&part| scene.sprite(part).is_err()));
}

#[test]
fn nothing_sorts_between_the_parts_of_a_prefab() {
    let ((mut scene, layer), mut rng) = (stage(Order::Y), fastrand::Rng::with_seed(5));
    let image = packed(&mut scene, [10, 10]);
    let roof = Vec2::new(0.0, -37.3);
    let house = Prefab::default().with(layer, image, Sprite::default()).with(
        layer,
        image,
        Sprite::at(roof),
    );
    let houses: Vec<_> =
        (0..2000).map(|_| scene.add_prefab(&house, Group::default()).unwrap()).collect();
    for _ in 0..3 {
        let mut places: Vec<_> = houses.iter().map(|_| scatter(&mut rng, 200.0) + 300.0).collect();
        for (&house, &place) in houses.iter().zip(&places) {
            scene.update_group(house, |group| group.position = place).unwrap();
        }
        places.sort_by(|a, b| a.y.total_cmp(&b.y));
        assert_eq!(
            drawn(&mut scene),
            places.iter().flat_map(|&wall| [wall, wall + roof]).collect::<Vec<_>>()
        );
        assert_eq!(scene.last_frame().stats.draw_calls, 1);
    }
}

#[test]
fn a_prefab_with_a_bad_part_adds_nothing() {
    let (mut scene, layer) = stage(Order::Depth);
    let [image, gone] = [0, 1].map(|_| packed(&mut scene, [10, 10]));
    scene.art_mut().remove_image(gone).unwrap();
    let prefab = Prefab::default().with(layer, image, Sprite::default()).with(
        layer,
        gone,
        Sprite::default(),
    );
    assert_eq!(scene.add_prefab(&prefab, Group::default()), Err(Error::Stale("image")));
    assert!(drawn(&mut scene).is_empty());
}

const SQUARE: [Vec2; 4] = [Vec2::ZERO, Vec2::X, Vec2::Y, Vec2::ONE];

#[test]
fn a_figure_is_one_sprite_that_deforms_without_allocating() {
    let (mut scene, layer) = stage(Order::Y);
    let (image, mut buffer) = (packed(&mut scene, [10, 10]), FigureBuffer::default());
    let sprite = scene
        .add(layer, image, Sprite { tint: [255, 255, 255, 51], ..Sprite::at([50.0, 50.0]) })
        .unwrap();
    let mut frame = |size: f32| {
        buffer.clear();
        for (shift, tint, blend) in
            [(0.0, WHITE, Blend::Normal), (100.0, [255, 0, 0, 255], Blend::Additive)]
        {
            let positions = &SQUARE.map(|corner| corner * size + shift);
            buffer.push(
                Mesh { image, positions, uvs: &SQUARE, indices: &[0, 1, 2, 3, 2, 1] },
                tint,
                blend,
            );
        }
        scene.set_content(sprite, buffer.figure()).unwrap();
        scene.draw();
    };
    [10.0, 11.0, 12.0].into_iter().for_each(&mut frame);
    assert_eq!(
        allocation_counter::measure(|| [20.0, 30.0].into_iter().for_each(frame)).count_total,
        0
    );

    let list = scene.last_frame();
    assert_eq!((list.stats.sprites, list.stats.quads, list.stats.draw_calls), (1, 2, 1));
    assert_eq!(list.instances.tints.items()[..2], [[255, 255, 255, 51], [255, 0, 0, 51]]);
    assert_eq!(
        [0, 1].map(|at| list.instances.words.items()[at] & word::ADDITIVE != 0),
        [false, true]
    );
    let picks = [75.0, 120.0, 175.0].map(|at| scene.pick([at, at]));
    assert_eq!(picks, [Some(sprite), None, Some(sprite)]);

    let good = buffer.figure();
    let bad = [
        Figure { indices: &good.indices[..9], ..good },
        Figure { indices: &[0, 1, 2, 3, 2, 1, 0, 1, 2, 3, 2, 4], ..good },
        Figure { uvs: &SQUARE, ..good },
        Figure { positions: &[Vec2::NAN; 8], ..good },
        Figure { reach: Rect::new(Vec2::ZERO, Vec2::INFINITY), ..good },
    ];
    for figure in bad {
        assert!(
            scene.set_content(sprite, figure).is_err()
                && scene.art_mut().add_figure(figure).is_err()
        );
        assert_eq!(scene.pick([175.0, 175.0]), Some(sprite));
    }
    scene.set_content(sprite, good).unwrap();
    assert_eq!(scene.draw().stats.quads, 2);
}
