//! What can stop serving or publishing.

use std::io;
use std::path::{Path, PathBuf};

/// Why something stopped. Each message names the place, the fault and the way out.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The file system refused.
    #[error("cannot {action} {}: {cause}.{}", path.display(), advice(cause))]
    Io {
        /// What was being done, such as "read".
        action: &'static str,
        /// The file or folder.
        path: PathBuf,
        /// The system's answer.
        cause: io::Error,
    },
    /// A bucket refused, or could not be reached. The message holds no secret.
    #[error("{0}")]
    Bucket(String),
    /// What was asked for is malformed, or would lose something.
    #[error("{0}")]
    Refused(String),
}

/// The result of anything that can stop serving or publishing.
pub type Result<T, E = Error> = std::result::Result<T, E>;

fn advice(cause: &io::Error) -> &'static str {
    use io::ErrorKind::*;
    match cause.kind() {
        StorageFull | QuotaExceeded | FileTooLarge => {
            " Free some space, and run the command again."
        }
        PermissionDenied | ReadOnlyFilesystem => " Check its permissions, or choose another place.",
        NotFound => " Check the path.",
        _ => "",
    }
}

/// Returns [`Error::Refused`] with a formatted message.
macro_rules! refuse {
    ($($message:tt)*) => {
        return Err($crate::Error::Refused(format!($($message)*)))
    };
}
pub(crate) use refuse;

/// Adds the action and the path to an I/O error.
pub(crate) trait At<T> {
    fn at(self, action: &'static str, path: &Path) -> Result<T>;
}

impl<T, E: Into<io::Error>> At<T> for Result<T, E> {
    fn at(self, action: &'static str, path: &Path) -> Result<T> {
        self.map_err(|cause| Error::Io { action, path: path.to_owned(), cause: cause.into() })
    }
}

/// Items on indented lines of their own, the first ten at most.
pub(crate) fn list(items: &[impl std::fmt::Display]) -> String {
    let more = (items.len() > 10).then(|| format!("\n  and {} more", items.len() - 10));
    items.iter().take(10).map(|item| format!("\n  {item}")).chain(more).collect()
}
