//! The wire between the clients and the server.
//!
//! It lies under TLS and HTTP, so handshakes, headers and flow control cost what they would on a
//! real link. It loses nothing, and has no slow start.

use std::io;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use futures_util::FutureExt;
use tokio::io::{AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt, DuplexStream};
use tokio::net::TcpStream;
use tokio::sync::mpsc;
use tokio::time::{Instant, sleep_until};

use super::Throttle;

/// What the server may write ahead of the wire, as into a socket's buffer.
pub(super) const BUFFER_BYTES: usize = 64 << 10;
const PACKET_BYTES: usize = 1460;
/// How long one connection holds the wire before the next has its turn.
const TURN: Duration = Duration::from_millis(4);
/// How much of the time that a busy machine overslept is made up for.
const MAX_CATCH_UP: Duration = Duration::from_millis(50);

pub(super) struct Link {
    bytes_per_second: f64,
    round_trip: Duration,
    free_at: Mutex<Instant>,
    bytes_sent: AtomicU64,
}

impl Link {
    pub fn new(throttle: Option<Throttle>) -> Self {
        Self {
            bytes_per_second: throttle
                .map_or(f64::INFINITY, |it| it.bits_per_second / 8.0)
                .max(1.0),
            round_trip: throttle.map_or(Duration::ZERO, |it| it.round_trip),
            free_at: Mutex::new(Instant::now()),
            bytes_sent: AtomicU64::new(0),
        }
    }

    pub fn bytes_sent(&self) -> u64 {
        self.bytes_sent.load(Relaxed)
    }

    /// Carries bytes both ways until the server or the client has finished.
    pub async fn carry(&self, mut client: TcpStream, server: DuplexStream) {
        let _ = client.set_nodelay(true);
        let ((from_client, to_client), (from_server, to_server)) =
            (client.split(), tokio::io::split(server));
        let up = self.up(from_client, to_server).then(|_| std::future::pending::<()>());
        tokio::select! {
            _ = self.down(from_server, to_client) => {}
            () = up => {}
        }
    }

    /// The whole round trip is spent on the way up, which neither end can tell from half each way.
    async fn up(
        &self,
        mut from: impl AsyncRead + Unpin,
        mut to: impl AsyncWrite + Unpin,
    ) -> io::Result<()> {
        let handshake_ends = Instant::now() + self.round_trip;
        let (sender, mut in_flight) = mpsc::channel(1024);
        let send = async move {
            let mut buffer = [0; 8192];
            while let Ok(len @ 1..) = from.read(&mut buffer).await {
                let due = Instant::now().max(handshake_ends) + self.round_trip;
                if sender.send((due, buffer[..len].to_vec())).await.is_err() {
                    break;
                }
            }
            Ok(())
        };
        let deliver = async {
            while let Some((due, bytes)) = in_flight.recv().await {
                wait_until(due).await;
                to.write_all(&bytes).await?;
            }
            to.shutdown().await
        };
        tokio::try_join!(send, deliver).map(drop)
    }

    async fn down(
        &self,
        mut from: impl AsyncRead + Unpin,
        mut to: impl AsyncWrite + Unpin,
    ) -> io::Result<()> {
        let turn_bytes = (self.bytes_per_second * TURN.as_secs_f64()) as usize;
        let mut buffer = vec![0; turn_bytes.clamp(PACKET_BYTES, BUFFER_BYTES)];
        let mut due = Instant::now();
        loop {
            // Bytes that were waiting follow the last at once, however late this task has woken.
            let (len, ready_at) = match from.read(&mut buffer).now_or_never() {
                Some(len) => (len?, due.max(Instant::now() - MAX_CATCH_UP)),
                None => (from.read(&mut buffer).await?, Instant::now()),
            };
            if len == 0 {
                return to.shutdown().await;
            }
            due = self.reserve(len, ready_at);
            wait_until(due).await;
            self.bytes_sent.fetch_add(len as u64, Relaxed);
            to.write_all(&buffer[..len]).await?;
        }
    }

    /// Books the wire, and returns when the last byte arrives.
    fn reserve(&self, len: usize, ready_at: Instant) -> Instant {
        let mut free_at = self.free_at.lock().expect("no panic under the lock");
        *free_at =
            ready_at.max(*free_at) + Duration::from_secs_f64(len as f64 / self.bytes_per_second);
        *free_at
    }
}

/// A timer rounds up to the next millisecond, even for a time that has passed.
async fn wait_until(due: Instant) {
    if due > Instant::now() {
        sleep_until(due).await;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn connections_share_one_wire_and_idle_time_earns_nothing() {
        let link = Link::new(Some("8Mbit".parse().unwrap()));
        let start = Instant::now();
        let at = |ms| start + Duration::from_millis(ms);
        assert_eq!(link.reserve(250_000, at(0)), at(250));
        assert_eq!(link.reserve(250_000, at(10)), at(500));
        assert_eq!(link.reserve(500_000, at(9000)), at(9500));
    }
}
