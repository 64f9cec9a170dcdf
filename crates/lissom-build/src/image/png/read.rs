use std::io::Cursor;

use img_parts::Bytes;
use png::{BitDepth, ColorType, Transformations};

use crate::Fault;
use crate::grid::Picture;
use crate::image::metadata::{MARK, Metadata};
use crate::image::source::{TRAILER, Traits};

pub(in crate::image) fn decode(bytes: &Bytes) -> Result<(Picture, Metadata, Traits), Fault> {
    let file = img_parts::png::Png::from_bytes(bytes.clone()).map_err(Fault::damaged)?;
    if file.chunk_by_type(*b"CgBI").is_some() {
        return Err(Fault::Unsupported("Apple's private variant of PNG".into()));
    }
    let mut decoder = png::Decoder::new(Cursor::new(bytes));
    decoder.set_transformations(Transformations::ALPHA | Transformations::STRIP_16);
    decoder.set_ignore_text_chunk(true);
    let mut reader = decoder.read_info().map_err(Fault::damaged)?;
    let mut samples =
        vec![
            0;
            reader.output_buffer_size().ok_or_else(|| Fault::damaged("its size is impossible"))?
        ];
    let frame = reader.next_frame(&mut samples).map_err(Fault::damaged)?;
    samples.truncate(frame.buffer_size());
    let cells = match frame.color_type {
        ColorType::GrayscaleAlpha => {
            samples.as_chunks().0.iter().map(|&[grey, alpha]| [grey, grey, grey, alpha]).collect()
        }
        _ => samples.as_chunks().0.to_vec(),
    };

    let info = reader.info();
    let kept = file.chunks().iter().filter(|chunk| carries_over(chunk.kind()));
    let metadata = Metadata {
        icc_profile: info.icc_profile.as_deref().map(Bytes::copy_from_slice),
        orientation: Metadata::read_orientation(
            info.exif_metadata.as_deref().map(Bytes::copy_from_slice),
        ),
        png_chunks: kept.map(|chunk| (chunk.kind(), chunk.contents().clone())).collect(),
        marked: file.chunk_by_type(MARK).is_some(),
    };
    let end = 8 + file.chunks().iter().map(|chunk| chunk.len()).sum::<usize>();
    let has_trailer = !bytes
        .get(end..)
        .unwrap_or_default()
        .iter()
        .all(|byte| *byte == 0 || byte.is_ascii_whitespace());
    let traits = Traits {
        grey: matches!(info.color_type, ColorType::Grayscale | ColorType::GrayscaleAlpha),
        indexed: info.color_type == ColorType::Indexed,
        lossy: false,
        deep: info.bit_depth == BitDepth::Sixteen,
        beyond_picture: has_trailer
            .then_some(TRAILER)
            .or(info.is_animated().then_some("an animation")),
    };
    Ok((
        Picture { width: frame.width as usize, height: frame.height as usize, cells },
        metadata,
        traits,
    ))
}

/// Whether a chunk matters to a game, and stays true when the pixels are stored another way.
fn carries_over(name: [u8; 4]) -> bool {
    const DISPLAY: [&[u8; 4]; 8] =
        [b"gAMA", b"cHRM", b"sRGB", b"cICP", b"mDCV", b"cLLI", b"pHYs", b"oFFs"];
    // Editors' own state: Fireworks' layers, and previews.
    const EDITORS: [&[u8; 4]; 6] = [b"mkBF", b"mkBS", b"mkBT", b"mkTS", b"prVW", b"iDOT"];
    let private = name[1].is_ascii_lowercase();
    DISPLAY.contains(&&name)
        || (private
            && !EDITORS.contains(&&name)
            && ![MARK, *b"acTL", *b"fcTL", *b"fdAT", *b"caBX"].contains(&name))
}
