use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};
use std::{fmt, io};

use lissom_build::{SharedCache, Target, build};

use crate::art::{self, png};
use crate::game::Game;

/// Entries in memory, and the number of writes.
#[derive(Debug, Default)]
struct Shelf(Mutex<(BTreeMap<String, Vec<u8>>, usize)>);

impl SharedCache for Shelf {
    fn has(&self, name: &str) -> io::Result<bool> {
        self.get(name).map(|entry| entry.is_some())
    }
    fn get(&self, name: &str) -> io::Result<Option<Vec<u8>>> {
        Ok(self.0.lock().unwrap().0.get(name).cloned())
    }
    fn put(&self, name: &str, bytes: Vec<u8>) -> io::Result<()> {
        let (entries, writes) = &mut *self.0.lock().unwrap();
        entries.insert(name.into(), bytes);
        *writes += 1;
        Ok(())
    }
}

impl fmt::Display for Shelf {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("the shelf")
    }
}

/// The same game in a new folder, with an empty cache of its own.
fn machine(shelf: &Arc<Shelf>) -> Game {
    let sprite = |seed| png(art::sprite(20, 20, seed));
    let files = [
        ("a/1.png", sprite(1)),
        ("a/2.png", sprite(2)),
        ("b.png", sprite(3)),
        ("c.json", b"[ ]".into()),
    ];
    let mut game =
        Game::new(files).target(Target::Mobile).settings("[[rule]]\nmatch = 'a'\natlas = 'a'");
    game.request.shared_cache = Some(shelf.clone());
    game
}

#[test]
fn shards_do_each_job_once_and_leave_none_for_the_last_build() {
    let (whole, shared) = (Arc::default(), Arc::<Shelf>::default());
    let alone = machine(&whole);
    alone.build();
    let writes = || shared.0.lock().unwrap().1;
    for shard in ["2/3", "3/3", "1/3"] {
        let (mut game, before) = (machine(&shared), writes());
        game.request.shard = Some(shard.parse().unwrap());
        assert!(build(&game.request, &()).unwrap().is_empty() && !game.path("out").exists());
        assert!(writes() > before, "{shard}");
    }
    assert!(*shared.0.lock().unwrap() == *whole.0.lock().unwrap());
    let (last, before) = (machine(&shared), writes());
    last.build();
    assert!(last.tree("out") == alone.tree("out") && writes() == before);
}

#[test]
fn a_damaged_shared_entry_is_made_again_for_everyone() {
    let shelf = Arc::<Shelf>::default();
    let machine = || {
        let mut game = Game::new([("a.json", b"[ 1 ]".into())]);
        game.request.shared_cache = Some(shelf.clone());
        game
    };
    assert_eq!([machine().jobs_run("Encoding"), machine().jobs_run("Encoding")], [1, 0]);
    shelf.0.lock().unwrap().0.values_mut().for_each(|entry| entry[1] ^= 1);
    assert_eq!([machine().jobs_run("Encoding"), machine().jobs_run("Encoding")], [1, 0]);
}
