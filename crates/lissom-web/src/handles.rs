//! The scene's handles, as JavaScript holds them.

use lissom::{Key, KeyData};

/// A handle crosses as one number, whose 53 exact bits hold the slot and most of its version.
const SLOT_BITS: u32 = 24;

pub fn to_number(handle: impl Key) -> f64 {
    let bits = handle.data().as_ffi();
    (bits >> 32 << SLOT_BITS | bits & ((1 << SLOT_BITS) - 1)) as f64
}

pub fn handle<Handle: Key>(number: f64) -> Handle {
    key_data(number).into()
}

#[inline(never)]
fn key_data(number: f64) -> KeyData {
    let bits = number as u64;
    KeyData::from_ffi(bits >> SLOT_BITS << 32 | bits & ((1 << SLOT_BITS) - 1))
}
