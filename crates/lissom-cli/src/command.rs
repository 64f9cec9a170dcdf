//! The subcommands, in the order in which a game meets them.

use std::path::PathBuf;

use clap::{CommandFactory, Parser};
use clap_complete::Shell;

use crate::terminal::say_exactly;
use crate::{check, config, keys, pipeline, publish, reddot, releases, serve, verify};

macro_rules! examples {
    ($($line:literal),+ $(,)?) => { concat!("Examples:", $("\n  ", $line),+) };
}

/// Makes games small to download and light to run.
#[derive(Parser)]
#[command(name = "lissom", bin_name = "lissom", version, after_help = examples!(
    "lissom build game -o out",
    "lissom serve out --throttle 4g",
    "lissom help build",
))]
pub enum Command {
    /// Give every file of a game its smallest form that passes the quality floor
    #[command(after_help = examples!(
        "lissom build game -o out",
        "lissom build game -o out --target web,mobile --budget 30MB",
        "lissom build game -o out --target web --trace trace.txt --bandwidth 3g",
    ))]
    Build(pipeline::Build),
    /// Serve a web game on loopback, and record which files a playthrough uses
    #[command(after_help = examples!(
        "lissom serve game --record trace.txt",
        "lissom serve out --throttle 10Mbit/s,150ms",
    ))]
    Serve(serve::Serve),
    /// Boot a build and its original in headless Chromium, and compare them
    #[command(after_help = examples!(
        "lissom verify game out",
        "lissom verify game out --size 390x844 --throttle 3g",
    ))]
    Verify(verify::Verify),
    /// Fail if a build is over a budget, and show what grew
    #[command(after_help = examples!(
        "lissom check out --budget 30MB --gpu-budget 200MB",
        "lissom check out --since last/report.json",
    ))]
    Check(check::Check),
    /// Make an output the live release, in folders or S3 buckets
    #[command(after_help = examples!(
        "lissom publish out --to site --note 1.4.0",
        "lissom publish out --to s3://games/mine --to s3://mirror/mine --sign",
    ))]
    Publish(publish::Publish),
    /// List the releases at a destination
    #[command(after_help = examples!(
        "lissom releases --to site",
        "lissom releases --to s3://games/mine --json",
    ))]
    Releases(releases::Releases),
    /// Publish an earlier release again, under a higher number
    #[command(after_help = examples!(
        "lissom rollback --to site",
        "lissom rollback 41 --to s3://games/mine",
    ))]
    Rollback(publish::Rollback),
    /// Show what only retired releases need, and with --yes delete it
    #[command(after_help = examples!(
        "lissom prune --to site",
        "lissom prune --to s3://games/mine --keep 3 --yes",
    ))]
    Prune(releases::Prune),
    /// Make keys that sign and encrypt releases
    #[command(after_help = examples!("lissom keys --encrypt", "lissom keys --public"))]
    Keys(keys::Keys),
    /// Write each image as ASTC, in the largest blocks that pass
    #[command(after_help = examples!(
        "lissom astc art -o textures --preset cocos",
        "lissom astc art -o textures --blocks 4x4,6x6 --container ktx2 --mipmaps",
    ))]
    Astc(pipeline::Astc),
    /// Pack images into atlas pages, with sheets that other engines read
    #[command(after_help = examples!(
        "lissom atlas art/ui -o public --name ui",
        "lissom atlas art/ui -o public --format plist --rotate --scale 0.5",
    ))]
    Atlas(pipeline::Atlas),
    /// Check a table of red dots, and compile it for any engine
    #[command(after_help = examples!(
        "lissom reddot design/reddot.xlsx -o public/reddot.bin",
        "lissom reddot design/reddot.csv --print mermaid",
    ))]
    Reddot(reddot::Reddot),
    /// Write a commented lissom.toml
    #[command(after_help = examples!("lissom init", "lissom init game"))]
    Init {
        /// Where to write it
        #[arg(value_name = "DIR", default_value = ".")]
        folder: PathBuf,
    },
    /// Print the script that completes these commands in a shell
    #[command(after_help = examples!(
        "lissom completions bash > ~/.local/share/bash-completion/completions/lissom",
        "lissom completions zsh > ~/.zfunc/_lissom",
        "lissom completions fish > ~/.config/fish/completions/lissom.fish",
        "lissom completions powershell > lissom.ps1",
    ))]
    Completions {
        /// The shell that will read it
        shell: Shell,
    },
}

impl Command {
    pub fn run(self) -> anyhow::Result<()> {
        match self {
            Self::Build(arguments) => pipeline::run(&arguments.request()?),
            Self::Serve(arguments) => serve::run(arguments),
            Self::Verify(arguments) => verify::run(arguments),
            Self::Check(arguments) => check::run(&arguments),
            Self::Publish(arguments) => publish::run(arguments),
            Self::Releases(arguments) => releases::list(arguments),
            Self::Rollback(arguments) => publish::roll_back(arguments),
            Self::Prune(arguments) => releases::prune(arguments),
            Self::Keys(arguments) => keys::run(&arguments),
            Self::Astc(arguments) => pipeline::run(&arguments.request()?),
            Self::Atlas(arguments) => pipeline::run(&arguments.request()?),
            Self::Reddot(arguments) => reddot::run(arguments),
            Self::Init { folder } => config::init(&folder),
            Self::Completions { shell } => {
                // The generator panics if it cannot write, as when a pipe's reader has gone.
                let mut script = Vec::new();
                clap_complete::generate(shell, &mut Self::command(), "lissom", &mut script);
                say_exactly(String::from_utf8(script)?.trim_end());
                Ok(())
            }
        }
    }
}
