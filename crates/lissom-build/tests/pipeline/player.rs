//! The loader, with its CDN and its store in memory.

use std::collections::BTreeMap;

use lissom::stream::{Command, Loader, Options};
use lissom_format::release::SigningKey;

use crate::game::{sample, samples};

const CDN: &str = "https://cdn.test/";
/// The files of the frozen releases.
const PATHS: [&str; 3] = ["first.txt", "late.txt", "same.txt"];
/// Far more than three files take, with every retry.
const MAX_COMMANDS: usize = 10_000;

pub struct Player {
    pub cdn: BTreeMap<String, Vec<u8>>,
    pub store: BTreeMap<String, Vec<u8>>,
    pub options: Options,
}

impl Player {
    /// One who has stored release 1, when release 2 is live. Both are signed and encrypted.
    pub fn frozen() -> Self {
        let keys = String::from_utf8(sample("version-1/test.keys")).unwrap();
        let value = |name: &str| keys.lines().find_map(|line| line.strip_prefix(name)).unwrap();
        let signer: SigningKey = value("LISSOM_SIGNING_KEY=").parse().unwrap();
        let options = Options {
            cdn: vec![CDN.into()],
            public_key: Some(signer.public_key()),
            key: value("LISSOM_ENCRYPTION_KEY=").parse().ok(),
            ..Options::default()
        };
        Self { cdn: samples("version-1/cdn"), store: samples("version-1/store"), options }
    }

    /// Launches, asks for every file, and plays for a minute. Gives the files if all came.
    pub fn play(&mut self) -> Option<Vec<String>> {
        let (mut loader, mut delivered) = (Loader::new(self.options.clone()), BTreeMap::new());
        for _ in 0..MAX_COMMANDS {
            match loader.next_command() {
                Some(Command::Opened(_)) => PATHS.iter().for_each(|path| _ = loader.want(path)),
                Some(Command::Deliver(ticket, Ok(bytes))) => {
                    delivered.insert(ticket.0, String::from_utf8_lossy(&bytes).into_owned());
                }
                Some(command) => self.carry_out(command, &mut loader),
                None => match loader.wake_ms() {
                    Some(ms @ ..60_000) => loader.set_time(ms),
                    _ => {
                        loader.progress();
                        return (delivered.len() == PATHS.len())
                            .then(|| delivered.into_values().collect());
                    }
                },
            }
        }
        panic!("the loader never rests");
    }

    fn carry_out(&mut self, command: Command, loader: &mut Loader) {
        match command {
            Command::Fetch { transfer, url, range } => {
                let file = self.cdn.get(&url[CDN.len()..]);
                let (status, body) = match range {
                    Some(range) => (
                        206,
                        file.and_then(|file| file.get(range.start as usize..range.end as usize)),
                    ),
                    None => (200, file.map(Vec::as_slice)),
                };
                loader.status(transfer, body.map_or(404, |_| status));
                loader.body(transfer, body.unwrap_or_default());
                loader.ended(transfer, true);
            }
            Command::Read { task, name } => loader.read(task, self.store.get(&name).cloned()),
            Command::Write { task, name, bytes } => {
                self.store.insert(name, bytes.to_vec());
                loader.wrote(task, true);
            }
            Command::Remove(name) => drop(self.store.remove(&name)),
            Command::List => loader.listed(self.store.keys().map(String::as_str)),
            _ => {}
        }
    }
}
