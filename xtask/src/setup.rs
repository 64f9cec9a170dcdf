//! Installs what the chores need, where it is missing.

use anyhow::{Result, ensure};

use crate::shell::{cargo, command, is_installed, root, run, seaweedfs_folder, tools};

/// Takes each program with the Debian package that holds it.
pub fn debian(programs: &[(&str, &str)]) -> Result<()> {
    let missing: Vec<_> = programs
        .iter()
        .filter(|(program, _)| !is_installed(program))
        .map(|(_, package)| *package)
        .collect();
    install(&missing)
}

fn install(missing: &[&str]) -> Result<()> {
    if missing.is_empty() {
        return Ok(());
    }
    ensure!(is_installed("apt-get"), "install {} and try again", missing.join(", "));
    let is_root = command("id -u").output()?.stdout == b"0\n";
    let apt = if is_root { "apt-get" } else { "sudo apt-get" };
    run(&mut command(&format!("{apt} update -qq")))?;
    run(command(&format!("{apt} install -qq --yes --no-install-recommends"))
        .args(missing)
        .env("DEBIAN_FRONTEND", "noninteractive"))
}

pub fn chromium() -> Result<()> {
    if std::env::var_os("CHROMIUM").is_some() {
        Ok(())
    } else {
        debian(&[("chromium", "chromium")])
    }
}

/// Mesa's llvmpipe and a virtual display, on systems that can be asked whether they have them.
pub fn software_gl() -> Result<()> {
    const PACKAGES: &str = "libegl1 libegl-mesa0 libgl1-mesa-dri libx11-xcb1 libxcursor1 libxi6 libxkbcommon-x11-0 xauth xvfb";
    libraries(PACKAGES)
}

/// What the tests of text and the card demo are set in.
pub fn fonts() -> Result<()> {
    libraries("fonts-dejavu-core fonts-inter fonts-noto-cjk")
}

/// What cpal builds against.
pub fn alsa() -> Result<()> {
    libraries("libasound2-dev pkgconf")
}

fn libraries(packages: &str) -> Result<()> {
    let is_missing = |package: &&str| {
        let status =
            command("dpkg-query --show --showformat ${db:Status-Status}").arg(package).output();
        status.is_ok_and(|output| !output.stdout.starts_with(b"installed"))
    };
    install(&packages.split(' ').filter(is_missing).collect::<Vec<_>>())
}

pub fn rust_components() -> Result<()> {
    let works = |line| cargo(line).output().is_ok_and(|output| output.status.success());
    if works("fmt --version") && works("clippy --version") {
        Ok(())
    } else {
        run(&mut command("rustup component add rustfmt clippy"))
    }
}

pub fn cargo_deny() -> Result<()> {
    if is_installed("cargo-deny") {
        Ok(())
    } else if is_installed("micromamba") {
        // Seconds, where compiling it takes minutes.
        run(command("micromamba create --yes --quiet --channel conda-forge cargo-deny --prefix")
            .arg(tools()))
    } else {
        run(cargo("install --locked cargo-deny --root").arg(tools()))
    }
}

/// A real S3 server, which the tests start on loopback.
pub fn seaweedfs() -> Result<()> {
    if is_installed("weed") {
        return Ok(());
    }
    ensure!(is_installed("micromamba"), "install SeaweedFS, or micromamba to fetch it with");
    // Making an environment replaces its folder, so this one has its own.
    run(command("micromamba create --yes --quiet --channel conda-forge seaweedfs --prefix")
        .arg(seaweedfs_folder()))
}

pub fn node_modules() -> Result<()> {
    debian(&[("npm", "npm")])?;
    let modified = |path| root().join(path).metadata().and_then(|about| about.modified()).ok();
    if modified("node_modules/.package-lock.json") < modified("package-lock.json") {
        run(&mut command("npm ci --no-audit --no-fund"))?;
    }
    Ok(())
}
