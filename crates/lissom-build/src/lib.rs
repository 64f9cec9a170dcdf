//! Lissom's asset pipeline: gives every file of a game its smallest form that is good enough.
//!
//! ```no_run
//! use lissom_build::{Request, build};
//!
//! let built = build(&Request::new("game", "out"), &())?;
//! println!("{} bytes", built[0].report.totals.bytes_after);
//! # Ok::<(), lissom_build::Error>(())
//! ```

pub mod astc;
pub mod atlas;
pub mod audio;
mod budget;
mod cocos;
pub mod compile;
pub mod cutout;
mod edition;
mod error;
mod fault;
mod folders;
pub mod font;
pub mod grid;
mod image;
mod inject;
mod job;
mod json;
pub mod judge;
mod memory;
mod paths;
mod pipeline;
mod plan;
mod progress;
mod quantise;
pub mod report;
pub mod resize;
mod scan;
mod secrets;
pub mod settings;
pub mod shape;
mod shard;
pub mod sheet;
mod simd;
pub mod split;
mod store;
mod survey;
mod target;
mod tile;
mod workshop;
mod xml;
mod zip;

pub use error::{Error, Result};
pub use fault::Fault;
pub use image::MAX_PIXELS;
pub use pipeline::{Built, Goal, Request, build};
pub use progress::Progress;
pub use shard::Shard;
pub use store::{DEFAULT_CACHE_BYTES, SharedCache};
pub use target::Target;
