//! What a build may and may not do to the folders it is given.

use std::fs;

use crate::game::{Game, assert_mentions, sample};

fn built() -> Game {
    let game = Game::new(["a.txt", "deep/b.txt", "c.txt"].map(|name| (name, name.into())));
    game.build();
    game
}

#[test]
fn folders_that_overlap_are_refused() {
    for (out, report, cache) in [
        ("game", "r", "c"),
        ("game/out", "r", "c"),
        ("", "r", "c"),
        ("x/../game/o", "r", "c"),
        ("o", "game/r", "c"),
        ("o", "o/r", "c"),
        ("o", "r", "game/c"),
    ] {
        let mut game = Game::new([("a.txt", b"a".into())]);
        (game.request.out, game.request.report, game.request.cache) =
            (game.path(out), Some(game.path(report)), Some(game.path(cache)));
        assert_mentions(&game.failure(), &["overlap"]);
        assert_eq!(game.tree("").len(), 1);
    }
}

#[test]
fn stale_outputs_go_even_with_an_empty_cache_but_no_one_elses_files() {
    let game = built();
    game.put("out/mine.txt", "mine");
    game.put("out/c.txt", "edited");
    ["game/deep", "cache"].iter().for_each(|folder| fs::remove_dir_all(game.path(folder)).unwrap());
    fs::remove_file(game.path("game/c.txt")).unwrap();
    assert_mentions(&game.build().notes[0], &["c.txt", "edited"]);
    assert_eq!(game.outputs(), ["a.txt", "c.txt", "mine.txt"]);
    assert!(!game.path("out/deep").exists());
}

#[test]
fn an_edited_or_foreign_file_in_the_way_stops_the_build_before_it_writes() {
    for path in ["a.txt", "new.txt"] {
        let game = built();
        game.put(&format!("out/{path}"), "yours");
        let before = game.tree("out");
        ["a.txt", "new.txt", "c.txt"]
            .iter()
            .for_each(|path| game.put(&format!("game/{path}"), "newer"));
        assert_mentions(&game.failure(), &[path, "Move them away"]);
        assert_eq!(game.tree("out"), before);
    }
}

#[test]
fn a_file_and_a_folder_can_trade_names() {
    let game = built();
    fs::remove_dir_all(game.path("game/deep")).unwrap();
    fs::remove_file(game.path("game/a.txt")).unwrap();
    game.put("game/deep", "now a file");
    game.put("game/a.txt/inner", "now a folder");
    game.build();
    assert_eq!(game.tree("out"), game.tree("game"));
}

#[test]
fn a_deleted_output_comes_back_and_a_whole_one_is_not_written_again() {
    let game = built();
    let modified = || game.path("out/a.txt").metadata().unwrap().modified().unwrap();
    let before = modified();
    fs::remove_file(game.path("out/c.txt")).unwrap();
    game.build();
    assert_eq!((game.tree("out"), modified()), (game.tree("game"), before));
}

#[test]
fn a_changed_file_may_be_renamed_to_another_case() {
    let game = built();
    // This is how the output looks on a system that ignores case.
    game.put("out/A.txt", "a.txt");
    fs::remove_file(game.path("game/a.txt")).unwrap();
    game.put("game/A.txt", "newer");
    game.build();
    assert_eq!(game.tree("out"), game.tree("game"));
}

#[test]
fn a_report_never_overwrites_someone_elses_page() {
    let game = Game::new([]);
    game.put("out-report/index.html", "<h1>mine</h1>");
    assert_mentions(&game.failure(), &["index.html"]);
}

#[cfg(unix)]
#[test]
fn nothing_is_written_or_removed_through_a_link_in_the_output() {
    let game = built();
    fs::rename(game.path("out/deep"), game.path("elsewhere")).unwrap();
    std::os::unix::fs::symlink("../elsewhere", game.path("out/deep")).unwrap();
    game.put("game/deep/b.txt", "newer");
    assert_mentions(&game.failure(), &["deep"]);
    fs::remove_dir_all(game.path("game/deep")).unwrap();
    game.build();
    assert_eq!(game.tree("elsewhere")["b.txt"], b"deep/b.txt");
}

#[test]
fn a_file_takes_the_place_of_empty_folders() {
    let game = built();
    fs::create_dir_all(game.path("out/saves/old")).unwrap();
    game.put("game/saves", "now a file");
    game.build();
    assert_eq!(game.tree("out"), game.tree("game"));
}

#[test]
fn a_build_mends_what_a_power_cut_left() {
    let damages: [fn(&mut Vec<u8>); 4] = [
        Vec::clear,
        |bytes| bytes.fill(0),
        |bytes| bytes.truncate(bytes.len() / 2),
        |bytes| bytes.chunks_mut(512).skip(1).for_each(|sector| sector.fill(0)),
    ];
    for damage in damages {
        let game = built();
        game.put("game/land.png", sample("game/land.png"));
        game.put("game/long.json", format!("[{} 1]", "1, ".repeat(500)));
        game.build();
        let whole = ["out", "out-report"].map(|folder| game.tree(folder));
        for (path, mut bytes) in game.tree("").into_iter().filter(|it| !it.0.starts_with("game/")) {
            damage(&mut bytes);
            game.put(&path, bytes);
        }
        for folder in ["out", "out-report", "out-report/pictures"] {
            game.put(&format!("{folder}/.lissom-unfinished-1"), "half");
        }
        game.build();
        assert!(["out", "out-report"].map(|folder| game.tree(folder)) == whole);
    }
}

#[test]
fn a_blank_output_is_no_edit_but_a_longer_one_is() {
    let game = built();
    game.put("out/a.txt", [0; 5]);
    game.put("out/c.txt", [0; 5]);
    game.put("game/a.txt", "new");
    fs::remove_file(game.path("game/c.txt")).unwrap();
    game.build();
    assert_eq!(game.tree("out"), game.tree("game"));
    game.put("out/a.txt", "new\0");
    assert_mentions(&game.failure(), &["a.txt", "edited"]);
}
