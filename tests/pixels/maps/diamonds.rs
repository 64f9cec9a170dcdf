//! Tiles that are drawn as diamonds.

use lissom::draw::OVERDRAW_STEP;
use lissom::map::Tile;

use super::Built;
use super::art::png;

const SAND: [u8; 3] = [220, 200, 140];

/// A diamond of one colour with a soft edge, and the same with a post that stands out of it.
fn game() -> Vec<(String, Vec<u8>)> {
    let tiles = png(128, 48, |x, y| {
        let (across, down) = ((x % 64) as f32 - 31.5, y as f32 - 31.5);
        let cover = ((32.0 - across.abs() - 2.0 * down.abs()) / 3.0 + 0.5).clamp(0.0, 1.0);
        let is_post = x >= 64 && across.abs() < 3.0 && down < 0.0;
        [SAND[0], SAND[1], SAND[2], if is_post { 255 } else { (255.0 * cover) as u8 }]
    });
    let map = format!(
        r#"<map orientation="isometric" width="24" height="24" tilewidth="64" tileheight="32">
        <tileset firstgid="1" tilewidth="64" tileheight="48"><image source="tiles.png"/></tileset>
        <layer name="ground" width="24" height="24"><data encoding="csv">{}</data></layer></map>"#,
        ["1"; 24 * 24].join(",")
    );
    vec![("tiles.png".into(), tiles), ("sand.tmx".into(), map.into())]
}

#[test]
fn diamonds_cover_each_pixel_once_and_show_no_seam_at_any_zoom_or_scale() {
    for settings in ["", "[[rule]]\nmatch = '*.png'\nscale = 0.4\n"] {
        let built = Built::from_files(&game(), settings);
        let mut shown = built.show("sand.tmx", [200, 100]);
        let middle = shown.bounds().size() / 2.0;
        for step in 0..12 {
            let camera = shown.scene.camera_mut();
            camera.set([0.0, 0.0], 0.4 * 1.27_f32.powi(step)).unwrap();
            camera.look_at(middle + 0.37 * step as f32).unwrap();
            shown.scene.display.overdraw = false;
            let is_sand = |pixel: &[u8; 4]| (0..3).all(|at| pixel[at].abs_diff(SAND[at]) < 6);
            assert_eq!(shown.draw().iter().find(|pixel| !is_sand(pixel)), None, "step {step}");
            shown.scene.display.overdraw = true;
            assert!(shown.draw().iter().all(|pixel| pixel[2] == OVERDRAW_STEP[2]), "step {step}");
        }

        let manifest = shown.folder.assets().manifest();
        let outlines =
            shown.map.data().tiles.iter().map(|tile| &manifest.images[&tile.image].outline);
        assert_eq!(outlines.map(Option::is_some).collect::<Vec<_>>(), [true, false]);
        let (ground, cell) = (shown.map.layer("ground").unwrap(), [12, 12]);
        shown.scene.set_tile(ground, cell, Tile(2)).unwrap();
        assert!(shown.draw().iter().any(|pixel| pixel[2] == 2 * OVERDRAW_STEP[2]));
    }
}
