//! What a game tells the loader.

use super::{Key, PublicKey};

/// Where a game's releases are, and how to fetch them.
#[derive(Clone, Debug)]
pub struct Options {
    /// The address of the published folder, and then those of its mirrors.
    pub cdn: Vec<String>,
    /// Whether a first package was installed with the game.
    pub has_package: bool,
    /// Whether the GPU reads ASTC, which decides the textures that are fetched ahead.
    pub astc: bool,
    /// The most that the store may hold. 150 MB unless set, as WeChat allows a game 200 in all.
    pub quota_bytes: u64,
    /// The limits to start with.
    pub limits: Limits,
    /// How long to wait for an update that is not arriving, before the release at hand is opened.
    /// The update then carries on, for the next launch. With 0, no launch waits.
    pub update_wait_ms: u32,
    /// How long a download may be silent before it is tried again.
    pub silence_ms: u32,
    /// How often a file that is needed is tried, without getting any further, before it fails.
    pub attempts: u8,
    /// The key that a release must be signed with.
    pub public_key: Option<PublicKey>,
    /// The key that releases are encrypted with.
    pub key: Option<Key>,
    /// Whether to record a trace.
    pub record: bool,
    /// Whether the host reports a body only once it has all of it. Long files then come in slices.
    pub whole_bodies: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            cdn: Vec::new(),
            has_package: false,
            astc: false,
            quota_bytes: 150_000_000,
            limits: Limits::default(),
            update_wait_ms: 3000,
            silence_ms: 10_000,
            attempts: 6,
            public_key: None,
            key: None,
            record: false,
            whole_bodies: false,
        }
    }
}

/// Limits on downloading. Only `requests` ever holds back what the game needs now.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limits {
    /// The rate for all downloads together, which those ahead of need slow down to keep.
    pub bytes_per_second: Option<u32>,
    /// Whether nothing is fetched ahead of need.
    pub paused: bool,
    /// Whether files that no trace names are fetched ahead of need.
    pub background: bool,
    /// The most requests at once. Browsers make six over HTTP/1.1, and WeChat allows ten.
    pub requests: u8,
}

impl Default for Limits {
    fn default() -> Self {
        Self { bytes_per_second: None, paused: false, background: true, requests: 6 }
    }
}

impl Limits {
    pub(super) fn is_stopped(&self) -> bool {
        self.paused || self.bytes_per_second == Some(0)
    }

    pub(super) fn is_stricter_than(&self, other: &Self) -> bool {
        let rate = |limits: &Self| limits.bytes_per_second.unwrap_or(u32::MAX);
        self.paused && !other.paused
            || !self.background && other.background
            || rate(self) < rate(other)
    }
}
