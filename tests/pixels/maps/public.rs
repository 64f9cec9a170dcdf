//! Tiled's own examples, and the maps of rs-tiled.

use std::fs;
use std::path::{Path, PathBuf};

use lissom::map::MapData;
use lissom_build::compile::compile_among;
use lissom_format::compiled::Format;

use super::{Built, EXACT, tiled_command};

/// The folder, and the logical path of each file in it.
fn public_files() -> Option<(PathBuf, Vec<String>)> {
    let Some(data) = std::env::var_os("LISSOM_TEST_DATA") else {
        eprintln!("skipped: LISSOM_TEST_DATA does not name the folder that holds tiled");
        return None;
    };
    let folder = Path::new(&data).join("tiled");
    let files = walkdir::WalkDir::new(&folder).sort_by_file_name().into_iter().flatten();
    let logical = |file: &Path| file.strip_prefix(&folder).unwrap().to_str().unwrap().to_owned();
    let paths = files.filter(|file| file.path().is_file()).map(|file| logical(file.path()));
    Some((folder.clone(), paths.collect()))
}

#[test]
fn public_maps_look_as_in_tiled() {
    let Some((folder, paths)) = public_files() else { return };
    let built = Built::from_folder(&folder, EXACT);
    let mut failures = Vec::new();
    // The forest's tiles are parts of one image, which Tiled draws only from version 1.9.
    for path in paths.iter().filter(|path| path.ends_with(".tmx") && !path.contains("forest")) {
        let difference = built.compare(path, 0);
        eprintln!("{path}: {difference:?}");
        // Qt and GL blend differently at the edges of what is turned, or lies between pixels.
        let is_blended = ["sticker", "60x60"].iter().any(|part| path.contains(part));
        let (mean, wrong) = if is_blended { (1.0, 0.007) } else { (0.02, 0.0) };
        failures.extend((difference.mean > mean || difference.wrong > wrong).then_some(path));
    }
    assert_eq!(failures, [""; 0]);

    let mut forest = built.show("examples/forest/forest.tmx", [640, 256]);
    let first = forest.draw();
    assert!(!first.contains(&super::BACKGROUND), "its parallax leaves no gap");
    forest.scene.advance(0.2).unwrap();
    assert!(forest.draw() != first, "its squirrel moves");
}

#[test]
fn a_map_saved_as_json_compiles_to_the_same() {
    let Some((folder, paths)) = public_files() else { return };
    let scratch = tempfile::tempdir().unwrap();
    let mut files = Vec::new();
    for path in &paths {
        let copy = scratch.path().join(path);
        fs::create_dir_all(copy.parent().unwrap()).unwrap();
        files.push((path.as_str(), fs::read(folder.join(path)).unwrap()));
        fs::write(copy, &files[files.len() - 1].1).unwrap();
    }
    for path in paths.iter().filter(|path| path.ends_with(".tmx")) {
        let json = path.replace(".tmx", ".json");
        let mut export = tiled_command("tiled");
        export.args(["--export-map", "json", path, &json]).current_dir(scratch.path());
        assert!(export.status().unwrap().success(), "{path}");
        let exported = fs::read(scratch.path().join(&json)).unwrap();
        let files = files.iter().map(|(path, bytes)| (*path, &bytes[..]));
        let files: Vec<_> = files.chain([(json.as_str(), &exported[..])]).collect();
        let [from_xml, from_json] = [path, &json]
            .map(|path| MapData::from_bytes(&compile_among(path, &files).unwrap()).unwrap());
        assert_eq!(from_xml.grid, from_json.grid, "{path}");
        for (xml, json) in from_xml.layers.iter().zip(&from_json.layers) {
            assert_eq!(xml, json, "{path}");
        }
        assert!(from_xml == from_json, "{path}");
    }
}
