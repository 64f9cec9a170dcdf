//! Builds the npm package into `npm/dist`, and packs it into `target/npm`.

use std::fs;
use std::path::Path;

use anyhow::Result;

use crate::shell::{command, copy_folder, empty, root, run, target};
use crate::{setup, wasm};

/// If `modules` names any, the other WebAssembly modules stay as they were last built.
pub fn pack(modules: &[String]) -> Result<()> {
    setup::node_modules()?;
    let (package, packed) = (root().join("npm"), target().join("npm"));
    let (generated, dist) = (package.join("src/wasm"), package.join("dist"));
    wasm::build(&generated, modules)?;

    empty(&dist)?;
    empty(&packed)?;
    run(&mut command("npx --no-install tsc --project npm"))?;
    copy_folder(&generated, &dist.join("wasm"))?;
    copy_licences(&package)?;
    pack_folder(&package, &packed)
}

pub fn copy_licences(package: &Path) -> Result<()> {
    for licence in ["LICENSE-APACHE", "LICENSE-MIT"] {
        fs::copy(root().join(licence), package.join(licence))?;
    }
    Ok(())
}

pub fn pack_folder(package: &Path, into: &Path) -> Result<()> {
    run(command("npm pack --silent").arg(package).arg("--pack-destination").arg(into))
}
