//! Finished games of other engines: what breaks, how much sooner they start, and the GPU memory saved.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Result, ensure};
use lissom_verify::{Boot, Comparison, Options, Protocol, has_astc, is_minigame};
use serde_json::Value;

use crate::Arguments;
use crate::figures::Figures;

const TARGETS: [&str; 3] = ["web", "mobile", "minigame"];
const PROTOCOLS: [(&str, Protocol); 2] = [("http1", Protocol::Http1), ("http2", Protocol::Http2)];
/// For the boots that are not timed.
const SPARING_FPS: u32 = 10;

/// One game, and the folder for what is made of it.
struct Game<'a> {
    name: String,
    folder: &'a Path,
    scratch: PathBuf,
}

pub fn run(arguments: &Arguments) -> Result<Figures> {
    ensure!(
        !arguments.inputs.is_empty(),
        "name the build folder of each game. docs/benchmarks.md lists ours"
    );
    let (mut figures, mut broken) = (Figures::default(), 0);
    let (mut speedups, mut savings) = (Vec::new(), Vec::new());
    for (number, folder) in arguments.inputs.iter().enumerate() {
        let game = Game::new(folder, number)?;
        let (faults, requests) = game.check()?;
        faults.iter().for_each(|fault| eprintln!("{}: {fault}", game.name));
        broken += u32::from(!faults.is_empty());
        if let Some([eligible, total]) = game.gpu_savings()? {
            figures.set(&format!("{}_gpu_memory_saving", game.name), eligible);
            savings.push([eligible, total]);
        }
        if !is_minigame(folder) {
            let timed = PROTOCOLS.map(|protocol| {
                game.speedup(protocol, if arguments.quick { 1 } else { 3 }, &mut figures)
            });
            speedups.push((
                requests,
                timed
                    .into_iter()
                    .try_fold(f64::INFINITY, |lower, timed| timed.map(|timed| lower.min(timed)))?,
            ));
        }
    }
    figures.set("broken", broken.into());
    if let Some((_, speedup)) = speedups.iter().max_by_key(|(requests, _)| *requests) {
        figures.set("first_screen_speedup", *speedup);
        figures.set(
            "worst_first_screen_speedup",
            speedups.iter().map(|(_, speedup)| *speedup).fold(f64::INFINITY, f64::min),
        );
    }
    for (at, name) in ["gpu_memory_saving", "gpu_memory_saving_total"]
        .into_iter()
        .enumerate()
        .filter(|_| !savings.is_empty())
    {
        figures.set(
            name,
            (savings.iter().map(|saving| saving[at].ln()).sum::<f64>() / savings.len() as f64)
                .exp(),
        );
    }
    Ok(figures)
}

impl<'a> Game<'a> {
    fn new(folder: &'a Path, number: usize) -> Result<Self> {
        let whole = folder.canonicalize()?;
        let mut names = whole.iter().rev().map(|name| name.to_string_lossy().to_lowercase());
        let name = names.find(|name| {
            !["build", "dist", "web-desktop", "web-mobile", "wechatgame"].contains(&name.as_str())
        });
        let name = name.unwrap_or_default().replace(|letter: char| !letter.is_alphanumeric(), "_");
        let scratch = crate::workspace().join("engines").join(format!("{number}-{name}"));
        if scratch.exists() {
            std::fs::remove_dir_all(&scratch)?;
        }
        std::fs::create_dir_all(&scratch)?;
        Ok(Self { name, folder, scratch })
    }

    /// Records a boot, and builds and boots every target. Gives the faults, and the original's requests.
    fn check(&self) -> Result<(Vec<String>, usize)> {
        let (options, trace) = (
            Options { max_fps: Some(SPARING_FPS), ..Options::default() },
            self.scratch.join("trace.txt"),
        );
        let original = Boot::run(
            self.folder,
            &Options { record: Some(trace.clone()), ..options.clone() },
            None,
        )?;
        let (mut faults, mut requests) = (Vec::new(), 0);
        for target in TARGETS {
            let out = self.scratch.join(target);
            let mut build = Command::new(crate::command()?);
            build
                .arg("build")
                .arg(self.folder)
                .args(["--target", target, "--out"])
                .arg(&out)
                .arg("--trace")
                .arg(&trace);
            build.arg("--cache").arg(crate::workspace().join("engines/cache"));
            if is_minigame(self.folder) {
                build.args(["--first-package", "4MiB", "--cdn", "https://cdn.invalid/"]);
            }
            crate::cost::of_command(build.stdout(Stdio::null()))?;
            for astc in [true, false].into_iter().filter(|&astc| astc || has_astc(&out)) {
                let boot = Boot::run(&out, &Options { astc, ..options.clone() }, Some(&original))?;
                let comparison = Comparison::new(&original, &boot);
                let run = format!("{target}{}", if astc { "" } else { "-no-astc" });
                std::fs::write(
                    self.scratch.join(format!("{run}.png")),
                    comparison.marked(&boot).unwrap_or_default(),
                )?;
                faults.extend(comparison.faults.iter().map(|fault| format!("{run}: {fault}")));
                requests = comparison.before.requests;
            }
        }
        Ok((faults, requests))
    }

    /// For a Cocos game under `mobile`: over the eligible textures, and over all.
    fn gpu_savings(&self) -> Result<Option<[f64; 2]>> {
        let report: Value = serde_json::from_slice(&std::fs::read(
            self.scratch.join("mobile-report/report.json"),
        )?)?;
        let saving = |is_counted: fn(&&Value) -> bool| {
            let files = report["files"].as_array().into_iter().flatten().filter(is_counted);
            let sum = |key| files.clone().filter_map(|file| file[key].as_f64()).sum::<f64>();
            sum("gpu_before") / sum("gpu_after")
        };
        let savings = [saving(|file| file["astc_eligible"] == true), saving(|_| true)];
        Ok(savings[0].is_finite().then_some(savings))
    }

    /// The original's median time to its first screen, over that of the `web` build.
    fn speedup(
        &self,
        (name, protocol): (&str, Protocol),
        runs: usize,
        figures: &mut Figures,
    ) -> Result<f64> {
        let options =
            Options { protocol, throttle: Some("10Mbit/s,150ms".parse()?), ..Options::default() };
        let mut times = [Vec::new(), Vec::new()];
        for _ in 0..runs {
            let original = Boot::run(self.folder, &options, None)?;
            let build = Boot::run(&self.scratch.join("web"), &options, Some(&original))?;
            let Comparison { before, after, .. } = Comparison::new(&original, &build);
            for (times, measures) in times.iter_mut().zip([before, after]) {
                times.push(measures.first_screen_ms.unwrap_or(options.timeout.as_millis() as u64));
            }
        }
        let [before, after] = times.map(|mut times| *times.select_nth_unstable(runs / 2).1 as f64);
        figures.set(&format!("{}_{name}_before_ms", self.name), before);
        figures.set(&format!("{}_{name}_after_ms", self.name), after);
        Ok(before / after)
    }
}
