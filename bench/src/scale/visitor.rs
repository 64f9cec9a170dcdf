//! A player of `lissom serve`, who asks for every file over one connection.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::TcpStream;

use anyhow::{Context, Result, ensure};

/// `said` is what the command prints, which starts with its address.
pub fn fetch_all(said: impl Read, paths: &[String]) -> Result<()> {
    let first = BufReader::new(said).lines().next().context("the server has stopped")??;
    let host = first.split('/').nth(2).context("the server gave no address")?;
    let mut server = BufReader::new(TcpStream::connect(host)?);
    for path in paths {
        let request =
            format!("GET /{path} HTTP/1.1\r\nhost: {host}\r\naccept-encoding: gzip\r\n\r\n");
        server.get_mut().write_all(request.as_bytes())?;
        let head = server.by_ref().lines().map_while(Result::ok);
        let head: Vec<_> = head.take_while(|line| !line.is_empty()).collect();
        ensure!(head.first().is_some_and(|line| line.ends_with("200 OK")), "{path}: {head:?}");
        let length = head.iter().find_map(|line| line.strip_prefix("content-length: "));
        let length = length.context("an answer has no length")?.parse()?;
        io::copy(&mut server.by_ref().take(length), &mut io::sink())?;
    }
    Ok(())
}
