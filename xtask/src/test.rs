//! Every check that a change must pass, the quickest first.

use anyhow::Result;

use crate::setup;
use crate::shell::{cargo, command, run, target};

pub fn all() -> Result<()> {
    setup::rust_components()?;
    setup::cargo_deny()?;
    setup::node_modules()?;
    if std::env::var_os("CHROMIUM").is_none() {
        setup::debian(&[("chromium", "chromium")])?;
    }

    run(&mut cargo("fmt --all --check"))?;
    run(&mut command("npm run --silent check"))?;
    run(&mut command("cargo-deny --log-level error check licenses"))?;
    run(&mut cargo("clippy --locked --workspace --all-targets -- --deny warnings"))?;
    run(&mut cargo("test --locked --workspace"))?;
    browser()
}

/// The tests in Chromium, some of which use the command that `cargo test` has built.
fn browser() -> Result<()> {
    let (lissom, scratch) = (target().join("debug/lissom"), target().join("sample"));
    let mut build = std::process::Command::new(&lissom);
    run(build
        .arg("build")
        .arg(crate::shell::root().join("sample"))
        .arg("--out")
        .arg(scratch.join("out"))
        .arg("--cache")
        .arg(scratch.join("cache")))?;
    run(command("npm test")
        .env("LISSOM_BIN", lissom)
        .env("LISSOM_REPORT", scratch.join("out-report/index.html")))
}
