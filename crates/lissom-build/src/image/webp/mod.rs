//! WebP, through libwebp.

#![allow(unsafe_code)]

mod groups;
mod planned;
mod prefix;
mod tokens;

use img_parts::riff::{RiffChunk, RiffContent};
use img_parts::webp::{CHUNK_ANIM, CHUNK_EXIF, CHUNK_VP8, WebP};
use img_parts::{Bytes, ImageEXIF, ImageICC};
use libwebp_sys::WebPEncodingError::*;
use libwebp_sys::*;

pub(super) use self::planned::{indexed, patched, rounded};
use super::metadata::{MARK, Metadata};
use super::source::{TRAILER, Traits, check_size};
use crate::Fault;
use crate::grid::Picture;

pub(super) fn decode(bytes: &Bytes) -> Result<(Picture, Metadata, Traits), Fault> {
    let file = WebP::from_bytes(bytes.clone()).map_err(Fault::damaged)?;
    let metadata = Metadata {
        icc_profile: file.icc_profile(),
        orientation: Metadata::read_orientation(file.exif()),
        png_chunks: Vec::new(),
        marked: file.has_chunk(MARK),
    };
    let animated = file.has_chunk(CHUNK_ANIM);
    let has_trailer = bytes.len() > file.len() as usize + 1;
    let traits = Traits {
        lossy: file.has_chunk(CHUNK_VP8),
        beyond_picture: has_trailer.then_some(TRAILER).or(animated.then_some("an animation")),
        ..Traits::default()
    };
    let (width, height) =
        file.dimensions().ok_or_else(|| Fault::damaged("its header gives no size"))?;
    check_size(width, height)?;
    let mut picture = Picture::filled(width as usize, height as usize, [0; 4]);
    if !animated && !decode_into(bytes, &mut picture) {
        return Err(Fault::damaged("its pixels cannot be decoded"));
    }
    Ok((picture, metadata, traits))
}

/// What bytes decode to, if that has the size of `like`.
pub(super) fn pixels(bytes: &[u8], like: &Picture) -> Option<Picture> {
    let mut picture = Picture::filled(like.width, like.height, [0; 4]);
    decode_into(bytes, &mut picture).then_some(picture)
}

fn decode_into(bytes: &[u8], picture: &mut Picture) -> bool {
    let Ok(mut config) = WebPDecoderConfig::new() else { return false };
    let (stride, output) = (4 * picture.width as i32, picture.cells.as_flattened_mut());
    (config.output.colorspace, config.output.is_external_memory) = (WEBP_CSP_MODE::MODE_RGBA, 1);
    config.output.u.RGBA = WebPRGBABuffer { rgba: output.as_mut_ptr(), stride, size: output.len() };
    // SAFETY: both pointers come with their lengths, which libwebp checks.
    match unsafe { WebPDecode(bytes.as_ptr(), bytes.len(), &mut config) } {
        VP8StatusCode::VP8_STATUS_OUT_OF_MEMORY => crate::memory::run_out(),
        status => status == VP8StatusCode::VP8_STATUS_OK,
    }
}

/// Gives `None`, like [`lossy`], for a side over WebP's 16,383 px.
pub(super) fn lossless(picture: &Picture, metadata: &Metadata) -> Option<Vec<u8>> {
    let bytes = encode(picture, |config| WebPConfig { lossless: 1, ..config })?;
    with_metadata(bytes, metadata)
}

/// Encodes at a quality from 0 to 100. Alpha stays exact.
pub(super) fn lossy(picture: &Picture, quality: u8) -> Option<Vec<u8>> {
    encode(picture, |config| WebPConfig { quality: f32::from(quality), use_sharp_yuv: 1, ..config })
}

fn encode(picture: &Picture, configure: impl FnOnce(WebPConfig) -> WebPConfig) -> Option<Vec<u8>> {
    // Without `exact`, libwebp repaints hidden pixels, the edge colours among them.
    let config = WebPConfig { exact: 1, ..configure(WebPConfig::new().ok()?) };
    let mut input = WebPPicture::new().ok()?;
    (input.use_argb, input.width, input.height) =
        (1, picture.width.try_into().ok()?, picture.height.try_into().ok()?);
    // SAFETY: the pixels fill the size given, the writer outlives the encoding that points at it,
    // and it holds `size` bytes after a success.
    unsafe {
        let mut writer = std::mem::zeroed();
        WebPMemoryWriterInit(&mut writer);
        input.writer = Some(WebPMemoryWrite);
        input.custom_ptr = (&raw mut writer).cast();
        let encoded = WebPPictureImportRGBA(&mut input, picture.bytes().as_ptr(), 4 * input.width)
            != 0
            && WebPEncode(&config, &mut input) != 0;
        if let VP8_ENC_ERROR_OUT_OF_MEMORY
        | VP8_ENC_ERROR_BITSTREAM_OUT_OF_MEMORY
        | VP8_ENC_ERROR_BAD_WRITE = input.error_code
        {
            crate::memory::run_out();
        }
        let bytes = encoded.then(|| std::slice::from_raw_parts(writer.mem, writer.size).to_vec());
        WebPPictureFree(&mut input);
        WebPMemoryWriterClear(&mut writer);
        bytes
    }
}

pub(super) fn with_metadata(bytes: Vec<u8>, metadata: &Metadata) -> Option<Vec<u8>> {
    let mut file = WebP::from_bytes(bytes.into()).ok()?;
    let chunk = |name, data| RiffChunk::new(name, RiffContent::Data(data));
    file.chunks_mut().extend(metadata.exif().map(|exif| chunk(CHUNK_EXIF, exif)));
    file.chunks_mut().extend(metadata.marked.then(|| chunk(MARK, Bytes::new())));
    // This also gives the file the extended header that extra chunks call for.
    file.set_icc_profile(metadata.special_profile().cloned());
    Some(file.encoder().bytes().into())
}
