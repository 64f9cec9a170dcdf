//! Packs what goes to npm's registry: the command in a package for each platform, and the package
//! `lissom`, which depends on all of those optionally. npm then installs the one that fits.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use crate::shell::{answer, command, copy_folder, empty, root, run, target};
use crate::{lissom, npm};

const VERSION: &str = env!("CARGO_PKG_VERSION");

/// Fills `target/dist`. `commands` has a folder for each platform, as [`pack`] takes it.
pub fn build(commands: Option<&String>) -> Result<()> {
    npm::pack(&[])?;
    let commands = match commands {
        Some(folder) => std::path::absolute(folder)?,
        None => for_this_machine(&lissom::command()?)?,
    };
    let out = target().join("dist");
    pack(&commands, &out)?;
    eprintln!("\nIn a game's project:\n  npm install --save-dev {}", out.join("*.tgz").display());
    Ok(())
}

/// Makes a folder of commands that has only this one.
pub fn for_this_machine(program: &Path) -> Result<PathBuf> {
    let platform = answer("node --print process.platform+'-'+process.arch");
    let commands = target().join("tmp/commands");
    let folder = commands.join(platform.context("cannot run node")?);
    empty(&commands).and_then(|()| empty(&folder))?;
    fs::copy(program, folder.join(lissom::FILE_NAME))
        .with_context(|| format!("cannot copy {}", program.display()))?;
    Ok(commands)
}

/// Each folder in `commands` is named as Node names a platform, such as `linux-x64`, and holds the
/// command with any notices. The npm package must be built.
pub fn pack(commands: &Path, out: &Path) -> Result<()> {
    let stage = target().join("tmp/packages");
    empty(&stage).and_then(|()| empty(out))?;
    let mut dependencies = Vec::new();
    for folder in
        commands.read_dir().with_context(|| format!("cannot read {}", commands.display()))?
    {
        let platform = folder?.file_name().to_string_lossy().into_owned();
        let package = stage.join(&platform);
        copy_folder(&commands.join(&platform), &package)?;
        let name = describe(&package, &platform)?;
        npm::pack_folder(&package, out)?;
        dependencies.push(format!("optionalDependencies.{name}={VERSION}"));
    }
    ensure!(!dependencies.is_empty(), "{} holds no command.", commands.display());

    // The source names none of them: `npm ci` fails on a package that no registry has.
    let built = target().join(format!("npm/lissom-{VERSION}.tgz"));
    run(command("tar -xzf").arg(built).current_dir(&stage))?;
    run(command("npm pkg set").args(dependencies).current_dir(stage.join("package")))?;
    npm::pack_folder(&stage.join("package"), out)
}

/// Makes a folder with a command into a package, and returns its name.
fn describe(package: &Path, platform: &str) -> Result<String> {
    let (os, cpu) = platform
        .split_once('-')
        .with_context(|| format!("{platform} is no platform. Name it as in linux-x64."))?;
    let program = package.join(if os == "win32" { "lissom.exe" } else { "lissom" });
    ensure!(program.is_file(), "{platform} holds no `lissom` for that system.");
    // A CI system's artifacts lose this bit.
    #[cfg(unix)]
    fs::set_permissions(program, std::os::unix::fs::PermissionsExt::from_mode(0o755))?;

    let name = format!("@lissom/cli-{platform}");
    let libc = match os {
        "linux" if cfg!(target_env = "musl") => r#""libc": ["musl"],"#,
        "linux" => r#""libc": ["glibc"],"#,
        _ => "",
    };
    let description = format!(
        r#"{{
  "name": "{name}",
  "version": "{VERSION}",
  "description": "The lissom command for {platform}. Install `lissom`, which brings this in.",
  "license": "(MIT OR Apache-2.0) AND LGPL-3.0-only AND MPL-2.0",
  "os": ["{os}"], "cpu": ["{cpu}"], {libc}
  "preferUnplugged": true
}}
"#
    );
    fs::write(package.join("package.json"), description)?;
    fs::copy(root().join("docs/licences.md"), package.join("README.md"))?;
    npm::copy_licences(package)?;
    Ok(name)
}
