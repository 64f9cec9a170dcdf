//! The town demo over its tour in Chromium, which `bench/town/run.mjs` drives.

use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use serde_json::{Map, Value};

use crate::Arguments;
use crate::figures::Figures;

pub fn run(arguments: &Arguments) -> Result<Figures> {
    ensure!(arguments.inputs.is_empty(), "this benchmark plays the town demo, and takes no input");
    let mut node = Command::new("node");
    node.arg(crate::root().join("bench/town/run.mjs")).stderr(Stdio::inherit());
    let output = node.output().context("cannot run node")?;
    ensure!(output.status.success(), "the run in Chromium failed");
    let mut figures = Figures::default();
    for (name, value) in serde_json::from_slice::<Map<String, Value>>(&output.stdout)? {
        figures.set(&name, value.as_f64().context("a figure that is not a number")?);
    }
    Ok(figures)
}
