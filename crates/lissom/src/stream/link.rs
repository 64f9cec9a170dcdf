//! What is known of the network: how fast it is, which mirror answers, and when to try again.

use super::Options;

const FIRST_RETRY_MS: u64 = 250;
/// The longest rest before fetching ahead again, so the return of a network is soon noticed.
const MAX_REST_MS: u64 = 30_000;

/// The wait after some failures in a row: none until every mirror has had its turn, and then
/// doubling. `salt` spreads it by up to a quarter, so that players do not all come back at once.
pub(super) fn back_off_ms(failures: u8, mirrors: usize, salt: u64) -> u64 {
    let rounds = usize::from(failures) / mirrors.max(1);
    let wait = if rounds == 0 { 0 } else { FIRST_RETRY_MS << (rounds - 1).min(14) };
    wait + salt.wrapping_mul(0x9e37_79b9) % (wait / 4 + 1)
}

pub(super) struct Link {
    pub mirror: usize,
    mirrors: usize,
    whole_bodies: bool,
    /// Whether objects are encrypted, as the newest head says.
    pub is_encrypted: bool,
    /// Whether a server has answered a request for a range with a whole object.
    pub ignores_ranges: bool,
    pub received_bytes: u64,
    /// When bytes last came.
    pub heard_ms: u64,
    round_trip_ms: u64,
    bytes_per_second: u64,
    /// When the rate's present sample began, and `received_bytes` then.
    sample: (u64, u64),
    failures: u8,
    failed_ms: u64,
    /// When the limit on the rate allows another request, in microseconds.
    paced_us: u64,
}

impl Link {
    pub fn new(options: &Options) -> Self {
        Self {
            mirror: 0,
            mirrors: options.cdn.len(),
            whole_bodies: options.whole_bodies,
            is_encrypted: options.key.is_some(),
            ignores_ranges: false,
            received_bytes: 0,
            heard_ms: 0,
            round_trip_ms: 150,
            bytes_per_second: 250_000,
            sample: (0, 0),
            failures: 0,
            failed_ms: 0,
            paced_us: 0,
        }
    }

    /// The bytes to have on their way: enough that the link never waits for a request, and few
    /// enough that a file which is suddenly needed has little to share it with.
    pub fn window_bytes(&self) -> u64 {
        (self.bytes_per_second * self.round_trip_ms * 2 / 1000).clamp(4 << 10, 8 << 20)
    }

    /// How long some bytes would take, with the link to themselves.
    pub fn time_ms(&self, bytes: u64) -> u64 {
        bytes * 1000 / self.bytes_per_second.max(1)
    }

    /// Notes that the link has work again, so that its idle time is not taken for slowness.
    pub fn wake(&mut self, now_ms: u64) {
        self.sample = (now_ms + self.round_trip_ms, self.received_bytes);
    }

    /// A long wait for an answer is more often a queue than a longer way, so it counts for little,
    /// and for nothing where it includes the body's time.
    pub fn answered(&mut self, wait_ms: u64) {
        let drifted = if self.whole_bodies {
            self.round_trip_ms
        } else {
            (15 * self.round_trip_ms + wait_ms) / 16
        };
        self.round_trip_ms = wait_ms.min(drifted).clamp(40, 2000);
    }

    pub fn received(&mut self, bytes: usize, now_ms: u64) {
        self.received_bytes += bytes as u64;
        self.heard_ms = now_ms;
        let span_ms = now_ms.saturating_sub(self.sample.0);
        if span_ms >= 2 * self.round_trip_ms {
            // A low sample may only mean that little was asked for.
            let rate = (self.received_bytes - self.sample.1) * 1000 / span_ms;
            self.bytes_per_second = rate.max((rate + self.bytes_per_second) / 2);
            self.sample = (now_ms, self.received_bytes);
        }
    }

    pub fn succeeded(&mut self) {
        self.failures = 0;
    }

    /// Requests that were on their way together fail together, and count once.
    pub fn failed(&mut self, mirror: usize, started_ms: u64, now_ms: u64) {
        if mirror == self.mirror && started_ms >= self.failed_ms {
            self.mirror = (mirror + 1) % self.mirrors;
            (self.failures, self.failed_ms) = (self.failures.saturating_add(1), now_ms);
            self.bytes_per_second /= 2;
        }
    }

    pub fn is_failing(&self) -> bool {
        self.failures > 0
    }

    /// Charges a request to the limit on the rate.
    pub fn pace(&mut self, bytes: u64, bytes_per_second: Option<u32>, now_ms: u64) {
        if let Some(rate @ 1..) = bytes_per_second {
            self.paced_us = self.paced_us.max(now_ms * 1000) + bytes * 1_000_000 / u64::from(rate);
        }
    }

    pub fn forget_pace(&mut self) {
        self.paced_us = 0;
    }

    /// When something may next be fetched ahead of need.
    pub fn free_ms(&self) -> u64 {
        let rest_ms = back_off_ms(self.failures, self.mirrors, self.failed_ms).min(MAX_REST_MS);
        (self.failed_ms + rest_ms).max(self.paced_us / 1000)
    }
}
