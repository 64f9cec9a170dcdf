//! Smooth randomness, from 0 to 1.

use glam::{IVec2, Vec2};

pub fn hash(at: IVec2, seed: u32) -> f32 {
    let mut bits =
        (at.x as u32).wrapping_mul(0x9E37_79B1) ^ (at.y as u32).wrapping_mul(0x85EB_CA77);
    bits = (bits ^ seed.wrapping_mul(0xC2B2_AE3D) ^ bits >> 15).wrapping_mul(0x2C1B_3C6D);
    bits = (bits ^ bits >> 12).wrapping_mul(0x297A_2D39);
    (bits >> 8) as f32 / (1 << 24) as f32
}

/// Noise that repeats every `period`, and has a feature to each unit.
pub fn repeating(at: Vec2, period: IVec2, seed: u32) -> f32 {
    let (cell, within) = (at.floor().as_ivec2(), at - at.floor());
    let eased = within * within * (3.0 - 2.0 * within);
    let corner = |x, y| hash((cell + IVec2::new(x, y)).rem_euclid(period), seed);
    let row = |y| corner(0, y) + (corner(1, y) - corner(0, y)) * eased.x;
    let top = row(0);
    top + (row(1) - top) * eased.y
}

pub fn smooth(at: Vec2, seed: u32) -> f32 {
    repeating(at, IVec2::splat(1 << 16), seed)
}

/// Noise with finer noise on it, as in a wash that has dried unevenly.
pub fn cloudy(at: Vec2, seed: u32) -> f32 {
    0.57 * smooth(at, seed) + 0.29 * smooth(at * 2.3, seed + 1) + 0.14 * smooth(at * 5.1, seed + 2)
}

/// From 0 at `from` to 1 at `to`, easing at both.
pub fn ramp(from: f32, to: f32, value: f32) -> f32 {
    let along = ((value - from) / (to - from)).clamp(0.0, 1.0);
    along * along * (3.0 - 2.0 * along)
}
