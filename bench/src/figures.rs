//! A benchmark's results: one flat set of named numbers.

use anyhow::Result;
use serde_json::{Map, Value};

#[derive(Default)]
pub struct Figures(Map<String, Value>);

impl Figures {
    pub fn set(&mut self, name: &str, value: f64) {
        self.0.insert(name.to_owned(), ((value * 1000.0).round() / 1000.0).into());
    }

    /// Prints a table, and writes `target/bench/NAME.json`.
    pub fn publish(&self, name: &str) -> Result<()> {
        println!();
        for (figure, value) in &self.0 {
            println!("{figure:32}{:>12}", value.to_string().trim_end_matches(".0"));
        }
        std::fs::create_dir_all(crate::workspace())?;
        Ok(std::fs::write(
            crate::workspace().join(format!("{name}.json")),
            serde_json::to_string_pretty(&self.0)?,
        )?)
    }
}
