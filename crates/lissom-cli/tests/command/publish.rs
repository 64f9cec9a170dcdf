//! Publishing to folders, with keys, settings and an `after` command.

use std::path::PathBuf;

use crate::{Desk, tree};

#[test]
fn source_maps_and_secrets_stay_home_unless_they_are_named() {
    let desk = Desk::new();
    let map = r#"{"version":3,"mappings":"AAAA"}"#;
    let key = "-----BEGIN PRIVATE KEY-----\nMIIE";
    for (path, content) in [
        ("main.js", "play()"),
        ("town.map", "tiles"),
        ("main.js.map", map),
        ("main.js.map.br", "packed"),
        ("bundle.map", map),
        ("art/.env", "A=1"),
        ("art/prod.env", "A=1"),
        ("art/upload.key", key),
        (".git/config", ""),
    ] {
        desk.write(&format!("out/{path}"), content);
    }
    let published = |place: &str| {
        let paths = tree(&desk.path(place)).into_keys();
        paths.filter(|path| !path.to_string_lossy().starts_with("lissom-")).collect::<Vec<_>>()
    };
    desk.expect("publish out --to cdn", true, &["Left out main.js.map: It is a source map."]);
    assert_eq!(published("cdn"), ["main.js", "town.map"].map(PathBuf::from));
    assert!(tree(&desk.path("cdn")).values().all(|bytes| bytes != map.as_bytes()));
    desk.expect(
        "publish out --to all --include *.js.map --include art --include prod.env",
        true,
        &[],
    );
    assert_eq!(
        published("all"),
        ["art/prod.env", "main.js", "main.js.map", "town.map"].map(PathBuf::from)
    );
}

#[test]
fn keys_go_to_a_file_and_no_further() {
    let mut desk = Desk::new();
    desk.write("out/a.txt", "a");
    let (_, made) = desk.lissom("keys --encrypt");
    let file = desk.read(".env.lissom");
    let secrets: Vec<_> = file.lines().map(|line| line.split_once('=').unwrap().1).collect();
    assert!(secrets.len() == 2 && secrets[0] != secrets[1]);
    desk.expect("keys", false, &["exists already"]);
    desk.expect("publish out --to cdn --sign", false, &["LISSOM_SIGNING_KEY is not set"]);
    desk.1.insert("LISSOM_SIGNING_KEY", String::new());
    desk.expect("publish out --to cdn", false, &["not 64 hexadecimal digits"]);

    desk.1.insert("LISSOM_SIGNING_KEY", secrets[0].into());
    let (_, public_key) = desk.lissom("keys --public");
    let (_, published) = desk.lissom("publish out --to cdn --sign");
    assert!(
        public_key.len() == 65 && made.contains(&public_key) && published.contains(&public_key)
    );
    desk.expect("releases --to cdn", true, &["live", "signed"]);
    let stored = tree(&desk.path("cdn")).into_values().flatten().collect::<Vec<_>>();
    let seen = made + &published + &String::from_utf8_lossy(&stored);
    assert!(secrets.iter().all(|secret| !seen.contains(secret)));
}

#[cfg(unix)]
#[test]
fn the_after_command_gets_the_release_and_cannot_print_a_secret() {
    let mut desk = Desk::new();
    desk.1.extend([
        ("LISSOM_SIGNING_KEY", "5".repeat(64)),
        ("AWS_SECRET_ACCESS_KEY", "hunter2hunter2".into()),
    ]);
    desk.write("$(exit)/a.txt", "a");
    let after = r#"cat "$LISSOM_PACKAGE/a.txt"; echo " $LISSOM_RELEASE [$LISSOM_SIGNING_KEY] $AWS_SECRET_ACCESS_KEY"; test -f ok"#;
    desk.write("ci/lissom.toml", format!("[publish]\nto = 'cdn'\nafter = '{after}'"));
    let line = "publish $(exit) --config ci/lissom.toml";
    desk.expect(&format!("{line} --dry-run"), true, &["would go live"]);
    assert!(!desk.path("ci/cdn").exists());
    desk.expect(line, false, &["a 1 [] $AWS_SECRET_ACCESS_KEY", "release 1 is live, but"]);
    desk.write("ok", "");
    desk.expect(line, true, &["live already", "a 1 "]);
    assert_eq!(desk.read("ci/cdn/a.txt"), "a");
    desk.expect("releases", false, &["Name a destination"]);
    desk.expect("releases --to s3:/games", false, &["a folder or s3://"]);
}

/// A web game that knows nothing of Lissom, with a trace.
fn plain_game() -> Desk {
    let desk = Desk::new();
    desk.write("game/index.html", "<!doctype html><head></head><script src=main.js></script>");
    desk.write("game/main.js", "fetch('level.txt')");
    desk.write("game/level.txt", "level");
    desk.write("trace.txt", "level.txt");
    desk.write("own.toml", "loader = 'own'");
    desk
}

const MINIGAME: &str = "build game -o mini --target minigame --trace trace.txt --config own.toml";

#[test]
fn a_key_file_of_any_name_is_neither_built_nor_published() {
    let desk = plain_game();
    let key = "5a".repeat(32);
    desk.expect("keys --encrypt game/prod.keys", true, &[]);
    desk.write("game/half.sh", format!("# Ours\r\nexport LISSOM_ENCRYPTION_KEY='{key}'\r\n"));
    desk.write("game/ci.yml", format!("env:\n  LISSOM_SIGNING_KEY: {key}"));
    desk.write("game/config.json", format!(r#"{{"LISSOM_ENCRYPTION_KEY":"{key}"}}"#));
    for (line, made) in [("build game -o out", "out"), ("publish game --to cdn", "cdn")] {
        desk.expect(line, true, &["Left out prod.keys: It is a private key."]);
        let names = ["prod.keys", "half.sh", "ci.yml", "config.json"];
        assert_eq!(
            names.map(|name| desk.path(made).join(name).exists()),
            [false, false, false, true]
        );
    }
}

#[test]
fn no_key_leaves_in_a_package_a_note_or_an_uploaded_folder() {
    let (mut desk, key, other) = (plain_game(), "5a".repeat(32), "6b".repeat(32));
    desk.expect(MINIGAME, true, &[]);
    desk.write("mini/package/late.js", format!("const key = '{key}'"));
    desk.write("site/a.txt", "a");
    desk.write("site/.env", &key);
    desk.1.extend([("LISSOM_SIGNING_KEY", key.clone()), ("LISSOM_ENCRYPTION_KEY", other.clone())]);
    for (line, culprit) in [
        ("publish mini".into(), "late.js"),
        ("publish site --after exit".into(), ".env"),
        (format!("publish game --note v1-{key}"), "--note"),
        (format!("publish game --name {key}"), "--name"),
        (format!("rollback --note {other}"), "--note"),
    ] {
        let (succeeded, text) = desk.lissom(&format!("{line} --to cdn"));
        assert!(!succeeded && text.contains(&format!("{culprit} holds the value of")), "{text}");
        assert!(!text.contains(&key) && !text.contains(&other) && !desk.path("cdn").exists());
    }
}

#[test]
fn a_website_is_called_one_and_a_split_gives_way_only_to_its_own_kind() {
    let mut desk = plain_game();
    for target in ["minigame", "mobile"] {
        let line = format!("build game -o site --target {target} --trace trace.txt");
        desk.expect(&line, true, &["This output is a website", "loader = \"own\""]);
    }
    let (_, summary) = desk.lissom("build game -o site --target web --trace trace.txt");
    assert!(!summary.contains("website"), "{summary}");
    // The loader is many times the game's size.
    let total = summary.lines().find(|line| line.starts_with("total")).unwrap();
    assert!(total.contains(" grew "), "{total}");

    desk.expect(MINIGAME, true, &[]);
    for (live, others) in
        [("mini", ["site", "game", "mini-report"]), ("site", ["mini", "game", "site-report"])]
    {
        desk.expect(&format!("publish {live} --to {live}-cdn"), true, &[]);
        for other in others {
            desk.expect(&format!("publish {other} --to {live}-cdn"), false, &["and this is"]);
        }
        desk.expect(&format!("publish game --to {live}-cdn --take-over"), true, &[]);
    }
    desk.1.insert("LISSOM_ENCRYPTION_KEY", "6b".repeat(32));
    desk.expect("publish site --to new --encrypt", false, &["loader = \"own\""]);
}

#[test]
fn a_trace_with_no_paths_stops_a_build() {
    let desk = plain_game();
    for trace in ["", "# lissom trace 1\n# Nothing yet\n"] {
        desk.write("trace.txt", trace);
        desk.expect(MINIGAME, false, &["trace.txt", "names no files"]);
    }
}
