//! Writes what the quantiser made as lossless WebP (RFC 9649, section 3), the way it was planned.
//!
//! The quantiser picks pixels to suit one predictor, or to make short copies from just above cheap.
//! libwebp picks its own predictors and only the longest copies, and so would throw that work away.

use super::groups::Groups;
use super::prefix::Bits;
use super::tokens::{Token, put_tokens, tokens, use_cache};
use crate::grid::{Picture, Rect, Rgba};
use crate::image::smallest::PATCH_SIDE;
use crate::quantise::{Indexed, Packer, Patched};

/// With fewer entries the format packs several pixels together, and copies would not line up.
const MIN_ENTRIES: usize = 17;
/// The largest cache of colours, as a power of two.
const CACHE_BITS: u32 = 11;

/// Each transform's number, after the bit that says that one follows.
const PREDICTOR: u32 = 0b001;
const SUBTRACT_GREEN: u32 = 0b101;
const COLOUR_INDEXING: u32 = 0b111;

/// A palette image. Its sides, like those of the other two kinds, must be under 16,384 px.
pub(in crate::image) fn indexed(image: &Indexed) -> Vec<u8> {
    // The palette is stored as differences, so like colours go together.
    let (mut colours, indices) = image.compacted(|[red, green, blue, alpha], _| {
        (alpha == 255, alpha / 64, 2 * u32::from(green) + u32::from(red) + u32::from(blue))
    });
    colours.resize(colours.len().max(MIN_ENTRIES), colours[colours.len() - 1]);

    let mut bits = header(indices.rect(), colours.iter().any(|colour| colour[3] < 255));
    bits.put(COLOUR_INDEXING | (colours.len() as u32 - 1) << 3, 11);
    let difference = |(colour, before): (&Rgba, &Rgba)| {
        Token::Literal(std::array::from_fn(|channel| colour[channel].wrapping_sub(before[channel])))
    };
    put_transform_data(
        &mut bits,
        &colours
            .iter()
            .zip([&[0; 4]].into_iter().chain(&colours))
            .map(difference)
            .collect::<Vec<_>>(),
    );
    let plan = |at: usize| (image.copied_from[at] as usize, 1);
    let tokens = tokens(&indices.cells, indices.width, plan, |index| [0, index, 0, 0]);
    finish(bits, &Groups::by_likeness(indices.rect(), &tokens), None, &tokens)
}

/// A picture with a palette for each patch. The cache of colours stands in for the palettes.
pub(in crate::image) fn patched(Patched { picture, copied_from }: &Patched) -> Vec<u8> {
    let bits = header(picture.rect(), !picture.is_opaque_in(picture.rect()));
    // A stretch that was put back, or that starts a patch's row, may still repeat its neighbours.
    let plan = |at: usize| match copied_from[at] as usize {
        0 => (1, 2),
        distance => (distance, 1),
    };
    let mut tokens = tokens(&picture.cells, picture.width, plan, |pixel| pixel);
    use_cache(&mut tokens, &picture.cells, CACHE_BITS);
    finish(bits, &Groups::by_place(picture.rect(), PATCH_SIDE.ilog2()), Some(CACHE_BITS), &tokens)
}

/// A picture whose residuals were rounded.
pub(in crate::image) fn rounded(picture: &Picture) -> Vec<u8> {
    let mut bits = header(picture.rect(), !picture.is_opaque_in(picture.rect()));
    // Blocks of the largest size, each with the predictor for the mean of left and above.
    let (side_bits, mean) = (9, 7);
    bits.put(PREDICTOR | (side_bits - 2) << 3, 6);
    let blocks = picture.rect().blocks(1 << side_bits, 1 << side_bits);
    put_transform_data(
        &mut bits,
        &blocks.map(|_| Token::Literal([0, mean, 0, 0])).collect::<Vec<_>>(),
    );
    bits.put(SUBTRACT_GREEN, 3);

    let residuals = Picture::from_fn(picture.width, picture.height, |x, y| {
        Packer::Webp.residual(picture[(x, y)], Packer::Webp.predict(picture, x, y))
    });
    let tokens = tokens(&residuals.cells, picture.width, |_| (1, 3), |residual| residual);
    finish(bits, &Groups::by_likeness(picture.rect(), &tokens), None, &tokens)
}

fn header(size: Rect, has_alpha: bool) -> Bits {
    let (mut bits, signature) = (Bits::default(), 0x2f);
    for (value, count) in
        [(signature, 8), (size.width - 1, 14), (size.height - 1, 14), (has_alpha.into(), 4)]
    {
        bits.put(value as u32, count);
    }
    bits
}

/// Writes an image that a transform or the choice of groups needs.
fn put_transform_data(bits: &mut Bits, tokens: &[Token]) {
    // No colour cache.
    bits.put(0, 1);
    put_tokens(bits, 1, 0, tokens.iter().map(|token| (0, token)));
}

fn finish(mut bits: Bits, groups: &Groups, cache_bits: Option<u32>, tokens: &[Token]) -> Vec<u8> {
    // No further transform.
    bits.put(0, 1);
    bits.put(cache_bits.is_some().into(), 1);
    cache_bits.inspect(|&cache_bits| bits.put(cache_bits, 4));
    let count = groups.count();
    bits.put((count > 1).into(), 1);
    if count > 1 {
        bits.put(groups.side_bits - 2, 3);
        let pixel = |group: u16| [(group >> 8) as u8, group as u8, 0, 0];
        let map = self::tokens(&groups.of_tiles.cells, groups.of_tiles.width, |_| (1, 3), pixel);
        put_transform_data(&mut bits, &map);
    }
    put_tokens(&mut bits, count, cache_bits.map_or(0, |bits| 1 << bits), groups.assign(tokens));
    let stream = bits.finish();
    let (length, padding) = (stream.len() as u32, stream.len() % 2);
    [
        b"RIFF",
        &(12 + length + padding as u32).to_le_bytes()[..],
        b"WEBPVP8L",
        &length.to_le_bytes(),
        &stream,
        &[0][..padding],
    ]
    .concat()
}

#[test]
fn any_picture_with_any_plan_decodes_to_itself() {
    for seed in 0..300 {
        let mut rng = fastrand::Rng::with_seed(seed);
        let (width, height, entries) = (
            rng.usize(1..if seed % 20 == 0 { 1500 } else { 150 }),
            rng.usize(1..70),
            1 + rng.usize(0..256) / (1 + seed as usize % 9 * 30),
        );
        let mut index = 0;
        // Steep odds make deep trees, and long runs make long copies.
        let next = |_, _| {
            index = if rng.u64(0..=seed % 5 * 900) == 0 {
                (rng.f32().powi(1 + seed as i32 % 7 * 9) * entries as f32) as u8
            } else {
                index
            };
            index
        };
        let indices = crate::grid::Grid::from_fn(width, height, next);
        let plans = [0, 1, 2, width as u32, width as u32 + 1, 2 * width as u32 - 1, 777];
        let copied_from =
            (0..width * height).map(|_| plans[rng.usize(0..=seed as usize % 7)]).collect();
        let image = Indexed {
            colours: (0..entries).map(|_| rng.u32(..).to_le_bytes()).collect(),
            indices,
            copied_from,
        };

        let patches = Patched { picture: image.picture(), copied_from: image.copied_from.clone() };
        for bytes in [indexed(&image), patched(&patches), rounded(&image.picture())] {
            let mut by_libwebp = Picture::filled(width, height, [0; 4]);
            assert!(
                super::decode_into(&bytes, &mut by_libwebp) && by_libwebp == image.picture(),
                "seed {seed}"
            );
            assert_eq!(
                image::load_from_memory(&bytes).unwrap().into_rgba8().as_raw(),
                by_libwebp.bytes(),
                "seed {seed}"
            );
        }
    }
}
