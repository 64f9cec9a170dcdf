//! The loader's store, as a folder.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;
use std::sync::mpsc::Receiver;

use lissom::stream::Command;

use super::Package;
use super::driver::Shared;

/// A file is written under this name and then renamed. A kill leaves only this one behind.
const UNFINISHED: &str = "lissom-unfinished";

/// Does the disk's work in order, until the driver ends.
pub(super) fn serve(
    folder: &Path,
    package: Option<Package>,
    chores: Receiver<Command>,
    shared: &Shared,
) {
    std::thread::scope(|scope| {
        for chore in chores {
            match chore {
                Command::ReadPackage { task, path } => {
                    let bytes = package.as_ref().and_then(|read| read(&path).ok());
                    shared.change(|state| state.loader.read(task, bytes));
                }
                Command::Read { task, name } => {
                    let bytes = fs::read(folder.join(name)).ok();
                    shared.change(|state| state.loader.read(task, bytes));
                }
                Command::Write { task, name, bytes } => {
                    let written = write(folder, &name, &bytes);
                    if written.is_err() {
                        let _ = fs::remove_file(folder.join(UNFINISHED));
                    }
                    shared.change(|state| state.loader.wrote(task, written.is_ok()));
                }
                Command::Remove(name) => drop(fs::remove_file(folder.join(name))),
                // The game's reads need not wait for it.
                Command::List => drop(scope.spawn(|| list(folder, shared))),
                _ => {}
            }
        }
    });
}

fn write(folder: &Path, name: &str, bytes: &[u8]) -> io::Result<()> {
    let unfinished = folder.join(UNFINISHED);
    let mut file = File::create(&unfinished).or_else(|_| {
        fs::create_dir_all(folder)?;
        File::create(&unfinished)
    })?;
    file.write_all(bytes)?;
    // Content that a power cut spoils fails its hash and is fetched again. Losing the head loses all.
    if name == lissom::stream::HEAD_NAME {
        file.sync_all()?;
    }
    drop(file);
    fs::rename(unfinished, folder.join(name))
}

fn list(folder: &Path, shared: &Shared) {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let names: Vec<_> = entries.filter_map(|entry| entry.file_name().into_string().ok()).collect();
    shared.change(|state| state.loader.listed(names.iter().map(String::as_str)));
}
