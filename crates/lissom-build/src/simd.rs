//! Run-time choice of vector instructions.

/// Calls a `#[simd]` function with the widest instructions that this processor has.
///
/// Most such functions are plain loops for the compiler to vectorise. What they call must be inlined
/// to share the wider instructions.
macro_rules! widest {
    ($function:ident($($argument:expr),*)) => {
        fearless_simd::dispatch!(fearless_simd::Level::new(), simd => $function(simd, $($argument),*))
    };
}

pub(crate) use fearless_simd::Simd;
pub(crate) use fearless_simd_macros::simd;
pub(crate) use widest;

/// `f32::max` without its care for NaN, which costs two instructions more.
#[inline(always)]
pub(crate) fn max(a: f32, b: f32) -> f32 {
    if a > b { a } else { b }
}

/// `std::array::from_fn` in a form that always inlines, and so becomes one vector operation.
#[inline(always)]
pub(crate) fn lanes<const N: usize>(lane: impl Fn(usize) -> f32) -> [f32; N] {
    let mut all = [0.0; N];
    for (index, value) in all.iter_mut().enumerate() {
        *value = lane(index);
    }
    all
}
