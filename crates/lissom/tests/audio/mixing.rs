//! Levels, loops, and which voices give way.

use lissom::Error;
use lissom::audio::{BusId, Mixer, Play, Settings, Sound};

use crate::measure::{peak, sharpest_bend};
use crate::{RATE, Rig, looping, mono, sampled, sine, tone};

#[test]
fn a_loop_repeats_its_samples_exactly_after_its_introduction() {
    let ramp: Vec<_> = (0..1000).map(|at| at as f32 / 2048.0).collect();
    let heard =
        Rig::playing(&mono(&ramp, RATE).with_loop(300..707).unwrap(), looping()).0.left(0.1);
    let wanted = ramp[..300].iter().chain(ramp[300..707].iter().cycle());
    assert!(heard.iter().eq(wanted.take(heard.len())));
}

#[test]
fn a_loud_mix_is_turned_down_and_not_clipped() {
    let (mut rig, _) = Rig::playing(&tone(100.0, RATE), looping());
    let mut heard = rig.left(0.1);
    for _ in 0..7 {
        rig.play(&tone(100.0, RATE), Play { volume: 2.0, fade_in_s: 0.005, ..Play::default() });
    }
    heard.extend(rig.left(1.8));
    assert!((0.95..0.981).contains(&peak(&heard)), "{}", peak(&heard));
    let steady = sharpest_bend(&heard[RATE / 2..RATE]);
    assert!(steady < 0.0002, "the sine is bent by {steady}");
    assert!((peak(&heard[heard.len() - 1000..]) - 0.5).abs() < 0.001, "it is turned up again");

    let spikes = sampled(44_100, 0.3, |time| if sine(13.0, time) > 0.9999 { 15.0 } else { 0.1 });
    let heard =
        Rig::playing(&mono(&spikes, 44_100), Play { volume: 16.0, ..Play::default() }).0.left(0.3);
    assert!(peak(&heard) < 0.981);
}

#[test]
fn the_oldest_effect_gives_way_quietly_and_music_and_priorities_stay() {
    let mut rig = Rig::new(3);
    let (sound, quiet) =
        (tone(100.0, RATE), Play { volume: 0.3, fade_in_s: 0.01, ..Play::default() });
    let music = rig.play(&sound, Play { looping: true, ..quiet });
    let speech = rig.play(&sound, Play { priority: 1, ..quiet });
    let (mut heard, mut last) = (Vec::new(), rig.play(&sound, quiet));
    let effect = rig.mixer.add(sound).unwrap();
    // The last burst is more than the queue to the renderer holds.
    for burst in [1, 1, 40, 1500] {
        heard.extend(rig.left(0.033));
        for _ in 0..burst {
            let next = rig.mixer.play(effect, quiet).unwrap().unwrap();
            assert!(!rig.mixer.is_playing(std::mem::replace(&mut last, next)));
        }
        assert_eq!(rig.mixer.voices(), 3);
    }
    assert_eq!(rig.mixer.play(effect, Play { priority: -1, ..quiet }), Ok(None));
    heard.extend(rig.left(0.1));
    assert!([music, speech, last].iter().all(|&voice| rig.mixer.position_s(voice) > Some(0.05)));
    assert!(sharpest_bend(&heard) < 0.002, "{}", sharpest_bend(&heard));
}

#[test]
fn a_sound_can_be_held_to_a_few_copies() {
    let (mut rig, other) = Rig::playing(&tone(100.0, RATE), Play::default());
    let coin = rig.mixer.add(tone(900.0, RATE)).unwrap();
    for _ in 0..5 {
        rig.mixer.play(coin, Play { max_copies: 2, ..Play::default() }).unwrap();
    }
    assert_eq!((rig.mixer.voices(), rig.mixer.is_playing(other)), (3, true));
}

#[test]
fn a_paused_bus_holds_its_place_and_a_stopped_one_ends_its_voices() {
    let mut rig = Rig::new(8);
    let world = rig.mixer.add_bus(BusId::MASTER).unwrap();
    let steps = rig.mixer.add_bus(world).unwrap();
    let voice = rig.play(&tone(100.0, RATE), Play { start_s: 0.5, ..Play::on(steps) });
    let menu = rig.play(&tone(100.0, RATE), Play { volume: 0.0, ..looping() });
    rig.left(0.1);
    rig.mixer.pause(world, 0.0).unwrap();
    assert_eq!(peak(&rig.left(0.6)[1000..]), 0.0);
    assert!((rig.mixer.position_s(voice).unwrap() - 0.615).abs() < 0.01);
    rig.mixer.resume(world, 0.0).unwrap();
    assert!(peak(&rig.left(0.1)) > 0.49);
    rig.mixer.stop(world, 0.2).unwrap();
    assert!((peak(&rig.left(0.25)[RATE / 10..]) - 0.25).abs() < 0.02, "halfway through the fade");
    assert_eq!([voice, menu].map(|voice| rig.mixer.is_playing(voice)), [false, true]);
}

#[test]
fn bad_numbers_and_stale_handles_are_refused() {
    let mut rig = Rig::new(8);
    let (sound, plain) = (rig.mixer.add(tone(100.0, RATE)).unwrap(), Play::default());
    for play in [
        Play { speed: 4.1, ..plain },
        Play { speed: f32::NAN, ..plain },
        Play { volume: -1.0, ..plain },
        Play { pan: 2.0, ..plain },
        Play { start_s: 1.5, ..plain },
        Play { fade_in_s: f32::INFINITY, ..plain },
        Play::on(BusId(9)),
    ] {
        assert!(matches!(rig.mixer.play(sound, play), Err(Error::Invalid(_))), "{play:?}");
    }
    rig.mixer.remove(sound);
    assert_eq!(rig.mixer.play(sound, plain), Err(Error::Stale("sound")));
    assert!(Sound::from_samples(&[f32::NAN], 1, 48_000).is_err());
}

#[test]
fn what_passes_a_limit_is_refused() {
    for (sample_rate_hz, max_voices) in [(7_999, 1), (384_001, 1), (48_000, 0), (48_000, 257)] {
        assert!(Mixer::new(Settings { sample_rate_hz, max_voices }).is_err());
    }
    let (mut rig, blip) = (Rig::new(1), Sound::from_samples(&[0.0], 1, 48_000).unwrap());
    assert_eq!((0..).take_while(|_| rig.mixer.add(blip.clone()).is_ok()).count(), 8192);
    assert_eq!((0..).take_while(|_| rig.mixer.add_bus(BusId::MASTER).is_ok()).count(), 255);
    assert!(rig.mixer.pause(BusId::MASTER, 3601.0).is_err());
}
