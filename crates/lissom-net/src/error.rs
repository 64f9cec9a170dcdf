//! What can stop serving or publishing.

/// Why something stopped. Each message names the place, the fault and the way out.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The file system refused.
    #[error(transparent)]
    Io(#[from] lissom_disk::Error),
    /// A bucket refused, or could not be reached. The message holds no secret.
    #[error("{0}")]
    Bucket(String),
    /// What was asked for is malformed, or would lose something.
    #[error("{0}")]
    Refused(String),
}

/// The result of anything that can stop serving or publishing.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Returns [`Error::Refused`] with a formatted message.
macro_rules! refuse {
    ($($message:tt)*) => {
        return Err($crate::Error::Refused(format!($($message)*)))
    };
}
pub(crate) use refuse;
