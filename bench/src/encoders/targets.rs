//! `cargo xtask bench targets`: free choice of format, atlas layout, and a whole game for the web.

use std::fs;

use anyhow::{Result, ensure};

use super::{lissom, packing, pngquant, shrink};
use crate::Arguments;
use crate::figures::Figures;
use crate::games::{self, gather, total_bytes};

/// Opus takes 24 kbit/s for each channel, so 48 for stereo. The `as_…` folders hold animations.
const HORIZONS_SETTINGS: &str = "quality = 70
audio_kbps = 24
rule = [{ match = '**', scale = 0.65 }, { match = 'as_*', atlas = true }]";

pub fn run(arguments: &Arguments) -> Result<Figures> {
    let scratch = tempfile::tempdir()?;
    let folder = |name: &str| scratch.path().join(name);
    let mut figures = Figures::default();

    let (rich, _) = pngquant::by_colours(shrink::sample_pngs(arguments)?);
    let (quantised, pngquant_s) =
        pngquant::shrink(&gather(&rich, &folder("rich"))?, &folder("pngquant"))?;
    let ours = lissom::build(&folder("rich"), &folder("rich-build"), &["--target", "web"])?;
    // Each source's own output, as if no two were alike: the peer does not share them either.
    let pairs = ours.pairs(&folder("rich"));
    let outputs: Vec<_> = pairs.iter().map(|(_, output)| output.clone()).collect();
    figures.set("violations", shrink::count_violations(&pairs, true));
    figures.set("web_vs_pngquant_bytes", total_bytes(&quantised) / total_bytes(&outputs));
    figures.set("web_vs_pngquant_cpu", pngquant_s / ours.cost.cpu_s);
    packing::measure(arguments, &mut figures)?;

    if !arguments.quick {
        let content = games::fetch("unknown-horizons")?.join("usr/share/unknown-horizons/content");
        fs::write(folder("horizons.toml"), HORIZONS_SETTINGS)?;
        let config = folder("horizons.toml").display().to_string();
        let run = lissom::build(
            &content,
            &folder("horizons"),
            &["--target", "web", "--config", &config],
        )?;
        let files = walkdir::WalkDir::new(&content)
            .into_iter()
            .flatten()
            .filter(|entry| entry.file_type().is_file());
        ensure!(
            run.report.files.len() >= files.count(),
            "the build dropped files: {:?}",
            run.report.left_out
        );
        figures.set("horizons_mb", run.report.download_bytes() as f64 / 1e6);
        figures.set("horizons_zipped_mb", run.report.totals.zipped_after as f64 / 1e6);
        for kind in &run.report.kinds {
            figures.set(
                &format!("horizons_{:?}_mb", kind.kind).to_lowercase(),
                kind.totals.bytes_after as f64 / 1e6,
            );
        }
        figures.set("horizons_source_mb", run.report.totals.bytes_before as f64 / 1e6);
        figures.set("horizons_cpu_s", run.cost.cpu_s);
    }
    Ok(figures)
}
