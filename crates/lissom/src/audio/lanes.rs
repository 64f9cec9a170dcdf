//! Arithmetic on four samples at a time. Slices are taken in whole fours.

pub use wide::f32x4 as Lanes;

#[inline(always)]
pub fn fours(samples: &[f32]) -> &[[f32; 4]] {
    samples.as_chunks().0
}

#[inline(always)]
pub fn fours_mut(samples: &mut [f32]) -> &mut [[f32; 4]] {
    samples.as_chunks_mut().0
}

/// A straight line, four points at a time.
pub struct Line {
    points: Lanes,
    stride: Lanes,
}

impl Line {
    #[inline(always)]
    pub fn new(first: f32, slope: f32) -> Self {
        let points = Lanes::from([0.0, 1.0, 2.0, 3.0]) * slope + first;
        Self { points, stride: Lanes::splat(slope * 4.0) }
    }

    #[inline(always)]
    pub fn step(&mut self) -> Lanes {
        let points = self.points;
        self.points += self.stride;
        points
    }
}

#[inline(always)]
pub fn sum(lanes: Lanes) -> f32 {
    let [a, b, c, d] = lanes.to_array();
    (a + c) + (b + d)
}

/// The dot product, over as many whole sixteens as the shorter slice has.
#[inline(always)]
pub fn dot(left: &[f32], right: &[f32]) -> f32 {
    // Two sums, so that one addition need not wait for the last.
    let (mut even, mut odd) = (Lanes::ZERO, Lanes::ZERO);
    for (left, right) in fours(left).as_chunks::<4>().0.iter().zip(fours(right).as_chunks::<4>().0)
    {
        even += Lanes::from(left[0]) * Lanes::from(right[0])
            + Lanes::from(left[1]) * Lanes::from(right[1]);
        odd += Lanes::from(left[2]) * Lanes::from(right[2])
            + Lanes::from(left[3]) * Lanes::from(right[3]);
    }
    sum(even + odd)
}
