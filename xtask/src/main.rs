//! The project's chores: see [`USAGE`].

mod bench;
mod cards;
mod network;
mod npm;
mod setup;
mod shell;
mod test;
mod town;
mod wasm;

use anyhow::{Result, bail};

const USAGE: &str = "usage: cargo xtask CHORE

  test                  every check and test
  npm [MODULE…]         build and pack the npm package
  bench NAME [INPUT…]   measure Lissom beside its peers
  cards                 run the card demo
  town [--web]          run the town demo
  network [--web]       run the 3D demo";

fn main() -> Result<()> {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    match arguments.split_first().map(|(chore, rest)| (chore.as_str(), rest)) {
        Some(("test", [])) => test::all(),
        Some(("npm", modules)) => npm::pack(modules),
        Some(("bench", arguments)) => bench::named(arguments),
        Some(("cards", [])) => cards::play(),
        Some(("town", options)) => town::play(options),
        Some(("network", options)) => network::play(options),
        _ => bail!("{USAGE}"),
    }
}
