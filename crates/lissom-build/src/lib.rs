//! The asset pipeline.

pub mod atlas;
pub mod cutout;
mod fault;
pub mod grid;
pub mod judge;
pub mod lab;
mod quantise;
pub mod sheet;
mod simd;

pub use fault::Fault;
pub use grid::Rgba;
pub(crate) use lab::*;
