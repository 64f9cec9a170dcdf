//! Objects that are kept for their next use.

use super::Limits;

/// Spare objects, such as hidden sprites: as many as the device can afford and the game has needed.
#[derive(Debug)]
pub struct Pool<T> {
    spare: Vec<T>,
    limits: Limits,
    /// The fewest that have been spare since the last sweep. Nobody would have missed them.
    unneeded: usize,
    swept_s: f64,
}

impl<T> Pool<T> {
    /// An empty pool.
    pub fn new(limits: Limits) -> Self {
        Self { spare: Vec::new(), limits, unneeded: 0, swept_s: 0.0 }
    }

    /// Changes its size. What is then too much goes at the next call of [`Self::sweep`].
    pub fn set_limits(&mut self, limits: Limits) {
        self.limits = limits;
    }

    /// The number of spare objects.
    pub fn spare(&self) -> usize {
        self.spare.len()
    }

    fn reserve(&self) -> usize {
        self.limits.preload_count.min(self.limits.pool_size)
    }

    /// Makes objects ahead of need, until [`Limits::preload_count`] are spare.
    pub fn preload<E>(&mut self, mut make: impl FnMut() -> Result<T, E>) -> Result<(), E> {
        while self.spare.len() < self.reserve() {
            self.spare.push(make()?);
        }
        Ok(())
    }

    /// A spare object, if there is one.
    pub fn take(&mut self) -> Option<T> {
        let object = self.spare.pop();
        self.unneeded = self.unneeded.min(self.spare.len());
        object
    }

    /// Keeps an object, or returns it to be freed if the pool is full.
    #[must_use = "what the pool refuses must be freed"]
    pub fn give_back(&mut self, object: T) -> Option<T> {
        if self.spare.len() >= self.limits.pool_size {
            return Some(object);
        }
        self.spare.push(object);
        None
    }

    /// The time from which a sweep could free any. A sleeping host should wake by then.
    pub fn next_sweep_s(&self) -> f64 {
        let due_s = self.swept_s + f64::from(self.limits.cleanup_interval_s);
        if self.spare.len() > self.reserve() { due_s } else { f64::INFINITY }
    }

    /// Call this in each frame, and free what it gives: once in each cleanup interval, the objects
    /// that were not needed in all of it, but for the preloaded number.
    pub fn sweep(&mut self, time_s: f64) -> impl Iterator<Item = T> {
        let mut kept = self.spare.len().min(self.limits.pool_size);
        if time_s - self.swept_s >= f64::from(self.limits.cleanup_interval_s) {
            kept = kept.min(self.reserve().max(self.spare.len() - self.unneeded));
            (self.swept_s, self.unneeded) = (time_s, kept);
        }
        self.unneeded = self.unneeded.min(kept);
        self.spare.drain(kept..)
    }
}
