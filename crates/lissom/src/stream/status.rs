//! What the loader tells a game.

use lissom_format::release;

use super::slot::Tally;
use super::{Format, Hash, Loader};

/// Why a file or a release could not be had. A host adds the path.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The release has no such path.
    #[error("The release has no such file. Check its path from the game's folder.")]
    Missing,
    /// A file was asked for before a release was opened.
    #[error("No release is open. Wait for one to open first.")]
    NotOpen,
    /// It is not on the device, and its fallback is.
    #[error("It has not been downloaded yet.")]
    NotYet,
    /// It is not on the device, and no CDN was given.
    #[error("It is not on the device, and there is no CDN to fetch it from. Set `cdn`.")]
    NoSource,
    /// The connection failed, or fell silent.
    #[error("The server could not be reached. Check the connection.")]
    Offline,
    /// The server refused.
    #[error("The server answered {0}. Check that the release is published there.")]
    Status(u16),
    /// The answer was not what the release says.
    #[error("The answer was damaged, or was another page. The network may want a sign-in.")]
    WrongBytes,
    /// The release is encrypted with a key that the game does not have.
    #[error("The release is encrypted with another key. Give the game that key.")]
    WrongKey,
    /// An update could not be stored.
    #[error("There is no room to store the update. Free some space, or raise the quota.")]
    NoRoom,
    /// The release was refused.
    #[error(transparent)]
    Release(#[from] release::Error),
}

/// The release that files are given from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Playing {
    /// Its number, or 0 for a package's or a build's that has not been seen published.
    pub sequence: u64,
    /// What identifies it, here and in the build's report.
    pub id: Hash,
}

/// How the release that is played stands to the live one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Update {
    /// The live release is not known yet.
    #[default]
    Checking,
    /// They are the same.
    Current,
    /// The live one is older, or was not published after the installed package's.
    Ahead,
    /// The live one is newer, and what it requires is on its way.
    Downloading,
    /// The live one is ready, and the next launch will open it.
    NextLaunch,
    /// The live one could not be had. It is tried again unless it was refused.
    Failed(Error),
}

/// How much of some files is on the device. Bytes are counted as they are downloaded.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Share {
    /// What is there.
    pub done_bytes: u64,
    /// All that this device wants.
    pub total_bytes: u64,
}

/// How far downloads have got.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Progress {
    /// The first package's files. While an update is awaited, they are its.
    pub required: Share,
    /// The rest of the trace.
    pub priority: Share,
    /// Everything else.
    pub background: Share,
    /// What has come over the network since launch.
    pub downloaded_bytes: u64,
    /// What counts against the quota.
    pub stored_bytes: u64,
    /// Whether the last download failed.
    pub offline: bool,
    /// Whether nothing is being read, written or fetched, and nothing is about to be.
    pub idle: bool,
}

/// One file of a release.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct About {
    /// Its length.
    pub bytes: u32,
    /// The extension that suits its content.
    pub format: Format,
    /// Whether it is known to be on the device.
    pub is_at_hand: bool,
    /// Where it lies as a plain file, for what takes a path and not bytes.
    pub place: Option<Place>,
}

/// Where a file lies on the device.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Place {
    /// At this path in the first package.
    Package(String),
    /// Under this name in the store.
    Store(String),
}

impl Loader {
    /// The release that files are given from, once one is open.
    pub fn playing(&self) -> Option<Playing> {
        let head = &self.current.as_ref().filter(|_| self.start.opened_ms.is_some())?.head;
        Some(Playing { sequence: head.sequence, id: head.index.content.hash })
    }

    /// How it stands to the live release.
    pub fn update(&self) -> Update {
        self.start.update
    }

    /// Describes a file.
    pub fn about(&self, path: &str) -> Result<About, Error> {
        let slot = &self.catalog.slots[self.find(path)?];
        let place = match slot.package.as_deref() {
            Some((path, content)) if content.deflated_bytes.is_none() => {
                Some(Place::Package(path.clone()))
            }
            _ => (slot.is_stored && !slot.is_writing).then(|| Place::Store(slot.name())),
        };
        let (bytes, format) = (slot.content.bytes, slot.format);
        Ok(About { bytes, format, is_at_hand: slot.is_at_hand(), place })
    }

    /// How far downloads had got when a command was last asked for.
    pub fn progress(&self) -> Progress {
        let awaited = self.next.as_ref().filter(|_| self.start.opened_ms.is_none());
        let tallies = awaited.or(self.current.as_ref()).map(|release| release.tallies);
        let share = |Tally { done_bytes, total_bytes, .. }| Share { done_bytes, total_bytes };
        let [required, priority, background] = tallies.unwrap_or_default().map(share);
        Progress {
            required,
            priority,
            background,
            downloaded_bytes: self.link.received_bytes,
            stored_bytes: self.store.used_bytes,
            offline: self.link.is_failing(),
            idle: self.is_idle(),
        }
    }

    /// Whether nothing is being read, written or fetched, and nothing is about to be.
    pub fn is_idle(&self) -> bool {
        self.commands.is_empty()
            && self.wake_ms().is_none()
            && self.store.is_listed
            && self.store.tasks == 0
    }
}
