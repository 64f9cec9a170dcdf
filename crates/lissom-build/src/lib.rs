//! The asset pipeline.

pub mod audio;
mod fault;

pub use fault::Fault;
