//! What was asked for, and what was sent.

use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Instant;

use hyper::http::request::Parts;
use hyper::{StatusCode, Version};
use percent_encoding::percent_decode_str;

/// One request and its answer.
#[derive(Clone, Debug)]
pub struct Served {
    /// The URL's path, decoded, with the prefix and without the query.
    pub path: String,
    /// The answer's status.
    pub status: u16,
    /// Whether it came over HTTP/2.
    pub is_http2: bool,
    /// When it reached the server, which is a round trip after the client sent it.
    pub arrived: Instant,
    /// The bytes of the body, as compressed, that have been handed to the connection so far.
    pub body_bytes: u64,
}

#[derive(Default)]
pub(super) struct Log(Mutex<Vec<Served>>);

/// A request whose body is still being sent.
pub(super) struct Entry(Arc<Log>, usize);

impl Log {
    pub fn add(self: &Arc<Self>, request: &Parts, status: StatusCode, arrived: Instant) -> Entry {
        let mut all = self.all();
        all.push(Served {
            path: percent_decode_str(request.uri.path()).decode_utf8_lossy().into_owned(),
            status: status.as_u16(),
            is_http2: request.version == Version::HTTP_2,
            arrived,
            body_bytes: 0,
        });
        Entry(self.clone(), all.len() - 1)
    }

    pub fn since(&self, seen: usize) -> Vec<Served> {
        self.all().get(seen..).unwrap_or_default().to_vec()
    }

    fn all(&self) -> MutexGuard<'_, Vec<Served>> {
        self.0.lock().expect("no panic under the lock")
    }
}

impl Entry {
    pub fn count(&self, bytes: usize) {
        self.0.all()[self.1].body_bytes += bytes as u64;
    }
}
