//! Streams, damaged files, and what the audio thread may not do.

use lissom::audio::remote::{Receiver, Sender};
use lissom::audio::{BusId, Mixer, Pitch, Play, Settings, Sound};

use crate::measure::{peak, sharpest_bend};
use crate::{RATE, Rig, looping, sampled, sine, tone};

/// Each is half a second of 440 Hz.
const FILES: [&[u8]; 3] = [
    include_bytes!("../../../../tests/audio/sounds/tone.mp3"),
    include_bytes!("../../../../tests/audio/sounds/tone.ogg"),
    include_bytes!("../../../../tests/audio/sounds/tone.opus"),
];

/// Mono floats at 8 kHz.
fn wav(samples: &[f32]) -> Vec<u8> {
    let format = [16, 1 << 16 | 3, 8_000, 32_000, 32 << 16 | 4_u32].map(u32::to_le_bytes);
    let data: Vec<_> = samples.iter().flat_map(|sample| sample.to_le_bytes()).collect();
    let size = (data.len() as u32).to_le_bytes();
    [b"RIFF\0\0\0\0WAVEfmt ", format.as_flattened(), b"data", &size, &data].concat()
}

/// Twelve seconds of notes, which is more than a voice holds of a stream.
fn melody() -> Vec<f32> {
    sampled(8_000, 12.0, |time| {
        sine(200.0 + (time * 5.0).floor() * 9.0, time) * (0.2 - time % 0.2) * 3.0
    })
}

#[test]
fn a_stream_sounds_as_its_decoded_file_does_at_any_speed() {
    let sounds = [Sound::load(wav(&melody())).unwrap(), Sound::decode(wav(&melody())).unwrap()];
    assert_eq!(sounds.each_ref().map(Sound::is_streamed), [true, false]);
    for (speed, bus_speed, pitch) in
        [(0.25, 1.0, Pitch::Keep), (4.0, 4.0, Pitch::Keep), (4.0, 4.0, Pitch::Follow)]
    {
        let [streamed, decoded] = sounds.clone().map(|sound| {
            let mut rig = Rig::new(1);
            rig.mixer.set_speed(BusId::MASTER, bus_speed, 0.0).unwrap();
            let play = Play { speed, pitch: Some(pitch), start_s: 3.0, ..looping() };
            rig.play(&sound.with_loop(9_001..90_002).unwrap(), play);
            rig.left(1.5)
        });
        assert!(streamed == decoded && peak(&decoded) > 0.3, "{speed}×, {pitch:?}");
    }
}

#[test]
fn a_stream_that_runs_dry_fades_out_and_comes_back() {
    let hum = wav(&sampled(8_000, 11.0, |time| sine(100.0, time) / 2.0));
    let (mut rig, voice) = Rig::playing(&Sound::load(hum).unwrap(), Play::default());
    let mut starved = vec![[0.0; 2]; RATE];
    rig.renderer.render(&mut starved);
    assert!(rig.mixer.position_s(voice) < Some(0.5), "it holds its place");
    let heard: Vec<_> = starved.iter().map(|[left, _]| *left).chain(rig.left(0.1)).collect();
    assert_eq!(peak(&heard[RATE / 2..RATE]), 0.0);
    assert!(peak(&heard[RATE..]) > 0.49 && sharpest_bend(&heard[100..]) < 0.002);
}

#[test]
fn a_stream_that_is_damaged_midway_is_an_error_and_the_mix_plays_on() {
    let mut samples = melody();
    samples[12_000] = f32::NAN;
    assert!(Sound::decode(wav(&samples)).is_err());
    let (mut rig, damaged) = Rig::playing(&Sound::load(wav(&samples)).unwrap(), Play::default());
    rig.play(&tone(100.0, RATE), Play { volume: 0.5, ..looping() });
    let heard = rig.left(1.0);
    let event = rig.mixer.take_event().unwrap();
    assert_eq!(event.voice, damaged);
    assert!(event.error.unwrap().to_string().contains("damaged"));
    assert_eq!(peak(&heard[RATE - 1000..]), 0.25);
}

#[test]
fn cut_files_are_errors_and_garbled_ones_never_panic() {
    let mut random = fastrand::Rng::with_seed(5);
    for file in FILES.into_iter().chain([&wav(&melody()[..500])[..]]) {
        for length in (0..file.len()).step_by(23) {
            assert!(Sound::load(&file[..length]).is_err(), "{length} of {} bytes", file.len());
        }
        for _ in 0..40 {
            let mut garbled = file.to_vec();
            garbled[random.usize(..file.len())] ^= random.u8(1..);
            let is_noticed = Sound::load(garbled).is_err();
            assert!(is_noticed || !file.starts_with(b"OggS"), "Ogg has checksums");
        }
    }
}

/// One step of a game that does a little of everything.
fn meddle(mixer: &mut Mixer, sounds: &[Sound], random: &mut fastrand::Rng) {
    let bus = mixer.add_bus(BusId::MASTER).unwrap();
    let sound = mixer.add(sounds[random.usize(..sounds.len())].clone()).unwrap();
    let pitch = Some([Pitch::Keep, Pitch::Follow][random.usize(..2)]);
    let play =
        Play { speed: 0.25 + random.f32() * 3.75, pitch, looping: random.bool(), ..Play::on(bus) };
    mixer.play(sound, play).unwrap();
    mixer.remove(sound);
    mixer.set_speed(BusId(random.u32(1..=bus.0)), 0.5 + random.f32(), 0.1).unwrap();
    mixer.stop(BusId(random.u32(1..=bus.0)), 0.02).unwrap();
    mixer.update();
}

fn assortment() -> Vec<Sound> {
    let streams = FILES.map(|file| Sound::stream(file).unwrap());
    [&streams[..], &[tone(100.0, 22_050), Sound::decode(FILES[0]).unwrap()]].concat()
}

#[test]
fn the_renderer_neither_allocates_nor_frees() {
    let (mut rig, mut random, mut out) =
        (Rig::new(3), fastrand::Rng::with_seed(2), [[0.0; 2]; 1500]);
    for _ in 0..30 {
        // Each sound is made anew, so that the renderer is the last to hold it.
        meddle(&mut rig.mixer, &assortment(), &mut random);
        let heap = allocation_counter::measure(|| rig.renderer.render(&mut out));
        assert_eq!((heap.count_total, heap.count_current), (0, 0));
    }
    assert!(peak(out.as_flattened()) > 0.1);
}

#[test]
fn a_renderer_across_messages_gives_the_same_samples() {
    let (settings, sounds) = (Settings { max_voices: 3, ..Settings::default() }, assortment());
    let (mut rig, mut receiver) = (Rig::new(3), Receiver::new(settings).unwrap());
    let (mut mixer, mut sender) = Sender::new(settings).unwrap();
    let [mut near, mut far] = [[[0.0; 2]; 1500]; 2];
    for step in 0..30 {
        for mixer in [&mut rig.mixer, &mut mixer] {
            meddle(mixer, &sounds, &mut fastrand::Rng::with_seed(step));
        }
        let mut words = Vec::new();
        sender.pack(&mut words);
        receiver.unpack(&words);
        // How a render is cut into calls makes no difference either.
        let heap = allocation_counter::measure(|| {
            far.chunks_mut(77).for_each(|part| receiver.render(part))
        });
        sender.hear(receiver.report());
        rig.renderer.render(&mut near);
        assert!(near == far && heap.count_total == 0, "step {step}");
    }
}

/// Mono bytes at 8 kHz, which are silent but for their last two seconds.
fn long_wav(frames: usize) -> Vec<u8> {
    let format = [16, 1 << 16 | 1, 8_000, 8_000, 8 << 16 | 1_u32].map(u32::to_le_bytes);
    let size = (frames as u32).to_le_bytes();
    let head = [b"RIFF\0\0\0\0WAVEfmt ", format.as_flattened(), b"data", &size].concat();
    let ending = (0..16_000).map(|at| (128.0 + 64.0 * sine(100.0, f64::from(at) / 8e3)) as u8);
    [head, vec![128; frames - 16_000], ending.collect()].concat()
}

#[test]
fn an_hour_takes_no_more_memory_to_play_than_a_minute_and_may_not_be_decoded_at_once() {
    let [minute, hour] = [60, 4200].map(|seconds| {
        let (sound, start_s) =
            (Sound::load(long_wav(seconds * 8_000)).unwrap(), seconds as f64 - 2.5);
        allocation_counter::measure(|| {
            let (mut rig, voice) =
                Rig::playing(&sound, Play { start_s, speed: 2.0, ..Play::default() });
            let heard = rig.left(0.5);
            assert!(peak(&heard[..RATE / 5]) == 0.0 && peak(&heard[RATE / 3..]) > 0.45);
            assert!((rig.mixer.position_s(voice).unwrap() - start_s - 1.0).abs() < 0.02);
        })
    });
    assert!(hour.bytes_max < minute.bytes_max + 100_000, "{hour:?} against {minute:?}");
    let refusal = Sound::decode(long_wav((1 << 25) + 2)).unwrap_err();
    assert_eq!(refusal.to_string(), "The sound is too long to decode at once. Stream it.");
}

#[test]
fn a_loop_keeps_its_place_past_32_bits_of_frames() {
    let sound = Sound::load(wav(&melody())).unwrap();
    // Each is two seconds into a lap. The second is six days on, just short of 2³² frames.
    let [first, late] = [2.0, 12.0 * 44_739.0 + 2.0].map(|start_s| {
        let (mut rig, voice) = Rig::playing(&sound, Play { start_s, speed: 1.5, ..looping() });
        (rig.left(1.0), rig.mixer.position_s(voice))
    });
    assert!(first == late && peak(&first.0) > 0.3);
}
