//! What the systems cost through the npm package, which `bench/systems/package.mjs` measures.

use std::collections::BTreeMap;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};

use crate::Arguments;
use crate::figures::Figures;

pub fn measure(_: &Arguments, figures: &mut Figures) -> Result<()> {
    let mut node = Command::new("node");
    node.arg(crate::root().join("bench/systems/package.mjs"));
    let output = node.stderr(Stdio::inherit()).output().context("cannot run node")?;
    ensure!(output.status.success(), "the run in Node failed");
    let measured: BTreeMap<String, f64> = serde_json::from_slice(&output.stdout)?;
    measured.iter().for_each(|(name, value)| figures.set(name, *value));
    Ok(())
}
