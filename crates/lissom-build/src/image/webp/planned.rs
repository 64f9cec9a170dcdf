//! Writes what the quantiser made as lossless WebP (RFC 9649, section 3), the way it was planned.
//!
//! The quantiser picks pixels to suit one predictor, or to make short copies from just above cheap.
//! libwebp picks its own predictors and only the longest copies, and so would throw that work away.

use super::prefix::{Bits, Code};
use crate::grid::{Picture, Rect, Rgba};
use crate::quantise::{Indexed, Packer, distance_code};

/// The first of the format's short distances, as pixels to the left and rows above.
const NEAR: [(isize, isize); 10] =
    [(0, 1), (1, 0), (1, 1), (-1, 1), (0, 2), (2, 0), (1, 2), (-1, 2), (2, 1), (-2, 1)];
const NEAR_CODES: usize = 120;
const MAX_COPY: usize = 4096;
/// With fewer entries the format packs several pixels together, and copies would not line up.
const MIN_ENTRIES: usize = 17;

/// Each transform's number, after the bit that says that one follows.
const PREDICTOR: u32 = 0b001;
const SUBTRACT_GREEN: u32 = 0b101;
const COLOUR_INDEXING: u32 = 0b111;

enum Token {
    Literal(Rgba),
    Copy { length: u32, written_distance: u32 },
}

/// A palette image. Its sides, like those for [`rounded`], must be under 16,384 px.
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
    finish(bits, &tokens(&indices.cells, indices.width, plan, |index| [0, index, 0, 0]))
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
    finish(bits, &tokens(&residuals.cells, picture.width, |_| (1, 3), |residual| residual))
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

fn put_transform_data(bits: &mut Bits, tokens: &[Token]) {
    // No colour cache.
    bits.put(0, 1);
    put_tokens(bits, tokens);
}

fn finish(mut bits: Bits, tokens: &[Token]) -> Vec<u8> {
    // No further transform, no colour cache, and one set of codes.
    bits.put(0, 3);
    put_tokens(&mut bits, tokens);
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

/// `plan` gives the distance to copy from at each place, or 0, and the shortest copy worth making.
/// A copy is followed for as long as it really holds, which mending may have changed.
fn tokens<T: Copy + Eq>(
    values: &[T],
    width: usize,
    plan: impl Fn(usize) -> (usize, usize),
    literal: impl Fn(T) -> Rgba,
) -> Vec<Token> {
    let near = NEAR.map(|(left, up)| left + up * width as isize);
    let (mut tokens, mut at) = (Vec::new(), 0);
    while at < values.len() {
        let (distance, shortest) = plan(at);
        let earlier = at
            .checked_sub(distance)
            .filter(|_| distance > 0)
            .map_or(&[][..], |from| &values[from..]);
        let length =
            values[at..].iter().zip(earlier).take(MAX_COPY).take_while(|(a, b)| a == b).count();
        if length >= shortest {
            let written = near
                .iter()
                .position(|&near| near == distance as isize)
                .map_or(distance + NEAR_CODES, |code| code + 1);
            tokens.push(Token::Copy { length: length as u32, written_distance: written as u32 });
            at += length;
        } else {
            tokens.push(Token::Literal(literal(values[at])));
            at += 1;
        }
    }
    tokens
}

/// Writes five codes, for green and lengths, red, blue, alpha and distances, and then the tokens.
fn put_tokens(bits: &mut Bits, tokens: &[Token]) {
    // Each symbol with its code and its extra bits.
    let visit = |take: &mut dyn FnMut(usize, usize, u32, u32)| {
        for token in tokens {
            match *token {
                Token::Literal([red, green, blue, alpha]) => [green, red, blue, alpha]
                    .into_iter()
                    .enumerate()
                    .for_each(|(code, level)| take(code, level.into(), 0, 0)),
                Token::Copy { length, written_distance } => {
                    for (code, first, value) in [(0, 256, length), (4, 0, written_distance)] {
                        let symbol = distance_code(value);
                        let extra_count = (symbol as u32 / 2).saturating_sub(1);
                        take(code, first + symbol, (value - 1) % (1 << extra_count), extra_count);
                    }
                }
            }
        }
    };
    let mut counts = [256 + 24, 256, 256, 256, 40].map(|symbols| vec![0; symbols]);
    visit(&mut |code, symbol, _, _| counts[code][symbol] += 1);
    let codes = counts.map(|counts| Code::for_counts(&counts));
    codes.iter().for_each(|code| code.describe(bits));
    visit(&mut |code, symbol, extra, extra_count| {
        codes[code].put(bits, symbol);
        bits.put(extra, extra_count);
    });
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

        for bytes in [indexed(&image), rounded(&image.picture())] {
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
