//! A crowd of skeletons beside the DragonBones runtime, which `bench/skeletons/run.mjs` drives.

use anyhow::{Context, Result};

use crate::Arguments;
use crate::figures::Figures;

pub fn run(arguments: &Arguments) -> Result<Figures> {
    let data = crate::public_data();
    let folder = (arguments.inputs.first().cloned())
        .or(data.map(|data| data.join("atlases/dragonbones")))
        .context("name a folder with a DragonBones export in it, or set LISSOM_TEST_DATA")?;
    let mut figures = Figures::default();
    figures.add_from_node("skeletons/run.mjs", &[&folder, &crate::workspace()])?;
    Ok(figures)
}
