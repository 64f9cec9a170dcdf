//! Pixels as lossless WebP spells them: literals, copies and places in its cache of colours.

use super::prefix::{Bits, Code};
use crate::grid::Rgba;
use crate::quantise::distance_code;

/// The first of the format's short distances, as pixels to the left and rows above.
const NEAR: [(isize, isize); 10] =
    [(0, 1), (1, 0), (1, 1), (-1, 1), (0, 2), (2, 0), (1, 2), (-1, 2), (2, 1), (-2, 1)];
const NEAR_CODES: usize = 120;
const MAX_COPY: usize = 4096;
/// The symbols of each code but for the cache's: green and lengths, red, blue, alpha, distances.
pub(super) const ALPHABETS: [usize; 5] = [256 + 24, 256, 256, 256, 40];

pub(super) enum Token {
    Literal(Rgba),
    Copy { length: u32, written_distance: u32 },
    Cached(u16),
}

impl Token {
    pub fn pixels(&self) -> usize {
        if let Self::Copy { length, .. } = self { *length as usize } else { 1 }
    }

    /// Gives each of its symbols after the number of its code, and then its extra bits.
    pub fn spell(&self, mut take: impl FnMut(usize, usize, (u32, u32))) {
        match *self {
            Self::Literal([red, green, blue, alpha]) => {
                for (code, level) in [green, red, blue, alpha].into_iter().enumerate() {
                    take(code, level.into(), (0, 0));
                }
            }
            Self::Copy { length, written_distance } => {
                for (code, first, value) in [(0, 256, length), (4, 0, written_distance)] {
                    let symbol = distance_code(value);
                    let extra_count = (symbol as u32 / 2).saturating_sub(1);
                    take(code, first + symbol, ((value - 1) % (1 << extra_count), extra_count));
                }
            }
            Self::Cached(place) => take(0, ALPHABETS[0] + usize::from(place), (0, 0)),
        }
    }
}

/// `plan` gives the distance to copy from at each place, or 0, and the shortest copy worth making.
/// A copy is followed for as long as it really holds, which mending may have changed.
pub(super) fn tokens<T: Copy + Eq>(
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

/// Replaces each literal that the decoder's cache will hold (RFC 9649, 3.6.2.3).
pub(super) fn use_cache(tokens: &mut [Token], mut pixels: &[Rgba], cache_bits: u32) {
    let mut cache = vec![None; 1 << cache_bits];
    for token in tokens {
        let spelt = pixels.split_off(..token.pixels()).expect("tokens cover the picture");
        for &pixel @ [red, green, blue, alpha] in spelt {
            let hash = u32::from_be_bytes([alpha, red, green, blue]).wrapping_mul(0x1e35_a7bd);
            let place = hash >> (32 - cache_bits);
            if cache[place as usize].replace(pixel) == Some(pixel)
                && matches!(token, Token::Literal(_))
            {
                *token = Token::Cached(place as u16);
            }
        }
    }
}

/// Writes each group's five codes, and then the tokens, each in the codes of its group.
pub(super) fn put_tokens<'a>(
    bits: &mut Bits,
    groups: usize,
    cache_len: usize,
    tokens: impl Iterator<Item = (usize, &'a Token)> + Clone,
) {
    let mut counts = ALPHABETS.map(|symbols| vec![0; symbols]);
    counts[0].resize(ALPHABETS[0] + cache_len, 0);
    let mut counts = vec![counts; groups];
    for (group, token) in tokens.clone() {
        token.spell(|code, symbol, _| counts[group][code][symbol] += 1);
    }
    let codes =
        Vec::from_iter(counts.iter().map(|it| it.each_ref().map(|it| Code::for_counts(it))));
    codes.iter().flatten().for_each(|code| code.describe(bits));
    for (group, token) in tokens {
        token.spell(|code, symbol, (extra, extra_count)| {
            codes[group][code].put(bits, symbol);
            bits.put(extra, extra_count);
        });
    }
}
