//! `cargo xtask bench shrink`: a drop-in build beside pngquant with oxipng, and AssetPack.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::Result;
use rayon::prelude::*;

use super::{lissom, pngquant, referee};
use crate::figures::Figures;
use crate::games::{self, gather, total_bytes};
use crate::{Arguments, cost};

pub fn run(arguments: &Arguments) -> Result<Figures> {
    let scratch = tempfile::tempdir()?;
    let folder = |name: &str| scratch.path().join(name);
    let mut figures = Figures::default();
    let (rich, few) = pngquant::by_colours(sample_pngs(arguments)?);
    let jpegs = games::sample(arguments, &["jpg", "jpeg"], 4, 0)?;

    let sources = gather(&rich, &folder("rich"))?;
    let ours = lissom::build(&folder("rich"), &folder("rich-build"), &[])?;
    let (quantised, pngquant_s) = pngquant::shrink(&sources, &folder("pngquant"))?;
    let (packed, assetpack_s) = assetpack(&folder("rich"), &folder("assetpack"))?;
    let our_bytes = ours.report.totals.bytes_after as f64;

    gather(&few, &folder("few"))?;
    let repacked = lissom::build(&folder("few"), &folder("few-build"), &[])?.pairs(&folder("few"));
    let is_larger = |(source, output): &&(PathBuf, PathBuf)| {
        pngquant::repacked_len(source)
            .is_ok_and(|len| total_bytes(std::slice::from_ref(output)) > len as f64)
    };
    gather(&jpegs, &folder("jpeg"))?;
    let photos = lissom::build(&folder("jpeg"), &folder("jpeg-build"), &[])?;

    let all =
        [ours.pairs(&folder("rich")), repacked.clone(), photos.pairs(&folder("jpeg"))].concat();
    figures.set("violations", count_violations(&all, true));
    figures.set("vs_pngquant_bytes", total_bytes(&quantised) / our_bytes);
    figures.set("vs_pngquant_cpu", pngquant_s / ours.cost.cpu_s);
    figures.set("vs_assetpack_bytes", total_bytes(&packed) / our_bytes);
    figures.set("vs_assetpack_cpu", assetpack_s / ours.cost.cpu_s);
    figures.set("few_colours_over_oxipng", repacked.iter().filter(is_larger).count() as f64);
    for (peer, outputs) in
        [("pngquant", quantised), ("assetpack", packed)].into_iter().filter(|_| !arguments.quick)
    {
        let pair =
            |output: PathBuf| (folder("rich").join(output.file_name().unwrap_or_default()), output);
        figures.set(
            &format!("{peer}_violations"),
            count_violations(&outputs.into_iter().map(pair).collect::<Vec<_>>(), false),
        );
    }
    figures.set("rich_pngs", rich.len() as f64);
    figures.set("rich_megapixels", ours.report.totals.gpu_before as f64 / 4e6);
    figures.set("rich_source_kb", total_bytes(&sources) / 1e3);
    figures.set("rich_lissom_kb", our_bytes / 1e3);
    figures.set("rich_lissom_cpu_s", ours.cost.cpu_s);
    figures.set("few_colour_pngs", few.len() as f64);
    figures.set("jpegs", jpegs.len() as f64);
    figures.set(
        "jpeg_share_kept",
        photos.report.totals.bytes_after as f64 / total_bytes(&jpegs).max(1.0),
    );

    if !arguments.quick {
        let game = match &arguments.inputs[..] {
            [input] if input.is_dir() => input.clone(),
            _ => games::fetch("unknown-horizons")?,
        };
        let [first, again] =
            [(); 2].map(|()| lissom::build(&game, &folder("game-build"), &["--jobs", "2"]));
        let first = first?;
        figures.set("peak_rss_mb", first.cost.peak_rss_mb);
        figures.set("rebuild_s", again?.cost.wall_s);
        figures.set("game_build_s", first.cost.wall_s);
        figures.set("game_cpu_s", first.cost.cpu_s);
        figures.set("game_before_mb", first.report.totals.bytes_before as f64 / 1e6);
        figures.set("game_after_mb", first.report.totals.bytes_after as f64 / 1e6);
    }
    Ok(figures)
}

pub fn sample_pngs(arguments: &Arguments) -> Result<Vec<PathBuf>> {
    games::sample(arguments, &["png"], 40, 2)
}

/// Rescores each source and its output at the default floor.
pub fn count_violations(pairs: &[(PathBuf, PathBuf)], names_them: bool) -> f64 {
    let violates = |(source, output): &&(PathBuf, PathBuf)| {
        let violation = match (referee::open(source), referee::open(output)) {
            (Ok(before), Ok(after)) => referee::violation(&before, &after, 80.0, None),
            (Ok(_), Err(error)) => Some(error.to_string()),
            (Err(_), _) => None,
        };
        if names_them && let Some(violation) = &violation {
            eprintln!("{}: {violation}", source.display());
        }
        violation.is_some()
    };
    pairs.par_iter().filter(violates).count() as f64
}

/// AssetPack's `compress` pipe at its defaults, less the extra WebP that a drop-in has no use for.
fn assetpack(input: &Path, out: &Path) -> Result<(Vec<PathBuf>, f64)> {
    // It brings native libraries that no test needs, so it is not among the project's packages.
    let home = crate::workspace().join("assetpack");
    if !home.join("node_modules/@assetpack/core").exists() {
        fs::create_dir_all(&home)?;
        let install = [
            "install",
            "--ignore-scripts",
            "--no-audit",
            "--no-fund",
            "--prefix",
            ".",
            "@assetpack/core@1",
        ];
        cost::of_command(Command::new("npm").args(install).current_dir(&home))?;
    }
    let script = "import { AssetPack } from '@assetpack/core';
        import { compress } from '@assetpack/core/image';
        const [entry, output] = process.argv.slice(1);
        await new AssetPack({ entry, output, cache: false, pipes: [compress({ webp: false })] }).run();";
    let mut node = Command::new("node");
    node.args(["--input-type=module", "--eval", script])
        .args([input, out])
        .current_dir(&home)
        .stdout(Stdio::null());
    let cpu_s = cost::of_command(&mut node)?.cpu_s;
    Ok((games::files(out, &["png"]), cpu_s))
}
