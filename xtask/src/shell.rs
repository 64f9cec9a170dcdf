//! Runs other programs from the root of the repository, and handles folders.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

/// The toolchains whose programs are found first. A fetched Rust is not one: it would hide the usual.
const ON_THE_PATH: [&str; 4] = ["binaryen", "cargo-deny", "nodejs", "seaweedfs"];

pub fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("xtask lies in the repository")
}

/// Cargo's build folder.
pub fn target() -> PathBuf {
    root().join(std::env::var_os("CARGO_TARGET_DIR").unwrap_or("target".into()))
}

/// Where a program that only the chores need is installed.
pub fn toolchain(name: &str) -> PathBuf {
    target().join("toolchains").join(name)
}

/// A command from a line with no quoting in it.
pub fn command(line: &str) -> Command {
    let mut words = line.split_whitespace();
    let name = words.next().expect("a program's name");
    let mut command = Command::new(find(name).unwrap_or(name.into()));
    command.args(words).current_dir(root()).env("PATH", search_path());
    command
}

pub fn cargo(line: &str) -> Command {
    command(&format!("cargo {line}"))
}

pub fn run(command: &mut Command) -> Result<()> {
    let name = Path::new(command.get_program()).file_name();
    let words = name.into_iter().chain(command.get_args());
    let line = words.map(|word| word.to_string_lossy()).collect::<Vec<_>>().join(" ");
    eprintln!("$ {line}");
    ensure!(
        command.status().with_context(|| format!("cannot run `{line}`"))?.success(),
        "`{line}` failed"
    );
    Ok(())
}

/// What a command prints, if it runs and succeeds.
pub fn answer(line: &str) -> Option<String> {
    let output = command(line).output().ok().filter(|output| output.status.success())?;
    Some(String::from_utf8_lossy(&output.stdout).trim().to_owned())
}

pub fn is_installed(program: &str) -> bool {
    find(program).is_some()
}

/// Unlike `Command`, this knows that `npm` is `npm.cmd` on Windows.
fn find(program: &str) -> Option<PathBuf> {
    which::which_in(program, Some(search_path()), root()).ok()
}

fn search_path() -> OsString {
    let inherited = std::env::var_os("PATH").unwrap_or_default();
    let own = ON_THE_PATH.map(|name| toolchain(name).join("bin"));
    std::env::join_paths(own.into_iter().chain(std::env::split_paths(&inherited)))
        .expect("paths from PATH")
}

/// Leaves `folder` there, with nothing in it.
pub fn empty(folder: &Path) -> Result<()> {
    let cleared = if folder.exists() { fs::remove_dir_all(folder) } else { Ok(()) };
    cleared
        .and_then(|()| fs::create_dir_all(folder))
        .with_context(|| format!("cannot empty {}", folder.display()))
}

pub fn copy_folder(from: &Path, to: &Path) -> Result<()> {
    let copied = dircpy::CopyBuilder::new(from, to).overwrite(true).run();
    copied.with_context(|| format!("cannot copy {}", from.display()))
}
