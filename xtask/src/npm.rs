//! Builds the npm package into `npm/dist`, and packs it into `target/npm`.

use std::fs;

use anyhow::Result;

use crate::shell::{command, root, run, target};
use crate::{setup, wasm};

const LICENCES: [&str; 2] = ["LICENSE-APACHE", "LICENSE-MIT"];

/// If `modules` names any, the other WebAssembly modules stay as they were last built.
pub fn pack(modules: &[String]) -> Result<()> {
    setup::node_modules()?;
    let (package, packed) = (root().join("npm"), target().join("npm"));
    let (generated, dist) = (package.join("src/wasm"), package.join("dist"));
    wasm::build(&generated, modules)?;

    for folder in [&dist, &packed] {
        if folder.exists() {
            fs::remove_dir_all(folder)?;
        }
    }
    run(&mut command("npx --no-install tsc --project npm"))?;
    fs::create_dir_all(dist.join("wasm"))?;
    for file in fs::read_dir(generated)? {
        let file = file?;
        fs::copy(file.path(), dist.join("wasm").join(file.file_name()))?;
    }
    for licence in LICENCES {
        fs::copy(root().join(licence), package.join(licence))?;
    }
    fs::create_dir_all(&packed)?;
    run(command("npm pack --silent ./npm --pack-destination").arg(packed))
}
