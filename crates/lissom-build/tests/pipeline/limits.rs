//! Small files that ask for more than `docs/limits.md` allows. Each is refused before the work.

use std::io::{Cursor, Write};

use lissom::audio::{BusId, Mixer, Settings, Sound};
use lissom_build::compile::{compile_among, reddot};
use lissom_build::grid::Picture;
use lissom_build::{Shard, audio, sheet};
use lissom_format::compiled::{Error, Format};
use lissom_format::map::{Grid, Layer, LayerKind, Map, Orientation};
use lissom_format::release::{HEAD_PATH, Head};
use lissom_format::trace::Trace;
use serde_json::{Value, json};

use crate::game::{assert_mentions, sample, samples};
use crate::player::Player;

/// The fault of a file that is put among those of the sample game.
fn refusal(path: &str, file: impl ToString, others: &[(&str, &[u8])]) -> String {
    let (game, file) = (samples("game"), file.to_string());
    let game = game.iter().map(|(path, bytes)| (&**path, &**bytes)).filter(|it| it.0 != path);
    let files: Vec<_> =
        game.chain([(path, file.as_bytes())]).chain(others.iter().copied()).collect();
    compile_among(path, &files).unwrap_err().to_string()
}

fn changed(path: &str, change: impl FnOnce(&mut Value)) -> Value {
    let mut json = serde_json::from_slice(&sample(&format!("game/{path}"))).unwrap();
    change(&mut json);
    json
}

#[test]
fn a_map() {
    // Only its header is read.
    let mut vast = sample("game/land.png");
    vast[16..24].copy_from_slice([8192_u32.to_be_bytes(); 2].as_flattened());
    let note = format!("<template><object name='{}'/></template>", "a".repeat(1 << 20));
    let tileset = |id: u32, side: u32| {
        format!(
            "<tileset firstgid='{id}' tilewidth='{side}' tileheight='{side}'><image source='vast.png'/></tileset>"
        )
    };
    let mist =
        |attributes| format!("<imagelayer {attributes}><image source='land.png'/></imagelayer>");
    let chunk = "<chunk width='4096' height='4096'>AAAA</chunk>";
    for (attributes, inside, words) in [
        ("width='4097' height='4096'", String::new(), "16777216 cells"),
        ("width='600000' height='1'", String::new(), "8388608 units"),
        ("width='4096' height='4096'", "<layer/>".repeat(5), "over 67108864 cells"),
        (
            "infinite='1'",
            format!("<layer><data>{}</data></layer>", chunk.repeat(5)),
            "over 67108864 cells",
        ),
        ("", tileset(1, 16), "over 65536 tiles"),
        ("", tileset(1 << 20, 4096), "ids over 1048576"),
        ("", (1..=15).map(|id| tileset(id, 8192)).collect(), "over 1000000000 pixels"),
        ("", "<tileset firstgid='1'/>".repeat(1025), "over 1024 tilesets"),
        (
            "",
            format!("<objectgroup>{}</objectgroup>", "<object template='note.tx'/>".repeat(256)),
            "256 MiB",
        ),
        ("", mist("repeatx='1' parallaxx='1e6'"), "over 65536 times"),
        // No column of copies, but rows without end.
        ("", mist("repeatx='1' repeaty='1' offsetx='1e19' parallaxy='1e9'"), "over 65536 times"),
        ("", "<group>".repeat(60) + &"</group>".repeat(60), "nest more than 60"),
    ] {
        let size = if attributes.contains("width") { "" } else { "width='2' height='2'" };
        let map = format!(
            "<map orientation='orthogonal' tilewidth='16' tileheight='16' {size} {attributes}>{inside}</map>"
        );
        let others = [("vast.png", &vast[..]), ("note.tx", note.as_bytes())];
        assert_mentions(&refusal("a.tmx", map, &others), &["is too large", words]);
    }
    let entities = "<!DOCTYPE map [<!ENTITY a 'ha'>]><map class='&a;&a;'/>";
    assert_mentions(&refusal("a.tmx", entities, &[]), &["XML entities"]);
    let nested =
        |depth: usize| format!("{{\"a\":{}{}}}", "[".repeat(depth - 1), "]".repeat(depth - 1));
    assert_mentions(&refusal("a.tmj", nested(127), &[]), &["not a map"]);
    assert_mentions(&refusal("a.tmj", nested(128), &[]), &["recursion limit"]);
}

#[test]
fn a_compiled_map() {
    let layer = Layer { kind: LayerKind::Tiles, runs: vec![-(1 << 24)], ..Layer::default() };
    let grid = Grid::new(Orientation::Orthogonal, [4096; 2], [16; 2]);
    let read = |layers| {
        Map::from_bytes(
            &Map { grid, layers: vec![layer.clone(); layers], ..Map::default() }.to_bytes(),
        )
    };
    assert_eq!([4, 5].map(|layers| read(layers).err()), [None, Some(Error::Damaged("map"))]);
}

#[test]
fn a_skeleton() {
    // Each armature shows the next in so many slots.
    let nested = |count: usize, slots: usize| {
        let armature = |at: usize| {
            let names = || (0..slots).map(|slot| slot.to_string());
            let display = json!([{ "type": "armature", "name": (at + 1).to_string() }]);
            let worn = names()
                .filter(|_| at + 1 < count)
                .map(|name| json!({ "name": name, "display": display }));
            json!({
                "name": at.to_string(),
                "bone": [{ "name": "root" }],
                "slot": Value::from_iter(names().map(|name| json!({ "name": name, "parent": "root" }))),
                "skin": [{ "slot": Value::from_iter(worn) }],
            })
        };
        json!({ "version": "5.5", "armature": Value::from_iter((0..count).map(armature)) })
    };
    let animated = |animation: Value| {
        changed("rig_ske.json", |rig| rig["armature"][0]["animation"][0] = animation)
    };
    let curve = json!({ "name": "aim", "translateFrame": [{ "duration": 1e8, "curve": [] }, {}] });
    for (rig, words) in [
        (nested(17, 1), "nested 16 deep"),
        (nested(8, 10), "4194304 numbers"),
        (
            json!({ "version": "5.5", "armature": [{ "bone": vec![json!({}); 174_763] }] }),
            "1048576 numbers",
        ),
        (animated(json!({ "duration": 1_000_001 })), "1000000 frames"),
        (animated(json!({ "duration": 9, "bone": [curve] })), "33554432 numbers"),
    ] {
        assert_mentions(&refusal("rig_ske.json", rig, &[]), &["is too large", words]);
    }
}

#[test]
fn a_model() {
    let mut data = [vec![0; 4], sample("game/land.png")].concat();
    data.resize(50 << 20, 0);
    let model = |change: &dyn Fn(&mut Value)| {
        let model = changed("fin.gltf", |model| {
            model["buffers"]
                .as_array_mut()
                .unwrap()
                .push(json!({ "byteLength": data.len(), "uri": "large.bin" }));
            model["bufferViews"][1] =
                json!({ "buffer": 1, "byteOffset": 4, "byteLength": data.len() - 4 });
            change(model);
        });
        refusal("fin.gltf", model, &[("large.bin", &data)])
    };
    let long = |accessor: usize, count: u32| {
        model(&|model| {
            model["meshes"][0]["primitives"][0]["attributes"] = json!({ "POSITION": 0 });
            let accessor = &mut model["accessors"][accessor];
            (accessor["bufferView"], accessor["count"]) = (1.into(), count.into());
        })
    };
    assert_mentions(&long(0, 4_000_001), &["is too large", "4000000 vertices"]);
    // A strip with two sides.
    assert_mentions(&long(2, 4_000_001), &["is too large", "8000000 triangles"]);
    let images = model(&|model| {
        let (image, primitive) =
            (model["images"][0].clone(), model["meshes"][0]["primitives"][0].clone());
        let each = |make: &dyn Fn(usize) -> Value| Value::from_iter((0..21).map(make));
        model["images"] = each(&|_| image.clone());
        model["textures"] = each(&|at| json!({ "source": at }));
        model["materials"] =
            each(&|at| json!({ "pbrMetallicRoughness": { "baseColorTexture": { "index": at } } }));
        model["meshes"][0]["primitives"] =
            each(&|at| json!({ "attributes": primitive["attributes"], "material": at }));
    });
    assert_mentions(&images, &["is too large", "1 GiB"]);
}

#[test]
fn a_table_of_red_dots() {
    let chain: String = (1..=200).map(|id| format!("{},{id}\n", id + 1)).collect();
    // One text of 1 MiB, which each cell shows.
    let shared = format!("<sst><si><t>{}</t></si></sst>", "a".repeat(1 << 20));
    let cells = "<row><c t='s'><v>0</v></c></row>".repeat(256);
    let sheet = format!("<worksheet><sheetData>{cells}</sheetData></worksheet>");
    let mut plain =
        zip::ZipArchive::new(Cursor::new(crate::reddot::workbook(&[("Dots", "")]))).unwrap();
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, given) in [
        ("_rels/.rels", None),
        ("xl/workbook.xml", None),
        ("xl/_rels/workbook.xml.rels", None),
        ("xl/sharedStrings.xml", Some(shared)),
        ("xl/worksheets/0.xml", Some(sheet)),
    ] {
        let part =
            given.unwrap_or_else(|| std::io::read_to_string(plain.by_name(name).unwrap()).unwrap());
        archive.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        archive.write_all(part.as_bytes()).unwrap();
    }
    for (file, words) in [
        (vec![b' '; (32 << 20) + 1], "32 MiB"),
        (format!("id,parent\n{}", "1\n".repeat(200_000)).into(), "200,000 rows"),
        (format!("id,parent\n1,\n{chain}").into(), "201 is more than 200 levels down"),
        (archive.finish().unwrap().into_inner(), "256 MiB"),
    ] {
        assert_mentions(&reddot::read(&file).unwrap_err().to_string(), &[words]);
    }
}

#[test]
fn a_sheet_to_be_scaled() {
    let page = Picture::filled(1024, 1024, [0; 4]);
    for (count, kept, whole, words) in [
        (1, 1, 8193, "a frame of 8193×8193 px"),
        (513, 1024, 1024, "536870912 pixels"),
        (129, 1, 8192, "8589934592 before trimming"),
    ] {
        let rect = json!({ "x": 0, "y": 0, "w": kept, "h": kept });
        let frame = json!({ "frame": rect, "spriteSourceSize": rect, "sourceSize": { "w": whole, "h": whole } });
        let sheet = json!({ "frames": vec![frame; count] }).to_string();
        let fault = sheet::scale_page(sheet.as_bytes(), 0, &page, 0.5, |_, _, _| unreachable!());
        assert_mentions(&fault.unwrap_err().to_string(), &["is too large", words]);
    }
}

#[test]
fn a_binary_property_list_that_doubles_itself_is_no_sheet() {
    // A dictionary, its key, and 40 arrays that each hold the next twice.
    let mut objects = vec![vec![0xd1, 1, 2], b"\x56frames".to_vec()];
    objects.extend((3..43).map(|next| vec![0xa2, next, next]).chain([vec![0x09]]));
    let (mut file, mut offsets) = (b"bplist00".to_vec(), Vec::new());
    for object in &objects {
        offsets.push(file.len() as u8);
        file.extend(object);
    }
    let trailer = [0x0101, objects.len() as u64, 0, file.len() as u64].map(u64::to_be_bytes);
    file.extend(offsets.iter().chain(trailer.as_flattened()));
    assert_eq!(sheet::recognise("a.plist", &file), None);
}

#[test]
fn a_traces_line_is_searched_for_a_path_only_so_many_folders_down() {
    let found = |folders: usize| {
        let trace = Trace::parse(format!("C:/{}a.png", "x/".repeat(folders - 1)).as_bytes());
        trace.unwrap().resolve(["a.png"]).0.uses.len()
    };
    assert_eq!([64, 65].map(found), [1, 0]);
}

#[test]
fn a_sounds_rate_and_channels() {
    for (offset, number, words) in
        [(24, 999, "999 Hz"), (24, 384_001, "384001 Hz"), (20, 9 << 16 | 1, "9 channels")]
    {
        let mut file = sample("game/tone.wav");
        file[offset..][..4].copy_from_slice(&u32::to_le_bytes(number));
        assert_mentions(&audio::facts(&file).unwrap_err().to_string(), &[words]);
        assert_mentions(&Sound::load(file).unwrap_err().to_string(), &[words]);
    }
}

#[test]
fn a_sounds_level() {
    let decoded = |level: f32| {
        let mut file = sample("game/tone.wav");
        // Floats of 32 bits.
        (file[20], file[32], file[34]) = (3, 4, 32);
        let start = file.len() - 400;
        file[start..].copy_from_slice([level.to_le_bytes(); 100].as_flattened());
        Sound::decode(file).map(drop)
    };
    decoded(16.0).unwrap();
    assert_mentions(&decoded(16.1).unwrap_err().to_string(), &["beyond full scale"]);
}

#[test]
fn a_mixer() {
    assert!(Mixer::new(Settings { max_voices: 257, ..Settings::default() }).is_err());
    let (mut mixer, mut renderer) = Mixer::new(Settings::default()).unwrap();
    let sound = Sound::from_samples(&[0.0], 1, 48_000).unwrap();
    // The master is a bus too.
    assert_eq!(std::iter::from_fn(|| mixer.add_bus(BusId::MASTER).ok()).count(), 255);
    mixer.record(&mut renderer, 128);
    assert_eq!(std::iter::from_fn(|| mixer.add(sound.clone()).ok()).count(), 8192);

    let mut long = sample("game/tone.wav");
    let start = long.len() - 400;
    long[start - 4..start].fill(0xff);
    long.resize(start + 2 * ((1 << 25) + 1), 0);
    assert_mentions(&Sound::decode(long).unwrap_err().to_string(), &["too long to decode"]);
}

#[test]
fn shards() {
    assert_eq!(["1/1000", "1/1001"].map(|text| text.parse::<Shard>().is_ok()), [true, false]);
}

#[test]
fn a_releases_head() {
    let plays = |earlier: usize| {
        let mut player = Player { store: Default::default(), ..Player::frozen() };
        let head = Head::from_bytes(&player.cdn[HEAD_PATH], None).unwrap();
        let head = Head { earlier: vec![[0; 4]; earlier], ..head };
        player.cdn.insert(HEAD_PATH.into(), head.to_bytes(None));
        player.options.public_key = None;
        player.play().is_some()
    };
    assert_eq!([262_000, 1 << 18].map(plays), [true, false]);
}
