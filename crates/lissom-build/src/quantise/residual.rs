//! Reduction in full colour, for pictures that 256 colours cannot carry.
//!
//! Both packers can store each channel as its difference from the mean of the pixels to the left
//! and above. Rounding those differences to a power of two, as coarse as the place allows, leaves
//! them a few common values. WebP also takes green's difference out of red's and blue's.

use super::dither::Dither;
use super::look::Aim;
use super::mend::Flaw;
use super::prices::Prices;
use super::roles::Role;
use super::search::Method;
use super::{Packer, Task};
use crate::grid::{Picture, Rgba};
use crate::judge::AlphaKind;
use crate::simd::{Simd, simd, widest};

const GREEN: usize = 1;

impl Packer {
    /// What the format expects of a pixel, from those before it.
    #[inline(always)]
    pub(crate) fn predict(self, picture: &Picture, x: usize, y: usize) -> Rgba {
        let (left, above) =
            ((x > 0).then(|| picture[(x - 1, y)]), (y > 0).then(|| picture[(x, y - 1)]));
        let [left, above] = match self {
            Self::Png => [left, above].map(Option::unwrap_or_default),
            Self::Webp => {
                [left.or(above), above.or(left)].map(|pixel| pixel.unwrap_or([0, 0, 0, 255]))
            }
        };
        std::array::from_fn(|channel| left[channel].midpoint(above[channel]))
    }

    /// What it then writes for the pixel.
    #[inline(always)]
    pub(crate) fn residual(self, pixel: Rgba, predicted: Rgba) -> Rgba {
        let [red, green, blue, alpha] =
            std::array::from_fn(|channel| pixel[channel].wrapping_sub(predicted[channel]));
        let shared = if self == Self::Webp { green } else { 0 };
        [red.wrapping_sub(shared), green, blue.wrapping_sub(shared), alpha]
    }
}

pub(super) struct Rounder<'a> {
    task: &'a Task<'a>,
    /// What each residual of each channel costs, by how often it has been used so far.
    bits: [[f32; 256]; 4],
}

impl<'a> Rounder<'a> {
    pub fn new(task: &'a Task) -> Self {
        Self { task, bits: [[0.0; 256]; 4] }
    }

    /// The code that a channel is written in. PNG has one for all.
    fn code(&self, channel: usize) -> usize {
        if self.task.packer == Packer::Webp { channel } else { 0 }
    }

    #[inline(always)]
    fn round(&self, source: Rgba, role: Role, aim: &Aim, predicted: Rgba) -> Rgba {
        let lightness_price = aim.weight[1] + aim.weight[3];
        let step = 1i16 << ((300.0 / lightness_price.sqrt()) as u32).clamp(1, 16).ilog2();
        let channels: &[usize] =
            if role == Role::Translucent { &[3, GREEN, 0, 2] } else { &[GREEN, 0, 2] };
        let follows_green =
            |channel: usize| self.task.packer == Packer::Webp && channel.is_multiple_of(2);
        let mut colour = source;
        for &channel in channels {
            let green_difference = i16::from(colour[GREEN]) - i16::from(predicted[GREEN]);
            let expected = i16::from(predicted[channel])
                + if follows_green(channel) { green_difference } else { 0 };
            let nearest = (i16::from(colour[channel]) - expected + step / 2) & -step;
            let (mut lowest, mut best) = (f32::MAX, colour);
            for residual in &[nearest, nearest - step, nearest + step, 0]
                [..if nearest.abs() > step { 4 } else { 3 }]
            {
                let level = (expected + residual).clamp(0, 255);
                let bits = self.bits[self.code(channel)][usize::from((level - expected) as u8)];
                if bits >= lowest {
                    continue;
                }
                let mut tried = colour;
                for moved in (0..4)
                    .filter(|&other| other == channel || (channel == GREEN && follows_green(other)))
                {
                    tried[moved] = (i16::from(colour[moved]) + level - i16::from(colour[channel]))
                        .clamp(0, 255) as u8;
                }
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

    const USUAL_GAIN: f32 = 8.0;
    const STRAIN: f32 = f32::INFINITY;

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
    let mut picture = Picture::clone(&task.source);
    let mut dither = Dither::new(picture.width);
    let usual: [f32; 256] =
        std::array::from_fn(|residual| 30.0 / (1.0 + f32::from((residual as i8).unsigned_abs())));
    let mut counts = [usual; 4];
    let channels = if picture.is_opaque_in(picture.rect()) { 3 } else { 4 };
    for y in 0..picture.height {
        for (bits, counts) in rounder.bits.iter_mut().zip(&counts) {
            let total: f32 = counts.iter().sum();
            *bits = counts.map(|count| (total / count).log2().min(15.0));
        }
        dither.start_row(task, prices, y);
        for (x, &role) in task.roles.grid.row(y).iter().enumerate() {
            let predicted = task.packer.predict(&picture, x, y);
            let pixel = &mut picture[(x, y)];
            if role.is_free() {
                *pixel = rounder.round(*pixel, role, &dither.aims[x], predicted);
                dither.settle(x, &task.eye.look(*pixel));
                let residual = task.packer.residual(*pixel, predicted);
                (0..channels).for_each(|channel| {
                    counts[rounder.code(channel)][usize::from(residual[channel])] += 1.0
                });
            } else if role == Role::Hidden && task.alpha == AlphaKind::Straight {
                *pixel = [predicted[0], predicted[1], predicted[2], 0];
            }
        }
    }
    picture
}
