//! What a split did, and what a player would wait for.

use lissom_format::release::Tier;
use serde::{Deserialize, Serialize};

/// The account of a split. Where devices differ, it is that of one with ASTC.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Delivery {
    /// The hash that identifies the release.
    pub release: String,
    /// The first package's size, with code and the index, as its host counts.
    pub first_package_bytes: u64,
    /// The most that it may be.
    pub limit_bytes: u64,
    /// How the host counts: `as downloaded`, `zipped` or `as stored`.
    pub counted: String,
    /// The number of packs, and of files that travel alone.
    pub objects: u64,
    /// The loader's files that the first package covers.
    pub required: TierTotals,
    /// The rest of the trace.
    pub priority: TierTotals,
    /// Everything else.
    pub background: TierTotals,
    /// The trace's files, in the order of first use.
    pub timeline: Vec<Use>,
    /// Stalls at the bandwidth asked for, and then at others. None if the trace has no times.
    pub forecasts: Vec<Forecast>,
    /// The trace's lines that name nothing in the game.
    pub missing: Vec<String>,
}

/// The files of one tier.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct TierTotals {
    /// How many there are, counting the same content once.
    pub files: u64,
    /// Their size as downloaded.
    pub bytes: u64,
}

/// The first use of a file.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Use {
    /// Its logical path.
    pub path: String,
    /// The time of play.
    pub at_ms: u32,
    /// Its size as downloaded.
    pub bytes: u64,
    /// `required` or `priority`.
    pub tier: Tier,
}

/// What the traced playthrough would wait for at one bandwidth.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Forecast {
    /// The bandwidth.
    pub bytes_per_second: u64,
    /// The sum of the stalls.
    pub stalled_ms: u64,
    /// Each stall.
    pub stalls: Vec<Stall>,
}

/// A wait in the middle of play.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Stall {
    /// The time of play, which stands still during stalls.
    pub at_ms: u32,
    /// Its length.
    pub ms: u64,
    /// The first file that is late.
    pub path: String,
}
