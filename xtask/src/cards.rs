//! Builds the card demo into `target/demos/cards`, and serves it.

use std::process::Command;

use anyhow::Result;

use crate::shell::{command, run, target};
use crate::{npm, setup, town};

pub fn play() -> Result<()> {
    setup::chromium()?;
    npm::pack(&[])?;
    let (lissom, folder) = (town::command()?, target().join("demos/cards"));
    run(command("node demos/cards/build.mjs").arg(&folder).env("LISSOM_BIN", &lissom))?;
    run(Command::new(lissom).arg("serve").arg(folder.join("out")))
}
