//! A player's device through many launches and releases, with everything going wrong at random.

use std::cell::{Cell, RefCell};
use std::sync::Arc;

use fastrand::Rng;
use lissom::stream::{Hash, Options, Update};

use super::device::{Answer, Device, Ending, Launch};
use super::studio::{Build, Cdn, Folder, noise};

const KEY: &str = "0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef";
const RELEASES: usize = 4;
const BYTES_PER_SECOND: f64 = 2e6;

/// Each release of a game: its files, its build, and the CDN once it is published.
pub struct History {
    releases: Vec<(Folder, Build, Cdn)>,
    options: Options,
}

impl History {
    pub fn new(seed: u64) -> Self {
        let mut random = Rng::with_seed(seed);
        let mut file = |path: &str| match path {
            "first/long.bin" | "soon/long.bin" => {
                noise(random.u64(..), random.usize(280_000..600_000))
            }
            "first/story.txt" => {
                let mut text = format!("{:?}", noise(seed, 8000));
                text.insert_str(random.usize(..text.len()), "and then");
                Arc::new(text.into())
            }
            _ => noise(random.u64(..), random.usize(..8000)),
        };
        let paths = (0..36).map(|at| format!("{}/{at:02}.bin", ["first", "soon", "later"][at % 3]));
        let paths =
            paths.chain(["first/long.bin", "soon/long.bin", "first/story.txt"].map(String::from));
        let mut game: Folder = paths.map(|path| (path.clone(), file(&path))).collect();

        let (mut cdn, mut options) = (Cdn::default(), Options::default());
        if seed.is_multiple_of(2) {
            (cdn.key, cdn.signer) = (KEY.parse().ok(), KEY.parse().ok());
            options.key = cdn.key.clone();
            options.public_key = cdn.signer.as_ref().map(|signer| signer.public_key());
        }
        let mut changes = Rng::with_seed(!seed);
        let releases = (0..RELEASES).map(|_| {
            game.iter_mut()
                .filter(|_| changes.u8(..3) == 0)
                .for_each(|(path, bytes)| *bytes = file(path));
            let build = Build::of(&game);
            cdn.publish(&build);
            (game.clone(), build, cdn.clone())
        });
        Self { releases: releases.collect(), options }
    }

    fn number(&self, id: Hash) -> Option<usize> {
        self.releases.iter().position(|(_, build, _)| build.head().index.content.hash == id)
    }

    /// Plays one life through. Returns the number of faults, and what was ever found wrong.
    pub fn live(&self, seed: u64) -> (usize, Vec<String>) {
        let (random, faults, mut wrongs) =
            (RefCell::new(Rng::with_seed(seed)), Cell::new(0), Vec::new());
        let one_in = |odds: u32| random.borrow_mut().u32(..odds) == 0;
        let below = |limit: usize| random.borrow_mut().usize(..limit.max(1));
        let mut device = Device::default();
        let options = Options {
            cdn: vec!["main".into(), "mirror".into()],
            whole_bodies: one_in(3),
            quota_bytes: if one_in(3) { 1_500_000 } else { 10_000_000 },
            ..self.options.clone()
        };
        // The newest release that has been installed or saved, which no launch may go behind.
        let (mut live, mut floor, mut has_rotted) = (0, None, false);
        for launch in 0..6 {
            live = (live + usize::from(one_in(2))).min(RELEASES - 1);
            if one_in(if launch == 0 { 2 } else { 8 }) {
                (device.package, floor) = (Some(self.releases[live].1.package.clone()), Some(live));
            }
            device.disk_bytes = one_in(4).then(|| device.stored_bytes() / 2 + below(700_000));
            if let Some(bytes) =
                device.store.values_mut().nth(below(400)).filter(|it| !it.is_empty())
            {
                let at = below(bytes.len());
                (Arc::make_mut(bytes)[at], has_rotted) = (!bytes[at], true);
                faults.set(faults.get() + 1);
            }

            let server = |url: &str, range| {
                // A mirror may lag by a release.
                let lag = usize::from(url.starts_with("mirror") && one_in(4));
                let cdn = &self.releases[live.saturating_sub(lag)].2.files;
                let mut answer = Answer::from(cdn, url, range);
                let (at, fault) = (below(answer.body.len()), below(20));
                match fault {
                    0..=2 => {
                        answer.body.truncate(at);
                        answer.ending = [Ending::Clean, Ending::Cut, Ending::Silence][fault];
                    }
                    3 => answer.body.iter_mut().skip(at).take(1).for_each(|byte| *byte ^= 1),
                    4 => {
                        (answer.status, answer.body) =
                            (200, "<h1>Sign in</h1>".repeat(below(900)).into())
                    }
                    5 => answer.status = 503,
                    6 => answer = Answer::from(cdn, url, None),
                    _ => return answer,
                }
                faults.set(faults.get() + 1);
                answer
            };
            let mut launch =
                Launch::new(&mut device, options.clone(), BYTES_PER_SECOND, Box::new(server));
            launch.chores_per_tick = 1;
            let kill_ms = below([1500, 4000, 20_000][below(3)]) as u64;
            launch.run_until(|launch| launch.opened.is_some() || launch.now_ms >= kill_ms);
            while launch.opened == Some(Ok(())) && launch.now_ms < kill_ms {
                let skip = below(39);
                wrongs.extend(
                    self.check(&mut launch, |at, _| (skip..skip + 3).contains(&at), true).err(),
                );
                launch.play(below(300) as u64);
            }
            faults.set(faults.get() + 1 + usize::from(launch.failed_writes > 0));
            drop(launch);

            // Whenever the kill came, what is left must play offline.
            let (mut copy, offline) =
                (device.clone(), Options { cdn: Vec::new(), ..options.clone() });
            let must_be_whole = copy.package.is_some() && !has_rotted;
            let mut launch = Launch::new(&mut copy, offline, 1.0, Box::new(|_, _| unreachable!()));
            let is_open = launch.open().is_ok();
            let checked = is_open.then(|| {
                self.check(&mut launch, |_, path| path.starts_with("first"), !must_be_whole)
            });
            match checked.transpose() {
                Ok(number) if number >= floor || has_rotted => floor = number,
                Ok(number) => {
                    wrongs.push(format!("it went back from release {floor:?} to {number:?}"))
                }
                Err(wrong) => wrongs.push(wrong),
            }
        }

        // Once the faults end, it must reach the live release, and keep nothing else.
        device.disk_bytes = None;
        let (game, _, cdn) = &self.releases[live];
        let mut launch = Launch::online(&mut device, options, BYTES_PER_SECOND, &cdn.files);
        let number = launch.open().map_err(|error| error.to_string());
        let number = number.and_then(|()| self.check(&mut launch, |_, _| true, false));
        let is_at_rest = launch.run_until(|launch| launch.loader.is_idle());
        let is_current = number == Ok(live) && launch.loader.update() == Update::Current;
        launch.play(100);
        let most_bytes = game.values().map(|bytes| bytes.len()).sum::<usize>() + 10_000;
        if !is_at_rest || !is_current || launch.device.stored_bytes() > most_bytes {
            let stored = launch.device.stored_bytes();
            wrongs.push(format!(
                "it ended on {number:?} of {live}, with {stored} of {most_bytes} bytes"
            ));
        }
        (faults.get(), wrongs)
    }

    /// Asks for some files, which must all be those of the open release. Returns its number.
    fn check(
        &self,
        launch: &mut Launch,
        is_wanted: impl Fn(usize, &str) -> bool,
        may_fail: bool,
    ) -> Result<usize, String> {
        let number = launch.loader.playing().and_then(|playing| self.number(playing.id));
        let number = number.ok_or("it opened an unknown release")?;
        let game = &self.releases[number].0;
        let paths =
            game.keys().enumerate().filter(|(at, path)| is_wanted(*at, path)).map(|(_, path)| path);
        for (path, result) in paths.clone().zip(launch.get(paths)) {
            match result {
                Ok(bytes) if bytes != game[path] => return Err(format!("{path} had other bytes")),
                Err(error) if !may_fail => {
                    return Err(format!("{path} of release {number}: {error}"));
                }
                _ => {}
            }
        }
        Ok(number)
    }
}
