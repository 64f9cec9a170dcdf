//! Messages that name the file, the fault and the way out.

use std::fmt::Display;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

const MAX_LISTED: usize = 20;

/// The file system refused.
#[derive(Debug, thiserror::Error)]
#[error("cannot {action} {}: {cause}.{}", path.display(), advice(cause))]
pub struct Error {
    /// What was being done, such as "read".
    pub action: &'static str,
    /// The file or folder.
    pub path: PathBuf,
    /// The system's answer.
    pub cause: io::Error,
}

fn advice(cause: &io::Error) -> &'static str {
    match cause.kind() {
        ErrorKind::StorageFull | ErrorKind::QuotaExceeded | ErrorKind::FileTooLarge => {
            " Free some space, and run the command again."
        }
        ErrorKind::PermissionDenied | ErrorKind::ReadOnlyFilesystem => {
            " Check its permissions, or choose another place."
        }
        ErrorKind::NotFound => " Check the path.",
        _ => "",
    }
}

/// For the results of I/O.
pub trait At<T> {
    /// Adds the action and the path to an error.
    fn at(self, action: &'static str, path: &Path) -> Result<T, Error>;
}

impl<T, E: Into<io::Error>> At<T> for Result<T, E> {
    fn at(self, action: &'static str, path: &Path) -> Result<T, Error> {
        self.map_err(|cause| Error { action, path: path.to_owned(), cause: cause.into() })
    }
}

/// Items on indented lines of their own, the first twenty at most.
pub fn list(items: impl IntoIterator<Item: Display>) -> String {
    let mut items = items.into_iter();
    let lines: String = items.by_ref().take(MAX_LISTED).map(|item| format!("\n  {item}")).collect();
    match items.count() {
        0 => lines,
        more => format!("{lines}\n  and {more} more"),
    }
}

#[test]
fn a_long_list_counts_what_it_leaves_out() {
    assert_eq!(list(["a.png", "b.png"]), "\n  a.png\n  b.png");
    assert!(list(1..=20).ends_with("\n  20"));
    assert!(list(1..=21).ends_with("\n  20\n  and 1 more"));
}
