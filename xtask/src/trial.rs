//! Installs the command outside the checkout, in the ways that users do, and builds the sample with it.

use std::path::Path;
use std::process::Command;

use anyhow::{Result, bail};

use crate::shell::{cargo, command, empty, root, run, target};
use crate::{lissom, setup};

const VERSION: &str = env!("CARGO_PKG_VERSION");
const PUBLISHED: [&str; 8] = [
    "lissom",
    "lissom-build",
    "lissom-cli",
    "lissom-disk",
    "lissom-format",
    "lissom-host",
    "lissom-net",
    "lissom-verify",
];

/// Tries one source, or both.
pub fn install(source: Option<&String>) -> Result<()> {
    setup::compilers()?;
    match source.map(String::as_str) {
        Some("git") => trial(from_git),
        Some("crates") => trial(from_crates),
        None => trial(from_git).and_then(|()| trial(from_crates)),
        Some(_) => bail!("usage: cargo xtask trial [git | crates]"),
    }
}

fn trial(installer: fn(&Path) -> Result<Command>) -> Result<()> {
    let folder = std::env::temp_dir().join(format!("lissom-trial-{}", std::process::id()));
    empty(&folder)?;
    // Trials share the compiled libraries. Cargo would take our own crates for fresh too, whatever changed.
    let built = target().join("trial");
    run(on_published("clean --release").arg("--target-dir").arg(&built))?;
    let mut install = installer(&folder)?;
    run(install.args(["--root", ".", "--target-dir"]).arg(built).current_dir(&folder))?;
    let mut build = Command::new(folder.join("bin").join(lissom::FILE_NAME));
    build.arg("build").arg(root().join("sample")).current_dir(&folder);
    run(build.args(["--out", "out", "--cache", "cache", "--strict"]))?;
    Ok(std::fs::remove_dir_all(folder)?)
}

/// The last commit, with the versions of its lock file.
fn from_git(_: &Path) -> Result<Command> {
    let mut install = cargo("install --locked lissom-cli --git");
    install.arg(format!("file://{}", root().display()));
    Ok(install)
}

/// The crates as a registry would get them, with the newest versions of what they use.
fn from_crates(folder: &Path) -> Result<Command> {
    run(&mut on_published("package --locked --allow-dirty --no-verify"))?;
    let mut install = cargo(&format!("install --path lissom-cli-{VERSION}"));
    for name in PUBLISHED {
        let packed = target().join(format!("package/{name}-{VERSION}.crate"));
        run(command("tar -xzf").arg(packed).current_dir(folder))?;
        install.arg(format!("--config=patch.crates-io.{name}.path='{name}-{VERSION}'"));
    }
    Ok(install)
}

fn on_published(line: &str) -> Command {
    cargo(&format!("{line} --package {}", PUBLISHED.join(" --package ")))
}
