//! Bridges, boats, and what the water makes of everything.

use std::f32::consts::{FRAC_PI_2, PI};

use glam::{Vec2, Vec3, Vec4, vec2};

use crate::brush::{Canvas, arc, curve, iso};
use crate::noise::{ramp, smooth};
use crate::palette::*;
use crate::walls::lanterns;

/// How far the water lies below the streets.
pub const BANK: f32 = 15.0;
/// The width of a canal, in cells. A bridge has a foot on each side as well.
pub const CANAL: i32 = 4;
/// The height of a bridge's crown. The game lifts walkers by the same curve as [`deck`].
pub const CROWN: f32 = 56.0;
const HALF_SPAN: f32 = CANAL as f32 / 2.0 + 1.0;
pub const HALF_DECK: f32 = 0.46;

fn deck(u: f32) -> f32 {
    CROWN * (u / HALF_SPAN * FRAC_PI_2).cos().max(0.0).powf(1.5)
}

/// A line along a bridge at some height above its deck.
fn along_deck(v: f32, above: f32, share: f32) -> Vec<Vec2> {
    curve(30, |t| {
        let u = share * HALF_SPAN * (2.0 * t - 1.0);
        iso(u, v, deck(u) + above)
    })
}

fn reversed(mut points: Vec<Vec2>) -> Vec<Vec2> {
    points.reverse();
    points
}

/// A stone bridge of three arches, without its near parapet, which must hide the walkers' feet.
pub fn bridge(canvas: &mut Canvas) {
    let arches = [(-1.52, 0.34), (0.0, 1.0), (1.52, 0.34)];
    let ring = |(middle, radius): (f32, f32), v: f32, more: f32| {
        curve(18, |t| {
            let turn = Vec2::from_angle(PI * (1.0 - t)) * (radius + more);
            iso(middle + turn.x, v, 58.0 * turn.y + 4.0 * turn.y.min(0.1) / 0.1 - BANK)
        })
    };
    for arch in arches {
        let [near, far] = [HALF_DECK, -HALF_DECK].map(|v| ring(arch, v, 0.0)[..10].to_vec());
        let mut vault = Canvas::new(canvas.size, canvas.origin, 1);
        vault.wash(&[near, reversed(far)].concat(), [SLATE, DAMP * 0.8], 0.95);
        canvas.paste(&vault, Vec2::ZERO);
    }
    parapet(canvas, -HALF_DECK);
    let (near, far) = (along_deck(HALF_DECK, 0.0, 1.0), along_deck(-HALF_DECK, 0.0, 1.0));
    canvas.wash(&[near.clone(), reversed(far)].concat(), [PAPER, STONE], 1.0);
    for u in (-17..=17_i32).filter(|step| step.abs() > 1).map(|step| step as f32 / 6.0) {
        canvas.line(&[iso(u, -HALF_DECK, deck(u)), iso(u, HALF_DECK, deck(u))], 0.36);
    }

    let bank = HALF_SPAN - 1.0;
    let foot =
        |side: f32| [iso(side * bank, HALF_DECK, 0.0), iso(side * bank, HALF_DECK, -BANK)].to_vec();
    let openings = arches.map(|arch| ring(arch, HALF_DECK, 0.0));
    let face =
        [reversed(near.clone()), foot(-1.0), openings.concat(), reversed(foot(1.0))].concat();
    let mut stonework = Canvas::new(canvas.size, canvas.origin, 2);
    stonework.wash(&face, [STONE.lerp(PAPER, 0.4), DARK_STONE], 1.0);
    let solid = stonework.clone();
    for _ in 0..150 {
        let (u, z) = (canvas.between(-2.8, 2.6), (canvas.between(-2.0, 7.0)).floor() * 8.0);
        let joint = [iso(u, HALF_DECK, z + 8.0), iso(u, HALF_DECK, z), iso(u + 0.3, HALF_DECK, z)];
        stonework.line(&joint, 0.2);
    }
    for u in [-1.95, -1.1, 1.1, 1.95] {
        stonework.bleed(iso(u, HALF_DECK, -9.0), vec2(16.0, 16.0), PINE, 0.4);
    }
    stonework.rework(Vec2::splat(-400.0), Vec2::splat(400.0), |at, pixel| pixel * solid.get(at).w);
    canvas.paste(&stonework, Vec2::ZERO);
    for (arch, inner) in arches.into_iter().zip(openings) {
        let outer = ring(arch, HALF_DECK, 0.12);
        canvas.wash(&[inner.clone(), reversed(outer.clone())].concat(), [PAPER, STONE], 0.85);
        inner
            .iter()
            .zip(&outer)
            .step_by(if arch.1 < 0.5 { 3 } else { 1 })
            .for_each(|(&from, &to)| canvas.line(&[from, to], 0.4));
        canvas.line(&outer, 0.5);
        canvas.stroke(&inner, 2.6, INK, 0.95);
    }
    canvas.stroke(&near, 2.0, INK, 0.8);
}

pub fn parapet(canvas: &mut Canvas, v: f32) {
    let (top, bottom) = (along_deck(v, 10.0, 0.86), along_deck(v, 0.0, 0.86));
    canvas.wash(&[top.clone(), reversed(bottom.clone())].concat(), [WHITEWASH, STONE], 1.0);
    canvas.stroke(&top, 2.0, INK, 0.85);
    canvas.line(&bottom, 0.5);
    for &foot in bottom.iter().step_by(5) {
        let head = foot - vec2(0.0, 15.0);
        canvas.taper(&[foot, head], [5.2; 2], SLATE, 0.9);
        canvas.taper(&[foot, head], [2.8; 2], PAPER, 1.3);
    }
    let foot = bottom[if v > 0.0 { 30 } else { 0 }];
    let top = foot - vec2(0.0, 58.0);
    canvas.stroke(&[foot, top, top + vec2(9.0, -1.0)], 2.0, DARK_TIMBER, 1.2);
    lanterns(canvas, top + vec2(8.0, 0.0), 2);
}

/// A sculled boat, with an awning of a colour or else a load of produce.
pub fn boat(canvas: &mut Canvas, awning: Option<Vec3>, coat: Vec3) {
    let at = |u: f32, v: f32, z: f32| iso(u, v, z - BANK);
    let side = |side: f32, share: f32| {
        curve(14, |t| {
            let u = 2.0 * t - 1.0;
            let beam = 0.24 * (1.0 - u.abs().powf(2.6) * 0.85);
            at(u * (0.8 + 0.2 * share), side * beam, share * (7.0 + 10.0 * u.powi(4)))
        })
    };
    for _ in 0..9 {
        let (middle, half) =
            (at(0.0, 0.0, -4.0) + canvas.scatter(vec2(58.0, 24.0)), canvas.between(9.0, 24.0));
        let ripple =
            arc(middle - vec2(half, 0.0), middle + vec2(0.0, 3.0), middle + vec2(half, 0.0));
        canvas.stroke(&ripple, 1.4, WHITEWASH, 0.6);
    }
    canvas.bleed(at(0.0, 0.1, -9.0), vec2(38.0, 15.0), PINE * 0.7, 0.25);
    let (near, far) = (side(1.0, 1.0), side(-1.0, 1.0));
    canvas.wash(&[near.clone(), reversed(far.clone())].concat(), [STRAW, TIMBER], 1.0);
    canvas.stroke(&far, 1.8, INK, 0.9);
    canvas.wash(&[near.clone(), reversed(side(1.0, 0.0))].concat(), [DARK_TIMBER, INK], 1.0);
    canvas.stroke(&near, 2.0, INK, 1.0);

    let stern = at(-0.7, 0.0, 8.0);
    canvas.stroke(&[stern - vec2(-5.0, 19.0), at(-1.25, 0.35, 0.0)], 1.7, DARK_TIMBER, 1.1);
    canvas.taper(&[stern, stern - vec2(-1.0, 11.0)], [4.0, 6.0], INK, 1.2);
    canvas.taper(&[stern - vec2(-1.0, 11.0), stern - vec2(-2.5, 20.0)], [9.5, 7.0], coat, 1.4);
    canvas.dab(stern - vec2(-3.0, 26.0), vec2(3.0, 3.2), SKIN, 1.0);
    let hat = [vec2(-6.0, -26.0), vec2(3.0, -33.0), vec2(12.0, -26.0)].map(|point| stern + point);
    canvas.wash(&hat, [STRAW; 2], 1.0);
    canvas.line(&hat, 0.7);

    let Some(cloth) = awning else {
        for (basket, colour) in [(-0.25, WILLOW), (0.1, GAMBOGE), (0.45, ROUGE)] {
            canvas.dab(at(basket, 0.0, 9.0), vec2(9.0, 6.0), DARK_TIMBER, 1.0);
            for _ in 0..14 {
                let (fruit, light) = (canvas.scatter(vec2(7.0, 3.5)), canvas.between(0.8, 1.1));
                canvas.dab(at(basket, 0.0, 13.0) + fruit, vec2(2.3, 2.0), colour * light, 0.95);
            }
        }
        return;
    };
    let hoop = |u: f32| curve(10, |t| at(u, 0.23 * (PI * t).cos(), 7.0 + 19.0 * (PI * t).sin()));
    canvas.wash(
        &[hoop(-0.35)[..8].to_vec(), reversed(hoop(0.42)[..8].to_vec())].concat(),
        [cloth, cloth.lerp(WEATHERED, 0.6)],
        1.0,
    );
    canvas.wash(&hoop(0.42), [INK, DARK_TIMBER], 1.0);
    for rib in 0..5 {
        canvas.line(&hoop(-0.35 + 0.19 * rib as f32)[..8], 0.75);
    }
    lanterns(canvas, at(0.62, 0.0, 31.0), 1);
}

/// A picture mirrored in the water. `waterline` gives the y of its foot at each x.
pub fn reflection(picture: &Canvas, waterline: impl Fn(f32) -> f32) -> Canvas {
    let mut water = Canvas::new([picture.size.x + 24, 320], [picture.origin.x + 12, 100], 0);
    water.rework(Vec2::splat(-400.0), Vec2::splat(400.0), |at, _| {
        let below = at.y - waterline(at.x);
        let sway = (smooth(at / vec2(46.0, 3.4), 7) - 0.5) * (4.0 + 0.17 * below);
        let mirrored = |(dx, dy): (f32, f32)| {
            let x = at.x + sway + dx;
            picture.get(vec2(x, 2.0 * waterline(x) - at.y + dy))
        };
        let taps = [(-1.5, -2.0), (1.5, -1.0), (0.0, 0.0), (-1.5, 1.0), (1.5, 2.0)];
        let colour = taps.map(mirrored).into_iter().sum::<Vec4>() / 5.0;
        let tinted = colour.truncate().lerp(DEPTHS * 0.8 * colour.w, 0.22).extend(colour.w);
        let broken = 0.55 + 0.45 * ramp(0.2, 0.5, smooth(at / vec2(34.0, 2.6), 9));
        tinted * 0.72 * broken * ramp(135.0, 35.0, below) * ramp(-2.0, 2.0, below)
    });
    water.cropped()
}
