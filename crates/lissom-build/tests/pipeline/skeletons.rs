//! DragonBones exports in a build.

use image::RgbaImage;
use lissom_build::Target;
use lissom_build::compile::compile_among;
use lissom_format::compiled::Format;
use lissom_format::skeleton::Skeleton;
use serde_json::{Value, json};

use crate::art::png;
use crate::game::{Game, assert_mentions};

const LAMP: &str = include_str!("../../../lissom/tests/runtime/samples/lamp_ske.json");
const COMPILED: &[u8] = include_bytes!("../../../lissom/tests/runtime/samples/lamp-1.bin");
const LIGHT: &str = "lamp_texture/light.png";

fn light(side: u32) -> Vec<u8> {
    png(RgbaImage::from_pixel(side, side, [255; 4].into()))
}

fn game(skeleton: &str) -> Game {
    Game::new([("lamp_ske.json", skeleton.into()), (LIGHT, light(10))])
}

fn compile(skeleton: &[u8]) -> Result<Vec<u8>, String> {
    let compiled =
        compile_among("lamp_ske.json", &[("lamp_ske.json", skeleton), (LIGHT, &light(10))]);
    compiled.map_err(|fault| fault.to_string())
}

/// The lamp with one key set, at a pointer into its armature.
fn lamp_with(pointer: &str, key: &str, value: Value) -> String {
    let mut lamp: Value = serde_json::from_str(LAMP).unwrap();
    lamp["armature"][0].pointer_mut(pointer).unwrap()[key] = value;
    lamp.to_string()
}

#[test]
fn a_target_has_the_compiled_skeleton_beside_its_source_unless_a_rule_chooses() {
    for (rule, has_source, has_compiled) in [
        ("quality = 80", true, true),
        ("keep_source = false", false, true),
        ("compile = false", true, false),
    ] {
        let game =
            game(LAMP).target(Target::Web).settings(&format!("[[rule]]\nmatch = '*.json'\n{rule}"));
        let (report, manifest) = (game.build(), game.manifest());
        assert_eq!(manifest.files.contains_key("lamp_ske.json"), has_source);
        let compiled =
            manifest.compiled.get("lamp_ske.json").map(|listed| game.output(&listed.stored.file));
        assert_eq!(compiled.as_deref(), has_compiled.then_some(COMPILED));
        assert_eq!(
            report.totals.bytes_after,
            game.tree("out").values().map(|file| file.len() as u64).sum::<u64>()
        );
    }
}

#[test]
fn a_skeleton_is_compiled_again_when_a_picture_changes_size() {
    let game = game(LAMP).target(Target::Web);
    game.build();
    game.put(&format!("game/{LIGHT}"), light(12));
    game.build();
    let skeleton =
        Skeleton::from_bytes(&game.output(&game.manifest().compiled["lamp_ske.json"].stored.file));
    assert_eq!(skeleton.unwrap().armatures[0].meshes[0].positions[0], [-6.0, -6.0]);
}

#[test]
fn an_unsupported_skeleton_stops_no_build() {
    let lamp = lamp_with("/slot/0", "blendMode", json!("multiply"));
    assert_eq!(game(&lamp).build().warnings, [""; 0]);
    let game = game(&lamp).target(Target::Web);
    assert_mentions(
        &game.build().warnings.concat(),
        &["lamp_ske.json", "multiply", "`light`", "`compile = false`"],
    );
    assert!(
        game.manifest().compiled.is_empty() && game.manifest().files.contains_key("lamp_ske.json")
    );
}

#[test]
fn what_cannot_be_played_is_named() {
    let display = "/skin/0/slot/0/display/0";
    let mesh = |triangles: Value, weights: Value| json!([{ "type": "mesh", "name": "light", "vertices": [0, 0], "uvs": [0, 0], "triangles": triangles, "weights": weights }]);
    let cases = [
        (LAMP.replace("5.5", "3.0"), "version `3.0`"),
        (LAMP[..200].to_owned(), "not JSON"),
        (lamp_with("/bone/1", "type", json!("surface")), "a surface (in `arm`)"),
        (lamp_with("", "path", json!([{ "name": "vine" }])), "a path constraint (in `vine`)"),
        (lamp_with("/slot/0", "color", json!({ "rO": 40 })), "a colour offset (in `light`)"),
        (lamp_with("/animation/1", "timeline", json!([{}])), "timelines (in `lift`)"),
        (lamp_with("/animation/1", "duration", json!(1e12)), "too large"),
        (
            lamp_with("/animation/1", "zOrder", json!({ "frame": [{ "zOrder": [0, 5] }] })),
            "draw order",
        ),
        (lamp_with(display, "type", json!("armature")), "armature `light` of another file"),
        (
            lamp_with("/skin/0/slot/0", "display", json!([{ "type": "armature", "name": "lamp" }])),
            "shows itself",
        ),
        (lamp_with(display, "path", json!("shade")), "the picture `shade`"),
        (
            lamp_with("/skin/0/slot/0", "display", mesh(json!([0, 0, 1]), json!([]))),
            "mesh `light` has a triangle",
        ),
        (lamp_with("/skin/0/slot/0", "display", mesh(json!([]), json!([1, 0, 1]))), "slotPose"),
        (lamp_with("/bone/0", "parent", json!("arm")), "follows itself"),
        (lamp_with("", "ik", json!([{ "bone": "root", "target": "arm" }])), "follows itself"),
        (lamp_with("/slot/0", "parent", json!("leg")), "no bone called `leg`"),
    ];
    for (skeleton, cause) in cases {
        assert_mentions(&compile(skeleton.as_bytes()).unwrap_err(), &[cause]);
    }
}

#[test]
fn a_file_compiles_alike_however_it_was_saved() {
    let utf16 =
        "\u{feff}".encode_utf16().chain(LAMP.encode_utf16()).flat_map(u16::to_le_bytes).collect();
    let quoted = LAMP.replace("\"x\": 100", "\"x\": \"100\"");
    for saved in
        [format!("\u{feff}{LAMP}").into(), LAMP.replace('\n', "\r\n").into(), quoted.into(), utf16]
            as [Vec<u8>; 4]
    {
        assert_eq!(compile(&saved).as_deref(), Ok(COMPILED));
    }
}

#[test]
fn an_atlas_is_found_under_each_name_that_exports_give_it() {
    for (skeleton, atlas) in [
        ("lamp_ske", "lamp_tex"),
        ("lamp_ske", "Lamp_tex_0"),
        ("lamp", "lamp_texture_1"),
        ("lamp", "texture"),
    ] {
        let [skeleton, page, atlas] = [(skeleton, "json"), (atlas, "png"), (atlas, "json")]
            .map(|(name, ending)| format!("art/{name}.{ending}"));
        let regions = br#"{ "imagePath": "old.png", "SubTexture": [{ "name": "light", "x": 10, "width": 10, "height": 5 }] }"#;
        let files = [(&*skeleton, LAMP.as_bytes()), (&atlas, regions), (&page, &light(20))];
        let compiled = Skeleton::from_bytes(&compile_among(&skeleton, &files).unwrap()).unwrap();
        assert_eq!(
            (compiled.images, compiled.armatures[0].meshes[0].uvs[3]),
            (vec![page], [1.0, 0.25])
        );
    }
}
