//! The mixer hears what the build hears, in every kind of file that a target can emit.

use std::f32::consts::FRAC_1_SQRT_2;

use lissom::audio::{Mixer, Play, Settings, Sound};

use super::files::{self, chunk, fmt_chunk, riff};
use super::signal::Signal;
use crate::audio::AudioFormat::{Mp3, Opus, Vorbis};
use crate::audio::convert;

/// At its own rate, and at a quarter of its level, so that the limiter has nothing to do.
fn played(sound: Sound, looping: bool, frames: usize) -> Signal {
    let (rate_hz, channels) = (sound.sample_rate_hz(), sound.channels());
    let (mut mixer, mut renderer) =
        Mixer::new(Settings { sample_rate_hz: rate_hz, max_voices: 1 }).unwrap();
    let sound = mixer.add(sound).unwrap();
    mixer.play(sound, Play { looping, volume: 0.25, ..Play::default() }).unwrap();
    let heard = mixer.record(&mut renderer, frames);
    let plane = |side: usize| heard.iter().map(|frame| frame[side]).collect();
    Signal { rate_hz, planes: (0..channels).map(plane).collect() }.scaled(4.0)
}

#[track_caller]
fn assert_plays_as(file: &[u8], wanted: &Signal, margin_db: f32) {
    let sound = Sound::load(file).unwrap();
    let frames = sound.frames() as usize;
    played(sound, false, frames).assert_close_to(wanted, margin_db);
}

#[test]
fn every_format_plays_with_no_shift_in_time() {
    for (rate_hz, channels) in [(44_100, 2), (22_050, 1), (8_000, 1)] {
        let signal = Signal::sweep(rate_hz, channels, 9_001);
        let wav = files::wav(&signal);
        let converted = [Mp3, Opus, Vorbis].map(|to| convert(&wav, to, 32).unwrap().bytes);
        for file in converted.into_iter().chain([wav]) {
            assert_plays_as(&file, &Signal::decode(&file), 70.0);
        }
    }
}

#[test]
fn every_kind_of_wav_plays() {
    let mut random = fastrand::Rng::with_seed(1);
    let kinds = [(1, 8), (1, 16), (1, 24), (1, 32), (6, 8), (7, 8), (2, 4), (0x11, 4)];
    for ((kind, bits), channels) in kinds.into_iter().flat_map(|kind| [(kind, 1), (kind, 2)]) {
        let mut data: Vec<_> = (0..1_440).map(|_| random.u8(..)).collect();
        let block_bytes = if bits == 4 { 72 } else { bits / 8 } * channels;
        for block in data.chunks_mut(block_bytes.into()).filter(|_| bits == 4) {
            // A valid state, and steps that do not grow without end.
            block.fill_with(|| (random.i8(-5..=4) << 4 | random.i8(-4..=4) & 15) as u8);
            block[..8 * usize::from(channels)].iter_mut().for_each(|byte| *byte &= 5);
        }
        let fmt = fmt_chunk(&Signal::sweep(22_050, channels.into(), 0), kind, bits, block_bytes);
        let file = riff(&[fmt, chunk(b"data", &data)]);
        assert_plays_as(&file, &Signal::decode(&file), 60.0);
    }
}

#[test]
fn surround_sound_is_mixed_down() {
    let mut signal = Signal::sweep(48_000, 6, 5_000);
    signal.planes[3].fill(0.0);
    let wav = files::wav(&signal);
    for file in
        [convert(&wav, Opus, 48).unwrap().bytes, convert(&wav, Vorbis, 48).unwrap().bytes, wav]
    {
        let Signal { rate_hz, planes: all } = Signal::decode(&file);
        let sample = |side: usize, at: usize| {
            all[side][at] + (all[2][at] + all[4 + side][at]) * FRAC_1_SQRT_2
        };
        let planes = [0, 1].map(|side| (0..5_000).map(|at| sample(side, at)).collect()).into();
        assert_plays_as(&file, &Signal { rate_hz, planes }, 70.0);
    }
}

#[test]
fn a_stream_repeats_its_tagged_loop_with_no_gap() {
    // The loop is too long to be remembered, so the decoder must find its way back.
    let (signal, start, end) = (Signal::sweep(48_000, 1, 150_000), 45_001, 142_003);
    let looped =
        [files::float_chunks(&signal), vec![files::smpl_chunk(start as u32, end as u32 - 1)]];
    let wav = riff(&looped.concat());
    for file in
        [Mp3, Opus, Vorbis].map(|to| convert(&wav, to, 32).unwrap().bytes).into_iter().chain([wav])
    {
        let sound = Sound::stream(&file[..]).unwrap();
        assert_eq!(sound.loop_frames(), start as u64..end as u64);
        let (mut heard, mut wanted) = (played(sound, true, end + 2_000), Signal::decode(&file));
        heard.planes[0].drain(..end - 100);
        wanted.planes[0] =
            [&wanted.planes[0][end - 100..end], &wanted.planes[0][start..start + 2_000]].concat();
        heard.assert_close_to(&wanted, 60.0);
    }
}
