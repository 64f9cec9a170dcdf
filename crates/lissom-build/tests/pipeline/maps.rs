//! What the Tiled importer makes of objects and properties, and of maps that it cannot use.

use lissom_build::Target;
use lissom_build::compile::compile_among;
use lissom_format::compiled::Format;
use lissom_format::map::{LayerKind, Map, Shape};
use serde_json::json;

use crate::game::{Game, assert_mentions};

const TILESET: &str = r#"<tileset name="land" tilewidth="16" tileheight="16" columns="2">
<image source="land.png"/><tile id="1" type="well"><properties><property name="depth" type="int" value="3"/>
<property name="dry" type="bool" value="false"/></properties>
<objectgroup><object id="1" x="2" y="4" width="8" height="6"/></objectgroup></tile></tileset>"#;

const TEMPLATE: &str = r#"<template><tileset firstgid="1" source="land.tsx"/><object name="well" gid="2">
<properties><property name="dry" type="bool" value="true"/></properties></object></template>"#;

const MAP: &str = r##"<?xml version="1.0" encoding="UTF-8"?>
<map orientation="isometric" width="2" height="2" tilewidth="32" tileheight="16" backgroundcolor="#80102030">
<properties><property name="story">Café,
by the water</property><property name="next" type="file" value="../art/land.tsx"/>
<property name="door" type="class"><properties><property name="width" type="float" value="1.5"/></properties></property>
<property name="stops" type="list"><item type="object" value="7"/><item value="end"/></property></properties>
<tileset firstgid="11" source="../art/land.tsx"/>
<layer name="ground" width="2" height="2"><data encoding="csv">11,12,
0,11</data></layer>
<imagelayer name="mist" repeatx="1"><image source="../art/land.png"/></imagelayer>
<objectgroup name="things" offsetx="100"><object id="7" template="../art/well.tx" x="16" y="0">
<properties><property name="owner" value="Lin"/></properties></object>
<object id="8" class="fence" x="0" y="16"><polyline points="0,0 16,0"/></object>
<object id="9" x="0" y="0"><text>Inn</text></object></objectgroup></map>"##;

fn files(map: &[u8]) -> [(&'static str, Vec<u8>); 4] {
    let mut png = std::io::Cursor::new(Vec::new());
    let land = image::RgbaImage::from_fn(32, 16, |x, _| image::Rgba([x as u8, 90, 20, 255]));
    land.write_to(&mut png, image::ImageFormat::Png).unwrap();
    [
        ("maps/town.tmx", map.into()),
        ("art/land.tsx", TILESET.into()),
        ("art/well.tx", TEMPLATE.into()),
        ("art/land.png", png.into_inner()),
    ]
}

fn import(map: impl AsRef<[u8]>) -> Result<Map, String> {
    let files = files(map.as_ref());
    let files: Vec<_> = files.iter().map(|(path, bytes)| (*path, &bytes[..])).collect();
    let bytes = compile_among("maps/town.tmx", &files).map_err(|fault| fault.to_string())?;
    Ok(Map::from_bytes(&bytes).unwrap())
}

#[test]
fn objects_are_in_the_world_and_inherit_from_their_template_and_tile() {
    let map = import(MAP).unwrap();
    let properties = json!({
        "story": "Café,\nby the water", "next": "art/land.tsx", "door": { "width": 1.5 }, "stops": [7, "end"],
    });
    assert_eq!((json!(map.properties), map.background), (properties, Some([16, 32, 48, 128])));
    let [well, fence, sign] = map.objects().collect::<Vec<_>>()[..] else { panic!("three") };
    assert_eq!((&*well.name, &*well.class, well.look.unwrap().tile), ("well", "well", 12));
    assert_eq!((well.position, well.size), ([148.0, 8.0], [16.0, 16.0]));
    assert_eq!(json!(well.properties), json!({ "depth": 3, "dry": true, "owner": "Lin" }));
    assert_eq!((fence.shape, &*fence.class), (Shape::Polyline, "fence"));
    assert_eq!(fence.points, [[116.0, 8.0], [132.0, 16.0]]);
    assert_eq!((sign.shape, &*sign.text), (Shape::Text, "Inn"));
    assert_eq!(map.tile_kind(12).unwrap().shapes[0].points[2], [10.0, 10.0]);
    let copies: Vec<_> = map.layers[1].objects.iter().map(|copy| copy.position).collect();
    assert_eq!((map.layers[1].kind, &copies[..]), (LayerKind::Image, &[[0.0; 2], [32.0, 0.0]][..]));
}

#[test]
fn a_map_is_read_however_it_was_saved() {
    let utf16 = format!("\u{feff}{MAP}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let latin = MAP.replace("UTF-8", "ISO-8859-1").chars().map(|letter| letter as u8).collect();
    let saved: [Vec<u8>; 6] = [
        format!("\u{feff}{MAP}").into(),
        MAP.replace('\n', "\r\n").into(),
        MAP.replace("../art/", r"..\Art\").into(),
        format!("\n{MAP}\n\n").into(),
        utf16,
        latin,
    ];
    saved.iter().for_each(|bytes| assert_eq!(import(bytes), import(MAP)));
}

#[test]
fn a_fault_names_its_cause() {
    let csv = r#""csv">11,12,"#;
    let deep = "<group name='/>'>".repeat(9999) + &"</group>".repeat(9999) + "<layer";
    for (right, wrong, parts) in [
        ("source=\"../art/land.tsx", "source=\"lost.tsx", &["needs lost.tsx"][..]),
        ("../art/land.png", "sky.png", &["needs sky.png"]),
        ("../art/land.png", "../art/land.tsx", &["not a sound PNG", "`mist`"]),
        ("well.tx", "inn.tx", &["needs ../art/inn.tx"]),
        ("isometric", "oblique", &["the orientation `oblique`"]),
        ("name=\"ground\"", "name=\"ground\" mode=\"screen\"", &["mode `screen`", "`ground`"]),
        (csv, r#""csv">11,"#, &["`ground`", "2×2 cells", "there are 3"]),
        (csv, r#""csv">11,13,"#, &["the tile 13 is in none"]),
        (csv, r#""csv">11,x,"#, &["`x` is not a tile"]),
        (csv, r#""base64">?"#, &["base64 is broken"]),
        (csv, r#""base32">"#, &["the encoding `base32`"]),
        ("\"csv\">11,12,\n0,11", r#""base64" compression="zstd">AAAA"#, &["zstd data is broken"]),
        ("\"csv\">11,12,\n0,11", r#""base64" compression="lzma">AAAA"#, &["compression `lzma`"]),
        ("tilewidth=\"32\"", "tilewidth=\"wide\"", &["`tilewidth` is \"wide\""]),
        ("tileheight=\"16\"", "", &["`tileheight` is missing"]),
        ("x=\"16\"", "x=\"NaN\"", &["the object", "7", "`x`"]),
        ("x=\"16\"", "x=\"3e38\"", &["out of range"]),
        ("width=\"2\" height=\"2\" tile", "width=\"9999\" height=\"9999\" tile", &["too large"]),
        ("<layer", &deep, &["nest more than"]),
    ] {
        assert_mentions(&import(MAP.replacen(right, wrong, 1)).unwrap_err(), parts);
    }
    assert!((0..MAP.len()).step_by(7).all(|length| import(&MAP.as_bytes()[..length]).is_err()));
}

#[test]
fn a_broken_map_stops_no_build_unless_it_is_strict_and_for_a_target() {
    let mut game = Game::new(files(MAP.replace("isometric", "oblique").as_bytes()));
    game.request.strict = true;
    game.build();
    assert_eq!(game.output("maps/town.tmx"), game.source("maps/town.tmx"));

    let mut game = game.target(Target::Web);
    assert_mentions(&game.failure(), &["maps/town.tmx", "`oblique`", "`compile = false`"]);
    game.request.strict = false;
    assert_eq!(game.build().warnings.len(), 1);
    assert!(game.manifest().files.contains_key("maps/town.tmx"));
    assert!(game.manifest().compiled.is_empty());
}

#[test]
fn a_sheet_that_is_not_kept_leaves_only_its_tiles() {
    let game = Game::new(files(MAP.as_bytes())).target(Target::Mobile);
    let game = game.settings("[[rule]]\nmatch = '*'\nkeep_source = false");
    let (report, manifest) = (game.build(), game.manifest());
    let names: Vec<_> = manifest.images.keys().map(|name| &name["art/land.png".len()..]).collect();
    assert_eq!(names, ["#0,0,16,16", "#0,0,32,16", "#16,0,16,16"]);
    assert_eq!(report.files.len(), 4);
    assert_eq!(game.jobs_run("Cutting tiles"), 0);
}
