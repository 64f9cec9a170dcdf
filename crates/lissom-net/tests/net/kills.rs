//! Commands that are stopped after each of their changes, and commands that run at once.

use std::fmt;
use std::sync::{Arc, Mutex};

use bytes::Bytes;
use lissom_format::release::HEAD_PATH;
use lissom_net::publish::Publisher;
use lissom_net::store::{Folder, Headers, Listed, Lock, Store};
use lissom_net::{Error, Result};

use crate::desk::Desk;
use crate::publish::{ONE, THREE, TWO};
use crate::studio::{Files, ONLY_LIVE, assert_refused, hashed};

/// The paths changed so far, in order.
type Changes = Arc<Mutex<Vec<String>>>;

/// A folder whose writer dies after so many changes.
struct Mortal(Folder, Changes, usize);

impl Mortal {
    fn change(&self, path: &str, change: impl FnOnce() -> Result<()>) -> Result<()> {
        let mut changes = self.1.lock().unwrap();
        if changes.len() == self.2 {
            return Err(Error::Refused("killed".into()));
        }
        changes.push(path.into());
        change()
    }
}

impl Store for Mortal {
    fn list(&self, folder: &str) -> Result<Vec<Listed>> {
        self.0.list(folder)
    }
    fn get(&self, path: &str) -> Result<Option<Bytes>> {
        self.0.get(path)
    }
    fn put(&self, path: &str, bytes: Bytes, headers: &Headers) -> Result<()> {
        self.change(path, || self.0.put(path, bytes, headers))
    }
    fn copy(&self, from: &str, to: &str) -> Result<()> {
        self.change(to, || self.0.copy(from, to))
    }
    fn delete(&self, path: &str) -> Result<()> {
        self.change(path, || self.0.delete(path))
    }
    fn lock(&self, waiting: &dyn Fn()) -> Result<Box<dyn Lock>> {
        self.0.lock(waiting)
    }
}

impl fmt::Display for Mortal {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(out)
    }
}

const PLACES: [&str; 2] = ["cdn", "mirror"];

/// A desk on which two releases are out, and a publisher that has `lives` changes to make.
fn doomed(lives: usize) -> (Desk, Publisher, Changes) {
    let (desk, changes) = (Desk::new(), Changes::default());
    for files in [ONE, TWO] {
        desk.publisher(&PLACES).publish(&desk.output("out", files)).unwrap();
    }
    let mortal = |place| Mortal(Folder::new(&desk.path(place)).unwrap(), changes.clone(), lives);
    let stores = PLACES.map(|place| Box::new(mortal(place)) as _);
    (desk, Publisher::new(stores.into()).unwrap(), changes)
}

const LATER: Files = &[("index.html", "later"), ("b/new.js", "newer"), ("c.png", "c"), ("", "4")];

/// Asserts that both destinations have a release, and after a prune nothing else.
#[track_caller]
fn assert_settles_on(desk: &Desk, files: Files) {
    desk.publisher(&PLACES).prune(ONLY_LIVE).unwrap();
    let name = |(path, content): &(&str, &str)| {
        if path.is_empty() { hashed(content) } else { path.to_string() }
    };
    let mut paths: Vec<_> = files.iter().map(name).collect();
    paths.sort();
    for place in PLACES {
        desk.assert_live(place, files);
        assert_eq!(desk.visible(place), paths);
        assert_eq!(desk.head(place), desk.head(PLACES[0]));
        assert_eq!(desk.tree(&format!("{place}/lissom-history/releases")).len(), 2);
    }
}

#[test]
fn content_goes_first_then_scripts_then_pages_then_the_head() {
    let (desk, publisher, changes) = doomed(usize::MAX);
    publisher.publish(&desk.output("out", LATER)).unwrap();
    let mut changes = changes.lock().unwrap().clone();
    changes.dedup();
    assert!(changes.ends_with(&["c.png", "b/new.js", "index.html", HEAD_PATH].map(String::from)));
}

#[test]
fn a_publish_that_is_killed_anywhere_can_be_finished_replaced_or_undone() {
    for (lives, files) in (0..).flat_map(|lives| [LATER, THREE, TWO].map(|files| (lives, files))) {
        let (desk, publisher, changes) = doomed(lives);
        if publisher.publish(&desk.output("out", LATER)).is_ok() {
            return assert!(lives > 20);
        }
        // Until content is whole everywhere, players see no change.
        if !changes.lock().unwrap().contains(&"c.png".into()) {
            PLACES.iter().for_each(|place| desk.assert_live(place, TWO));
        }
        let publisher = desk.publisher(&PLACES);
        publisher.prune(ONLY_LIVE).unwrap();
        if !changes.lock().unwrap().contains(&HEAD_PATH.into()) && lives > 3 {
            assert_refused(publisher.roll_back(None), "3 is unfinished");
        }
        match files {
            TWO => publisher.roll_back(Some(2)).unwrap(),
            _ => publisher.publish(&desk.output("out", files)).unwrap(),
        };
        assert_settles_on(&desk, files);
    }
}

#[test]
fn a_rollback_that_is_killed_before_any_head_can_be_run_again() {
    for lives in 0.. {
        let (desk, publisher, changes) = doomed(lives);
        let _ = publisher.roll_back(None);
        if changes.lock().unwrap().contains(&HEAD_PATH.into()) {
            return assert!(lives > 5);
        }
        desk.publisher(&PLACES).roll_back(None).unwrap();
        assert_settles_on(&desk, ONE);
    }
}

#[test]
fn a_prune_that_is_killed_anywhere_can_be_finished() {
    for lives in 0.. {
        let (desk, publisher, _) = doomed(lives);
        let is_done = publisher.prune(ONLY_LIVE).is_ok();
        PLACES.iter().for_each(|place| desk.assert_live(place, TWO));
        if lives % 2 == 0 {
            assert_settles_on(&desk, TWO);
        } else {
            desk.publisher(&PLACES).publish(&desk.output("out", ONE)).unwrap();
            assert_settles_on(&desk, ONE);
        }
        if is_done {
            return assert!(lives > 10);
        }
    }
}

#[test]
fn publishes_and_prunes_at_once_take_turns() {
    let desk = &doomed(0).0;
    let games = [ONE, THREE, LATER];
    let mut sequences = std::thread::scope(|scope| {
        let publish = |(at, files)| {
            let output = desk.output(&format!("out-{at}"), files);
            scope.spawn(|| desk.publisher(&PLACES).prune(ONLY_LIVE).unwrap());
            scope.spawn(move || (desk.publisher(&PLACES).publish(&output).unwrap().sequence, files))
        };
        let threads: Vec<_> = games.into_iter().enumerate().map(publish).collect();
        threads.into_iter().map(|thread| thread.join().unwrap()).collect::<Vec<_>>()
    });
    sequences.sort();
    assert_eq!(Vec::from_iter(sequences.iter().map(|(sequence, _)| *sequence)), [3, 4, 5]);
    assert_settles_on(desk, sequences[2].1);
}
