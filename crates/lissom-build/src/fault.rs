//! What can be wrong with one file, without stopping a build.

use std::fmt::Display;

use serde::{Deserialize, Serialize};

/// Why a file could not be processed. The text completes a sentence that starts with its name.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
pub enum Fault {
    /// The bytes break their own format.
    #[error("is damaged ({0}). Export it again from its source.")]
    Damaged(String),
    /// The file is valid, but uses something that Lissom does not handle.
    #[error("uses {0}, which Lissom does not handle. Export it without, or give it `skip = true`.")]
    Unsupported(String),
    /// The file's header announces more than a stated limit.
    #[error("is too large: {0}. Split it, or give it `skip = true`.")]
    TooLarge(String),
    /// A person has made these mistakes in it. Each is a sentence that says where.
    #[error("has mistakes:\n  {}", .0.join("\n  "))]
    Mistakes(Vec<String>),
    /// The file needs another, which is given.
    #[error("needs {0}, which is not among the game's files. Add it, or give it `skip = true`.")]
    Missing(String),
    /// Only in a shard, which writes no output.
    #[error("is left to another shard.")]
    OtherShard,
}

impl Fault {
    /// Wraps a decoder's complaint.
    pub(crate) fn damaged(cause: impl Display) -> Self {
        Self::Damaged(cause.to_string().trim_end_matches('.').to_owned())
    }
}
