//! The card demo's screens, and blur and text beside PixiJS, which `bench/screens/run.mjs` drives.

use anyhow::{Result, ensure};

use crate::Arguments;
use crate::figures::Figures;

pub fn run(arguments: &Arguments) -> Result<Figures> {
    ensure!(
        arguments.inputs.is_empty(),
        "this benchmark makes its own scenes: vary them with --seed"
    );
    let folder = crate::workspace().join("screens");
    std::fs::create_dir_all(&folder)?;
    let mut figures = Figures::default();
    figures.add_from_node("screens/run.mjs", &[&folder, arguments.seed.to_string().as_ref()])?;
    Ok(figures)
}
