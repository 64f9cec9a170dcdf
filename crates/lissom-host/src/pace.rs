//! Holds a native frame loop to the rate that a governor allows.

use std::time::{Duration, Instant};

use lissom::tier::{Governor, Level};

/// Sleep ends this much early, since it may overrun and so miss the display's refresh.
const OVERSLEEP: Duration = Duration::from_millis(1);

pub(crate) struct Pace {
    governor: Governor,
    /// When the last frame began, if it was drawn. The gap after an idle one says nothing.
    drawn_at: Option<Instant>,
}

impl Pace {
    pub fn new(top: Level) -> Self {
        Self { governor: Governor::new(top), drawn_at: None }
    }

    /// Waits out what is left of a frame, and returns the level if it has changed.
    pub fn end_frame(&mut self, began: Instant, work: Duration, is_drawn: bool) -> Option<Level> {
        let before = std::mem::replace(&mut self.drawn_at, is_drawn.then_some(began));
        let interval_s = before.map(|before| (began - before).as_secs_f32());
        let step =
            interval_s.and_then(|seconds| self.governor.frame(seconds, Some(work.as_secs_f32())));
        if is_drawn {
            let frame = Duration::from_secs(1) / self.governor.level().frame_rate;
            std::thread::sleep(frame.saturating_sub(began.elapsed() + OVERSLEEP));
        }
        step
    }
}
