//! SSIMULACRA2 (Jon Sneyers, 2022), for a search that asks about one source again and again.
//!
//! Libraries give only the number. The quantiser also needs to know where the score is sensitive,
//! so the metric is restated here, and tests hold it to the `ssimulacra2` crate.

use std::iter::repeat_n;
use std::sync::LazyLock;

use super::blend::Blend;
use super::blur::{Blur, RADIUS};
use super::terms::Terms;
use super::xyb;
use crate::grid::{Grid, Picture, Rect, Rgba};
use crate::simd::{self, Simd, simd, widest};

/// The variance below which an area counts as flat.
pub(crate) const FLAT_VARIANCE: f32 = 0.0009;

static LINEAR: LazyLock<[f32; 256]> =
    LazyLock::new(|| std::array::from_fn(|level| xyb::srgb_to_linear(level as f32 / 255.0)));

/// One channel at one scale.
pub(crate) struct Plane {
    /// How often the image was halved.
    pub scale: usize,
    /// 0 for X, 1 for Y, 2 for B.
    pub channel: usize,
    pub terms: Terms,
    values: Grid<f32>,
}

impl Plane {
    /// The variance in the window around each sample. Busy places hide errors.
    pub fn variance(&self) -> Grid<f32> {
        widest!(variance(&self.values))
    }
}

/// The planes that count towards a score, for part of a picture over a grey backdrop.
pub(crate) struct Pyramid(pub Vec<Plane>);

impl Pyramid {
    pub fn new(picture: &Picture, crop: Rect, blend: Blend, backdrop: u8) -> Self {
        let mut planes = Vec::new();
        let mut light: [Grid<f32>; 3] = Default::default();
        for (scale, terms) in Terms::for_size(crop.width, crop.height).into_iter().enumerate() {
            let (width, height) =
                (crop.width.div_ceil(1 << scale), crop.height.div_ceil(1 << scale));
            let mut level = Level::new(width, height, terms.map(|terms| terms.count()));
            if scale == 0 {
                // Full-size linear light is never stored: it would be most of the memory.
                let mut rows = [0; 3].map(|_| vec![0.0; width]);
                for (y, pixels) in picture.rows_in(crop).enumerate() {
                    widest!(composite(pixels, blend, backdrop, &mut rows));
                    level.push(y, rows.each_ref().map(Vec::as_slice));
                }
            } else {
                (0..height).for_each(|y| level.push(y, light.each_ref().map(|plane| plane.row(y))));
            }
            light = level.halved;
            for (channel, values) in level.channels.into_iter().enumerate() {
                planes.extend(values.map(|values| Plane {
                    scale,
                    channel,
                    terms: terms[channel],
                    values,
                }));
            }
        }
        Self(planes)
    }

    /// The weighted sum of terms for `other` against this source: 0 where they are the same.
    pub fn damage(&self, other: &Pyramid) -> f32 {
        let planes = self.0.iter().zip(&other.0);
        planes
            .map(|(source, other)| widest!(compare(&source.values, &other.values, source.terms)))
            .sum()
    }
}

/// One scale under construction: its wanted XYB channels, and the linear light of the next.
struct Level {
    height: usize,
    channels: [Option<Grid<f32>>; 3],
    halved: [Grid<f32>; 3],
    roots: [Vec<f32>; 3],
}

impl Level {
    fn new(width: usize, height: usize, wanted: [bool; 3]) -> Self {
        let plane = || Grid { width, height, cells: Vec::with_capacity(width * height) };
        Self {
            height,
            channels: wanted.map(|wanted| wanted.then(plane)),
            halved: [0; 3].map(|_| Grid::filled(width.div_ceil(2), height.div_ceil(2), 0.0)),
            roots: [0; 3].map(|_| vec![0.0; width]),
        }
    }

    fn push(&mut self, y: usize, light: [&[f32]; 3]) {
        widest!(push_row(self, y, light));
    }
}

#[simd]
fn push_row<S: Simd>(_: S, level: &mut Level, y: usize, light: [&[f32]; 3]) {
    // An odd last row or column stands in for its missing partner.
    let share = if y + 1 == level.height && y.is_multiple_of(2) { 0.5 } else { 0.25 };
    for (row, halved) in light.iter().zip(&mut level.halved) {
        let (pairs, odd) = row.as_chunks::<2>();
        let halved = halved.row_mut(y / 2);
        for (sum, [left, right]) in halved.iter_mut().zip(pairs) {
            *sum += share * (left + right);
        }
        if let [last] = odd {
            halved[pairs.len()] += 2.0 * share * last;
        }
    }

    let [x, y, b] = &mut level.channels;
    let cones = if b.is_some() { 3 } else { 2 };
    for (cone, roots) in level.roots[..cones].iter_mut().enumerate() {
        for (((root, &red), &green), &blue) in
            roots.iter_mut().zip(light[0]).zip(light[1]).zip(light[2])
        {
            *root = xyb::cube_root(xyb::cone(cone, [red, green, blue]));
        }
    }
    let [long, medium, short] = &level.roots;
    let pairs = || long.iter().zip(medium);
    if let Some(x) = x {
        x.cells.extend(pairs().map(|(&long, &medium)| xyb::x(long, medium)));
    }
    if let Some(y) = y {
        y.cells.extend(pairs().map(|(&long, &medium)| xyb::y(long, medium)));
    }
    if let Some(b) = b {
        b.cells.extend(
            pairs().zip(short).map(|((&long, &medium), &short)| xyb::b(long, medium, short)),
        );
    }
}

#[simd]
fn composite<S: Simd>(
    _: S,
    pixels: &[Rgba],
    blend: Blend,
    backdrop: u8,
    light: &mut [Vec<f32>; 3],
) {
    let linear = &*LINEAR;
    let [red, green, blue] = light;
    for (((&pixel, red), green), blue) in pixels.iter().zip(red).zip(green).zip(blue) {
        let shown = blend.over(pixel, backdrop);
        let light = |channel: usize| linear[usize::from(((shown[channel] + 127) / 255) as u8)];
        (*red, *green, *blue) = (light(0), light(1), light(2));
    }
}

#[simd]
fn compare<S: Simd>(_: S, source: &Grid<f32>, other: &Grid<f32>, terms: Terms) -> f32 {
    let (width, height) = (source.width, source.height);
    let [mut blur_source, mut blur_error, mut blur_power, mut blur_error_power] =
        [0; 4].map(|_| Blur::new(width));
    let [mut mean, mut error, mut power, mut error_power] = [0; 4].map(|_| vec![0.0; width]);
    let mut maps = [0; 2].map(|_| vec![0.0; width.next_multiple_of(8)]);
    let zeros = vec![0.0; width];
    let mut sums = [[0.0f64; 2]; 3];
    // The reference's recursive filter gathers rounding noise along each row and column, and counts
    // the half of it that is positive as damage. Flat areas are charged for that here too.
    let rounding = 4.5e-8 * ((width + height) as f32).sqrt();

    for y in 0..height + RADIUS {
        let (a, b) =
            if y < height { (source.row(y), other.row(y)) } else { (&zeros[..], &zeros[..]) };
        let pairs = || a.iter().zip(b);
        blur_source.push(a.iter().copied(), &mut mean);
        blur_error.push(pairs().map(|(a, b)| b - a), &mut error);
        blur_power.push(pairs().map(|(a, b)| a * a + b * b), &mut power);
        blur_error_power.push(pairs().map(|(a, b)| (b - a) * (b - a)), &mut error_power);
        let Some(y) = y.checked_sub(RADIUS) else { continue };

        let (a, b) = (&source.row(y)[..width], &other.row(y)[..width]);
        let (mean, error, power, error_power) =
            (&mean[..width], &error[..width], &power[..width], &error_power[..width]);
        let [structure, detail] = &mut maps;
        for (x, (structure, detail)) in
            structure[..width].iter_mut().zip(&mut detail[..width]).enumerate()
        {
            let (other_mean, shift) = (mean[x] + error[x], error[x] * error[x]);
            let variances = power[x] - mean[x] * mean[x] - other_mean * other_mean + FLAT_VARIANCE;
            let inverse = 1.0 / variances;
            let exact = shift + (1.0 - shift) * (error_power[x] - shift) * inverse;
            *structure = simd::max(exact, 0.5 * exact + rounding * power[x] * inverse);
            let contrast = (a[x] - mean[x]).abs();
            *detail = ((b[x] - other_mean).abs() - contrast) / (1.0 + contrast);
        }
        for (map, (row, sign)) in
            [(&maps[0], 1.0), (&maps[1], 1.0), (&maps[1], -1.0)].into_iter().enumerate()
        {
            if terms.mean[map] + terms.peak[map] > 0.0 {
                let [plain, fourth] = positive_sums(row, sign);
                sums[map][0] += f64::from(plain);
                sums[map][1] += f64::from(fourth);
            }
        }
    }

    let count = (width * height) as f64;
    let norms =
        sums.map(|[plain, fourth]| [(plain / count) as f32, (fourth / count).sqrt().sqrt() as f32]);
    (0..3).map(|map| terms.mean[map] * norms[map][0] + terms.peak[map] * norms[map][1]).sum()
}

/// The sums of the values that `sign` makes positive, and of their fourth powers.
#[inline(always)]
fn positive_sums(values: &[f32], sign: f32) -> [f32; 2] {
    let (mut plain, mut fourth) = ([0.0f32; 8], [0.0f32; 8]);
    for chunk in values.as_chunks::<8>().0 {
        // The offset keeps fourth powers clear of denormal numbers, which are slow.
        let value: [f32; 8] = simd::lanes(|lane| simd::max(sign * chunk[lane], 1e-9));
        plain = simd::lanes(|lane| plain[lane] + value[lane]);
        fourth = simd::lanes(|lane| {
            fourth[lane] + (value[lane] * value[lane]) * (value[lane] * value[lane])
        });
    }
    [plain.iter().sum(), fourth.iter().sum()]
}

#[simd]
fn variance<S: Simd>(_: S, plane: &Grid<f32>) -> Grid<f32> {
    let mut variance = Grid::filled(plane.width, plane.height, 0.0);
    let [mut blur_mean, mut blur_power] = [0; 2].map(|_| Blur::new(plane.width));
    let [mut mean, mut power, zeros] = [0; 3].map(|_| vec![0.0; plane.width]);
    let rows = plane.rows_in(plane.rect()).chain(repeat_n(&zeros[..], RADIUS));
    for (y, row) in rows.enumerate() {
        blur_mean.push(row.iter().copied(), &mut mean);
        blur_power.push(row.iter().map(|value| value * value), &mut power);
        let Some(y) = y.checked_sub(RADIUS) else { continue };
        for ((variance, mean), power) in variance.row_mut(y).iter_mut().zip(&mean).zip(&power) {
            *variance = simd::max(power - mean * mean, 0.0);
        }
    }
    variance
}
