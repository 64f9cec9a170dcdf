//! Roofs of dark tile.

use glam::{Vec2, vec2};

use crate::brush::{Canvas, arc, curve, iso};
use crate::noise::{cloudy, ramp, smooth};
use crate::palette::*;

/// One slope. `at` takes a place along it and a place down it, each from 0 to 1.
pub fn slope(canvas: &mut Canvas, at: impl Fn(f32, f32) -> Vec2, light: f32) {
    let eave = curve(12, |along| at(along, 1.0));
    let sides = [curve(6, |down| at(1.0, 1.0 - down)), curve(6, |along| at(1.0 - along, 0.0))];
    let outline = [eave.clone(), sides.concat(), curve(6, |down| at(0.0, down))].concat();
    let (seed, ridge) = (canvas.random.u32(..1000), [at(0.0, 0.0), at(1.0, 0.0)]);
    let along_eave = (at(1.0, 1.0) - at(0.0, 1.0)).normalize();
    let fall = along_eave.perp_dot(at(0.5, 1.0) - at(0.5, 0.0));
    canvas
        .fill(&outline, 3.0, |point, _| (SLATE, 0.9 * ramp(0.4, 0.8, cloudy(point / 17.0, seed))));
    canvas.fill(&outline, 0.8, |point, depth| {
        // The ink is laid on at the ridge, and pales as it is drawn down.
        let down = along_eave.perp_dot(point - ridge[0]) / fall;
        let pale = light * 1.25 * ramp(0.42, 1.0, cloudy(point / 26.0, seed) + 0.32 * down);
        let colour =
            INK.lerp(SLATE, ramp(0.0, 0.35, down)).lerp(WEATHERED, pale * ramp(0.0, 4.0, depth));
        (colour * (0.93 + 0.14 * smooth(point / 1.8, seed)), 1.0)
    });
    let courses = (at(0.0, 1.0).distance(at(1.0, 1.0)) / 6.5) as usize;
    for course in 0..=courses {
        let along = course as f32 / courses.max(1) as f32;
        let (start, strength) = (canvas.between(0.0, 0.35), canvas.between(0.3, 0.85));
        canvas.stroke(&curve(4, |t| at(along, start + (1.0 - start) * t)), 1.7, INK, strength);
        if course < courses {
            let (along, start) = (along + 0.5 / courses as f32, canvas.between(0.25, 0.9));
            let glint = curve(3, |t| at(along, start + (0.97 - start) * t));
            canvas.taper(&glint, [0.6, 1.6], SHADE, 0.3 * light * strength);
            canvas.dab(at(along, 1.0) + vec2(0.0, 1.2), vec2(2.2, 1.9), INK, 0.85);
        }
    }
    canvas.stroke(&eave, 2.4, INK, 0.95);
}

/// A ridge or a coping, whose ends flick upwards.
pub fn ridge(canvas: &mut Canvas, from: Vec2, to: Vec2, width: f32) {
    canvas.taper(&arc(from, from.midpoint(to) + vec2(0.0, 0.5 * width), to), [width; 2], INK, 1.4);
    for (end, other) in [(from, to), (to, from)] {
        let out = (end - other).normalize() * width * 1.5;
        canvas.taper(
            &arc(end, end + out, end + out * 1.2 - vec2(0.0, 1.5 * width)),
            [width, 1.0],
            INK,
            1.3,
        );
    }
}

/// A roof that falls on all four sides, with corners that sweep up.
pub struct Hipped {
    /// Half of its width and depth at the eaves, and at the top.
    pub eaves: Vec2,
    pub top: Vec2,
    pub z: f32,
    pub rise: f32,
}

impl Hipped {
    pub fn paint(&self, canvas: &mut Canvas) {
        let corners = [vec2(-1.0, 1.0), vec2(-1.0, -1.0), vec2(1.0, -1.0), vec2(1.0, 1.0)];
        let at = |side: usize, along: f32, down: f32| {
            let sweep = (2.0 * along - 1.0).abs().powi(3) * down * down;
            let place = corners[side].lerp(corners[(side + 1) % 4], along);
            let place = place * (self.top.lerp(self.eaves, down) + 0.1 * sweep);
            iso(place.x, place.y, self.z + self.rise * (1.0 - down).powf(1.7) + 15.0 * sweep)
        };
        for (side, light) in [0.2, 0.3, 0.45, 1.0].into_iter().enumerate() {
            slope(canvas, |along, down| at(side, along, down), light);
        }
        for side in [0, 2, 3] {
            canvas.taper(
                &curve(10, |down| {
                    at(side, 0.0, (1.12 * down).min(1.0)) - vec2(0.0, 60.0 * (down - 0.89).max(0.0))
                }),
                [4.0, 1.8],
                INK,
                1.3,
            );
        }
    }
}
