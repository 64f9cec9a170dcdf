//! How long a player waits with each loader.

use std::collections::{HashMap, HashSet, VecDeque};

use lissom::stream::Options;
use lissom_format::release::{File, Hash, Index, Packaged};

use super::device::{Device, Launch};
use super::playthrough::Step;
use super::studio::{Build, Folder};
use super::wire::{ROUND_TRIP_MS, TICK_MS, Wire};

/// What a browser makes at once over HTTP/1.1, and the loader by default.
const REQUESTS: usize = 6;
/// A zip sub-package is as large as the first package.
const ZIP_BYTES: usize = 4_000_000;

/// A game as every loader gets it: compressed alike, each content once, with the same first package.
pub struct Game<'a> {
    files: HashMap<&'a str, &'a File>,
    packaged: HashSet<Hash>,
    packaged_bytes: usize,
}

/// Content with the bytes that it takes to download.
type Download = (Hash, usize);

fn download(file: &File) -> Download {
    (file.content.hash, file.content.stored_bytes() as usize)
}

impl<'a> Game<'a> {
    pub fn new(index: &'a Index) -> Self {
        let paths =
            |file: &'a File| file.aliases.iter().chain([&file.path]).map(move |it| (&**it, file));
        let packaged = || index.files().filter(|file| file.packaged != Packaged::No);
        let assets = packaged().filter(|file| file.path != lissom_format::manifest::FILE_NAME);
        Self {
            files: index.files().flat_map(paths).collect(),
            packaged: packaged().map(|file| file.content.hash).collect(),
            packaged_bytes: assets.map(|file| download(file).1).sum(),
        }
    }

    /// What each step uses that no earlier one has.
    fn firsts(&self, steps: &[Step]) -> Vec<Vec<Download>> {
        let mut seen = HashSet::new();
        let mut is_new = |(hash, _): &Download| seen.insert(*hash);
        let downloads = |step: &Step| -> Vec<_> {
            step.paths.iter().map(|it| download(self.files[&**it])).collect()
        };
        steps.iter().map(|step| downloads(step).into_iter().filter(&mut is_new).collect()).collect()
    }

    /// The bandwidth that play needs on average.
    pub fn need_bytes_per_second(&self, steps: &[Step]) -> f64 {
        let bytes: usize = self.firsts(steps).iter().flatten().map(|(_, bytes)| bytes).sum();
        let play_ms: u64 = steps.iter().map(|step| step.play_ms).sum();
        bytes.saturating_sub(self.packaged_bytes) as f64 * 1000.0 / play_ms as f64
    }

    /// It knows the future, so its first package is this playthrough's, and its link never rests.
    pub fn ideal_wait_ms(&self, steps: &[Step], bytes_per_second: f64) -> u64 {
        let (mut bytes, mut play_ms, mut wait_ms) = (0, 0, 0);
        for (step, firsts) in steps.iter().zip(self.firsts(steps)) {
            bytes += firsts.iter().map(|(_, bytes)| bytes).sum::<usize>();
            play_ms += step.play_ms;
            if let Some(beyond @ 1..) = bytes.checked_sub(self.packaged_bytes) {
                let arrival_ms = ROUND_TRIP_MS + (beyond as f64 * 1000.0 / bytes_per_second) as u64;
                wait_ms = wait_ms.max(arrival_ms.saturating_sub(play_ms));
            }
        }
        wait_ms
    }

    /// Each file is fetched when it is needed. With `zips`, sub-packages come meanwhile, one at a
    /// time in folder order, but never start during a stall.
    pub fn baseline_wait_ms(&self, steps: &[Step], bytes_per_second: f64, zips: bool) -> u64 {
        let mut paths: Vec<_> = self.files.keys().filter(|_| zips).collect();
        paths.sort();
        let mut zipped = self.packaged.clone();
        let mut to_zip = paths
            .into_iter()
            .map(|path| download(self.files[path]))
            .filter(|it| zipped.insert(it.0));
        let (mut wire, mut have, mut coming) =
            (Wire::new(bytes_per_second), self.packaged.clone(), Vec::new());
        let (mut now_ms, mut wait_ms, mut zip) = (0, 0, None);
        for (step, firsts) in steps.iter().zip(self.firsts(steps)) {
            let (due_ms, mut unasked) = (now_ms + step.play_ms, VecDeque::from(firsts.clone()));
            while now_ms < due_ms || !firsts.iter().all(|(hash, _)| have.contains(hash)) {
                let mut request = |wire: &mut Wire, hashes: Vec<Hash>, bytes: usize| {
                    wire.request(coming.len() as u32, bytes, now_ms);
                    coming.push(hashes);
                    coming.len() as u32 - 1
                };
                if now_ms < due_ms && zip.is_none() {
                    let (mut hashes, mut bytes) = (Vec::new(), 0);
                    while bytes < ZIP_BYTES
                        && let Some(file) = to_zip.next()
                    {
                        hashes.push(file.0);
                        bytes += file.1;
                    }
                    zip = (bytes > 0).then(|| request(&mut wire, hashes, bytes));
                }
                while now_ms >= due_ms
                    && wire.requests() < REQUESTS
                    && let Some((hash, bytes)) = unasked.pop_front()
                {
                    if !have.contains(&hash) {
                        request(&mut wire, vec![hash], bytes);
                    }
                }
                now_ms += TICK_MS;
                for arrival in wire.tick(now_ms).into_iter().filter(|arrival| arrival.is_last) {
                    have.extend(&coming[arrival.id as usize]);
                    zip = zip.filter(|id| *id != arrival.id);
                }
            }
            wait_ms += now_ms - due_ms;
        }
        wait_ms
    }
}

/// The real loader's wait on a first launch, its check for an update included.
pub fn lissom_wait_ms(
    build: &Build,
    cdn: &Folder,
    steps: &[Step],
    bytes_per_second: f64,
    whole_bodies: bool,
) -> u64 {
    let mut device = Device { package: Some(build.package.clone()), ..Device::default() };
    let options = Options {
        quota_bytes: u64::MAX / 2,
        whole_bodies,
        silence_ms: 30_000,
        ..Options::default()
    };
    let mut launch = Launch::online(&mut device, options, bytes_per_second, cdn);
    launch.open().expect("the release is sound");
    let mut wait_ms = launch.now_ms;
    for step in steps {
        launch.play(step.play_ms);
        // No loader is charged for reading the disk.
        let is_late = |launch: &Launch, path: &String| {
            !launch.loader.about(path).is_ok_and(|it| it.is_at_hand)
        };
        let due_ms = launch.now_ms;
        step.paths.iter().for_each(|path| _ = launch.loader.want(path));
        assert!(launch.run_until(|launch| !step.paths.iter().any(|path| is_late(launch, path))));
        launch.delivered.clear();
        wait_ms += launch.now_ms - due_ms;
    }
    wait_ms
}
