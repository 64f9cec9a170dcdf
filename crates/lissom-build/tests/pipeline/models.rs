//! glTF through the build's compiler.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use lissom::world::{Object, Ray, Vec3};
use lissom::{Device, Scene};
use lissom_build::Target;
use lissom_build::compile::compile_among;
use lissom_format::compiled::Format;
use lissom_format::model::Model;
use serde_json::{Value, json};

use crate::game::{Game, assert_mentions, sample};

/// A triangle that faces +z, and its indices.
fn buffer() -> Vec<u8> {
    let corners = [0f32, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0, 0.0];
    corners.iter().flat_map(|number| number.to_le_bytes()).chain([0, 1, 2, 0]).collect()
}

/// The triangle is moved by its node's parent, and mirrored by its own.
fn document() -> Value {
    json!({
        "asset": { "version": "2.0" },
        "scenes": [{ "nodes": [0] }],
        "nodes": [
            { "translation": [0, 0, -5], "children": [1] },
            { "name": "fin", "scale": [-2, 1, 1], "mesh": 0 },
        ],
        "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0 }, "indices": 1, "material": 0 }] }],
        "materials": [{ "pbrMetallicRoughness": { "baseColorFactor": [0.5, 0, 1, 0.2] } }],
        "accessors": [
            { "bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3", "min": [0, 0, 0], "max": [1, 1, 0] },
            { "bufferView": 0, "byteOffset": 36, "componentType": 5121, "count": 3, "type": "SCALAR" },
        ],
        "bufferViews": [{ "buffer": 0, "byteLength": 40 }],
        "buffers": [{ "uri": "my%20fin.bin", "byteLength": 40 }],
    })
}

fn compile(name: &str, bytes: &[u8]) -> Result<Model, String> {
    let files = [(name, bytes), ("fish/my fin.bin", &buffer()), ("fish/skin.png", b"")];
    let compiled = compile_among(name, &files).map_err(|fault| fault.to_string())?;
    Ok(Model::from_bytes(&compiled).unwrap())
}

fn changed(change: impl FnOnce(&mut Value)) -> Result<Model, String> {
    let mut document = document();
    change(&mut document);
    compile("fish/fin.gltf", document.to_string().as_bytes())
}

fn glb() -> Vec<u8> {
    let mut document = document();
    document["buffers"][0].as_object_mut().unwrap().remove("uri");
    let text = document.to_string();
    let text = format!("{text:0$}", text.len().next_multiple_of(4));
    let word = |number: usize| (number as u32).to_le_bytes();
    let head = [*b"glTF", word(2), word(68 + text.len()), word(text.len()), *b"JSON"];
    [head.as_flattened(), text.as_bytes(), &word(40), b"BIN\0", &buffer()].concat()
}

#[test]
fn a_model_is_the_same_however_it_is_saved_and_stands_where_its_nodes_put_it() {
    let model = changed(|_| ()).unwrap();
    let inline = format!("data:application/octet-stream;base64,{}", STANDARD.encode(buffer()));
    assert_eq!(changed(|it| it["buffers"][0]["uri"] = inline.into()).as_ref(), Ok(&model));
    assert_eq!(compile("fish/FIN.GLB", &glb()).as_ref(), Ok(&model));
    let from_notepad = format!("\u{feff}{:#}", document()).replace('\n', "\r\n");
    assert_eq!(compile("fish/fin.gltf", from_notepad.as_bytes()).as_ref(), Ok(&model));
    assert_eq!(model.materials[0].colour, [188, 0, 255, 255]);
    assert_eq!(model.parts[0].normals, [[0, 0, 127]; 3]);

    let two_sided = changed(|it| it["materials"][0]["doubleSided"] = true.into()).unwrap();
    for (model, from_behind) in [(model, None), (two_sided, Some(5.0))] {
        let mut scene = Scene::new(Device::default());
        let world = scene.world_mut();
        let parts = world.add_model(&model, |_| unreachable!()).unwrap();
        assert_eq!(parts[0].name, "fin");
        world.add(Object::new(parts[0].mesh, parts[0].material)).unwrap();
        let meets = |z: f32, direction| {
            world.pick(Ray { origin: Vec3::new(-1.5, 0.1, z), direction }).map(|hit| hit.distance)
        };
        assert_eq!([meets(0.0, Vec3::NEG_Z), meets(-10.0, Vec3::Z)], [Some(5.0), from_behind]);
    }
}

#[test]
fn an_image_is_known_by_its_logical_path_or_by_its_models() {
    let with_image = |uri: &str| {
        changed(|it| {
            it["materials"][0]["pbrMetallicRoughness"]["baseColorTexture"] = json!({ "index": 0 });
            (it["textures"], it["images"]) = (json!([{ "source": 0 }]), json!([{ "uri": uri }]));
        })
    };
    assert_eq!(
        with_image("Skin.png").unwrap().materials[0].image.as_deref(),
        Some("fish/skin.png")
    );
    assert!(with_image("scales.png").unwrap_err().contains("needs scales.png"));
    let inline = format!("data:image/png;base64,{}", STANDARD.encode(sample("game/land.png")));
    assert_eq!(with_image(&inline).unwrap().materials[0].image.as_deref(), Some("fish/fin.gltf#0"));
    assert!(with_image("data:image/ktx2;base64,").unwrap_err().contains("not PNG, JPEG or WebP"));
    for image in [json!({}), json!({ "bufferView": 0 })] {
        assert!(
            changed(|it| it["images"] = json!([image])).unwrap_err().contains("an image has no")
        );
    }
}

#[test]
fn a_broken_model_is_a_fault_that_names_the_cause() {
    let faults = [
        ("/accessors/0/count", json!(2), "index beyond its last vertex"),
        ("/accessors/0/count", json!(1u64 << 60), "accessor 0"),
        ("/accessors/1/componentType", json!(5126), "accessor 1"),
        ("/meshes/0/primitives/0/attributes/POSITION", json!(9), "not there"),
        ("/nodes/0/children", json!([1, 0]), "two parents"),
        ("/nodes/1/scale", json!([0, 0, 0]), "no triangles"),
        ("/buffers/0/uri", json!("lost.bin"), "needs lost.bin"),
    ];
    for (pointer, value, words) in faults {
        let fault = changed(|it| *it.pointer_mut(pointer).unwrap() = value).unwrap_err();
        assert!(fault.contains(words), "{pointer}: {fault}");
    }
    let packed = changed(|it| it["extensionsRequired"] = json!(["KHR_draco_mesh_compression"]));
    assert!(packed.unwrap_err().contains("KHR_draco_mesh_compression"));
    let whole = glb();
    assert!((0..whole.len()).all(|length| compile("fin.glb", &whole[..length]).is_err()));
}

#[test]
fn an_embedded_image_becomes_one_of_the_manifests_and_counts_with_its_model() {
    for rule in ["keep_source = true", "keep_source = false"] {
        let game = Game::new([("fin.gltf", sample("game/fin.gltf"))]).target(Target::Web);
        let game = game.settings(&format!("[[rule]]\nmatch = '*'\n{rule}"));
        let (report, manifest) = (game.build(), game.manifest());
        let model = Model::from_bytes(&game.output(&manifest.compiled["fin.gltf"].stored.file));
        let image = &manifest.images[model.unwrap().materials[0].image.as_ref().unwrap()];
        let pixels = game.output_image(&manifest.textures[image.texture].plain.file);
        assert_eq!((image.size, pixels[(7, 7)].0), ([8, 8], [0, 90, 20, 255]));

        assert_eq!((report.files.len(), report.warnings.len()), (1, 0));
        assert_mentions(&report.files[0].reason, &["The image in it counts here."]);
        let written: usize = game.tree("out").values().map(Vec::len).sum();
        assert_eq!(report.totals.bytes_after, written as u64);
        assert_eq!(game.jobs_run("Unpacking models"), 0);
    }
}
