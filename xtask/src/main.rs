//! The project's chores: `cargo xtask test`, `npm [MODULE…]`, `bench NAME [INPUT…]` and `town [--web]`.

mod bench;
mod npm;
mod setup;
mod shell;
mod test;
mod town;
mod wasm;

use anyhow::{Result, bail};

fn main() -> Result<()> {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    match arguments.split_first().map(|(chore, rest)| (chore.as_str(), rest)) {
        Some(("test", [])) => test::all(),
        Some(("npm", modules)) => npm::pack(modules),
        Some(("bench", arguments)) => bench::named(arguments),
        Some(("town", options)) => town::play(options),
        _ => bail!(
            "usage: cargo xtask test | cargo xtask npm [MODULE…] | cargo xtask bench NAME [INPUT…] | cargo xtask town [--web]"
        ),
    }
}
