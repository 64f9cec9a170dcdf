use std::{env, fs, path::PathBuf};

use super::*;
use crate::{cutout::Cutout, grid::Picture};

const HASH: &str = r#"{"frames": {"a": {"frame": {"x":0,"y":0,"w":4,"h":4}}},
"meta": {"image": "page.png"}}"#;

const PLIST: &str = r#"<?xml version="1.0" encoding="UTF-8"?>
<plist version="1.0"><dict><key>frames</key><dict><key>a</key><dict>
<key>frame</key><string>{{0,0},{4,4}}</string></dict></dict>
<key>metadata</key><dict><key>textureFileName</key><string>page.png</string>
<key>premultiplyAlpha</key><true/></dict></dict></plist>"#;

/// A small file of every form, each with its kind and its pages in brief.
const SAMPLES: [(&str, Kind, &str); 15] = [
    (HASH, Kind::TexturePacker, "page.png"),
    (
        r#"{"frames": [{"filename": "a", "frame": {"x":0,"y":0,"w":4,"h":4}}],
        "meta": {"image": "page.png", "normalMap": "page_n.png"}}"#,
        Kind::TexturePacker,
        "page.png, page_n.png data",
    ),
    (
        r#"{"textures": [{"image": "page.png", "frames": [{"frame": {"w":4}}]},
        {"image": "two.png", "frames": [{"frame": {"w":4}}]}]}"#,
        Kind::TexturePacker,
        "page.png, two.png",
    ),
    (PLIST, Kind::CocosPlist, "page.png premultiplied"),
    (
        "\npage.png\nsize: 8,8\nfilter: Linear,Linear\narm\n  rotate: false\n  xy: 0, 0\n  size: 4, 4\n",
        Kind::SpineOrLibgdx,
        "page.png",
    ),
    (
        "page.png\nsize:8,8\npma:true\narm.png\nbounds:0,0,4,4\n\ntwo.png\nsize:8,8\nleg\nbounds:0,0,4,4",
        Kind::SpineOrLibgdx,
        "page.png premultiplied, two.png",
    ),
    (
        "info face=\"A B\"\ncommon packed=0\npage id=0 file=page.png\npage id=1  file = \"t w o.png\"\n",
        Kind::BmFont,
        "page.png, t w o.png",
    ),
    (
        "info size=8\npage id=0 file=\"page.png\"\ndistanceField fieldType=msdf\n",
        Kind::BmFont,
        "page.png data",
    ),
    (
        "<?xml version=\"1.0\"?>\n<font><common packed='1'/>\n<pages><page file='page.png'/></pages></font>",
        Kind::BmFont,
        "page.png data",
    ),
    (
        r#"{"pages": ["page.png"], "chars": [], "common": {}, "distanceField": {"fieldType": "sdf"}}"#,
        Kind::BmFont,
        "page.png data",
    ),
    (r#"{"atlas": {"type": "mtsdf", "width": 8}, "glyphs": []}"#, Kind::MsdfFont, "? data"),
    (r#"{"SubTexture": [], "imagePath": "page.png"}"#, Kind::DragonBones, "page.png"),
    (r#"<TextureAtlas imagePath="page.png"></TextureAtlas>"#, Kind::Starling, "page.png"),
    (
        r#"<map><tileset><image source="page.png" trans="ff00ff"/></tileset>
        <imagelayer><image source="sky &amp; sea.png"/></imagelayer></map>"#,
        Kind::Tiled,
        "page.png data, sky & sea.png",
    ),
    (
        r#"{"tilewidth": 8, "tilesets": [{"tiles": [{"image": "page.png"}]}],
        "layers": [{"layers": [{"image": "sky.png"}, {"image": ""}]}]}"#,
        Kind::Tiled,
        "page.png, sky.png",
    ),
];

fn in_brief(sheet: &Sheet) -> String {
    let brief = |page: &Page| {
        let premultiplied = if page.premultiplied { " premultiplied" } else { "" };
        let data = if page.data { " data" } else { "" };
        format!("{}{premultiplied}{data}", page.image.as_deref().unwrap_or("?"))
    };
    sheet.pages.iter().map(brief).collect::<Vec<_>>().join(", ")
}

/// The text as various editors would save it.
fn savings(text: &str) -> [Vec<u8>; 6] {
    let marked = format!("\u{feff}{text}");
    [
        text.into(),
        text.replace('\n', "\r\n").into(),
        format!("\n {}\n\n", text.replace('\n', " \t\n\n")).into(),
        marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        marked.into(),
    ]
}

/// The files under a folder of `LISSOM_TEST_DATA`.
fn public_files(folder: &str) -> Vec<PathBuf> {
    let Some(root) = env::var_os("LISSOM_TEST_DATA") else {
        eprintln!("skipped: LISSOM_TEST_DATA is not set");
        return Vec::new();
    };
    let entries = walkdir::WalkDir::new(PathBuf::from(root).join(folder)).sort_by_file_name();
    let paths = entries.into_iter().map(|entry| entry.unwrap().into_path());
    paths.filter(|path| path.is_file()).collect()
}

#[test]
fn every_form_is_recognised_however_it_was_saved() {
    for (text, kind, pages) in SAMPLES {
        for bytes in savings(text) {
            let sheet = recognise("Sheet.TXT", &bytes).expect(text);
            assert_eq!((sheet.kind, in_brief(&sheet).as_str()), (kind, pages));
        }
    }
}

#[test]
fn binary_forms_are_recognised() {
    let font = [&b"BMF\x03\x02\x0f\0\0\0"[..], &[0; 15], b"\x03\x09\0\0\0page.png\0\x04\0\0\0\0"];
    let mut list = Vec::new();
    plist::Value::from_reader_xml(PLIST.as_bytes()).unwrap().to_writer_binary(&mut list).unwrap();
    for (bytes, pages) in [(font.concat(), "page.png"), (list, "page.png premultiplied")] {
        assert_eq!(in_brief(&recognise("a.fnt", &bytes).unwrap()), pages);
        (0..bytes.len()).for_each(|length| drop(recognise("a.fnt", &bytes[..length])));
    }
}

#[test]
fn other_files_are_not_taken_for_sheets() {
    let others = [
        "",
        r#"{"frames": [1, 2, 3]}"#,
        r#"{"frames": {"walk": {"frame": 3}}}"#,
        "info about the game\npage two of the manual\n",
        "Poster\nsize: large\n",
        "<html><image source='a.png'/></html>",
        "export const Page = () => <image source='a.png'/>;",
    ];
    for text in others {
        assert_eq!(recognise("a.txt", text.as_bytes()), None, "{text}");
    }
    assert_eq!(recognise("a.js", HASH.as_bytes()), None);
}

#[test]
fn truncated_sheets_never_panic() {
    for (text, ..) in SAMPLES {
        (0..text.len()).for_each(|length| drop(recognise("a.txt", &text.as_bytes()[..length])));
    }
}

#[test]
fn public_sheets_are_recognised() {
    for path in [public_files("atlases"), public_files("tiled")].concat() {
        let (name, bytes) = (path.to_str().unwrap(), fs::read(&path).unwrap());
        let is_skeleton = name.ends_with("_ske.json") || name.ends_with("skeleton.json");
        let expected = match path.extension().and_then(|ending| ending.to_str()) {
            Some("json") => !is_skeleton,
            Some("tmx" | "tsx") => String::from_utf8_lossy(&bytes).contains("<image "),
            ending => matches!(ending, Some("atlas" | "fnt" | "plist")),
        };
        let sheet = recognise(name, &bytes);
        assert_eq!(sheet.is_some(), expected, "{name}");
        assert!(sheet.iter().flat_map(|sheet| &sheet.pages).all(|page| page.image.is_some()));
    }
}

fn nearest(picture: &Picture, width: usize, height: usize) -> Picture {
    Picture::from_fn(width, height, |x, y| {
        picture[(x * picture.width / width, y * picture.height / height)]
    })
}

/// The first page's frames.
fn frames(bytes: &[u8]) -> Vec<Cutout> {
    match Document::read(bytes).unwrap() {
        Document::Json(json::Document { root, .. }) => {
            let frames = root.pointer(&json::texture_packer_pages(&root)[0].1).unwrap();
            json::members(frames)
                .map(|frame| crate::cutout::json_frames::read(frame).unwrap())
                .collect()
        }
        Document::Plist(mut document) => (document.section("frames").unwrap().values())
            .map(|frame| crate::cutout::cocos_frames::read(frame.as_dictionary().unwrap()).unwrap())
            .collect(),
        _ => unreachable!(),
    }
}

/// Doubles a page of noise, and checks each sprite that the new sheet describes.
fn check_doubling(bytes: &[u8], side: usize) -> String {
    let mut random = fastrand::Rng::with_seed(0);
    let page = Picture::from_fn(side, side, |_, _| [random.u8(..), random.u8(..), 0, 255]);
    let scaled = scale_page(bytes, 0, &page, 2.0, nearest).unwrap();
    assert_eq!(frames(&scaled.sheet), scaled.cutouts);
    for (old, new) in frames(bytes).iter().zip(&scaled.cutouts) {
        assert!(
            new.extract(&scaled.page)
                == nearest(&old.extract(&page), old.width * 2, old.height * 2)
        );
    }
    let shrunk = scale_page(bytes, 0, &page, 0.3, nearest).unwrap();
    assert_eq!(frames(&shrunk.sheet), shrunk.cutouts);
    String::from_utf8(scaled.sheet).unwrap()
}

#[test]
fn scaling_keeps_trimmed_and_rotated_frames_and_unknown_keys() {
    let json = br#"{"frames": {"a": {"frame": {"x":1,"y":2,"w":5,"h":3}, "rotated": true, "hp": 7,
        "spriteSourceSize": {"x":1,"y":0,"w":5,"h":3}, "sourceSize": {"w":9,"h":8}}},
        "meta": {"scale": "0.75"}}"#;
    let scaled = check_doubling(json, 8);
    assert!(scaled.contains(r#""hp":7"#) && scaled.contains(r#""scale":"1.5""#), "{scaled}");

    let quoted = String::from_utf8_lossy(json).replace(":5", r#":"5""#);
    assert_eq!(check_doubling(quoted.as_bytes(), 8), scaled);
    let formats = [
        "x=1 y=2 width=5 height=3 offsetX=-1 offsetY=2.5 originalWidth=9 originalHeight=8",
        "frame={{1,2},{5,3}} offset={-1,2.5} sourceSize={9,8}",
        "frame={{1,2},{5,3}} offset={-1,2.5} sourceSize={9,8} rotated",
        "textureRect={{1,2},{5,3}} spriteOffset={-1,2.5} spriteSourceSize={9,8} textureRotated",
    ];
    for keys in formats {
        let entry = |key: &str| match key.split_once('=') {
            Some((key, value)) if value.contains('{') => {
                format!("<key>{key}</key><string>{value}</string>")
            }
            Some((key, value)) => format!("<key>{key}</key><real>{value}</real>"),
            None => format!("<key>{key}</key><true/>"),
        };
        let entries: String = keys.split(' ').chain(["hp=7"]).map(entry).collect();
        let list = PLIST.replace("<key>frame</key><string>{{0,0},{4,4}}</string>", &entries);
        let kept = frames(list.as_bytes())[0].pieces[0].in_sprite;
        assert_eq!(kept, frames(json)[0].pieces[0].in_sprite);
        assert!(check_doubling(list.as_bytes(), 8).contains("<key>hp</key>"));
    }
}

#[test]
fn what_cannot_be_scaled_is_refused() {
    let scale = |text: &str, side| {
        scale_page(text.as_bytes(), 0, &Picture::filled(side, side, [9; 4]), 0.5, nearest)
    };
    assert!(scale(HASH, 4).is_ok());
    assert!(matches!(scale(HASH, 3), Err(Fault::Damaged(_))));
    let polygon = HASH.replace(r#""frame":"#, r#""vertices": [], "frame":"#);
    for text in [&polygon, SAMPLES[1].0, SAMPLES[4].0] {
        assert!(matches!(scale(text, 8), Err(Fault::Unsupported(_))));
    }
}

#[test]
fn public_sheets_scale() {
    for path in public_files("atlases") {
        let bytes = fs::read(&path).unwrap();
        if recognise(path.to_str().unwrap(), &bytes).is_some_and(|sheet| sheet.scalable) {
            check_doubling(&bytes, 1024);
        }
    }
}
