//! Keeps links from leading out of a folder.

use std::path::{Path, PathBuf};

/// Follows the links in `path`, and returns the result if it lies in `root`, a canonical path.
pub(crate) fn within(root: &Path, path: &Path) -> Option<PathBuf> {
    let real = std::fs::canonicalize(path).ok()?;
    // On Windows, `dunce` leaves `\\?\` on a long path, which then does not start as a short root does.
    let same = real.ancestors().find(|above| dunce::simplified(above) == root)?;
    Some(root.join(real.strip_prefix(same).ok()?))
}
