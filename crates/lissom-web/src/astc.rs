//! The software ASTC decoder.

use lissom::Pixels;
use lissom::art::PixelData;
use wasm_bindgen::prelude::*;

use crate::Result;

/// Decodes the file of a texture of known size to RGBA with premultiplied alpha.
#[wasm_bindgen]
pub fn decode(file: Vec<u8>, premultiplied: bool, width: u32, height: u32) -> Result<Vec<u8>> {
    let pixels = Pixels::from_astc(file, premultiplied)?;
    match (pixels.size() == [width, height]).then(|| pixels.decoded()).as_ref().map(Pixels::data) {
        Some(PixelData::Rgba(bytes)) => Ok(bytes.clone()),
        _ => Err(lissom::Error::Invalid("The file's size is not the manifest's.").into()),
    }
}
