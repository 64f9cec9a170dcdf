//! The PngSuite, Mozilla's JPEG tests and other tools' sheets.

use image::{ImageDecoder, ImageReader};
use lissom_build::Target;

use crate::game::{Game, public_data, row};
use crate::referee;

#[test]
fn the_pngsuite_passes() {
    let Some(folder) = public_data("pngsuite") else { return };
    let game = Game::at(&folder).settings("[[rule]]\nmatch = 'expected-rgba'\ninclude = false");
    let report = game.build();
    assert!(report.files.len() > 160 && report.warnings.is_empty(), "{:?}", report.warnings);
    for file in report.files.iter().filter(|file| file.source.ends_with(".png")) {
        let (path, before, after) =
            (&file.source, game.source(&file.source), game.output(&file.source));

        assert!(after.len() <= before.len());
        if path.ends_with("16.png") {
            let [before, after] =
                [before, after].map(|bytes| image::load_from_memory(&bytes).unwrap().into_rgba16());
            assert_eq!(before, after, "{path}");
        } else {
            game.assert_passes(path, 80.0);
        }
    }
}

#[test]
fn jpegs_of_every_kind_pass_and_appear_as_they_did() {
    let Some(folder) = public_data("jpeg") else { return };
    // One photograph is enough to score; the others are only repacked.
    let game = Game::at(&folder).settings("[[rule]]\nmatch = 'Landscape_*'\nlossless = true");
    let report = game.build();
    assert_eq!(report.warnings, [""; 0]);
    for file in report.files.iter().filter(|file| file.source.ends_with(".jpg")) {
        let [before, after] = [&game.request.game, &game.request.out].map(|folder| {
            let mut decoder =
                ImageReader::open(folder.join(&file.source)).unwrap().into_decoder().unwrap();
            (
                decoder.orientation().unwrap(),
                decoder.icc_profile().unwrap(),
                decoder.original_color_type(),
            )
        });
        assert_eq!(before, after, "{file:?}");
        assert!(file.bytes_after <= file.bytes_before);
        let violation = referee::violation(
            &game.source_image(&file.source),
            &game.output_image(&file.source),
            80.0,
            None,
        );
        assert_eq!(violation, None, "{file:?}");
    }
}

#[test]
fn only_sheets_whose_coordinates_can_follow_are_scaled() {
    let Some(folder) = public_data("atlases") else { return };
    let game = Game::at(&folder)
        .target(Target::Web)
        .settings("[[rule]]\nmatch = '*.png'\nscale = 0.5\natlas = 'all'");
    let report = game.build();
    assert!(report.pages.is_empty());
    for (path, image) in &game.manifest().images {
        let scalable = ["texturepacker", "cocos"].iter().any(|folder| path.starts_with(folder));
        let size = game.manifest().textures[image.texture].size;
        assert_eq!(
            size != <[u32; 2]>::from(game.source_image(path).dimensions()),
            scalable,
            "{:?}",
            row(&report, path)
        );
    }
    let sheet = game.output(&game.manifest().files["texturepacker-hash/monsters.json"].file);
    assert_eq!(
        serde_json::from_slice::<serde_json::Value>(&sheet).unwrap()["meta"]["scale"]
            .to_string()
            .trim_matches('"'),
        "0.5"
    );
}
