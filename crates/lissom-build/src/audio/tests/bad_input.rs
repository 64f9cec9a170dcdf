use mp3lame_encoder::Bitrate::Kbps320;

use super::files;
use super::signal::Signal;
use crate::Fault;
use crate::audio::AudioFormat::{Mp3, Opus, Vorbis, Wav};
use crate::audio::{convert, facts, shrink, sniff};

/// A short sound as Vorbis, Opus, MP3 and WAV.
fn all_formats() -> [Vec<u8>; 4] {
    let signal = Signal::sweep(16_000, 1, 2_000);
    let wav = files::wav(&signal);
    [files::vorbis(&signal, &[]), convert(&wav, Opus, 24).unwrap().bytes, files::mp3(&signal), wav]
}

#[test]
fn formats_are_known_by_content() {
    assert_eq!(all_formats().map(|file| sniff(&file)), [Vorbis, Opus, Mp3, Wav].map(Some));
}

#[test]
fn text_tables_and_noise_are_not_mp3() {
    let utf16 = |text: String| text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>();
    assert_eq!(sniff(&utf16("\u{feff}name = 雨\n".repeat(500))), None);
    assert_eq!(sniff(&[0xff; 5_000]), None);
    assert_eq!(sniff(&[0xff, 0xfb, 0x94, 0x00].repeat(2_000)), None);
    assert_eq!(sniff(b"ID3 tags are explained in this file."), None);
    let mut noise = [0; 6_000];
    for seed in 0..2_000 {
        fastrand::Rng::with_seed(seed).fill(&mut noise);
        noise[..2].copy_from_slice(&[0xff, 0xfb]);
        assert_eq!(sniff(&noise), None, "seed {seed}");
    }
}

#[test]
fn every_truncation_is_a_fault() {
    for file in all_formats() {
        for length in 0..file.len() {
            let result = facts(&file[..length]);
            assert!(matches!(result, Err(Fault::Damaged(_))), "cut at {length}: {result:?}");
        }
    }
}

#[test]
fn a_changed_byte_gives_a_fault_or_a_sound_of_the_stated_length() {
    let mut random = fastrand::Rng::with_seed(1);
    for file in all_formats() {
        for _ in 0..40 {
            let mut damaged = file.clone();
            let reach = if random.bool() { 60 } else { file.len() };
            damaged[random.usize(..reach)] ^= random.u8(1..);
            if let Ok(result) = convert(&damaged, Opus, 24) {
                let source = facts(&damaged).unwrap();
                let expected = source.length_samples * 48_000 / u64::from(source.sample_rate_hz);
                assert!(result.facts.length_samples.abs_diff(expected) <= 1);
            }
        }
    }
}

#[test]
fn a_lost_or_garbled_ogg_page_is_a_fault() {
    let mut file = files::vorbis(&Signal::typical(), &[]);
    let mut pages = files::pages(&file);
    pages.remove(4);
    assert!(matches!(shrink(&pages.concat(), 48), Err(Fault::Damaged(_))));
    let near_end = file.len() - 10;
    file[near_end] ^= 1;
    assert!(matches!(shrink(&file, 48), Err(Fault::Damaged(_))));
}

#[test]
fn a_gap_between_mp3_frames_is_a_fault() {
    let (_, mut frames) = files::mp3_header_and_frames(&Signal::typical(), Kbps320);
    frames.drain(20_000..20_100);
    assert!(matches!(shrink(&frames, 48), Err(Fault::Damaged(_))));
}

#[test]
fn several_streams_in_one_file_are_refused() {
    let signal = Signal::sweep(16_000, 1, 4_000);
    let [first, second] = [1, 2].map(|serial| files::vorbis_with_serial(&signal, &[], serial));
    let pairs = files::pages(&first).into_iter().zip(files::pages(&second));
    let multiplexed = pairs.flat_map(|(a, b)| [a, b].concat()).collect();
    let chained = [&first[..], &second].concat();
    for file in [multiplexed, chained, first.repeat(2), files::mp3(&signal).repeat(2)] {
        assert!(matches!(shrink(&file, 8), Err(Fault::Unsupported(_))));
    }
}

#[test]
fn samples_that_are_not_sound_never_reach_an_encoder() {
    for bad in [f32::NAN, f32::INFINITY, 32_767.0] {
        let mut signal = Signal::sweep(44_100, 1, 4_000);
        signal.planes[0][2_000] = bad;
        for to in [Opus, Mp3] {
            assert!(matches!(convert(&files::wav(&signal), to, 48), Err(Fault::Damaged(_))));
        }
    }
}

#[test]
fn a_sound_of_many_hours_is_turned_away_unread() {
    let bytes = vec![0x80; 5 * 3600 * 1_000];
    let fmt = files::fmt_chunk(&Signal::sweep(1_000, 1, 0), 1, 8, 1);
    let file = files::riff(&[fmt, files::chunk(b"data", &bytes)]);
    assert!(matches!(convert(&file, Opus, 48), Err(Fault::TooLarge(_))));
}

#[test]
fn an_empty_sound_has_facts_but_cannot_be_converted() {
    let file = files::wav(&Signal::sweep(44_100, 2, 0));
    assert_eq!(facts(&file).unwrap().length_samples, 0);
    assert!(matches!(convert(&file, Opus, 48), Err(Fault::Unsupported(_))));
}
