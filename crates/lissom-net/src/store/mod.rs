//! Places that hold files: folders and S3 buckets, behind one blocking interface.

mod address;
mod bucket;
mod folder;
mod lease;

use std::fmt::Display;
use std::time::SystemTime;

use bytes::Bytes;
use serde::{Deserialize, Serialize};

pub use self::bucket::Bucket;
pub use self::folder::Folder;
use crate::Environment;
use crate::error::Result;

/// The folder of a destination that is Lissom's own, and that players never need.
pub const HISTORY: &str = "lissom-history";

/// Files by path, with `/` between its parts. Each change is made whole or not at all.
pub trait Store: Display + Send + Sync {
    /// Every file below a folder, which is `""` for all.
    fn list(&self, folder: &str) -> Result<Vec<Listed>>;
    /// A file's bytes, if there is such a file.
    fn get(&self, path: &str) -> Result<Option<Bytes>>;
    /// Writes or replaces a file.
    fn put(&self, path: &str, bytes: Bytes, headers: &Headers) -> Result<()>;
    /// Writes or replaces a file with another's bytes and headers.
    fn copy(&self, from: &str, to: &str) -> Result<()>;
    /// Removes a file, if there is such a file.
    fn delete(&self, path: &str) -> Result<()>;
    /// Keeps other writers out, after calling `waiting` if one has to finish first.
    fn lock(&self, waiting: &dyn Fn()) -> Result<Box<dyn Lock>>;
}

/// The right to change a store, until it is dropped.
pub trait Lock: Send + Sync {
    /// Fails once another writer may have taken over.
    fn check(&self) -> Result<()>;
}

/// What a listing tells of a file.
#[derive(Clone, Debug)]
pub struct Listed {
    /// From the store's root.
    pub path: String,
    /// Its length.
    pub bytes: u64,
    /// When it was written, by the store's clock.
    pub modified: SystemTime,
    /// Equal only for equal bytes, where the store has such a thing.
    pub tag: Option<String>,
}

/// What a bucket sends with a file. For a folder, that is up to its web server.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Headers {
    /// `Content-Type`.
    pub content_type: String,
    /// `Content-Encoding`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub encoding: Option<String>,
    /// Whether caches may keep it for good, or must ask each time.
    pub immutable: bool,
}

impl Headers {
    /// For bytes of no known kind.
    pub fn binary(immutable: bool) -> Self {
        Self { content_type: "application/octet-stream".into(), encoding: None, immutable }
    }
}

/// Whether a place is meant as a URL. One slash too few should not make a folder named `s3:`.
pub fn is_url(place: &str) -> bool {
    place.split_once(':').is_some_and(|(scheme, rest)| {
        let is_scheme = scheme.len() > 1 && scheme.bytes().all(|byte| byte.is_ascii_alphanumeric());
        is_scheme && (rest.starts_with(['/', '\\']) || scheme.eq_ignore_ascii_case("s3"))
    })
}

/// Opens a folder or `s3://bucket/prefix`. Nothing is sent or made until it is used.
pub fn open(place: &str, environment: &Environment) -> Result<Box<dyn Store>> {
    Ok(if is_url(place) {
        Box::new(Bucket::open(place, environment)?)
    } else {
        Box::new(Folder::new(place.as_ref())?)
    })
}
