use lissom_build::Target;
use lissom_build::settings::{STARTER, Settings};

use crate::art::{self, png};
use crate::game::{Game, assert_mentions, row};

#[test]
fn mistakes_name_the_file_the_place_and_the_way_out() {
    let cases: [(&str, &[&str]); 12] = [
        ("target = 'web'", &["as --target"]),
        ("qualty = 3", &["line 1", "Did you mean `quality`?"]),
        ("[[rule]]\nmatch = 'a'\nLossles = true", &["line 3", "Did you mean `lossless`?"]),
        ("[[rules]]\nmatch = 'a'", &["Did you mean `rule`?"]),
        ("[rule]\nmatch = 'a'", &["[[rule]]"]),
        ("[[rule]]\nmatch = \"ui\\*.png\"", &["with `/`"]),
        ("[[rule]]\nmatch = 'a['", &["line 2", "glob"]),
        ("quality = 0.8", &["from 1 to 100"]),
        ("[[rule]]\nmatch = 'a'\nscale = 65", &["from 0.01 to 1"]),
        ("[[rule]]\nmatch = 'a'\nastc = '7x7'", &["7x7", "6x6"]),
        ("[[rule]]\nmatch = 'a'\natlas = '../up'", &["cannot be a name"]),
        ("[[rule]]\nmatch = 'a'\nskip = true\nscale = 0.5", &["`skip`", "`scale`"]),
    ];
    for (toml, parts) in cases {
        assert_mentions(
            &Settings::parse(toml, "my.toml").unwrap_err().to_string(),
            &[&["my.toml"], parts].concat(),
        );
    }
}

#[test]
fn the_starter_file_is_valid_with_every_example_switched_on() {
    let is_example = |line: &&str| line.starts_with("# [") || line.contains(" = ");
    let examples: Vec<_> =
        STARTER.lines().filter(is_example).map(|line| line.trim_start_matches("# ")).collect();
    assert!(examples.len() > 15);
    Settings::parse(&examples.join("\n"), "starter").unwrap();
}

#[test]
fn a_file_saved_on_windows_reads_the_same() {
    let game = Game::new([]);
    let text = "\u{feff}quality = 61\r\n";
    for bytes in [text.into(), text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>()] {
        game.put("lissom.toml", bytes);
        assert_eq!(
            Settings::load(&game.path("lissom.toml")).unwrap().quality,
            "61".parse().unwrap()
        );
    }
}

#[test]
fn later_rules_override_earlier_ones_and_idle_rules_are_reported() {
    let names = ["a.png", "UI/b.PNG", "UI/exact/c.png", "vendor/d.png"];
    let rules = r"
        quality = 60
        rule = [
          { match = './ui/', quality = 90 },
          { match = 'ui\exact\*.png', lossless = true },
          { match = ['d.png', 'e.png'], skip = true },
          { match = 'iu/**', quality = 1 },
        ]";
    let game = Game::new(names.map(|name| (name, png(art::painting(130, 130, 1))))).settings(rules);
    let report = game.build();
    let scores = names.map(|name| row(&report, name).score);
    assert!(
        scores[0] < Some(80.0)
            && scores[1] >= Some(90.0)
            && scores[2] == Some(100.0)
            && scores[3].is_none(),
        "{scores:?}"
    );
    assert!(game.is_exact(names[2]) && game.source(names[3]) == game.output(names[3]));
    assert_eq!(report.warnings.len(), 1);
    assert_mentions(&report.warnings[0], &["iu/**", "matches nothing"]);
}

#[test]
fn rules_that_conflict_name_their_files_but_an_exception_is_no_conflict() {
    let game = |rules: &str| {
        Game::new(["ui/a.png", "ui/far.png", "far.png"].map(|name| (name, png(art::pixel_art(16)))))
            .target(Target::Web)
            .settings(rules)
    };
    assert_mentions(
        &game("rule = [{match = 'ui', atlas = 'a'}, {match = 'far.png', atlas = 'b'}]").failure(),
        &["`atlas`", "ui/far.png"],
    );
    assert_mentions(
        &game("rule = [{match = 'ui/a.png', scale = 0.5}, {match = '*', scale = 0.8}]").failure(),
        &["`scale`", "ui/a.png"],
    );
    let report =
        game("rule = [{match = '*', scale = 0.75}, {match = 'ui/a.png', scale = 0.5}]").build();
    assert_eq!(
        [row(&report, "ui/a.png").scale, row(&report, "far.png").scale],
        [Some(0.5), Some(0.75)]
    );
}

#[test]
fn an_atlas_that_is_spelt_in_two_ways_is_reported() {
    let settings = "[[rule]]\nmatch = '*'\natlas = 'Main UI'\n[atlas.main_ui]\n[atlas.other]";
    let warnings = Game::new([("a.txt", Vec::new())]).settings(settings).build().warnings;
    assert_eq!(warnings.len(), 1);
    assert_mentions(&warnings[0], &["`Main UI`", "`[atlas.main_ui]`"]);
}
