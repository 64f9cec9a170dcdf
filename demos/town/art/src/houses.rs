//! Houses, shops and courtyards. Each stands with the middle of its plot at the origin.

use glam::{Vec2, vec2};

use crate::brush::{Canvas, curve, iso};
use crate::palette::*;
use crate::roofs::{ridge, slope};
use crate::walls::{Wall, footing, lanterns, moon_gate};

/// How a house's end walls meet its roof.
#[derive(Clone, Copy, PartialEq)]
pub enum Gable {
    /// The roof hangs over them.
    Plain,
    /// They rise above it in steps, against fire.
    Stepped,
    /// They rise above it in one curve.
    Hooded,
}

#[derive(Clone, Copy)]
pub struct House {
    /// Half of its width and depth, in cells. The ridge runs along its width.
    pub half: Vec2,
    pub storeys: u8,
    pub gable: Gable,
    pub is_shop: bool,
}

impl House {
    fn height(&self) -> f32 {
        14.0 + 38.0 * f32::from(self.storeys)
    }

    fn rise(&self) -> f32 {
        34.0 * self.half.y
    }

    pub fn paint(&self, canvas: &mut Canvas) {
        let (half, height) = (self.half, self.height());
        let [front, end] = Wall::of_box(-half, half);
        footing(canvas, half);
        if self.gable != Gable::Plain {
            self.end_wall(canvas, Wall { from: vec2(-half.x, half.y), to: -half });
        }
        front.plain(canvas, height);
        front.shade(canvas, height - 4.0);
        self.front(canvas, front);
        if self.gable == Gable::Plain {
            self.end_wall(canvas, end);
        }
        self.roof(canvas);
        if self.gable != Gable::Plain {
            self.end_wall(canvas, end);
        }
        let places: &[f32] = if canvas.random.bool() { &[0.5] } else { &[0.33, 0.67] };
        places.iter().for_each(|&along| end.window(canvas, along, height - 20.0));
        match canvas.random.u8(..5) {
            0 => end.creeper(canvas, 0.25, 40.0, [WILLOW, PINE]),
            1 => end.door(canvas, 0.35),
            _ => {}
        }
    }

    fn roof(&self, canvas: &mut Canvas) {
        let (height, rise) = (self.height(), self.rise());
        let is_plain = self.gable == Gable::Plain;
        let reach = self.half + vec2(if is_plain { 0.12 } else { -0.02 }, 0.17);
        let at = |along: f32, down: f32, side: f32| {
            let sag = (2.0 * along - 1.0).powi(2) * if is_plain { 5.0 } else { 1.0 };
            let z = height - 4.0 + (rise + 4.0) * (1.0 - down).powf(1.3) + sag;
            iso(reach.x * (2.0 * along - 1.0), side * reach.y * down, z)
        };
        slope(
            canvas,
            |along, down| at(along, down * if is_plain { 1.0 } else { 0.85 }, -1.0),
            0.25,
        );
        slope(canvas, |along, down| at(along, down, 1.0), 1.0);
        if is_plain {
            for (along, side) in [(0.0, 1.0), (1.0, 1.0), (1.0, -1.0)] {
                canvas.stroke(&curve(6, |down| at(along, down, side)), 3.6, INK, 1.2);
            }
        }
        ridge(canvas, at(0.03, 0.0, 1.0), at(0.97, 0.0, 1.0), 4.6);
    }

    fn end_wall(&self, canvas: &mut Canvas, wall: Wall) {
        let (height, rise) = (self.height(), self.rise());
        match self.gable {
            Gable::Plain => {
                let skyline = [(0.0, height), (0.5, height + rise), (1.0, height)];
                wall.whitewash(canvas, &skyline.map(|(along, z)| wall.at(along, z)));
            }
            Gable::Hooded => {
                let hood = |t: f32| (-((t - 0.5) / 0.27).powi(2).powf(1.3)).exp();
                let skyline = curve(20, |t| wall.at(t, height + 7.0 + (rise + 9.0) * hood(t)));
                wall.whitewash(canvas, &skyline);
                canvas.taper(&skyline, [5.5; 2], INK, 1.3);
            }
            Gable::Stepped => {
                let edges = [0.0, 0.17, 0.34, 0.66, 0.83, 1.0];
                let step = |at: usize| {
                    let z = height + 12.0 + (rise + 2.0) * at.min(4 - at) as f32 / 2.0;
                    [wall.at(edges[at], z), wall.at(edges[at + 1], z)]
                };
                let steps = [0, 1, 2, 3, 4].map(step);
                wall.whitewash(canvas, steps.as_flattened());
                canvas.line(steps.as_flattened(), 0.45);
                for [from, to] in steps {
                    let under = vec2(0.0, 5.0);
                    canvas.stroke(&[from + under, to + under], 3.0, SLATE, 0.25);
                    canvas.taper(&[from, to], [6.0; 2], INK, 1.3);
                    ridge(canvas, from - under / 2.0, to - under / 2.0, 3.0);
                }
            }
        }
    }

    fn front(&self, canvas: &mut Canvas, wall: Wall) {
        let (height, is_tall) = (self.height(), self.storeys > 1);
        if self.is_shop {
            wall.lattice(canvas, [2.0, 38.0], TIMBER);
            canvas.wash(&wall.patch(0.5, 0.42, [1.0, 32.0]), [INK, DARK_TIMBER], 0.95);
            canvas.wash(&wall.patch(0.5, 0.42, [19.0, 33.0]), [INDIGO, INDIGO * 1.3], 0.95);
            if is_tall {
                wall.lattice(canvas, [52.0, height - 8.0], TIMBER.lerp(VERMILION, 0.3));
                wall.pent_roof(canvas, [0.0, 1.0], 52.0, 0.3);
            }
            for along in [0.1, 0.86] {
                lanterns(canvas, wall.out(along, 45.0, 0.24), 1 + usize::from(is_tall));
            }
            return;
        }
        let door = canvas.between(0.3, 0.5);
        wall.door(canvas, door);
        wall.window(canvas, 0.8, 17.0);
        if is_tall {
            let span = 0.36 / wall.length();
            wall.pent_roof(canvas, [door - span, door + span], 44.0, 0.16);
            let count = (wall.length() * 1.3) as usize;
            (0..count).for_each(|at| wall.window(canvas, (at as f32 + 0.5) / count as f32, 55.0));
        }
        if canvas.random.bool() {
            lanterns(canvas, wall.out(door - 0.42 / wall.length(), 42.0, 0.14), 1);
        }
    }

    /// Paints it with the middle of its plot some cells from the origin.
    pub fn paint_at(&self, canvas: &mut Canvas, cells: Vec2) {
        let mut own = Canvas::new(canvas.size, canvas.origin, canvas.random.u64(..));
        self.paint(&mut own);
        canvas.paste(&own, iso(cells.x, cells.y, 0.0).round());
    }
}

/// A house at the back of a walled garden, three cells square, with a tree in it.
pub fn courtyard(canvas: &mut Canvas, house: House, tree: &Canvas) {
    let half = Vec2::splat(1.38);
    let garden_wall = |canvas: &mut Canvas, wall: Wall| {
        wall.plain(canvas, 33.0);
        canvas.taper(&[wall.at(0.0, 33.0), wall.at(1.0, 33.0)], [6.0; 2], SLATE, 1.3);
        ridge(canvas, wall.at(0.0, 36.0), wall.at(1.0, 36.0), 2.8);
    };
    footing(canvas, half);
    house.paint_at(canvas, vec2(0.0, house.half.y - half.y));
    let back = 2.0 * house.half.y - half.y;
    garden_wall(canvas, Wall { from: vec2(-half.x, half.y), to: vec2(-half.x, back) });
    canvas.paste(tree, iso(0.75, 0.7, 0.0).round());
    let [front, side] = Wall::of_box(vec2(-half.x, back), half);
    garden_wall(canvas, side);
    garden_wall(canvas, front);
    moon_gate(canvas, front, 0.4);
    front.creeper(canvas, 0.8, 38.0, [BLOSSOM, ROUGE]);
}

/// A market stall under an awning, on one cell.
pub fn stall(canvas: &mut Canvas, cloth: glam::Vec3) {
    footing(canvas, Vec2::splat(0.3));
    for wall in Wall::of_box(vec2(-0.3, -0.2), vec2(0.3, 0.2)) {
        canvas.wash(&wall.patch(0.5, wall.length(), [0.0, 13.0]), [TIMBER, DARK_TIMBER], 0.95);
        for along in [0.0, 1.0] {
            canvas.stroke(&[wall.at(along, 0.0), wall.at(along, 40.0)], 1.8, DARK_TIMBER, 1.0);
        }
    }
    let top = |z: f32, reach: Vec2| {
        [(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)]
            .map(|(u, v)| iso(u * reach.x, v * reach.y, z - 3.0 * v))
    };
    canvas.wash(&top(12.0, vec2(0.3, 0.2)), [STRAW, TIMBER], 1.0);
    for ware in 0..14 {
        let at = canvas.scatter(vec2(15.0, 5.0)) - vec2(0.0, 14.0);
        canvas.dab(at, vec2(2.6, 2.2), [VERMILION, GAMBOGE, WILLOW][ware % 3], 0.95);
    }
    let awning = top(43.0, vec2(0.42, 0.33));
    canvas.wash(&awning, [cloth, cloth.lerp(PAPER, 0.45)], 0.97);
    canvas.line(&[&awning[..], &awning[..1]].concat(), 0.6);
}
