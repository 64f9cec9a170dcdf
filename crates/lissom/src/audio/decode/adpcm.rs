//! WAV's two kinds of ADPCM. A block starts with each channel's state, and goes on in four-bit steps.

use lissom_format::sound::Flaw;

use super::GARBLED;
use super::pcm::I16_UNIT;

const IMA_STEPS: [i16; 89] = [
    7, 8, 9, 10, 11, 12, 13, 14, 16, 17, 19, 21, 23, 25, 28, 31, 34, 37, 41, 45, 50, 55, 60, 66,
    73, 80, 88, 97, 107, 118, 130, 143, 157, 173, 190, 209, 230, 253, 279, 307, 337, 371, 408, 449,
    494, 544, 598, 658, 724, 796, 876, 963, 1060, 1166, 1282, 1411, 1552, 1707, 1878, 2066, 2272,
    2499, 2749, 3024, 3327, 3660, 4026, 4428, 4871, 5358, 5894, 6484, 7132, 7845, 8630, 9493,
    10442, 11487, 12635, 13899, 15289, 16818, 18500, 20350, 22385, 24623, 27086, 29794, 32767,
];
const IMA_MOVES: [isize; 8] = [-1, -1, -1, -1, 2, 4, 6, 8];
const MS_PREDICTORS: [[i32; 2]; 7] =
    [[256, 0], [512, -256], [0, 0], [192, 64], [240, 0], [460, -208], [392, -232]];
/// By the size of a step, in 256ths.
const MS_GROWTH: [i32; 9] = [230, 230, 230, 230, 307, 409, 512, 614, 768];

fn short(bytes: &[u8], offset: usize) -> i32 {
    i16::from_le_bytes([bytes[offset], bytes[offset + 1]]).into()
}

fn saturate(sample: i32) -> i32 {
    sample.clamp(i16::MIN.into(), i16::MAX.into())
}

/// Fills `out` with a block's interleaved samples.
pub fn ima(block: &[u8], channels: usize, out: &mut Vec<f32>) -> Result<(), Flaw> {
    let (states, steps) = block.split_at_checked(4 * channels).ok_or(GARBLED)?;
    out.resize(channels + steps.len() * 2, 0.0);
    for (channel, state) in states.chunks(4).enumerate() {
        let (mut sample, mut index) = (short(state, 0), usize::from(state[2]));
        out[channel] = sample as f32 * I16_UNIT;
        let bytes = steps.chunks(4).skip(channel).step_by(channels).flatten();
        let codes = bytes.flat_map(|byte| [byte & 15, byte >> 4]);
        for (code, slot) in codes.zip(out.iter_mut().skip(channels + channel).step_by(channels)) {
            let step = i32::from(*IMA_STEPS.get(index).ok_or(GARBLED)?);
            let change = ((2 * i32::from(code & 7) + 1) * step) >> 3;
            sample = saturate(if code & 8 == 0 { sample + change } else { sample - change });
            index = index
                .saturating_add_signed(IMA_MOVES[usize::from(code & 7)])
                .min(IMA_STEPS.len() - 1);
            *slot = sample as f32 * I16_UNIT;
        }
    }
    Ok(())
}

/// Fills `out` with a block's interleaved samples.
pub fn microsoft(block: &[u8], channels: usize, out: &mut Vec<f32>) -> Result<(), Flaw> {
    let (states, steps) = block.split_at_checked(7 * channels).ok_or(GARBLED)?;
    out.resize(2 * channels + steps.len() * 2, 0.0);
    for channel in 0..channels {
        let weights = MS_PREDICTORS.get(usize::from(states[channel])).ok_or(GARBLED)?;
        let [mut step, mut last, mut before] =
            [1, 3, 5].map(|field| short(states, field * channels + 2 * channel));
        out[channel] = before as f32 * I16_UNIT;
        out[channels + channel] = last as f32 * I16_UNIT;
        let codes = steps.iter().flat_map(|&byte| [byte as i8 >> 4, (byte << 4) as i8 >> 4]);
        for (code, slot) in codes.zip(&mut out[2 * channels..]).skip(channel).step_by(channels) {
            let predicted = (last * weights[0] + before * weights[1]) / 256;
            (before, last) = (last, saturate(predicted + i32::from(code) * step));
            step = ((MS_GROWTH[usize::from(code.unsigned_abs())] * step) >> 8).clamp(16, 1 << 20);
            *slot = last as f32 * I16_UNIT;
        }
    }
    Ok(())
}
