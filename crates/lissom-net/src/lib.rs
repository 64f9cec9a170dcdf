//! Lissom on the network: a local server that records, and releases in folders and S3.

mod environment;
mod error;
pub mod media;
pub mod publish;
pub mod serve;
pub mod store;
mod tls;
mod within;

pub use environment::{ENCRYPTION_KEY, Environment, SIGNING_KEY};
pub use error::{Error, Result};
