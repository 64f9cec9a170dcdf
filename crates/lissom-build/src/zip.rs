//! What files would take in a zip archive, such as an APK, or over compressed HTTP.

use libdeflater::{CompressionLvl, Compressor};

/// The size at zip's usual level, or stored where that is smaller.
pub(crate) fn zipped_len(bytes: &[u8]) -> u64 {
    deflated_len(bytes, 6)
}

pub(crate) fn deflated_len(bytes: &[u8], level: i32) -> u64 {
    let mut compressor = Compressor::new(CompressionLvl::new(level).expect("a level from 0 to 12"));
    compressor.deflate_compress(bytes, &mut vec![0; bytes.len()]).unwrap_or(bytes.len()) as u64
}
