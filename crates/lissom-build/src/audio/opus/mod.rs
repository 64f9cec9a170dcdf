//! Ogg Opus (RFC 7845), through libopus translated to Rust.

mod encode;
mod libopus;
mod read;

pub(super) use encode::OpusEncoder;
pub(super) use lissom_format::sound::opus::SAMPLE_RATE_HZ;
pub(super) use read::read;
