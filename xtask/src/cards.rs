//! Builds the card demo into `target/demos/cards`, and serves it.

use std::process::Command;

use anyhow::Result;

use crate::shell::{command, run, target};
use crate::{lissom, npm, setup};

pub fn play() -> Result<()> {
    setup::chromium()?;
    setup::fonts()?;
    npm::pack(&[])?;
    let (lissom, folder) = (lissom::command()?, target().join("demos/cards"));
    run(command("node demos/cards/build.mjs").arg(&folder).env("LISSOM_BIN", &lissom))?;
    run(Command::new(lissom).arg("serve").arg(folder.join("out")))
}
