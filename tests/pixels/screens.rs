//! Clips, cached groups, backdrops and idle frames, against the same scenes drawn the plain way.

use fastrand::Rng;
use lissom::{
    Backdrop, Blend, Blur, FadeKind, Group, GroupId, ImageId, LayerId, LayerOptions, Rect, Rgba,
    Scene, Space, Sprite, SpriteId, Vec2,
};
use lissom_host::headless::Headless;

use crate::reference::{BACKGROUND, noise, pixels};
use crate::{SIZE, stage};

const WIDTH: usize = SIZE[0] as usize;
const ON_SCREEN: LayerOptions = LayerOptions { space: Space::Screen, order: lissom::Order::Depth };

fn worst(first: &[Rgba], second: &[Rgba]) -> u8 {
    let channels = first.as_flattened().iter().zip(second.as_flattened());
    channels.map(|(a, b)| a.abs_diff(*b)).max().unwrap()
}

fn solid(scene: &mut Scene, size: [u32; 2], colour: Rgba) -> ImageId {
    let picture = image::RgbaImage::from_pixel(size[0], size[1], image::Rgba(colour));
    scene.art_mut().add_image(pixels(&picture), Default::default()).unwrap()
}

/// Nested groups over three layers, with strangers among their members.
struct Busy {
    gpu: Headless,
    scene: Scene,
    rng: Rng,
    layers: Vec<LayerId>,
    images: Vec<ImageId>,
    groups: Vec<GroupId>,
    sprites: Vec<SpriteId>,
}

impl Busy {
    fn new(seed: u64, cached: bool) -> Self {
        let (mut rng, (gpu, mut scene, ground)) = (Rng::with_seed(seed), stage(false));
        let mut layers = vec![ground];
        for name in ["middle", "top"] {
            layers.push(scene.add_layer(name, LayerOptions::default()).unwrap());
        }
        let mut add = |at: u32| {
            let picture = pixels(&noise(&mut rng, 7 + at, 14 - at));
            scene.art_mut().add_image(picture, Default::default()).unwrap()
        };
        let images = (0..4).map(&mut add).collect();
        let mut groups = Vec::new();
        for (position, parent) in [([4.0, 4.0], None), ([2.0, 50.0], Some(0)), ([84.0, 9.0], None)]
        {
            let group = scene.add_group(Group { position: position.into(), ..Group::default() });
            groups.push(group.unwrap());
            scene.set_parent(*groups.last().unwrap(), parent.map(|at: usize| groups[at])).unwrap();
            scene.set_cached(*groups.last().unwrap(), cached).unwrap();
        }
        scene.set_clip(groups[2], Some(Rect::new([3.0, 3.0], [40.0, 35.0]))).unwrap();
        let mut busy = Self { gpu, scene, rng, layers, images, groups, sprites: Vec::new() };
        (0..30).for_each(|_| busy.add());
        busy
    }

    fn add(&mut self) {
        let Self { scene, rng, .. } = self;
        let group = self.groups.get(rng.usize(..4)).copied();
        // Most strangers keep clear of the groups, or nothing would ever be cached.
        let home =
            if group.is_none() && rng.u8(..9) > 0 { Vec2::new(100.0, 70.0) } else { Vec2::ZERO };
        let sprite = Sprite {
            // Dim, since light that adds up to more than white is lost at a different step.
            tint: [120, 100, 80, rng.u8(60..)],
            blend: if rng.u8(..6) == 0 { Blend::Additive } else { Blend::Normal },
            // Edges stay off pixels' centres, where either side may have them.
            ..Sprite::at(home + Vec2::new(rng.u8(..45).into(), rng.u8(..35).into()) + 0.21)
        };
        let id =
            scene.add(self.layers[rng.usize(..3)], self.images[rng.usize(..4)], sprite).unwrap();
        scene.set_group(id, group).unwrap();
        self.sprites.push(id);
    }

    fn change(&mut self) {
        let Self { scene, rng, .. } = self;
        let at = rng.usize(..self.sprites.len());
        let (sprite, group) = (self.sprites[at], self.groups[rng.usize(..3)]);
        let (layer, image) = (self.layers[rng.usize(..3)], self.images[rng.usize(..4)]);
        match rng.u8(..44) {
            0 => scene.remove(self.sprites.swap_remove(at)),
            1 => scene.update(sprite, |sprite| sprite.position.x += 2.0),
            2 => scene.update(sprite, |sprite| sprite.depth += 1.0),
            3 => scene.update(sprite, |sprite| sprite.visible ^= true),
            4 => scene.set_content(sprite, image),
            5 => scene.set_layer(sprite, layer),
            6 => scene.set_group(sprite, Some(group)),
            7 => scene.fade(sprite, FadeKind::In, 0.25),
            8 => scene.update_group(group, |group| group.position.y += 1.0),
            9 => scene.update_group(group, |group| group.tint[3] ^= 100),
            10 => scene.show_layer(layer, rng.u8(..3) > 0),
            11 => scene.move_layer(layer, None),
            12 => scene.camera_mut().pan([1.0, -1.0]),
            13 => scene.set_clip(group, Some(Rect::new([rng.u8(..9).into(), 2.0], [44.0, 70.0]))),
            14 => {
                let flipbook = scene.art_mut().add_flipbook(&self.images, 2.0, false).unwrap();
                scene.set_content(sprite, flipbook)
            }
            15 => scene.camera_mut().resize(Vec2::new(80.0, 60.0), 2.0),
            16 => scene.camera_mut().resize(Vec2::new(160.0, 120.0), 1.0),
            17 => return self.add(),
            18 if rng.bool() => {
                self.gpu = Headless::new(SIZE).unwrap();
                return scene.context_lost();
            }
            _ => Ok(()),
        }
        .unwrap();
    }
}

#[test]
fn cached_groups_and_idle_frames_look_as_plain_drawing_does_whatever_changes() {
    let (mut cached_frames, mut idle_frames) = (0, 0);
    for seed in 0..4 {
        let (mut plain, mut thrifty) = (Busy::new(seed, false), Busy::new(seed, true));
        for frame in 0..100 {
            let expected = plain.gpu.draw(&mut plain.scene).unwrap();
            let list = thrifty.scene.draw_changes();
            cached_frames += usize::from(list.stats.cached_groups > list.stats.cache_redraws);
            idle_frames += usize::from(list.passes.is_empty());
            let error = worst(&thrifty.gpu.replay(&list).unwrap(), &expected);
            assert!(error <= 4, "seed {seed}, frame {frame}: out by {error}");
            for busy in [&mut plain, &mut thrifty] {
                busy.change();
                busy.scene.advance(0.1).unwrap();
            }
        }
    }
    assert!(cached_frames > 70 && idle_frames > 70, "{cached_frames}, {idle_frames}");
}

#[test]
fn clips_nest_turn_and_end_no_batch() {
    let (mut gpu, mut scene, layer) = stage(false);
    let white = solid(&mut scene, [400, 400], lissom::WHITE);
    let turned = Group { position: Vec2::new(80.0, 10.0), rotation: 0.6, ..Group::default() };
    let inner =
        Group { position: Vec2::new(20.0, -10.0), scale: Vec2::splat(2.0), ..Group::default() };
    let [outer, inner] = [turned, inner].map(|group| scene.add_group(group).unwrap());
    scene.set_parent(inner, Some(outer)).unwrap();
    scene.set_clip(outer, Some(Rect::new([0.0, 0.0], [70.0, 60.0]))).unwrap();
    scene.set_clip(inner, Some(Rect::new([0.0, 0.0], [50.0, 25.0]))).unwrap();
    let sprite = scene.add(layer, white, Sprite::at([-200.0, -200.0])).unwrap();
    scene.set_group(sprite, Some(inner)).unwrap();
    scene.add(layer, white, Sprite::at([159.0, 119.0])).unwrap();

    let drawn = gpu.draw(&mut scene).unwrap();
    assert_eq!(scene.last_frame().stats.draw_calls, 1);
    let shown = Rect::new([20.0, 0.0], [50.0, 40.0]);
    for (at, &pixel) in drawn.iter().enumerate().take(drawn.len() - 1) {
        let point = Vec2::new((at % WIDTH) as f32, (at / WIDTH) as f32) + 0.5;
        let local = Vec2::from_angle(-0.6).rotate(point - turned.position);
        let within = |margin| shown.grown(Vec2::splat(margin)).contains(Rect::new(local, [0.0; 2]));
        if within(0.05) == within(-0.05) {
            assert_eq!(pixel, if within(0.0) { lissom::WHITE } else { BACKGROUND }, "{point}");
            assert_eq!(scene.pick(point) == Some(sprite), within(0.0), "{point}");
        }
    }
}

/// The slow way: every pixel is a weighted mean of its neighbours, with edges repeated.
fn gaussian(picture: &[Rgba], radius: f32) -> Vec<Rgba> {
    let reach = (radius * 3.0) as isize;
    let weight = |step: isize| (-0.5 * (step as f32 / radius).powi(2)).exp();
    let total: f32 = (-reach..=reach).map(weight).sum();
    let along = |picture: &[Rgba], stride: usize, length: u32| -> Vec<Rgba> {
        let mean = |at: usize, channel: usize| {
            let place = (at / stride % length as usize) as isize;
            let sample = |step: isize| {
                let step_inside = (place + step).clamp(0, length as isize - 1) - place;
                let other = picture[at.wrapping_add_signed(step_inside * stride as isize)];
                weight(step) * f32::from(other[channel])
            };
            ((-reach..=reach).map(sample).sum::<f32>() / total).round() as u8
        };
        (0..picture.len()).map(|at| std::array::from_fn(|channel| mean(at, channel))).collect()
    };
    along(&along(picture, 1, SIZE[0]), WIDTH, SIZE[1])
}

/// Coloured blocks, and a layer above them.
fn blocks() -> (Headless, Scene, Vec<SpriteId>, LayerId) {
    let (mut rng, (gpu, mut scene, layer)) = (Rng::with_seed(3), stage(false));
    let mut add = |_| {
        let block = solid(&mut scene, [28, 20], [rng.u8(..), rng.u8(..), rng.u8(..), 255]);
        let position = [rng.u8(20..110).into(), rng.u8(20..80).into()];
        scene.add(layer, block, Sprite::at(position)).unwrap()
    };
    let sprites = (0..9).map(&mut add).collect();
    let above = scene.add_layer("pop-up", ON_SCREEN).unwrap();
    (gpu, scene, sprites, above)
}

#[test]
fn a_blur_is_close_to_a_gaussian_of_its_radius() {
    let (mut gpu, mut scene, _, above) = blocks();
    let sharp = gpu.draw(&mut scene).unwrap();
    for radius in [1.5, 3.0, 4.0, 7.0, 10.0] {
        scene.set_backdrop(above, Backdrop::Blur(Blur { radius, ..Blur::default() })).unwrap();
        let error = worst(&gpu.draw(&mut scene).unwrap(), &gaussian(&sharp, radius));
        assert!(error <= 18, "radius {radius} is out by {error}");
    }
}

#[test]
fn a_blurred_panel_leaves_the_rest_sharp_and_follows_what_moves_behind_it() {
    let (mut gpu, mut scene, sprites, above) = blocks();
    let area = Rect::new([60.0, 30.0], [60.0, 50.0]);
    let blur =
        Blur { radius: 3.0, live: true, area: Some(area), corner_radius: 12.0, ..Blur::default() };
    scene.set_backdrop(above, Backdrop::Blur(blur)).unwrap();
    gpu.draw(&mut scene).unwrap();
    scene.set_position(sprites[8], [50.0, 25.0]).unwrap();
    let drawn = gpu.draw(&mut scene).unwrap();
    let stats = *scene.last_frame().stats;
    assert_eq!((stats.draw_calls, stats.targets_created), (2, 0));

    scene.show_layer(above, false).unwrap();
    let sharp = gpu.draw(&mut scene).unwrap();
    let blurred = gaussian(&sharp, 3.0);
    for (at, &pixel) in drawn.iter().enumerate() {
        let point = Vec2::new((at % WIDTH) as f32, (at / WIDTH) as f32) + 0.5;
        let core = area.grown(Vec2::splat(-12.0));
        let distance = point.distance(point.clamp(core.min, core.max));
        assert!(distance < 12.1 || pixel == sharp[at], "{point}");
        assert!(distance > 11.7 || worst(&[pixel], &[blurred[at]]) <= 14, "{point}");
    }
}

#[test]
fn stacked_pop_ups_stay_frozen_and_are_taken_again_after_a_resize_or_a_lost_context() {
    let (mut gpu, mut scene, sprites, first) = blocks();
    let second = scene.add_layer("second", ON_SCREEN).unwrap();
    let card = solid(&mut scene, [50, 30], [250, 240, 10, 255]);
    for (layer, x) in [(first, 20.0), (second, 90.0)] {
        scene.add(layer, card, Sprite::at([x, 40.0])).unwrap();
        scene.set_backdrop(layer, Backdrop::Blur(Blur { radius: 3.0, ..Blur::default() })).unwrap();
    }
    let frozen = gpu.draw(&mut scene).unwrap();
    scene.set_position(sprites[0], [0.0, 0.0]).unwrap();
    assert_eq!(gpu.draw(&mut scene).unwrap(), frozen);
    let stats = *scene.last_frame().stats;
    assert_eq!((stats.draw_calls, stats.blur_passes, stats.quads), (1, 0, 2));

    scene.camera_mut().resize([160.0, 100.0], 1.0).unwrap();
    gpu.draw(&mut scene).unwrap();
    scene.camera_mut().resize([160.0, 120.0], 1.0).unwrap();
    let renewed = gpu.draw(&mut scene).unwrap();
    assert!(worst(&renewed, &frozen) > 30);
    gpu = Headless::new(SIZE).unwrap();
    scene.context_lost();
    assert_eq!(gpu.draw(&mut scene).unwrap(), renewed);
}

#[test]
fn a_snapshot_stands_for_what_was_beneath_it_at_full_or_half_size() {
    for (scale, bytes, soft_edges) in [(1.0, 160 * 120 * 4, 0), (0.5, 80 * 60 * 4, 1500)] {
        let (mut gpu, mut scene, sprites, above) = blocks();
        scene.take_snapshot(above, scale).unwrap();
        let real = gpu.draw(&mut scene).unwrap();
        sprites.into_iter().for_each(|sprite| scene.remove(sprite).unwrap());
        scene.set_backdrop(above, Backdrop::Snapshot).unwrap();
        let shown = gpu.draw(&mut scene).unwrap();
        let wrong = shown.iter().zip(&real).filter(|&(&a, &b)| worst(&[a], &[b]) > 1).count();
        assert!(wrong <= soft_edges, "{wrong} pixels differ at a scale of {scale}");
        assert_eq!(scene.last_frame().stats.target_bytes, bytes);
    }
}
