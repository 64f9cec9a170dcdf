//! A launch with 20,000 stored files: natively on the real disk, and in Chromium with IndexedDB.

use std::fs;
use std::path::Path;
use std::process::Command;
use std::time::Instant;

use anyhow::{Result, ensure};
use lissom_host::stream::{Options, Stream, package_folder};

use super::device::{Device, Launch};
use super::studio::{Build, Cdn, Folder, noise};
use crate::figures::Figures;

const FILES: u64 = 20_000;
const RUNS: usize = 15;

pub fn measure(figures: &mut Figures) -> Result<()> {
    let path = |at: u64| format!("later/characters/{:03}/walk_north_{:02}.png", at / 40, at % 40);
    let mut game: Folder = (0..FILES).map(|at| (path(at), noise(at, 200))).collect();
    game.extend((0..200).map(|at| (format!("first/{at}.png"), noise(!at, 200))));
    let (build, mut cdn) = (Build::of(&game), Cdn::default());
    cdn.publish(&build);
    let mut device = Device { package: Some(build.package.clone()), ..Device::default() };
    Launch::online(&mut device, Options::default(), 1e8, &cdn.files)
        .run_until(|it| it.loader.is_idle());
    ensure!(device.store.len() as u64 > FILES, "the files were not stored");

    let scratch = tempfile::tempdir()?;
    let at = |name: &str| scratch.path().join(name);
    for (name, files) in
        [("store", &device.store), ("package", &build.package), ("cdn", &cdn.files)]
    {
        write_folder(files, &at(name))?;
    }
    let wanted = path(FILES / 2);
    let launch = |_| {
        let start = Instant::now();
        let stream =
            Stream::start(Options::default(), at("store"), Some(package_folder(at("package"))))?;
        stream.opened().wait()?;
        ensure!(stream.want(&wanted).wait()? == game[&wanted]);
        Ok(start.elapsed().as_secs_f64() * 1000.0)
    };
    let mut times = (0..RUNS).map(launch).collect::<Result<Vec<_>>>()?;
    times.sort_by(f64::total_cmp);
    figures.set("startup_ms", times[RUNS / 2]);

    let script = crate::root().join("bench/stream.mjs");
    let output = Command::new("node").arg(script).arg(at("cdn")).arg(&wanted).output()?;
    ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let measured: Vec<(String, f64)> = serde_json::from_slice(&output.stdout)?;
    measured.iter().for_each(|(name, value)| figures.set(name, *value));
    Ok(())
}

fn write_folder(files: &Folder, folder: &Path) -> Result<()> {
    fs::create_dir_all(folder.join(lissom_format::release::FOLDER))?;
    Ok(files.iter().try_for_each(|(path, bytes)| fs::write(folder.join(path), &**bytes))?)
}
