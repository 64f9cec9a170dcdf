use super::files::{self, chunk, fmt_chunk, riff};
use super::signal::Signal;
use crate::audio::facts;
use crate::audio::sound::Sound;

fn short_signal() -> Signal {
    Signal::sweep(22_050, 2, 3_001)
}

/// The top `bytes` of each sample as a 32-bit integer.
fn integers(signal: &Signal, bytes: usize) -> Vec<u8> {
    let whole = |sample: f32| ((sample * 2_f32.powi(31)) as i32).to_le_bytes();
    signal.interleaved().flat_map(|sample| whole(sample)[4 - bytes..].to_vec()).collect()
}

#[test]
fn every_sample_size_is_read() {
    let signal = short_signal();
    let unsigned = integers(&signal, 1).iter().map(|byte| byte ^ 0x80).collect();
    let doubles = signal.interleaved().flat_map(|x| f64::from(x).to_le_bytes()).collect();
    for (kind, bits, slot_bytes, data) in [
        (1, 8, 1, unsigned),
        (1, 16, 2, integers(&signal, 2)),
        (1, 24, 3, integers(&signal, 3)),
        (1, 24, 4, integers(&signal, 4)),
        (1, 32, 4, integers(&signal, 4)),
        (3, 64, 8, doubles),
    ] {
        let file = riff(&[fmt_chunk(&signal, kind, bits, 2 * slot_bytes), chunk(b"data", &data)]);
        Signal::decode(&file).assert_close_to(&signal, if bits == 8 { 30.0 } else { 75.0 });
    }
}

#[test]
fn an_extensible_header_is_read() {
    let signal = short_signal();
    let extension = [22, 0, 16, 0, 3, 0, 0, 0, 1, 0];
    let fmt = [&fmt_chunk(&signal, 0xfffe, 16, 4)[8..], &extension, &[0; 14]].concat();
    let file = riff(&[chunk(b"fmt ", &fmt), chunk(b"data", &integers(&signal, 2))]);
    Signal::decode(&file).assert_close_to(&signal, 75.0);
}

#[test]
fn adpcm_keeps_a_partial_last_block_and_drops_stated_padding() {
    // Blocks whose steps are all zero hold the level that their preamble states.
    let ima_block = [&[0x00, 0x20, 0, 0][..], &[0; 252]].concat();
    let ms_block = [&[0, 16, 0, 0x00, 0x20, 0x00, 0x20][..], &[0; 249]].concat();
    for (kind, block, per_block) in [(0x11, ima_block, 505), (2, ms_block, 500)] {
        let fmt = fmt_chunk(&Signal::sweep(22_050, 1, 0), kind, 4, 256);
        let data = block.repeat(3);
        let level = |length| Signal { rate_hz: 22_050, planes: vec![vec![0.25; length]] };

        let partial = riff(&[fmt.clone(), chunk(b"data", &data[..data.len() - 100])]);
        Signal::decode(&partial).assert_close_to(&level(3 * per_block - 200), 60.0);

        let padded = riff(&[fmt, chunk(b"fact", &1_234_u32.to_le_bytes()), chunk(b"data", &data)]);
        Signal::decode(&padded).assert_close_to(&level(1_234), 60.0);
    }
}

#[test]
fn odd_chunks_are_passed_over_with_or_without_their_spare_byte() {
    let signal = short_signal();
    let padded = [chunk(b"bext", b"odd"), vec![0]].concat();
    let title = chunk(b"LIST", &[b"INFO", &chunk(b"INAM", b"Caf\xe9\0")[..]].concat());
    let file = riff(&[vec![padded, title], files::float_chunks(&signal)].concat());
    Signal::decode(&file).assert_close_to(&signal, 100.0);
    assert_eq!(Sound::open(&file).unwrap().tags.get("TITLE"), Some("Café"));
}

#[test]
fn a_size_that_was_never_filled_in_means_the_rest_of_the_file() {
    for size in [0, u32::MAX] {
        let mut file = files::wav(&short_signal());
        file[4..8].copy_from_slice(&size.to_le_bytes());
        file[40..44].copy_from_slice(&size.to_le_bytes());
        assert_eq!(facts(&file).unwrap().length_samples, 3_001);
    }
}
