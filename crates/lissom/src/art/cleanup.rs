//! The timer that has idle textures freed before the budget forces it.

#[derive(Default)]
pub(super) struct Cleanup {
    /// Zero for never.
    pub interval_s: f32,
    /// When the last clean-up was.
    time_s: f64,
    frame: u64,
}

impl Cleanup {
    /// What was last used before the frame that this returns has been idle for a whole interval.
    /// It is zero unless a clean-up is due.
    pub fn take_due(&mut self, frame: u64, time_s: f64) -> u64 {
        if self.interval_s > 0.0 && time_s - self.time_s >= self.interval_s.into() {
            self.time_s = time_s;
            return std::mem::replace(&mut self.frame, frame);
        }
        0
    }
}
