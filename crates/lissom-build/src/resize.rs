//! Scaling in linear light, and the care that alpha needs around it.

use std::sync::LazyLock;

use fast_image_resize::images::{TypedImage, TypedImageRef};
use fast_image_resize::pixels::F32x4;
use fast_image_resize::{FilterType, ResizeAlg, ResizeOptions, Resizer};
use rayon::prelude::*;

use crate::grid::{Picture, Rect, Rgba};
use crate::judge::AlphaKind;
use crate::judge::xyb::srgb_to_linear;

/// Rows of the larger image that are worked on at once. Floats take 16 bytes a pixel.
const BAND_ROWS: usize = 256;

/// The light of each level.
static LIGHT: LazyLock<[f32; 256]> =
    LazyLock::new(|| std::array::from_fn(|level| srgb_to_linear(level as f32 / 255.0)));
/// The light at which each level gives way to the next.
static STEPS: LazyLock<[f32; 255]> =
    LazyLock::new(|| std::array::from_fn(|level| srgb_to_linear((level as f32 + 0.5) / 255.0)));

/// Scales a picture to a width and height of at least 1. Its kind of alpha stays as it is.
///
/// Opaque and flat areas stay exact. Under straight alpha, transparent pixels beside visible ones
/// take their neighbours' colour, so that bilinear filtering shows no fringe.
pub fn resize(picture: &Picture, width: usize, height: usize, alpha: AlphaKind) -> Picture {
    assert!(width > 0 && height > 0, "a picture cannot be scaled to {width}×{height} px");
    let mut scaled = Picture::filled(width, height, [0; 4]);
    if scaled.rect() == picture.rect() {
        scaled.cells.copy_from_slice(&picture.cells);
    } else {
        let rows = (BAND_ROWS * height / picture.height).clamp(1, BAND_ROWS);
        scaled.cells.par_chunks_mut(rows * width).enumerate().for_each(|(index, pixels)| {
            let band = Rect { x: 0, y: index * rows, width, height: pixels.len() / width };
            resize_band(picture, alpha, band, height, pixels);
        });
    }
    if alpha == AlphaKind::Straight {
        bleed(&mut scaled);
    }
    scaled
}

/// Multiplies straight colour by its alpha, on sRGB values as GPUs and engines do.
pub fn premultiply(picture: &Picture) -> Picture {
    picture.map(|[red, green, blue, alpha]| {
        let times = |level: u8| ((u32::from(level) * u32::from(alpha) + 127) / 255) as u8;
        [times(red), times(green), times(blue), alpha]
    })
}

/// Gives each transparent pixel that touches visible ones their colour, weighted by alpha.
pub(crate) fn bleed(picture: &mut Picture) {
    let (width, height) = (picture.width, picture.height);
    for y in 0..height {
        let rows = y.saturating_sub(1)..(y + 2).min(height);
        let [above, below] = [rows.start, rows.end - 1];
        let column = |picture: &Picture, x: usize| {
            x < width && picture[(x, above)][3] | picture[(x, y)][3] | picture[(x, below)][3] > 0
        };
        let mut visible = [false, false, column(picture, 0)];
        for x in 0..width {
            visible = [visible[1], visible[2], column(picture, x + 1)];
            if picture[(x, y)][3] == 0 && visible != [false; 3] {
                let columns = x.saturating_sub(1)..(x + 2).min(width);
                let around = rows.clone().flat_map(|y| &picture.row(y)[columns.clone()]);
                picture[(x, y)] = hidden_mean(around.map(|&pixel| (pixel, pixel[3].into())));
            }
        }
    }
}

/// A transparent pixel with the weighted mean of some colours: black if nothing has weight.
pub(crate) fn hidden_mean(pixels: impl Iterator<Item = (Rgba, u32)>) -> Rgba {
    let (mut sums, mut total) = ([0; 3], 0);
    for (pixel, weight) in pixels {
        sums = [0, 1, 2].map(|channel| sums[channel] + u32::from(pixel[channel]) * weight);
        total += weight;
    }
    let [red, green, blue] = sums.map(|sum| ((sum + total / 2) / total.max(1)) as u8);
    [red, green, blue, 0]
}

/// Fills `pixels` with one band of the picture scaled to `band.width` by `height`.
fn resize_band(picture: &Picture, kind: AlphaKind, band: Rect, height: usize, pixels: &mut [Rgba]) {
    let source_y = |y: usize| (y * picture.height) as f64 / height as f64;
    let (top, bottom) = (source_y(band.y), source_y(band.rows().end));
    let reach = 2.0 * source_y(1).max(1.0) + 1.0;
    let (first, end) = ((top - reach) as usize, ((bottom + reach) as usize).min(picture.height));
    let source = &picture.cells[first * picture.width..end * picture.width];

    let filtered = |filter: FilterType, convert: &dyn Fn(Rgba) -> [f32; 4]| {
        let floats: Vec<_> = source.iter().map(|&pixel| F32x4::new(convert(pixel))).collect();
        let from = TypedImageRef::new(picture.width as u32, (end - first) as u32, &floats);
        let mut to = TypedImage::<F32x4>::new(band.width as u32, band.height as u32);
        let options = ResizeOptions::new()
            .resize_alg(ResizeAlg::Convolution(filter))
            .use_alpha(false)
            .crop(0.0, top - first as f64, picture.width as f64, bottom - top);
        Resizer::new()
            .resize_typed(&from.expect("whole rows"), &mut to, &options)
            .expect("the band lies within its rows");
        to
    };
    let light = &*LIGHT;
    let opaque = source.iter().all(|pixel| pixel[3] == 255);
    let straight = opaque || kind == AlphaKind::Straight;
    let linear = |pixel: Rgba| {
        let alpha = f32::from(pixel[3]);
        let channel = |level: u8| match pixel[3] {
            _ if straight => light[usize::from(level)] * alpha,
            0 => 0.0,
            _ => srgb_to_linear(f32::from(level.min(pixel[3])) / alpha) * alpha,
        };
        [channel(pixel[0]), channel(pixel[1]), channel(pixel[2]), alpha]
    };

    // Catmull-Rom is sharp, but overshoots: beside an edge of alpha that would be a faint halo and
    // a rim of wrong colour. A filter without negative lobes takes over where alpha is not full.
    let sharp = filtered(FilterType::CatmullRom, &linear);
    let soft = (!opaque).then(|| filtered(FilterType::Hamming, &linear));
    // What premultiplied colour has beyond its alpha is added to the screen's values as it is.
    let glow = |pixel: Rgba| pixel.map(|level| f32::from(level.saturating_sub(pixel[3])));
    let glows = !straight && source.iter().any(|&pixel| glow(pixel) != [0.0; 4]);
    let glow = glows.then(|| filtered(FilterType::Hamming, &glow));

    let steps = &*STEPS;
    for (index, pixel) in pixels.iter_mut().enumerate() {
        let mut mixed = sharp.pixels()[index].0;
        if let Some(soft) = soft.as_ref().map(|soft| soft.pixels()[index].0)
            && ((mixed[3] - 255.0).abs() > 0.01 || soft[3] < 254.99)
        {
            mixed = soft;
        }
        let alpha = mixed[3].round();
        let added = glow.as_ref().map_or([0.0; 4], |glow| glow.pixels()[index].0);
        let level = |channel: usize| {
            let light = if alpha > 0.0 { mixed[channel] / mixed[3] } else { 0.0 };
            let level = steps.partition_point(|&step| step <= light) as f32;
            (if straight { level } else { level * alpha / 255.0 + added[channel] + 0.5 }) as u8
        };
        *pixel = [level(0), level(1), level(2), alpha as u8];
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SIZES: [(usize, usize); 4] = [(1, 1), (13, 9), (26, 20), (90, 70)];

    fn noise(width: usize, height: usize) -> Picture {
        let mut rng = fastrand::Rng::with_seed(1);
        Picture::from_fn(width, height, |_, _| [rng.u8(..), rng.u8(..), rng.u8(..), 255])
    }

    /// A square of one colour on transparent black.
    fn square(pixel: Rgba) -> Picture {
        let inside = |at| (11..29).contains(&at);
        Picture::from_fn(40, 40, |x, y| if inside(x) && inside(y) { pixel } else { [0; 4] })
    }

    #[test]
    fn flat_colours_stay_exact() {
        for level in 0..=255 {
            let pixel = [level, 255 - level, 1, level.max(1)];
            for kind in [AlphaKind::Straight, AlphaKind::Premultiplied] {
                let scaled = resize(&Picture::filled(9, 7, pixel), 5, 11, kind);
                assert_eq!(scaled, Picture::filled(5, 11, pixel));
            }
        }
    }

    #[test]
    fn opaque_stays_opaque() {
        for (width, height) in SIZES {
            let scaled = resize(&noise(40, 31), width, height, AlphaKind::Straight);
            assert!(scaled.is_opaque_in(scaled.rect()));
        }
    }

    #[test]
    fn black_and_white_mix_as_light_does() {
        let checks =
            Picture::from_fn(
                32,
                32,
                |x, y| if (x + y) % 2 == 0 { [255; 4] } else { [0, 0, 0, 255] },
            );
        assert_eq!(resize(&checks, 8, 8, AlphaKind::Straight)[(4, 4)], [188, 188, 188, 255]);
    }

    #[test]
    fn an_edge_gets_neither_a_fringe_nor_a_halo() {
        for side in [13, 26, 90] {
            let scaled = resize(&square([250, 200, 40, 255]), side, side, AlphaKind::Straight);
            let visible = scaled.bounds(scaled.rect(), |pixel| pixel[3] > 0).unwrap();
            assert!(visible.width <= 18 * side / 40 + 3);
            let (x, y) = (visible.x - 1, side / 2);
            let row = &scaled.row(y)[x..visible.columns().end + 1];
            assert!(row.iter().all(|pixel| pixel[..3] == [250, 200, 40]), "{row:?}");
            assert!(row[..row.len() / 2].is_sorted_by_key(|pixel| pixel[3]));
        }
    }

    #[test]
    fn premultiplied_art_stays_premultiplied() {
        let art = square([250, 200, 40, 255]);
        for (width, height) in SIZES {
            let expected = premultiply(&resize(&art, width, height, AlphaKind::Straight));
            assert_eq!(resize(&art, width, height, AlphaKind::Premultiplied), expected);
        }
    }

    #[test]
    fn added_light_survives() {
        let scaled = resize(&square([90, 60, 0, 0]), 20, 20, AlphaKind::Premultiplied);
        assert_eq!((scaled[(10, 10)], scaled[(0, 0)]), ([90, 60, 0, 0], [0; 4]));
    }

    #[test]
    fn bands_leave_no_seams() {
        let tall = noise(6, 700);
        let wide = Picture::from_fn(700, 6, |x, y| tall[(y, x)]);
        for length in [2, 301, 1000] {
            let tall = resize(&tall, 4, length, AlphaKind::Straight);
            let wide = resize(&wide, length, 4, AlphaKind::Straight);
            for (x, y) in tall.rect().points() {
                assert!(tall[(x, y)].iter().zip(wide[(y, x)]).all(|(a, b)| a.abs_diff(b) <= 1));
            }
        }
    }
}
