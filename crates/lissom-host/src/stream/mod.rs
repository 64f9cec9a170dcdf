//! The loader for native games: HTTP, a store on the disk, and threads of its own.

mod assets;
mod driver;
mod http;
mod store;

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::mpsc::{Receiver, TryRecvError, channel};

use lissom::stream::Loader;
pub use lissom::stream::{About, Bytes, Limits, Options, Playing, Progress, Share, Update};

pub use self::assets::StreamedAssets;
use self::driver::Driver;
use crate::Error;
use crate::disk::blame;

const PROFILE: &str = "{profile}";

/// Reads a file of the first package, by its path there. On Android that is through the APK.
pub type Package = Box<dyn Fn(&str) -> std::io::Result<Vec<u8>> + Send>;

/// A first package that was installed as a folder.
pub fn package_folder(folder: impl Into<PathBuf>) -> Package {
    let folder = folder.into();
    Box::new(move |path| std::fs::read(folder.join(path)))
}

/// A game's files, from its package, its store or its CDN. Downloads stop when the last clone goes.
#[derive(Clone)]
pub struct Stream(Arc<Driver>);

/// An answer that is on its way.
#[must_use]
pub struct Pending<T> {
    path: String,
    answer: Receiver<Result<T, lissom::stream::Error>>,
}

impl<T> Pending<T> {
    /// Blocks until it comes.
    pub fn wait(self) -> Result<T, Error> {
        let answer = self.answer.recv().unwrap_or(Err(lissom::stream::Error::NotOpen));
        answer.map_err(blame(Path::new(&self.path)))
    }

    /// Takes it if it has come. Stop asking once it has.
    pub fn poll(&self) -> Option<Result<T, Error>> {
        let answer = match self.answer.try_recv() {
            Err(TryRecvError::Empty) => return None,
            answer => answer.unwrap_or(Err(lissom::stream::Error::NotOpen)),
        };
        Some(answer.map_err(blame(Path::new(&self.path))))
    }
}

impl Stream {
    /// Starts to open a release, and returns at once. `store` is a folder for this stream alone.
    pub fn start(
        options: Options,
        store: impl Into<PathBuf>,
        package: Option<Package>,
    ) -> Result<Self, Error> {
        if options.cdn.iter().any(|address| address.contains(PROFILE)) {
            let rule = "An address has {profile} in it. Start the stream with `start_for_tier`.";
            return Err(lissom::Error::Invalid(rule).into());
        }
        let (store, options) =
            (store.into(), Options { has_package: package.is_some(), ..options });
        let driver = Driver::start(options, store.clone(), package);
        Ok(Self(Arc::new(driver.map_err(blame(&store))?)))
    }

    /// The same for a device tier, whose asset profile stands for `{profile}` in each address.
    ///
    /// Each profile is a line of releases of its own, so its store is a folder inside `store`.
    pub fn start_for_tier(
        tier: &lissom::tier::Settings,
        mut options: Options,
        store: impl Into<PathBuf>,
        package: Option<Package>,
    ) -> Result<Self, Error> {
        let profile = &tier.asset_profile;
        options.cdn.iter_mut().for_each(|address| *address = address.replace(PROFILE, profile));
        Self::start(options, store.into().join(profile), package)
    }

    /// Answers once a release has been chosen, after any required update. Files can then be had.
    pub fn opened(&self) -> Pending<()> {
        let (reply, answer) = channel();
        self.0.lock().on_opened(reply);
        Pending { path: self.0.name.clone(), answer }
    }

    /// Asks for a file that the game needs now, by its logical path. The release need not be open yet.
    pub fn want(&self, path: &str) -> Pending<Bytes> {
        self.want_all([path]).remove(0)
    }

    /// Asks for several at once, so that those which lie together travel together.
    pub fn want_all<'a>(&self, paths: impl IntoIterator<Item = &'a str>) -> Vec<Pending<Bytes>> {
        self.0
            .change(|state| paths.into_iter().map(|path| state.want(path, [path], None)).collect())
    }

    /// Has files fetched ahead of the trace's, but behind what is needed now.
    pub fn prefetch<'a>(&self, paths: impl IntoIterator<Item = &'a str>) -> Result<(), Error> {
        let mut paths = paths.into_iter();
        self.0.change(|state| {
            paths.try_for_each(|path| state.loader.prefetch(path).map_err(blame(Path::new(path))))
        })
    }

    /// Changes the limits on downloading.
    pub fn set_limits(&self, limits: Limits) {
        self.0.change(|state| state.loader.set_limits(limits));
    }

    /// The limits on downloading.
    pub fn limits(&self) -> Limits {
        self.look(Loader::limits)
    }

    /// Describes a file, if the release has it.
    pub fn about(&self, path: &str) -> Option<About> {
        self.look(|loader| loader.about(path).ok())
    }

    /// How far downloads have got.
    pub fn progress(&self) -> Progress {
        self.look(Loader::progress)
    }

    /// The release that files are given from, once one is open.
    pub fn playing(&self) -> Option<Playing> {
        self.look(Loader::playing)
    }

    /// How it stands to the live release.
    pub fn update(&self) -> Update {
        self.look(Loader::update)
    }

    /// What has been used so far, as a trace's text, if [`Options::record`] is set.
    pub fn trace(&self) -> Option<String> {
        self.look(|loader| loader.trace().map(String::from))
    }

    /// Answers once all that the limits and the quota allow is stored. Offline, that may be never.
    pub fn idle(&self) -> Pending<()> {
        let (reply, answer) = channel();
        self.0.change(|state| state.on_idle(reply));
        Pending { path: self.0.name.clone(), answer }
    }

    fn look<T>(&self, at: impl FnOnce(&Loader) -> T) -> T {
        at(&self.0.lock().loader)
    }
}
