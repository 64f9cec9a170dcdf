//! The command, for the chores that use it.

use std::path::PathBuf;

use anyhow::Result;

use crate::setup;
use crate::shell::{cargo, run, target};

pub const FILE_NAME: &str = if cfg!(windows) { "lissom.exe" } else { "lissom" };

/// The `lissom` that `LISSOM_BIN` names, or else one that is built now.
pub fn command() -> Result<PathBuf> {
    if let Some(named) = std::env::var_os("LISSOM_BIN") {
        return Ok(std::path::absolute(named)?);
    }
    setup::compilers()?;
    run(&mut cargo("build --locked --release --package lissom-cli"))?;
    Ok(target().join("release").join(FILE_NAME))
}
