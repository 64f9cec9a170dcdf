//! The asset pipeline.

pub mod astc;
pub mod cutout;
pub mod audio;
mod fault;
pub mod grid;
pub mod judge;
pub mod lab;
mod quantise;
pub mod resize;
mod simd;

pub use fault::Fault;
pub use grid::Rgba;
pub(crate) use lab::*;
