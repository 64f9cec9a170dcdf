//! What can stop a build.

use std::path::PathBuf;

use lissom_disk::list;

/// Why a build stopped. Each message names the file, the fault and the way out.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The file system refused.
    #[error(transparent)]
    Io(#[from] lissom_disk::Error),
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
