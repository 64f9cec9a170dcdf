//! MP3: decoded by Symphonia, encoded by LAME.

mod encode;
mod read;

pub(super) use encode::Mp3Encoder;
pub(super) use lissom_format::sound::mp3::sample_rate_for;
pub(super) use read::read;
