//! How many real renderer strings the GPU table knows.

use std::path::PathBuf;

use anyhow::{Context, Result};
use lissom::tier::gpu::recognise;

use crate::Arguments;
use crate::figures::Figures;

/// Reads lines of a class, a tab and a renderer string: from a `.tsv` input, or the public files.
pub fn measure(arguments: &Arguments, figures: &mut Figures) -> Result<()> {
    let in_folder =
        |input: &PathBuf| if input.is_dir() { input.join("renderers.tsv") } else { input.clone() };
    let is_list =
        |path: &PathBuf| path.is_file() && path.extension().is_some_and(|end| end == "tsv");
    let public =
        std::env::var_os("LISSOM_TEST_DATA").map(|data| PathBuf::from(data).join("devices"));
    let Some(path) = arguments.inputs.iter().chain(&public).map(in_folder).find(is_list) else {
        eprintln!("Skipped gpus_recognised: name a .tsv file, or set LISSOM_TEST_DATA.");
        return Ok(());
    };
    let list = std::fs::read_to_string(&path)
        .with_context(|| format!("cannot read {}", path.display()))?;
    for (prefix, classes) in
        [("gpus", &["mobile", "phone", "tablet"][..]), ("desktop_gpus", &["desktop"])]
    {
        let rows = list.lines().filter_map(|line| line.split_once('\t'));
        let gpus: Vec<_> = rows
            .filter(|(class, _)| classes.contains(class))
            .map(|(_, name)| recognise(name))
            .collect();
        if !gpus.is_empty() {
            let share = |count: usize| count as f64 / gpus.len() as f64;
            figures.set(&format!("{prefix}_recognised"), share(gpus.iter().flatten().count()));
            let scored = gpus.iter().flatten().filter(|gpu| gpu.score.is_some());
            figures.set(&format!("{prefix}_scored"), share(scored.count()));
        }
    }
    Ok(())
}
