//! The checks on single places, which a good overall score could hide.

use super::blend::Blend;
use crate::grid::{Grid, Picture, Rect, Rgba};
use crate::simd::{self, Simd, simd};

/// The squared error of one pixel, in levels: the worse luma error over black and over white, plus
/// half of each chroma error (BT.601, on premultiplied colour).
#[inline(always)]
pub(crate) fn squared_error(source: Rgba, other: Rgba, blend: Blend) -> f32 {
    let strength = |pixel: Rgba| {
        if blend == Blend::Straight { f32::from(pixel[3]) * (1.0 / 255.0) } else { 1.0 }
    };
    let (before, after) = (strength(source), strength(other));
    let change =
        |channel: usize| f32::from(other[channel]) * after - f32::from(source[channel]) * before;
    let (red, green, blue) = (change(0), change(1), change(2));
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
    let (mut strays, mut errors) = (Vec::new(), vec![0.0; source.width]);
    for y in 0..source.height {
        for ((error, &before), &after) in errors.iter_mut().zip(source.row(y)).zip(other.row(y)) {
            *error = squared_error(before, after, blend);
        }
        let over_limit = errors.iter().enumerate().filter(|(_, error)| **error > limit * limit);
        strays.extend(
            over_limit.map(|(x, error)| (Rect { x, y, width: 1, height: 1 }, error.sqrt() / limit)),
        );
    }
    strays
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

/// The most that bilinear filtering can show of a pixel's change in stored colour, in levels.
pub(crate) fn fringe(source: Rgba, other: Rgba, borrowed_alpha: u8) -> f32 {
    let solid = |[red, green, blue, _]: Rgba| [red, green, blue, 255];
    squared_error(solid(source), solid(other), Blend::Straight).sqrt() * f32::from(borrowed_alpha)
        / (4.0 * 255.0)
}

/// The pixels with a fringe over `limit`, each with its multiple of that.
pub(super) fn fringes(
    source: &Picture,
    other: &Picture,
    borrowed: &Grid<u8>,
    limit: f32,
) -> Vec<(Rect, f32)> {
    let edges =
        borrowed.cells.iter().enumerate().filter(|(_, alpha)| f32::from(**alpha) > 3.0 * limit);
    let over_limit = |(index, &alpha): (usize, &u8)| {
        let excess = fringe(source.cells[index], other.cells[index], alpha) / limit;
        (excess > 1.0).then(|| {
            (Rect { x: index % source.width, y: index / source.width, width: 1, height: 1 }, excess)
        })
    };
    edges.filter_map(over_limit).collect()
}
