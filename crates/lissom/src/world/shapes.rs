//! Spheres of radius 1 at two levels of detail, and the one image that both wear.

use std::f32::consts::{GOLDEN_RATIO, PI, TAU};

use glam::{Vec2, Vec3};

use super::Geometry;
use crate::error::require;
use crate::{Error, Pixels};

const IMAGE_PX: u32 = 256;
/// The top half of the image has a hexagon and a pentagon, whose corners lie this far out.
const CELL_RADIUS: f32 = 0.24;
/// The bottom half is a map of a sphere, with this many hexagons around its equator.
const HEXAGONS_AROUND: f32 = 12.0;

/// The Goldberg polyhedron GP(m, n): 12 pentagons, and 10 × (m² + mn + n² − 1) hexagons.
///
/// (1, 0) is a dodecahedron, and (1, 1) a football. Its faces are mapped onto [`hexagons`].
pub fn goldberg(m: u32, n: u32) -> Result<Geometry, Error> {
    let fits = (1..=12).contains(&m.saturating_add(n));
    require(fits, "A Goldberg polyhedron's m and n must add up to between 1 and 12.")?;
    let (centres, mut geometry) = (face_centres(m as i32, n as i32), Geometry::default());
    for (face, &centre) in centres.iter().enumerate() {
        let sides = if face < 12 { 5 } else { 6 };
        let mut around: Vec<_> = centres.iter().copied().filter(|&it| it != centre).collect();
        let mut order_by = |count: usize, key: &dyn Fn(Vec3) -> f32| {
            around.truncate(count);
            around.sort_unstable_by(|&one, &other| key(one).total_cmp(&key(other)));
        };
        order_by(usize::MAX, &|other| other.distance_squared(centre));
        let (right, up) = centre.any_orthonormal_pair();
        order_by(sides, &|other| other.dot(up).atan2(other.dot(right)));

        let first = geometry.positions.len() as u32;
        for side in 0..sides {
            // Added in one order, so that the three faces at a corner find the very same point.
            let mut three =
                [centre, around[side], around[(side + 1) % sides]].map(|it| it.to_array());
            three.sort_unstable_by(|one, other| one.partial_cmp(other).expect("they are finite"));
            geometry.positions.push(three.map(Vec3::from).into_iter().sum::<Vec3>().normalize());
            geometry.normals.push(centre);
            let corner = Vec2::from_angle(TAU * side as f32 / sides as f32);
            geometry.uvs.push(cell_centre(sides) + corner * CELL_RADIUS);
        }
        let zigzag: &[u32] = if sides == 5 {
            &[0, 1, 4, 4, 1, 2, 4, 2, 3]
        } else {
            &[0, 1, 5, 5, 1, 2, 5, 2, 4, 4, 2, 3]
        };
        geometry.indices.extend(zigzag.iter().map(|corner| first + corner));
    }
    Ok(geometry)
}

/// The vertices of an icosahedron, and then those of a triangular lattice laid over each face.
fn face_centres(m: i32, n: i32) -> Vec<Vec3> {
    let rectangle = [(1.0, 1.0), (1.0, -1.0), (-1.0, 1.0), (-1.0, -1.0)];
    let turned = |(y, z): (f32, f32)| {
        let z = z * GOLDEN_RATIO;
        [[0.0, y, z], [y, z, 0.0], [z, 0.0, y]].map(|point| Vec3::from(point).normalize())
    };
    let corners: Vec<_> = rectangle.into_iter().flat_map(turned).collect();
    let (mut centres, total) = (corners.clone(), m * m + m * n + n * n);
    for three in (0..12 * 12 * 12).map(|at| [at / 144, at / 12 % 12, at % 12]) {
        let [a, b, c] = three.map(|index| corners[index]);
        let are_neighbours = a.dot(b).min(b.dot(c)).min(c.dot(a)) > 0.4;
        if !are_neighbours || a.dot(b.cross(c)) < 0.1 || three[0] > three[1].min(three[2]) {
            continue;
        }
        for (i, j) in (-n..=m).flat_map(|i| (0..=m + n).map(move |j| (i, j))) {
            let (to_b, to_c) = (i * (m + n) + j * n, j * m - i * n);
            let shares = [total - to_b - to_c, to_b, to_c].map(|share| share as f32);
            let point = (a * shares[0] + b * shares[1] + c * shares[2]).normalize();
            let is_inside = shares.iter().all(|&share| share >= 0.0);
            if is_inside && centres.iter().all(|other| other.distance_squared(point) > 1e-6) {
                centres.push(point);
            }
        }
    }
    centres
}

fn cell_centre(sides: usize) -> Vec2 {
    Vec2::new(if sides == 6 { 0.25 } else { 0.75 }, 0.25)
}

/// A globe with its poles on the y axis. An image wraps around it once, with its seam towards −z.
pub fn sphere(meridians: u32, bands: u32) -> Result<Geometry, Error> {
    let fits = (3..=1024).contains(&meridians) && (2..=1024).contains(&bands);
    require(fits, "A sphere has 3 to 1024 meridians, and 2 to 1024 bands.")?;
    let mut geometry = Geometry::default();
    for (band, meridian) in (0..=bands).flat_map(|band| (0..=meridians).map(move |at| (band, at))) {
        let uv = Vec2::new(meridian as f32 / meridians as f32, band as f32 / bands as f32);
        let around = Vec2::from_angle(TAU * (meridian % meridians) as f32 / meridians as f32);
        let width = if band % bands == 0 { 0.0 } else { (PI * uv.y).sin() };
        let here = geometry.positions.len() as u32;
        geometry.positions.push(Vec3::new(-around.y * width, (PI * uv.y).cos(), -around.x * width));
        geometry.uvs.push(uv);
        if band < bands && meridian < meridians {
            let below = here + meridians + 1;
            geometry.indices.extend([here, below, here + 1, here + 1, below, below + 1]);
        }
    }
    geometry.normals = geometry.positions.clone();
    Ok(geometry)
}

/// A [`sphere`] of 48 triangles that is mapped onto [`hexagons`], to stand in for a [`goldberg`].
///
/// Hexagons cannot tile a sphere, and are pinched at the poles. Have it
/// [face the viewer](super::StandIn::faces_viewer), and a halo's rim covers those.
pub fn hexagon_sphere() -> Geometry {
    let mut geometry = sphere(8, 4).expect("a sphere within the limits");
    geometry.uvs.iter_mut().for_each(|uv| uv.y = 0.502 + uv.y * 0.496);
    geometry
}

/// Dark cells with bright borders, in grey, for an object's colour to tint.
pub fn hexagons() -> Pixels {
    // From 0 at a regular polygon's centre to 1 on its sides, the first of which faces `turn`.
    let outwards = |offset: Vec2, sides: usize, turn: f32, apothem: f32| {
        let facing = |side| Vec2::from_angle(turn + TAU * side as f32 / sides as f32).dot(offset);
        (0..sides).map(facing).fold(0.0, f32::max) / apothem
    };
    let shade = |uv: Vec2| {
        let (out, border) = if uv.y < 0.5 {
            let sides = if uv.x < 0.5 { 6 } else { 5 };
            let half = PI / sides as f32;
            (outwards(uv - cell_centre(sides), sides, half, CELL_RADIUS * half.cos()), 0.11)
        } else {
            let period = Vec2::new(1.0, 3f32.sqrt());
            let cells = (uv - Vec2::new(0.5, 0.75)) * HEXAGONS_AROUND;
            let nearest =
                |cells: Vec2| outwards(cells - (cells / period).round() * period, 6, 0.0, 0.5);
            (nearest(cells).min(nearest(cells + period / 2.0)), 0.22)
        };
        let line = ((out - 1.0) / border + 1.0).clamp(0.0, 0.6) / 0.6;
        let cell = 0.1 + 0.24 * out.min(1.0).powi(3);
        (255.0 * (cell + (1.0 - cell) * line)) as u8
    };
    let texels =
        (0..IMAGE_PX * IMAGE_PX).map(|at| crate::art::to_vec2([at % IMAGE_PX, at / IMAGE_PX]));
    let greys = texels.map(|texel| shade((texel + 0.5) / IMAGE_PX as f32));
    let bytes = greys.flat_map(|grey| [grey, grey, grey, 255]).collect();
    Pixels::from_premultiplied_rgba([IMAGE_PX; 2], bytes).expect("four bytes for each pixel")
}
