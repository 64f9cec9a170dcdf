//! Drawn fonts, outlines, fallbacks and line breaks.

use lissom::art::{Align, FontMetrics, GlyphSource};
use lissom::{Content, FontId, Order, Pixels, Scene, Sprite, Vec2};

use crate::{drawn, stage, text, white};

/// Every letter is a block ten units square, and has an outline if it is a capital.
struct Blocks;

impl GlyphSource for Blocks {
    fn advance(&mut self, _: char) -> Option<f32> {
        Some(10.0)
    }

    fn draw(&mut self, letter: char, outline: bool, ratio: f32) -> Option<(Pixels, Vec2)> {
        let reach = if outline { 1.0 } else { 0.0 };
        let side = ((10.0 + 2.0 * reach) * ratio) as u32;
        let is_inked = !letter.is_whitespace() && (!outline || letter.is_uppercase());
        is_inked.then(|| (white([side; 2]), Vec2::new(-reach, -10.0 - reach) * ratio))
    }
}

fn blocks(scene: &mut Scene) -> FontId {
    let metrics = FontMetrics { line_height: 10.0, baseline: 10.0, resolution: 1.0 };
    scene.add_drawn_font(Blocks, metrics).unwrap()
}

/// A text's lines as they are drawn, when they may have this many letters.
fn lines(text: &str, columns: usize) -> Vec<String> {
    let (mut scene, layer) = stage(Order::Depth);
    let (font, width) = (blocks(&mut scene), 10.0 * columns as f32);
    scene
        .add(layer, Content::Paragraph { font, text, align: Align::Left, width }, Sprite::default())
        .unwrap();
    let inked = text.chars().filter(|&letter| !letter.is_whitespace() && letter != '\u{200B}');
    let mut lines = Vec::<Vec<char>>::new();
    for (at, letter) in drawn(&mut scene).into_iter().zip(inked) {
        lines.resize(at.y as usize / 10 + 1, Vec::new());
        let line = lines.last_mut().unwrap();
        line.resize(at.x as usize / 10, ' ');
        line.push(letter);
    }
    lines.into_iter().map(String::from_iter).collect()
}

#[test]
fn lines_break_where_latin_and_cjk_text_allow() {
    for (text, columns, expected) in [
        ("one two   three", 7, "one two|three"),
        ("well-known -15 a\u{A0}b", 6, "well-|known|-15|a b"),
        ("an overlongword", 5, "an|overl|ongwo|rd"),
        ("a\r\n\r\n  b", 5, "a||  b"),
        ("ab\u{200B}cd", 3, "ab|cd"),
        ("春眠不觉晓，处处闻啼鸟。", 5, "春眠不觉|晓，处处闻|啼鸟。"),
        ("他说道：「你好」", 5, "他说道：|「你好」"),
        ("获得gold宝箱", 5, "获得|gold宝|箱"),
        ("ちょっとまって", 3, "ちょっ|とまっ|て"),
        ("abc", 0, "a|b|c"),
    ] {
        assert_eq!(lines(text, columns).join("|"), expected);
    }
}

#[test]
fn wrapping_matches_the_obvious_way_on_random_words() {
    for seed in 0..40 {
        let mut rng = fastrand::Rng::with_seed(seed);
        let columns = rng.usize(6..30);
        let words: Vec<_> = (0..30).map(|_| "x".repeat(rng.usize(1..7))).collect();
        let mut expected = Vec::<String>::new();
        for word in &words {
            match expected.last_mut().filter(|line| line.len() + 1 + word.len() <= columns) {
                Some(line) => *line += &format!(" {word}"),
                None => expected.push(word.clone()),
            }
        }
        assert_eq!(lines(&words.join(" "), columns), expected, "seed {seed}");
    }
}

#[test]
fn outlines_lie_under_every_letter_and_a_fallback_sits_on_the_baseline() {
    let (mut scene, layer) = stage(Order::Depth);
    let (bitmap, font) = (text::font(&mut scene), blocks(&mut scene));
    scene.art_mut().set_fallback_font(bitmap, Some(font)).unwrap();
    let content = Content::Text { font: bitmap, text: "ACD", align: Align::Left };
    scene.add(layer, content, Sprite::default()).unwrap();
    let expected = [[9.0, -2.0], [19.0, -2.0], [0.0, 1.0], [10.0, -1.0], [20.0, -1.0]];
    assert_eq!(drawn(&mut scene), expected.map(Vec2::from));
    assert_eq!(scene.last_frame().stats.draw_calls, 1);
    assert!(scene.art_mut().set_fallback_font(font, Some(bitmap)).is_err());
}

#[test]
fn glyphs_are_drawn_again_for_a_new_pixel_ratio_and_unused_ones_do_not_pile_up() {
    let (mut scene, layer) = stage(Order::Depth);
    let (font, align) = (blocks(&mut scene), Align::Left);
    let label =
        scene.add(layer, Content::Text { font, text: "ab", align }, Sprite::default()).unwrap();
    assert_eq!(scene.draw().stats.decoded_bytes, 2 * 10 * 10 * 4);
    scene.camera_mut().resize([800.0, 600.0], 2.0).unwrap();
    assert_eq!(drawn(&mut scene), [Vec2::ZERO, Vec2::new(10.0, 0.0)]);
    assert_eq!(scene.last_frame().stats.decoded_bytes, 2 * 20 * 20 * 4);

    for start in (0x4E00..0x6000).step_by(64) {
        let text: String = (start..start + 64).filter_map(char::from_u32).collect();
        scene.set_content(label, Content::Text { font, text: &text, align }).unwrap();
        let stats = scene.draw().stats;
        assert!(stats.quads == 64 && stats.decoded_bytes < 2400 * 20 * 20 * 4, "{stats:?}");
    }
}
