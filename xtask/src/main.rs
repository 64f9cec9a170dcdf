//! The project's chores: `cargo xtask test`, `cargo xtask npm` and `cargo xtask bench NAME [INPUT…]`.

mod npm;
mod setup;
mod shell;
mod test;
mod wasm;

use anyhow::{Result, bail};

use crate::shell::{cargo, run};

fn main() -> Result<()> {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    match arguments.split_first().map(|(chore, rest)| (chore.as_str(), rest)) {
        Some(("test", [])) => test::all(),
        Some(("npm", [])) => npm::pack(),
        Some(("bench", arguments)) => bench(arguments),
        _ => bail!("usage: cargo xtask test | cargo xtask npm | cargo xtask bench NAME [INPUT…]"),
    }
}

fn bench(arguments: &[String]) -> Result<()> {
    if arguments.iter().any(|argument| argument == "render") {
        setup::chromium()?;
        npm::pack()?;
    } else {
        setup::debian(&[("pngquant", "pngquant")])?;
    }
    setup::node_modules()?;
    run(&mut cargo("build --release --package lissom-cli --package lissom-bench"))?;
    // Inputs are named from where the user stands.
    let mut bench = std::process::Command::new(shell::target().join("release/lissom-bench"));
    run(bench.args(arguments))
}
