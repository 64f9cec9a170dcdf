//! `lissom serve`: a game on loopback, recorded or slowed if asked.

use std::collections::HashSet;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use clap::Args;
use lissom_format::release::{CDN_FOLDER, HEAD_PATH};
use lissom_net::serve::{Options, Protocol, Server, Throttle};
use signal_hook::consts::{SIGINT, SIGTERM};

use crate::terminal::{counted, say, size, warn};
use crate::values;

#[derive(Args)]
pub struct Serve {
    /// The folder to serve: a game, or an output
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// Note each file's first use in this trace, after any recording that it holds already
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
    /// Imitate a network: a rate, a round trip or both, as in 10Mbit/s,150ms; or slow-3g, 3g or 4g
    #[arg(long, value_name = "LINK", value_parser = values::link)]
    throttle: Option<Throttle>,
    /// The port on 127.0.0.1, or 0 for any that is free
    #[arg(short, long, default_value_t = 8080)]
    port: u16,
    /// The URL path at which the folder appears, such as /games/mine
    #[arg(long, value_name = "PATH")]
    prefix: Option<String>,
    /// Speak HTTP/2, over TLS with a self-signed certificate
    #[arg(long)]
    http2: bool,
    /// Send files as they are, without gzip or their .br and .gz siblings
    #[arg(long)]
    no_compress: bool,
    /// A header for every file, such as "Cross-Origin-Opener-Policy: same-origin"
    #[arg(long, value_name = "HEADER")]
    header: Vec<String>,
}

pub fn run(serve: Serve) -> anyhow::Result<()> {
    let stop = Arc::new(AtomicBool::new(false));
    for signal in [SIGINT, SIGTERM] {
        signal_hook::flag::register(signal, stop.clone())?;
    }
    let server = Server::start(Options {
        folder: serve.folder.clone(),
        port: serve.port,
        prefix: serve.prefix.unwrap_or_default(),
        protocol: if serve.http2 { Protocol::Http2 } else { Protocol::Http1 },
        throttle: serve.throttle,
        record: serve.record.clone(),
        compress: !serve.no_compress,
        headers: serve.header,
    })?;
    say(&format!("Serving {} at {}", serve.folder.display(), server.url()));
    if let Some(trace) = &serve.record {
        say(&format!("Recording to {}. Play in a private window.", trace.display()));
        let split = [serve.folder.clone(), serve.folder.join(CDN_FOLDER)];
        if split.iter().any(|folder| folder.join(HEAD_PATH).is_file()) {
            warn(
                "this output is split, and a server cannot see into packs. Record a build made without --trace, or have the loader record.",
            );
        }
    }
    say("Stop with Ctrl-C.");

    let requests = follow(&server, &stop)?;
    say(&format!("\nSent {} for {}.", size(server.bytes_sent()), counted(requests, "request")));
    if let Some(trace) = &serve.record {
        say(&format!("Recorded {} in {}.", counted(server.recorded()?, "file"), trace.display()));
    }
    Ok(())
}

/// Tells of missing files and of the recording until `stop` is set. Returns the number of requests.
fn follow(server: &Server, stop: &AtomicBool) -> anyhow::Result<usize> {
    let (mut seen, mut recorded, mut missing) = (0, 0, HashSet::new());
    loop {
        let is_last = stop.load(Ordering::Relaxed);
        for served in server.requests_since(seen) {
            seen += 1;
            let is_news = served.status == 404 && served.path != "/favicon.ico";
            if is_news && missing.insert(served.path.clone()) {
                say(&format!("Not found: {}", served.path.replace('\n', " ")));
            }
        }
        if is_last {
            return Ok(seen);
        }
        let count = server.recorded()?;
        if std::mem::replace(&mut recorded, count) != count {
            say(&format!("Files recorded so far: {count}"));
        }
        std::thread::sleep(Duration::from_millis(100));
    }
}
