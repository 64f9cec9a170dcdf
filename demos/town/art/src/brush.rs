//! Washes, strokes and dabs on clear paper.

use glam::{IVec2, Vec2, Vec3, Vec4, vec2};

use crate::noise::{cloudy, ramp, smooth};
use crate::palette::INK;

/// A cell's width and height.
pub const CELL: Vec2 = vec2(96.0, 48.0);

/// Where a point lies on the paper. `u` counts cells to the lower right, `v` to the lower left, and
/// `z` pixels upwards.
pub fn iso(u: f32, v: f32, z: f32) -> Vec2 {
    vec2(u - v, u + v) * CELL / 2.0 - vec2(0.0, z)
}

/// Points along a curve, from 0 to 1.
pub fn curve(steps: usize, at: impl Fn(f32) -> Vec2) -> Vec<Vec2> {
    (0..=steps).map(|step| at(step as f32 / steps as f32)).collect()
}

/// A curve between two points, which bends towards a third.
pub fn arc(from: Vec2, towards: Vec2, to: Vec2) -> Vec<Vec2> {
    curve(10, |t| from.lerp(towards, t).lerp(towards.lerp(to, t), t))
}

pub fn oval(middle: Vec2, radii: Vec2) -> Vec<Vec2> {
    curve(14, |t| middle + Vec2::from_angle(t * std::f32::consts::TAU) * radii)
}

#[derive(Clone)]
pub struct Canvas {
    pub size: IVec2,
    /// The pixel that is called 0, 0.
    pub origin: IVec2,
    /// With colour multiplied by alpha.
    pixels: Vec<Vec4>,
    pub random: fastrand::Rng,
}

impl Canvas {
    pub fn new(size: impl Into<IVec2>, origin: impl Into<IVec2>, seed: u64) -> Self {
        let (size, origin) = (size.into(), origin.into());
        let pixels = vec![Vec4::ZERO; size.element_product() as usize];
        Self { size, origin, pixels, random: fastrand::Rng::with_seed(seed) }
    }

    pub fn between(&mut self, low: f32, high: f32) -> f32 {
        low + (high - low) * self.random.f32()
    }

    /// A random point in an oval about the origin.
    pub fn scatter(&mut self, radii: Vec2) -> Vec2 {
        Vec2::from_angle(self.between(0.0, std::f32::consts::TAU))
            * self.random.f32().sqrt()
            * radii
    }

    /// The pixel at a point, with colour multiplied by alpha.
    pub fn get(&self, at: Vec2) -> Vec4 {
        let at = at.floor().as_ivec2() + self.origin;
        let inside = at.min_element() >= 0 && at.cmplt(self.size).all();
        if inside { self.pixels[(at.y * self.size.x + at.x) as usize] } else { Vec4::ZERO }
    }

    /// Replaces each pixel between two corners, given its middle and what it is now.
    pub fn rework(&mut self, min: Vec2, max: Vec2, mut pixel: impl FnMut(Vec2, Vec4) -> Vec4) {
        let min = (min.floor().as_ivec2() + self.origin).max(IVec2::ZERO);
        let max = (max.ceil().as_ivec2() + self.origin).min(self.size);
        for y in min.y..max.y {
            for x in min.x..max.x {
                let old = &mut self.pixels[(y * self.size.x + x) as usize];
                *old = pixel((IVec2::new(x, y) - self.origin).as_vec2() + 0.5, *old);
            }
        }
    }

    /// Lays a colour and an opacity over every pixel.
    pub fn cover(&mut self, paint: impl Fn(Vec2) -> (Vec3, f32)) {
        self.rework(Vec2::splat(-1e4), Vec2::splat(1e4), |at, old| over(old, paint(at)));
    }

    /// Paints a polygon with an edge that wavers, and is `soft` pixels wide. `paint` is given each
    /// point and how far inside it is.
    pub fn fill(&mut self, shape: &[Vec2], soft: f32, paint: impl Fn(Vec2, f32) -> (Vec3, f32)) {
        let ((min, max), seed) = (bounds(shape, 2.0 * soft + 2.0), self.random.u32(..1000));
        let waver = (1.8 * soft).min((max - min).min_element() / 8.0).max(0.5);
        self.rework(min, max, |at, old| {
            let depth =
                depth(shape, at) + waver * 2.0 * (cloudy(at / (6.0 + 2.0 * soft), seed) - 0.5);
            if depth < -soft {
                return old;
            }
            let (colour, opacity) = paint(at, depth.max(0.0));
            over(old, (colour, opacity * ramp(-soft, soft, depth)))
        });
    }

    /// A flat wash in which two pigments drift, and gather at the edge as it dries.
    pub fn wash(&mut self, shape: &[Vec2], [one, other]: [Vec3; 2], opacity: f32) {
        let seed = self.random.u32(..1000);
        self.fill(shape, 0.7, |at, depth| {
            let colour = one.lerp(other, ramp(0.3, 0.75, cloudy(at / 26.0, seed)));
            let settled = 0.07 * (-depth / 2.0).exp() + 0.035 * (smooth(at / 1.7, seed) - 0.5);
            (colour * (1.0 - settled), opacity)
        });
    }

    /// Pigment that is dropped on wet paper.
    pub fn bleed(&mut self, middle: Vec2, radii: Vec2, colour: Vec3, opacity: f32) {
        let seed = self.random.u32(..1000);
        self.fill(&oval(middle, radii), radii.min_element() * 0.4, |at, _| {
            (colour, opacity * (0.5 + cloudy(at / 13.0, seed)))
        });
    }

    /// One touch of the brush's tip.
    pub fn dab(&mut self, middle: Vec2, radii: Vec2, colour: Vec3, opacity: f32) {
        self.rework(middle - radii - 1.0, middle + radii + 1.0, |at, old| {
            let outside = (((at - middle) / radii).length() - 1.0) * radii.min_element();
            over(old, (colour, opacity * ramp(0.7, -0.7, outside)))
        });
    }

    /// A stroke that swells and thins with the hand, and runs dry in places.
    pub fn stroke(&mut self, path: &[Vec2], width: f32, colour: Vec3, opacity: f32) {
        self.taper(path, [width, 0.7 * width], colour, opacity);
    }

    /// A stroke from one width to another.
    pub fn taper(&mut self, path: &[Vec2], [first, last]: [f32; 2], colour: Vec3, opacity: f32) {
        let ((min, max), seed) = (bounds(path, first.max(last) + 2.0), self.random.u32(..1000));
        self.rework(min, max, |at, old| {
            let (distance, along) = nearest(path, at);
            let width = first + (last - first) * along;
            if distance > width + 1.0 {
                return old;
            }
            let pressure = smooth(at / 11.0, seed);
            let radius = width * (0.32 + 0.36 * pressure);
            let cover = ramp(0.7, -0.7, distance - radius.max(0.45)) * (radius / 0.45).min(1.0);
            let wet = 0.62 + 0.38 * ramp(0.15, 0.6, 0.6 * pressure + 0.4 * smooth(at / 2.0, seed));
            over(old, (colour, opacity * cover * wet))
        });
    }

    /// A fine line of ink.
    pub fn line(&mut self, path: &[Vec2], opacity: f32) {
        self.stroke(path, 1.3, INK, opacity);
    }

    /// Lays another canvas over this one, with its origin at a point.
    pub fn paste(&mut self, other: &Self, at: Vec2) {
        let corner = at - other.origin.as_vec2();
        self.rework(corner, corner + other.size.as_vec2(), |point, old| {
            let new = other.get(point - at);
            new + old * (1.0 - new.w)
        });
    }

    /// The same without its clear margins.
    pub fn cropped(&self) -> Self {
        let shown =
            (0..self.size.element_product()).filter(|&at| self.pixels[at as usize].w > 0.01);
        let points: Vec<_> =
            shown.map(|at| IVec2::new(at % self.size.x, at / self.size.x).as_vec2()).collect();
        let (min, max) = bounds(&points, 2.0);
        let mut cropped = Self::new((max - min).as_ivec2(), self.origin - min.as_ivec2(), 0);
        cropped.paste(self, Vec2::ZERO);
        cropped
    }

    pub fn to_image(&self) -> image::RgbaImage {
        image::RgbaImage::from_fn(self.size.x as u32, self.size.y as u32, |x, y| {
            let pixel = self.pixels[(y * self.size.x as u32 + x) as usize];
            let straight = (pixel.truncate() / pixel.w).extend(pixel.w);
            let straight = if pixel.w > 0.008 { straight } else { Vec4::ZERO };
            image::Rgba(straight.to_array().map(|value| (value * 255.0).round() as u8))
        })
    }
}

fn over(old: Vec4, (colour, opacity): (Vec3, f32)) -> Vec4 {
    old.lerp(colour.extend(1.0), opacity.clamp(0.0, 1.0))
}

fn bounds(points: &[Vec2], margin: f32) -> (Vec2, Vec2) {
    let (min, max) =
        (points.iter().copied().reduce(Vec2::min), points.iter().copied().reduce(Vec2::max));
    (min.unwrap_or_default() - margin, max.unwrap_or_default() + margin)
}

/// How far a point is from a segment, squared, and how far along it the nearest point is.
fn to_segment(from: Vec2, to: Vec2, point: Vec2) -> (f32, f32) {
    let along =
        ((point - from).dot(to - from) / (to - from).length_squared().max(1e-6)).clamp(0.0, 1.0);
    (point.distance_squared(from.lerp(to, along)), along)
}

/// How far a point is from a path, and how far along it the nearest point is, from 0 to 1.
fn nearest(path: &[Vec2], point: Vec2) -> (f32, f32) {
    let mut best = (f32::INFINITY, 0.0);
    for (index, &[from, to]) in path.array_windows().enumerate() {
        let (squared, along) = to_segment(from, to, point);
        if squared < best.0 {
            best = (squared, index as f32 + along);
        }
    }
    (best.0.sqrt(), best.1 / (path.len() - 1) as f32)
}

/// How far inside a polygon a point is.
fn depth(shape: &[Vec2], point: Vec2) -> f32 {
    let (mut squared, mut sign, mut from) = (f32::INFINITY, -1.0, shape[shape.len() - 1]);
    for &to in shape {
        squared = squared.min(to_segment(from, to, point).0);
        let crosses = (from.y > point.y) != (to.y > point.y);
        if crosses && point.x < from.x + (point.y - from.y) / (to.y - from.y) * (to.x - from.x) {
            sign = -sign;
        }
        from = to;
    }
    sign * squared.sqrt()
}
