//! Ogg Vorbis: decoded by Symphonia, encoded by libvorbis with the aoTuV tunings.

mod encode;
mod read;

pub(super) use encode::VorbisEncoder;
pub(super) use read::read;
