//! Whitewashed walls, and what is set in them.

use glam::{Vec2, Vec3, vec2};

use crate::brush::{Canvas, arc, curve, iso};
use crate::noise::{cloudy, ramp, smooth};
use crate::palette::*;
use crate::roofs::slope;

/// An upright plane between two points of the ground, from left to right.
#[derive(Clone, Copy)]
pub struct Wall {
    pub from: Vec2,
    pub to: Vec2,
}

impl Wall {
    /// The two sides of a box that can be seen: towards the lower left, and the lower right.
    pub fn of_box(min: Vec2, max: Vec2) -> [Self; 2] {
        [Self { from: min.with_y(max.y), to: max }, Self { from: max, to: min.with_x(max.x) }]
    }

    /// The point at a share of its length and a height.
    pub fn at(self, along: f32, z: f32) -> Vec2 {
        self.out(along, z, 0.0)
    }

    /// The same, some cells in front of it.
    pub fn out(self, along: f32, z: f32, cells: f32) -> Vec2 {
        let place =
            self.from.lerp(self.to, along) + (self.to - self.from).normalize().perp() * cells;
        iso(place.x, place.y, z)
    }

    pub fn length(self) -> f32 {
        self.from.distance(self.to)
    }

    /// A rectangle on it, `width` cells wide.
    pub fn patch(self, along: f32, width: f32, [low, high]: [f32; 2]) -> [Vec2; 4] {
        let half = width / self.length() / 2.0;
        [(-half, low), (half, low), (half, high), (-half, high)]
            .map(|(by, z)| self.at(along + by, z))
    }

    /// Whitewashes it up to a skyline, which runs from left to right.
    pub fn whitewash(self, canvas: &mut Canvas, skyline: &[Vec2]) {
        let (left, right) = (self.at(0.0, 0.0), self.at(1.0, 0.0));
        let base = if self.from.x == self.to.x { SHADE.lerp(WHITEWASH, 0.35) } else { WHITEWASH };
        let seed = canvas.random.u32(..1000);
        canvas.fill(&[skyline, &[right, left]].concat(), 0.7, |at, depth| {
            let z = left.y + (at.x - left.x) / (right.x - left.x) * (right.y - left.y) - at.y;
            let rising = ramp(26.0, -8.0, z + 34.0 * (cloudy(at / vec2(13.0, 22.0), seed) - 0.5));
            let rain =
                ramp(0.55, 0.95, cloudy(at / vec2(7.0, 60.0), seed + 5)) * ramp(34.0, 0.0, depth);
            let stain = (0.5 * rising + 0.4 * rain) * (0.8 + 0.4 * smooth(at / 1.8, seed));
            (base.lerp(DAMP, stain), 1.0)
        });
        canvas.line(&[skyline[0], left], 0.6);
        canvas.line(&[skyline[skyline.len() - 1], right], 0.6);
        canvas.stroke(&[left, right], 1.8, INK, 0.55);
    }

    pub fn plain(self, canvas: &mut Canvas, height: f32) {
        self.whitewash(canvas, &[self.at(0.0, height), self.at(1.0, height)]);
    }

    /// The shadow of eaves at a height.
    pub fn shade(self, canvas: &mut Canvas, z: f32) {
        let band = self.patch(0.5, self.length() - 0.1, [z - 17.0, z - 2.0]);
        canvas.fill(&band, 2.5, |_, _| (SLATE, 0.22));
    }

    pub fn window(self, canvas: &mut Canvas, along: f32, z: f32) {
        let lit = canvas.random.u8(..4) == 0;
        let pane = self.patch(along, 0.2, [z, z + 12.0]);
        canvas.wash(&pane, if lit { [LAMPLIGHT, STRAW] } else { [INK, SLATE] }, 0.95);
        canvas.stroke(&[self.at(along, z), self.at(along, z + 12.0)], 1.1, TIMBER, 0.8);
        let brow = self.patch(along, 0.3, [z, z + 15.0]);
        canvas.stroke(&brow[2..], 2.4, INK, 0.95);
    }

    pub fn door(self, canvas: &mut Canvas, along: f32) {
        canvas.wash(&self.patch(along, 0.46, [0.0, 34.0]), [STONE, DARK_STONE], 0.9);
        canvas.wash(&self.patch(along, 0.32, [1.0, 30.0]), [DARK_TIMBER, INK], 1.0);
        if canvas.random.bool() {
            for side in [-0.23, 0.23] {
                let couplet = self.patch(along + side / self.length(), 0.07, [10.0, 29.0]);
                canvas.wash(&couplet, [VERMILION; 2], 0.85);
            }
        }
    }

    /// A run of timber and lattice, with lamplight behind it.
    pub fn lattice(self, canvas: &mut Canvas, [low, high]: [f32; 2], timber: Vec3) {
        let (width, sill) = (self.length() - 0.24, low + 0.36 * (high - low));
        canvas.wash(
            &self.patch(0.5, width, [low, high]),
            [timber, timber.lerp(DARK_TIMBER, 0.6)],
            0.96,
        );
        let bays = (width / 0.27) as usize;
        for bay in 0..bays {
            let along = 0.5 + ((bay as f32 + 0.5) / bays as f32 - 0.5) * width / self.length();
            let pane = self.patch(along, 0.19, [sill, high - 3.0]);
            let glow =
                if canvas.random.u8(..3) == 0 { [INK, DARK_TIMBER] } else { [LAMPLIGHT, STRAW] };
            canvas.wash(&pane, glow, 0.85);
            canvas.stroke(
                &[self.at(along, sill), self.at(along, high - 3.0)],
                1.0,
                DARK_TIMBER,
                0.8,
            );
        }
        for z in [low, sill, (sill + high) / 2.0] {
            canvas.stroke(&self.patch(0.5, width, [z, z])[..2], 1.2, DARK_TIMBER, 0.85);
        }
    }

    /// A narrow roof that leans on it.
    pub fn pent_roof(self, canvas: &mut Canvas, [from, to]: [f32; 2], z: f32, cells: f32) {
        let at = |along: f32, down: f32| {
            let sweep = 3.0 * (2.0 * along - 1.0).powi(4) * down;
            self.out(from + (to - from) * along, z - 22.0 * cells * down + sweep, cells * down)
        };
        slope(canvas, at, 0.8);
    }

    /// Creeper that has come over the top.
    pub fn creeper(self, canvas: &mut Canvas, along: f32, z: f32, colours: [Vec3; 2]) {
        canvas.bleed(self.at(along, z - 8.0), vec2(13.0, 12.0), colours[0], 0.5);
        for _ in 0..46 {
            let (across, drop) = (canvas.between(-0.3, 0.3), canvas.random.f32().powi(2));
            let at = self.at(along + across * (1.0 - drop) / self.length(), z - 34.0 * drop);
            let colour = colours[0].lerp(colours[1], canvas.random.f32());
            canvas.dab(at, vec2(2.1, 1.7), colour, 0.8);
        }
    }
}

/// A string of lanterns that hangs from a point.
pub fn lanterns(canvas: &mut Canvas, from: Vec2, count: usize) {
    canvas.line(&[from, from + vec2(0.0, 9.0 * count as f32 + 7.0)], 0.7);
    for middle in (0..count).map(|at| from + vec2(0.0, 7.5 + 9.5 * at as f32)) {
        canvas.bleed(middle, vec2(8.0, 8.0), LAMPLIGHT, 0.22);
        canvas.dab(middle, vec2(4.6, 4.2), VERMILION, 1.0);
        canvas.dab(middle - vec2(0.8, 0.6), vec2(1.7, 2.3), LAMPLIGHT, 0.55);
        canvas.stroke(
            &arc(middle - vec2(2.0, 4.0), middle - vec2(0.0, 4.6), middle + vec2(2.0, -4.0)),
            1.3,
            INK,
            0.8,
        );
    }
}

/// The pale shadow that a building of a size stands in.
pub fn footing(canvas: &mut Canvas, half: Vec2) {
    let corner = |u: f32, v: f32| iso(u * half.x + 0.14, v * half.y - 0.02, 0.0);
    let shadow = [corner(-1.0, -1.0), corner(1.0, -1.0), corner(1.0, 1.0), corner(-1.0, 1.0)];
    canvas.fill(&shadow, 4.0, |_, _| (DAMP, 0.38));
}

/// A round opening.
pub fn moon_gate(canvas: &mut Canvas, wall: Wall, along: f32) {
    let ring = curve(18, |t| {
        let turn = Vec2::from_angle(t * std::f32::consts::TAU);
        wall.at(along + 0.25 * turn.x / wall.length(), 13.0 + 13.0 * turn.y)
    });
    canvas.wash(&ring, [PINE, MOSS], 0.9);
    canvas.stroke(&ring, 2.0, SLATE, 0.9);
}
