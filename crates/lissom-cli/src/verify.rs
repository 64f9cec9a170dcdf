//! `lissom verify`: boots a build beside its original, and says what has changed.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Result, ensure};
use clap::Args;
use console::Style;
use lissom_disk::At;
use lissom_verify::{Boot, Comparison, Measures, Options, Protocol, Throttle};
use serde_json::json;

use crate::terminal::{mention, say, say_in, size};
use crate::{files, values};

/// The version of `verify.json`.
const VERSION: u32 = 1;
/// The rest are in `verify.json`.
const MAX_LISTED: usize = 12;

#[derive(Args)]
pub struct Verify {
    /// The original: a web build, or a WeChat build of Cocos Creator
    before: PathBuf,
    /// What Lissom made of it
    after: PathBuf,
    /// The network to imitate, as for `lissom serve`
    #[arg(long, value_name = "LINK", default_value = "4g", value_parser = values::link)]
    throttle: Throttle,
    /// Speak HTTP/2
    #[arg(long)]
    http2: bool,
    /// The page to open, with any query
    #[arg(long, default_value = "index.html")]
    page: String,
    /// The URL path that the game was built for [default: what the page's addresses suggest]
    #[arg(long, value_name = "PATH")]
    prefix: Option<String>,
    /// A header for every file, as for `lissom serve`
    #[arg(long)]
    header: Vec<String>,
    /// The window's size
    #[arg(long, value_name = "WxH", default_value = "640x480", value_parser = window)]
    size: [u32; 2],
    /// Draw at most so many frames a second, which spares the processor but stretches the times
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    fps: Option<u32>,
    /// How long the game must have loaded nothing to count as settled
    #[arg(long, value_name = "SECONDS", default_value = "4", value_parser = seconds)]
    quiet: Duration,
    /// How long each boot may take
    #[arg(long, value_name = "SECONDS", default_value = "120", value_parser = seconds)]
    timeout: Duration,
    /// The folder for the screenshots and verify.json [default: AFTER-verify]
    #[arg(long, value_name = "DIR")]
    report: Option<PathBuf>,
}

fn window(text: &str) -> Result<[u32; 2], &'static str> {
    let side = |side: &str| side.trim().parse().ok().filter(|side| (64..=4096).contains(side));
    let sides = text
        .split_once(['x', 'X', '×'])
        .and_then(|(width, height)| Some([side(width)?, side(height)?]));
    sides.ok_or("give a width and a height from 64 to 4096, as in 390x844")
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let number =
        text.trim_end_matches('s').parse().ok().filter(|number| (0.1..=3600.0).contains(number));
    number.map(Duration::from_secs_f64).ok_or("give a number of seconds from 0.1 to 3600")
}

pub fn run(verify: Verify) -> Result<()> {
    let folder = verify.report.clone().map_or_else(|| beside(&verify.after), Ok)?;
    let options = Options {
        page: verify.page.trim_start_matches('/').to_owned(),
        prefix: verify.prefix,
        protocol: if verify.http2 { Protocol::Http2 } else { Protocol::Http1 },
        throttle: Some(verify.throttle),
        headers: verify.header,
        size: verify.size,
        max_fps: verify.fps,
        quiet: verify.quiet,
        timeout: verify.timeout,
        ..Options::default()
    };
    let save = |name: &str, bytes: &[u8]| files::replace(&folder.join(name), bytes);
    let boot = |game: &Path, options: &Options, original| {
        let without = if options.astc { "" } else { " without ASTC" };
        mention(&format!("Booting {}{without}", game.display()));
        Boot::run(game, options, original)
    };
    if lissom_verify::is_minigame(&verify.before) {
        say("This is a mini-game, so it runs in an imitation of its host.");
    }

    let original = boot(&verify.before, &options, None)?;
    save("before.png", &original.screenshot)?;
    let mut runs = Vec::new();
    for (name, astc) in [("after", true), ("after-no-astc", false)] {
        if astc || lissom_verify::has_astc(&verify.after) {
            let build = boot(&verify.after, &Options { astc, ..options.clone() }, Some(&original))?;
            let comparison = Comparison::new(&original, &build);
            save(&format!("{name}.png"), &build.screenshot)?;
            save(
                &format!("{name}-difference.png"),
                &comparison.marked(&build).unwrap_or_default(),
            )?;
            runs.push((name, comparison));
        }
    }
    let listed: serde_json::Map<_, _> =
        runs.iter().map(|(name, run)| (name.to_string(), json!(run))).collect();
    save(
        "verify.json",
        format!("{:#}\n", json!({ "version": VERSION, "runs": listed })).as_bytes(),
    )?;

    print(&runs);
    say(&format!("{:18}{}", "Screenshots", folder.display()));
    ensure!(
        runs.iter().all(|(_, run)| run.faults.is_empty()),
        "{} does not pass.",
        verify.after.display()
    );
    let verdict = "Passed: the same screen, with no new error, failed request or draw call.";
    say_in(&Style::new().green(), verdict);
    Ok(())
}

fn beside(after: &Path) -> Result<PathBuf> {
    let real = dunce::canonicalize(after).at("read", after)?;
    let mut name = real.into_os_string();
    name.push("-verify");
    Ok(name.into())
}

fn print(runs: &[(&str, Comparison)]) {
    let row = |label: &str, cells: Vec<String>| {
        cells.iter().fold(format!("{label:18}"), |line, cell| format!("{line}{cell:>15}"))
    };
    let measures = |label, cell: &dyn Fn(&Measures) -> Option<String>| {
        let all = [&runs[0].1.before].into_iter().chain(runs.iter().map(|(_, run)| &run.after));
        say(&row(label, all.map(|measures| cell(measures).unwrap_or("never".into())).collect()));
    };
    let heading =
        ["before"].iter().chain(runs.iter().map(|(name, _)| name)).map(|name| name.to_string());
    say_in(&Style::new().dim(), &format!("\n{}", row("", heading.collect())));
    measures("First screen", &|run| Some(format!("{:.2} s", run.first_screen_ms? as f64 / 1000.0)));
    measures("Bytes until then", &|run| run.first_screen_bytes.map(size));
    measures("Bytes in all", &|run| Some(size(run.bytes)));
    measures("Requests", &|run| Some(run.requests.to_string()));
    measures("Failed requests", &|run| Some(run.failed_requests.len().to_string()));
    measures("Errors", &|run| Some(run.errors.len().to_string()));
    measures("Draw calls", &|run| Some(run.draw_calls.to_string()));
    let shares = runs.iter().map(|(_, run)| format!("{:.1}%", 100.0 * run.different_share));
    say(&format!(
        "{}\n",
        row("Screen differs", [String::new()].into_iter().chain(shares).collect())
    ));
    for (name, run) in runs {
        for line in run.notes.iter().chain(run.faults.iter().take(MAX_LISTED)) {
            say(&format!("{name}: {line}"));
        }
    }
}
