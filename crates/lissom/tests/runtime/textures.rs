//! Loading, the budget, and the run-time atlas's use of space.

use std::sync::Arc;

use lissom::art::{HostImage, Keep, Placement, Status, Variant};
use lissom::draw::TextureCommand;
use lissom::{Device, Filter, ImageId, LayerOptions, Order, Pixels, Scene, Sprite, Vec2};

use crate::{loose, packed, shows_placeholder, stage, white};

const SIZE: [u32; 2] = [100, 100];
const BYTES: u64 = 40_000;

fn declare(scene: &mut Scene, has_astc: bool) -> ImageId {
    let texture = scene.art_mut().declare_texture(SIZE, has_astc, Filter::Smooth);
    let placement = Placement { texture, size: Vec2::splat(200.0), pieces: None, outline: &[] };
    scene.art_mut().declare_image(placement).unwrap()
}

/// Returns the number of requests.
fn answer_all(scene: &mut Scene) -> usize {
    let art = scene.art_mut();
    std::iter::from_fn(|| {
        art.take_request().map(|request| art.supply(request.texture, white(SIZE)).unwrap())
    })
    .count()
}

#[test]
fn variants_are_tried_best_first_and_then_the_placeholder_shows() {
    use Variant::{Astc, DecodedAstc, Plain};
    for (gpu_astc, has_astc, expected) in [
        (true, true, &[Astc, Plain, DecodedAstc][..]),
        (false, true, &[Plain, DecodedAstc]),
        (true, false, &[Plain]),
    ] {
        let mut scene = Scene::new(Device { astc: gpu_astc, ..Device::default() });
        let (layer, image) =
            (scene.add_layer("", LayerOptions::default()).unwrap(), declare(&mut scene, has_astc));
        scene.add(layer, image, Sprite::default()).unwrap();
        assert_eq!(scene.draw().stats.quads, 0);
        let mut tried = Vec::new();
        while let Some(request) = scene.art_mut().take_request() {
            assert!(scene.art_mut().supply(request.texture, white([9, 9])).is_err());
            tried.push(request.variant);
            assert_eq!(scene.art_mut().fail(request.texture), Ok(tried.len() < expected.len()));
        }
        assert_eq!((&tried[..], scene.art().status(image)), (expected, Ok(Status::Failed)));
        assert!(shows_placeholder(&mut scene));

        scene.art_mut().preload(image).unwrap();
        assert_eq!(answer_all(&mut scene), 1);
        assert!(!shows_placeholder(&mut scene));
    }
}

#[test]
fn a_walk_past_many_textures_stays_in_budget_and_reloads_on_the_way_back() {
    for added_by_the_game in [false, true] {
        let (mut scene, layer) = stage(Order::Depth);
        scene.art_mut().set_budget(3 * BYTES);
        for stop in 0..10 {
            let image = if added_by_the_game {
                loose(&mut scene, SIZE)
            } else {
                declare(&mut scene, false)
            };
            scene.add(layer, image, Sprite::at([stop as f32 * 2000.0, 0.0])).unwrap();
        }
        let mut uploads = 0;
        for stop in (0..10).chain((0..9).rev()) {
            scene.camera_mut().set([stop as f32 * 2000.0, 0.0], 1.0).unwrap();
            for _ in 0..2 {
                answer_all(&mut scene);
                let list = scene.draw();
                assert!(list.stats.texture_bytes <= 3 * BYTES);
                uploads += list
                    .texture_commands
                    .iter()
                    .filter(|c| matches!(c, TextureCommand::Create { .. }))
                    .count();
            }
            assert_eq!(scene.last_frame().stats.quads, 1);
        }
        assert_eq!(uploads, 17, "the two before the last are still there");
    }
}

struct Counted(#[expect(dead_code)] Arc<()>);

impl HostImage for Counted {
    fn upload(&self) {}
}

#[test]
fn a_use_once_picture_is_freed_everywhere_when_its_last_view_closes() {
    let (mut scene, _) = stage(Order::Depth);
    let (once, cached, copies) =
        (declare(&mut scene, false), declare(&mut scene, false), Arc::new(()));
    let art = scene.art_mut();
    let views = [art.open_view(), art.open_view()];
    views.iter().for_each(|&view| art.hold(view, once, Keep::Once).unwrap());
    art.hold(views[0], cached, Keep::Cached).unwrap();
    while let Some(request) = art.take_request() {
        art.supply(request.texture, Pixels::from_host(SIZE, Counted(copies.clone())).unwrap())
            .unwrap();
    }
    art.set_budget(0);
    assert_eq!(scene.draw().stats.over_budget_bytes, 2 * BYTES);

    scene.art_mut().set_budget(u64::MAX);
    for (view, left) in views.into_iter().zip([2, 1]) {
        scene.art_mut().close_view(view).unwrap();
        assert_eq!(scene.draw().stats.texture_bytes, left * BYTES);
    }
    assert!(matches!(scene.last_frame().texture_commands, [TextureCommand::Delete(_)]));
    assert_eq!(
        (scene.art().status(once), scene.art().status(cached)),
        (Ok(Status::Absent), Ok(Status::Ready))
    );
    assert_eq!(Arc::strong_count(&copies), 1);
}

#[test]
fn atlas_space_is_reused_and_empty_pages_are_freed() {
    let (mut scene, layer) = stage(Order::Depth);
    let (rng, mut live) = (&mut fastrand::Rng::with_seed(3), Vec::new());
    for _ in 0..1500 {
        let size = if rng.u8(..10) == 0 {
            [12, rng.u32(600..1500)]
        } else {
            [rng.u32(8..120), rng.u32(8..120)]
        };
        let image = packed(&mut scene, size);
        live.push((image, scene.add(layer, image, Sprite::default()).unwrap()));
        if live.len() > 30 {
            let (image, sprite) = live.swap_remove(rng.usize(..live.len()));
            scene.remove(sprite).unwrap();
            scene.art_mut().remove_image(image).unwrap();
        }
        assert_eq!(scene.draw().stats.texture_bytes, 4 << 20);
    }
    scene.remove_layer(layer).unwrap();
    live.iter().for_each(|&(image, _)| scene.art_mut().remove_image(image).unwrap());
    let stats = *scene.draw().stats;
    assert_eq!((stats.texture_bytes, stats.decoded_bytes), (0, 0));
}

fn astc_file(rng: &mut fastrand::Rng, [width, height]: [u8; 2]) -> Vec<u8> {
    let header =
        [0x13, 0xAB, 0xA1, 0x5C, width, height, 1, 10 * width, 0, 0, 10 * height, 0, 0, 1, 0, 0];
    header.into_iter().chain((0..1600).map(|_| rng.u8(..))).collect()
}

#[test]
fn an_astc_file_cut_short_is_refused() {
    let file = astc_file(&mut fastrand::Rng::with_seed(0), [6, 6]);
    assert!((0..file.len()).all(|end| Pixels::from_astc(file[..end].to_vec(), false).is_err()));
    assert_eq!(Pixels::from_astc(file, false).unwrap().bytes(), 1600);
}

#[cfg(feature = "astc-decoder")]
#[test]
fn any_blocks_at_all_decode_to_a_picture() {
    let rng = &mut fastrand::Rng::with_seed(0);
    for &block in lissom_format::astc::BLOCKS.iter().cycle().take(700) {
        let decoded = Pixels::from_astc(astc_file(rng, block), false).unwrap().decoded();
        assert_eq!(decoded.bytes(), 400 * u64::from(block[0]) * u64::from(block[1]));
    }
}
