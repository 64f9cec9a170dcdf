use fastrand::Rng;

use super::{
    export::{Atlas, Error, Format, Frame},
    *,
};
use crate::{
    grid::{Grid, Picture, Rect},
    judge::AlphaKind,
    sheet,
};

/// Noise inside invisible margins that have colour.
fn random_picture(random: &mut Rng) -> Picture {
    let (width, height) = match random.u8(..12) {
        0 => (random.usize(60..200), random.usize(1..6)),
        1 => (random.usize(1..6), random.usize(60..200)),
        _ => (random.usize(1..30), random.usize(1..30)),
    };
    let (x, y) = (random.usize(..4), random.usize(..4));
    let inside = Rect { x, y, width: width - random.usize(..width.min(3)), height };
    Picture::from_fn(width, height, |x, y| {
        let shows = inside.columns().contains(&x) && inside.rows().contains(&y);
        [random.u8(..), random.u8(..), random.u8(..), if shows { random.u8(1..) } else { 0 }]
    })
}

fn sized(width: usize, height: usize, id: usize) -> Sprite {
    let kept = Some(Rect { x: 0, y: 0, width, height });
    Sprite { width, height, kept, content: (id as u128).to_le_bytes(), rigid: false }
}

fn grown(rect: Rect, before: usize, after: usize) -> Rect {
    let (width, height) = (rect.width + before + after, rect.height + before + after);
    Rect { x: rect.x - before, y: rect.y - before, width, height }
}

/// Checks every promise that a layout makes.
fn audit(layout: &Layout, sprites: &[Sprite], options: &Options) {
    let mut seen = vec![0; sprites.len()];
    for page in &layout.pages {
        for side in [page.width, page.height] {
            assert!(side <= options.max_side && (side.is_power_of_two() || !options.power_of_two));
        }
        let mut taken = Grid::filled(page.width + 64, page.height + 64, false);
        for Placed { sprite: index, cutout, duplicate } in &page.sprites {
            let sprite = sprites[*index];
            seen[*index] += 1;
            let kept = sprite.kept.unwrap_or_default();
            let covered: usize = cutout.within(kept).map(|piece| piece.in_sprite.area()).sum();
            assert_eq!(covered, kept.area());
            assert!(
                cutout.pieces.len() <= usize::from(sprite.kept.is_some())
                    || options.cut && !sprite.rigid
            );
            for piece in cutout.pieces.iter().filter(|_| !duplicate) {
                assert!(!piece.rotated || options.rotate && !sprite.rigid);
                let ring = options.ring(cutout.pieces.len());
                let ringed = grown(piece.in_page(), ring, ring);
                assert!(ringed.columns().end <= page.width && ringed.rows().end <= page.height);
                assert_eq!([ringed.x % options.block[0], ringed.y % options.block[1]], [0, 0]);
                let padded = grown(ringed, 0, options.padding);
                let width = padded.width.next_multiple_of(options.block[0]);
                let height = padded.height.next_multiple_of(options.block[1]);
                for point in (Rect { width, height, ..padded }).points() {
                    assert!(!std::mem::replace(&mut taken[point], true), "pieces overlap");
                }
            }
        }
    }
    assert!(seen.iter().all(|&times| times == 1));
}

fn compose(page: &Page, pictures: &[Picture], options: &Options) -> Picture {
    let mut picture = page.blank();
    for placed in page.sprites.iter().filter(|placed| !placed.duplicate) {
        draw(&mut picture, &pictures[placed.sprite], &placed.cutout, options);
    }
    picture
}

#[test]
fn sprites_come_back_from_any_layout_with_their_neighbouring_pixels() {
    for seed in 0..40 {
        let random = &mut Rng::with_seed(seed);
        let options = Options {
            max_side: random.usize(128..200),
            padding: random.usize(..3),
            extrude: random.usize(..3),
            rotate: random.bool(),
            block: [[1, 1], [1, 1], [4, 4], [6, 5], [12, 10]][random.usize(..5)],
            power_of_two: random.u8(..4) == 0,
            ..Options::default()
        };
        let mut pictures: Vec<_> =
            (0..random.usize(1..60)).map(|_| random_picture(random)).collect();
        pictures.push(pictures[0].clone());
        let measure = |picture: &Picture| match picture.width.max(picture.height) {
            20 => Sprite::nine_slice(picture),
            _ => Sprite::trimmed(picture, AlphaKind::Straight),
        };
        let sprites: Vec<_> = pictures.iter().map(measure).collect();
        let layout = lay_out(&sprites, &options).unwrap();
        audit(&layout, &sprites, &options);
        for page in &layout.pages {
            let drawn = compose(page, &pictures, &options);
            for placed in &page.sprites {
                let (source, ring) =
                    (&pictures[placed.sprite], options.ring(placed.cutout.pieces.len()));
                // The same pieces with their rings, in a sprite whose edge is repeated as far.
                let framed =
                    Picture::from_fn(source.width + 2 * ring, source.height + 2 * ring, |x, y| {
                        let within = |at: usize, side: usize| at.saturating_sub(ring).min(side - 1);
                        source[(within(x, source.width), within(y, source.height))]
                    });
                for mut piece in placed.cutout.pieces.iter().copied() {
                    piece.in_sprite = grown(piece.in_sprite, 0, 2 * ring);
                    (piece.page_x, piece.page_y) = (piece.page_x - ring, piece.page_y - ring);
                    for (x, y) in piece.in_page().points() {
                        assert_eq!(drawn[(x, y)], framed[piece.to_sprite(x, y)], "seed {seed}");
                    }
                }
            }
        }
    }
}

#[test]
fn thousands_of_sprites_pack_tightly_and_the_same_each_time() {
    let random = &mut Rng::with_seed(1);
    let sprites: Vec<_> =
        (0..3000).map(|id| sized(random.usize(4..60), random.usize(4..60), id)).collect();
    let options = Options { max_side: 1024, extrude: 0, ..Options::default() };
    let layout = lay_out(&sprites, &options).unwrap();
    audit(&layout, &sprites, &options);
    let used: usize = sprites.iter().map(|sprite| sprite.width * sprite.height).sum();
    assert!(used * 100 > layout.area() * 98, "{used} of {}", layout.area());
    assert_eq!(layout, lay_out(&sprites, &options).unwrap());
}

#[test]
fn sprites_that_are_equal_after_trimming_are_stored_once() {
    let dot = |at| Picture::from_fn(9, 9, |x, y| if (x, y) == at { [9; 4] } else { [0; 4] });
    let pictures = [dot((2, 3)), dot((7, 1)), dot((99, 99))];
    let sprites = pictures.each_ref().map(|picture| Sprite::trimmed(picture, AlphaKind::Straight));
    let layout = lay_out(&sprites, &Options::default()).unwrap();
    assert_eq!(layout.area(), 3 * 3);
    let page = compose(&layout.pages[0], &pictures, &Options::default());
    for placed in &layout.pages[0].sprites {
        assert_eq!(placed.cutout.extract(&page), pictures[placed.sprite]);
    }
    assert_eq!(lay_out(&sprites[2..], &Options::default()).unwrap().area(), 1);
    assert_eq!(lay_out(&[], &Options::default()), Ok(Layout::default()));
}

#[test]
fn added_light_is_not_trimmed_from_premultiplied_art() {
    let glow = Picture::filled(3, 2, [40, 40, 0, 0]);
    assert_eq!(trim(&glow, AlphaKind::Straight), None);
    assert_eq!(trim(&glow, AlphaKind::Premultiplied), Some(glow.rect()));
}

#[test]
fn thin_sprites_are_cut_only_when_they_must_be_or_it_pays() {
    let pieces = |sprites: &[Sprite]| {
        lay_out(sprites, &Options::default()).unwrap().pages[0].sprites[0].cutout.pieces.len()
    };
    assert_eq!(pieces(&[sized(5000, 20, 0)]), 3);
    assert_eq!(pieces(&[sized(1500, 20, 0)]), 1);
    assert!(pieces(&[sized(1500, 20, 0), sized(200, 200, 1)]) > 1);
}

#[test]
fn a_sprite_that_fits_no_page_is_named_with_its_size() {
    let sprites = [sized(8, 8, 0), Sprite { rigid: true, ..sized(4100, 20, 1) }];
    let error = lay_out(&sprites, &Options::default()).unwrap_err();
    assert_eq!(error, DoesNotFit { sprite: 1, size: [4100, 20], page_side: 2048, room: [2046; 2] });
    assert!(lay_out(&[sized(3000, 3000, 0)], &Options::default()).is_err());
    for (max_side, extrude) in [(0, 1), (2048, usize::MAX)] {
        assert!(
            lay_out(&sprites[..1], &Options { max_side, extrude, ..Options::default() }).is_err()
        );
    }
}

#[test]
fn nine_patch_guides_become_borders() {
    let framed = |top: &'static [usize]| {
        Picture::from_fn(10, 8, move |x, y| match (x, y) {
            (_, 0) if top.contains(&x) => [0, 0, 0, 255],
            (0, 2..=3) => [0, 0, 0, 255],
            (0 | 9, _) | (_, 0 | 7) => [0; 4],
            _ => [7; 4],
        })
    };
    let expected = NinePatch { picture: Picture::filled(8, 6, [7; 4]), borders: [2, 1, 4, 3] };
    assert_eq!(NinePatch::strip(&framed(&[3, 4])), Ok(expected));
    assert!(NinePatch::strip(&framed(&[3, 5])).is_err());
    assert!(NinePatch::strip(&Picture::filled(8, 8, [7; 4])).is_err());
}

/// Exports one sprite: 4×2 px kept of 9×8, with 1 px trimmed from its left and 5 from its bottom.
fn export(format: Format, name: &str, nine_slice: Option<[u32; 4]>) -> Result<String, Error> {
    let sprite = Sprite { kept: Some(Rect { x: 1, y: 1, width: 4, height: 2 }), ..sized(9, 8, 0) };
    let layout = &lay_out(&[sprite], &format.options(Options::default())?).unwrap();
    let (images, frames) = (&["ui.png".into()], &[Frame { name: name.into(), nine_slice }]);
    let atlas = Atlas { name: "ui", layout, images, frames, scale: 1.0, premultiplied: false };
    let file = format.write(&atlas)?.remove(0);
    let sheet = sheet::recognise(&file.name, &file.bytes).unwrap();
    assert_eq!(sheet.pages[0].image.as_deref(), Some("ui.png"));
    Ok(String::from_utf8(file.bytes).unwrap())
}

#[test]
fn each_format_measures_offsets_and_borders_its_own_way() {
    let text = |format| export(format, "a", Some([1, 2, 3, 4])).unwrap();
    assert!(text(Format::Json).contains(r#""spriteSourceSize":{"x":1,"y":1,"w":4,"h":2}"#));
    assert!(text(Format::Json).contains(r#""scale9Borders":{"x":1,"y":2,"w":5,"h":2}"#));
    assert!(text(Format::Plist).contains("<string>{-1.5,2}</string>"));
    assert!(text(Format::Libgdx).contains("split: 1, 3, 2, 4\n  orig: 9, 8\n  offset: 1, 5\n"));
    assert_eq!(export(Format::Json, "a", Some([5; 4])), Err(Error::BordersOverlap("a".into())));
}

#[test]
fn names_are_escaped_or_refused() {
    assert!(export(Format::Json, "\"a\"\n", None).unwrap().contains(r#""\"a\"\n""#));
    assert!(export(Format::Plist, "<a&b>", None).unwrap().contains("&lt;a&amp;b&gt;"));
    for (format, name) in
        [(Format::Plist, "a\u{1}"), (Format::Libgdx, "a:b"), (Format::Libgdx, "a\nb")]
    {
        assert_eq!(export(format, name, None), Err(Error::BadName(name.into(), format)));
    }
    let rotating = Options { rotate: true, ..Options::default() };
    assert_eq!(Format::Libgdx.options(rotating), Err(Error::Rotation));
}
