//! The buildings under sweeping roofs: a pagoda, a hall and a pavilion.

use glam::{Vec2, Vec3, vec2};

use crate::brush::{Canvas, arc, iso};
use crate::palette::*;
use crate::roofs::{Hipped, ridge};
use crate::walls::{Wall, footing, lanterns};

const TERRACE: f32 = 9.0;

fn terrace(canvas: &mut Canvas, half: Vec2) {
    footing(canvas, half);
    let top = [(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0), (-1.0, -1.0)];
    let top = top.map(|(u, v)| iso(u * half.x, v * half.y, TERRACE));
    for wall in Wall::of_box(-half, half) {
        canvas.wash(&wall.patch(0.5, wall.length(), [0.0, TERRACE]), [DARK_STONE, STONE], 1.0);
        canvas.line(&[wall.at(0.0, 0.0), wall.at(1.0, 0.0)], 0.6);
    }
    canvas.wash(&top, [STONE, PAPER], 1.0);
    canvas.line(&top, 0.55);
}

fn post(canvas: &mut Canvas, foot: Vec2, height: f32) {
    let lacquer = VERMILION.lerp(DARK_TIMBER, 0.35);
    canvas.taper(&[foot, foot - vec2(0.0, height)], [3.8; 2], lacquer, 1.5);
}

fn railing(canvas: &mut Canvas, half: Vec2, z: f32) {
    for wall in Wall::of_box(-half, half) {
        let colour = VERMILION.lerp(DARK_TIMBER, 0.45);
        for z in [z + 3.0, z + 10.0] {
            canvas.stroke(&[wall.at(0.0, z), wall.at(1.0, z)], 1.8, colour, 1.1);
        }
        for along in (0..=8).map(|at| at as f32 / 8.0) {
            canvas.stroke(&[wall.at(along, z), wall.at(along, z + 10.0)], 1.3, colour, 1.0);
        }
    }
}

fn corner_lanterns(canvas: &mut Canvas, half: Vec2, z: f32, count: usize) {
    for (u, v) in [(-1.0, 1.0), (1.0, 1.0), (1.0, -1.0)] {
        lanterns(canvas, iso(u * half.x, v * half.y, z + 9.0), count);
    }
}

fn finial(canvas: &mut Canvas, z: f32, rings: u8) {
    let top = z + 12.0 + 8.0 * f32::from(rings);
    canvas.taper(&[vec2(0.0, -z), vec2(0.0, -top)], [4.0, 1.0], INK, 1.3);
    for ring in (0..rings).map(f32::from) {
        canvas.dab(vec2(0.0, -z - 6.0 - 7.0 * ring), vec2(5.0 - 0.7 * ring, 2.4), STRAW * 0.8, 1.0);
    }
}

/// Six storeys, on three cells square.
pub fn pagoda(canvas: &mut Canvas) {
    terrace(canvas, Vec2::splat(1.3));
    let mut z = TERRACE;
    for storey in 0..6 {
        let (half, height) = (0.72 - 0.065 * storey as f32, 60.0 - 2.0 * storey as f32);
        let walls = Wall::of_box(Vec2::splat(-half), Vec2::splat(half));
        for (wall, light) in walls.into_iter().zip([1.0, 0.88]) {
            let plaster: [Vec3; 2] = [WHITEWASH.lerp(LAMPLIGHT, 0.35) * light, WHITEWASH * light];
            canvas.wash(&wall.patch(0.5, wall.length(), [z, z + height]), plaster, 1.0);
            let [left, right, _, _] = wall.patch(0.5, 0.3, [z + 2.0; 2]);
            let (up, crown) = (vec2(0.0, -17.0), wall.at(0.5, z + 33.0));
            let doorway = [vec![left], arc(left + up, crown, right + up), vec![right]].concat();
            canvas.wash(&doorway, [INK, DARK_TIMBER], 0.95);
            wall.shade(canvas, z + height - 12.0);
            [0.0, 0.25, 0.75, 1.0]
                .into_iter()
                .for_each(|along| post(canvas, wall.at(along, z), height));
        }
        railing(canvas, Vec2::splat(half + 0.1), z);
        let (eaves, is_top) = (Vec2::splat(half + 0.36), storey == 5);
        let (top, rise) = if is_top { (0.02, 52.0) } else { (half - 0.07, 15.0) };
        z += height - 12.0;
        Hipped { eaves, top: Vec2::splat(top), z, rise }.paint(canvas);
        corner_lanterns(canvas, eaves + 0.06, z, 1);
        z += rise - 2.0;
    }
    finial(canvas, z, 4);
}

/// A tea house of two storeys, on three cells square.
pub fn hall(canvas: &mut Canvas) {
    terrace(canvas, Vec2::splat(1.42));
    let mut z = TERRACE;
    for (half, top, rise) in
        [(vec2(1.15, 1.05), vec2(0.9, 0.75), 16.0), (vec2(0.9, 0.75), vec2(0.62, 0.01), 46.0)]
    {
        for wall in Wall::of_box(-half, half) {
            canvas.wash(&wall.patch(0.5, wall.length(), [z, z + 52.0]), [WHITEWASH, SHADE], 1.0);
            wall.lattice(canvas, [z + 1.0, z + 40.0], TIMBER.lerp(VERMILION, 0.35));
            (0..4).for_each(|at| post(canvas, wall.at(at as f32 / 3.0, z), 50.0));
        }
        railing(canvas, half + 0.1, z);
        z += 47.0;
        Hipped { eaves: half + 0.36, top, z, rise }.paint(canvas);
        corner_lanterns(canvas, half + 0.4, z, 3);
        z += rise;
    }
    ridge(canvas, iso(-0.62, 0.0, z), iso(0.62, 0.0, z), 6.0);
}

/// A roof on four posts, on two cells square.
pub fn pavilion(canvas: &mut Canvas) {
    terrace(canvas, Vec2::splat(0.8));
    for (u, v) in [(-0.55, -0.55), (-0.55, 0.55), (0.55, -0.55), (0.55, 0.55)] {
        post(canvas, iso(u, v, TERRACE), 56.0);
    }
    railing(canvas, Vec2::splat(0.55), TERRACE);
    Hipped { eaves: Vec2::splat(0.82), top: Vec2::splat(0.02), z: 62.0, rise: 52.0 }.paint(canvas);
    corner_lanterns(canvas, Vec2::splat(0.86), 62.0, 1);
    finial(canvas, 112.0, 1);
}
