//! The loader: decides what to download, keep and hand over, and does none of it itself.
//!
//! A host sets the time, carries out each [`Command`], and reports what came of it. `lissom-host`
//! has one for native games, and the npm package has those for browsers and mini-games.
//!
//! ```
//! use lissom::stream::{Command, Loader, Options};
//!
//! let mut loader = Loader::new(Options { cdn: vec!["https://cdn.example/".into()], ..Options::default() });
//! loader.set_time(0);
//! while let Some(command) = loader.next_command() {
//!     match command {
//!         Command::Read { task, .. } => loader.read(task, None),
//!         Command::Fetch { transfer, url, .. } => println!("{transfer:?} is to fetch {url}"),
//!         _ => {}
//!     }
//! }
//! ```

mod catalog;
mod choose;
mod command;
mod evict;
mod lane;
mod link;
mod obtain;
mod options;
mod paths;
mod plan;
mod player;
mod release;
mod request;
mod slot;
mod status;
mod store;
mod transfer;
mod update;

use std::collections::VecDeque;

pub use lissom_format::release::{Format, Hash, Key, PublicKey};
use lissom_format::trace;

use self::catalog::Catalog;
pub use self::command::{Bytes, Command, Task, Ticket, TransferId, range_header};
use self::link::Link;
use self::obtain::Waiter;
pub use self::options::{Limits, Options};
use self::plan::Queues;
use self::release::Release;
use self::slot::SlotId;
pub use self::status::{About, Error, Place, Playing, Progress, Share, Update};
pub use self::store::HEAD_NAME;
use self::store::Store;
use self::transfer::Transfer;
use self::update::Start;

/// The time of something that is not due.
const NEVER: u64 = u64::MAX;

/// One game's downloads, from launch to exit.
pub struct Loader {
    options: Options,
    now_ms: u64,
    wake_ms: u64,
    commands: VecDeque<Command>,
    catalog: Catalog,
    /// The release that files are given from. It does not change once the loader has opened.
    current: Option<Release>,
    /// The live release, while it is newer.
    next: Option<Release>,
    start: Start,
    store: Store,
    link: Link,
    queues: Queues,
    transfers: Vec<Transfer>,
    /// The last ticket or transfer.
    serial: u32,
    recording: Option<String>,
}

impl Loader {
    /// Starts to open a release. [`Command::Opened`] says when one has been chosen.
    pub fn new(mut options: Options) -> Self {
        for folder in options.cdn.iter_mut().filter(|url| !url.is_empty() && !url.ends_with('/')) {
            folder.push('/');
        }
        let mut loader = Self {
            now_ms: 0,
            wake_ms: NEVER,
            commands: VecDeque::new(),
            catalog: Catalog::default(),
            current: None,
            next: None,
            start: Start::default(),
            store: Store::new(options.quota_bytes),
            link: Link::new(&options),
            queues: Queues::default(),
            transfers: Vec::new(),
            serial: 0,
            recording: options.record.then(|| trace::HEADING.into()),
            options,
        };
        loader.begin();
        loader
    }

    /// Sets the milliseconds since [`Loader::new`]. Call it before reporting anything.
    pub fn set_time(&mut self, now_ms: u64) {
        self.now_ms = self.now_ms.max(now_ms);
    }

    /// The next thing to do. Take them all after each call that asks or reports anything, or after
    /// a batch of such calls, which lets files that lie together travel together.
    pub fn next_command(&mut self) -> Option<Command> {
        while self.commands.is_empty() {
            self.wake_ms = NEVER;
            self.end_silent_transfers();
            self.advance_update();
            self.tend_store();
            self.request_needed();
            self.request_ahead();
            // Starting on a patch makes a new need.
            if !self.queues.has_new_need {
                break;
            }
        }
        self.retally();
        self.commands.pop_front()
    }

    /// When to ask for commands again if nothing happens before, once they have run out.
    pub fn wake_ms(&self) -> Option<u64> {
        (self.wake_ms != NEVER).then_some(self.wake_ms)
    }

    /// Asks for a file that the game needs now. [`Command::Deliver`] answers.
    ///
    /// The path is a logical one, or the manifest's `files/HASH.EXT`.
    pub fn want(&mut self, path: &str) -> Result<Ticket, Error> {
        self.want_for(path, [path], None)
    }

    /// The same, for a file that a trace should know by other names: an atlas page by its sprites'.
    ///
    /// If the device has `fallback` and not the file, the answer is an error and comes at once. So
    /// a first launch draws from the package, and later ones from ASTC that has been fetched since.
    pub fn want_for<'a>(
        &mut self,
        path: &str,
        names: impl IntoIterator<Item = &'a str>,
        fallback: Option<&str>,
    ) -> Result<Ticket, Error> {
        let slot = self.find(path)?;
        if !std::mem::replace(&mut self.catalog.slots[slot].is_used, true) {
            self.follow_player(slot);
            if let Some(text) = &mut self.recording {
                let at_ms = (self.now_ms - self.start.opened_ms.unwrap_or(0)) as u32;
                names.into_iter().for_each(|name| trace::write_line(text, name, Some(at_ms)));
            }
        }
        let ticket = Ticket(self.next_serial());
        let fallback = fallback.and_then(|path| self.find(path).ok());
        let is_local = fallback.is_some_and(|other| self.catalog.slots[other].is_at_hand());
        self.obtain(slot, if is_local { Waiter::Local(ticket) } else { Waiter::Game(ticket) });
        Ok(ticket)
    }

    /// Has a file fetched ahead of the trace's, but behind what is needed now.
    pub fn prefetch(&mut self, path: &str) -> Result<(), Error> {
        let slot = self.find(path)?;
        self.hint(slot);
        Ok(())
    }

    /// The limits on downloading.
    pub fn limits(&self) -> Limits {
        self.options.limits
    }

    /// Changes the limits. What they forbid stops at once, and keeps the bytes that it has.
    pub fn set_limits(&mut self, limits: Limits) {
        let before = std::mem::replace(&mut self.options.limits, limits);
        if limits != before {
            self.link.forget_pace();
            self.queues.look_again();
        }
        if limits.is_stricter_than(&before) {
            self.cancel_ahead(0);
        }
    }

    /// What has been used so far, as a trace's text, if [`Options::record`] is set.
    pub fn trace(&self) -> Option<&str> {
        self.recording.as_deref()
    }

    fn find(&self, path: &str) -> Result<SlotId, Error> {
        let release = self.current.as_ref().filter(|_| self.start.opened_ms.is_some());
        release.ok_or(Error::NotOpen)?.find(path, &self.catalog).ok_or(Error::Missing)
    }

    /// Brings the tallies up to date.
    fn retally(&mut self) {
        while let Some((id, old, new)) = self.catalog.slots.recount() {
            self.catalog.tally.replace(old, new);
            for release in self.current.iter_mut().chain(&mut self.next) {
                release.retally(id, old, new);
            }
        }
    }

    fn next_serial(&mut self) -> u32 {
        self.serial = self.serial.wrapping_add(1);
        self.serial
    }

    /// Whether a time has come. If not, the host is asked to come back then.
    fn is_due(&mut self, at_ms: u64) -> bool {
        if at_ms > self.now_ms {
            self.wake_ms = self.wake_ms.min(at_ms);
        }
        at_ms <= self.now_ms
    }
}
