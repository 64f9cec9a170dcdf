//! An HTTP server on loopback that can misbehave, and a player's folders.

use std::collections::BTreeMap;
use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::ops::Range;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Duration;

use lissom_host::stream::{Options, Package, Stream};

use crate::device::{Answer, Ending};
use crate::studio::{Build, Cdn, Folder};

/// Changes the answer to a path, which starts with the mirror's name.
type Fault = Box<dyn FnMut(&str, &mut Answer) + Send>;

#[derive(Default)]
pub struct Server {
    pub cdn: Cdn,
    pub fault: Option<Fault>,
    pub ignores_ranges: bool,
    /// Each request, with the length of its answer.
    pub log: Vec<(String, Option<Range<u64>>, usize)>,
}

pub struct Rig {
    server: Arc<Mutex<Server>>,
    origin: String,
    home: tempfile::TempDir,
    pub package: Option<Folder>,
    pub options: Options,
}

impl Rig {
    pub fn new() -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let (origin, server) =
            (format!("http://{}", listener.local_addr().unwrap()), Arc::default());
        let shared = Arc::clone(&server);
        std::thread::spawn(move || {
            for connection in listener.incoming().flatten() {
                let server = Arc::clone(&shared);
                std::thread::spawn(move || answer(connection, &server));
            }
        });
        // No test may depend on how soon a busy machine answers.
        let (update_wait_ms, silence_ms, cdn) = (600_000, 600_000, vec![format!("{origin}/main")]);
        let options =
            Options { cdn, update_wait_ms, silence_ms, attempts: 2, ..Options::default() };
        Self { server, origin, home: tempfile::tempdir().unwrap(), package: None, options }
    }

    /// A rig whose CDN has one release, with its package installed.
    pub fn installed(game: &Folder) -> Self {
        let mut rig = Self::new();
        rig.package = Some(rig.publish(game).package);
        rig
    }

    pub fn server(&self) -> MutexGuard<'_, Server> {
        self.server.lock().unwrap()
    }

    pub fn add_mirror(&mut self) {
        self.options.cdn.push(format!("{}/mirror/", self.origin));
    }

    pub fn publish(&self, game: &Folder) -> Build {
        let build = Build::of(game);
        self.server().cdn.publish(&build);
        build
    }

    pub fn set_fault(&self, fault: impl FnMut(&str, &mut Answer) + Send + 'static) {
        self.server().fault = Some(Box::new(fault));
    }

    /// Has every connection closed before it is answered.
    pub fn go_offline(&self) {
        self.set_fault(|_, answer| (answer.status, answer.ending) = (0, Ending::Cut));
    }

    /// Ends any fault, and forgets the requests so far.
    pub fn mend(&self) {
        let server = &mut *self.server();
        (server.fault, server.log) = (None, Vec::new());
    }

    pub fn bytes_sent(&self) -> usize {
        self.server().log.iter().map(|(.., bytes)| bytes).sum()
    }

    pub fn home(&self) -> PathBuf {
        self.home.path().into()
    }

    pub fn store(&self) -> PathBuf {
        self.home.path().join("deep/store")
    }

    /// The length of each file of the store.
    pub fn stored(&self) -> BTreeMap<String, u64> {
        let entries = fs::read_dir(self.store()).into_iter().flatten().flatten();
        entries
            .flat_map(|it| Some((it.file_name().into_string().ok()?, it.metadata().ok()?.len())))
            .collect()
    }

    pub fn start(&self) -> Stream {
        let reader = |files: Folder| -> Package {
            Box::new(move |path| {
                files.get(path).map(|it| it.to_vec()).ok_or(std::io::ErrorKind::NotFound.into())
            })
        };
        Stream::start(self.options.clone(), self.store(), self.package.clone().map(reader)).unwrap()
    }

    pub fn launch(&self) -> Stream {
        let stream = self.start();
        stream.opened().wait().unwrap();
        stream
    }

    /// A launch that has fetched all that it will.
    pub fn settle(&self) -> Stream {
        let stream = self.launch();
        stream.idle().wait().unwrap();
        stream
    }
}

fn answer(mut connection: TcpStream, server: &Mutex<Server>) -> Option<()> {
    let lines = BufReader::new(&connection).lines().map_while(Result::ok);
    let lines: Vec<_> = lines.take_while(|line| !line.is_empty()).collect();
    let path = lines.first()?.split([' ', '?']).nth(1)?[1..].replace("%20", " ");
    let range = lines.iter().find_map(|line| {
        let (first, last) = line.strip_prefix("range: bytes=")?.split_once('-')?;
        Some(first.parse().ok()?..last.parse::<u64>().ok()? + 1)
    });
    let Answer { status, body, ending } = {
        let server = &mut *server.lock().unwrap();
        let honoured = range.clone().filter(|_| !server.ignores_ranges);
        let mut answer = Answer::from(&server.cdn.files, &path, honoured);
        server.fault.iter_mut().for_each(|fault| fault(&path, &mut answer));
        server.log.push((path, range, answer.body.len()));
        answer
    };
    if status != 0 {
        let promised = body.len() + usize::from(ending != Ending::Clean);
        let head = format!(
            "HTTP/1.1 {status} X\r\nConnection: close\r\nContent-Length: {promised}\r\n\r\n"
        );
        connection.write_all(&[head.as_bytes(), &body].concat()).ok()?;
    }
    if ending == Ending::Silence {
        connection.read_exact(&mut [0]).ok()?;
    }
    Some(())
}

#[track_caller]
pub fn wait_until(mut is_so: impl FnMut() -> bool) {
    for _ in 0..12_000 {
        if is_so() {
            return;
        }
        std::thread::sleep(Duration::from_millis(10));
    }
    panic!("it never came to be");
}

/// Asserts that a stream gives a game's files, or those of them that start with `folder`.
#[track_caller]
pub fn assert_gives(stream: &Stream, game: &Folder, folder: &str) {
    let paths = game.keys().filter(|path| path.starts_with(folder));
    for (path, pending) in paths.clone().zip(stream.want_all(paths.map(String::as_str))) {
        assert!(pending.wait().unwrap() == game[path], "{path} has other bytes");
    }
}
