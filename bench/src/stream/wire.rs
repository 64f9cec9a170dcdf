//! A link in simulated time: answers start after a round trip, and share the bandwidth equally.

pub const ROUND_TRIP_MS: u64 = 150;
pub const TICK_MS: u64 = 5;
/// What an answer's headers take of the link.
pub const HEADER_BYTES: usize = 300;

struct Flow {
    id: u32,
    start_ms: u64,
    header_bytes: usize,
    body_bytes: usize,
}

/// Some of an answer's body.
pub struct Arrival {
    pub id: u32,
    pub bytes: usize,
    pub is_last: bool,
}

pub struct Wire {
    bytes_per_tick: usize,
    flows: Vec<Flow>,
}

impl Wire {
    pub fn new(bytes_per_second: f64) -> Self {
        Self {
            bytes_per_tick: (bytes_per_second * TICK_MS as f64 / 1000.0) as usize,
            flows: Vec::new(),
        }
    }

    pub fn request(&mut self, id: u32, body_bytes: usize, now_ms: u64) {
        let start_ms = now_ms + ROUND_TRIP_MS;
        self.flows.push(Flow { id, start_ms, header_bytes: HEADER_BYTES, body_bytes });
    }

    /// What is in the air when a request is dropped still comes, and is wasted.
    pub fn cancel(&mut self, id: u32, now_ms: u64) {
        let sharing = self.flows.iter().filter(|flow| flow.start_ms <= now_ms).count().max(1);
        let in_the_air = self.bytes_per_tick * (ROUND_TRIP_MS / TICK_MS) as usize / sharing;
        for flow in self.flows.iter_mut().filter(|flow| flow.id == id) {
            flow.body_bytes = flow.body_bytes.min(in_the_air);
        }
    }

    pub fn requests(&self) -> usize {
        self.flows.len()
    }

    /// What arrives in the tick that ends now.
    pub fn tick(&mut self, now_ms: u64) -> Vec<Arrival> {
        // The shortest go first, so that the others get what they leave.
        self.flows.sort_by_key(|flow| flow.header_bytes + flow.body_bytes);
        let mut sharing = self.flows.iter().filter(|flow| flow.start_ms < now_ms).count();
        let (mut left, mut arrivals) = (self.bytes_per_tick, Vec::new());
        self.flows.retain_mut(|flow| {
            if flow.start_ms >= now_ms {
                return true;
            }
            let share = (left / sharing).min(flow.header_bytes + flow.body_bytes);
            (left, sharing) = (left - share, sharing - 1);
            let bytes = share.saturating_sub(flow.header_bytes);
            flow.header_bytes -= share - bytes;
            flow.body_bytes -= bytes;
            let is_last = flow.header_bytes + flow.body_bytes == 0;
            if bytes > 0 || is_last {
                arrivals.push(Arrival { id: flow.id, bytes, is_last });
            }
            !is_last
        });
        arrivals
    }
}
