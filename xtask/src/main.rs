//! The project's chores: see [`USAGE`].

mod bench;
mod cards;
mod cross;
mod dist;
mod lissom;
mod network;
mod npm;
mod setup;
mod shell;
mod test;
mod toolchains;
mod town;
mod trial;
mod wasm;

use std::process::ExitCode;

use anyhow::{Result, bail};

const USAGE: &str = "usage: cargo xtask CHORE

  test                  every check and test
  npm [MODULE…]         build and pack the npm package, without the command
  dist [COMMANDS]       pack it with the command, for this machine or each platform in a folder
  trial [git | crates]  install the command as a user would, and build the sample with it
  cross [TARGET]        type-check for Android, iOS and Windows
  bench NAME [INPUT…]   measure Lissom beside its peers
  cards                 run the card demo
  town [--web]          run the town demo
  network [--web]       run the 3D demo";

fn main() -> ExitCode {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    // A backtrace of a chore would only hide the failure above it.
    run(&arguments).map_or_else(
        |error| {
            eprintln!("{error:#}");
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}

fn run(arguments: &[String]) -> Result<()> {
    match arguments.split_first().map(|(chore, rest)| (chore.as_str(), rest)) {
        Some(("test", [])) => test::all(),
        Some(("npm", modules)) => npm::pack(modules),
        Some(("dist", commands @ ([] | [_]))) => dist::build(commands.first()),
        Some(("trial", source @ ([] | [_]))) => trial::install(source.first()),
        Some(("cross", target @ ([] | [_]))) => cross::check(target.first()),
        Some(("bench", arguments)) => bench::named(arguments),
        Some(("cards", [])) => cards::play(),
        Some(("town", options)) => town::play(options),
        Some(("network", options)) => network::play(options),
        _ => bail!("{USAGE}"),
    }
}
