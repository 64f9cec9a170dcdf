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
