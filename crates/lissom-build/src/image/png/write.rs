use std::cmp::Reverse;

use oxipng::{
    BitDepth, ColorType, Deflater, FilterStrategy, Options, RGBA8, RawImage, StripChunks, indexset,
};

use crate::Fault;
use crate::grid::{Picture, Rect};
use crate::image::Original;
use crate::image::metadata::{MARK, Metadata};
use crate::quantise::Indexed;

/// Colour never turns grey: engines load a grey file as one channel, and often without sRGB.
fn thorough() -> Options {
    Options { grayscale_reduction: false, ..Options::from_preset(2) }
}

/// For pixels that were chosen to suit one filter.
fn with_filter(filter: FilterStrategy) -> Options {
    Options {
        filters: indexset! {filter},
        deflater: Deflater::Libdeflater { compression: 11 },
        palette_reduction: false,
        fast_evaluation: false,
        ..thorough()
    }
}

pub(in crate::image) fn repack(source: &Original, metadata: &Metadata) -> Result<Vec<u8>, Fault> {
    let traits = source.traits;
    let mut kept = indexset! {*b"iCCP", *b"acTL", *b"fcTL", *b"fdAT", MARK};
    kept.extend(
        metadata
            .png_chunks
            .iter()
            .map(|(name, _)| *name)
            .chain(metadata.orientation.map(|_| *b"eXIf")),
    );
    let options = Options {
        strip: StripChunks::Keep(kept),
        // Palette swaps depend on the indices, and a loader of 16-bit data on its depth.
        palette_reduction: !traits.indexed,
        color_type_reduction: !traits.indexed && !traits.deep,
        bit_depth_reduction: !traits.deep,
        // To oxipng this also means grey to palette, which only a grey source can take.
        grayscale_reduction: traits.grey,
        ..thorough()
    };
    oxipng::optimize_from_memory(&source.bytes, &options).map_err(Fault::damaged)
}

pub(in crate::image) fn lossless(picture: &Picture, metadata: &Metadata) -> Vec<u8> {
    write(picture.rect(), ColorType::RGBA, picture.bytes().to_vec(), metadata, &thorough())
}

pub(in crate::image) fn rounded(picture: &Picture, metadata: &Metadata) -> Vec<u8> {
    write(
        picture.rect(),
        ColorType::RGBA,
        picture.bytes().to_vec(),
        metadata,
        &with_filter(FilterStrategy::AVERAGE),
    )
}

pub(in crate::image) fn unfiltered(picture: &Picture, metadata: &Metadata) -> Vec<u8> {
    write(
        picture.rect(),
        ColorType::RGBA,
        picture.bytes().to_vec(),
        metadata,
        &with_filter(FilterStrategy::NONE),
    )
}

pub(in crate::image) fn indexed(image: &Indexed, metadata: &Metadata) -> Vec<u8> {
    // Opaque entries go last, where the alpha table can leave them out. Empty space is entry 0, so
    // that its runs go on through each row's filter byte.
    let (colours, indices) =
        image.compacted(|colour, pixels| (colour[3] == 255, colour[3] > 0, Reverse(pixels)));
    let palette = colours.into_iter().map(RGBA8::from).collect();
    write(
        indices.rect(),
        ColorType::Indexed { palette },
        indices.cells,
        metadata,
        &with_filter(FilterStrategy::NONE),
    )
}

/// A PNG to look at and throw away.
pub(crate) fn quick_png(picture: &Picture) -> Vec<u8> {
    let options = Options {
        deflater: Deflater::Libdeflater { compression: 1 },
        ..with_filter(FilterStrategy::UP)
    };
    write(picture.rect(), ColorType::RGBA, picture.bytes().to_vec(), &Metadata::default(), &options)
}

fn write(
    size: Rect,
    layout: ColorType,
    samples: Vec<u8>,
    metadata: &Metadata,
    options: &Options,
) -> Vec<u8> {
    let mut image =
        RawImage::new(size.width as u32, size.height as u32, layout, BitDepth::Eight, samples)
            .expect("samples fill the size");
    for (name, data) in &metadata.png_chunks {
        image.add_png_chunk(*name, data.to_vec());
    }
    if let Some(profile) = metadata.special_profile() {
        image.add_icc_profile(profile);
    } else if metadata.icc_profile.is_some()
        && metadata.png_chunks.iter().all(|(name, _)| name != b"sRGB")
    {
        image.add_png_chunk(*b"sRGB", vec![0]);
    }
    if let Some(exif) = metadata.exif() {
        image.add_png_chunk(*b"eXIf", exif.to_vec());
    }
    if metadata.marked {
        image.add_png_chunk(MARK, Vec::new());
    }
    image.create_optimized_png(options).expect("there is no deadline to miss")
}

/// About what a lossless PNG would take, at a thirtieth of the work of making one.
pub(in crate::image) fn quick_size(picture: &Picture) -> usize {
    let (bytes, stride) = (picture.bytes(), 4 * picture.width);
    let differences: Vec<_> = bytes[stride..]
        .iter()
        .zip(bytes)
        .map(|(below, above)| below.wrapping_sub(*above))
        .collect();
    crate::zip::deflated_len(&differences, 1) as usize
}
