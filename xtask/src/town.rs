//! Builds the town demo into `target/demos/town`, and runs it.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, bail};

use crate::shell::{cargo, root, run, target};
use crate::{lissom, wasm};

/// What a browser is served. `assets` in it is the output of `lissom build`.
pub fn site() -> PathBuf {
    target().join("demos/town/site")
}

pub fn play(options: &[String]) -> Result<()> {
    match options {
        [] => {
            assets(&lissom::command()?)?;
            run(cargo("run --release --package town --").arg(site().join("assets")))
        }
        [web] if web == "--web" => {
            let lissom = lissom::command()?;
            build_site(&lissom)?;
            run(Command::new(lissom).arg("serve").arg(site()))
        }
        [build] if build == "--build" => build_site(&lissom::command()?),
        _ => bail!("usage: cargo xtask town [--web | --build]"),
    }
}

/// Paints the art, and builds it.
fn assets(lissom: &Path) -> Result<()> {
    let (source, cache) = (site().with_file_name("source"), site().with_file_name("cache"));
    if source.exists() {
        fs::remove_dir_all(&source)?;
    }
    run(cargo("run --quiet --package town-art --").arg(&source))?;
    let mut build = Command::new(lissom);
    build.arg("build").arg(source).args(["--target", "web", "--strict", "--cache"]).arg(cache);
    run(build
        .arg("--report")
        .arg(site().with_file_name("report"))
        .arg("--out")
        .arg(site().join("assets")))
}

pub fn build_site(lissom: &Path) -> Result<()> {
    assets(lissom)?;
    // The package's modules are compiled for size. A game's own can afford speed.
    let selection = "--package town --lib --config profile.wasm.package.lissom.opt-level=3 \
        --config profile.wasm.package.lissom-format.opt-level=3 \
        --config profile.wasm.package.glam.opt-level=3";
    wasm::bind(selection, "town", &site().join("wasm"), "town")?;
    for file in ["index.html", "main.js", "town.js", "host/utf8.js"] {
        fs::create_dir_all(site().join(file).parent().expect("it lies in the site"))?;
        fs::copy(root().join("demos/town/web").join(file), site().join(file))?;
    }
    Ok(())
}
