//! Type-checks for systems that this one can neither link nor run for.

use anyhow::{Result, ensure};

use crate::shell::{cargo, root, run, target};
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
            "check --locked --keep-going --ignore-rust-version --profile chore --target {name} {selection}"
        );
        let mut check = cargo(&line);
        check.arg("--target-dir").arg(target().join("cross"));
        // Nothing is linked, so the libraries' C need not be compiled, which would take each system's SDK.
        let nothing = root().join("xtask/no-compiler.sh");
        check.envs(
            ["CC", "CXX", "AR"].map(|tool| (format!("{tool}_{name}").replace('-', "_"), &nothing)),
        );
        // The first keeps `cc` from looking for Apple's SDK, and the second LAME from configuring.
        check.envs([("CRATE_CC_NO_DEFAULTS", "1"), ("DOCS_RS", "1")]);
        run(check.env("RUSTC", toolchains::rustc(name, version)?))?;
    }
    Ok(())
}
