use lissom::Vec2;

use super::*;
use crate::grid::Picture;
use crate::judge::AlphaKind;

/// Discs that add and cut away, some of them over the edge.
fn blobs(seed: u64) -> Picture {
    let mut rng = fastrand::Rng::with_seed(seed);
    let (width, height) = (rng.usize(1..70), rng.usize(1..70));
    let discs: Vec<_> = (0..rng.usize(1..7))
        .map(|_| (rng.usize(..width), rng.usize(..height), rng.usize(1..22)))
        .collect();
    Picture::from_fn(width, height, |x, y| {
        let covers = |&&(cx, cy, radius): &&(usize, usize, usize)| {
            x.abs_diff(cx).pow(2) + y.abs_diff(cy).pow(2) < radius * radius
        };
        [9, 9, 9, if discs.iter().filter(covers).count() % 2 == 1 { 255 } else { 0 }]
    })
}

fn edges(polygon: &[Point]) -> impl Iterator<Item = (Point, Point)> {
    polygon.iter().copied().zip(polygon.iter().copied().cycle().skip(1))
}

#[test]
fn an_outline_is_convex_and_covers_all_that_filtering_can_show() {
    let mut outlined = 0;
    for seed in 0..300 {
        let picture = blobs(seed);
        let Some(polygon) = outline(&picture, AlphaKind::Straight) else { continue };
        outlined += 1;
        assert!((3..=MOST_CORNERS).contains(&polygon.len()), "seed {seed}");
        let covers = |point| edges(&polygon).all(|(start, end)| turn(start, end, point) >= -1e-6);
        assert!(polygon.iter().all(|&corner| covers(corner)), "seed {seed} is not convex");
        for (x, y) in picture.rect().points().filter(|&at| picture[at][3] > 0) {
            for (right, down) in [(-0.5, -0.5), (1.5, -0.5), (-0.5, 1.5), (1.5, 1.5)] {
                let x = (x as f64 + right).clamp(0.0, picture.width as f64);
                let y = (y as f64 + down).clamp(0.0, picture.height as f64);
                assert!(covers([x, y]), "seed {seed} cuts off {x}, {y}");
            }
        }
    }
    assert!(outlined > 150, "{outlined}");
}

#[test]
fn an_outline_halves_a_diamond_and_leaves_full_and_blank_pictures_alone() {
    let diamond = Picture::from_fn(129, 65, |x, y| {
        [0, 0, 0, u8::from(x.abs_diff(64) + 2 * y.abs_diff(32) < 60)]
    });
    assert!(area(&outline(&diamond, AlphaKind::Straight).unwrap()) < 0.52 * 129.0 * 65.0);
    assert_eq!(outline(&Picture::filled(9, 9, [255; 4]), AlphaKind::Straight), None);
    assert_eq!(outline(&Picture::filled(9, 9, [0; 4]), AlphaKind::Straight), None);
}

#[test]
fn a_hit_polygon_is_wrong_only_beside_a_border() {
    for (seed, tolerance) in (0..120).zip([0, 2].into_iter().cycle()) {
        let picture = blobs(seed);
        let polygon: Vec<_> = hit_polygon(&picture, tolerance as f64)
            .iter()
            .map(|&[x, y]| Vec2::new(x as f32, y as f32))
            .collect();
        let is_solid =
            |x: usize, y: usize| x < picture.width && y < picture.height && picture[(x, y)][3] > 0;
        for (x, y) in picture.rect().points() {
            let near =
                |at: usize| (-tolerance..=tolerance).map(move |by| at.wrapping_add_signed(by));
            let is_border = near(y).any(|v| near(x).any(|u| is_solid(u, v) != is_solid(x, y)));
            let hit = lissom::polygon::contains(&polygon, Vec2::new(x as f32, y as f32) + 0.5);
            assert!(hit == is_solid(x, y) || is_border, "seed {seed} at {x}, {y}");
        }
    }
}

#[test]
fn a_faint_thin_pole_can_still_be_tapped() {
    let pole = Picture::from_fn(9, 90, |x, _| [0, 0, 0, if x == 4 { 40 } else { 0 }]);
    assert_eq!(area(&hit_polygon(&pole, 2.0)), 90.0);
}
