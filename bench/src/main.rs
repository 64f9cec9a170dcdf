//! Lissom beside its peers, in one run. Start it with `cargo xtask bench NAME [INPUT…]`.

// Some of what the benchmarks share has no user without the encoders.
#![cfg_attr(not(feature = "encoders"), allow(dead_code))]

mod cost;
#[cfg(feature = "encoders")]
mod encoders;
#[cfg(feature = "engines")]
mod engines;
mod figures;
mod games;
mod network;
mod paths;
mod render;
mod scale;
mod screens;
mod skeletons;
mod stream;
mod systems;
mod town;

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
    #[cfg(feature = "encoders")]
    Astc,
    #[cfg(feature = "engines")]
    Games,
    Network,
    Paths,
    Render,
    Scale,
    Screens,
    #[cfg(feature = "encoders")]
    Shrink,
    Skeletons,
    Stream,
    Systems,
    #[cfg(feature = "encoders")]
    Targets,
    Town,
}

fn main() -> anyhow::Result<()> {
    let arguments = Arguments::parse();
    let figures = match arguments.name {
        #[cfg(feature = "encoders")]
        Name::Astc => encoders::astc::run(&arguments),
        #[cfg(feature = "encoders")]
        Name::Targets => encoders::targets::run(&arguments),
        #[cfg(feature = "engines")]
        Name::Games => engines::run(&arguments),
        Name::Network => network::run(&arguments),
        Name::Paths => paths::run(&arguments),
        Name::Render => render::run(&arguments),
        Name::Scale => scale::run(&arguments),
        Name::Screens => screens::run(&arguments),
        #[cfg(feature = "encoders")]
        Name::Shrink => encoders::shrink::run(&arguments),
        Name::Skeletons => skeletons::run(&arguments),
        Name::Stream => stream::run(&arguments),
        Name::Systems => systems::run(&arguments),
        Name::Town => town::run(&arguments),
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

/// The `lissom` command to measure.
fn command() -> std::io::Result<PathBuf> {
    let beside = std::env::current_exe()?.with_file_name("lissom");
    Ok(std::env::var_os("LISSOM_BIN").map_or(beside, PathBuf::from))
}

/// Public test files, which lie outside the repository: where `.ci/run` looks for them.
fn public_data() -> Option<PathBuf> {
    let neighbours = root().parent()?.read_dir().ok()?.flatten();
    let mut found = neighbours.map(|entry| entry.path().join("data"));
    let named = std::env::var_os("LISSOM_TEST_DATA").map(PathBuf::from);
    named.or_else(|| found.find(|data| data.join("pngsuite").is_dir()))
}
