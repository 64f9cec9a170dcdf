//! The `lissom` command.

mod after;
mod arguments;
mod bar;
mod cache;
mod check;
mod destinations;
mod keys;
mod publish;
mod reddot;
mod releases;
mod serve;
mod summary;
mod verify;

use std::fs::File;
use std::io::Write;
use std::path::Path;
use std::process::ExitCode;

use anyhow::Context;
use clap::Parser;
use console::style;
use lissom_build::settings::{FILE_NAME, STARTER};
use lissom_build::{Request, build};

use crate::arguments::Command;

fn main() -> ExitCode {
    let finished = match Command::parse() {
        Command::Build(arguments) => arguments.request().and_then(|request| run(&request)),
        Command::Astc(arguments) => arguments.request().and_then(|request| run(&request)),
        Command::Atlas(arguments) => arguments.request().and_then(|request| run(&request)),
        Command::Check(arguments) => check::run(&arguments),
        Command::Init { folder } => init(&folder),
        Command::Keys(arguments) => keys::run(&arguments),
        Command::Prune(arguments) => releases::prune(arguments),
        Command::Publish(arguments) => publish::run(arguments),
        Command::Releases(arguments) => releases::list(arguments),
        Command::Rollback(arguments) => publish::roll_back(arguments),
        Command::Reddot(arguments) => reddot::run(arguments),
        Command::Serve(arguments) => serve::run(arguments),
        Command::Verify(arguments) => verify::run(arguments),
    };
    finished.map_or_else(
        |error| {
            eprintln!(
                "{} {}",
                style("error:").for_stderr().red().bold(),
                printable(&format!("{error:#}"))
            );
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}

fn run(request: &Request) -> anyhow::Result<()> {
    request
        .settings
        .origin
        .as_ref()
        .inspect(|path| say(&printable(&format!("Settings from {}", path.display()))));
    let built = build(request, &bar::Bar::new())?;
    built.iter().for_each(summary::print);
    if let Some(shard) = request.shard {
        say(&format!("Shard {shard} is in the cache. When all are, build once without --shard."));
    }
    Ok(())
}

fn init(folder: &Path) -> anyhow::Result<()> {
    let path = folder.join(FILE_NAME);
    anyhow::ensure!(
        !path.exists(),
        "{} exists already. Edit it, or remove it first.",
        path.display()
    );
    File::create_new(&path)
        .and_then(|mut file| file.write_all(STARTER.as_bytes()))
        .with_context(|| format!("cannot write {}", path.display()))?;
    say(&format!("Wrote {}.", path.display()));
    Ok(())
}

/// Prints a line. A reader that has gone, as `head` does, is no reason to fail a finished build.
fn say(line: &str) {
    let _ = writeln!(std::io::stdout(), "{line}");
}

fn warn(warning: &str) {
    eprintln!("{} {}", style("warning:").for_stderr().yellow().bold(), printable(warning));
}

/// Keeps control characters in file names from acting on the terminal.
fn printable(text: &str) -> String {
    text.replace(|letter: char| letter.is_control() && letter != '\n', "\u{fffd}")
}

fn size(bytes: u64) -> String {
    bytesize::ByteSize(bytes).display().si().to_string()
}
