//! The runtime's systems, in Rust and through the npm package.
//!
//! Each module states its units. Its namesake in `bench/scale/systems` does the same jobs in Node.js.
//! Every job starts with cold caches, as it would in a frame of a game.

pub mod loader;
pub mod mixer;
pub mod paths;
pub mod reddot;
pub mod tiers;

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::Result;
use serde::Deserialize;

use super::growth::{Growth, Run};
use crate::cost;
use crate::figures::{Figures, printed_by_node};

/// The quickest run of each job at one size.
#[derive(Default)]
struct Jobs(Vec<(&'static str, &'static str, Run)>);

impl Jobs {
    fn time<T>(
        &mut self,
        name: &'static str,
        (units, unit): (usize, &'static str),
        work: impl FnOnce() -> T,
    ) -> T {
        cost::empty_caches();
        let start_ms = cost::thread_ms();
        let result = work();
        let seconds = (cost::thread_ms() - start_ms) / 1000.0;
        match self.0.iter_mut().find(|job| job.0 == name) {
            Some((.., (_, best))) => *best = best.min(seconds),
            None => self.0.push((name, unit, (units as f64, seconds))),
        }
        result
    }

    /// For a job whose units are known only once it is done.
    fn set_units(&mut self, name: &str, units: usize) {
        self.0.iter_mut().filter(|job| job.0 == name).for_each(|job| job.2.0 = units as f64);
    }
}

/// Takes the three inputs in turn, so that a busy spell of the machine falls on all of them.
fn in_rounds<Input>(
    rounds: usize,
    inputs: &[Input; 3],
    mut run: impl FnMut(&mut Jobs, &Input) -> Result<()>,
) -> Result<Vec<Growth>> {
    let mut sizes = <[Jobs; 3]>::default();
    for _ in 0..rounds {
        sizes.iter_mut().zip(inputs).try_for_each(|(jobs, input)| run(jobs, input))?;
    }
    Ok(Growth::of_each(sizes.map(|jobs| jobs.0)))
}

/// Runs a system's script, with a file for each of `inputs`.
fn in_node(system: &str, inputs: &[&[u8]], figures: &mut Figures) -> Result<Vec<Growth>> {
    #[derive(Deserialize)]
    struct Printed {
        jobs: Vec<Growth>,
        figures: BTreeMap<String, f64>,
    }
    let folder = tempfile::tempdir()?;
    let files: Vec<_> = (0..inputs.len()).map(|at| folder.path().join(at.to_string())).collect();
    files.iter().zip(inputs).try_for_each(|(file, bytes)| std::fs::write(file, bytes))?;
    let files: Vec<&Path> = files.iter().map(AsRef::as_ref).collect();
    let printed: Printed = printed_by_node(&format!("scale/systems/{system}.mjs"), &files)?;
    printed.figures.iter().for_each(|(name, value)| figures.set(name, *value));
    Ok(printed.jobs)
}
