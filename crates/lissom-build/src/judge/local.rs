//! The checks on single places, which a good overall score could hide.

use super::blend::Blend;
use crate::grid::{Grid, Picture, Rect, Rgba};
use crate::simd::{self, Simd, simd};

/// The change in premultiplied red, green and blue, in levels.
#[inline(always)]
pub(crate) fn change(source: Rgba, other: Rgba, blend: Blend) -> [f32; 3] {
    let strength = |pixel: Rgba| {
        if blend == Blend::Straight { f32::from(pixel[3]) * (1.0 / 255.0) } else { 1.0 }
    };
    let (before, after) = (strength(source), strength(other));
    simd::lanes(|channel| f32::from(other[channel]) * after - f32::from(source[channel]) * before)
}

/// The squared error of one pixel, in levels: the worse luma error over black and over white, plus
/// half of each chroma error (BT.601, on premultiplied colour).
#[inline(always)]
pub(crate) fn squared_error(source: Rgba, other: Rgba, blend: Blend) -> f32 {
    let [red, green, blue] = change(source, other, blend);
    let over_black = 0.299 * red + 0.587 * green + 0.114 * blue;
    let over_white = over_black - (f32::from(other[3]) - f32::from(source[3]));
    let (cb, cr) = ((blue - over_black) * (1.0 / 1.772), (red - over_black) * (1.0 / 1.402));
    simd::max(over_black * over_black, over_white * over_white) + 0.5 * (cb * cb + cr * cr)
}

/// The RMS error in each window of a grid, in levels.
#[simd]
pub(super) fn window_errors<S: Simd>(
    _: S,
    source: &Picture,
    other: &Picture,
    blend: Blend,
    window: (usize, usize),
) -> Grid<f32> {
    let mut errors = Vec::new();
    let mut columns = vec![0.0f32; source.width];
    for band in source.rect().blocks(source.width, window.1) {
        columns.fill(0.0);
        for y in band.rows() {
            for ((sum, &before), &after) in columns.iter_mut().zip(source.row(y)).zip(other.row(y))
            {
                *sum += squared_error(before, after, blend);
            }
        }
        let rms =
            |sums: &[f32]| (sums.iter().sum::<f32>() / (sums.len() * band.height) as f32).sqrt();
        errors.extend(columns.chunks(window.0).map(rms));
    }
    Grid {
        width: source.width.div_ceil(window.0),
        height: source.height.div_ceil(window.1),
        cells: errors,
    }
}

/// The single pixels with an error over `limit`, each with its multiple of that.
#[simd]
pub(crate) fn strays<S: Simd>(
    _: S,
    source: &Picture,
    other: &Picture,
    blend: Blend,
    limit: f32,
) -> Vec<(Rect, f32)> {
    pixels_over(
        source,
        limit,
        #[inline(always)]
        |y, errors| {
            for ((error, &before), &after) in errors.iter_mut().zip(source.row(y)).zip(other.row(y))
            {
                *error = squared_error(before, after, blend);
            }
        },
    )
}

/// `measure` writes the squared errors of a row.
#[inline(always)]
fn pixels_over(
    source: &Picture,
    limit: f32,
    measure: impl Fn(usize, &mut [f32]),
) -> Vec<(Rect, f32)> {
    let (mut found, mut errors) = (Vec::new(), vec![0.0; source.width]);
    let is_over = |error: &f32| *error > limit * limit;
    for y in 0..source.height {
        measure(y, &mut errors);
        // Counting vectorises, and most rows have none.
        if errors.iter().filter(|error| is_over(error)).count() > 0 {
            let over = errors.iter().enumerate().filter(|(_, error)| is_over(error));
            found.extend(
                over.map(|(x, error)| (Rect { x, y, width: 1, height: 1 }, error.sqrt() / limit)),
            );
        }
    }
    found
}

/// For each pixel, how much more alpha its strongest neighbour has.
///
/// Bilinear filtering with straight alpha mixes a pixel's colour with its neighbours' alpha, so
/// up to a quarter of this share of its colour shows, however transparent it is itself.
#[simd]
pub(crate) fn borrowed_alpha<S: Simd>(_: S, picture: &Picture) -> Grid<u8> {
    let mut borrowed = Grid::filled(picture.width, picture.height, 0);
    let mut columns = vec![0; picture.width + 2];
    for y in 0..picture.height {
        let [above, row, below] =
            [y.saturating_sub(1), y, (y + 1).min(picture.height - 1)].map(|y| picture.row(y));
        for (((strongest, above), own), below) in
            columns[1..].iter_mut().zip(above).zip(row).zip(below)
        {
            *strongest = above[3].max(own[3]).max(below[3]);
        }
        for ((borrowed, around), own) in
            borrowed.row_mut(y).iter_mut().zip(columns.array_windows::<3>()).zip(row)
        {
            *borrowed = around[0].max(around[1]).max(around[2]) - own[3];
        }
    }
    borrowed
}

/// The square of the most that bilinear filtering can show of a pixel's change in stored colour, in
/// levels.
#[inline(always)]
pub(crate) fn squared_fringe(source: Rgba, other: Rgba, borrowed_alpha: u8) -> f32 {
    let solid = |[red, green, blue, _]: Rgba| [red, green, blue, 255];
    let share = f32::from(borrowed_alpha) * (0.25 / 255.0);
    squared_error(solid(source), solid(other), Blend::Premultiplied) * share * share
}

/// The pixels with a fringe over `limit`, each with its multiple of that.
#[simd]
pub(super) fn fringes<S: Simd>(
    _: S,
    source: &Picture,
    other: &Picture,
    borrowed: &Grid<u8>,
    limit: f32,
) -> Vec<(Rect, f32)> {
    pixels_over(
        source,
        limit,
        #[inline(always)]
        |y, errors| {
            let pixels = source.row(y).iter().zip(other.row(y)).zip(borrowed.row(y));
            for (error, ((&before, &after), &alpha)) in errors.iter_mut().zip(pixels) {
                *error = squared_fringe(before, after, alpha);
            }
        },
    )
}
