//! Installs what the chores need from the system's own packages, where it is missing.

use anyhow::{Result, ensure};

use crate::shell::{answer, command, is_installed, root, run};
use crate::toolchains;

/// Takes each program with the Debian package that holds it.
pub fn debian(programs: &[(&str, &str)]) -> Result<()> {
    let missing = programs.iter().filter(|(program, _)| !is_installed(program));
    install(&missing.map(|(_, package)| *package).collect::<Vec<_>>())
}

/// Installs Debian packages, on systems that can be asked whether they have them.
fn packages(names: &str) -> Result<()> {
    let is_missing = |name: &&str| {
        answer(&format!("dpkg-query --show --showformat ${{db:Status-Status}} {name}"))
            .is_none_or(|status| !status.starts_with("installed"))
    };
    if !is_installed("dpkg-query") {
        return Ok(());
    }
    install(&names.split(' ').filter(is_missing).collect::<Vec<_>>())
}

fn install(missing: &[&str]) -> Result<()> {
    if missing.is_empty() {
        return Ok(());
    }
    let is_root = answer("id -u").is_some_and(|id| id == "0");
    ensure!(
        is_installed("apt-get") && (is_root || is_installed("sudo")),
        "Install {}, and try again.",
        missing.join(", ")
    );
    let sudo = if is_root { "" } else { "sudo" };
    let apt = format!("{sudo} env DEBIAN_FRONTEND=noninteractive apt-get -qq");
    run(&mut command(&format!("{apt} update")))?;
    run(command(&format!("{apt} install --yes --no-install-recommends")).args(missing))
}

/// What the encoders are built with. Without nasm, mozjpeg is built with no vector instructions.
pub fn compilers() -> Result<()> {
    packages("g++ make nasm")
}

pub fn chromium() -> Result<()> {
    let is_found = std::env::var_os("CHROMIUM").is_some()
        || ["chromium", "google-chrome"].into_iter().any(is_installed);
    if is_found {
        return Ok(());
    }
    let system = std::fs::read_to_string("/etc/os-release").unwrap_or_default();
    ensure!(
        !system.lines().any(|line| line == "ID=ubuntu"),
        "Ubuntu's Chromium is a snap, which cannot read the tests' temporary folders. Install \
         Chrome with `npx playwright-core install chrome`, or name a browser in CHROMIUM."
    );
    install(&["chromium"])
}

/// Mesa's llvmpipe and a virtual display.
pub fn software_gl() -> Result<()> {
    packages(
        "libegl1 libegl-mesa0 libgl1-mesa-dri libx11-xcb1 libxcursor1 libxi6 libxkbcommon-x11-0 xauth xvfb",
    )
}

/// What the tests of text and the card demo are set in.
pub fn fonts() -> Result<()> {
    packages("fonts-dejavu-core fonts-inter fonts-noto-cjk")
}

/// What cpal builds against.
pub fn alsa() -> Result<()> {
    packages("libasound2-dev pkgconf")
}

pub fn rust_components() -> Result<()> {
    if answer("cargo fmt --version").and(answer("cargo clippy --version")).is_some() {
        return Ok(());
    }
    run(&mut command("rustup component add rustfmt clippy"))
}

pub fn node_modules() -> Result<()> {
    debian(&[("npm", "npm")])?;
    toolchains::node()?;
    let modified = |path| root().join(path).metadata().and_then(|about| about.modified()).ok();
    if modified("node_modules/.package-lock.json") < modified("package-lock.json") {
        run(&mut command("npm ci --no-audit --no-fund"))?;
    }
    Ok(())
}
