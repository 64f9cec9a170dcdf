//! The `lissom` command on many files, on one large sheet, on a long sound and on a long table.

use std::fs;
use std::process::{Command, Stdio};

use anyhow::Result;
use fastrand::Rng;
use tempfile::TempDir;

use super::growth::{Growth, Run};
use super::{inputs, visitor};
use crate::Arguments;
use crate::cost::{self, Cost};
use crate::figures::Figures;

/// A folder to run the command in, and what its runs have cost.
struct Desk {
    folder: TempDir,
    jobs: Vec<(&'static str, &'static str, Run)>,
    peak_rss_mb: f64,
}

impl Desk {
    fn command(&self, line: &str) -> Result<Command> {
        let mut command = Command::new(std::path::absolute(crate::command()?)?);
        command.args(line.split(' ')).current_dir(&self.folder);
        command.stdout(Stdio::null()).stderr(Stdio::null());
        Ok(command)
    }

    fn note(&mut self, name: &'static str, work: (usize, &'static str), cost: Cost) {
        self.peak_rss_mb = self.peak_rss_mb.max(cost.peak_rss_mb);
        self.jobs.push((name, work.1, (work.0 as f64, cost.cpu_s)));
    }

    fn time(&mut self, name: &'static str, work: (usize, &'static str), line: &str) -> Result<()> {
        cost::of_command(&mut self.command(line)?).map(|cost| self.note(name, work, cost))
    }
}

/// In memory where there is room, as some disks take far longer to delete so many files than to build them.
fn scratch() -> std::io::Result<TempDir> {
    let has_room = cost::free_bytes(c"/dev/shm") > 8 << 30;
    if has_room { tempfile::tempdir_in("/dev/shm") } else { tempfile::tempdir() }
}

/// Runs the same jobs at each size, and gives the peak memory of any at the last.
fn at_sizes(
    sizes: [usize; 3],
    mut jobs: impl FnMut(&mut Desk, usize) -> Result<()>,
) -> Result<(Vec<Growth>, f64)> {
    let [tiny, usual, tenfold] = sizes.map(|size| {
        let mut desk = Desk { folder: scratch()?, jobs: Vec::new(), peak_rss_mb: 0.0 };
        fs::create_dir(desk.folder.path().join("game"))?;
        jobs(&mut desk, size)?;
        anyhow::Ok((desk.jobs, desk.peak_rss_mb))
    });
    let (tenfold, peak_rss_mb) = tenfold?;
    Ok((Growth::of_each([tiny?.0, usual?.0, tenfold]), peak_rss_mb))
}

pub fn files(arguments: &Arguments, figures: &mut Figures) -> Result<Vec<Growth>> {
    let (jobs, peak_rss_mb) = at_sizes([10, 10_000, 100_000], |desk, count| {
        let (root, mut rng) = (desk.folder.path().to_owned(), Rng::with_seed(arguments.seed));
        let mut paths = inputs::game(&root.join("game"), count, &mut rng)?;
        rng.shuffle(&mut paths);
        let used = paths[..count / 2].iter().zip(0..).map(|(path, at)| format!("{at}0ms {path}\n"));
        fs::write(root.join("trace.txt"), String::from_iter(used))?;

        let (files, sprites) = ((count, "file"), (count / 10, "sprite"));
        let build = "build game -o out --cache cache";
        desk.time("command_build", files, build)?;
        desk.time("command_rebuild", files, build)?;
        desk.time("command_check", files, "check out --budget 1GB --since out-report")?;
        desk.time("command_publish_drop_in", files, "publish out --to site")?;
        let mut serve = desk.command("serve game --port 0 --record played.txt")?;
        let served = cost::of_server(&mut serve, |said| visitor::fetch_all(said, &paths))?;
        desk.note("command_serve", files, served);
        desk.time("command_atlas", sprites, "atlas game/art -o atlas --cache cache")?;
        desk.time("command_astc", sprites, "astc game/art -o astc --cache cache")?;

        let web = "build game -o web --cache cache --target web";
        let split = format!("{web} --trace trace.txt --first-package 20MB");
        desk.time("command_build_web", files, &web.replace("-o web", "-o whole"))?;
        desk.time("command_split", files, &split)?;
        desk.time("command_publish", files, "publish web --to cdn")?;
        for path in paths.iter().filter(|path| path.ends_with(".txt")).step_by(40) {
            fs::write(root.join("game").join(path), format!("{path} has changed."))?;
        }
        desk.time("command_split_again", files, &split)?;
        desk.time("command_publish_update", files, "publish web --to cdn")?;
        desk.time("command_releases", files, "releases --to cdn")?;
        desk.time("command_rollback", files, "rollback --to cdn")?;
        desk.time("command_prune", files, "prune --to cdn --keep 1 --yes")
    })?;
    figures.set("peak_rss_mb", peak_rss_mb);
    Ok(jobs)
}

pub fn sheet(arguments: &Arguments, figures: &mut Figures) -> Result<Vec<Growth>> {
    let (jobs, peak_rss_mb) = at_sizes([128, 2560, 8192], |desk, side| {
        let file = desk.folder.path().join("game/sheet.png");
        inputs::sheet(&file, side as u32, &mut Rng::with_seed(arguments.seed))?;
        let pixels = (side * side, "pixel");
        desk.time("command_build_sheet", pixels, "build game -o out --cache cache")?;
        desk.time("command_astc_sheet", pixels, "astc game -o astc --cache cache")
    })?;
    figures.set("sheet_peak_rss_mb", peak_rss_mb);
    Ok(jobs)
}

pub fn sound(arguments: &Arguments, figures: &mut Figures) -> Result<Vec<Growth>> {
    let (jobs, peak_rss_mb) = at_sizes([1, 360, 3600], |desk, seconds| {
        let file = desk.folder.path().join("game/music.wav");
        inputs::music(&file, seconds as u32, &mut Rng::with_seed(arguments.seed))?;
        let line = "build game -o out --cache cache --target web --strict";
        desk.time("command_build_sound", (seconds, "second"), line)
    })?;
    figures.set("sound_peak_rss_mb", peak_rss_mb);
    Ok(jobs)
}

pub fn table(_: &Arguments, _: &mut Figures) -> Result<Vec<Growth>> {
    let jobs = |desk: &mut Desk, rows| {
        inputs::table(&desk.folder.path().join("reddot.csv"), rows)?;
        desk.time("command_reddot", (rows, "row"), "reddot reddot.csv -o reddot.bin")
    };
    Ok(at_sizes([10, 10_000, 100_000], jobs)?.0)
}

/// Most of the time is Chromium's, which counts as the command's.
pub fn boot(_: &Arguments, _: &mut Figures) -> Result<Vec<Growth>> {
    let jobs = |desk: &mut Desk, files| {
        inputs::page(&desk.folder.path().join("game"), files)?;
        desk.command("build game -o out --cache cache")
            .and_then(|mut it| cost::of_command(&mut it))?;
        desk.time("command_verify", (files, "file"), "verify game out --throttle 1Gbit/s")
    };
    Ok(at_sizes([1, 100, 1000], jobs)?.0)
}
