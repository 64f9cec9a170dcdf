//! `lissom reddot`: compiles one table, for a game that loads no manifest.

use std::fs;
use std::path::PathBuf;

use anyhow::{Result, anyhow, ensure};
use clap::{Args, ValueEnum};
use lissom::reddot::{Format, RedDots, Settings, Table};
use lissom_build::compile::reddot;
use lissom_disk::At;

use crate::files;
use crate::terminal::{counted, say, size};

#[derive(Args)]
pub struct Reddot {
    /// An xlsx or CSV file
    table: PathBuf,
    /// The file to write. Without it, the table is only checked
    #[arg(short, long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Print the tree, and nothing else
    #[arg(long, value_name = "FORM")]
    print: Option<Form>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Form {
    Text,
    Mermaid,
}

pub fn run(Reddot { table: path, out, print }: Reddot) -> Result<()> {
    let name = path.display();
    let bytes = fs::read(&path).at("read", &path)?;
    let table = reddot::read(&bytes).map_err(|fault| {
        anyhow!("{name} {}", fault.to_string().replace(", or give it `skip = true`", ""))
    })?;
    let mut summary = format!("{name} has {}.", counted(table.rows.len(), "red dot"));
    if let Some(out) = out {
        let is_source = fs::canonicalize(&out).ok() == fs::canonicalize(&path).ok();
        ensure!(!is_source, "{name} is the table itself. Give --out another name.");
        let compiled = table.to_bytes();
        files::replace(&out, &compiled)?;
        summary += &format!(" Wrote {}, {}.", out.display(), size(compiled.len() as u64));
    }
    let further = further_show_types(&table);
    if !further.is_empty() {
        summary +=
            &format!("\nThe game's settings must add these show types: {}.", further.join(", "));
    }
    say(&print.map_or(Ok(summary), |form| tree(table, form))?);
    Ok(())
}

fn further_show_types(table: &Table) -> Vec<String> {
    let mut types: Vec<_> = table.rows.iter().map(|row| row.show_type.clone()).collect();
    types.retain(|kind| !matches!(kind.as_str(), "" | "-1" | "1" | "2" | "3"));
    types.sort();
    types.dedup();
    types
}

fn tree(mut table: Table, form: Form) -> Result<String> {
    for row in &mut table.rows {
        // A list with no keys would hide the rows below it.
        if std::mem::take(&mut row.keyed) {
            row.name = format!("{} (keyed)", row.name).trim().to_owned();
        }
        row.show_type.clear();
    }
    let dots: RedDots = RedDots::new(table, Settings::default())?;
    let text = match form {
        Form::Text => dots.to_text(),
        Form::Mermaid => dots.to_mermaid(),
    };
    // Nothing is lit outside a game.
    Ok(text.replace(": dark", "").trim_end().to_owned())
}
