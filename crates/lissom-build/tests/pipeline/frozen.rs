//! Files as version 0.1 stored them. They must always open whole, so never make them again.
//!
//! Other formats have their samples beside their readers: traces, heads, indexes, patches, maps and
//! models in `lissom-format`; skeletons, red dots and marks in `lissom`; histories in `lissom-net`.

use lissom_build::astc;
use lissom_build::report::{Kind, Report};
use lissom_format::Manifest;
use lissom_format::manifest::Piece;

use crate::game::{Game, assert_mentions, sample, sample_path, samples};
use crate::player::Player;

/// Every truncation of a file.
fn cuts(file: &[u8]) -> impl Iterator<Item = &[u8]> {
    (0..file.len()).map(|length| &file[..length])
}

#[test]
fn a_manifest() {
    let file = sample("version-1/lissom-manifest.json");
    let manifest = Manifest::from_json(&file).unwrap();
    assert_eq!((&*manifest.target, manifest.profile.as_deref()), ("mobile", Some("low")));
    let star = &manifest.images["star.png"];
    let piece = Piece { at: [0.0, 0.0, 16.0, 16.0], from: [36, 1, 8, 8], rotated: false };
    assert_eq!((star.size, star.pieces.as_deref()), ([16, 16], Some(&[piece][..])));
    assert_eq!(manifest.images["land.png"].nine_slice, Some([1, 2, 3, 4]));
    assert_eq!(manifest.textures[star.texture].astc.as_ref().unwrap().block, [5, 5]);
    assert_eq!(manifest.sounds["tone.wav"].loop_samples, Some([120, 1080]));
    assert_eq!(manifest.files["é 100%.json"].bytes, 7);
    assert_eq!(manifest.compiled["dots.csv"].kind, "reddot");
    assert_eq!(manifest.to_json(), file);
    assert!(cuts(&file).all(|cut| Manifest::from_json(cut).is_err()));
}

#[test]
fn a_report() {
    let file = sample("version-1/report.json");
    let report = Report::load(&sample_path("version-1/report.json")).unwrap();
    assert_eq!((report.download_bytes(), report.totals.gpu_after), (6771, 4672));
    let glow = &report.files[1];
    assert_eq!((&*glow.source, glow.kind, glow.score), ("glow.png", Kind::Image, Some(74.37)));
    assert_eq!((report.pages[0].sprites, &*report.left_out[0].path), (2, ".env"));
    assert_eq!(report.delivery.as_ref().unwrap().first_package_bytes, 3362);
    assert_eq!(serde_json::to_vec(&report).unwrap(), file);

    let game = Game::new([]);
    for cut in cuts(&file).step_by(11) {
        game.put("report.json", cut);
        let refusal = Report::load(&game.path("report.json")).unwrap_err().to_string();
        assert_mentions(&refusal, &["report.json is not a Lissom report"]);
    }
}

#[test]
fn textures() {
    for (name, file) in samples("version-1/textures") {
        let picture = astc::decode(&file).unwrap();
        assert_eq!(
            (picture.width, picture.height, picture[(12, 12)]),
            (32, 16, [60, 170, 20, 255]),
            "{name}"
        );
        assert!(cuts(&file).all(|cut| astc::decode(cut).is_err()), "{name}");
    }
}

#[test]
fn an_output_record_removes_only_what_a_whole_line_of_it_names() {
    let (record, game) = (sample("version-1/written"), Game::new([]));
    let first_line = record.iter().position(|&byte| byte == b'\n').unwrap();
    for cut in cuts(&record).chain([&record[..]]) {
        game.put("out/a.txt", "one\n");
        game.put("out/deep/é 100%.txt", "two\n");
        game.put(".out.lissom/written", cut);
        game.build();
        let named =
            usize::from(cut.len() >= first_line) + usize::from(cut.len() >= record.len() - 1);
        assert_eq!(game.outputs(), ["a.txt", "deep/é 100%.txt"][named..]);
    }
}

#[track_caller]
fn assert_release(files: Option<Vec<String>>, version: &str) {
    let [first, late, same] = &files.unwrap()[..] else { panic!("three files") };
    assert!(first.starts_with(&format!("first of {version} 5feceb66")) && first.len() == 8205);
    assert_eq!([late, same], [&format!("late of {version}"), "same"]);
}

#[test]
fn a_download_store_plays_offline_and_no_cut_of_it_is_played() {
    let offline = || Player { cdn: Default::default(), ..Player::frozen() };
    assert_release(offline().play(), "one");
    for (name, file) in offline().store {
        for cut in cuts(&file).step_by(1 + file.len() / 40) {
            let mut player = Player::frozen();
            player.store.insert(name.clone(), cut.into());
            assert_release(player.play(), "two");
        }
    }
}

#[test]
fn a_signed_and_encrypted_release_opens_with_its_key_file_and_no_cut_of_it_does() {
    let new = || Player { store: Default::default(), ..Player::frozen() };
    let public_key = new().options.public_key.unwrap().to_string();
    assert_eq!(public_key, "d04ab232742bb4ab3a1368bd4615e4e6d0224ab71a016baf8520a332c9778737");
    assert_release(new().play(), "two");

    // With the pack spoilt where the first file lies, only the patch leads to that.
    let mut patched = Player::frozen();
    patched.cdn.values_mut().filter_map(|object| object.get_mut(2000)).for_each(|byte| *byte ^= 1);
    assert_release(patched.play(), "two");

    let mut needed = 0;
    for (path, file) in new().cdn {
        let plays = |cut: &[u8]| {
            let mut player = new();
            player.cdn.insert(path.clone(), cut.into());
            player.play().map(|files| assert_release(Some(files), "two")).is_some()
        };
        needed += usize::from(!cuts(&file).step_by(1 + file.len() / 20).any(plays));
    }
    // The head, the index and two packs. The others are the patch, and release 1's.
    assert_eq!(needed, 4);
}
