//! One job, timed at three sizes.

use serde::Deserialize;

/// The work done, in a job's own unit, and the processor seconds that it took.
pub type Run = (f64, f64);

/// A script prints each as `{ "name": "ts_move_sprites", "unit": "sprite", "runs": [[200, 0.001], …] }`.
#[derive(Deserialize)]
pub struct Growth {
    /// In snake case. It starts with its interface: `command`, `rust` or `ts`.
    pub name: String,
    /// What is counted, in the singular.
    pub unit: String,
    /// On a tiny input, one of the usual size, and ten times that.
    pub runs: [Run; 3],
}

impl Growth {
    pub fn new(name: &str, unit: &str, runs: [Run; 3]) -> Self {
        Self { name: name.into(), unit: unit.into(), runs }
    }

    /// Makes a growth of each job that all three sizes have timed, in the same order.
    pub fn of_each(sizes: [Vec<(&str, &str, Run)>; 3]) -> Vec<Self> {
        let [tiny, usual, tenfold] = sizes;
        let jobs = tiny.into_iter().zip(usual).zip(tenfold);
        jobs.map(|((a, b), c)| Self::new(a.0, a.1, [a.2, b.2, c.2])).collect()
    }

    pub fn seconds_per_unit(&self) -> [f64; 3] {
        self.runs.map(|(units, seconds)| seconds / units)
    }

    /// The rise in time for each unit, from the usual size to ten times that.
    pub fn rise(&self) -> f64 {
        let [_, usual, tenfold] = self.seconds_per_unit();
        tenfold / usual
    }
}
