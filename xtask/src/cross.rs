//! Type-checks for systems that this one can neither link nor run for.

use anyhow::{Result, ensure};

use crate::shell::{cargo, run, target};
use crate::toolchains;

/// A phone's app brings its own window and GL context.
const RUNTIME: &str = "--package lissom --package lissom-host --features lissom/audio,\
    lissom-host/3d,lissom-host/astc-decoder,lissom-host/font,lissom-host/probe,\
    lissom-host/speakers,lissom-host/stream";
const EVERYTHING: &str =
    "--package lissom-cli --package lissom-host --package xtask --all-features";

/// Each target, the newest Rust that conda-forge has for it, and what is checked.
const CHECKS: [(&str, &str, &str); 3] = [
    ("aarch64-linux-android", "1.93.1", RUNTIME),
    ("aarch64-apple-ios", "1.93.1", RUNTIME),
    ("x86_64-pc-windows-msvc", "1.95.0", EVERYTHING),
];

/// Checks one target, or all.
pub fn check(only: Option<&String>) -> Result<()> {
    let names = CHECKS.map(|(name, ..)| name);
    ensure!(only.is_none_or(|only| names.contains(&&**only)), "Name one of {}.", names.join(", "));
    for (name, version, selection) in CHECKS {
        if only.is_some_and(|only| only != name) {
            continue;
        }
        let line = format!(
            "check --locked --ignore-rust-version --profile chore --target {name} {selection}"
        );
        let mut check = cargo(&line);
        check.arg("--target-dir").arg(target().join("cross"));
        // Nothing is linked, so the libraries' C need not be compiled, which would take each system's SDK.
        check.envs(["CC", "CXX", "AR"].map(|tool| (format!("{tool}_{name}"), "true")));
        run(check.env("RUSTC", toolchains::rustc(name, version)?))?;
    }
    Ok(())
}
