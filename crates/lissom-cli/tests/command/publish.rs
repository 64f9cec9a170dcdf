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
