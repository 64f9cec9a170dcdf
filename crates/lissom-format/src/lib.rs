//! The files that Lissom's build writes and a game reads. Each carries a version.

pub mod astc;
pub mod compiled;
pub mod manifest;
pub mod map;
pub mod model;
pub mod reddot;
#[cfg(feature = "release")]
pub mod release;
pub mod skeleton;
#[cfg(feature = "sound")]
pub mod sound;
pub mod trace;

pub use manifest::Manifest;
