//! A near-Gaussian blur in a few small passes.
//!
//! After Masaki Kawase, "Frame Buffer Postprocessing Effects in DOUBLE-S.T.E.A.L" (GDC 2003). Each
//! pass takes four bilinear samples, ever further out, and their variances add up.

use super::{Pass, Work};
use crate::Art;
use crate::art::{TargetFormat, TextureId};

/// A blur of this many texels still looks smooth when it is stretched.
pub(crate) const LEAST_RADIUS_TEXELS: f32 = 2.0;
/// Enough for a radius of 20 texels.
const MOST_PASSES: u32 = 17;
/// What a bilinear sample half-way between texels adds to the variance.
const SAMPLE_VARIANCE: f32 = 0.25;

/// The device pixels to a texel of the targets that a blur works in: a power of two.
pub fn texel_px(radius_px: f32) -> u32 {
    1 << ((radius_px / LEAST_RADIUS_TEXELS).clamp(1.0, 256.0) as u32).max(1).ilog2()
}

/// Adds the passes that blur a render target into one of `size_px`, which is returned.
///
/// `source` should be that size or twice it, and goes back to the pool. `radius_texels` is the
/// standard deviation, in the result's texels.
pub fn blur(
    art: &mut Art,
    mut source: TextureId,
    size_px: [u32; 2],
    radius_texels: f32,
    passes: &mut Vec<Pass>,
) -> TextureId {
    let mut variance = radius_texels * radius_texels;
    for pass in 0..MOST_PASSES {
        if variance <= 2.0 * SAMPLE_VARIANCE {
            break;
        }
        // Each distance serves twice, or the last pass alone would give the blur its shape.
        let reach = pass.div_ceil(2) as f32 + 0.5;
        let offset_px = reach.min((variance - SAMPLE_VARIANCE).sqrt());
        let target = art.take_target(size_px, TargetFormat::Colour);
        let work = Work::Blur { source, offset_px };
        // Clearing tells a tiling GPU that it need not load what the target held.
        let clear = Some([0; 4]);
        passes.push(Pass { target: Some(target), work, size_px, clear, ..Pass::default() });
        art.give_back_target(std::mem::replace(&mut source, target));
        variance -= offset_px * offset_px + SAMPLE_VARIANCE;
    }
    source
}
