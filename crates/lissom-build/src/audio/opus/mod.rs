//! Ogg Opus (RFC 7845), through libopus translated to Rust.

mod encode;
mod head;
mod libopus;
mod read;

pub(super) use encode::OpusEncoder;
pub(super) use read::read;

/// How the first header starts.
pub(super) const SIGNATURE: &[u8] = b"OpusHead";

/// The rate that Opus counts in and that players decode it at.
pub(super) const SAMPLE_RATE_HZ: u32 = 48_000;

const COMMENTS_SIGNATURE: &[u8] = b"OpusTags";
