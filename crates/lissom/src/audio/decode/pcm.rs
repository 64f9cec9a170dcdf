//! The samples of a WAV file.

use lissom_format::sound::Flaw;
use lissom_format::sound::wav::{Codec, Coding};

use super::adpcm;

pub const I16_UNIT: f32 = 1.0 / 32_768.0;
const I32_UNIT: f32 = I16_UNIT / 65_536.0;

/// Appends a packet's interleaved samples.
pub fn decode(coding: &Coding, packet: &[u8], out: &mut Vec<f32>) -> Result<(), Flaw> {
    fn each<const N: usize>(packet: &[u8], out: &mut Vec<f32>, read: impl Fn([u8; N]) -> f32) {
        out.extend(packet.as_chunks().0.iter().map(|bytes| read(*bytes)));
    }
    match coding.codec {
        Codec::U8 => each(packet, out, |[byte]| (f32::from(byte) - 128.0) / 128.0),
        Codec::I16 => each(packet, out, |bytes| f32::from(i16::from_le_bytes(bytes)) * I16_UNIT),
        Codec::I24 => {
            each(packet, out, |[a, b, c]| i32::from_le_bytes([0, a, b, c]) as f32 * I32_UNIT)
        }
        Codec::I32 => each(packet, out, |bytes| i32::from_le_bytes(bytes) as f32 * I32_UNIT),
        Codec::F32 => each(packet, out, f32::from_le_bytes),
        Codec::F64 => each(packet, out, |bytes| f64::from_le_bytes(bytes) as f32),
        Codec::ALaw => each(packet, out, |[byte]| a_law(byte) as f32 * I16_UNIT),
        Codec::MuLaw => each(packet, out, |[byte]| mu_law(byte) as f32 * I16_UNIT),
        Codec::MsAdpcm => adpcm::microsoft(packet, coding.channels, out)?,
        Codec::ImaAdpcm => adpcm::ima(packet, coding.channels, out)?,
    }
    Ok(())
}

/// ITU-T G.711: a sign, three bits of exponent and four of mantissa.
fn a_law(byte: u8) -> i32 {
    let code = i32::from(byte ^ 0x55);
    let (exponent, mantissa) = (code >> 4 & 7, (code & 15) << 4 | 8);
    let size = if exponent == 0 { mantissa } else { (mantissa + 256) << (exponent - 1) };
    if code & 0x80 == 0 { -size } else { size }
}

fn mu_law(byte: u8) -> i32 {
    const BIAS: i32 = 0x84;
    let code = i32::from(!byte);
    let size = ((((code & 15) << 3) + BIAS) << (code >> 4 & 7)) - BIAS;
    if code & 0x80 == 0 { size } else { -size }
}
