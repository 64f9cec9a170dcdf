//! Runs the network demo, or builds its page into `target/demos/network`.

use std::fs::{self, File};
use std::path::PathBuf;

use anyhow::{Result, bail};

use crate::npm;
use crate::shell::{cargo, command, copy_folder, root, run, target};

const RUN: &str = "run --quiet --release --package network --features window";

pub fn play(options: &[String]) -> Result<()> {
    match options {
        [] => run(&mut cargo(RUN)),
        [web] if web == "--web" => {
            npm::pack(&["core3d".into(), "core3d-simd".into(), "tier".into()])?;
            let site = build_site(cargo(&format!("{RUN} --")))?;
            run(command("npx --no-install vite preview --outDir").arg(site))
        }
        _ => bail!("usage: cargo xtask network [--web]"),
    }
}

/// Takes the command that starts the native demo, for its layout. The npm package must be built.
pub fn build_site(mut native: std::process::Command) -> Result<PathBuf> {
    let site = compile_page()?;
    run(native.arg("--layout").stdout(File::create(site.join("layout.json"))?))?;
    Ok(site)
}

pub fn compile_page() -> Result<PathBuf> {
    let (source, site) = (root().join("demos/network/web"), target().join("demos/network"));
    run(command("npx --no-install tsc --outDir").arg(&site).arg("--project").arg(&source))?;
    fs::copy(source.join("index.html"), site.join("index.html"))?;
    copy_folder(&root().join("npm/dist"), &site.join("lissom"))?;
    Ok(site)
}
