//! What the systems cost through the npm package, which `bench/systems/package.mjs` measures.

use anyhow::Result;

use crate::Arguments;
use crate::figures::Figures;

pub fn measure(_: &Arguments, figures: &mut Figures) -> Result<()> {
    figures.add_from_node("systems/package.mjs", &[])
}
