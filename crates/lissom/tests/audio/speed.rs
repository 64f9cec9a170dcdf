//! Pitch, rhythm and length, from a quarter of the speed to four times.

use lissom::audio::{BusId, Pitch, Play, Sound};

use crate::measure::{cents_off, hits_s, peak, sharpest_bend};
use crate::{RATE, Rig, SPEEDS, looping, mono, sampled, sine, tone};

#[test]
fn a_kept_pitch_is_within_five_cents() {
    let buzz = sampled(44_100, 1.0, |time| {
        (1..12).map(|n| sine(110.0 * f64::from(n), time) / f64::from(n * 4)).sum()
    });
    let opposed: Vec<_> = sampled(32_000, 1.0, |time| sine(196.0, time) / 2.0)
        .iter()
        .flat_map(|&left| [left, -left])
        .collect();
    let notes = [
        (41.0, tone(41.0, 44_100)),
        (441.0, tone(441.0, 8_000)),
        (997.0, tone(997.0, 22_050)),
        (5003.0, tone(5003.0, 96_000)),
        (110.0, mono(&buzz, 44_100)),
        (196.0, Sound::from_samples(&opposed, 2, 32_000).unwrap()),
    ];
    for (hz, sound) in notes {
        for speed in SPEEDS {
            let heard = Rig::playing(&sound, Play { speed, ..looping() }).0.left(0.7);
            let cents = cents_off(&heard[RATE / 10..], hz);
            assert!(cents.abs() < 5.0, "{hz} Hz at {speed}×: {cents} cents");
            let quietest = heard[RATE / 10..].chunks_exact(RATE / 40).map(peak).fold(1.0, f32::min);
            assert!(quietest > 0.85 * peak(&heard), "{hz} Hz at {speed}× dips to {quietest}");
        }
    }
}

#[test]
fn a_following_pitch_is_exact_and_does_not_alias() {
    for speed in SPEEDS {
        let play = Play { speed, pitch: Some(Pitch::Follow), ..looping() };
        let heard = Rig::playing(&tone(440.0, 44_100), play).0.left(0.3);
        assert!(cents_off(&heard[100..], 440.0 * f64::from(speed)).abs() < 0.1, "{speed}×");
        if speed > 2.0 {
            let heard = Rig::playing(&tone(15_000.0, 44_100), play).0.left(0.1);
            assert!(peak(&heard[100..]) < 0.002, "{speed}× folds back {}", peak(&heard[100..]));
        }
    }
}

#[test]
fn drum_hits_are_played_once_each_and_on_time() {
    let starts_s = [0.0, 0.25, 0.375, 0.5, 0.6, 0.68, 0.76, 0.93, 1.055];
    type Drum = fn(f64, f64) -> f64;
    let drums: [(&str, Drum); 4] = [
        ("click", |age, _| if age < 0.002 { sine(2000.0, age) } else { 0.0 }),
        ("snare", |age, noise| noise * (-age / 0.02).exp()),
        ("kick", |age, _| {
            sine(70.0, age + 0.01 * (1.0 - (-age / 0.008).exp())) * (-age / 0.03).exp()
        }),
        ("block", |age, _| sine(900.0, age) * (-age / 0.025).exp()),
    ];
    let mut faults = Vec::new();
    for (index, (name, drum)) in drums.into_iter().enumerate() {
        for bed in [0.0, 0.06] {
            let (mut random, rate) = (fastrand::Rng::with_seed(7), [44_100, 22_050][index % 2]);
            let samples = sampled(rate, 1.25, |time| {
                let age = time - starts_s.iter().rfind(|&&start| start <= time).unwrap();
                0.8 * drum(age, random.f64() * 2.0 - 1.0)
                    + bed * (sine(220.0, time) + sine(277.0, time))
            });
            for speed in SPEEDS {
                let heard = Rig::playing(&mono(&samples, rate), Play { speed, ..Play::default() })
                    .0
                    .left(1.25 / speed);
                let hits = hits_s(&heard, 0.3);
                let is_on_time =
                    |(hit, start): (&f32, f64)| (hit - start as f32 / speed).abs() < 0.02;
                if hits.len() != starts_s.len() || !hits.iter().zip(starts_s).all(is_on_time) {
                    faults.push(format!("{name} over {bed} at {speed}×: {hits:?}"));
                }
            }
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
}

#[test]
fn a_sound_lasts_its_length_over_its_speed() {
    let mut random = fastrand::Rng::with_seed(1);
    for seconds in [0.1, 0.6] {
        let hiss = mono(&sampled(44_100, seconds, |_| random.f64() - 0.5), 44_100);
        for (speed, pitch) in
            SPEEDS.into_iter().flat_map(|speed| [(speed, Pitch::Keep), (speed, Pitch::Follow)])
        {
            let wanted_s = seconds as f32 / speed;
            let (mut rig, voice) =
                Rig::playing(&hiss, Play { speed, pitch: Some(pitch), ..Play::default() });
            let heard = rig.left(wanted_s + 0.03);
            let lasted_s =
                heard.iter().rposition(|sample| sample.abs() > 0.01).unwrap() as f32 / RATE as f32;
            assert!(
                (lasted_s - wanted_s).abs() < 0.015,
                "{seconds} s at {speed}× lasted {lasted_s}"
            );
            assert_eq!(rig.mixer.take_event().map(|event| event.voice), Some(voice));
        }
    }
}

#[test]
fn a_bus_hurries_its_own_voices_and_leaves_the_others_untouched() {
    let (music, mut rig) = (tone(330.0, RATE), Rig::new(8));
    let battle = rig.mixer.add_bus(BusId::MASTER).unwrap();
    let swords = rig.mixer.add_bus(battle).unwrap();
    rig.mixer.set_speed(battle, 2.0, 0.0).unwrap();
    rig.play(&music, Play { pan: -1.0, ..Play::default() });
    let play = Play { pan: 1.0, speed: 1.5, pitch: Some(Pitch::Follow), ..Play::on(swords) };
    let effect = rig.play(&tone(440.0, 44_100), play);
    let (left, right): (Vec<_>, Vec<_>) =
        rig.frames(0.25).into_iter().map(<(f32, f32)>::from).unzip();
    assert_eq!(left, Rig::playing(&music, Play::default()).0.left(0.25));
    assert!(cents_off(&right, 660.0).abs() < 5.0);
    assert!((rig.mixer.position_s(effect).unwrap() - 0.75).abs() < 0.02);
}

#[test]
fn no_change_makes_a_click() {
    for seed in 0..4 {
        let mut random = fastrand::Rng::with_seed(seed);
        let (mut rig, voice) =
            Rig::playing(&tone(110.0, 44_100), Play { fade_in_s: 0.02, ..looping() });
        let mut heard = Vec::new();
        for _ in 0..60 {
            heard.extend(rig.left(random.f32() * 0.06));
            let (mixer, speed) = (
                &mut rig.mixer,
                [1.0, 4_f32.powf(random.f32() * 2.0 - 1.0)][random.usize(..4).min(1)],
            );
            match random.u8(..9) {
                0 => mixer.set_volume(BusId::MASTER, random.f32(), 0.0),
                1 => mixer.set_pan(voice, random.f32() * 2.0 - 1.0, 0.0),
                2 => mixer.set_pitch(voice, [Pitch::Keep, Pitch::Follow][random.usize(..2)]),
                3 => mixer.pause(voice, 0.0),
                4 | 5 => mixer.resume(voice, 0.0),
                6 => mixer.set_speed(BusId::MASTER, speed, 0.0),
                _ => mixer.set_speed(voice, speed, 0.0),
            }
            .unwrap();
        }
        rig.mixer.stop(voice, 0.0).unwrap();
        heard.extend(rig.left(0.05));
        // The tone itself bends by 0.0017 at four times its pitch.
        assert!(sharpest_bend(&heard) < 0.003, "seed {seed}: {}", sharpest_bend(&heard));
        assert_eq!((rig.mixer.voices(), heard.last()), (0, Some(&0.0)));
    }
}

#[test]
fn any_sound_at_any_combined_speed_ends_in_time() {
    let mut random = fastrand::Rng::with_seed(3);
    for case in 0..60 {
        let rate = [1_000, 8_000, 11_025, 44_100, 384_000][case % 5];
        let (seconds, mut level) = ([0.0, 0.001, 0.03, 0.5][case % 4], 0.5);
        let bursts = sampled(rate, seconds, |_| {
            level = if random.usize(..rate / 40) == 0 { random.f64().powi(4) } else { level };
            level * (random.f64() - 0.5)
        });
        let [speed, bus_speed] =
            [(); 2].map(|()| SPEEDS[random.usize(usize::from(seconds > 0.1)..7)]);
        let pitch = Some([Pitch::Keep, Pitch::Follow][random.usize(..2)]);
        let (mut rig, _) =
            Rig::playing(&mono(&bursts, rate), Play { speed, pitch, ..Play::default() });
        rig.mixer.set_speed(BusId::MASTER, bus_speed, 0.0).unwrap();
        let heard = rig.left(seconds as f32 / (speed * bus_speed) + 0.25);
        assert!(heard.iter().all(|sample| sample.abs() < 1.0), "case {case}");
        assert_eq!(rig.mixer.voices(), 0, "case {case}");
    }
}
