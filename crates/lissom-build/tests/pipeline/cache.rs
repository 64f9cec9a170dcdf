use std::fs;

use lissom_build::{Request, Target, build};

use crate::art::{self, png};
use crate::game::Game;

fn game() -> Game {
    Game::new([
        ("a.png", png(art::sprite(60, 60, 1))),
        ("copy of a.png", png(art::sprite(60, 60, 1))),
        ("b.png", png(art::sprite(60, 60, 2))),
    ])
}

#[test]
fn only_new_content_and_new_settings_are_encoded() {
    let game = game();
    assert_eq!([game.jobs_run("Encoding"), game.jobs_run("Encoding")], [2, 0]);
    fs::rename(game.path("game/b.png"), game.path("game/renamed.png")).unwrap();
    assert_eq!(game.jobs_run("Encoding"), 0);
    assert_eq!(
        game.settings("[[rule]]\nmatch = 'renamed.png'\nquality = 70").jobs_run("Encoding"),
        1
    );
}

#[test]
fn an_edit_that_keeps_size_and_time_is_noticed() {
    let game = Game::new([("a.json", b"[1, 2]".into())]);
    std::thread::sleep(std::time::Duration::from_millis(50));
    game.build();
    let modified = game.path("game/a.json").metadata().unwrap().modified().unwrap();
    game.put("game/a.json", "[3, 4]");
    fs::File::options()
        .write(true)
        .open(game.path("game/a.json"))
        .unwrap()
        .set_modified(modified)
        .unwrap();
    game.build();
    assert_eq!(game.output("a.json"), b"[3,4]");
}

#[test]
fn the_bytes_are_the_same_at_any_thread_count() {
    let outputs = [1, 3].map(|jobs| {
        let mut game =
            game().target(Target::Mobile).settings("[[rule]]\nmatch = '?.png'\natlas = 'all'");
        game.put("game/wide.png", png(art::sprite(1100, 24, 3)));
        game.request.jobs = Some(jobs.try_into().unwrap());
        game.build();
        game.tree("out")
    });
    assert!(outputs[0] == outputs[1]);
}

#[test]
fn a_damaged_cache_is_mended() {
    let game = game();
    game.build();
    let expected = game.tree("out");
    for (step, (name, mut bytes)) in game.tree("cache/entries").into_iter().enumerate() {
        if step % 2 == 0 {
            bytes[9] ^= 1
        } else {
            bytes.truncate(20)
        }
        game.put(&format!("cache/entries/{name}"), bytes);
    }
    fs::remove_dir_all(game.path("out")).unwrap();
    assert_eq!(game.jobs_run("Encoding"), 2);
    assert_eq!(game.tree("out"), expected);
}

#[test]
fn builds_can_share_a_cache_that_is_capped_below_their_size() {
    let game = game();
    game.put("cache/entries/mine/notes.txt", "not Lissom's");
    std::thread::scope(|scope| {
        for out in ["out-1", "out-2", "out-2"] {
            let request = Request {
                cache: game.request.cache.clone(),
                cache_bytes: 1000,
                ..Request::new(game.path("game"), game.path(out))
            };
            scope.spawn(move || build(&request, &()).unwrap());
        }
    });
    assert!(game.tree("out-1").len() == 3 && game.tree("out-1") == game.tree("out-2"));
    let mut entries = game.tree("cache/entries");
    assert!(entries.remove("mine/notes.txt").is_some());
    assert!(entries.values().map(Vec::len).sum::<usize>() <= 1000);
}
