//! Opus in Ogg (RFC 7845).

mod decoder;
mod head;

pub use decoder::{Decoder, samples_in};
pub use head::{Head, family_for};

/// Opus always decodes at this rate.
pub const SAMPLE_RATE_HZ: u32 = 48_000;
/// How many packets come before the sound.
pub const HEADERS: usize = 2;
/// Starts the first header.
pub const SIGNATURE: &[u8] = b"OpusHead";
/// Starts the second.
pub const COMMENTS_SIGNATURE: &[u8] = b"OpusTags";
