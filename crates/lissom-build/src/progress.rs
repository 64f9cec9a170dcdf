//! How a build tells its caller how far it has come.

/// Hears of a build's stages. Calls come from any thread.
pub trait Progress: Sync {
    /// A stage begins, with this much work in units of its own.
    fn start(&self, stage: &str, work: u64);
    /// Some of the stage's work is done.
    fn advance(&self, work: u64);
}

/// Reports nothing.
impl Progress for () {
    fn start(&self, _: &str, _: u64) {}
    fn advance(&self, _: u64) {}
}
