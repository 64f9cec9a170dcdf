use mp3lame_encoder::Bitrate::{Kbps40, Kbps320};

use super::files;
use super::signal::Signal;
use crate::audio::sound::Sound;
use crate::audio::{AudioFacts, AudioFormat, Kept, LoopPoints, Shrunk, facts, shrink};

const LOOP_TAGS: [(&str, &str); 2] = [("LOOPSTART", "1000"), ("LOOPLENGTH", "20000")];

#[track_caller]
fn replaced(source: &[u8], kbps: u32) -> Vec<u8> {
    match shrink(source, kbps).unwrap() {
        Shrunk::Replaced(bytes) => bytes,
        Shrunk::Kept(reason) => panic!("{:?}: {reason}", facts(source)),
    }
}

#[track_caller]
fn kept(source: &[u8], kbps: u32) -> Kept {
    match shrink(source, kbps).unwrap() {
        Shrunk::Replaced(_) => panic!("the file was replaced"),
        Shrunk::Kept(reason) => reason,
    }
}

fn both_formats(signal: &Signal) -> [Vec<u8>; 2] {
    [files::vorbis(signal, &[]), files::mp3(signal)]
}

#[test]
fn a_result_is_a_quarter_smaller_and_the_same_sound() {
    let signal = Signal::typical();
    for source in both_formats(&signal) {
        let result = replaced(&source, 48);
        assert!(result.len() * 4 <= source.len() * 3);
        assert_eq!(facts(&result).unwrap(), AudioFacts { marked: true, ..facts(&source).unwrap() });
        // A shift of one sample alone would leave an error only 23 dB down.
        Signal::decode(&result).assert_close_to(&signal, 24.0);
    }
}

#[test]
fn the_same_input_gives_the_same_bytes() {
    for source in both_formats(&Signal::typical()) {
        assert_eq!(replaced(&source, 48), replaced(&source, 48));
    }
}

#[test]
fn a_result_is_never_encoded_again() {
    for source in both_formats(&Signal::typical()) {
        assert_eq!(kept(&replaced(&source, 64), 16), Kept::AlreadyMarked);
    }
}

#[test]
fn a_master_above_full_scale_keeps_its_level() {
    let signal = Signal::typical().scaled(4.0);
    for source in both_formats(&signal) {
        let change_db = Signal::decode(&replaced(&source, 48)).level_db() - signal.level_db();
        assert!(change_db.abs() < 0.15, "{change_db} dB");
    }
}

#[test]
fn low_and_high_sample_rates_stay() {
    for rate_hz in [6_000, 8_000, 11_025, 22_050, 32_000, 96_000, 192_000] {
        let signal = Signal::sweep(rate_hz, 2, 90_000);
        let result = replaced(&files::vorbis(&signal, &[]), (rate_hz / 600).min(48));
        Signal::decode(&result).assert_close_to(&signal, 10.0);
    }
    for rate_hz in [8_000, 12_000, 22_050, 48_000] {
        let signal = Signal::sweep(rate_hz, 1, 20_000);
        Signal::decode(&replaced(&files::mp3(&signal), 24)).assert_close_to(&signal, 15.0);
    }
}

#[test]
fn surround_channels_keep_their_order() {
    for channels in [3, 4, 5, 7, 8] {
        let source = files::vorbis(&Signal::sweep(44_100, channels, 15_000), &[]);
        Signal::decode(&replaced(&source, 48)).assert_close_to(&Signal::decode(&source), 15.0);
    }
}

#[test]
fn vorbis_comments_stay_in_order() {
    let tags = [("title", "雨"), LOOP_TAGS[0], LOOP_TAGS[1], ("ARTIST", "a"), ("ARTIST", "b=c")];
    let result = replaced(&files::vorbis(&Signal::typical(), &tags), 48);
    let expected = tags.map(|(name, value)| (name.to_owned(), value.to_owned()));
    assert_eq!(Sound::open(&result).unwrap().tags.0, expected);
}

#[test]
fn an_mp3s_tags_stay_byte_for_byte() {
    let (id3v2, id3v1) = (files::id3_tag(&LOOP_TAGS), [&b"TAG"[..], &[b'x'; 125]].concat());
    let ape_footer = [&b"APETAGEX\xd0\x07\0\0\x20"[..], &[0; 19]].concat();
    let trailer = [ape_footer, id3v1].concat();
    let result = replaced(&[&id3v2[..], &files::mp3(&Signal::typical()), &trailer].concat(), 48);
    assert!(result.starts_with(&id3v2) && result.ends_with(&trailer));
    let loop_points = LoopPoints { start_sample: 1_000, end_sample: 21_000 };
    assert_eq!(facts(&result).unwrap().loop_points, Some(loop_points));
}

#[test]
fn an_mp3_without_a_lame_header_keeps_its_untrimmed_timeline() {
    let (_, source) = files::mp3_header_and_frames(&Signal::typical(), Kbps320);
    assert_eq!(facts(&source).unwrap().length_samples % 1152, 0);
    Signal::decode(&replaced(&source, 48)).assert_close_to(&Signal::decode(&source), 24.0);
}

#[test]
fn vorbis_that_does_not_start_at_zero_keeps_what_players_hear() {
    let mut signal = Signal::typical();
    let source = files::vorbis(&signal, &[]);
    let cut_from_stream = files::with_positions_moved(&source, 1_000_000);
    Signal::decode(&replaced(&cut_from_stream, 48)).assert_close_to(&signal, 24.0);

    let trimmed = files::with_positions_moved(&source, -100);
    signal.planes.iter_mut().for_each(|plane| *plane = plane.split_off(100));
    Signal::decode(&replaced(&trimmed, 48)).assert_close_to(&signal, 24.0);
}

#[test]
fn a_short_vorbis_sound_is_spread_over_pages() {
    let result = replaced(&files::vorbis(&Signal::sweep(44_100, 2, 12_000), &[]), 48);
    let header_pages = 2;
    assert!(files::pages(&result).len() >= header_pages + 2);
}

#[test]
fn a_low_bitrate_is_seen_without_an_encode() {
    let reason = kept(&files::mp3(&Signal::sweep(44_100, 2, 90_000)), 100);
    assert!(matches!(reason, Kept::BitrateLowAlready { kbps_per_channel: 160..=166 }), "{reason}");
}

#[test]
fn an_encoders_least_bitrate_can_leave_too_little_to_save() {
    // At 44.1 kHz, MP3 goes no lower than 32 kbit/s.
    let (_, source) = files::mp3_header_and_frames(&Signal::sweep(44_100, 1, 45_000), Kbps40);
    let reason = kept(&source, 8);
    assert!(matches!(reason, Kept::SavesTooLittle { percent: ..25 }), "{reason}");
}

#[test]
fn a_sound_that_the_encoder_would_filter_away_is_kept() {
    let reason = kept(&files::mp3(&Signal::tone(44_100, 15_000)), 24);
    assert!(matches!(reason, Kept::LoudnessChanged { change_db: ..-3.0 }), "{reason}");
}

#[test]
fn an_mp3_with_apples_gapless_tag_is_kept() {
    let tag = files::id3_tag(&[("iTunSMPB", " 00000000 00000210 000003C0")]);
    assert_eq!(kept(&[tag, files::mp3(&Signal::typical())].concat(), 48), Kept::AppleGaplessTag);
}

#[test]
fn wav_is_kept() {
    assert_eq!(kept(&files::wav(&Signal::typical()), 48), Kept::Format(AudioFormat::Wav));
}
