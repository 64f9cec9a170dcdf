//! What a finished build prints.

use console::Style;
use lissom_build::Built;
use lissom_build::report::{Delivery, Forecast, Kind, Totals};

use crate::terminal::{listed, say, say_in, size, warn};

pub fn print(Built { out, report_folder, report }: &Built) {
    listed(report.warnings.iter().cloned()).for_each(|warning| warn(&warning));
    listed(report.left_out.iter().map(|file| format!("Left out {}: {}", file.path, file.reason)))
        .for_each(|line| say(&line));
    listed(report.notes.iter().cloned()).for_each(|note| say(&note));

    let heading = columns(
        &report.target,
        ["files", "before", "after", "saved", "zipped before", "zipped after"].map(String::from),
    );
    say_in(&Style::new().dim(), &format!("\n{heading}"));
    report.kinds.iter().for_each(|kind| say(&row(&kind.kind.to_string(), &kind.totals)));
    if report.manifest_bytes > 0 {
        say(&columns(
            if report.target.starts_with("atlas") { "sheets" } else { "Lissom's own" },
            ["", "", &size(report.manifest_bytes), "", "", &size(report.manifest_zipped)]
                .map(String::from),
        ));
    }
    say_in(&Style::new().bold(), &(row("total", &report.totals) + "\n"));

    let lowest = report
        .files
        .iter()
        .filter_map(|file| Some((file.score?, file.label())))
        .min_by(|a, b| a.0.total_cmp(&b.0));
    let Totals { gpu_before, gpu_after, .. } = report.totals;
    let scripts = || report.files.iter().filter(|file| file.kind == Kind::Script);
    let has_brotli = scripts().any(|file| file.brotli_bytes.is_some());
    let sent = scripts().map(|file| file.brotli_bytes.unwrap_or(file.zipped_after)).sum();
    let zipped = scripts().map(|file| file.zipped_before).sum();
    let here = std::env::current_dir().unwrap_or_default();
    let near = |path: &std::path::Path| {
        path.strip_prefix(&here).unwrap_or(path).components().as_path().display().to_string()
    };
    let delivery = report.delivery.as_ref();
    let lines = [
        ("Lowest score", lowest.map(|(score, source)| format!("{score:.1}, {source}"))),
        (
            "With ASTC",
            report.download_with_astc.map(|bytes| format!("{} to download", size(bytes))),
        ),
        (
            "GPU memory",
            (gpu_after != gpu_before)
                .then(|| format!("{}, from {}", size(gpu_after), size(gpu_before))),
        ),
        (
            "Scripts",
            has_brotli.then(|| {
                format!("{} as sent with Brotli, from {} with gzip", size(sent), size(zipped))
            }),
        ),
        ("Atlas pages", (!report.pages.is_empty()).then(|| report.pages.len().to_string())),
        ("First package", delivery.map(first_package)),
        ("Then", delivery.map(remainder)),
        ("Stalls", delivery.and_then(|delivery| delivery.forecasts.first()).map(stalls)),
        ("Output", Some(near(out))),
        ("Report", Some(near(&report_folder.join("index.html")))),
    ];
    for (label, value) in lines {
        value.inspect(|value| say(&format!("{label:14}{value}")));
    }
}

fn first_package(Delivery { first_package_bytes, limit_bytes, counted, .. }: &Delivery) -> String {
    format!("{} of {}, {counted}", size(*first_package_bytes), size(*limit_bytes))
}

fn remainder(Delivery { priority, background, .. }: &Delivery) -> String {
    format!("{} in trace order, {} in the background", size(priority.bytes), size(background.bytes))
}

fn stalls(Forecast { bytes_per_second, stalled_ms, stalls }: &Forecast) -> String {
    let (seconds, mbit) = (*stalled_ms as f64 / 1000.0, *bytes_per_second as f64 / 125_000.0);
    match stalls.len() {
        0 => format!("none at {mbit} Mbit/s"),
        count => format!("{count}, taking {seconds:.1} s in all at {mbit} Mbit/s"),
    }
}

fn row(name: &str, totals: &Totals) -> String {
    let saved = match totals.bytes_before.checked_sub(totals.bytes_after) {
        Some(bytes) => format!("{:.0}%", 100.0 * bytes as f64 / totals.bytes_before.max(1) as f64),
        None => "grew".into(),
    };
    let [before, after, zipped_before, zipped_after] =
        [totals.bytes_before, totals.bytes_after, totals.zipped_before, totals.zipped_after]
            .map(size);
    columns(name, [totals.files.to_string(), before, after, saved, zipped_before, zipped_after])
}

fn columns(
    name: &str,
    [files, before, after, saved, zipped_before, zipped_after]: [String; 6],
) -> String {
    format!(
        "{name:14} {files:>6} {before:>10} {after:>10} {saved:>8} {zipped_before:>14} {zipped_after:>13}"
    )
}
