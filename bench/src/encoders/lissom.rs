//! Runs the `lissom` command as a user would.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::Result;
use lissom_build::report::Report;

use crate::cost::{self, Cost};

pub struct Run {
    pub cost: Cost,
    pub out: PathBuf,
    pub report: Report,
}

/// Builds `game` into `scratch`, whose cache is empty the first time.
pub fn build(game: &Path, scratch: &Path, arguments: &[&str]) -> Result<Run> {
    let out = scratch.join("out");
    let mut command = Command::new(crate::command()?);
    command
        .arg("build")
        .arg(game)
        .arg("--out")
        .arg(&out)
        .arg("--cache")
        .arg(scratch.join("cache"))
        .args(arguments);
    let cost = cost::of_command(command.stdout(Stdio::null()))?;
    Ok(Run { cost, report: Report::load(&out)?, out })
}

impl Run {
    /// Each source in `game`, with its output.
    pub fn pairs(&self, game: &Path) -> Vec<(PathBuf, PathBuf)> {
        self.report
            .files
            .iter()
            .map(|file| (game.join(&file.source), self.out.join(&file.output)))
            .collect()
    }
}
