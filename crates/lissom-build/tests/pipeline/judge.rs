use image::RgbaImage;
use lissom_build::grid::Picture;
use lissom_build::judge::{AlphaKind, Floor, Judge};

use crate::{art, referee};

pub fn picture(image: &RgbaImage) -> Picture {
    Picture::from_fn(image.width() as usize, image.height() as usize, |x, y| {
        image[(x as u32, y as u32)].0
    })
}

#[test]
fn scores_match_the_reference_at_every_number_of_scales() {
    let sizes = [(8, 8), (9, 31), (15, 40), (29, 29), (57, 70), (113, 120), (201, 150), (1030, 24)];
    for (seed, (width, height)) in (0..).zip(sizes.into_iter().cycle().take(24)) {
        let mut rng = fastrand::Rng::with_seed(seed);
        let source = if seed % 3 == 0 {
            art::painting(width, height, seed)
        } else {
            art::sprite(width, height, seed)
        };
        let (mut damaged, step) = (source.clone(), rng.u8(4..24));
        damaged.pixels_mut().for_each(|pixel| {
            pixel.0[..3].iter_mut().for_each(|level| *level = *level / step * step + rng.u8(0..2))
        });

        let ours = Judge::new(&picture(&source), AlphaKind::Straight)
            .examine(&picture(&damaged), Floor::new(80.0))
            .score;
        let over = f64::from(ours) - referee::score(&source, &damaged);
        assert!((-0.6..0.15).contains(&over), "seed {seed}: {ours} is off by {over}");
    }
}

#[test]
fn the_window_rule_matches_the_plain_one() {
    let source = art::sprite(61, 45, 1);
    let source_picture = picture(&source);
    let judge = Judge::new(&source_picture, AlphaKind::Straight);
    for seed in 0..40 {
        let (mut rng, mut damaged) = (fastrand::Rng::with_seed(seed), source.clone());
        for _ in 0..30 {
            damaged[(rng.u32(0..61), rng.u32(0..45))].0 = std::array::from_fn(|_| rng.u8(..));
        }
        let block = (rng.usize(4..13), rng.usize(4..13));
        let worst =
            referee::worst_window(&source, &damaged, (block.0 as u32, block.1 as u32)) as f32;
        let passes = |window_error| {
            judge
                .examine(
                    &picture(&damaged),
                    Floor { score: -1000.0, window_error, ..Floor::for_blocks(80.0, block) },
                )
                .passed
        };
        assert!(passes(worst + 0.3) && !passes(worst), "seed {seed}");
    }
}

#[test]
fn transparent_padding_does_not_raise_a_score() {
    let scores = [0, 150].map(|padding| {
        let mut source = RgbaImage::new(64 + padding, 64 + padding);
        image::imageops::replace(&mut source, &art::painting(64, 64, 2), i64::from(padding / 2), 0);
        let damaged = picture(&source)
            .map(|[red, green, blue, alpha]| [red & 0xf0, green & 0xf0, blue & 0xf0, alpha]);
        Judge::new(&picture(&source), AlphaKind::Straight).examine(&damaged, Floor::new(80.0)).score
    });
    assert_eq!(scores[0], scores[1]);
}
