//! PNG: reading with the `png` crate, writing with oxipng.

mod read;
mod write;

pub(super) use self::read::decode;
pub(crate) use self::write::quick_png;
pub(super) use self::write::{indexed, lossless, quick_size, repack, rounded, unfiltered};
