//! The governor, on simulated devices with a 60 Hz display.

use lissom::tier::{Governor, Level};

const TOP: Level = Level { frame_rate: 60, effects: 3 };

/// Each step's second, frame rate and effects. `work_ms` takes the second and the effects level.
fn steps(
    seconds: f32,
    knows_work: bool,
    work_ms: impl Fn(f32, u32) -> f32,
) -> Vec<(u32, u32, u32)> {
    let (mut governor, mut rng) = (Governor::new(TOP), fastrand::Rng::with_seed(7));
    let (mut now_s, mut steps) = (0.0, Vec::new());
    while now_s < seconds {
        let Level { frame_rate, effects } = governor.level();
        let work_s = work_ms(now_s, effects) * (0.9 + 0.2 * rng.f32()) / 1000.0;
        let interval_s = ((work_s * 60.0).ceil() / 60.0).max(1.0 / frame_rate as f32);
        now_s += interval_s;
        if let Some(level) = governor.frame(interval_s, knows_work.then_some(work_s)) {
            steps.push((now_s as u32, level.frame_rate, level.effects));
        }
    }
    steps
}

fn levels(steps: &[(u32, u32, u32)]) -> Vec<(u32, u32)> {
    steps.iter().map(|&(_, frame_rate, effects)| (frame_rate, effects)).collect()
}

#[test]
fn it_steps_effects_then_frame_rate_down_and_comes_back() {
    for knows_work in [false, true] {
        let steps = steps(120.0, knows_work, |now_s, _| if now_s < 20.0 { 45.0 } else { 5.0 });
        let expected = [(60, 2), (60, 1), (30, 1), (30, 0), (30, 1), (60, 1), (60, 2), (60, 3)];
        assert_eq!(levels(&steps), expected);
        assert!(steps[3].0 <= 9, "{steps:?}");
    }
}

#[test]
fn hitches_and_pauses_change_nothing() {
    let hitches = |now_s: f32, _| if now_s % 5.0 < 0.02 { 700.0 } else { 8.0 };
    assert_eq!(steps(300.0, true, hitches), []);
    let mut governor = Governor::new(TOP);
    for interval_s in [f32::NAN, -1.0, 0.0, 3600.0, f32::INFINITY] {
        assert_eq!(governor.frame(interval_s, Some(f32::NAN)), None);
        assert!((0..200).all(|_| governor.frame(1.0 / 60.0, None).is_none()));
    }
}

#[test]
fn a_device_on_the_edge_does_not_oscillate() {
    let edge = |_, effects| if effects == 3 { 19.0 } else { 14.0 };
    assert_eq!(levels(&steps(3600.0, true, edge)), [(60, 2)]);

    // Blind to the work, it has to try. Each try is brief, and much later than the last.
    let blind = steps(3600.0, false, edge);
    let tries: Vec<_> =
        blind[1..].chunks(2).map(|pair| (pair[0].0, pair[1].0 - pair[0].0)).collect();
    assert_eq!(tries.len(), 4, "{blind:?}");
    assert!(
        tries.windows(2).all(|pair| pair[1].0 > 4 * pair[0].0) && tries.iter().all(|it| it.1 <= 3)
    );
}

#[test]
fn a_load_that_comes_and_goes_is_soon_no_longer_followed() {
    let waves = |now_s: f32, effects| if effects == 3 && now_s % 40.0 < 15.0 { 22.0 } else { 6.0 };
    let steps = steps(1800.0, true, waves);
    assert!(steps.len() <= 7, "{steps:?}");
}
