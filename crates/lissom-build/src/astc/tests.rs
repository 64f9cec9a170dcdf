use super::aim::gather;
use super::codec::Effort;
use super::*;
use crate::cutout::{Cutout, Piece};
use crate::grid::Rect;
use crate::judge::local::squared_error;
use crate::judge::{Blend, Floor, Sprite};
use crate::resize::premultiply;

fn block(name: &str) -> Block {
    name.parse().unwrap()
}

fn only(name: &str) -> Options {
    Options { blocks: vec![block(name)], ..Options::default() }
}

/// Soft shapes with some grain. The seed sets how fine they are.
fn painting(seed: u64, width: usize, height: usize) -> Picture {
    let mut rng = fastrand::Rng::with_seed(seed);
    let fineness = 0.1 + 0.5 * rng.f32();
    let waves = [0; 4].map(|_| [0; 3].map(|_| fineness * (rng.f32() - 0.5)));
    Picture::from_fn(width, height, |x, y| {
        let [light, red, green, blue] = waves.map(|[a, b, c]| {
            (a * x as f32 + b * y as f32 + 3.0 * (c * (x + y) as f32).sin()).sin()
        });
        let grey = 120.0 + 60.0 * light + 8.0 * rng.f32();
        [
            (grey + 30.0 + 6.0 * red) as u8,
            (grey + 2.0 * green) as u8,
            (grey + 3.0 * blue) as u8,
            255,
        ]
    })
}

/// A round piece of a painting, with black where it is transparent.
fn sprite(seed: u64, side: usize) -> Picture {
    let (painting, middle) = (painting(seed, side, side), side as f32 / 2.0);
    Picture::from_fn(side, side, |x, y| {
        let inside = 0.8 * middle - (x as f32 - middle).hypot(y as f32 - middle);
        let ([red, green, blue, _], alpha) = (painting[(x, y)], (inside * 255.0) as u8);
        if alpha == 0 { [0; 4] } else { [red, green, blue, alpha] }
    })
}

/// Encodes, and holds the decoded file to the judge.
fn checked(judge: &Judge, options: &Options) -> Option<(Encoded, Picture)> {
    let encoded = encode(judge, options)?;
    let shown = decode(&encoded.bytes).unwrap();
    let finding = judge.examine(&shown, Floor::for_blocks(options.quality, encoded.block.size()));
    assert!(finding.passed, "{} scores {}", encoded.block, finding.score);
    assert_eq!((finding.score, &finding.sprite_scores), (encoded.score, &encoded.sprite_scores));
    Some((encoded, shown))
}

fn straight(picture: &Picture) -> Judge<'_> {
    Judge::new(picture, AlphaKind::Straight)
}

/// The fewest bytes that pass when every block of every size is encoded with care.
fn brute_force_bytes(judge: &Judge) -> usize {
    let (source, size) = (judge.source, (judge.source.width, judge.source.height));
    let mut blocks = Block::ALL;
    blocks.sort_by_key(|block| block.gpu_bytes(size.0, size.1));
    let passes = |&block: &Block| {
        let codec = Codec { block, srgb: false, straight: true };
        let rects = source.rect().blocks(block.size().0, block.size().1);
        let level =
            rects.flat_map(|rect| codec.encode(&gather(source, rect, block), Effort::Careful).0);
        let file = container::write(&Options::default(), block, size, false, &[level.collect()]);
        judge.examine(&decode(&file).unwrap(), Floor::for_blocks(80.0, block.size())).passed
    };
    blocks.into_iter().find(passes).unwrap().gpu_bytes(size.0, size.1)
}

#[test]
fn the_search_takes_no_more_memory_than_brute_force() {
    let (mut searched, mut forced) = (0, 0);
    for seed in 0..6 {
        let picture = if seed % 2 == 0 { painting(seed, 120, 120) } else { sprite(seed, 120) };
        let judge = straight(&picture);
        searched += checked(&judge, &Options::default()).unwrap().0.gpu_bytes;
        forced += brute_force_bytes(&judge);
    }
    assert!(searched <= forced, "{searched} bytes against {forced}");
}

#[test]
fn a_thin_font_stays_legible() {
    let mut rng = fastrand::Rng::with_seed(1);
    let strokes: Vec<_> = (0..256).map(|_| rng.u8(..)).collect();
    // White throughout, so that all the shape is in alpha.
    let font = Picture::from_fn(96, 64, |x, y| {
        let (glyph, x, y) = (strokes[y / 8 * 16 + x / 6], x % 6, y % 8);
        let upright = x % 2 == 0 && y < 7 && glyph >> (x / 2) & 1 == 1;
        let level = y % 3 == 0 && x < 5 && glyph >> (3 + y / 3) & 1 == 1;
        [255, 255, 255, if upright || level { 255 } else { 0 }]
    });
    let (_, shown) = checked(&straight(&font), &Options::default()).unwrap();
    assert!(font.cells.iter().zip(&shown.cells).all(|(a, b)| (a[3] > 127) == (b[3] > 127)));
    assert_eq!(encode(&straight(&font), &only("12x12")), None);
}

#[test]
fn a_smooth_glow_is_held_to_the_score_though_every_window_passes() {
    let glow = Picture::from_fn(128, 128, |x, y| {
        let distance = (x as f32 - 64.0).hypot(y as f32 - 64.0);
        let ripple = 20.0 * (x as f32 * 1.9).sin() * (y as f32 * 1.7).cos();
        [
            255,
            (230.0 - 2.0 * distance + ripple) as u8,
            (90.0 - ripple) as u8,
            (255.0 - 2.5 * distance) as u8,
        ]
    });
    let (judge, largest) = (straight(&glow), block("12x12"));
    let codec = Codec { block: largest, srgb: false, straight: true };
    let level =
        draft::unjudged(&aim::Aim::new(&glow, AlphaKind::Straight, [glow.rect()]), codec, 80.0);
    let coarse =
        decode(&container::write(&Options::default(), largest, (128, 128), false, &[level]))
            .unwrap();
    assert!(judge.blemishes(&coarse, Floor::for_blocks(80.0, largest.size())).is_empty());
    assert!(checked(&judge, &Options::default()).unwrap().0.block < largest);
}

#[test]
fn noise_passes_at_no_size() {
    let mut rng = fastrand::Rng::with_seed(2);
    let noise = Picture::from_fn(16, 16, |_, _| rng.u32(..).to_le_bytes());
    assert_eq!(encode(&straight(&noise), &Options::default()), None);
    assert_eq!(encode(&straight(&noise), &Options { blocks: vec![], ..Options::default() }), None);
}

#[test]
fn sizes_need_not_divide_into_blocks() {
    for (width, height) in [(8, 8), (9, 31), (37, 13), (61, 50)] {
        for container in Container::ALL {
            let (picture, options) = (painting(3, width, height), Options::default());
            let (encoded, _) =
                checked(&straight(&picture), &Options { container, ..options }).unwrap();
            assert_eq!(encoded.gpu_bytes, encoded.block.gpu_bytes(width, height));
        }
    }
}

#[test]
fn flat_and_empty_images_take_the_largest_block_and_stay_exact() {
    for pixel in [[0; 4], [1, 127, 254, 255], [200, 100, 3, 77]] {
        let flat = Picture::filled(48, 36, pixel);
        let (encoded, shown) = checked(&straight(&flat), &Options::default()).unwrap();
        assert_eq!((encoded.block, shown), (block("12x12"), flat));
    }
}

#[test]
fn opaque_images_stay_opaque() {
    let (_, shown) = checked(&straight(&painting(4, 70, 50)), &Options::default()).unwrap();
    assert!(shown.is_opaque_in(shown.rect()));
}

#[test]
fn bytes_do_not_depend_on_the_number_of_threads() {
    let (picture, options) = (sprite(5, 200), Options { mipmaps: true, ..Options::default() });
    let [one, three] = [1, 3].map(|threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| encode(&straight(&picture), &options).unwrap())
    });
    assert_eq!(one, three);
}

#[test]
fn colour_that_cannot_be_seen_changes_nothing() {
    let (clean, mut rng) = (sprite(6, 64), fastrand::Rng::with_seed(6));
    let littered =
        clean.map(|pixel| if pixel[3] == 0 { [rng.u8(..), rng.u8(..), 9, 0] } else { pixel });
    let [clean, littered] =
        [clean, littered].map(|picture| encode(&straight(&picture), &Options::default()));
    assert_eq!(clean.unwrap(), littered.unwrap());
}

#[test]
fn filtering_with_straight_alpha_shows_no_dark_fringe() {
    let source =
        sprite(7, 64).map(|pixel| if pixel[3] > 127 { [250, 220, 60, 255] } else { [0; 4] });
    let (_, shown) = checked(&straight(&source), &Options::default()).unwrap();
    for (x, y) in (Rect { width: 63, height: 63, ..source.rect() }).points() {
        let corners = [(x, y), (x + 1, y), (x, y + 1), (x + 1, y + 1)];
        let mixed = [0, 1, 2, 3]
            .map(|c| (corners.iter().map(|&at| u32::from(shown[at][c])).sum::<u32>() / 4) as u8);
        let error = squared_error([250, 220, 60, mixed[3]], mixed, Blend::Straight).sqrt();
        assert!(error < 6.0, "{mixed:?} at {x}, {y}");
    }
}

#[test]
fn premultiplied_art_keeps_its_added_light_and_says_so_in_ktx2() {
    let mut art = premultiply(&sprite(8, 64));
    Rect { x: 0, y: 0, width: 8, height: 8 }.points().for_each(|at| art[at] = [90, 60, 0, 0]);
    for (alpha, marked) in [(AlphaKind::Premultiplied, true), (AlphaKind::Either, false)] {
        let options = Options { container: Container::Ktx2, ..Options::default() };
        let (encoded, shown) = checked(&Judge::new(&art, alpha), &options).unwrap();
        assert!(shown[(3, 3)][0].abs_diff(90) < 12 && shown[(3, 3)][3] < 12);
        let file = ktx2::Reader::new(&encoded.bytes).unwrap();
        assert_eq!(file.is_alpha_premultiplied(), Some(marked));
    }
}

#[test]
fn every_sprite_of_a_page_passes_by_itself() {
    let mut page = Picture::filled(150, 70, [0; 4]);
    let mut sprites = Vec::new();
    for (art, page_x, rotated) in
        [(sprite(9, 60), 1, false), (painting(10, 50, 31), 67, true), (sprite(11, 40), 103, false)]
    {
        let piece = Piece { in_sprite: art.rect(), page_x, page_y: 3, rotated };
        piece.in_page().points().for_each(|(x, y)| page[(x, y)] = art[piece.to_sprite(x, y)]);
        let cutout = Cutout { width: art.width, height: art.height, pieces: vec![piece] };
        sprites.push(Sprite { cutout, exact: false });
    }
    let judge = Judge::for_page(&page, AlphaKind::Straight, sprites);
    let (encoded, _) = checked(&judge, &Options::default()).unwrap();
    assert_eq!(encoded.sprite_scores.len(), 3);
}

#[test]
fn an_outside_reader_finds_every_level_of_a_ktx2_file() {
    let options = Options { container: Container::Ktx2, mipmaps: true, ..only("6x5") };
    let (encoded, _) = checked(&straight(&painting(3, 61, 20)), &options).unwrap();
    let file = ktx2::Reader::new(&encoded.bytes).unwrap();
    let header = file.header();
    assert_eq!(header.format, Some(ktx2::Format::ASTC_6x5_SRGB_BLOCK));
    assert_eq!((header.pixel_width, header.pixel_height, encoded.levels), (61, 20, 6));
    let blocks: Vec<_> = file.levels().map(|level| level.data.len() / Block::BYTES).collect();
    assert_eq!(blocks, [11 * 4, 5 * 2, 3, 2, 1, 1]);
    assert_eq!(blocks.iter().sum::<usize>() * Block::BYTES, encoded.gpu_bytes);
    let (expected, _) = ktx2::dfd::Basic::from_format(ktx2::Format::ASTC_6x5_SRGB_BLOCK).unwrap();
    assert_eq!(file.basic_dfd(), Some(&expected));
}

#[test]
fn a_bottom_up_texture_holds_the_last_row_first_and_reads_back_upright() {
    let picture = painting(3, 40, 30);
    let options = Options { container: Container::Ktx, ..only("4x4") };
    let flipped = encode(&straight(&picture.clone().upside_down()), &options).unwrap().bytes;
    let bottom_up = encode(&straight(&picture), &Options { bottom_up: true, ..options }).unwrap();
    let blocks = |file| Texture::read(file).unwrap().blocks;
    assert_eq!(blocks(&bottom_up.bytes), blocks(&flipped));
    assert_eq!(decode(&bottom_up.bytes).unwrap(), decode(&flipped).unwrap().upside_down());
}

#[test]
fn damaged_files_are_refused_without_a_panic() {
    let picture = painting(3, 20, 12);
    for (container, mipmaps) in Container::ALL.into_iter().flat_map(|c| [(c, false), (c, true)]) {
        let options = Options { container, mipmaps, ..only("4x4") };
        let (Encoded { bytes, .. }, shown) = checked(&straight(&picture), &options).unwrap();
        for length in 0..bytes.len() {
            // A file may lose its smaller levels and still show the first.
            assert!(decode(&bytes[..length]).map_or(true, |cut| mipmaps && cut == shown));
        }
        for place in 0..bytes.len().min(128) {
            let mut spoiled = bytes.clone();
            spoiled[place] ^= 0x80;
            decode(&spoiled).ok();
        }
    }
}

#[test]
fn names_read_back_and_wrong_ones_list_the_choices() {
    for block in Block::ALL {
        let json = serde_json::to_string(&block).unwrap();
        assert_eq!(serde_json::from_str::<Block>(&json).unwrap(), block);
    }
    assert!("7x7".parse::<Block>().unwrap_err().contains("6x6, 8x5"));
    assert_eq!("three".parse::<Preset>().unwrap().blocks(), [block("4x4"), block("6x6")]);
    assert_eq!("ktx2".parse(), Ok(Container::Ktx2));
}
