//! The game systems: red dots, audio and device tiers.

use anyhow::Result;

use crate::Arguments;
use crate::figures::Figures;

/// Each system adds its own figures.
const PARTS: &[fn(&Arguments, &mut Figures) -> Result<()>] = &[];

pub fn run(arguments: &Arguments) -> Result<Figures> {
    let mut figures = Figures::default();
    PARTS.iter().try_for_each(|measure| measure(arguments, &mut figures))?;
    Ok(figures)
}
