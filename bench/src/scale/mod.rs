//! `cargo xtask bench scale [PART…]`: every command and runtime feature, from tiny to tenfold.

mod commands;
mod drawing;
mod growth;
mod inputs;
mod systems;
mod visitor;

use anyhow::{Result, ensure};

use self::growth::Growth;
use crate::Arguments;
use crate::figures::Figures;

/// A part may set figures of its own, such as its peak memory.
type Part = fn(&Arguments, &mut Figures) -> Result<Vec<Growth>>;

const PARTS: &[(&str, Part)] = &[
    ("files", commands::files),
    ("sheet", commands::sheet),
    ("sound", commands::sound),
    ("table", commands::table),
    ("boot", commands::boot),
    ("paths", systems::paths::measure),
    ("reddot", systems::reddot::measure),
    ("mixer", systems::mixer::measure),
    ("loader", systems::loader::measure),
    ("tiers", systems::tiers::measure),
    // These come last, as a command's peak memory would count this process's.
    ("drawing", drawing::in_rust),
    ("drawing-ts", drawing::in_typescript),
];

pub fn run(arguments: &Arguments) -> Result<Figures> {
    let names: Vec<_> = PARTS.iter().map(|(name, _)| *name).collect();
    let asked: Vec<_> = arguments.inputs.iter().map(|input| input.to_string_lossy()).collect();
    let are_known = asked.iter().all(|name| names.contains(&&**name));
    ensure!(are_known, "the parts are {}", names.join(", "));

    let (mut figures, mut jobs) = (Figures::default(), Vec::new());
    for (name, measure) in PARTS {
        if asked.is_empty() || asked.iter().any(|asked| asked == name) {
            eprintln!("Timing {name}");
            jobs.extend(measure(arguments, &mut figures)?);
        }
    }
    jobs.sort_by(|a, b| b.rise().total_cmp(&a.rise()));
    print(&jobs);
    figures.set("worst_growth", jobs[0].rise());
    figures.set("jobs", jobs.len() as f64);
    jobs.iter().for_each(|job| figures.set(&format!("growth_{}", job.name), job.rise()));
    Ok(figures)
}

fn print(jobs: &[Growth]) {
    println!(
        "{:32}{:>10}{:>10}{:>12}{:>8}  at tenfold, µs for each",
        "CPU ms", "tiny", "usual", "tenfold", "growth"
    );
    for job in jobs {
        let [tiny, usual, tenfold] = job.runs.map(|(_, seconds)| seconds * 1e3);
        let (each_us, rise) = (job.seconds_per_unit()[2] * 1e6, job.rise());
        let Growth { name, unit, .. } = job;
        println!(
            "{name:32}{tiny:>10.3}{usual:>10.2}{tenfold:>12.2}{rise:>8.2}  {each_us:.4} {unit}"
        );
    }
}
