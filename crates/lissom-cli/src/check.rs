//! `lissom check`: holds a finished build to its budgets.

use std::path::PathBuf;

use clap::Args;
use lissom_build::report::Report;

use crate::terminal::{say, size};
use crate::values;

const MAX_LISTED: usize = 20;

#[derive(Args)]
pub struct Check {
    /// A report.json, its folder, or the output that it lies beside
    report: PathBuf,
    /// The most that one device may download
    #[arg(long, value_name = "SIZE", value_parser = values::bytes)]
    budget: Option<u64>,
    /// The most GPU memory that all textures together may take
    #[arg(long, value_name = "SIZE", value_parser = values::bytes)]
    gpu_budget: Option<u64>,
    /// An earlier report to compare with
    #[arg(long, value_name = "REPORT")]
    since: Option<PathBuf>,
}

pub fn run(check: &Check) -> anyhow::Result<()> {
    let report = Report::load(&check.report)?;
    let earlier = check.since.as_deref().map(Report::load).transpose()?;
    let measures = [
        ("Download", check.budget, Report::download_bytes as fn(&Report) -> u64),
        ("GPU memory", check.gpu_budget, |report| report.totals.gpu_after),
    ];

    let mut failures = Vec::new();
    for (name, budget, measure) in measures {
        let bytes = measure(&report);
        let of = budget.map(|budget| format!(" of {}", size(budget))).unwrap_or_default();
        let change = earlier.as_ref().map(measure).map(|was| {
            format!(" ({}{})", if bytes < was { '-' } else { '+' }, size(bytes.abs_diff(was)))
        });
        say(&format!("{name:12}{}{of}{}", size(bytes), change.unwrap_or_default()));
        if let Some(budget) = budget.filter(|budget| bytes > *budget) {
            failures.push(format!(
                "{name} is {} over its budget of {}.",
                size(bytes - budget),
                size(budget)
            ));
        }
    }

    // With nothing to compare against, a failure lists the largest files.
    if earlier.is_some() || !failures.is_empty() {
        let grown = report.growth_since(earlier.as_ref().unwrap_or(&Report::default()));
        let title = if earlier.is_some() { "What grew" } else { "Largest files" };
        say(&if grown.is_empty() {
            "\nNothing grew.".to_owned()
        } else {
            format!("\n{:>10}{:>12}  {title}", "download", "GPU memory")
        });
        for file in grown.iter().take(MAX_LISTED) {
            let new = if file.is_new && earlier.is_some() { " (new)" } else { "" };
            say(&format!(
                "{:>10}{:>12}  {}{new}",
                size(file.download_bytes),
                size(file.gpu_bytes),
                file.source
            ));
        }
        if grown.len() > MAX_LISTED {
            say(&format!("{:24}and {} more", "", grown.len() - MAX_LISTED));
        }
    }
    anyhow::ensure!(failures.is_empty(), "{}", failures.join(" "));
    Ok(())
}
