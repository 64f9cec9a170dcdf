//! Everything that is not an image's pixels: names, JSON, sounds, pins, secrets and bad files.

use lissom_build::audio::{self, AudioFormat};

use crate::art::{self, png};
use crate::game::{Game, assert_mentions, row};

const SPACED: &str = "{ \"a\": 1 }";
const KEY: &str =
    "-----BEGIN EC PRIVATE KEY-----\nTm90IGEgcmVhbCBrZXk=\n-----END EC PRIVATE KEY-----\n";

#[test]
fn json_loses_its_whitespace_and_nothing_else() {
    let json = "\u{feff}{\r\n\t\"z\" : 1.50E+3, \"a b\" : [ \"\\\\\" , \" \\\" \\u00e9 \", -0, 12345678901234567890123 ],\n \"z\": { } }\n";
    let game = Game::new([("a.JSON", json.into()), ("comments.json", b"{ // why\n }".into())]);
    let report = game.build();
    assert_eq!(game.output("a.JSON"), "\u{feff}{\"z\":1.50E+3,\"a b\":[\"\\\\\",\" \\\" \\u00e9 \",-0,12345678901234567890123],\"z\":{}}".as_bytes());
    assert_eq!(game.output("comments.json"), game.source("comments.json"));
    assert_mentions(&report.warnings[0], &["comments.json", "not strict JSON", "line 1"]);
}

#[test]
fn sounds_shrink_in_their_format_once() {
    let rich = audio::convert(&art::wav(), AudioFormat::Mp3, 240).unwrap().bytes;
    let chime = std::fs::read(concat!(env!("CARGO_MANIFEST_DIR"), "/../../sample/sound/chime.ogg"))
        .unwrap();
    let game = Game::new([("chime.ogg", chime), ("marked.mp3", rich), ("tone.wav", art::wav())]);
    game.build();
    let [before, after] = [game.source("chime.ogg"), game.output("chime.ogg")];
    assert!(after.len() * 4 <= before.len() * 3);
    assert_eq!(
        audio::facts(&after).unwrap(),
        audio::AudioFacts { marked: true, ..audio::facts(&before).unwrap() }
    );
    assert!(["marked.mp3", "tone.wav"].iter().all(|path| game.source(path) == game.output(path)));
}

#[test]
fn files_are_read_by_content_under_any_name() {
    let names = ["图 片/英雄 1.PNG", "lies.jpg", "no extension", "a&b'#%20.dat"];
    let game = Game::new(names.map(|name| (name, png(art::sprite(40, 40, 1)))));
    let report = game.build();
    for name in names {
        assert!(
            game.output(name).starts_with(b"\x89PNG")
                && row(&report, name).bytes_after < row(&report, name).bytes_before
        );
    }
    assert_eq!(
        report
            .files
            .iter()
            .filter(|file| file.duplicate_of.as_deref() == Some("a&b'#%20.dat"))
            .count(),
        3
    );
}

#[test]
fn pinned_files_stay_byte_for_byte() {
    let page = r#"<LINK rel=preload href='https://cdn.test/v2/data/a%20b.json?v=1' INTEGRITY="sha384-AAAA"><img src="free.json">
        <script type="importmap">{"integrity": {"./mapped.json": "sha256-AAAA"}}</script>"#;
    let game = Game::new([
        ("index.html", page.into()),
        ("main.js", b"fetch('fetched.json', { integrity: 'sha512-AA==' })".into()),
        (
            "assets/native/project.manifest",
            br#"{"version":"1","assets":{"assets/hero.png":{"size":1,"md5":"0"}}}"#.into(),
        ),
        ("assets/hero.png", png(art::sprite(40, 40, 1))),
        ("data/a b.json", SPACED.into()),
        ("mapped.json", SPACED.into()),
        ("fetched.json", SPACED.into()),
        ("free.json", SPACED.into()),
    ]);
    let report = game.build();
    assert!(
        report.files.iter().all(|file| (game.output(&file.source) == game.source(&file.source))
            != (file.source == "free.json"))
    );
    assert_mentions(&row(&report, "assets/hero.png").reason, &["project.manifest"]);
}

#[test]
fn what_file_managers_leave_behind_does_not_ship() {
    let names = [".DS_Store", "__MACOSX/a.txt", "art/._a.png", "art/Thumbs.db", "art/a.txt"];
    let game = Game::new(names.map(|name| (name, b"x".into())));
    let report = game.build();
    assert_eq!((game.outputs(), report.left_out.len()), (vec!["art/a.txt".into()], 4));
    assert!(report.warnings.is_empty());
}

#[test]
fn a_target_says_when_a_pages_own_script_will_miss_its_files() {
    let page = b"<script>fetch('a.txt')</script>";
    let game = Game::new([("index.html", page.into()), ("a.txt", b"x".into())]);
    let notes = game.target(lissom_build::Target::Web).build().notes;
    assert_mentions(&notes.concat(), &["will not find its files"]);
}

#[test]
fn secrets_are_left_out_and_listed_unless_a_rule_includes_them() {
    let account = format!("{{\"private_key\": {KEY:?}}}");
    let files =
        || {
            let names = [
                ".git/config",
                ".git/HEAD",
                "sub/.env.local",
                "lissom.toml",
                "release.keystore",
                "server.pem",
                "account.json",
                "main.js",
            ];
            Game::new(names.map(|name| {
                (name, if name == "account.json" { account.as_str() } else { KEY }.into())
            }))
        };
    let game = files();
    let report = game.build();
    assert_eq!(game.outputs(), ["main.js"]);
    let mut listed: Vec<_> = report.left_out.iter().map(|file| file.path.as_str()).collect();
    listed.sort();
    assert_eq!(
        listed,
        [".git", "account.json", "lissom.toml", "release.keystore", "server.pem", "sub/.env.local"]
    );
    assert_mentions(&report.warnings[0], &["account.json", "left out"]);
    assert_mentions(&report.warnings[1], &["main.js", "private key"]);
    assert!(
        game.tree("out-report")
            .values()
            .chain(game.tree("cache").values())
            .all(|bytes| !art::contains(bytes, b"Tm90IGEg"))
    );

    let game = files()
        .settings("[[rule]]\nmatch = ['server.pem', '.git/HEAD', 'main.js']\ninclude = true");
    assert!(game.build().warnings.iter().all(|warning| warning.starts_with("account.json")));
    assert_eq!(game.outputs(), [".git/HEAD", "main.js", "server.pem"]);
}

#[test]
fn damaged_files_are_copied_and_named_or_fail_a_strict_build() {
    let whole = [
        png(art::sprite(24, 24, 1)),
        art::jpeg(art::painting(24, 24, 1), 90),
        art::save(art::sprite(24, 24, 1), image::ImageFormat::WebP),
    ];
    let mut game = Game::new([
        ("empty.png", Vec::new()),
        ("lfs.ogg", b"version https://git-lfs.github.com/spec/v1".into()),
        ("really.gif.png", b"GIF89a".into()),
    ]);
    for (bytes, extension) in whole.iter().zip(["png", "jpg", "webp"]) {
        (1..bytes.len() - 12)
            .step_by(37)
            .for_each(|len| game.put(&format!("game/{len}.{extension}"), &bytes[..len]));
    }
    game.request.strict = true;
    assert_mentions(&game.failure(), &["--strict", "1.png"]);
    assert!(!game.path("out").exists());

    game.request.strict = false;
    let report = game.build();
    assert_eq!(game.tree("out"), game.tree("game"));
    assert_eq!(report.warnings.len(), report.files.len());
    assert_mentions(&row(&report, "lfs.ogg").reason, &["git lfs pull"]);
}

#[test]
fn no_flipped_byte_stops_a_build_or_grows_a_file() {
    let game = Game::new([]);
    let whole = [
        art::turned_jpeg(art::painting(24, 24, 1), 3),
        art::save(art::sprite(24, 24, 1), image::ImageFormat::WebP),
    ];
    for seed in 0..300 {
        let (mut rng, mut bytes) =
            (fastrand::Rng::with_seed(seed), whole[seed as usize % 2].clone());
        let at = rng.usize(12..bytes.len().min(700));
        bytes[at] ^= 1 << rng.u8(0..8);
        game.put(&format!("game/{seed}"), bytes);
    }
    assert!(
        game.build()
            .files
            .iter()
            .all(|file| file.bytes_after <= file.bytes_before && !file.reason.contains("gave up"))
    );
}

#[test]
fn an_image_over_the_pixel_limit_is_turned_away_by_its_header() {
    let mut huge = png(art::pixel_art(8));
    huge[16..24].copy_from_slice(&[60_000u32.to_be_bytes(); 2].concat());
    let game = Game::new([("huge.png", huge.clone())]);
    assert_mentions(&game.build().warnings[0], &["huge.png", "60000×60000", "100 million"]);
    assert_eq!(game.output("huge.png"), huge);
}

#[cfg(target_os = "linux")]
#[test]
fn odd_names_modes_and_empty_folders_survive_and_names_stay_text() {
    use std::os::unix::ffi::OsStrExt;
    use std::os::unix::fs::PermissionsExt;

    let hostile = "</script><img src=x onerror=alert(1)>\n.txt";
    let game = Game::new([("run.sh", b"#!/bin/sh".into()), (hostile, b"x".into())]);
    let gbk = std::ffi::OsStr::from_bytes(b"\xcd\xbc.txt");
    std::fs::write(game.path("game").join(gbk), "x").unwrap();
    std::fs::create_dir(game.path("game/saves")).unwrap();
    std::fs::set_permissions(game.path("game/run.sh"), std::fs::Permissions::from_mode(0o755))
        .unwrap();
    game.build();
    assert!(game.path("out").join(gbk).is_file() && game.path("out/saves").is_dir());
    assert_ne!(game.path("out/run.sh").metadata().unwrap().permissions().mode() & 0o100, 0);
    assert!(!art::contains(&game.tree("out-report")["index.html"], b"<img src=x"));

    std::fs::remove_file(game.path("game").join(gbk)).unwrap();
    std::fs::remove_file(game.path("game").join(hostile)).unwrap();
    game.build();
    assert_eq!(game.outputs(), ["run.sh"]);
}

#[cfg(unix)]
#[test]
fn links_are_followed_only_inside_the_game() {
    let game = Game::new([("art/a.txt", b"a".into()), (".env", b"secret".into())]);
    game.put("elsewhere/private.txt", "secret");
    let links = [
        ("art", "alias"),
        ("art/a.txt", "b.txt"),
        ("../elsewhere", "away"),
        ("../elsewhere/private.txt", "p.txt"),
        (".", "loop"),
        ("gone", "dangling"),
        (".env", "config"),
    ];
    links.iter().for_each(|(target, name)| {
        std::os::unix::fs::symlink(target, game.path("game").join(name)).unwrap()
    });
    assert_eq!(game.build().warnings.len(), 4);
    assert_eq!(game.outputs(), ["alias/a.txt", "art/a.txt", "b.txt"]);
}

#[test]
fn a_font_is_subset_only_by_rule_and_only_to_text_that_can_be_read() {
    let Ok(font) = std::fs::read("/usr/share/fonts/truetype/dejavu/DejaVuSans.ttf") else {
        return eprintln!("skipped: DejaVu Sans is not installed");
    };
    let game = Game::new([("a.ttf", font.clone()), ("lang/ru.json", r#"["\u0416", "中"]"#.into())]);
    game.build();
    assert!(game.output("a.ttf") == font);

    let game =
        game.settings("rule = [{ match = '*.ttf', subset = { text = 'lang', ranges = 'a-z' } }]");
    assert_mentions(&game.build().files[0].reason, &["lacks 1", "中"]);
    let wanted = "Жaz§".chars().collect();
    assert_eq!(lissom_build::font::subset(&game.output("a.ttf"), &wanted).unwrap().missing, ['§']);

    game.put("game/lang/gbk.txt", b"\xd6\xd0\xce\xc4");
    assert_mentions(&game.failure(), &["a.ttf", "lang/gbk.txt", "UTF-8"]);
    let game = game.settings("rule = [{ match = '*.ttf', subset = { text = 'lnag' } }]");
    assert_mentions(&game.failure(), &["lnag", "matches no file"]);
}

#[test]
fn including_a_whole_folder_ships_no_secret_in_any_form() {
    let utf16: Vec<u8> =
        format!("\u{feff}{KEY}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let bundle = format!("{}{KEY:?}", " ".repeat(100_000));
    let game = Game::new([
        ("assets/.env", b"A=1".into()),
        ("assets/prod.env", b"A=1".into()),
        ("assets/sky.env", b"\x86\x16\x87\x96".into()),
        ("assets/.git/config", b"x".into()),
        ("assets/key.json", format!("[{KEY:?}]").into()),
        ("assets/key.der", b"\x30\x05\x02\x01\x00\x30\x00".into()),
        ("assets/key.txt", utf16),
        ("assets/big.js", bundle.into()),
        ("notes.txt", b"x".into()),
    ]);
    let game = game.settings("rule = [{ match = '*', include = false }, { match = ['assets', '*.json'], include = true }]");
    assert_mentions(&game.build().warnings.join(" "), &["big.js", "key.json"]);
    assert_eq!(game.outputs(), ["assets/big.js", "assets/sky.env"]);
}

#[test]
fn pins_hold_across_forms_of_accent_and_nested_options() {
    let page = "<link href=caf\u{e9}.json integrity=sha256-AA><script>fetch('z.json', { headers: { a: 1 }, integrity: 'sha384-AA' })</script>";
    let game = Game::new([
        ("a.html", page.into()),
        ("cafe\u{301}.json", SPACED.into()),
        ("z.json", SPACED.into()),
    ]);
    game.build();
    assert_eq!(game.tree("out"), game.tree("game"));
}
