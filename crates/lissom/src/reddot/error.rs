//! What can go wrong with red dots.

use lissom_format::compiled;
use lissom_format::reddot::{Flaw, MarksError};

/// A call that was refused, or a fault that an update met.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The table is no hierarchy.
    #[error("Red dots, row {row}: {flaw}")]
    Table {
        /// The first row at fault, from 1.
        row: u32,
        /// What is wrong with it.
        flaw: Flaw,
    },
    /// A compiled table could not be read.
    #[error(transparent)]
    Compiled(#[from] compiled::Error),
    /// Stored marks could not be read.
    #[error(transparent)]
    Marks(#[from] MarksError),
    /// A leaf, given by its id and name, is due and has no check.
    #[error("The red dot {0} has no check. Bind one.")]
    NoCheck(String),
    /// A dot does not suit the call. The second part says why.
    #[error("The red dot {0} {1}")]
    Dot(String, &'static str),
    /// A setting or an argument breaks the rule that is given.
    #[error("{0}")]
    Invalid(&'static str),
}

impl Error {
    pub(super) fn dot(address: &str, reason: &'static str) -> Self {
        Self::Dot(super::Dot(address.into()).to_string(), reason)
    }
}
