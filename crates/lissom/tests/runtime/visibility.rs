//! Culling and sorting, against going through everything.

use lissom::cull::Grid;
use lissom::sort::{DepthOrder, Rank};
use lissom::{Order, Rect, Sprite, Vec2};

use crate::{drawn, packed, scatter, stage};

fn any_rect(rng: &mut fastrand::Rng, reach: f32) -> Rect {
    let side = |rng: &mut fastrand::Rng| 2_f32.powf(rng.f32().powi(3) * 34.0 - 2.0);
    Rect::new(scatter(rng, reach), [side(rng), side(rng)])
}

#[test]
fn the_grid_visits_every_overlapping_item_once() {
    for seed in 0..60 {
        let rng = &mut fastrand::Rng::with_seed(seed);
        let reach = [300.0, 1e4, 1e7, 1e13][seed as usize % 4];
        let (mut grid, mut items) = (Grid::new(rng.f32() * 200.0), vec![Rect::NOTHING; 400]);
        for _round in 0..12 {
            for _ in 0..150 {
                let item = rng.usize(..items.len());
                items[item] = if rng.u8(..8) == 0 { Rect::NOTHING } else { any_rect(rng, reach) };
                grid.place(item as u32, items[item]);
            }
            let (view, mut visits) = (any_rect(rng, reach), vec![0; items.len()]);
            grid.query(view, &mut |item| visits[item as usize] += 1);
            for (bounds, visits) in items.iter().zip(visits) {
                assert!(
                    visits == 1 || (visits == 0 && !bounds.overlaps(view)),
                    "seed {seed}: {bounds:?}"
                );
            }
        }
    }
}

#[test]
fn the_depth_order_is_that_of_a_stable_sort() {
    for seed in 0..60 {
        let rng = &mut fastrand::Rng::with_seed(seed);
        let (mut order, mut expected, mut depths) =
            (DepthOrder::default(), Vec::new(), [0.0_f32; 300]);
        for _frame in 0..20 {
            let upset = [0, 1, 40][rng.usize(..3)];
            depths.iter_mut().for_each(|depth| *depth += rng.i32(-upset..=upset) as f32);
            for item in (0..40).map(|_| rng.u32(..300)) {
                order.insert(item);
                expected.extend((!expected.contains(&item)).then_some(item));
            }
            let (before, leaver) = (order.entries().to_vec(), rng.u32(..20));
            let changed = order
                .update(|item| (item % 13 != leaver).then(|| Rank::new(depths[item as usize], 0)));
            expected.retain(|item| item % 13 != leaver);
            expected.sort_by(|&a, &b| depths[a as usize].total_cmp(&depths[b as usize]));
            assert!(
                order.entries().iter().map(|entry| entry.item).eq(expected.iter().copied()),
                "seed {seed}"
            );
            assert!(changed || before.iter().map(|entry| entry.item).eq(expected.iter().copied()));
        }
    }
}

#[test]
fn sorting_is_nearly_free_for_small_moves_and_never_quadratic() {
    const COUNT: u32 = 20_000;
    let mut order = DepthOrder::default();
    (0..COUNT).for_each(|item| order.insert(item));
    let mut steps = |depth: &dyn Fn(u32) -> f32| {
        order.update(|item| Some(Rank::new(depth(item), item)));
        order.steps()
    };
    assert!(steps(&|item| (item.wrapping_mul(0x9E37_79B9) >> 8) as f32) < 30 * COUNT as usize);
    assert!(steps(&|item| -(item as f32)) < 30 * COUNT as usize);
    assert!(steps(&|item| item as f32) < 30 * COUNT as usize);
    assert_eq!(steps(&|item| item as f32), 0);
    assert!(steps(&|item| (item ^ 1) as f32) <= COUNT as usize);
}

#[test]
fn a_scene_draws_every_sprite_in_view_in_order_whatever_happens() {
    for seed in 0..16 {
        let rng = &mut fastrand::Rng::with_seed(seed);
        let order = [Order::Y, Order::Depth][seed as usize % 2];
        let (mut scene, layer) = stage(order);
        let (image, mut sprites) = (packed(&mut scene, [10, 10]), Vec::new());
        for frame in 0..40 {
            for _ in 0..if frame == 0 { 1500 } else { 5 } {
                let scale = Vec2::splat(if rng.u8(..100) == 0 { 300.0 } else { 1.0 + rng.f32() });
                let sprite =
                    Sprite { scale, depth: rng.u8(..3).into(), ..Sprite::at(scatter(rng, 3000.0)) };
                sprites.push(scene.add(layer, image, sprite).unwrap());
            }
            for _ in 0..rng.usize(..3) {
                scene.remove(sprites.remove(rng.usize(..sprites.len()))).unwrap();
            }
            for _ in 0..[0, 20, 2000][rng.usize(..3)] {
                let (sprite, step) = (sprites[rng.usize(..sprites.len())], scatter(rng, 150.0));
                scene.update(sprite, |sprite| sprite.position += step).unwrap();
            }
            let camera = scene.camera_mut();
            match rng.u8(..6) {
                0 => camera.set(scatter(rng, 3000.0), 0.2 + rng.f32() * 3.0).unwrap(),
                1 => camera.set([-5000.0, -5000.0], 0.05).unwrap(),
                _ => camera.pan(scatter(rng, 20.0)).unwrap(),
            }

            let mut all: Vec<_> = sprites.iter().map(|&id| scene.sprite(id).unwrap()).collect();
            let depth = |sprite: &Sprite| {
                sprite.depth + if order == Order::Y { sprite.position.y } else { 0.0 }
            };
            all.sort_by(|a, b| depth(a).total_cmp(&depth(b)));
            let (view, mut drawn) =
                (scene.camera().view(), drawn(&mut scene).into_iter().peekable());
            for sprite in all {
                let was_drawn = drawn.next_if_eq(&sprite.position).is_some();
                let is_in_view = Rect::new(sprite.position, sprite.scale * 10.0).overlaps(view);
                assert!(was_drawn || !is_in_view, "seed {seed}, frame {frame} lost {sprite:?}");
            }
            assert_eq!(drawn.next(), None, "seed {seed}, frame {frame}");
        }
    }
}

#[test]
fn a_frame_costs_the_same_in_a_world_sixteen_times_the_size() {
    let [small, large] = [60, 240].map(|side: i32| {
        let (mut scene, layer) = stage(Order::Y);
        let image = packed(&mut scene, [50, 50]);
        for cell in 0..side * side {
            let at = [cell % side, cell / side].map(|at| (at - side / 2) as f32 * 64.0);
            scene.add(layer, image, Sprite::at(at)).unwrap();
        }
        scene.draw();
        scene.camera_mut().look_at([-900.0, -700.0]).unwrap();
        *scene.draw().stats
    });
    assert_eq!(small, large);
    assert!((130..200).contains(&small.sprites) && small.examined < 3 * small.sprites, "{small:?}");
}
