//! The benchmarks of the image, texture and atlas encoders.

pub mod astc;
mod lissom;
mod packing;
mod pngquant;
mod referee;
pub mod shrink;
pub mod targets;
