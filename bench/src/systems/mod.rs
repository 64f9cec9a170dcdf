//! The game systems: red dots, audio and device tiers.

mod audio;
mod gpus;
// The slow model, and the trial against it, are those of the runtime's own tests.
#[path = "../../../crates/lissom/tests/runtime/reddot/model.rs"]
mod model;
mod package;
mod reddot;
mod spectrum;
#[path = "../../../crates/lissom/tests/runtime/reddot/trial.rs"]
mod trial;

use anyhow::Result;

use crate::Arguments;
use crate::figures::Figures;

/// Each system adds its own figures.
const PARTS: &[fn(&Arguments, &mut Figures) -> Result<()>] =
    &[reddot::measure, audio::measure, gpus::measure, package::measure];

pub fn run(arguments: &Arguments) -> Result<Figures> {
    let mut figures = Figures::default();
    PARTS.iter().try_for_each(|measure| measure(arguments, &mut figures))?;
    Ok(figures)
}
