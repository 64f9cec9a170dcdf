//! A server for one folder, on loopback only, that can record a trace and imitate a slow network.
//!
//! ```no_run
//! use lissom_net::serve::{Options, Server};
//!
//! let throttle = Some("10Mbit/s,150ms".parse()?);
//! let server = Server::start(Options { throttle, ..Options::new("out") })?;
//! println!("Open {}", server.url());
//! # Ok::<(), lissom_net::Error>(())
//! ```

mod connection;
mod link;
mod log;
mod logical;
mod record;
mod reply;
mod site;
mod throttle;

use std::net::{Ipv4Addr, SocketAddr, TcpListener};
use std::path::PathBuf;
use std::sync::Arc;

use hyper::HeaderMap;
use hyper::header::{HeaderName, HeaderValue};
use lissom_disk::At;
use tokio::runtime::Runtime;

use self::link::Link;
use self::log::Log;
pub use self::log::Served;
use self::record::Recorder;
use self::site::Site;
pub use self::throttle::Throttle;
use crate::error::{Error, Result, refuse};

/// What to serve, and how.
#[derive(Clone, Debug)]
pub struct Options {
    /// The folder. Nothing outside it is served, whatever its links point to.
    pub folder: PathBuf,
    /// The port on 127.0.0.1, or 0 for any that is free.
    pub port: u16,
    /// The URL path at which the folder appears, such as `/games/mine`.
    pub prefix: String,
    /// What is spoken.
    pub protocol: Protocol,
    /// The link that all connections share.
    pub throttle: Option<Throttle>,
    /// A trace to start or add to. Browsers are then told to cache nothing without asking.
    pub record: Option<PathBuf>,
    /// Whether to use a file's `.br` or `.gz` sibling, or else gzip, where the client accepts it.
    pub compress: bool,
    /// Headers for every file, as `Name: value`. They replace the server's own of that name.
    pub headers: Vec<String>,
}

/// What a server speaks. TLS has a new self-signed certificate, which a browser must be told to
/// accept.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Protocol {
    /// HTTP/1.1 in the clear.
    #[default]
    Http1,
    /// HTTP/1.1 over TLS, which pays for the same handshake as HTTP/2.
    Http1Tls,
    /// HTTP/2 over TLS, with HTTP/1.1 for clients that lack it.
    Http2,
}

impl Options {
    /// Plain HTTP with compression, at full speed, at the root of any free port.
    pub fn new(folder: impl Into<PathBuf>) -> Self {
        Self {
            folder: folder.into(),
            port: 0,
            prefix: String::new(),
            protocol: Protocol::default(),
            throttle: None,
            record: None,
            compress: true,
            headers: Vec::new(),
        }
    }
}

/// What all connections share.
struct Shared {
    site: Site,
    headers: HeaderMap,
    link: Link,
    log: Arc<Log>,
    recorder: Option<Recorder>,
}

/// A running server, on threads of its own. Dropping it closes every connection.
pub struct Server {
    _runtime: Runtime,
    shared: Arc<Shared>,
    url: String,
}

impl Server {
    /// Starts to listen, and returns at once.
    pub fn start(options: Options) -> Result<Self> {
        let site = Site::open(&options)?;
        let headers = options.headers.iter().map(|line| header(line)).collect::<Result<_>>()?;
        let address = SocketAddr::from((Ipv4Addr::LOCALHOST, options.port));
        let runtime =
            tokio::runtime::Builder::new_multi_thread().worker_threads(2).enable_all().build();
        let runtime = runtime.at("start threads for", &options.folder)?;
        let listen = |listener: TcpListener| {
            let _inside = runtime.enter();
            listener.set_nonblocking(true)?;
            Ok((listener.local_addr()?, tokio::net::TcpListener::from_std(listener)?))
        };
        let (address, listener) = TcpListener::bind(address).and_then(listen).map_err(|cause| {
            Error::Refused(format!("cannot listen on {address}: {cause}. Choose another --port."))
        })?;

        let tls = connection::tls(options.protocol);
        let scheme = if tls.is_some() { "https" } else { "http" };
        let url = format!("{scheme}://{address}{}", site.url_path(""));
        let recorder = options.record.as_deref().map(Recorder::open).transpose()?;
        let link = Link::new(options.throttle);
        let shared = Arc::new(Shared { site, headers, link, log: Arc::default(), recorder });
        runtime.spawn(connection::accept(listener, tls, shared.clone()));
        Ok(Self { _runtime: runtime, shared, url })
    }

    /// The folder's address, which ends in `/`.
    pub fn url(&self) -> &str {
        &self.url
    }

    /// Compresses every file now, so that a timed load does not wait for that.
    pub fn warm(&self) {
        self.shared.site.warm();
    }

    /// Every request so far, in the order in which they were answered.
    pub fn requests(&self) -> Vec<Served> {
        self.shared.log.since(0)
    }

    /// The requests after the first `seen`.
    pub fn requests_since(&self, seen: usize) -> Vec<Served> {
        self.shared.log.since(seen)
    }

    /// All bytes sent so far, with headers and TLS.
    pub fn bytes_sent(&self) -> u64 {
        self.shared.link.bytes_sent()
    }

    /// How many files are in the trace so far, or why it could not be written.
    pub fn recorded(&self) -> Result<usize> {
        self.shared.recorder.as_ref().map_or(Ok(0), Recorder::count)
    }
}

fn header(line: &str) -> Result<(HeaderName, HeaderValue)> {
    let parse =
        |(name, value): (&str, &str)| name.trim().parse().ok().zip(value.trim().parse().ok());
    match line.split_once(':').and_then(parse) {
        Some(header) => Ok(header),
        None => refuse!("`{line}` is not a header. Write it as `Name: value`."),
    }
}
