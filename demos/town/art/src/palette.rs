//! The pigments.

use glam::Vec3;

const fn pigment(rgb: u32) -> Vec3 {
    let [_, red, green, blue] = rgb.to_be_bytes();
    Vec3::new(red as f32 / 255.0, green as f32 / 255.0, blue as f32 / 255.0)
}

pub const PAPER: Vec3 = pigment(0xf4efe2);
pub const INK: Vec3 = pigment(0x1e2127);
pub const SLATE: Vec3 = pigment(0x3b424d);
pub const WEATHERED: Vec3 = pigment(0x76808b);
pub const WHITEWASH: Vec3 = pigment(0xfffdf6);
pub const SHADE: Vec3 = pigment(0xdde0df);
pub const DAMP: Vec3 = pigment(0x7f8c88);
pub const STONE: Vec3 = pigment(0xd9d5c8);
pub const DARK_STONE: Vec3 = pigment(0x9da29e);
pub const EARTH: Vec3 = pigment(0xe9e2cc);
pub const MOSS: Vec3 = pigment(0xbcc9a2);
pub const SHALLOWS: Vec3 = pigment(0xd8e2d6);
pub const DEPTHS: Vec3 = pigment(0x94b7b4);
pub const TIMBER: Vec3 = pigment(0x9a6242);
pub const DARK_TIMBER: Vec3 = pigment(0x4f3529);
pub const STRAW: Vec3 = pigment(0xd9b871);
pub const LAMPLIGHT: Vec3 = pigment(0xf6c977);
pub const VERMILION: Vec3 = pigment(0xd3402b);
pub const INDIGO: Vec3 = pigment(0x3c5a84);
pub const SPRING: Vec3 = pigment(0xc3cf86);
pub const WILLOW: Vec3 = pigment(0x86a468);
pub const PINE: Vec3 = pigment(0x3f6b5e);
pub const BLOSSOM: Vec3 = pigment(0xf7c4c6);
pub const ROUGE: Vec3 = pigment(0xe0728a);
pub const GAMBOGE: Vec3 = pigment(0xecc84e);
pub const SKIN: Vec3 = pigment(0xf0cfae);
