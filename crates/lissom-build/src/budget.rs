//! Gives up as little as it takes for a download to fit.

use bytesize::ByteSize;
use lissom_disk::list;

use crate::Goal;
use crate::edition::Edition;
use crate::error::{Error, Result};
use crate::plan::Materials;
use crate::report::{FileReport, Kind, Report};
use crate::settings::Flavour;

/// The steps from each image's `scale` to its `min_scale`.
const SCALE_STEPS: u32 = 20;
/// About how much of the images' bytes one step saves.
const SAVED_PER_STEP: f64 = 0.025;

/// The edition on the first rung that fits, of a ladder that lowers floors a point at a time and
/// then scales. Each rung tried is a whole build, so they are picked by interpolation.
pub(crate) fn fit(
    materials: &Materials,
    goal: &Goal,
    flavour: Flavour,
    budget_bytes: u64,
) -> Result<Edition> {
    let untouched = materials.edition(goal, flavour)?;
    let (full_bytes, full_floor) = (untouched.report.download_bytes(), untouched.report.quality);
    if full_bytes <= budget_bytes {
        return Ok(untouched);
    }

    let (mut quality_steps, mut scale_steps) = (0, 0);
    for asset in materials.assets.iter().filter(|asset| asset.is_image()) {
        let [top, bottom] = [flavour, Flavour { quality_cut: 100.0, scale_cut: 1.0, ..flavour }]
            .map(|flavour| materials.settings.treatment(asset.names(), flavour));
        quality_steps = quality_steps.max((top.quality - bottom.quality).ceil() as u32);
        scale_steps = scale_steps.max(if bottom.scale < top.scale && flavour.target.is_some() {
            SCALE_STEPS
        } else {
            0
        });
    }
    let on_rung = |rung: u32| Flavour {
        quality_cut: rung.min(quality_steps) as f32,
        scale_cut: rung.saturating_sub(quality_steps) as f32 / SCALE_STEPS as f32,
        ..flavour
    };

    let last_rung = quality_steps + scale_steps;
    let fixed_bytes: u64 = untouched
        .report
        .kinds
        .iter()
        .filter(|kind| kind.kind != Kind::Image)
        .map(|kind| kind.totals.bytes_after)
        .sum();
    // Only images shrink, each step by about the same share.
    let level = |bytes: u64| (bytes.saturating_sub(fixed_bytes).max(1) as f64).ln();
    let (mut too_large, mut fitting) = ((0, untouched), None::<(u32, Edition)>);
    while too_large.0 + 1 < fitting.as_ref().map_or(last_rung + 1, |(rung, _)| *rung) {
        let (low, above) = (too_large.0, level(too_large.1.report.download_bytes()));
        let (high, slope) = match &fitting {
            Some((high, edition)) => {
                (high - 1, (above - level(edition.report.download_bytes())) / f64::from(high - low))
            }
            None => (last_rung, SAVED_PER_STEP),
        };
        let rung = low
            .saturating_add(((above - level(budget_bytes)) / slope).ceil() as u32)
            .clamp(low + 1, high);
        let edition = materials.edition(goal, on_rung(rung))?;
        if edition.report.download_bytes() <= budget_bytes {
            fitting = Some((rung, edition));
        } else {
            too_large = (rung, edition);
        }
    }

    let Some((rung, mut edition)) = fitting else {
        return Err(Error::Budget(in_the_way(&too_large.1.report, budget_bytes)));
    };
    let floor = edition.report.quality;
    let [budget, before, after] = [budget_bytes, full_bytes, edition.report.download_bytes()]
        .map(|bytes| ByteSize(bytes).display().si());
    let mut cost = format!("To fit {budget}, the floor went from {} to {floor}", full_floor);
    if rung > quality_steps {
        cost += &format!(
            ", and images went {}% of the way to their `min_scale`",
            (rung - quality_steps) * 100 / SCALE_STEPS
        );
    }
    edition.report.notes.push(format!("{cost}. That took the download from {before} to {after}."));
    Ok(edition)
}

fn in_the_way(report: &Report, budget_bytes: u64) -> String {
    let size = |bytes: u64| ByteSize(bytes).display().si();
    let download =
        |file: &FileReport| file.bytes_after.max(file.astc.as_ref().map_or(0, |astc| astc.bytes));
    let mut largest: Vec<_> = report.files.iter().filter(|file| !file.shares_output).collect();
    largest.sort_by_key(|file| std::cmp::Reverse(download(file)));
    let with_astc = report
        .download_with_astc
        .map(|bytes| format!("\n  and in all {} where ASTC replaces the images", size(bytes)));
    format!(
        "With every image at its `min_quality` and `min_scale`, the download is {}, over the budget of {}. It holds:{}{}\nThe largest files are:{}\n\
         Lower `min_quality` or `audio_kbps`, allow scaling with `min_scale` under a --target, subset fonts, or leave files out.",
        size(report.download_bytes()),
        size(budget_bytes),
        list(report.kinds.iter().map(|kind| format!(
            "{} of {}",
            size(kind.totals.bytes_after),
            kind.kind
        ))),
        with_astc.unwrap_or_default(),
        list(largest.iter().take(8).map(|file| format!(
            "{}  {}: {}",
            size(download(file)),
            file.label(),
            file.reason
        ))),
    )
}
