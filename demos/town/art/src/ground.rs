//! The tiles: water, earth, canal walls and paving. Each is a diamond with its top at the origin.

use glam::{IVec2, Vec2, Vec3, ivec2, vec2};

use crate::brush::{CELL, Canvas, iso};
use crate::noise::{hash, ramp, repeating};
use crate::palette::*;
use crate::waterside::BANK;

/// Water and earth are each one wash, which repeats after this many half cells both ways.
const PERIOD: i32 = 10;
const WASH_TILES: u32 = (PERIOD * PERIOD / 2) as u32;

/// The number of the first tile of each kind.
pub const WATER: u32 = 0;
pub const EARTH_WASH: u32 = WATER + WASH_TILES;
/// One for each set of [`BANK_SIDES`] that are land.
pub const BANKS: u32 = EARTH_WASH + WASH_TILES;
/// One for each set of [`ROAD_SIDES`] that are paved.
pub const ROADS: u32 = BANKS + 32;
pub const COUNT: u32 = ROADS + 16;

pub const BANK_SIDES: [IVec2; 5] =
    [ivec2(-1, 0), ivec2(0, -1), ivec2(-1, -1), ivec2(1, 0), ivec2(0, 1)];
pub const ROAD_SIDES: [IVec2; 4] = [ivec2(-1, 0), ivec2(0, -1), ivec2(1, 0), ivec2(0, 1)];

/// Which tile of a wash a cell shows.
pub fn wash_tile(cell: IVec2) -> u32 {
    let half_cells = ivec2(cell.x - cell.y, cell.x + cell.y).rem_euclid(IVec2::splat(PERIOD));
    ((half_cells.y * PERIOD + half_cells.x) / 2) as u32
}

/// A point's place in its cell, from 0 to 1 along each edge.
fn in_cell(at: Vec2) -> Vec2 {
    vec2(at.y / CELL.y + at.x / CELL.x, at.y / CELL.y - at.x / CELL.x)
}

pub fn tile(number: u32) -> Canvas {
    let mut canvas = Canvas::new(CELL.as_ivec2(), [CELL.x as i32 / 2, 0], number.into());
    match number {
        WATER..EARTH_WASH => wash(&mut canvas, number - WATER, water),
        EARTH_WASH..BANKS => wash(&mut canvas, number - EARTH_WASH, earth),
        BANKS..ROADS => canvas.cover(|at| bank(at, number - BANKS)),
        _ => road(&mut canvas, number - ROADS),
    }
    canvas.rework(-CELL, CELL, |at, pixel| {
        pixel * ramp(0.512, 0.488, (in_cell(at) - 0.5).abs().max_element())
    });
    canvas
}

/// Noise with so many features across and down one repeat of a wash.
type Grain<'a> = &'a dyn Fn(i32, i32) -> f32;

fn wash(canvas: &mut Canvas, tile: u32, paint: fn(Grain) -> Vec3) {
    let row = 2 * tile as i32 / PERIOD;
    let top = ivec2(2 * tile as i32 % PERIOD + row % 2, row).as_vec2() * CELL / 2.0;
    canvas.cover(|at| {
        let share = (top + at) / (CELL * PERIOD as f32 / 2.0);
        let grain = |x, y| repeating(share * ivec2(x, y).as_vec2(), ivec2(x, y), (x + y) as u32);
        (paint(&grain), 1.0)
    });
}

fn water(grain: Grain) -> Vec3 {
    let depth = 0.4 * grain(3, 4) + 0.3 * grain(5, 11) + 0.2 * grain(9, 33) + 0.1 * grain(31, 70);
    let glint = ramp(0.8, 0.93, grain(11, 100)) * ramp(0.35, 0.7, grain(6, 7));
    let colour = SHALLOWS.lerp(DEPTHS, ramp(0.15, 0.9, depth)).lerp(WHITEWASH, 0.6 * glint);
    colour * (0.982 + 0.036 * grain(200, 110))
}

fn earth(grain: Grain) -> Vec3 {
    let moss = 0.5 * grain(4, 4) + 0.3 * grain(11, 12) + 0.2 * grain(37, 35);
    EARTH.lerp(MOSS, 0.85 * ramp(0.35, 0.7, moss)) * (0.985 + 0.03 * grain(190, 110))
}

/// Over a cell of water: the walls of the land behind it, and the edge of the land in front.
fn bank(at: Vec2, sides: u32) -> (Vec3, f32) {
    let (place, has) = (in_cell(at), |side: u32| sides >> side & 1 == 1);
    // Looking straight up the paper from a point, the first edge of land that is met.
    let (nearer, further) = (usize::from(place.y < place.x), usize::from(place.y >= place.x));
    let wall = if has(nearer as u32) { Some(nearer) } else { has(2).then_some(further) };
    let grain = |x: i32| repeating(place * x as f32, IVec2::splat(x), 3);
    let edges = [(3, place.x), (4, place.y)]
        .map(|(side, along)| ramp(0.93, 0.975, along) * f32::from(has(side)));
    let kerb = edges[0].max(edges[1]) * (0.15 + 0.7 * grain(3));
    let Some(axis) = wall else { return (SLATE, kerb) };

    let (drop, along) = (place[axis] * CELL.y, (place[1 - axis] - place[axis]).rem_euclid(1.0));
    if drop > BANK {
        let shadow = ramp(BANK + 26.0, BANK - 2.0, drop + 7.0 * (grain(6) - 0.5));
        return (SLATE.lerp(PINE, 0.5), kerb.max(0.5 * shadow * shadow));
    }
    let course = drop / (BANK / 2.0);
    let block = 3.0 * along + 0.5 * course.floor();
    let tone = hash(ivec2(block as i32 % 3, course as i32), axis as u32);
    let stone = STONE.lerp(DARK_STONE, 0.4 + 0.6 * tone + 0.4 * f32::from(axis == 0));
    let joint = ramp(0.09, 0.02, block.fract()).max(ramp(0.2, 0.05, course.fract()));
    let line = (0.4 * joint).max(ramp(2.2, 0.8, drop) * 0.9) * (0.55 + 0.45 * grain(7));
    let weed = ramp(0.45 * BANK, 1.1 * BANK, drop + 6.0 * (grain(9) - 0.5));
    (stone.lerp(PINE * 0.8, 0.8 * weed).lerp(INK, line.max(kerb)), 1.0)
}

fn road(canvas: &mut Canvas, sides: u32) {
    let margin = |side: u32| if sides >> side & 1 == 1 { 0.0 } else { 0.07 };
    let (min, max) = (vec2(margin(0), margin(1)), 1.0 - vec2(margin(2), margin(3)));
    let corners = |min: Vec2, max: Vec2| {
        [min, min.with_x(max.x), max, min.with_y(max.y)].map(|corner| iso(corner.x, corner.y, 0.0))
    };
    let joints = corners(
        min - 0.1 * Vec2::from(min.cmpeq(Vec2::ZERO)),
        max + 0.1 * Vec2::from(max.cmpeq(Vec2::ONE)),
    );
    canvas.fill(&joints, 1.0, |_, _| (DARK_STONE.lerp(STONE, 0.45), 0.9));
    // Slabs lie across the way.
    let is_turned = sides & 0b1010 != 0 && sides & 0b0101 != 0b0101;
    for row in 0..3 {
        let split = [0.38, 0.64, 0.5][row] + canvas.between(-0.06, 0.06);
        for (from, to) in [(0.0, split), (split, 1.0)] {
            let [from, to] =
                [vec2(row as f32 / 3.0, from) + 0.014, vec2((row + 1) as f32 / 3.0, to) - 0.014]
                    .map(|share| {
                        min + (max - min) * if is_turned { vec2(share.y, share.x) } else { share }
                    });
            let tone = STONE.lerp(PAPER, canvas.between(0.1, 0.9));
            canvas.wash(&corners(from, to), [tone, tone.lerp(SHADE, 0.5)], 1.0);
        }
    }
}
