//! Idle frames, cached groups, render targets and the stack of screens, by what they cost.

use lissom::art::{Placement, TargetFormat, TextureId};
use lissom::screens::{Event, Limits, Pool, Residence, ScreenId, ScreenOptions, Screens, UiLayers};
use lissom::{
    Backdrop, Blur, FadeKind, Filter, Group, ImageId, LayerOptions, Order, Rect, Scene, Sprite,
    Vec2,
};

use crate::{loose, packed, stage, white};

fn is_idle(scene: &mut Scene) -> bool {
    scene.draw_changes().passes.is_empty()
}

/// An image that the test must supply.
fn unloaded(scene: &mut Scene) -> (ImageId, TextureId) {
    let texture = scene.art_mut().declare_texture([8, 8], false, Filter::Smooth);
    let placement = Placement { texture, size: Vec2::splat(8.0), pieces: None, outline: &[] };
    (scene.art_mut().declare_image(placement).unwrap(), texture)
}

#[test]
fn a_scene_rests_until_its_next_fade_or_page_and_ignores_what_is_out_of_sight() {
    let (mut scene, layer) = stage(Order::Depth);
    let image = packed(&mut scene, [8, 8]);
    let [near, far] = [0.0, 9000.0].map(|x| scene.add(layer, image, Sprite::at([x, 0.0])).unwrap());
    assert_eq!([is_idle(&mut scene), is_idle(&mut scene)], [false, true]);
    scene.set_position(far, [9100.0, 0.0]).unwrap();
    scene.fade(far, FadeKind::In, 100.0).unwrap();
    assert!(is_idle(&mut scene) && scene.rest_s() == f64::INFINITY);

    let fade = lissom::Fade { kind: FadeKind::Out, start_s: 2.0, length_s: 1.0 };
    scene.update(near, |sprite| sprite.fade = Some(fade)).unwrap();
    scene.draw_changes();
    assert!((scene.rest_s() - 2.0).abs() < 1e-3);
    let idle = [(); 6].map(|()| {
        scene.advance(0.75).unwrap();
        is_idle(&mut scene)
    });
    assert_eq!(idle, [true, true, false, false, true, true]);

    scene.art_mut().set_budget(0);
    assert_eq!(scene.draw_changes().stats.textures, 1, "what is on screen stays on the GPU");
}

#[test]
fn targets_are_reused_by_size_and_format_and_freed_when_idle() {
    let (mut scene, _) = stage(Order::Depth);
    let art = scene.art_mut();
    let first = art.take_target([64, 32], TargetFormat::Colour);
    art.give_back_target(first);
    let others = [
        art.take_target([64, 32], TargetFormat::ColourAndDepth),
        art.take_target([32, 64], TargetFormat::Colour),
    ];
    assert!(!others.contains(&first) && art.take_target([64, 32], TargetFormat::Colour) == first);
    others.into_iter().for_each(|target| art.give_back_target(target));
    assert_eq!(scene.draw().stats.target_bytes, 64 * 32 * 16);
    scene.advance(scene.rest_s()).unwrap();
    assert_eq!(scene.draw_changes().stats.target_bytes, 64 * 32 * 4);
}

#[test]
fn a_cached_list_is_one_quad_and_steady_frames_make_no_target_and_allocate_nothing() {
    let (mut scene, world) = stage(Order::Depth);
    let ui = UiLayers::add(&mut scene, "ui").unwrap();
    let list = scene.add_group(Group::default()).unwrap();
    scene.set_cached(list, true).unwrap();
    scene.set_clip(list, Some(Rect::new([0.0, 0.0], [300.0, 400.0]))).unwrap();
    let mut add = |at: usize| {
        let image = loose(&mut scene, [20, 20]);
        let place = Sprite::at([(at % 3 * 30) as f32, (at / 3 * 20) as f32]);
        let sprite = scene.add(ui.all()[at % 3], image, place).unwrap();
        scene.set_group(sprite, Some(list)).unwrap();
        sprite
    };
    let members: Vec<_> = (0..600).map(&mut add).collect();
    let image = packed(&mut scene, [8, 8]);
    let spinner = scene.add(world, image, Sprite::at([500.0, 50.0])).unwrap();
    let frame = |scene: &mut Scene| {
        scene.update(spinner, |sprite| sprite.rotation += 0.1).unwrap();
        let stats = *scene.draw_changes().stats;
        (stats.draw_calls, stats.cache_redraws, stats.targets_created)
    };
    assert_eq!([frame(&mut scene), frame(&mut scene)], [(9, 1, 1), (1, 0, 0)]);
    scene.update(members[599], |sprite| sprite.visible = false).unwrap();
    scene.update_group(list, |group| group.position += 7.0).unwrap();
    assert_eq!(frame(&mut scene), (1, 0, 0), "neither shows in its picture");
    scene.update(members[0], |sprite| sprite.flip_x = true).unwrap();
    assert_eq!(frame(&mut scene), (9, 1, 0));

    let blur = Blur { live: true, ..Blur::default() };
    let above = scene.add_layer("pop-up", LayerOptions::default()).unwrap();
    scene.set_backdrop(above, Backdrop::Blur(blur)).unwrap();
    let mut lap = || {
        for step in 0..12 {
            scene
                .update(members[1], |sprite| sprite.rotation += f32::from(u8::from(step < 4)))
                .unwrap();
            frame(&mut scene);
        }
        frame(&mut scene)
    };
    lap();
    lap();
    assert_eq!(allocation_counter::measure(|| assert_eq!(lap(), (2, 0, 0))).count_total, 0);
}

#[test]
fn a_frozen_backdrop_waits_for_its_textures_and_then_nothing_beneath_it_counts() {
    for cached in [false, true] {
        let (mut scene, layer) = stage(Order::Depth);
        let (image, texture) = unloaded(&mut scene);
        let sprite = scene.add(layer, image, Sprite::default()).unwrap();
        let group = scene.add_group(Group::default()).unwrap();
        scene.set_group(sprite, Some(group)).unwrap();
        scene.set_cached(group, cached).unwrap();
        let above = scene.add_layer("pop-up", LayerOptions::default()).unwrap();
        scene.set_backdrop(above, Backdrop::Blur(Blur::default())).unwrap();
        assert_eq!([is_idle(&mut scene), is_idle(&mut scene)], [false, true]);
        scene.art_mut().supply(texture, white([8, 8])).unwrap();
        assert!(scene.draw_changes().stats.blur_passes > 0);
        scene.set_position(sprite, [4.0, 4.0]).unwrap();
        assert!(is_idle(&mut scene) && scene.pick([5.0, 5.0]).is_none());
        scene.show_layer(above, false).unwrap();
        assert!(!is_idle(&mut scene) && scene.pick([5.0, 5.0]) == Some(sprite));
    }
}

/// Screens that each show one image, and the events so far.
struct Game {
    scene: Scene,
    screens: Screens,
    image: ImageId,
}

impl Game {
    fn new(limits: Limits, all: &[ScreenOptions]) -> Self {
        let (mut scene, _) = stage(Order::Depth);
        let mut screens = Screens::new(&mut scene, limits).unwrap();
        for (at, &options) in all.iter().enumerate() {
            screens.add(&mut scene, &at.to_string(), options).unwrap();
        }
        Self { image: packed(&mut scene, [8, 8]), scene, screens }
    }

    /// Plays a frame, and gives its events, such as `Build0`.
    fn frame(&mut self) -> String {
        let (Self { scene, screens, image }, mut events) = (self, Vec::new());
        while let Some((id, event)) = screens.poll(scene).unwrap() {
            events.push(format!("{event:?}{}", id.0));
            if event == Event::Build {
                let layer = scene.add_layer(&id.0.to_string(), LayerOptions::default()).unwrap();
                screens.adopt(scene, id, layer).unwrap();
                scene.add(layer, *image, Sprite::default()).unwrap();
                screens.built(scene, id, true).unwrap();
            }
        }
        scene.draw();
        events.join(" ")
    }

    fn switch_to(&mut self, id: usize) -> String {
        self.screens.switch_to(&mut self.scene, ScreenId(id)).unwrap();
        self.frame()
    }
}

#[test]
fn closed_screens_stay_resident_are_preloaded_and_are_swept_as_the_limits_say() {
    use Residence::*;
    let options = [Recent, Recent, Preloaded, Never, Always]
        .map(|residence| ScreenOptions { residence, ..Default::default() });
    let limits = Limits { resident_screens: 2, cleanup_interval_s: 30.0, ..Limits::default() };
    let mut game = Game::new(limits, &options);
    assert_eq!(game.switch_to(0), "Build0 Shown0 Build2");
    assert_eq!(game.switch_to(3), "Build3 Shown3 Hidden0");
    assert_eq!(game.switch_to(4), "Build4 Shown4 Hidden3 Drop3");
    assert_eq!(game.switch_to(1), "Build1 Shown1 Hidden4");
    assert_eq!(game.switch_to(2), "Shown2 Hidden1");
    assert_eq!(game.scene.last_frame().stats.sprites, 1);
    game.scene.advance(game.screens.next_sweep_s()).unwrap();
    assert_eq!(game.frame(), "Drop0 Drop1");
    assert_eq!(game.switch_to(4), "Shown4 Hidden2");
    game.screens.limits.resident_screens = 0;
    assert_eq!(game.frame(), "Drop2");
    assert!(game.scene.layer("2").is_none() && game.scene.layer("4").is_some());
}

#[test]
fn a_screen_waits_for_its_first_view_behind_its_snapshot_which_a_resize_drops() {
    let heavy =
        ScreenOptions { snapshot: Some(0.5), residence: Residence::Never, ..Default::default() };
    let mut game = Game::new(Limits::default(), &[ScreenOptions::default(), heavy]);
    let page = {
        game.switch_to(0);
        game.scene.last_frame().batches[0].textures()[0]
    };
    let shown = |game: &Game| game.scene.last_frame().batches.last().unwrap().textures()[0];
    let light = game.image;
    for visit in 0..3 {
        let (image, texture) = unloaded(&mut game.scene);
        game.image = image;
        assert_eq!(game.switch_to(1), "Build1");
        assert_eq!(shown(&game) == page, visit == 0);
        if visit == 2 {
            game.scene.camera_mut().resize([400.0, 300.0], 1.0).unwrap();
            game.frame();
            assert_eq!(shown(&game), page);
        }
        game.scene.art_mut().supply(texture, white([8, 8])).unwrap();
        assert_eq!((game.frame().as_str(), shown(&game)), ("Shown1 Hidden0", texture));
        assert_eq!(
            game.scene.last_frame().passes[0].size_px,
            if visit == 2 { [200, 150] } else { [400, 300] }
        );
        game.image = light;
        game.switch_to(0);
    }
}

#[test]
fn opening_and_closing_every_kind_of_screen_a_hundred_times_leaks_no_byte() {
    let blur = |live| Backdrop::Blur(Blur { live, ..Blur::default() });
    let options = [(Backdrop::Opaque, Some(0.5)), (blur(false), None), (blur(true), None)].map(
        |(backdrop, snapshot)| ScreenOptions { backdrop, snapshot, residence: Residence::Never },
    );
    let mut game = Game::new(Limits::default(), &options);
    let mut laps = |count| {
        for _ in 0..count {
            for id in 0..3 {
                game.screens.open(&mut game.scene, ScreenId(id)).unwrap();
                game.frame();
            }
            (0..3).for_each(|id| game.screens.close(&mut game.scene, ScreenId(id)).unwrap());
            game.frame();
            game.scene.advance(5.0).unwrap();
            game.frame();
        }
        assert_eq!(game.scene.last_frame().stats.target_bytes, 400 * 300 * 4, "only the snapshot");
    };
    laps(3);
    assert_eq!(allocation_counter::measure(|| laps(100)).bytes_current, 0);
}

#[test]
fn a_pool_keeps_what_was_needed_in_the_last_interval_and_its_preloaded_number() {
    let mut pool = Pool::new(Limits {
        preload_count: 2,
        pool_size: 6,
        cleanup_interval_s: 10.0,
        ..Limits::default()
    });
    pool.preload(|| Ok::<_, ()>(0)).unwrap();
    let mut lap = |count: usize, time_s| {
        let taken: Vec<_> = (0..count).map(|_| pool.take().unwrap_or(0)).collect();
        let refused = taken.into_iter().filter_map(|object| pool.give_back(object)).count();
        (refused, pool.sweep(time_s).count(), pool.spare())
    };
    assert_eq!(
        [lap(9, 10.0), lap(4, 15.0), lap(0, 20.0), lap(0, 30.0)],
        [(3, 0, 6), (0, 0, 6), (0, 2, 4), (0, 2, 2)]
    );
}
