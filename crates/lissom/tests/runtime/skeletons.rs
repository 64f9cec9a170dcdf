//! The skeleton player. Its poses are held to the DragonBones runtime's in `tests/skeleton`.

use lissom::skeleton::{Animator, EventKind, Options, Play, Skeleton};
use lissom::{Content, LayerId, Order, Scene, Sprite, SpriteId, Vec2};
use lissom_format::compiled::Format;

use crate::{packed, stage};

/// Version 1, from `lamp_ske.json`: a 10 px square that slides along the x axis. `slide` loops out
/// to 100 in a second, `lift` rises by 50 in one and ends, and `blink` goes on to `slide`.
const LAMP: &[u8] = include_bytes!("samples/lamp-1.bin");

fn lamps(shared_fps: Option<f32>) -> (Scene, LayerId, Animator) {
    let (mut scene, layer) = stage(Order::Y);
    let image = packed(&mut scene, [10, 10]);
    let options = Options { shared_fps, ..Options::default() };
    (
        scene,
        layer,
        Animator::new(Skeleton::from_bytes(LAMP).unwrap(), options, |_| Ok(image)).unwrap(),
    )
}

fn add(
    scene: &mut Scene,
    layer: LayerId,
    animator: &mut Animator,
    x: f32,
    animation: &str,
) -> SpriteId {
    let sprite = scene.add(layer, Content::Nothing, Sprite::at([x, 300.0])).unwrap();
    animator.play(scene, sprite, animation, Play::default()).unwrap();
    sprite
}

/// Draws the next frame, and returns how many sprites were posed for it.
fn step(scene: &mut Scene, animator: &mut Animator, seconds: f64) -> usize {
    scene.advance(seconds).unwrap();
    let posed = animator.update(scene).unwrap();
    scene.draw();
    posed
}

/// The middle of the last frame's first quad, from its sprite.
fn middle(scene: &Scene) -> [f32; 2] {
    let list = scene.last_frame();
    let quad = list.instances.words.items()[0] % (1 << lissom::draw::word::QUAD_BITS);
    (list.quads[quad as usize].iter().map(|corner| corner.position).sum::<Vec2>() / 4.0)
        .round()
        .into()
}

#[test]
fn the_frozen_sample_is_read_and_no_damage_to_it_panics() {
    assert_eq!(Skeleton::from_bytes(LAMP).unwrap().to_bytes(), LAMP);
    assert!((0..LAMP.len()).all(|length| Skeleton::from_bytes(&LAMP[..length]).is_err()));
    for (at, byte) in (0..LAMP.len()).flat_map(|at| [0, 1, 2, 0x7F, 0xFF].map(|byte| (at, byte))) {
        let mut damaged = LAMP.to_vec();
        damaged[at] = byte;
        let Ok(skeleton) = Skeleton::from_bytes(&damaged) else { continue };
        let (mut scene, layer, _) = lamps(None);
        let image = packed(&mut scene, [10, 10]);
        let mut animator = Animator::new(skeleton, Options::default(), |_| Ok(image)).unwrap();
        let sprite = scene.add(layer, image, Sprite::default()).unwrap();
        for animation in ["slide", "lift", "blink"] {
            let _ = animator.play(
                &mut scene,
                sprite,
                animation,
                Play { fade_s: Some(1.0), ..Play::default() },
            );
            scene.advance(0.7).unwrap();
            let _ = animator.update(&mut scene);
            scene.draw();
        }
    }
}

#[test]
fn shared_and_own_poses_play_fade_and_change_pace_alike() {
    for shared_fps in [None, Some(20.0)] {
        let (mut scene, layer, mut animator) = lamps(shared_fps);
        let lamp = add(&mut scene, layer, &mut animator, 300.0, "slide");
        let mut after = |seconds: f64, change: &dyn Fn(&mut Scene, &mut Animator)| {
            step(&mut scene, &mut animator, seconds);
            let seen = middle(&scene);
            assert_eq!(scene.pick(Vec2::from(seen) + 300.0), Some(lamp));
            assert_eq!(
                animator.bone(&mut scene, lamp, "arm").unwrap().translation.round(),
                seen.into()
            );
            change(&mut scene, &mut animator);
            seen
        };
        assert_eq!(
            after(1.2501, &|scene, animator| animator.set_speed(scene, lamp, 0.0).unwrap()),
            [25.0, 0.0]
        );
        assert_eq!(
            after(5.0, &|scene, animator| animator.set_speed(scene, lamp, 0.5).unwrap()),
            [25.0, 0.0]
        );
        let fade = Play { fade_s: Some(0.8), ..Play::default() };
        assert_eq!(
            after(0.3, &|scene, animator| animator.play(scene, lamp, "lift", fade).unwrap()),
            [40.0, 0.0]
        );
        assert_eq!(after(0.4, &|_, _| ()), [30.0, -5.0]);
        assert_eq!(after(0.6001, &|_, _| ()), [0.0, -25.0]);
        assert_eq!(
            after(9.0, &|scene, animator| animator.set_skin(scene, lamp, "tall").unwrap()),
            [0.0, -50.0]
        );
        assert_eq!(
            step(&mut scene, &mut animator, 1.0),
            0,
            "an animation that has ended is left alone"
        );
        assert_eq!((middle(&scene), animator.next_update_s()), ([0.0, -55.0], f64::INFINITY));
    }
}

#[test]
fn a_crowd_is_posed_only_where_it_must_be_and_allocates_nothing() {
    for (shared_fps, at_rest) in [(None, 10), (Some(30.0), 0)] {
        let (mut scene, layer, mut animator) = lamps(shared_fps);
        // Two are outside the view, but can slide into it.
        let places = [-80.0, -20.0]
            .into_iter()
            .chain((0..1998).map(|at| if at < 8 { 400.0 } else { 5000.0 }));
        let crowd: Vec<_> =
            places.map(|x| add(&mut scene, layer, &mut animator, x, "slide")).collect();
        for _ in 0..70 {
            assert_eq!(step(&mut scene, &mut animator, 0.03), at_rest);
        }
        let frames = || (0..70).for_each(|_| _ = step(&mut scene, &mut animator, 0.03));
        assert_eq!(allocation_counter::measure(frames).count_total, 0);
        assert_eq!(scene.last_frame().stats.draw_calls, 1);

        for &lamp in &crowd[2..] {
            animator
                .play(&mut scene, lamp, "slide", Play { fade_s: Some(0.2), ..Play::default() })
                .unwrap();
        }
        assert_eq!(step(&mut scene, &mut animator, 0.1), at_rest.max(8));
        step(&mut scene, &mut animator, 0.2);
        assert_eq!(step(&mut scene, &mut animator, 0.1), at_rest);
    }
}

#[test]
fn events_are_told_once_each_in_view_or_not() {
    for (shared_fps, x) in [(None, 300.0), (None, 9000.0), (Some(30.0), 300.0)] {
        let (mut scene, layer, mut animator) = lamps(shared_fps);
        let lamp = add(&mut scene, layer, &mut animator, x, "blink");
        let mut told = Vec::new();
        for frame in 0..60 {
            if frame == 30 {
                animator.play(&mut scene, lamp, "lift", Play::default()).unwrap();
            }
            step(&mut scene, &mut animator, 0.1);
            told.extend(
                animator
                    .events()
                    .map(|event| (event.kind, event.name.to_owned(), event.numbers.to_vec())),
            );
        }
        let click = (EventKind::Mark, "click".to_owned(), vec![3.0, 0.5]);
        let [play, end] = [(EventKind::Play, "slide"), (EventKind::End, "lift")]
            .map(|(kind, name)| (kind, name.to_owned(), vec![]));
        assert_eq!(told, [play, click.clone(), click.clone(), click, end]);

        animator.play(&mut scene, lamp, "slide", Play::default()).unwrap();
        step(&mut scene, &mut animator, 1e7);
        assert!((1..=3).contains(&animator.events().count()), "a leap in time is not replayed");
    }
}

#[test]
fn sprites_that_are_removed_or_given_an_image_are_let_go() {
    for shared_fps in [None, Some(30.0)] {
        let (mut scene, layer, mut animator) = lamps(shared_fps);
        let (image, mut rng, mut crowd) =
            (packed(&mut scene, [4, 4]), fastrand::Rng::with_seed(1), Vec::new());
        for _ in 0..2000 {
            crowd.push(add(&mut scene, layer, &mut animator, 300.0, "slide"));
            if rng.u8(..10) > 0 {
                let lamp = crowd.swap_remove(rng.usize(..crowd.len()));
                if rng.bool() { scene.remove(lamp) } else { scene.set_content(lamp, image) }
                    .unwrap();
            }
            if rng.u8(..50) == 0 {
                assert_eq!(
                    step(&mut scene, &mut animator, 1.0),
                    if shared_fps.is_some() { 0 } else { crowd.len() }
                );
                assert_eq!(animator.events().count(), crowd.len());
                assert!(crowd.iter().all(|&lamp| animator.playing(lamp) == Some("slide")));
            }
        }
    }
}

#[test]
fn a_wrong_name_is_answered_with_the_right_ones() {
    let (mut scene, layer, mut animator) = lamps(None);
    let lamp = add(&mut scene, layer, &mut animator, 300.0, "slide");
    let error = animator.play(&mut scene, lamp, "slid", Play::default()).unwrap_err().to_string();
    assert_eq!(
        error,
        "The skeleton has no animation called `slid`. It has these: `slide` `lift` `blink`."
    );
    assert!(animator.set_speed(&mut scene, lamp, -1.0).is_err());
    assert_eq!(animator.playing(lamp), Some("slide"));
}
