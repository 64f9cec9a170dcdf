//! The loader on releases of 100, 10,000 and 100,000 small files, of which a trace names half.
//!
//! The network and the disk are in memory. A look-up counts as one, and falls on one of a hundred
//! files that lie evenly over the release. The other jobs count the release's files.

use anyhow::{Result, ensure};
use lissom::stream::Options;

use super::{Growth, Jobs, in_node, in_rounds};
use crate::Arguments;
use crate::figures::Figures;
use crate::stream::device::{Device, Launch};
use crate::stream::studio::{Build, Cdn, Folder, noise};

const SIZES: [usize; 3] = [100, 10_000, 100_000];
const FILE_BYTES: usize = 200;
const LOOK_UPS: usize = 10_000;
/// The files that a game asks for together.
const HANDFUL: usize = 10;

/// A game's paths in the order of play, and its CDN before and after a hundredth of them change.
struct Game {
    paths: Vec<String>,
    cdns: [Folder; 2],
}

impl Game {
    fn new(count: usize) -> Self {
        let path =
            |at| format!("{}/{:04}/{:02}.png", ["soon", "later"][at * 2 / count], at / 40, at % 40);
        let (paths, mut cdn): (Vec<_>, _) = ((0..count).map(path).collect(), Cdn::default());
        let cdns = [0, 1].map(|version| {
            let bytes = |at: u64| noise(at << 1 | version & u64::from(at % 100 == 50), FILE_BYTES);
            cdn.publish(&Build::of(&paths.iter().cloned().zip((0..).map(bytes)).collect()));
            cdn.files.clone()
        });
        Self { paths, cdns }
    }

    /// A line of JSON with the paths and each CDN's lengths, and then the CDNs' bytes.
    fn to_bytes(&self) -> Vec<u8> {
        let lengths = self
            .cdns
            .each_ref()
            .map(|cdn| Vec::from_iter(cdn.iter().map(|(path, it)| (path, it.len()))));
        let mut bytes = format!("{}\n", serde_json::json!([self.paths, lengths])).into_bytes();
        self.cdns.iter().flat_map(Folder::values).for_each(|file| bytes.extend(&**file));
        bytes
    }
}

pub fn measure(_: &Arguments, figures: &mut Figures) -> Result<Vec<Growth>> {
    let games = SIZES.map(Game::new);
    let mut jobs = in_rounds(3, &games, run)?;
    let files = games.each_ref().map(Game::to_bytes);
    jobs.extend(in_node("loader", &files.each_ref().map(Vec::as_slice), figures)?);
    Ok(jobs)
}

fn open<'a>(device: &'a mut Device, cdn: &'a Folder, quota_bytes: u64) -> Result<Launch<'a>> {
    let mut launch =
        Launch::online(device, Options { quota_bytes, ..Options::default() }, 1e8, cdn);
    launch.open()?;
    Ok(launch)
}

/// Runs until all is stored, while a progress bar asks ten times a second.
fn finish(launch: &mut Launch) -> Result<()> {
    while !launch.loader.progress().idle {
        launch.play(100);
    }
    let progress = launch.loader.progress();
    let shares = [progress.priority, progress.background];
    ensure!(shares.iter().all(|share| share.done_bytes == share.total_bytes), "it did not finish");
    Ok(())
}

fn get(launch: &mut Launch, paths: &[String]) -> Result<()> {
    Ok(launch.get(paths).into_iter().try_for_each(|file| file.map(drop))?)
}

fn run(jobs: &mut Jobs, Game { paths, cdns: [old, new] }: &Game) -> Result<()> {
    let (device, files, roomy) = (&mut Device::default(), (paths.len(), "file"), 1 << 40);
    // The player skips to the middle of the trace, so the queue has two fronts.
    jobs.time("rust_loader_download", files, || {
        let launch = &mut open(device, old, roomy)?;
        get(launch, &paths[paths.len() / 4..][..HANDFUL])?;
        finish(launch)
    })?;
    let mut launch = jobs.time("rust_loader_start", files, || {
        let mut launch = open(device, old, roomy)?;
        get(&mut launch, &paths[..1]).map(|()| launch)
    })?;
    finish(&mut launch)?;
    jobs.time("rust_loader_look_up", (LOOK_UPS, "look-up"), || {
        let mut places = (0..LOOK_UPS).map(|at| at % 100 * paths.len() / 100);
        places.try_for_each(|at| get(&mut launch, &paths[at..=at]))
    })?;
    drop(launch);
    jobs.time("rust_loader_update", files, || finish(&mut open(device, new, roomy)?))?;

    // A third fits. The player goes through the game backwards, and hints at each next handful.
    let quota_bytes = (paths.len() * FILE_BYTES / 3) as u64 + 80 * paths.len() as u64;
    jobs.time("rust_loader_evict", files, || {
        let launch = &mut open(device, new, quota_bytes)?;
        for (handful, next) in paths.rchunks(HANDFUL).zip(paths.rchunks(HANDFUL).skip(1)) {
            next.iter().try_for_each(|path| launch.loader.prefetch(path))?;
            get(launch, handful)?;
        }
        ensure!(launch.loader.progress().stored_bytes <= quota_bytes, "it passed its quota");
        Ok(())
    })
}
