//! Counts work, because a clock would make replays differ from one phone to the next.

/// The work that is left in a slice. Each task states its price in units of about 10 ns of a
/// desktop's time.
pub(super) struct Budget(i64);

impl Budget {
    pub fn new(units: u32) -> Self {
        Self(units.into())
    }

    #[inline(always)]
    pub fn remains(&self) -> bool {
        self.0 > 0
    }

    #[inline(always)]
    pub fn spend(&mut self, units: usize) {
        self.0 -= units as i64;
    }

    /// Runs `work` on no more than `share` has left, and charges both.
    pub fn lend(&mut self, share: &mut Self, work: impl FnOnce(&mut Self)) {
        let lent = self.0.min(share.0);
        let mut loan = Self(lent);
        work(&mut loan);
        self.0 -= lent - loan.0;
        share.0 -= lent - loan.0;
    }
}
