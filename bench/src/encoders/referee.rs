//! The judge written again, slowly and plainly, on other decoders and the `ssimulacra2` crate.
//!
//! It shares no code with Lissom's own, and reads all alpha as straight. Tests use it too.

use std::path::Path;

use image::{ImageReader, ImageResult, Rgba, RgbaImage, imageops};
use ssimulacra2::{ColorPrimaries, Rgb, TransferCharacteristic, compute_frame_ssimulacra2};

/// Decodes a file by its content.
pub fn open(path: &Path) -> ImageResult<RgbaImage> {
    Ok(ImageReader::open(path)?.with_guessed_format()?.decode()?.into_rgba8())
}

/// The first rule that `output` breaks at a quality setting. `block` is that of a GPU format.
pub fn violation(
    source: &RgbaImage,
    output: &RgbaImage,
    quality: f64,
    block: Option<(u32, u32)>,
) -> Option<String> {
    if source == output {
        return None;
    }
    if source.dimensions() != output.dimensions() || source.width().min(source.height()) < 8 {
        return Some("its size changed, or it is too small to change at all".into());
    }
    let alpha_moved =
        source.pixels().zip(output.pixels()).any(|(a, b)| matches!(a[3], 0 | 255) && a[3] != b[3]);
    let (score, window) =
        (score(source, output), worst_window(source, output, block.unwrap_or((8, 8))));
    if alpha_moved && block.is_none() {
        Some("alpha 0 or 255 changed".into())
    } else if score < quality - if block.is_some() { 10.0 } else { 0.0 } {
        Some(format!("it scores {score:.2}"))
    } else {
        (window > 16.0 + 0.4 * (80.0 - quality)).then(|| format!("a window is off by {window:.2}"))
    }
}

/// The lowest score of any tile, cropped to the source's visible pixels, over either grey.
pub fn score(source: &RgbaImage, output: &RgbaImage) -> f64 {
    let cuts = |length: u32| {
        let count = length.div_ceil(1024);
        (0..count).map(move |index| index * length / count..(index + 1) * length / count)
    };
    let mut lowest = 100f64;
    for (columns, rows) in cuts(source.height())
        .flat_map(|rows| cuts(source.width()).map(move |columns| (columns, rows.clone())))
    {
        let points = rows.clone().flat_map(|y| columns.clone().map(move |x| (x, y)));
        let (xs, ys): (Vec<_>, Vec<_>) = points.filter(|&point| source[point][3] > 0).unzip();
        let span = |visible: &[u32], end: u32| {
            let first = *visible.iter().min()?;
            let length = (visible.iter().max()? - first + 1).max(8);
            Some((first.min(end - length), length))
        };
        let Some(((x, width), (y, height))) = span(&xs, columns.end).zip(span(&ys, rows.end))
        else {
            continue;
        };
        for grey in [26.0, 230.0] {
            let [a, b] = [source, output].map(|image| {
                over(&imageops::crop_imm(image, x, y, width, height).to_image(), grey)
            });
            lowest = lowest.min(compute_frame_ssimulacra2(a, b).expect("at least 8×8"));
        }
    }
    lowest
}

fn over(image: &RgbaImage, grey: f32) -> Rgb {
    let shown = |&Rgba([red, green, blue, alpha]): &Rgba<u8>| {
        let alpha = f32::from(alpha) / 255.0;
        [red, green, blue]
            .map(|level| (f32::from(level) * alpha + grey * (1.0 - alpha)).round() / 255.0)
    };
    let (width, height) = (image.width() as usize, image.height() as usize);
    Rgb::new(
        image.pixels().map(shown).collect(),
        width,
        height,
        TransferCharacteristic::SRGB,
        ColorPrimaries::BT709,
    )
    .expect("a pixel for each place")
}

/// The largest RMS error of any cell of a grid.
pub fn worst_window(source: &RgbaImage, output: &RgbaImage, (width, height): (u32, u32)) -> f64 {
    let ycbcr = |&Rgba([red, green, blue, alpha]): &Rgba<u8>| {
        let [red, green, blue] =
            [red, green, blue].map(|level| f64::from(level) * f64::from(alpha) / 255.0);
        let luma = 0.299 * red + 0.587 * green + 0.114 * blue;
        [luma, luma + f64::from(255 - alpha), 0.564 * (blue - luma), 0.713 * (red - luma)]
    };
    let mut cells = std::collections::HashMap::<_, (f64, f64)>::new();
    for (x, y, pixel) in source.enumerate_pixels() {
        let (before, after) = (ycbcr(pixel), ycbcr(&output[(x, y)]));
        let [over_black, over_white, cb, cr] =
            std::array::from_fn(|part| (after[part] - before[part]).powi(2));
        let (sum, count) = cells.entry((x / width, y / height)).or_default();
        *sum += over_black.max(over_white) + 0.5 * (cb + cr);
        *count += 1.0;
    }
    cells.values().map(|(sum, count)| (sum / count).sqrt()).fold(0.0, f64::max)
}
