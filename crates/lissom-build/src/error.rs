//! What can stop a build.

use std::io;
use std::path::{Path, PathBuf};

/// Why a build stopped. Each message names the file, the fault and the way out.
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
    /// The settings are malformed, or contradict each other or the game's files.
    #[error("{0}")]
    Settings(String),
    /// The folders overlap, or are not what they should be.
    #[error("{0}")]
    Folders(String),
    /// Going on would overwrite files that are not Lissom's to overwrite.
    #[error("Lissom did not write these files, or they were edited since, so it will not overwrite them:{}\nMove them away, or choose another folder. If a colleague built them, fetch the `.NAME.lissom` folder that lay beside them too.", list(.0.iter().map(|path| path.display())))]
    Foreign(Vec<PathBuf>),
    /// A source file changed while it was being built.
    #[error("{} changed during the build. Build again.", .0.display())]
    Changed(PathBuf),
    /// The download cannot be made to fit its budget.
    #[error("{0}")]
    Budget(String),
    /// A shard could not hand its work on.
    #[error("{0}")]
    Shard(String),
    /// There were warnings in a strict build.
    #[error("--strict turns these warnings into errors, so nothing was written:{}", list(.0.iter()))]
    Strict(Vec<String>),
}

/// The result of anything that can stop a build.
pub type Result<T, E = Error> = std::result::Result<T, E>;

fn advice(cause: &io::Error) -> &'static str {
    match cause.kind() {
        io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded | io::ErrorKind::FileTooLarge => {
            " Free some space and build again: finished work is kept."
        }
        io::ErrorKind::PermissionDenied | io::ErrorKind::ReadOnlyFilesystem => {
            " Check its permissions, or choose another place."
        }
        io::ErrorKind::NotFound => " Check the path.",
        _ => "",
    }
}

/// Items on indented lines of their own, the first twenty at most.
pub(crate) fn list(items: impl ExactSizeIterator<Item = impl std::fmt::Display>) -> String {
    let more = items.len().checked_sub(21).map(|more| format!("\n  and {} more", more + 1));
    items.take(20).map(|item| format!("\n  {item}")).chain(more).collect()
}

/// Adds the action and the path to an I/O error.
pub(crate) trait At<T> {
    fn at(self, action: &'static str, path: &Path) -> Result<T>;
}

impl<T, E: Into<io::Error>> At<T> for Result<T, E> {
    fn at(self, action: &'static str, path: &Path) -> Result<T> {
        self.map_err(|cause| Error::Io { action, path: path.to_owned(), cause: cause.into() })
    }
}
