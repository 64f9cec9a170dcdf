//! A crowd of skeletons beside the DragonBones runtime, which `bench/skeletons/run.mjs` drives.

use std::path::PathBuf;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use serde_json::{Map, Value};

use crate::Arguments;
use crate::figures::Figures;

pub fn run(arguments: &Arguments) -> Result<Figures> {
    let data = std::env::var_os("LISSOM_TEST_DATA").map(PathBuf::from);
    let folder = (arguments.inputs.first().cloned())
        .or(data.map(|data| data.join("atlases/dragonbones")))
        .context("name a folder with a DragonBones export in it, or set LISSOM_TEST_DATA")?;
    let mut node = Command::new("node");
    node.arg(crate::root().join("bench/skeletons/run.mjs")).arg(folder).arg(crate::workspace());
    node.env("LISSOM_BIN", crate::command()?).stderr(Stdio::inherit());
    let output = node.output().context("cannot run node")?;
    ensure!(output.status.success(), "the run in Chromium failed");
    let mut figures = Figures::default();
    for (name, value) in serde_json::from_slice::<Map<String, Value>>(&output.stdout)? {
        figures.set(&name, value.as_f64().context("a figure that is not a number")?);
    }
    Ok(figures)
}
