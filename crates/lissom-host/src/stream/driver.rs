//! Carries out the loader's commands: requests on one thread, and the disk's work on another.

use std::collections::HashMap;
use std::io;
use std::path::PathBuf;
use std::sync::mpsc::{Sender, channel};
use std::sync::{Arc, Mutex, MutexGuard};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use lissom::stream::{Bytes, Command, Error, Loader, Options, Ticket};
use lissom_format::release::FOLDER;
use tokio::sync::Notify;

use super::http::Requests;
use super::{Package, Pending, store};

type Reply<T> = Sender<Result<T, Error>>;

pub(super) struct State {
    pub loader: Loader,
    started: Instant,
    opened: Option<Result<(), Error>>,
    waiting_to_open: Vec<Reply<()>>,
    waiting_for_rest: Vec<Reply<()>>,
    /// Files that were asked for before a release was open.
    early: Vec<(String, Reply<Bytes>)>,
    replies: HashMap<Ticket, Reply<Bytes>>,
    is_closed: bool,
}

impl State {
    pub fn on_opened(&mut self, reply: Reply<()>) {
        match self.opened {
            Some(result) => _ = reply.send(result),
            None => self.waiting_to_open.push(reply),
        }
    }

    pub fn on_idle(&mut self, reply: Reply<()>) {
        self.waiting_for_rest.push(reply);
    }

    pub fn want<'a>(
        &mut self,
        path: &str,
        names: impl IntoIterator<Item = &'a str>,
        fallback: Option<&str>,
    ) -> Pending<Bytes> {
        let (reply, answer) = channel();
        match self.opened {
            None => self.early.push((path.to_owned(), reply)),
            Some(opened) => {
                let ticket = opened.and_then(|()| self.loader.want_for(path, names, fallback));
                self.answer_with(ticket, reply);
            }
        }
        Pending { path: path.to_owned(), answer }
    }

    fn open(&mut self, result: Result<(), Error>) {
        self.opened = Some(result);
        self.waiting_to_open.drain(..).for_each(|reply| _ = reply.send(result));
        for (path, reply) in std::mem::take(&mut self.early) {
            let ticket = result.and_then(|()| self.loader.want(&path));
            self.answer_with(ticket, reply);
        }
    }

    fn answer_with(&mut self, ticket: Result<Ticket, Error>, reply: Reply<Bytes>) {
        match ticket {
            Ok(ticket) => drop(self.replies.insert(ticket, reply)),
            Err(error) => drop(reply.send(Err(error))),
        }
    }
}

/// What the game's threads and the driver's have in common.
pub(super) struct Shared {
    state: Mutex<State>,
    changed: Notify,
}

impl Shared {
    pub fn lock(&self) -> MutexGuard<'_, State> {
        let mut state = self.state.lock().expect("no panic under the lock");
        let now_ms = state.started.elapsed().as_millis() as u64;
        state.loader.set_time(now_ms);
        state
    }

    /// Tells the loader something, and has the commands that follow carried out.
    pub fn change<T>(&self, change: impl FnOnce(&mut State) -> T) -> T {
        let result = change(&mut self.lock());
        self.changed.notify_one();
        result
    }
}

pub(super) struct Driver {
    /// What errors call the release.
    pub name: String,
    shared: Arc<Shared>,
    threads: Vec<JoinHandle<()>>,
}

impl std::ops::Deref for Driver {
    type Target = Shared;

    fn deref(&self) -> &Shared {
        &self.shared
    }
}

impl Driver {
    pub fn start(options: Options, folder: PathBuf, package: Option<Package>) -> io::Result<Self> {
        let place =
            options.cdn.first().map(|cdn| format!(" in {}/{FOLDER}", cdn.trim_end_matches('/')));
        let name = format!("The release{}", place.unwrap_or_default());
        let state = Mutex::new(State {
            loader: Loader::new(options),
            started: Instant::now(),
            opened: None,
            waiting_to_open: Vec::new(),
            waiting_for_rest: Vec::new(),
            early: Vec::new(),
            replies: HashMap::new(),
            is_closed: false,
        });
        let shared = Arc::new(Shared { state, changed: Notify::new() });
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        let (disk, chores) = channel();
        let [for_disk, for_network] = [shared.clone(), shared.clone()];
        let named = |name: &str| thread::Builder::new().name(name.into());
        let threads = vec![
            named("lissom-store")
                .spawn(move || store::serve(&folder, package, chores, &for_disk))?,
            named("lissom-stream").spawn(move || {
                runtime.block_on(drive(for_network, disk));
                // A name that is being looked up must not hold up the game's exit.
                runtime.shutdown_background();
            })?,
        ];
        Ok(Self { name, shared, threads })
    }
}

/// Waits for what has arrived to be written.
impl Drop for Driver {
    fn drop(&mut self) {
        self.change(|state| state.is_closed = true);
        self.threads.drain(..).for_each(|thread| drop(thread.join()));
    }
}

async fn drive(shared: Arc<Shared>, disk: Sender<Command>) {
    let mut requests = Requests::new(shared.clone());
    loop {
        let wake = {
            let state = &mut *shared.lock();
            while let Some(command) = state.loader.next_command() {
                match command {
                    Command::Fetch { transfer, url, range } => requests.start(transfer, url, range),
                    Command::Cancel(transfer) => requests.cancel(transfer),
                    Command::Opened(result) => state.open(result),
                    Command::Deliver(ticket, result) => {
                        drop(state.replies.remove(&ticket).map(|reply| reply.send(result)));
                    }
                    chore => drop(disk.send(chore)),
                }
            }
            if state.is_closed {
                return;
            }
            if state.loader.is_idle() {
                state.waiting_for_rest.drain(..).for_each(|reply| _ = reply.send(Ok(())));
            }
            state.loader.wake_ms().map(|ms| state.started + Duration::from_millis(ms))
        };
        match wake {
            Some(wake) => {
                drop(tokio::time::timeout_at(wake.into(), shared.changed.notified()).await)
            }
            None => shared.changed.notified().await,
        }
    }
}
