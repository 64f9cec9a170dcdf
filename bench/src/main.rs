//! Lissom beside its peers, in one run. Start it with `cargo xtask bench NAME [INPUT…]`.

mod astc;
mod cost;
mod figures;
mod games;
mod lissom;
mod packing;
mod pngquant;
mod referee;
mod render;
mod shrink;
mod targets;

use std::path::{Path, PathBuf};

use clap::{Parser, ValueEnum};

#[derive(Parser)]
#[command(name = "cargo xtask bench")]
struct Arguments {
    name: Name,
    /// Files or folders to measure on, in place of samples of the Debian games
    inputs: Vec<PathBuf>,
    /// Picks the samples
    #[arg(long, default_value_t = 2027)]
    seed: u64,
    /// Leaves out the slowest figures, such as those of a whole game
    #[arg(long)]
    quick: bool,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
enum Name {
    Astc,
    Render,
    Shrink,
    Targets,
}

fn main() -> anyhow::Result<()> {
    let arguments = Arguments::parse();
    let figures = match arguments.name {
        Name::Astc => astc::run(&arguments),
        Name::Targets => targets::run(&arguments),
        Name::Render => render::run(&arguments),
        Name::Shrink => shrink::run(&arguments),
    }?;
    figures.publish(&format!("{:?}", arguments.name).to_lowercase())
}

fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("bench lies in the repository")
}

/// Where results, games and peers are kept. Git ignores it.
fn workspace() -> PathBuf {
    root().join("target/bench")
}
