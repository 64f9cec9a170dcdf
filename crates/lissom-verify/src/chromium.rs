//! A headless Chromium with an empty profile, spoken to through the DevTools protocol.

use std::collections::VecDeque;
use std::ffi::OsString;
use std::io::ErrorKind::{TimedOut, WouldBlock};
use std::net::{Ipv4Addr, TcpStream};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::{Value, json};
use tempfile::TempDir;
use tungstenite::{Message, WebSocket};

use crate::{Error, Result};

const PATIENCE: Duration = Duration::from_secs(90);
const PROGRAMS: [&str; 6] = [
    "chromium",
    "chromium-browser",
    "google-chrome",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    r"C:\Program Files\Google\Chrome\Application\chrome.exe",
    r"C:\Program Files (x86)\Microsoft\Edge\Application\msedge.exe",
];
const FLAGS: [&str; 18] = [
    "--headless",
    "--remote-debugging-port=0",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-component-extensions-with-background-pages",
    "--disable-extensions",
    "--disable-dev-shm-usage",
    "--hide-scrollbars",
    "--mute-audio",
    "--autoplay-policy=no-user-gesture-required",
    // WebGL in software draws alike on every machine, and reads ASTC.
    "--use-angle=swiftshader",
    "--enable-unsafe-swiftshader",
    "--ignore-certificate-errors",
    // All but the game's own origin goes to a proxy whose name does not resolve, and so nowhere.
    "--proxy-server=http://blocked.invalid",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--disable-quic",
];

/// A browser with one page. Dropping it ends the browser.
pub(crate) struct Chromium {
    socket: WebSocket<TcpStream>,
    session: Value,
    last_id: u64,
    /// Those that came while an answer was awaited.
    events: VecDeque<(Instant, Value)>,
    _process: Process,
}

struct Process {
    child: Child,
    profile: TempDir,
}

impl Chromium {
    /// Starts a browser that can reach `authority`, a host and a port, and nothing else.
    pub fn launch(authority: &str) -> Result<Self> {
        let mut process =
            Process::spawn(authority).map_err(|cause| Error::NoBrowser(cause.to_string()))?;
        let (port, path) = process.endpoint()?;
        let stream = TcpStream::connect((Ipv4Addr::LOCALHOST, port)).map_err(stopped)?;
        stream.set_nodelay(true).map_err(stopped)?;
        let (socket, _) =
            tungstenite::client(format!("ws://127.0.0.1:{port}{path}"), stream).map_err(stopped)?;
        socket.get_ref().set_read_timeout(Some(Duration::from_millis(100))).map_err(stopped)?;
        let mut browser = Self {
            socket,
            session: Value::Null,
            last_id: 0,
            events: VecDeque::new(),
            _process: process,
        };
        let page = browser.call("Target.createTarget", json!({ "url": "about:blank" }))?;
        let attached = browser.call(
            "Target.attachToTarget",
            json!({ "targetId": page["targetId"], "flatten": true }),
        )?;
        browser.session = attached["sessionId"].clone();
        Ok(browser)
    }

    /// Sends a command whose answer is of no interest.
    pub fn send(&mut self, method: &str, params: Value) -> Result<u64> {
        self.last_id += 1;
        let mut command = json!({ "id": self.last_id, "method": method, "params": params });
        if !self.session.is_null() {
            command["sessionId"] = self.session.clone();
        }
        self.socket.send(Message::text(command.to_string())).map_err(stopped)?;
        Ok(self.last_id)
    }

    pub fn call(&mut self, method: &str, params: Value) -> Result<Value> {
        let (id, asked) = (self.send(method, params)?, Instant::now());
        while asked.elapsed() < PATIENCE {
            match self.receive()? {
                Some((_, mut answer)) if answer["id"] == id => {
                    let refusal = answer["error"]["message"]
                        .as_str()
                        .map(|why| stopped(format!("{method}: {why}")));
                    return refusal.map_or(Ok(answer["result"].take()), Err);
                }
                other => self.events.extend(other),
            }
        }
        Err(stopped("the page does not answer"))
    }

    /// The next event and its time, or nothing after a tenth of a second.
    pub fn event(&mut self) -> Result<Option<(Instant, Value)>> {
        self.events.pop_front().map_or_else(|| self.receive(), |event| Ok(Some(event)))
    }

    fn receive(&mut self) -> Result<Option<(Instant, Value)>> {
        match self.socket.read() {
            // A game may log half of a surrogate pair, which is no JSON to serde.
            Ok(message) => Ok(serde_json::from_slice(&message.into_data())
                .ok()
                .map(|json| (Instant::now(), json))),
            Err(tungstenite::Error::Io(error)) if matches!(error.kind(), WouldBlock | TimedOut) => {
                Ok(None)
            }
            Err(error) => Err(stopped(error)),
        }
    }
}

impl Process {
    fn spawn(authority: &str) -> std::io::Result<Self> {
        let profile = tempfile::Builder::new().prefix("lissom-chromium-").tempdir()?;
        let start = |program: OsString| {
            let mut command = Command::new(program);
            command.args(FLAGS).arg(format!("--proxy-bypass-list=<-loopback>;{authority}"));
            command.arg(format!("--user-data-dir={}", profile.path().display()));
            // Chromium refuses to run as root with its sandbox.
            #[cfg(unix)]
            if std::os::unix::fs::MetadataExt::uid(&profile.path().metadata()?) == 0 {
                command.arg("--no-sandbox");
            }
            let log = std::fs::File::create(profile.path().join("log"))?;
            command
                .arg("about:blank")
                .stdin(Stdio::null())
                .stdout(Stdio::null())
                .stderr(log)
                .spawn()
        };
        let child = match std::env::var_os("CHROMIUM") {
            Some(program) => start(program)?,
            None => (PROGRAMS.into_iter().find_map(|program| start(program.into()).ok()))
                .ok_or_else(|| std::io::Error::other("it was not found"))?,
        };
        Ok(Self { child, profile })
    }

    /// The port and the path that the browser writes into its profile once it listens.
    fn endpoint(&mut self) -> Result<(u16, String)> {
        let (started, profile) = (Instant::now(), self.profile.path());
        let read = |name| std::fs::read_to_string(profile.join(name)).unwrap_or_default();
        while started.elapsed() < PATIENCE && matches!(self.child.try_wait(), Ok(None)) {
            if let Some((port, path)) = read("DevToolsActivePort").split_once('\n')
                && let Ok(port) = port.parse()
            {
                return Ok((port, path.trim().to_owned()));
            }
            std::thread::sleep(Duration::from_millis(20));
        }
        Err(Error::NoBrowser(read("log").lines().last().unwrap_or("it ended at once").to_owned()))
    }
}

impl Drop for Chromium {
    fn drop(&mut self) {
        self.session = Value::Null;
        let _ = self.send("Browser.close", json!({}));
    }
}

impl Drop for Process {
    /// A browser that closes by itself takes its helpers along, and lets go of its profile.
    fn drop(&mut self) {
        let asked = Instant::now();
        while asked.elapsed() < Duration::from_secs(5) && matches!(self.child.try_wait(), Ok(None))
        {
            std::thread::sleep(Duration::from_millis(20));
        }
        let _ = (self.child.kill(), self.child.wait());
    }
}

fn stopped(cause: impl ToString) -> Error {
    Error::Browser(cause.to_string())
}
