use lissom_build::report::Report;
use lissom_build::{Goal, Target};

use crate::art::{self, png};
use crate::game::{Game, assert_mentions, row};

fn game(settings: &str, budget_bytes: Option<u64>) -> Game {
    let files = [
        ("sky.png", png(art::painting(130, 130, 1))),
        ("logo.png", png(art::sprite(50, 50, 2))),
        ("story.txt", vec![b'a'; 900]),
    ];
    Game::new(files)
        .settings(settings)
        .goal(Goal::Game { targets: vec![Target::Web], budget_bytes })
}

fn download(settings: &str) -> u64 {
    game(settings, None).build().download_bytes()
}

#[test]
fn a_budget_that_is_met_costs_nothing() {
    let report = game("", Some(download(""))).build();
    assert_eq!((report.quality, report.notes.len()), (80.0, 0));
}

#[test]
fn the_floor_falls_just_until_it_fits_and_a_rules_own_quality_holds() {
    let rule = "rule = [{ match = 'logo.png', quality = 88 }]";
    let budget = download(&format!("quality = 70\n{rule}"));
    let game = game(rule, Some(budget));
    let report = game.build();
    assert!(game.tree("out").values().map(|bytes| bytes.len() as u64).sum::<u64>() <= budget);
    assert!((65.0..80.0).contains(&report.quality) && row(&report, "logo.png").score >= Some(88.0));
    assert!(download(&format!("quality = {}\n{rule}", report.quality + 1.0)) > budget);
    assert_mentions(&report.notes[0], &["from 80 to"]);
}

#[test]
fn scaling_starts_only_at_the_lowest_floor_and_where_rules_allow() {
    let report = game(
        "min_quality = 75\nrule = [{ match = 'sky.png', min_scale = 0.3 }]",
        Some(download("quality = 75") - 300),
    )
    .build();
    assert_eq!((report.quality, row(&report, "logo.png").scale), (75.0, None));
    assert!((0.3..1.0).contains(&row(&report, "sky.png").scale.unwrap()));
    assert_mentions(&report.notes[0], &["min_scale"]);
}

#[test]
fn a_budget_out_of_reach_says_what_is_in_the_way_and_writes_nothing() {
    let game = game("", Some(1000));
    assert_mentions(
        &game.failure(),
        &["over the budget of 1.0 kB", "sky.png", "story.txt", "min_scale"],
    );
    assert!(!game.path("out").exists());
}

#[test]
fn reports_are_read_back_and_show_what_grew() {
    let game = game("", None);
    game.build();
    let earlier = Report::load(&game.path("out")).unwrap();
    game.put("game/story.txt", vec![b'a'; 1000]);
    game.put("game/new.txt", "new");
    let grown: Vec<_> = game
        .build()
        .growth_since(&earlier)
        .into_iter()
        .map(|file| (file.source, file.download_bytes, file.is_new))
        .collect();
    assert_eq!(grown, [("story.txt".into(), 100, false), ("new.txt".into(), 3, true)]);
}
