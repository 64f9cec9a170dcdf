//! MP3: decoded by Symphonia, encoded by LAME.

mod encode;
mod frame;
mod info_frame;
mod read;
mod surroundings;

pub(super) use encode::Mp3Encoder;
pub(super) use frame::sample_rate_for;
pub(super) use read::{is_mp3, read};
