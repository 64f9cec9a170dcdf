//! JPEG, through mozjpeg, whose decoder is the one that browsers and phones use.

mod transcode;

use std::panic::{AssertUnwindSafe, catch_unwind};

use img_parts::jpeg::{Jpeg, JpegSegment, markers};
use img_parts::{Bytes, ImageEXIF, ImageICC};
use mozjpeg::{ColorSpace, Compress, Decompress};

use super::metadata::{MARK, Metadata};
use super::source::{TRAILER, Traits, check_size};
use crate::Fault;
use crate::grid::Picture;

/// How a picture's colour is stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Chroma {
    None,
    Full,
    Halved,
}

pub(super) fn decode(bytes: &Bytes) -> Result<(Picture, Metadata, Traits), Fault> {
    let file = Jpeg::from_bytes(bytes.clone()).map_err(Fault::damaged)?;
    let metadata = Metadata {
        icc_profile: file.icc_profile(),
        orientation: Metadata::read_orientation(file.exif()),
        png_chunks: Vec::new(),
        marked: file.segments_by_marker(markers::COM).any(|comment| comment.contents()[..] == MARK),
    };
    let (width, height, space) = guarded(|| {
        Decompress::new_mem(bytes)
            .map(|header| (header.width(), header.height(), header.color_space()))
    })?;
    check_size(width as u32, height as u32)?;
    // The decoder paints over damage without a word, so a stricter reading goes first.
    let trailer = guarded(|| Ok(transcode::trailer(bytes)))?;
    let inks = matches!(space, ColorSpace::JCS_CMYK | ColorSpace::JCS_YCCK);
    let has_trailer =
        !trailer.iter().all(|byte| matches!(byte, 0 | 0xff) || byte.is_ascii_whitespace());
    let traits = Traits {
        grey: space == ColorSpace::JCS_GRAYSCALE,
        lossy: true,
        beyond_picture: has_trailer.then_some(TRAILER).or(inks.then_some("CMYK colour")),
        ..Traits::default()
    };
    let picture = if inks { Picture::filled(width, height, [0; 4]) } else { pixels(bytes)? };
    Ok((picture, metadata, traits))
}

pub(super) fn pixels(bytes: &[u8]) -> Result<Picture, Fault> {
    guarded(|| {
        let mut rows = Decompress::new_mem(bytes)?.rgba()?;
        Ok(Picture { width: rows.width(), height: rows.height(), cells: rows.read_scanlines()? })
    })
}

/// Encodes at a quality from 1 to 100. [`repack`] then makes the result a few percent smaller.
pub(super) fn encode(picture: &Picture, quality: u8, chroma: Chroma) -> Option<Vec<u8>> {
    let encoded = guarded(|| {
        let mut encoder = Compress::new(ColorSpace::JCS_EXT_RGBA);
        encoder.set_size(picture.width, picture.height);
        encoder.set_quality(f32::from(quality));
        match chroma {
            Chroma::None => encoder.set_color_space(ColorSpace::JCS_GRAYSCALE),
            Chroma::Full => encoder.set_chroma_sampling_pixel_sizes((1, 1), (1, 1)),
            Chroma::Halved => encoder.set_chroma_sampling_pixel_sizes((2, 2), (2, 2)),
        }
        encoder.set_optimize_scans(false);
        let mut rows = encoder.start_compress(Vec::new())?;
        rows.write_scanlines(picture.bytes())?;
        rows.finish()
    });
    encoded.ok()
}

/// The same coefficients in their best progressive order, with only the given metadata.
pub(super) fn repack(bytes: &[u8], metadata: &Metadata) -> Result<Vec<u8>, Fault> {
    let mut file = Jpeg::from_bytes(guarded(|| Ok(transcode::optimise(bytes)))?.into())
        .map_err(Fault::damaged)?;
    file.set_icc_profile(metadata.icc_profile.clone());
    file.set_exif(metadata.exif());
    if metadata.marked {
        file.segments_mut()
            .insert(1, JpegSegment::new_with_contents(markers::COM, Bytes::from_static(&MARK)));
    }
    // Readers look for application segments ahead of the tables.
    file.segments_mut()
        .sort_by_key(|segment| !(markers::APP0..=markers::APP15).contains(&segment.marker()));
    Ok(file.encoder().bytes().into())
}

/// mozjpeg reports errors by unwinding, with their text as the payload.
fn guarded<T>(work: impl FnOnce() -> std::io::Result<T>) -> Result<T, Fault> {
    let unwound = |payload: Box<dyn std::any::Any + Send>| {
        Fault::damaged(crate::memory::complaint(&*payload))
    };
    catch_unwind(AssertUnwindSafe(work)).map_err(unwound)?.map_err(Fault::damaged)
}
