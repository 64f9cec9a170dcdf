//! Reduction in full colour, for pictures that 256 colours cannot carry.
//!
//! PNG's Average filter stores each channel as its difference from the mean of the pixels to the
//! left and above. Rounding those differences to a power of two, as coarse as the place allows,
//! leaves the compressor a few common values.

use super::Task;
use super::dither::Dither;
use super::look::Aim;
use super::mend::Flaw;
use super::prices::Prices;
use super::roles::Role;
use super::search::Method;
use crate::grid::{Picture, Rgba};
use crate::simd::{Simd, simd, widest};
use crate::tune;

pub(super) struct Rounder<'a> {
    task: &'a Task<'a>,
    /// What each difference costs, by how often it has been used so far.
    bits: [f32; 256],
}

impl<'a> Rounder<'a> {
    pub fn new(task: &'a Task) -> Self {
        Self { task, bits: [0.0; 256] }
    }

    #[inline(always)]
    fn round(&self, source: Rgba, role: Role, aim: &Aim, predicted: Rgba) -> Rgba {
        let lightness_price = aim.weight[1] + aim.weight[3];
        let step =
            1i16 << ((tune!("rstep", 600.0) / lightness_price.sqrt()) as u32).clamp(1, 32).ilog2();
        let channels: &[usize] = if role == Role::Translucent { &[3, 1, 0, 2] } else { &[1, 0, 2] };
        let mut colour = source;
        for &channel in channels {
            let wanted = i16::from(source[channel]) - i16::from(predicted[channel]);
            let nearest = (wanted + step / 2) & -step;
            let (mut lowest, mut best) = (f32::MAX, colour);
            let differences = [nearest, nearest - step, nearest + step, 0];
            for difference in &differences[..if nearest.abs() > step { 4 } else { 3 }] {
                let mut tried = colour;
                tried[channel] = (i16::from(predicted[channel]) + difference).clamp(0, 255) as u8;
                let bits = self.bits[usize::from(tried[channel].wrapping_sub(predicted[channel]))];
                let cost = bits + aim.cost(&self.task.eye.look(tried));
                if cost < lowest {
                    (lowest, best) = (cost, tried);
                }
            }
            colour = best;
        }
        if self.task.roles.allows(colour) {
            colour
        } else {
            self.task.roles.nearest_allowed(colour)
        }
    }
}

impl Method for Rounder<'_> {
    type Reduced = Picture;

    const USUAL_GAIN: f32 = 5.0;

    fn pass(&mut self, prices: &Prices, _: f32) -> Picture {
        widest!(pass(self, prices))
    }

    fn replace(&mut self, flaw: &Flaw, _: f32) -> Rgba {
        flaw.ideal(self.task)
    }

    fn take(&mut self, picture: Picture) -> Picture {
        picture
    }

    fn is_saturated(&self) -> bool {
        false
    }
}

#[simd]
fn pass<S: Simd>(_: S, rounder: &mut Rounder, prices: &Prices) -> Picture {
    let task = rounder.task;
    let mut picture = task.judge.source.clone();
    let mut dither = Dither::new(picture.width);
    let mut counts: [f32; 256] = std::array::from_fn(|difference| {
        30.0 / (1.0 + f32::from((difference as i8).unsigned_abs()))
    });
    let channels = if picture.is_opaque_in(picture.rect()) { 3 } else { 4 };
    let mut above = vec![[0u8; 4]; picture.width];
    for y in 0..picture.height {
        let total: f32 = counts.iter().sum();
        rounder.bits = counts.map(|count| (total / count).log2().min(15.0) * tune!("rbits", 1.0));
        dither.start_row(task, prices, y);
        let mut left = [0u8; 4];
        for (x, (pixel, &role)) in
            picture.row_mut(y).iter_mut().zip(task.roles.grid.row(y)).enumerate()
        {
            let predicted: Rgba =
                std::array::from_fn(|channel| left[channel].midpoint(above[x][channel]));
            if role.is_free() {
                *pixel = rounder.round(*pixel, role, &dither.aims[x], predicted);
                dither.settle(x, &task.eye.look(*pixel));
                (0..channels).for_each(|channel| {
                    counts[usize::from(pixel[channel].wrapping_sub(predicted[channel]))] += 1.0
                });
            } else if role == Role::Hidden && !task.judge.alpha.blends()[0].shows([1, 1, 1, 0]) {
                *pixel = [predicted[0], predicted[1], predicted[2], 0];
            }
            (left, above[x]) = (*pixel, *pixel);
        }
    }
    picture
}
