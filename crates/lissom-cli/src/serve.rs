//! `lissom serve`: a game on loopback, recorded or slowed if asked.

use std::collections::HashSet;
use std::path::PathBuf;
use std::time::Duration;

use clap::Args;
use lissom_format::release::{CDN_FOLDER, HEAD_PATH};
use lissom_net::serve::{Options, Protocol, Server, Throttle};

use crate::{printable, say, warn};

#[derive(Args)]
pub struct Serve {
    /// The folder to serve: a game, or an output
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// Note each file's first use in this trace, after any recording that it holds already
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
    /// Imitate a network: a rate, a round trip or both, as in 10Mbit/s,150ms; or slow-3g, 3g or 4g
    #[arg(long, value_name = "LINK")]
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
    say(&printable(&format!("Serving {} at {}", serve.folder.display(), server.url())));
    if let Some(trace) = &serve.record {
        say(&printable(&format!("Recording to {}. Play in a private window.", trace.display())));
        let split = [serve.folder.clone(), serve.folder.join(CDN_FOLDER)];
        if split.iter().any(|folder| folder.join(HEAD_PATH).is_file()) {
            warn(
                "this output is split, and a server cannot see into packs. Record a build made without --trace, or have the loader record.",
            );
        }
    }
    say("Stop with Ctrl-C.");

    let (mut seen, mut recorded, mut missing) = (0, 0, HashSet::new());
    loop {
        // Sooner than a hand reaches Ctrl-C, so that the last count shown is the trace's.
        std::thread::sleep(Duration::from_millis(100));
        for served in server.requests_since(seen) {
            seen += 1;
            let is_news = served.status == 404 && served.path != "/favicon.ico";
            if is_news && missing.insert(served.path.clone()) {
                say(&format!("Not found: {}", printable(&served.path.replace('\n', " "))));
            }
        }
        let count = server.recorded()?;
        if std::mem::replace(&mut recorded, count) != count {
            say(&format!("Files recorded so far: {count}"));
        }
    }
}
