//! What is kept in step by shortcuts when there is much of it, against the obvious way.

use fastrand::Rng;
use lissom::art::Align;
use lissom::draw::{TextureCommand, word};
use lissom::{Content, Group, GroupId, LayerOptions, Order, Rect, Sprite, Vec2};

use crate::{drawn, loose, packed, stage};

#[test]
fn groups_that_are_moved_and_reparented_at_random_carry_their_sprites() {
    let (rng, (mut scene, layer)) = (&mut Rng::with_seed(1), stage(Order::Depth));
    let image = packed(&mut scene, [8, 8]);
    let groups: Vec<GroupId> =
        (0..40).map(|_| scene.add_group(Group::default()).unwrap()).collect();
    for &group in &groups {
        let sprite = scene.add(layer, image, Sprite::default()).unwrap();
        scene.set_group(sprite, Some(group)).unwrap();
    }
    let (mut parents, mut offsets) = ([None; 40], [0.0; 40]);
    let line = |parents: [Option<usize>; 40], from| {
        std::iter::successors(from, move |&at: &usize| parents[at])
    };
    for _ in 0..300 {
        for _ in 0..rng.usize(1..6) {
            let (child, parent) = (rng.usize(..40), Some(rng.usize(..44)).filter(|&at| at < 40));
            let is_loop = line(parents, parent).any(|at| at == child);
            let outcome = scene.set_parent(groups[child], parent.map(|at| groups[at]));
            assert_eq!(outcome.is_err(), is_loop);
            parents[child] = if is_loop { parents[child] } else { parent };
            let moved = rng.usize(..40);
            offsets[moved] = f32::from(rng.u8(..9));
            scene.update_group(groups[moved], |group| group.position.x = offsets[moved]).unwrap();
        }
        let home = |at| Vec2::X * line(parents, Some(at)).map(|at| offsets[at]).sum::<f32>();
        assert_eq!(drawn(&mut scene), (0..40).map(home).collect::<Vec<_>>());
    }
}

#[test]
fn each_sprite_reads_its_own_texture_however_many_batches_they_take() {
    let (rng, (mut scene, layer)) = (&mut Rng::with_seed(2), stage(Order::Depth));
    let images: Vec<_> = (1..=40).map(|side| loose(&mut scene, [side; 2])).collect();
    let kinds: Vec<_> = (0..3000).map(|at| (at / 50 + rng.usize(..9)) % 40).collect();
    for (at, &kind) in kinds.iter().enumerate() {
        scene
            .add(layer, images[kind], Sprite { flip_x: at % 3 == 0, ..Sprite::default() })
            .unwrap();
    }
    let list = scene.draw();
    assert!(list.batches.len() > 20 && list.stats.quads == kinds.len());
    for (batch, at) in list.batches.iter().flat_map(|batch| {
        (batch.first..batch.first + batch.count).map(move |at| (batch, at as usize))
    }) {
        let bits = list.instances.words.items()[at];
        let texture = batch.textures()[(bits >> word::QUAD_BITS) as usize % 32];
        assert_eq!((texture.index(), bits & word::FLIP_X != 0), (kinds[at] + 1, at % 3 == 0));
    }
}

#[test]
fn images_that_come_and_go_are_counted_and_pasted_once() {
    let (rng, (mut scene, layer)) = (&mut Rng::with_seed(3), stage(Order::Depth));
    let mut living = Vec::new();
    for _ in 0..200 {
        let (side, add) = (rng.u32(1..300), if rng.bool() { packed } else { loose });
        let image = add(&mut scene, [side; 2]);
        living.push((image, scene.add(layer, image, Sprite::default()).unwrap(), side));
        if rng.u8(..3) == 0 {
            let (image, sprite, _) = living.swap_remove(rng.usize(..living.len()));
            scene.remove(sprite).unwrap();
            scene.art_mut().remove_image(image).unwrap();
        }
        let (list, bytes) = (scene.draw(), living.iter().map(|it| u64::from(4 * it.2 * it.2)));
        let is_paste = |command: &&_| matches!(command, TextureCommand::Paste { .. });
        assert!(list.texture_commands.iter().filter(is_paste).count() <= 1);
        assert_eq!(list.stats.decoded_bytes, bytes.sum::<u64>());
    }
    living.into_iter().for_each(|it| scene.art_mut().remove_image(it.0).unwrap());
    assert_eq!((scene.draw().stats.textures, scene.draw().stats.decoded_bytes), (0, 0));
}

#[test]
fn regions_that_come_and_go_leave_nothing_behind() {
    let mut scene = stage(Order::Depth).0;
    let sheet = packed(&mut scene, [8, 8]);
    let mut lap = || {
        for _ in 0..1000 {
            let region = scene.art_mut().add_region(sheet, Rect::new([0.0; 2], [4.0; 2])).unwrap();
            scene.art_mut().remove_image(region).unwrap();
        }
    };
    lap();
    assert_eq!(allocation_counter::measure(lap).bytes_current, 0);
}

#[test]
fn kerning_pairs_may_come_in_any_order() {
    let (rng, (mut scene, layer)) = (&mut Rng::with_seed(4), stage(Order::Depth));
    let glyph =
        |id| format!("char id={id} x=0 y=0 width=4 height=4 xoffset=0 yoffset=0 xadvance=9");
    let amount = |first: u8, second: u8| (first / 7 + second) % 5;
    let pair = |a, b| format!("kerning first={a} second={b} amount={}", amount(a, b));
    let mut lines: Vec<_> = (65..91).flat_map(|a| (65..91).map(move |b| pair(a, b))).collect();
    lines.extend((65..91).map(glyph).chain(["common lineHeight=9".into()]));
    rng.shuffle(&mut lines);
    let page = packed(&mut scene, [8, 8]);
    let font = scene.art_mut().add_font(&lines.join("\n"), &[page]).unwrap();
    for [a, b] in (0..100).map(|_| [(); 2].map(|()| rng.u8(65..91))) {
        let text = &String::from_utf8(vec![a, b]).unwrap();
        let text = Content::Text { font, text, align: Align::Left };
        let label = scene.add(layer, text, Sprite::default()).unwrap();
        assert_eq!(scene.content_size(label).unwrap().x, f32::from(18 + amount(a, b)));
    }
}

#[test]
fn layers_are_found_by_name_after_others_move_and_go() {
    let mut scene = stage(Order::Depth).0;
    let add = |at: usize| scene.add_layer(&at.to_string(), LayerOptions::default()).unwrap();
    let layers: Vec<_> = (0..30).map(add).collect();
    for at in (0..30).step_by(3) {
        scene.move_layer(layers[at + 1], Some(layers[at]).filter(|_| at % 2 == 0)).unwrap();
        scene.remove_layer(layers[at]).unwrap();
    }
    for (at, &layer) in layers.iter().enumerate() {
        assert_eq!(scene.layer(&at.to_string()), Some(layer).filter(|_| at % 3 != 0));
    }
}
