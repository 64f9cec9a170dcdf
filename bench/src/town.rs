//! The town demo over its tour in Chromium, which `bench/town/run.mjs` drives.

use anyhow::{Result, ensure};

use crate::Arguments;
use crate::figures::Figures;

pub fn run(arguments: &Arguments) -> Result<Figures> {
    ensure!(arguments.inputs.is_empty(), "this benchmark plays the town demo, and takes no input");
    let mut figures = Figures::default();
    figures.add_from_node("town/run.mjs", &[])?;
    Ok(figures)
}
