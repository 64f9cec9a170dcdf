//! The usual way to shrink PNGs: pngquant at its defaults, then oxipng at level 2.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;

use super::referee;
use crate::cost;

/// Splits PNGs into those of more than 256 colours, and the rest.
pub fn by_colours(pngs: Vec<PathBuf>) -> (Vec<PathBuf>, Vec<PathBuf>) {
    pngs.into_iter().partition(|path| {
        referee::open(path).is_ok_and(|image| image.pixels().collect::<HashSet<_>>().len() > 256)
    })
}

/// Writes each result, or the source where that is smaller, into `out`. Returns the results and
/// the processor seconds taken. oxipng runs in this process, which saves it its start-up.
pub fn shrink(pngs: &[PathBuf], out: &Path) -> Result<(Vec<PathBuf>, f64)> {
    fs::create_dir_all(out)?;
    let (mut results, mut cpu_s) = (Vec::new(), 0.0);
    for source in pngs {
        let result = out.join(source.file_name().unwrap_or_default());
        // OpenMP's idle threads spin, which would count against it.
        cpu_s += cost::of_command(
            Command::new("pngquant")
                .env("OMP_NUM_THREADS", "1")
                .arg("--output")
                .arg(&result)
                .arg(source),
        )?
        .cpu_s;
        let quantised = fs::read(&result)?;
        let (packed, packing_s) = cost::of_work(|| {
            oxipng::optimize_from_memory(&quantised, &oxipng::Options::from_preset(2))
        });
        cpu_s += packing_s;
        fs::write(&result, std::cmp::min_by_key(packed?, fs::read(source)?, Vec::len))?;
        results.push(result);
    }
    Ok((results, cpu_s))
}

/// What oxipng makes of a PNG with a palette file's indices kept, and colour never turned grey.
pub fn repacked_len(png: &Path) -> Result<u64> {
    let bytes = fs::read(png)?;
    let colour_type = bytes.get(25).copied().unwrap_or_default();
    let options = oxipng::Options {
        palette_reduction: colour_type != 3,
        grayscale_reduction: colour_type & 2 == 0,
        ..oxipng::Options::from_preset(2)
    };
    Ok(oxipng::optimize_from_memory(&bytes, &options)?.len() as u64)
}
