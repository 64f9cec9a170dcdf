//! Runs other programs from the root of the repository.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

pub fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("xtask lies in the repository")
}

/// Cargo's build folder.
pub fn target() -> PathBuf {
    root().join(std::env::var_os("CARGO_TARGET_DIR").unwrap_or("target".into()))
}

/// Where programs that only the chores need are installed.
pub fn tools() -> PathBuf {
    target().join("tools")
}

pub fn seaweedfs_folder() -> PathBuf {
    target().join("seaweedfs")
}

/// A command from a line with no quoting in it. It finds installed tools first.
pub fn command(line: &str) -> Command {
    let mut words = line.split_whitespace();
    let mut command = Command::new(words.next().expect("a program's name"));
    command
        .args(words)
        .current_dir(root())
        .env("PATH", std::env::join_paths(search_path()).expect("paths from PATH"));
    command
}

pub fn cargo(line: &str) -> Command {
    command(&format!("cargo {line}"))
}

pub fn run(command: &mut Command) -> Result<()> {
    let words = [command.get_program()].into_iter().chain(command.get_args());
    let line = words.map(|word| word.to_string_lossy()).collect::<Vec<_>>().join(" ");
    eprintln!("$ {line}");
    ensure!(
        command.status().with_context(|| format!("cannot run `{line}`"))?.success(),
        "`{line}` failed"
    );
    Ok(())
}

pub fn is_installed(program: &str) -> bool {
    search_path().any(|folder| folder.join(program).is_file())
}

fn search_path() -> impl Iterator<Item = PathBuf> {
    let inherited: Vec<_> =
        std::env::split_paths(&std::env::var_os("PATH").unwrap_or_default()).collect();
    [tools(), seaweedfs_folder()].map(|folder| folder.join("bin")).into_iter().chain(inherited)
}
