use super::files;
use super::signal::Signal;
use crate::Fault;
use crate::audio::AudioFormat::{Mp3, Opus, Vorbis};
use crate::audio::sound::Sound;
use crate::audio::{LoopPoints, convert, facts, resample, sniff};

fn loop_of(start_sample: u64, end_sample: u64) -> Option<LoopPoints> {
    Some(LoopPoints { start_sample, end_sample })
}

#[test]
fn every_format_becomes_every_other_with_no_shift_in_time() {
    let signal = Signal::sweep(48_000, 2, 20_001);
    let wav = files::wav(&signal);
    let opus = convert(&wav, Opus, 96).unwrap().bytes;
    for source in [wav, opus, files::vorbis(&signal, &[]), files::mp3(&signal)] {
        for to in [Opus, Mp3, Vorbis] {
            let result = convert(&source, to, 64).unwrap();
            assert_eq!(sniff(&result.bytes), Some(to));
            assert_eq!(facts(&result.bytes).unwrap(), result.facts);
            assert!(result.facts.marked);
            Signal::decode(&result.bytes).assert_close_to(&signal, 22.0);
        }
    }
}

#[test]
fn opus_works_at_24_kbps_per_channel_and_repeats_exactly() {
    let source = files::wav(&Signal::sweep(44_100, 2, 88_200));
    let result = convert(&source, Opus, 24).unwrap();
    assert_eq!(result.facts.length_samples, 96_000);
    let kbps = result.bytes.len() * 8 / 2 / 1000;
    assert!((36..=84).contains(&kbps), "{kbps} kbit/s");
    assert_eq!(convert(&source, Opus, 24).unwrap(), result);
}

#[test]
fn resampling_moves_nothing_in_time() {
    for (from_hz, to_hz) in [(44_100, 48_000), (8_000, 48_000), (96_000, 48_000), (22_254, 24_000)]
    {
        let file = files::wav(&Signal::tone(from_hz, 1_000));
        let mut samples = Vec::new();
        let length = u64::from(to_hz / 2);
        resample::decode_at(&Sound::open(&file).unwrap(), to_hz, length, &mut |block| {
            samples.extend_from_slice(block[0]);
            Ok(())
        })
        .unwrap();
        let result = Signal { rate_hz: to_hz, planes: vec![samples] };
        result.assert_close_to(&Signal::tone(to_hz, 1_000), 45.0);
    }
}

#[test]
fn mp3_keeps_a_rate_that_it_has_and_otherwise_takes_the_next() {
    for (from_hz, to_hz) in [(11_025, 11_025), (6_000, 8_000), (37_800, 44_100), (96_000, 48_000)] {
        let result = convert(&files::wav(&Signal::tone(from_hz, 500)), Mp3, 48).unwrap().facts;
        assert_eq!(result.sample_rate_hz, to_hz);
        assert_eq!(result.length_samples, u64::from(to_hz / 2));
    }
}

#[test]
fn lengths_around_a_frames_edge_stay_exact() {
    for length in [1, 100, 575, 576, 647, 648, 649, 960, 1_152, 1_153] {
        let source = files::wav(&Signal::sweep(48_000, 1, length));
        for to in [Opus, Mp3, Vorbis] {
            let result = convert(&source, to, 48).unwrap_or_else(|f| panic!("{to} {length}: {f}"));
            assert_eq!(Signal::decode(&result.bytes).len(), length);
        }
    }
}

#[test]
fn silence_converts_at_any_bitrate() {
    let source = files::wav(&Signal::sweep(22_050, 2, 5_000).scaled(0.0));
    for to in [Opus, Mp3, Vorbis] {
        for kbps in [0, 48, u32::MAX] {
            convert(&source, to, kbps).unwrap();
        }
    }
}

#[test]
fn surround_sound_keeps_its_speakers_in_opus_and_is_refused_as_mp3() {
    let mut signal = Signal::sweep(48_000, 6, 24_000);
    signal.planes[3] = Signal::tone(48_000, 80).planes.remove(0);
    let source = files::wav(&signal);
    Signal::decode(&convert(&source, Opus, 64).unwrap().bytes).assert_close_to(&signal, 10.0);
    assert!(matches!(convert(&source, Mp3, 64), Err(Fault::Unsupported(_))));
}

#[test]
fn loop_tags_follow_the_sample_rate() {
    let signal = Signal::sweep(22_050, 1, 11_025);
    for tags in [
        [("LOOPSTART", "2205"), ("LOOPLENGTH", "8820")],
        [("loop_start", " 2205"), ("loop_end", "11025")],
        [("LOOP-START", "0:00.1"), ("LOOPEND", "0.5")],
        [("LOOPSTART", "2205"), ("LOOPLENGTH", "0")],
        [("LOOPSTART", "2205"), ("LOOPEND", "18446744073709551615")],
    ] {
        let source = files::vorbis(&signal, &tags);
        assert_eq!(facts(&source).unwrap().loop_points, loop_of(2_205, 11_025), "{tags:?}");
        let loop_as = |to| convert(&source, to, 48).unwrap().facts.loop_points;
        assert_eq!(loop_as(Opus), loop_of(4_800, 24_000), "{tags:?}");
        assert_eq!(loop_as(Mp3), loop_of(2_205, 11_025), "{tags:?}");
    }
}

#[test]
fn a_loop_that_makes_no_sense_is_no_loop() {
    for value in ["soon", "-5", "9999999", "NaN"] {
        let source = files::vorbis(&Signal::sweep(8_000, 1, 800), &[("LOOPSTART", value)]);
        assert_eq!(facts(&source).unwrap().loop_points, None, "{value}");
    }
}

#[test]
fn a_samplers_loop_becomes_tags() {
    let mut chunks = files::float_chunks(&Signal::sweep(24_000, 1, 6_000));
    chunks.push(files::smpl_chunk(1_000, 4_999));
    let source = files::riff(&chunks);
    assert_eq!(facts(&source).unwrap().loop_points, loop_of(1_000, 5_000));
    let result = convert(&source, Opus, 48).unwrap().bytes;
    let tags = Sound::open(&result).unwrap().tags;
    assert_eq!([tags.get("LOOPSTART"), tags.get("LOOPLENGTH")], [Some("2000"), Some("8000")]);
}

#[test]
fn text_tags_survive_two_changes_of_format_and_cover_art_does_not() {
    let tags = [("TITLE", "雨"), ("ARTIST", "a"), ("ARTIST", "b"), ("LICENSE", "CC0")];
    let with_art = [&tags[..], &[("METADATA_BLOCK_PICTURE", "AAAA")]].concat();
    let mp3 = convert(&files::vorbis(&Signal::tone(48_000, 500), &with_art), Mp3, 48).unwrap();
    let opus = convert(&mp3.bytes, Opus, 48).unwrap();
    let expected = tags.map(|(name, value)| (name.to_owned(), value.to_owned()));
    assert_eq!(Sound::open(&opus.bytes).unwrap().tags.0, expected);
}

#[test]
fn a_converted_file_comes_back_unchanged() {
    for to in [Opus, Mp3] {
        let first = convert(&files::wav(&Signal::typical()), to, 96).unwrap();
        assert_eq!(convert(&first.bytes, to, 24).unwrap(), first);
    }
}

#[test]
fn the_bitrate_rises_until_the_loudness_stays() {
    let whistle = Signal::tone(44_100, 15_000);
    let result = convert(&files::wav(&whistle), Mp3, 24).unwrap();
    assert!((Signal::decode(&result.bytes).level_db() - whistle.level_db()).abs() < 1.0);
}
