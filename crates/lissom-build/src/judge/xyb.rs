//! XYB, the colour space of JPEG XL, shifted and scaled as SSIMULACRA2 has it.

/// Linear red, green and blue to the responses of the eye's long, medium and short cones.
pub(crate) const CONES: [[f32; 3]; 3] =
    [[0.30, 0.622, 0.078], [0.23, 0.692, 0.078], [0.243_422_69, 0.204_767_45, 0.551_809_86]];
/// What the cones respond to black.
pub(crate) const DARK_RESPONSE: f32 = 0.003_793_073_4;
const DARK_RESPONSE_CUBE_ROOT: f32 = 0.155_954_2;

/// The light that an sRGB value from 0 to 1 stands for.
pub(crate) fn srgb_to_linear(value: f32) -> f32 {
    if value <= 0.04045 { value / 12.92 } else { ((value + 0.055) / 1.055).powf(2.4) }
}

/// One cone's response to linear light.
#[inline(always)]
pub(crate) fn cone(index: usize, [red, green, blue]: [f32; 3]) -> f32 {
    CONES[index][0] * red + CONES[index][1] * green + CONES[index][2] * blue + DARK_RESPONSE
}

/// The cube root of a positive number, to five digits, with neither division nor branch.
#[inline(always)]
pub(crate) fn cube_root(value: f32) -> f32 {
    // Dividing the bits by three divides the exponent; Newton's method does the rest.
    let mut inverse = f32::from_bits(0x54a2_1d2a - value.to_bits() / 3);
    let third = value * (1.0 / 3.0);
    for _ in 0..2 {
        inverse *= 4.0 / 3.0 - (third * inverse) * (inverse * inverse);
    }
    value * inverse * inverse
}

/// Red against green, from the cube roots of the cone responses.
#[inline(always)]
pub(crate) fn x(long: f32, medium: f32) -> f32 {
    7.0 * (long - medium) + 0.42
}

/// Lightness.
#[inline(always)]
pub(crate) fn y(long: f32, medium: f32) -> f32 {
    0.5 * (long + medium) + (0.01 - DARK_RESPONSE_CUBE_ROOT)
}

/// Blue against yellow.
#[inline(always)]
pub(crate) fn b(long: f32, medium: f32, short: f32) -> f32 {
    short - 0.5 * (long + medium) + 0.55
}
