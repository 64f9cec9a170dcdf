//! The rules that derive polygons from alpha.

use image::RgbaImage;
use lissom::Vec2;
use lissom_build::Target;

use crate::art::png;
use crate::game::Game;

const RULES: &str = "
[[rule]]
match = ['loose.png', 'packed.png']
hit_polygon = true
outline = true
scale = 0.5

[[rule]]
match = 'packed.png'
atlas = 'town'
";

#[test]
fn polygons_are_in_logical_units_whatever_is_scaled_or_packed() {
    let from_middle = |x: u32, y: u32| Vec2::new(x as f32, y as f32).distance(Vec2::splat(59.5));
    let ring = png(RgbaImage::from_fn(120, 120, |x, y| {
        image::Rgba([200, 40, 40, if (20.0..50.0).contains(&from_middle(x, y)) { 255 } else { 0 }])
    }));
    let files = ["loose.png", "packed.png", "plain.png"].map(|path| (path, ring.clone()));
    let game = Game::new(files).settings(RULES).target(Target::Web);
    game.build();
    let images = game.manifest().images;

    assert_eq!((&images["plain.png"].hit, &images["plain.png"].outline), (&None, &None));
    for image in [&images["loose.png"], &images["packed.png"]] {
        let covers = |polygon: &Option<Vec<[f32; 2]>>, x: f32, y: f32| {
            let corners: Vec<_> = polygon.iter().flatten().copied().map(Vec2::from).collect();
            lissom::polygon::contains(&corners, Vec2::new(x, y))
        };
        assert_eq!([60.0, 95.0, 116.0].map(|x| covers(&image.hit, x, 60.0)), [false, true, false]);
        assert!(covers(&image.outline, 110.5, 60.0) && !covers(&image.outline, 12.0, 12.0));
    }
}
