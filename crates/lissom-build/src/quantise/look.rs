//! A colour as the judge sees it.

use std::sync::LazyLock;

use crate::grid::Rgba;
use crate::judge::{BACKDROPS, Blend, xyb};
use crate::simd::lanes;

/// X, Y and B over the dark backdrop, Y over the light one, then the stored red, green and blue
/// from 0 to 1, which bilinear filtering can reveal. The eighth lane is unused.
pub(super) type Look = [f32; 8];

/// The lanes that the score depends on.
pub(super) type Scored = [f32; 4];

/// Sixteen steps to a level, so that blending is not rounded away.
static LINEAR: LazyLock<[f32; 4096]> = LazyLock::new(|| {
    std::array::from_fn(|step| xyb::srgb_to_linear((step * 16 + 8) as f32 / (255.0 * 255.0)))
});

/// Turns colours into looks.
#[derive(Clone, Copy)]
pub(super) struct Eye {
    blend: Blend,
    linear: &'static [f32; 4096],
}

impl Eye {
    pub fn new(blend: Blend) -> Self {
        Self { blend, linear: &LINEAR }
    }

    #[inline(always)]
    pub fn look(self, colour: Rgba) -> Look {
        let roots = |backdrop: u8| -> [f32; 4] {
            let shown = self.blend.over(colour, backdrop);
            let light = lanes(|channel| self.linear[shown[channel] as usize / 16 % 4096]);
            lanes(|cone| xyb::cube_root(xyb::cone(cone % 3, light)))
        };
        let [long, medium, short, _] = roots(BACKDROPS[0]);
        let dark = xyb::y(long, medium);
        let light = if colour[3] == 255 {
            dark
        } else {
            let [long, medium, ..] = roots(BACKDROPS[1]);
            xyb::y(long, medium)
        };
        let stored = |channel: usize| f32::from(colour[channel]) * (1.0 / 255.0);
        [
            xyb::x(long, medium),
            dark,
            xyb::b(long, medium, short),
            light,
            stored(0),
            stored(1),
            stored(2),
            0.0,
        ]
    }
}

/// A look to come close to, and the price in bits of each lane's squared error.
#[derive(Clone, Copy, Default)]
pub(super) struct Aim {
    pub look: Look,
    pub weight: Look,
}

impl Aim {
    #[inline(always)]
    pub fn cost(&self, look: &Look) -> f32 {
        let costs: Look = lanes(|lane| {
            self.weight[lane] * (look[lane] - self.look[lane]) * (look[lane] - self.look[lane])
        });
        let halves: Scored = lanes(|lane| costs[lane] + costs[lane + 4]);
        (halves[0] + halves[2]) + (halves[1] + halves[3])
    }
}

/// Many aims summed into the one that stands for them all.
#[derive(Clone, Copy, Default)]
pub(super) struct Centroid {
    weighted: [f64; 8],
    weight: [f64; 8],
}

impl Centroid {
    #[inline(always)]
    pub fn add(&mut self, aim: &Aim) {
        for lane in 0..8 {
            self.weighted[lane] += f64::from(aim.weight[lane] * aim.look[lane]);
            self.weight[lane] += f64::from(aim.weight[lane]);
        }
    }

    #[inline(always)]
    pub fn aim(&self) -> Aim {
        Aim {
            look: lanes(|lane| (self.weighted[lane] / (self.weight[lane] + 1e-20)) as f32),
            weight: lanes(|lane| self.weight[lane] as f32),
        }
    }
}

impl Aim {
    /// The same aim in three lanes, for opaque colours, whose Y is the same over both backdrops.
    #[inline(always)]
    pub fn over_any_backdrop(mut self) -> Self {
        let weight = self.weight[1] + self.weight[3];
        self.look[1] = (self.look[1] * self.weight[1] + self.look[3] * self.weight[3]) / weight;
        self.weight[1] = weight;
        self
    }
}
