//! The loader. A command crosses as its kind, and its fields are then read one by one.

use lissom::stream::{Command, Limits, Loader, Options, Place, Task, TransferId, Update};
use wasm_bindgen::prelude::*;

use crate::Result;

/// The loader, and the command that was last taken from it.
#[wasm_bindgen]
pub struct Scheduler {
    loader: Loader,
    command: Option<Command>,
}

/// Several strings cross as one, with this between them.
const SEPARATOR: char = '\0';

/// NaN stands for what JavaScript left undefined.
fn set<T>(field: &mut T, number: f64, convert: impl FnOnce(f64) -> T) {
    if !number.is_nan() {
        *field = convert(number.max(0.0));
    }
}

fn limits(mut limits: Limits, numbers: &[f64]) -> Limits {
    if let [rate, paused, background, requests, ..] = *numbers {
        set(&mut limits.bytes_per_second, rate, |rate| {
            rate.is_finite().then(|| rate.min(4e9) as u32)
        });
        set(&mut limits.paused, paused, |paused| paused != 0.0);
        set(&mut limits.background, background, |background| background != 0.0);
        set(&mut limits.requests, requests, |requests| requests.min(255.0) as u8);
    }
    limits
}

#[wasm_bindgen]
impl Scheduler {
    /// `numbers` are the four limits, and then the other options in the order in which they are read.
    #[wasm_bindgen(constructor)]
    pub fn new(
        cdn: Option<String>,
        numbers: &[f64],
        public_key: Option<String>,
        key: Option<String>,
    ) -> Result<Self> {
        let mut options = Options {
            cdn: cdn.iter().flat_map(|cdn| cdn.split(SEPARATOR)).map(String::from).collect(),
            limits: limits(Limits::default(), numbers),
            public_key: public_key.map(|digits| digits.parse()).transpose()?,
            key: key.map(|digits| digits.parse()).transpose()?,
            ..Options::default()
        };
        if let [.., quota, wait, silence, attempts, package, astc, record, whole] = *numbers {
            set(&mut options.quota_bytes, quota, |bytes| bytes.min(1e15) as u64);
            set(&mut options.update_wait_ms, wait, |ms| ms.min(4e9) as u32);
            set(&mut options.silence_ms, silence, |ms| ms.min(4e9) as u32);
            set(&mut options.attempts, attempts, |attempts| attempts.min(255.0) as u8);
            [options.has_package, options.astc, options.record, options.whole_bodies] =
                [package, astc, record, whole].map(|flag| flag == 1.0);
        }
        Ok(Self { loader: Loader::new(options), command: None })
    }

    /// Sets the time.
    #[wasm_bindgen(js_name = setTime)]
    pub fn set_time(&mut self, now_ms: f64) {
        self.loader.set_time(now_ms as u64);
    }

    /// Takes the next command, and gives its kind, or 0 if there is none.
    #[wasm_bindgen(js_name = takeCommand)]
    pub fn take_command(&mut self) -> u8 {
        self.command = self.loader.next_command();
        match &self.command {
            None => 0,
            Some(Command::Fetch { .. }) => 1,
            Some(Command::Cancel(_)) => 2,
            Some(Command::ReadPackage { .. }) => 3,
            Some(Command::Read { .. }) => 4,
            Some(Command::Write { .. }) => 5,
            Some(Command::Remove(_)) => 6,
            Some(Command::List) => 7,
            Some(Command::Opened(_)) => 8,
            Some(Command::Deliver(..)) => 9,
        }
    }

    /// The command's transfer, task or ticket.
    pub fn id(&self) -> u32 {
        match &self.command {
            Some(Command::Fetch { transfer, .. } | Command::Cancel(transfer)) => transfer.0,
            Some(
                Command::ReadPackage { task, .. }
                | Command::Read { task, .. }
                | Command::Write { task, .. },
            ) => task.0,
            Some(Command::Deliver(ticket, _)) => ticket.0,
            _ => 0,
        }
    }

    /// The command's address, path, name or error.
    pub fn text(&self) -> String {
        match &self.command {
            Some(
                Command::Fetch { url: text, .. }
                | Command::ReadPackage { path: text, .. }
                | Command::Read { name: text, .. }
                | Command::Write { name: text, .. }
                | Command::Remove(text),
            ) => text.clone(),
            Some(Command::Opened(Err(error)) | Command::Deliver(_, Err(error))) => {
                error.to_string()
            }
            _ => String::new(),
        }
    }

    /// The command's `Range` header.
    pub fn range(&self) -> Option<String> {
        let Some(Command::Fetch { range, .. }) = &self.command else { return None };
        range.as_ref().map(lissom::stream::range_header)
    }

    /// The address and the length of the command's bytes, which stay until the next is taken.
    pub fn bytes(&self) -> Vec<usize> {
        match &self.command {
            Some(Command::Write { bytes, .. } | Command::Deliver(_, Ok(bytes))) => {
                vec![bytes.as_ptr() as usize, bytes.len()]
            }
            _ => vec![0, 0],
        }
    }

    /// When to take commands again.
    #[wasm_bindgen(js_name = wakeMs)]
    pub fn wake_ms(&self) -> Option<f64> {
        self.loader.wake_ms().map(|ms| ms as f64)
    }

    /// Reports a request's status.
    pub fn status(&mut self, transfer: u32, status: u16) {
        self.loader.status(TransferId(transfer), status);
    }

    /// Reports a part of its body.
    pub fn body(&mut self, transfer: u32, bytes: &[u8]) {
        self.loader.body(TransferId(transfer), bytes);
    }

    /// Reports its end.
    pub fn ended(&mut self, transfer: u32, is_complete: bool) {
        self.loader.ended(TransferId(transfer), is_complete);
    }

    /// Reports a read.
    pub fn read(&mut self, task: u32, bytes: Option<Vec<u8>>) {
        self.loader.read(Task(task), bytes);
    }

    /// Reports a write.
    pub fn wrote(&mut self, task: u32, succeeded: bool) {
        self.loader.wrote(Task(task), succeeded);
    }

    /// Reports the store's names.
    pub fn listed(&mut self, names: &str) {
        self.loader.listed(names.split(SEPARATOR));
    }

    /// Asks for a file, and gives the ticket.
    pub fn want(&mut self, path: &str, names: &str, fallback: Option<String>) -> Result<u32> {
        Ok(self.loader.want_for(path, names.split(SEPARATOR), fallback.as_deref())?.0)
    }

    /// Has a file fetched soon.
    pub fn prefetch(&mut self, path: &str) -> Result {
        Ok(self.loader.prefetch(path)?)
    }

    /// Changes the limits that are not NaN.
    #[wasm_bindgen(js_name = setLimits)]
    pub fn set_limits(&mut self, numbers: &[f64]) {
        self.loader.set_limits(limits(self.loader.limits(), numbers));
    }

    /// A file's length, format, whether it is at hand, and its place in the package and the store.
    pub fn about(&self, path: &str) -> Option<String> {
        let about = self.loader.about(path).ok()?;
        let (package, store) = match &about.place {
            Some(Place::Package(path)) => (path.as_str(), ""),
            Some(Place::Store(name)) => ("", name.as_str()),
            None => ("", ""),
        };
        let (format, at_hand) = (about.format.as_str(), u8::from(about.is_at_hand));
        Some(format!("{}\0{format}\0{at_hand}\0{package}\0{store}", about.bytes))
    }

    /// The release's sequence and identity, the update's state, and any error.
    pub fn release(&self) -> Option<String> {
        let playing = self.loader.playing()?;
        let (update, error) = match self.loader.update() {
            Update::Checking => ("checking", None),
            Update::Current => ("current", None),
            Update::Ahead => ("ahead", None),
            Update::Downloading => ("downloading", None),
            Update::NextLaunch => ("next-launch", None),
            Update::Failed(error) => ("failed", Some(error.to_string())),
        };
        Some(format!(
            "{}\0{}\0{update}\0{}",
            playing.sequence,
            playing.id,
            error.unwrap_or_default()
        ))
    }

    /// The fields of the progress, in order.
    pub fn progress(&self) -> Vec<f64> {
        let progress = self.loader.progress();
        let shares = [progress.required, progress.priority, progress.background];
        let rest = [progress.downloaded_bytes, progress.stored_bytes, progress.offline.into()];
        let shares = shares.into_iter().flat_map(|share| [share.done_bytes, share.total_bytes]);
        shares.chain(rest).map(|number| number as f64).collect()
    }

    /// Whether there is nothing left to do.
    #[wasm_bindgen(js_name = isIdle)]
    pub fn is_idle(&self) -> bool {
        self.loader.is_idle()
    }

    /// The trace so far.
    pub fn trace(&self) -> Option<String> {
        self.loader.trace().map(String::from)
    }
}
