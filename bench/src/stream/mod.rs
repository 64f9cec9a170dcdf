//! The loader: how long players wait, what updates cost, what faults leave behind, and launches.

pub mod device;
mod faults;
mod playthrough;
mod stalls;
#[cfg(feature = "stream")]
mod startup;
pub mod studio;
mod wire;

use std::collections::{BTreeMap, HashSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Result, ensure};
use lissom::stream::Options;

use self::device::{Device, Launch};
use self::playthrough::Playthroughs;
use self::stalls::{Game, lissom_wait_ms};
use self::studio::{Build, Cdn, Folder};
use crate::figures::Figures;
use crate::{Arguments, cost, games};

const GAMES: [&str; 2] = ["supertux-data", "pingus-data"];
/// The files go as they are: encoding them would take minutes, and is not what is measured.
const SETTINGS: &str = "[[rule]]\nmatch = '**'\nskip = true\n";

pub fn run(arguments: &Arguments) -> Result<Figures> {
    let defaults = GAMES
        .iter()
        .skip(arguments.quick.into())
        .filter(|_| arguments.inputs.is_empty())
        .map(|name| games::fetch(name));
    let folders = defaults.chain(arguments.inputs.iter().cloned().map(Ok));
    let (mut ratios, mut overheads) = ([Vec::new(), Vec::new()], Vec::new());
    for folder in folders {
        let studio = Studio::new(&folder?, arguments.seed)?;
        let (build, mut cdn) = (studio.build()?, Cdn::default());
        cdn.publish(&build);
        compare_waits(&studio.plays, &build, &cdn, &mut ratios);
        overheads.push(update_overhead(&studio, &build, cdn, arguments.seed)?);
    }

    let mut figures = Figures::default();
    let mean =
        |ratios: &[f64]| (ratios.iter().map(|it| it.ln()).sum::<f64>() / ratios.len() as f64).exp();
    let worst = |at: usize| overheads.iter().map(|both: &[f64; 2]| both[at]).fold(0.0, f64::max);
    figures.set("stall_vs_best_baseline", mean(&ratios[0]));
    figures.set("worst_stall_vs_best_baseline", ratios[0].iter().copied().fold(f64::MAX, f64::min));
    figures.set("minigame_stall_vs_best_baseline", mean(&ratios[1]));
    figures.set("update_overhead", worst(0));
    figures.set("update_overhead_with_headers", worst(1));
    count_corrupt_states(arguments, &mut figures);
    #[cfg(feature = "stream")]
    startup::measure(&mut figures)?;
    Ok(figures)
}

/// A copy of a game with its playthroughs, ready to be built.
struct Studio {
    scratch: tempfile::TempDir,
    paths: Vec<String>,
    plays: Playthroughs,
}

impl Studio {
    fn new(game: &Path, seed: u64) -> Result<Self> {
        let (scratch, mut sizes) = (tempfile::tempdir()?, BTreeMap::new());
        for (number, (path, bytes)) in read_folder(game)?.into_iter().enumerate() {
            // Code would stay in the package, where it is no loader's business.
            let is_asset = [".png", ".jpg", ".webp", ".ogg", ".wav", ".mp3"]
                .iter()
                .any(|it| path.ends_with(it));
            let path = if is_asset { path } else { format!("{path}.{number}") };
            let copy = scratch.path().join("game").join(&path);
            fs::create_dir_all(copy.parent().expect("it lies in a folder"))?;
            fs::write(copy, &*bytes)?;
            sizes.insert(path, bytes.len() as u64);
        }
        println!(
            "\n{}: {} files, {} MB",
            game.display(),
            sizes.len(),
            sizes.values().sum::<u64>() / 1_000_000
        );
        let plays = Playthroughs::new(&sizes, seed);
        fs::write(scratch.path().join("trace.txt"), plays.trace().to_text())?;
        fs::write(scratch.path().join("lissom.toml"), SETTINGS)?;
        Ok(Self { scratch, paths: sizes.into_keys().collect(), plays })
    }

    fn at(&self, path: &str) -> PathBuf {
        self.scratch.path().join(path)
    }

    fn build(&self) -> Result<Build> {
        let arguments = "build game -o out --cache cache --target minigame --trace trace.txt --first-package 4MB";
        let mut command = Command::new(std::path::absolute(crate::command()?)?);
        cost::of_command(
            command.args(arguments.split(' ')).current_dir(self.at("")).stdout(Stdio::null()),
        )?;
        Ok(Build {
            package: read_folder(&self.at("out/package"))?,
            cdn: read_folder(&self.at("out/cdn"))?,
        })
    }
}

fn read_folder(folder: &Path) -> Result<Folder> {
    let mut files = Folder::new();
    for entry in walkdir::WalkDir::new(folder) {
        let entry = entry?;
        if entry.file_type().is_file() {
            let path = entry.path().strip_prefix(folder)?.to_string_lossy().replace('\\', "/");
            files.insert(path, fs::read(entry.path())?.into());
        }
    }
    Ok(files)
}

/// Adds each case's ratio: for a host that streams bodies, and for one that does not.
fn compare_waits(plays: &Playthroughs, build: &Build, cdn: &Cdn, ratios: &mut [Vec<f64>; 2]) {
    let index = build.index();
    let game = Game::new(&index);
    println!(
        "{:26}{:>9}{:>11}{:>9}{:>9}{:>11}",
        "Seconds waited", "ideal", "on demand", "zips", "Lissom", "mini-game"
    );
    for (name, steps) in [("recorded", &plays.recorded), ("straying", &plays.straying)] {
        for need in [0.5, 1.5] {
            let rate = (game.need_bytes_per_second(steps) / need).max(10_000.0);
            let seconds = |ms: u64| ms as f64 / 1000.0;
            let ideal = seconds(game.ideal_wait_ms(steps, rate));
            let [on_demand, zips] =
                [false, true].map(|zips| seconds(game.baseline_wait_ms(steps, rate, zips)));
            let ours = [false, true]
                .map(|whole| seconds(lissom_wait_ms(build, &cdn.files, steps, rate, whole)));
            let case = format!("{name}, {:.1} Mbit/s", rate / 125_000.0);
            println!(
                "{case:26}{ideal:9.1}{on_demand:11.1}{zips:9.1}{:9.1}{:11.1}",
                ours[0], ours[1]
            );
            for (ratios, ours) in ratios.iter_mut().zip(ours) {
                ratios.push((on_demand.min(zips) - ideal + 1.0) / (ours - ideal + 1.0));
            }
        }
    }
}

/// All that a device with the whole game fetches, over the changed files' compressed bytes: without
/// the answers' headers, and with them.
fn update_overhead(studio: &Studio, old: &Build, mut cdn: Cdn, seed: u64) -> Result<[f64; 2]> {
    let mut device = Device { package: Some(old.package.clone()), ..Device::default() };
    let mut fetch_all = |cdn: &Cdn| {
        let options = Options { quota_bytes: u64::MAX / 2, ..Options::default() };
        let mut launch = Launch::online(&mut device, options, 1_250_000.0, &cdn.files);
        launch.run_until(|launch| launch.loader.is_idle());
        let progress = launch.loader.progress();
        let shares = [progress.required, progress.priority, progress.background];
        ensure!(
            shares.iter().all(|share| share.done_bytes == share.total_bytes),
            "it did not finish"
        );
        Ok((progress.downloaded_bytes as f64, launch.requests))
    };
    fetch_all(&cdn)?;

    let mut paths: Vec<_> = studio.paths.iter().collect();
    fastrand::Rng::with_seed(seed).shuffle(&mut paths);
    paths.truncate(paths.len().div_ceil(100));
    for path in &paths {
        // It keeps its header and compresses as before, but leaves nothing for a patch to reuse.
        let file = studio.at("game").join(path);
        let mut bytes = fs::read(&file)?;
        let kept = (bytes.len() / 2).min(256);
        bytes[kept..].iter_mut().for_each(|byte| *byte ^= 1);
        fs::write(file, bytes)?;
    }
    let new = studio.build()?;
    cdn.publish(&new);
    let (fetched, requests) = fetch_all(&cdn)?;

    let (known, index): (HashSet<_>, _) =
        (old.index().files().map(|it| it.content.hash).collect(), new.index());
    let changed =
        index.files().filter(|it| !known.contains(&it.content.hash) && paths.contains(&&it.path));
    let changed: f64 = changed.map(|file| f64::from(file.content.stored_bytes())).sum();
    println!(
        "Changing {} files of {changed} bytes fetched {fetched} in {requests} requests.",
        paths.len()
    );
    Ok([fetched / changed, (fetched + (requests * wire::HEADER_BYTES) as f64) / changed])
}

fn count_corrupt_states(arguments: &Arguments, figures: &mut Figures) {
    let histories: Vec<_> = (0..8).map(|at| faults::History::new(arguments.seed + at)).collect();
    let (mut faults, mut corrupt) = (0, 0);
    for (seed, history) in (arguments.seed..).zip(histories.iter().cycle()) {
        let (count, wrongs) = history.live(seed);
        wrongs.iter().for_each(|wrong| println!("With seed {seed}, {wrong}."));
        (faults, corrupt) = (faults + count, corrupt + wrongs.len());
        if faults >= 10_000 {
            break;
        }
    }
    figures.set("corrupt_states", corrupt as f64);
    figures.set("faults", faults as f64);
}
