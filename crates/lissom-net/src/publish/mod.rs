//! Releases at one or more destinations: publishing, rolling back and pruning.
//!
//! A destination holds the live release as players fetch it, and a [history](crate::store::HISTORY)
//! with a record of each release and a copy of each file that is not named by its hash. A change
//! goes in this order, so that it can be killed at any point and run again:
//!
//! 1. The record, so that whatever follows is known to be ours.
//! 2. New content, under names that no player asks for yet.
//! 3. Files with fixed names, copied into place within the store, pages and manifests last.
//! 4. The head.
//!
//! ```no_run
//! use lissom_net::publish::{Output, Publisher};
//! use lissom_net::{Environment, store};
//!
//! let environment = Environment::of_process();
//! let output = Output::read("out".as_ref(), &(), &environment)?;
//! let publisher = Publisher::new(vec![store::open("s3://games/mine", &environment)?])?;
//! println!("Release {}", publisher.publish(&output)?.sequence);
//! # Ok::<(), lissom_net::Error>(())
//! ```

mod destination;
mod guard;
mod history;
mod output;
mod patches;
mod plan;
mod provenance;
mod prune;
mod record;
mod release;
mod rollback;
mod rollout;
mod scan;

use lissom_format::release::{Key, SigningKey};
use rayon::{ThreadPool, ThreadPoolBuilder};

use self::destination::Destination;
pub use self::history::{History, State};
pub use self::output::Output;
pub use self::prune::{Pruned, Retention};
pub use self::record::Record;
pub use self::rollout::{Change, Published};
pub use self::scan::{LeftOut, Selection};
use crate::error::{Error, Result, refuse};
use crate::store::Store;

/// Requests under way at once.
const TRANSFERS: usize = 16;

/// Keeps destinations in step.
pub struct Publisher {
    stores: Vec<Box<dyn Store>>,
    pool: ThreadPool,
    /// The game's name. A destination that has one takes no other game.
    pub name: Option<String>,
    /// What to say of the release in the history.
    pub note: Option<String>,
    /// Signs the head.
    pub signing_key: Option<SigningKey>,
    /// Encrypts a split's objects.
    pub key: Option<Key>,
    /// Whether to replace another game, or files that others wrote. Those are set aside first.
    pub take_over: bool,
    /// Whether to go on with other keys than those that installed games have.
    pub new_keys: bool,
    /// Whether to work everything out, and change nothing.
    pub preview: bool,
    /// Is told how the work goes.
    pub observer: Box<dyn Fn(Event) + Send + Sync>,
}

/// A step of the work.
#[derive(Clone, Copy, Debug)]
pub enum Event<'a> {
    /// Another writer has this destination.
    Waiting(&'a str),
    /// A stage with this name and this much work begins.
    Started(&'a str, u64),
    /// This much more of it is done.
    Advanced(u64),
}

impl Publisher {
    /// For these destinations, with no keys.
    pub fn new(mut stores: Vec<Box<dyn Store>>) -> Result<Self> {
        if stores.is_empty() {
            refuse!("Name a destination with --to, or as `to` under [publish] in lissom.toml.");
        }
        // Writers that lock in one order cannot wait for each other.
        stores.sort_by_key(ToString::to_string);
        stores.dedup_by_key(|store| store.to_string());

        Ok(Self {
            stores,
            pool: threads(TRANSFERS)?,
            name: None,
            note: None,
            signing_key: None,
            key: None,
            take_over: false,
            new_keys: false,
            preview: false,
            observer: Box::new(|_| ()),
        })
    }

    /// Makes an output the live release everywhere, unless it is that already.
    pub fn publish(&self, output: &Output) -> Result<Published> {
        self.stores.iter().try_for_each(|store| output.check_apart(&store.to_string()))?;
        let release = output.release(self.key.as_ref())?;
        self.pool.install(|| self.roll_out(release, &self.destinations()?))
    }

    /// Publishes an earlier release again under a new number: this one, or else the one before
    /// the live one. Rolling back twice goes two steps back.
    pub fn roll_back(&self, sequence: Option<u64>) -> Result<Published> {
        self.expect_releases()?;
        self.pool.install(|| {
            let destinations = self.destinations()?;
            self.roll_out(rollback::choose(&destinations, sequence)?, &destinations)
        })
    }

    /// Deletes what only retired releases name.
    pub fn prune(&self, retention: Retention) -> Result<Vec<Pruned>> {
        self.expect_releases()?;
        self.pool.install(|| prune::run(&self.destinations()?, retention, self.preview))
    }

    /// What each destination has had.
    pub fn histories(&self) -> Result<Vec<History>> {
        self.pool.install(|| self.stores.iter().map(|store| History::read(&**store)).collect())
    }

    /// Locking would create a destination whose name was mistyped.
    fn expect_releases(&self) -> Result<()> {
        for store in &self.stores {
            if store.list(record::FOLDER)?.is_empty() {
                refuse!("{store} has no releases. Check its name, or publish there first.");
            }
        }
        Ok(())
    }

    fn destinations(&self) -> Result<Vec<Destination<'_>>> {
        let stores = self.stores.iter().map(|store| {
            let waiting = || (self.observer)(Event::Waiting(&store.to_string()));
            let lock = (!self.preview).then(|| store.lock(&waiting)).transpose()?;
            Destination::survey(&**store, lock)
        });
        stores.collect()
    }
}

/// So many threads, or for 0 one for each core. Rayon's own pool panics if it cannot start.
fn threads(count: usize) -> Result<ThreadPool> {
    ThreadPoolBuilder::new().num_threads(count).build().map_err(|cause| {
        Error::Refused(format!("cannot start threads: {cause}. Allow the command more memory."))
    })
}
