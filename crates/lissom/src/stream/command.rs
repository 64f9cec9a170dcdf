//! What the loader asks of its host.

use std::ops::Range;
use std::sync::Arc;

use super::Error;
use super::slot::SlotId;

/// A file's content, which the game and the store may hold at once.
pub type Bytes = Arc<Vec<u8>>;

/// Something for the host to do or to pass on.
///
/// The store is a flat set of named files. A name is `head`, or a hash with letters, digits and
/// dots after it, whatever a release says. Reads, writes and removals must take effect in the
/// order of their commands.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Command {
    /// Make a GET request that no local cache answers. Report with [`status`](super::Loader::status),
    /// [`body`](super::Loader::body) and [`ended`](super::Loader::ended).
    Fetch {
        /// What to report it as.
        transfer: TransferId,
        /// The address.
        url: String,
        /// The bytes to ask for in a `Range` header, if not all.
        range: Option<Range<u64>>,
    },
    /// Drop a request. Nothing more need be reported of it.
    Cancel(TransferId),
    /// Read a file of the first package. Report with [`read`](super::Loader::read).
    ReadPackage {
        /// What to report it as.
        task: Task,
        /// Its path from the package's folder.
        path: String,
    },
    /// Read a file of the store. Report with [`read`](super::Loader::read).
    Read {
        /// What to report it as.
        task: Task,
        /// Its name.
        name: String,
    },
    /// Write a file of the store, whole or not at all. Report with [`wrote`](super::Loader::wrote).
    Write {
        /// What to report it as.
        task: Task,
        /// Its name.
        name: String,
        /// Its content.
        bytes: Bytes,
    },
    /// Remove a file of the store, if it is there.
    Remove(String),
    /// Find the store's names. Report with [`listed`](super::Loader::listed).
    List,
    /// A release has been chosen and files may be asked for, or there is none to be had.
    Opened(Result<(), Error>),
    /// The answer to [`want`](super::Loader::want). The bytes have been checked against their hash.
    Deliver(Ticket, Result<Bytes, Error>),
}

/// The value of the `Range` header that asks for some bytes.
pub fn range_header(range: &Range<u64>) -> String {
    format!("bytes={}-{}", range.start, range.end.saturating_sub(1))
}

/// Stands for a file that a game has asked for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Ticket(pub u32);

/// Stands for a request.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct TransferId(pub u32);

/// Stands for a read or a write. It says what that is for, so the loader keeps no list of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Task(pub u32);

/// What a task reads or writes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Subject {
    Head,
    Stored,
    Packaged,
    Part,
}

impl Task {
    pub(super) fn new(subject: Subject, slot: SlotId) -> Self {
        Self((slot as u32) << 2 | subject as u32)
    }

    pub(super) fn parts(self) -> (Subject, SlotId) {
        let subjects = [Subject::Head, Subject::Stored, Subject::Packaged, Subject::Part];
        (subjects[self.0 as usize & 3], self.0 as usize >> 2)
    }
}
