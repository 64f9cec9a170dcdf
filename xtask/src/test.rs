//! Every check that a change must pass.

use std::process::Command;

use anyhow::Result;

use crate::shell::{cargo, command, is_installed, root, run, target};
use crate::{dist, network, npm, setup, toolchains, town};

pub fn all() -> Result<()> {
    setup::rust_components()?;
    setup::compilers()?;
    setup::alsa()?;
    run(&mut cargo("fmt --all --check"))?;
    // Installing, linking and most tests leave a core idle, so two things go on at a time.
    together(compile, || install().and_then(|()| package()))?;
    together(|| run(&mut cargo("test --locked --workspace --all-features --no-fail-fast")), hosts)?;
    if !is_installed("weed") {
        eprintln!(
            "The tests against S3 were skipped. Install SeaweedFS, or micromamba to fetch it."
        );
    }
    Ok(())
}

fn together(
    one: impl FnOnce() -> Result<()> + Send,
    other: impl FnOnce() -> Result<()>,
) -> Result<()> {
    std::thread::scope(|scope| {
        let one = scope.spawn(one);
        let other = other();
        one.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)).and(other)
    })
}

fn compile() -> Result<()> {
    run(&mut cargo("clippy --locked --workspace --all-targets --all-features -- --deny warnings"))?;
    run(&mut cargo("test --locked --workspace --all-features --no-run"))?;
    // With the features that the tests have compiled everything for.
    run(&mut cargo("build --locked --workspace --all-features --bin network --bin town-window"))
}

fn install() -> Result<()> {
    toolchains::cargo_deny()?;
    setup::node_modules()?;
    setup::chromium()?;
    setup::fonts()?;
    toolchains::seaweedfs()?;
    setup::software_gl()?;
    setup::debian(&[("tmxrasterizer", "tiled")])
}

fn package() -> Result<()> {
    // The package's TypeScript is checked against the glue that this generates.
    npm::pack(&[])?;
    run(&mut command("npm run --silent check"))?;
    run(&mut command("cargo-deny --log-level error --all-features check licenses"))
}

/// Runs the demos and examples in a window, on a sound device and in a browser.
fn hosts() -> Result<()> {
    town::build_site(&target().join("debug/lissom"))?;
    network::build_site(Command::new(target().join("debug/network")))?;
    window()?;
    speakers()?;
    browser()
}

/// Has the example that `cargo test` has built, and the demos, draw a few frames on a virtual display.
fn window() -> Result<()> {
    if !cfg!(target_os = "linux") {
        return Ok(());
    }
    let example = target().join("debug/examples/window");
    run(command("xvfb-run --auto-servernum").arg(example).args(["sample/art/star.png", "5"]))?;
    run(command("xvfb-run --auto-servernum").arg(target().join("debug/network")).arg("3"))?;
    let (town, assets) = (target().join("debug/town-window"), town::site().join("assets"));
    run(command("xvfb-run --auto-servernum").arg(town).arg(assets).arg("3"))
}

/// Has another example play a sound to its end on ALSA's null device.
fn speakers() -> Result<()> {
    if !cfg!(target_os = "linux") {
        return Ok(());
    }
    run(command("timeout 60")
        .arg(target().join("debug/examples/speakers"))
        .args(["tests/audio/sounds/tone.opus", "2"])
        .env("ALSA_CONFIG_PATH", root().join("tests/audio/no-speakers.conf")))
}

/// The tests in Chromium, some of which use the command that `cargo test` has built.
fn browser() -> Result<()> {
    let (lissom, scratch) = (target().join("debug/lissom"), target().join("sample"));
    let mut build = Command::new(&lissom);
    run(build
        .arg("build")
        .arg(root().join("sample"))
        .arg("--out")
        .arg(scratch.join("out"))
        .arg("--cache")
        .arg(scratch.join("cache")))?;
    // Its symbols would only make packing slow.
    let (stripped, packages) = (scratch.join("lissom"), scratch.join("dist"));
    run(command("strip -o").arg(&stripped).arg(&lissom))?;
    dist::pack(&dist::for_this_machine(&stripped)?, &packages)?;
    run(command("npm test")
        .env("LISSOM_DIST", packages)
        .env("LISSOM_BIN", lissom)
        .env("LISSOM_REPORT", scratch.join("out-report/index.html")))
}
