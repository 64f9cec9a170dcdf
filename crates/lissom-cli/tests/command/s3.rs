//! SeaweedFS on loopback, for as long as some test holds it.

use std::io::{Read, Write};
use std::net::{TcpListener, TcpStream};
use std::process::{Child, Command, Stdio};
use std::sync::{Arc, Mutex, Weak};
use std::time::{Duration, Instant};

use lissom_net::store::{Bucket, Headers, Store};

use crate::Desk;

pub const KEY_ID: &str = "lissom-test-key-id";
pub const SECRET: &str = "lissom-test-secret-0123456789";

pub struct S3 {
    server: Child,
    port: u16,
    _folder: Desk,
}

impl S3 {
    pub fn shared() -> Option<Arc<Self>> {
        static RUNNING: Mutex<Weak<S3>> = Mutex::new(Weak::new());
        let mut running = RUNNING.lock().unwrap();
        let s3 = running.upgrade().or_else(|| Self::start().map(Arc::new))?;
        *running = Arc::downgrade(&s3);
        Some(s3)
    }

    fn start() -> Option<Self> {
        let folder = Desk::new();
        let identities = serde_json::json!({ "identities": [
            { "name": "anonymous", "actions": ["Read"] },
            {
                "name": "studio",
                "credentials": [{ "accessKey": KEY_ID, "secretKey": SECRET }],
                "actions": ["Admin", "Read", "Write", "List"],
            },
        ]});
        folder.write("s3.json", identities.to_string());
        let mut command = Command::new("weed");
        command.current_dir(&folder.0).env("TMPDIR", folder.path("")).args(
            "-logtostderr server -dir=. -ip=127.0.0.1 -ip.bind=127.0.0.1 -master.telemetry=false \
             -master.volumeSizeLimitMB=64 -volume.max=32 -volume.minFreeSpace=0 \
             -master.electionTimeout=1s -filer.localSocket=filer.sock \
             -s3 -s3.config=s3.json -s3.port.iceberg=0 -s3.localSocket=s3.sock"
                .split_whitespace(),
        );
        let flags =
            ["s3", "master", "volume", "filer"].map(|it| ["", ".grpc"].map(|kind| (it, kind)));
        let held = [(); 8].map(|()| TcpListener::bind("127.0.0.1:0").unwrap());
        let ports = held.map(|listener| listener.local_addr().unwrap().port());
        for ((service, kind), port) in flags.as_flattened().iter().zip(ports) {
            command.arg(format!("-{service}.port{kind}={port}"));
        }
        let log = std::fs::File::create(folder.path("log")).unwrap();
        let Ok(server) = command.stdout(Stdio::null()).stderr(log).spawn() else {
            eprintln!("skipped: SeaweedFS's `weed` is not installed, as `cargo xtask test` would");
            return None;
        };
        let (s3, began) = (Self { server, port: ports[0], _folder: folder }, Instant::now());
        // The first write makes the bucket.
        while TcpStream::connect(("127.0.0.1", s3.port)).is_err()
            || s3.bucket("").put("ready", "yes".into(), &Headers::binary(false)).is_err()
        {
            assert!(began.elapsed() < Duration::from_secs(180), "{}", s3._folder.read("log"));
            std::thread::sleep(Duration::from_millis(200));
        }
        Some(s3)
    }

    fn variables(&self) -> [(&'static str, String); 4] {
        [
            ("AWS_ENDPOINT_URL", format!("http://127.0.0.1:{}", self.port)),
            ("AWS_ACCESS_KEY_ID", KEY_ID.into()),
            ("AWS_SECRET_ACCESS_KEY", SECRET.into()),
            ("NO_PROXY", "127.0.0.1".into()),
        ]
    }

    /// A desk whose commands reach this server.
    pub fn desk(&self) -> Desk {
        let mut desk = Desk::new();
        desk.1.extend(self.variables());
        desk
    }

    pub fn bucket(&self, prefix: &str) -> Bucket {
        let variables = self.variables().map(|(name, value)| (name.to_owned(), value));
        Bucket::open(&format!("s3://games/{prefix}"), &variables.into_iter().collect()).unwrap()
    }

    pub fn url(&self, path: &str) -> String {
        format!("http://127.0.0.1:{}/games/{path}", self.port)
    }

    /// The whole answer that a player gets, in lower case.
    pub fn fetch(&self, path: &str) -> String {
        let mut stream = TcpStream::connect(("127.0.0.1", self.port)).unwrap();
        write!(stream, "GET {} HTTP/1.0\r\nAccept-Encoding: gzip, br\r\n\r\n", self.url(path))
            .unwrap();
        let mut answer = Vec::new();
        stream.read_to_end(&mut answer).unwrap();
        String::from_utf8_lossy(&answer).to_lowercase()
    }
}

impl Drop for S3 {
    fn drop(&mut self) {
        let _ = self.server.kill().and_then(|()| self.server.wait());
    }
}
