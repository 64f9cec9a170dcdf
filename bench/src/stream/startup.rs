//! A launch with 20,000 stored files: natively on the real disk, and in Chromium with IndexedDB.

use std::fs;
use std::path::Path;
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
    let (installed, mut cdn) = (Build::of(&game), Cdn::default());
    let mut device = Device { package: Some(installed.package.clone()), ..Device::default() };
    let (scratch, wanted) = (tempfile::tempdir()?, path(FILES / 2));
    let at = |name: &str| scratch.path().join(name);
    write_folder(&installed.package, &at("package"))?;

    // After an update there are two indexes to read: the package's, and the live release's.
    for figure in ["startup_ms", "startup_after_update_ms"] {
        cdn.publish(&Build::of(&game));
        Launch::online(&mut device, Options::default(), 1e8, &cdn.files)
            .run_until(|it| it.loader.is_idle());
        ensure!(device.store.len() as u64 > FILES, "the files were not stored");
        write_folder(&device.store, &at("store"))?;
        let launch = |_| {
            let (start, package) = (Instant::now(), Some(package_folder(at("package"))));
            let stream = Stream::start(Options::default(), at("store"), package)?;
            stream.opened().wait()?;
            ensure!(stream.want(&wanted).wait()? == game[&wanted]);
            Ok(start.elapsed().as_secs_f64() * 1000.0)
        };
        let mut times = (0..RUNS).map(launch).collect::<Result<Vec<_>>>()?;
        times.sort_by(f64::total_cmp);
        figures.set(figure, times[RUNS / 2]);
        game.insert(wanted.clone(), noise(FILES, 200));
    }
    write_folder(&cdn.files, &at("cdn"))?;
    figures.add_from_node("stream.mjs", &[&at("cdn"), wanted.as_ref()])
}

fn write_folder(files: &Folder, folder: &Path) -> Result<()> {
    fs::create_dir_all(folder.join(lissom_format::release::FOLDER))?;
    Ok(files.iter().try_for_each(|(path, bytes)| fs::write(folder.join(path), &**bytes))?)
}
