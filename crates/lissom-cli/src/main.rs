//! The `lissom` command: arguments, progress and messages. Each subcommand has a module.

mod after;
mod bar;
mod cache;
mod check;
mod command;
mod config;
mod destinations;
mod files;
mod keys;
mod memory;
mod pipeline;
mod publish;
mod reddot;
mod releases;
mod serve;
mod summary;
mod terminal;
mod values;
mod verify;

use std::process::ExitCode;

use clap::Parser;

fn main() -> ExitCode {
    match command::Command::parse().run() {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            terminal::fail(&format!("{error:#}"));
            ExitCode::FAILURE
        }
    }
}
