//! What a build writes and a game reads.

use std::collections::BTreeMap;

use lissom::stream::{HEAD_NAME, Options};
use lissom_build::compile::compile_among;
use lissom_format::compiled::Format;
use lissom_format::release::{HEAD_PATH, Head, Index, apply_patch, object_path};
use lissom_format::{map, model, reddot, skeleton};

use super::played;
use super::trials::fuzz;
use crate::game::{sample, samples};
use crate::player::Player;

/// Changes a compiled file's bytes, and then its values.
fn fuzz_compiled<T: Format>(source: &str, cases: usize, play: fn(&[u8]) -> bool) {
    let game = samples("game");
    let files: Vec<_> = game.iter().map(|(path, bytes)| (&**path, &**bytes)).collect();
    let compiled = compile_among(source, &files).unwrap();
    let values = serde_json::to_vec(&T::from_bytes(&compiled).unwrap()).unwrap();
    fuzz(&format!("{}-bytes", T::KIND), cases, &[compiled], play);
    fuzz(&format!("{}-values", T::KIND), cases, &[values], |case| {
        serde_json::from_slice(case).is_ok_and(|value: T| play(&value.to_bytes()))
    });
}

#[test]
fn compiled_files() {
    fuzz_compiled::<map::Map>("town.tmx", 200, played::map);
    fuzz_compiled::<skeleton::Skeleton>("rig_ske.json", 150, played::skeleton);
    fuzz_compiled::<model::Model>("fin.gltf", 300, played::model);
    fuzz_compiled::<reddot::Table>("dots.csv", 500, played::red_dots);
}

#[test]
fn manifests() {
    fuzz("manifest", 300, &[sample("version-1/lissom-manifest.json")], played::manifest);
}

#[test]
fn marks() {
    let marks = "lissom-marks 1\nmei\n20833 20833 gift\n20833 20830 hero\t7\nend";
    fuzz("marks", 1000, &[marks.into()], played::marks);
}

#[test]
fn textures() {
    let seeds = Vec::from_iter(samples("version-1/textures").into_values());
    fuzz("texture", 1000, &seeds, |case| {
        lissom_build::astc::decode(case).is_ok() & played::texture(case)
    });
}

#[test]
fn patches() {
    let (old, steps) = (b"01234", b"\x02ab\x02\x03\x01c\x07\x01");
    let new = lissom_format::release::Object::deflate(b"ab123c0").0.content;
    fuzz("patch", 3000, &[steps.into()], |case| apply_patch(old, case, &new).is_ok());
}

/// A player of release 1 meets a release 2 whose head and index say anything, with the right hashes.
#[test]
fn releases() {
    let Player { cdn, store, options } = Player::frozen();
    let key = options.key.as_ref().unwrap();
    let head = Head::from_bytes(&cdn[HEAD_PATH], None).unwrap();
    let mut index = cdn[&object_path(head.index.hash, Some(key))].clone();
    key.apply(head.index.hash, 0, &mut index);
    let index = Index::from_bytes(&head.index.content.open(index).unwrap()).unwrap();

    fuzz("release", 300, &[serde_json::to_vec(&(head, index)).unwrap()], |case| {
        let Ok((head, index)) = serde_json::from_slice::<(Head, Index)>(case) else { return false };
        let (Head { index: object, .. }, mut bytes) = Head::new(&index);
        key.apply(object.hash, 0, &mut bytes);
        let mut cdn = cdn.clone();
        cdn.insert(object_path(object.hash, Some(key)), bytes);
        cdn.insert(HEAD_PATH.into(), Head { index: object, ..head }.to_bytes(None));
        let options = Options { public_key: None, ..options.clone() };
        let mut player = Player { cdn, store: store.clone(), options };
        player.play();
        player.play().is_some()
    });
}

/// Whatever becomes of the names and the files in a store, the player gets the live release.
#[test]
fn download_stores() {
    let seed = serde_json::to_vec(&Player::frozen().store).unwrap();
    let live = Player { store: BTreeMap::new(), ..Player::frozen() }.play();
    fuzz("store", 60, &[seed], |case| {
        let Ok(store) = serde_json::from_slice(case) else { return false };
        let mut player = Player { store, ..Player::frozen() };
        assert!(player.play() == live && player.store.contains_key(HEAD_NAME));
        true
    });
}
