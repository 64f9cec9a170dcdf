//! Lissom on the network: a local server that records, and releases in folders and S3.

mod error;
pub mod media;
pub mod serve;
mod tls;

pub use error::{Error, Result};
