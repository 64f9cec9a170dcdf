//! A host for the real loader in simulated time, whose network and disk can be made to fail.

use std::collections::{HashMap, VecDeque};
use std::ops::Range;
use std::sync::Arc;

use lissom::stream::{Bytes, Command, Error, Loader, Options, Ticket, TransferId};

use super::studio::Folder;
use super::wire::{Arrival, TICK_MS, Wire};

/// Longer than any wait of the loader's, or any download here.
const PATIENCE_MS: u64 = 6 * 3_600_000;

/// What outlasts a launch.
#[derive(Clone, Default)]
pub struct Device {
    pub package: Option<Folder>,
    pub store: Folder,
    /// The most that the disk takes, if it is nearly full.
    pub disk_bytes: Option<usize>,
}

impl Device {
    pub fn stored_bytes(&self) -> usize {
        self.store.values().map(|bytes| bytes.len()).sum()
    }
}

/// What a server and the way to it make of a request.
pub struct Answer {
    pub status: u16,
    pub body: Vec<u8>,
    pub ending: Ending,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Ending {
    Clean,
    Cut,
    Silence,
}

impl Answer {
    /// What a sound server says. Each mirror has a folder's name before the path.
    pub fn from(cdn: &Folder, url: &str, range: Option<Range<u64>>) -> Self {
        let file = url.split_once('/').and_then(|(_, path)| cdn.get(path));
        let (status, body) = match (file, range) {
            (None, _) => (404, Vec::new()),
            (Some(file), None) => (200, file.to_vec()),
            (Some(file), Some(range)) => {
                (206, file[range.start as usize..range.end as usize].to_vec())
            }
        };
        Self { status, body, ending: Ending::Clean }
    }
}

pub type Server<'a> = Box<dyn FnMut(&str, Option<Range<u64>>) -> Answer + 'a>;

/// One run of a game. Dropping it is a kill: what the disk has yet to do is never done.
pub struct Launch<'a> {
    pub loader: Loader,
    pub device: &'a mut Device,
    pub now_ms: u64,
    pub opened: Option<Result<(), Error>>,
    pub delivered: HashMap<Ticket, Result<Bytes, Error>>,
    pub requests: usize,
    pub failed_writes: usize,
    /// With 1, a kill can come between any two changes to the disk.
    pub chores_per_tick: usize,
    server: Server<'a>,
    wire: Wire,
    /// Each answer, with how much of it has arrived.
    answers: HashMap<u32, (Answer, usize)>,
    chores: VecDeque<Command>,
    whole_bodies: bool,
}

impl<'a> Launch<'a> {
    pub fn new(
        device: &'a mut Device,
        options: Options,
        bytes_per_second: f64,
        server: Server<'a>,
    ) -> Self {
        Self {
            whole_bodies: options.whole_bodies,
            loader: Loader::new(Options { has_package: device.package.is_some(), ..options }),
            device,
            now_ms: 0,
            opened: None,
            delivered: HashMap::new(),
            requests: 0,
            failed_writes: 0,
            chores_per_tick: 64,
            server,
            wire: Wire::new(bytes_per_second),
            answers: HashMap::new(),
            chores: VecDeque::new(),
        }
    }

    /// A launch with a sound CDN.
    pub fn online(
        device: &'a mut Device,
        options: Options,
        bytes_per_second: f64,
        cdn: &'a Folder,
    ) -> Self {
        let options = Options { cdn: vec!["cdn".into()], ..options };
        Self::new(
            device,
            options,
            bytes_per_second,
            Box::new(|url, range| Answer::from(cdn, url, range)),
        )
    }

    /// Runs until something is so, and tells whether it came to be.
    pub fn run_until(&mut self, is_so: impl Fn(&Self) -> bool) -> bool {
        let end_ms = self.now_ms + PATIENCE_MS;
        self.obey();
        while !is_so(self) {
            if self.chores.is_empty() && self.wire.requests() == 0 {
                let Some(wake_ms) = self.loader.wake_ms().filter(|ms| *ms < end_ms) else {
                    return false;
                };
                self.now_ms = self.now_ms.max(wake_ms.saturating_sub(TICK_MS));
            }
            self.tick();
        }
        true
    }

    pub fn open(&mut self) -> Result<(), Error> {
        assert!(self.run_until(|launch| launch.opened.is_some()), "the loader never opened");
        self.opened.expect("just checked")
    }

    /// Asks for files together, and waits for them all.
    pub fn get<'p>(
        &mut self,
        paths: impl IntoIterator<Item = &'p String>,
    ) -> Vec<Result<Bytes, Error>> {
        let tickets: Vec<_> = paths.into_iter().map(|path| self.loader.want(path)).collect();
        let is_answered =
            |launch: &Self| tickets.iter().flatten().all(|it| launch.delivered.contains_key(it));
        assert!(self.run_until(is_answered), "the loader never answered");
        tickets
            .into_iter()
            .map(|ticket| self.delivered.remove(&ticket?).expect("answered"))
            .collect()
    }

    pub fn play(&mut self, ms: u64) {
        (0..ms / TICK_MS).for_each(|_| self.tick());
    }

    fn tick(&mut self) {
        self.now_ms += TICK_MS;
        self.loader.set_time(self.now_ms);
        for _ in 0..self.chores_per_tick.min(self.chores.len()) {
            let chore = self.chores.pop_front().expect("counted");
            self.do_chore(chore);
        }
        self.wire.tick(self.now_ms).into_iter().for_each(|arrival| self.arrive(arrival));
        self.obey();
    }

    fn arrive(&mut self, Arrival { id, bytes, is_last }: Arrival) {
        let Some((answer, arrived)) = self.answers.get_mut(&id) else { return };
        let (transfer, from) = (TransferId(id), if self.whole_bodies { 0 } else { *arrived });
        *arrived += bytes;
        if !self.whole_bodies || is_last && answer.ending == Ending::Clean {
            if from == 0 && answer.status != 0 {
                self.loader.status(transfer, answer.status);
            }
            self.loader.body(transfer, &answer.body[from..*arrived]);
        }
        if is_last {
            if answer.ending != Ending::Silence {
                self.loader.ended(transfer, answer.ending == Ending::Clean);
            }
            self.answers.remove(&id);
        }
    }

    fn do_chore(&mut self, chore: Command) {
        let copy = |bytes: &Arc<Vec<u8>>| bytes.to_vec();
        let device = &mut *self.device;
        match chore {
            Command::ReadPackage { task, path } => {
                self.loader
                    .read(task, device.package.as_ref().and_then(|it| it.get(&path)).map(copy));
            }
            Command::Read { task, name } => {
                self.loader.read(task, device.store.get(&name).map(copy))
            }
            Command::Write { task, name, bytes } => {
                let fits = device
                    .disk_bytes
                    .is_none_or(|most| device.stored_bytes() + bytes.len() <= most);
                device.store.extend(fits.then_some((name, bytes)));
                self.failed_writes += usize::from(!fits);
                self.loader.wrote(task, fits);
            }
            Command::Remove(name) => drop(device.store.remove(&name)),
            _ => self.loader.listed(device.store.keys().map(String::as_str)),
        }
    }

    fn obey(&mut self) {
        while let Some(command) = self.loader.next_command() {
            match command {
                Command::Fetch { transfer, url, range } => {
                    let answer = (self.server)(&url, range);
                    self.wire.request(transfer.0, answer.body.len(), self.now_ms);
                    self.answers.insert(transfer.0, (answer, 0));
                    self.requests += 1;
                }
                Command::Cancel(transfer) => {
                    self.wire.cancel(transfer.0, self.now_ms);
                    self.answers.remove(&transfer.0);
                }
                Command::Opened(result) => self.opened = Some(result),
                Command::Deliver(ticket, result) => drop(self.delivered.insert(ticket, result)),
                chore => self.chores.push_back(chore),
            }
        }
    }
}
