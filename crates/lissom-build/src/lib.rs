//! The asset pipeline.

mod fault;

pub use fault::Fault;
