//! What files would take in a zip archive, such as an APK, or over compressed HTTP.

use libdeflater::{CompressionLvl, Compressor};

/// The size at zip's usual level, or stored where that is smaller.
pub(crate) fn zipped_len(bytes: &[u8]) -> u64 {
    deflated_len(bytes, 6)
}

pub(crate) fn deflated_len(bytes: &[u8], level: i32) -> u64 {
    deflate(bytes, level).len().min(bytes.len()) as u64
}

/// Raw DEFLATE, at a level from 0 to 12.
pub(crate) fn deflate(bytes: &[u8], level: i32) -> Vec<u8> {
    let mut compressor = Compressor::new(CompressionLvl::new(level).expect("a level from 0 to 12"));
    let mut deflated = vec![0; compressor.deflate_compress_bound(bytes.len())];
    let len = compressor.deflate_compress(bytes, &mut deflated).expect("room for the bound");
    deflated.truncate(len);
    deflated
}
