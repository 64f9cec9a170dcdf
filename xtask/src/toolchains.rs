//! Fetches the programs that a system lacks, or has too old, into `target/toolchains`.
//!
//! conda-forge has them all ready built, so it is used where micromamba is installed. Only
//! SeaweedFS has no other source.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use crate::shell::{answer, cargo, command, is_installed, run, toolchain};

/// Earlier ones lack passes that the modules need.
const OLDEST_BINARYEN: u32 = 121;

/// A compiler for `target`: the usual one if rustup can give it that, else conda-forge's `version`.
pub fn rustc(target: &str, version: &str) -> Result<PathBuf> {
    let name = format!("rust-{target}");
    let fetched = toolchain(&name).join("bin/rustc");
    let libraries = answer(&format!("rustc --print target-libdir --target {target}"));
    let add = format!("rustup target add {target}");
    if libraries.is_some_and(|folder| Path::new(&folder).is_dir()) {
        return Ok("rustc".into());
    }
    if !fetched.exists() {
        if answer(&add).is_some() {
            return Ok("rustc".into());
        }
        ensure!(has_conda(), "Rust lacks the target {target}. Run `{add}`, and try again.");
        from_conda(&name, &format!("rust={version} rust-std-{target}={version}"))?;
    }
    Ok(fetched)
}

pub fn wasm_opt() -> Result<()> {
    let version = answer("wasm-opt --version")
        .and_then(|said| said.split_whitespace().nth(2)?.parse::<u32>().ok());
    if version >= Some(OLDEST_BINARYEN) {
        Ok(())
    } else if has_conda() {
        from_conda("binaryen", &format!("binaryen>={OLDEST_BINARYEN}"))
    } else {
        from_npm("binaryen", &format!("binaryen@{OLDEST_BINARYEN}"))
    }
}

/// Vite needs a Node that can `require` a module: 20.19, 22.12 or later. Debian 12 and Ubuntu 24.04 have 18.
pub fn node() -> Result<()> {
    if answer("node --print process.features.require_module").is_some_and(|said| said == "true") {
        Ok(())
    } else if has_conda() {
        from_conda("nodejs", "nodejs=22")
    } else {
        // Debian's npm runs only on Debian's Node.
        from_npm("nodejs", "node@22 npm@10")
    }
}

pub fn cargo_deny() -> Result<()> {
    if is_installed("cargo-deny") {
        Ok(())
    } else if has_conda() {
        from_conda("cargo-deny", "cargo-deny")
    } else {
        run(cargo("install --locked --debug cargo-deny --root").arg(toolchain("cargo-deny")))
    }
}

/// A real S3 server, which the tests start on loopback. They skip those that need it if there is none.
pub fn seaweedfs() -> Result<()> {
    if is_installed("weed") || !has_conda() { Ok(()) } else { from_conda("seaweedfs", "seaweedfs") }
}

fn has_conda() -> bool {
    is_installed("micromamba")
}

fn from_conda(name: &str, packages: &str) -> Result<()> {
    let create = format!("micromamba create --yes --quiet --channel conda-forge {packages}");
    run(command(&create).arg("--prefix").arg(toolchain(name)))
}

fn from_npm(name: &str, packages: &str) -> Result<()> {
    let install = format!("npm install --global --no-audit --no-fund {packages}");
    run(command(&install).arg("--prefix").arg(toolchain(name)))
}
