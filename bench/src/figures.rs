//! A benchmark's results: one flat set of named numbers.

use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

#[derive(Default)]
pub struct Figures(Map<String, Value>);

impl Figures {
    pub fn set(&mut self, name: &str, value: f64) {
        self.0.insert(name.to_owned(), ((value * 1000.0).round() / 1000.0).into());
    }

    /// Runs a script of the `bench` folder, and takes the figures that it prints as one JSON object.
    pub fn add_from_node(&mut self, script: &str, arguments: &[&Path]) -> Result<()> {
        from_node(script, arguments)?.iter().for_each(|(name, value)| self.set(name, *value));
        Ok(())
    }

    /// Prints a table, and writes `target/bench/NAME.json`.
    pub fn publish(&self, name: &str) -> Result<()> {
        println!();
        for (figure, value) in &self.0 {
            println!("{figure:40}{:>12}", value.to_string().trim_end_matches(".0"));
        }
        std::fs::create_dir_all(crate::workspace())?;
        Ok(std::fs::write(
            crate::workspace().join(format!("{name}.json")),
            serde_json::to_string_pretty(&self.0)?,
        )?)
    }
}

/// The figures that a script of the `bench` folder prints as one JSON object, in order.
pub fn from_node(script: &str, arguments: &[&Path]) -> Result<Vec<(String, f64)>> {
    let printed: Map<String, Value> = printed_by_node(script, arguments)?;
    let number = |(name, value): (String, Value)| Some((name, value.as_f64()?));
    printed.into_iter().map(number).collect::<Option<_>>().context("a figure that is not a number")
}

/// The JSON that a script of the `bench` folder prints.
pub fn printed_by_node<T: DeserializeOwned>(script: &str, arguments: &[&Path]) -> Result<T> {
    let mut node = Command::new("node");
    node.arg(crate::root().join("bench").join(script)).args(arguments);
    node.env("LISSOM_BIN", std::path::absolute(crate::command()?)?).stderr(Stdio::inherit());
    let output = node.output().context("cannot run node")?;
    ensure!(output.status.success(), "{script} failed");
    Ok(serde_json::from_slice(&output.stdout)?)
}
