//! What people and their editors write.

use std::io::{Cursor, Read, Write};

use lissom_build::compile::compile_among;
use lissom_build::grid::Picture;
use lissom_build::judge::AlphaKind;
use lissom_build::resize::resize;
use lissom_build::settings::Settings;
use lissom_build::{Target, audio, build, sheet};
use serde_json::{Value, json};

use super::played;
use super::trials::fuzz;
use crate::game::{Game, sample, samples};

/// Changes the file `changed` of the sample game, and compiles `source`.
fn fuzz_compiler(source: &str, changed: &str, cases: usize, play: fn(&[u8]) -> bool) {
    let game = samples("game");
    fuzz(changed, cases, &[game[changed].clone()], |case| {
        let files =
            game.iter().map(|(path, bytes)| (&**path, if path == changed { case } else { bytes }));
        compile_among(source, &files.collect::<Vec<_>>()).is_ok_and(|compiled| play(&compiled))
    });
}

#[test]
fn tiled_maps() {
    for changed in ["town.tmx", "land.tsx", "well.tx"] {
        fuzz_compiler("town.tmx", changed, 200, played::map);
    }
    fuzz_compiler("cave.tmj", "cave.tmj", 200, played::map);
}

#[test]
fn dragonbones_exports() {
    fuzz_compiler("rig_ske.json", "rig_ske.json", 200, played::skeleton);
    fuzz_compiler("rig_ske.json", "rig_tex.json", 50, played::skeleton);
}

#[test]
fn gltf_models() {
    fuzz_compiler("fin.gltf", "fin.gltf", 500, played::model);
}

#[test]
fn red_dot_tables() {
    fuzz_compiler("dots.csv", "dots.csv", 300, played::red_dots);

    // A checksum guards each part, so the parts are changed as one text and zipped again.
    let workbook = crate::reddot::workbook(&[("Dots", "id,parent,priority\n1,,\nhero,1,5")]);
    let (mut archive, mut parts) =
        (zip::ZipArchive::new(Cursor::new(workbook)).unwrap(), String::new());
    let names: Vec<_> = archive.file_names().map(|name| name.unwrap().to_string()).collect();
    for name in &names {
        archive.by_name(name).unwrap().read_to_string(&mut parts).unwrap();
        parts.push('\n');
    }
    let parts = parts.replacen("<row><c ", r#"<row r="1"><c r="A1" s="0" "#, 1);
    fuzz("dots.xlsx", 300, &[parts.into()], |case| {
        let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
        for (name, part) in names.iter().zip(case.split(|&byte| byte == b'\n')) {
            archive.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
            archive.write_all(part).unwrap();
        }
        let file = archive.finish().unwrap().into_inner();
        compile_among("reddot.xlsx", &[("reddot.xlsx", &file)])
            .is_ok_and(|table| played::red_dots(&table))
    });
}

#[test]
fn sheets() {
    let game = samples("game");
    let names = ["hud.json", "hud.plist", "hud.atlas", "font.fnt", "font.xml", "rig_tex.json"];
    let mut binary = Vec::new();
    let list = plist::Value::from_reader_xml(&game["hud.plist"][..]).unwrap();
    list.to_writer_binary(&mut binary).unwrap();
    let seeds: Vec<_> = names.iter().map(|name| game[*name].clone()).chain([binary]).collect();

    let page = Picture::filled(32, 16, [200; 4]);
    fuzz("sheet", 1000, &seeds, |case| {
        let Some(sheet) = sheet::recognise("sheet.txt", case) else { return false };
        for number in 0..sheet.pages.len() {
            let resize = |sprite: &Picture, width, height| {
                resize(sprite, width, height, AlphaKind::Straight)
            };
            if let Ok(scaled) = sheet::scale_page(case, number, &page, 0.6, resize) {
                assert_eq!(sheet::recognise("sheet.txt", &scaled.sheet).as_ref(), Some(&sheet));
            }
        }
        true
    });
}

#[test]
fn bitmap_fonts() {
    fuzz("font", 1000, &[sample("game/font.fnt"), sample("game/font.xml")], played::font);
}

#[test]
fn traces() {
    let recorded = "# lissom trace 1\n      0ms  index.html\n   1250ms  art/caf%C3%A9 1.png\n";
    let typed = "- \"C:\\game\\art\\ui\\\",\n1,5s http://localhost/play/index.html?v=2\n";
    fuzz("trace", 2000, &[recorded.into(), typed.into()], played::trace);
}

#[test]
fn sounds() {
    let play = |file: &[u8]| audio::facts(file).is_ok() & played::sound(file);
    let mp3 = include_bytes!("../../../../../tests/audio/sounds/tone.mp3");
    fuzz("sound", 200, &[sample("game/tone.wav"), mp3.into()], play);

    // A checksum guards each page, so packets are changed and put in new pages.
    for (name, file) in [
        ("vorbis", &include_bytes!("../../../../../tests/audio/sounds/tone.ogg")[..]),
        ("opus", include_bytes!("../../../../../tests/audio/sounds/tone.opus")),
    ] {
        let mut reader = ogg::PacketReader::new(Cursor::new(file));
        let packets: Vec<_> = std::iter::from_fn(|| reader.read_packet().unwrap()).collect();
        let (first, last) = (&packets[0], packets.len() - 1);
        let seed =
            [&packets[last].absgp_page().to_le_bytes(), &first.data[..], &packets[1].data].concat();
        fuzz(name, 50, &[seed], |case| {
            let Some((end, headers)) = case.split_first_chunk() else { return false };
            let headers = headers.split_at(first.data.len().min(headers.len()));
            let mut writer = ogg::PacketWriter::new(Vec::new());
            for (at, packet) in packets.iter().enumerate() {
                use ogg::PacketWriteEndInfo::*;
                let data = [headers.0, headers.1].get(at).map_or(&packet.data[..], |data| data);
                let (place, position) = match packet.last_in_page() {
                    _ if at == last => (EndStream, u64::from_le_bytes(*end)),
                    true => (EndPage, packet.absgp_page()),
                    false => (NormalPacket, 0),
                };
                writer.write_packet(data, 1, place, position).unwrap();
            }
            play(&writer.into_inner())
        });
    }
}

/// Whether a game builds without a warning. A job turns a panic into one, which is still a fault.
fn builds(game: &Game) -> bool {
    let Ok(built) = build(&game.request, &()) else { return false };
    let warnings = built[0].report.warnings.concat();
    assert!(!warnings.contains("gave up"), "{warnings}");
    warnings.is_empty()
}

#[test]
fn settings() {
    let files = [("land.png", sample("game/land.png")), ("title.ttf", Vec::new())];
    let game = std::cell::RefCell::new(Game::new(files).target(Target::Web));
    fuzz("settings", 100, &[sample("settings.toml")], |case| {
        let Ok(settings) = Settings::parse(&String::from_utf8_lossy(case), "") else {
            return false;
        };
        let _ = settings.publish.screen();
        game.borrow_mut().request.settings = settings;
        builds(&game.borrow())
    });
}

/// Each seed is the JSON files of a build, by path.
#[test]
fn cocos_builds() {
    let frame = json!([[{ "name": "coin", "packable": true }], [1], 0, [0], [0], [0]]);
    let image = json!([[{ "fmt": "0", "w": 0, "h": 0 }, -1], [0], 0, [], [], []]);
    let material = json!([[[0, "metal"]], 0, 0, [0], [1], ["ab1@6c48a"]]);
    let classes = json!(["cc.ImageAsset", "cc.SpriteFrame", ["cc.Material", ["_name"], 2]]);
    let seed = json!({
        "src/settings.json": { "CocosEngine": "3.8.8", "engine": { "platform": "web-mobile" },
            "assets": { "bundleVers": { "main": "11111" } } },
        "assets/main/config.11111.json": { "name": "main", "importBase": "import", "nativeBase": "native",
            "debug": false, "uuids": ["ab1", "ab1@f9941", "ab1@6c48a", "abAAEj////AAAAAAAAAAAB", "0a", "0b"],
            "paths": { "0": ["ui/coin", 0] }, "scenes": { "db://assets/start.scene": 3 },
            "packs": { "0a": [0, 1, 3], "0b": [2] },
            "versions": { "import": [4, "22222", 5, "33333"], "native": [0, "44444"] } },
        "assets/main/import/0a/0a.22222.json":
            [1, ["ab1@6c48a"], ["_textureSource", "mainTexture"], classes, [[2, 0, 2]], [image, frame, material]],
        "assets/main/import/0b/0b.33333.json": { "type": "cc.Texture2D", "data": [["2,2,2,2,0,0", ["ab1"]]] },
    });
    let game = Game::new([
        ("assets/main/native/ab/ab1.44444.png", sample("game/land.png")),
        ("assets/main/index.11111.js", Vec::new()),
        ("index.html", b"<!doctype html><script>start('src/settings.json')</script>".into()),
    ]);
    let game = game.target(Target::Web);
    fuzz("cocos", 60, &[seed.to_string().into()], |case| {
        let files: Value = serde_json::from_slice(case).unwrap_or_default();
        for path in seed.as_object().unwrap().keys() {
            game.put(&format!("game/{path}"), files[path].to_string());
        }
        builds(&game) && game.outputs().iter().any(|path| path.contains("native/ab/ab1"))
    });
}
