//! The card demo's screens, and blur and text beside PixiJS, which `bench/screens/run.mjs` drives.

use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use serde_json::{Map, Value};

use crate::Arguments;
use crate::figures::Figures;

pub fn run(arguments: &Arguments) -> Result<Figures> {
    ensure!(
        arguments.inputs.is_empty(),
        "this benchmark makes its own scenes: vary them with --seed"
    );
    let folder = crate::workspace().join("screens");
    std::fs::create_dir_all(&folder)?;
    let mut node = Command::new("node");
    node.arg(crate::root().join("bench/screens/run.mjs"))
        .arg(folder)
        .arg(arguments.seed.to_string());
    node.env("LISSOM_BIN", std::path::absolute(crate::command()?)?);
    let output = node.stderr(Stdio::inherit()).output().context("cannot run node")?;
    ensure!(output.status.success(), "the run in Chromium failed");

    let mut figures = Figures::default();
    for (name, value) in serde_json::from_slice::<Map<String, Value>>(&output.stdout)? {
        figures.set(&name, value.as_f64().context("a figure that is not a number")?);
    }
    Ok(figures)
}
