use skrifa::instance::{LocationRef, Size};

use super::*;

fn table(words: &[u16]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_be_bytes()).collect()
}

/// A font of the capitals. Glyph `n` is a triangle `100 + n` wide, and V kerns with A and with B.
fn capitals() -> Vec<u8> {
    const GLYPHS: u16 = 27;
    let triangle = |n: u16| [1, 0, 0, 100 + n, 50, 2, 1, 0x0001, 0x0101, 0, 100 + n, 0, 0, 0, 50];
    let glyphs: Vec<_> = (0..GLYPHS).map(triangle).collect();
    let starts: Vec<_> = (0..=GLYPHS).map(|n| n * glyphs[0].len() as u16).collect();
    let widths: Vec<_> = (0..GLYPHS).flat_map(|n| [100 + n, 0]).collect();
    let head = [&[1, 0, 1, 0, 0, 0, 0x5f0f, 0x3cf5, 0, 1000][..], &[0; 17]].concat();
    let cmap = [0, 1, 3, 1, 0, 12, 4, 32, 0, 4, 4, 1, 0, 90, !0, 0, 65, !0, !63, 1, 0, 0];
    let kern = [0, 1, 0, 26, 1, 2, 12, 1, 0, 1, 22, !9, 2, 22, !4];
    let mut builder = FontBuilder::new();
    for (tag, words) in [
        (b"head", &head[..]),
        (b"hhea", &[&[1, 0][..], &[0; 15], &[GLYPHS]].concat()),
        (b"maxp", &[&[1, 0, GLYPHS, 3, 1][..], &[0; 11]].concat()),
        (b"hmtx", &widths),
        (b"loca", &starts),
        (b"glyf", glyphs.as_flattened()),
        (b"cmap", &cmap),
        (b"kern", &kern),
    ] {
        builder.add_raw(Tag::new(tag), table(words));
    }
    builder.build()
}

#[test]
fn a_subset_keeps_wanted_glyphs_and_their_kerning_and_tells_what_is_missing() {
    let Subset { bytes, missing } = subset(&capitals(), &"VB\né".chars().collect()).unwrap();
    assert_eq!(missing, ['é']);
    let font = FontRef::new(&bytes).unwrap();
    let metrics = font.glyph_metrics(Size::unscaled(), LocationRef::default());
    let width = |character: char| Some(metrics.bounds(font.charmap().map(character)?)?.x_max);
    assert_eq!(['A', 'B', 'V'].map(width), [None, Some(102.0), Some(122.0)]);
    assert_eq!(
        font.table_data(KERN).unwrap().as_bytes(),
        table(&[0, 1, 0, 20, 1, 1, 6, 0, 0, 1, 2, !4])
    );
}

#[test]
fn damaged_fonts_are_faults_not_panics() {
    let (font, wanted) = (capitals(), "AV".chars().collect());
    for at in 0..font.len() - 3 {
        assert!(subset(&font[..at], &wanted).is_err(), "cut at {at}");
        let mut changed = font.clone();
        changed[at] ^= 0xff;
        drop(subset(&changed, &wanted));
    }
    for other in [b"ttcf....", b"wOF2...."] {
        assert!(matches!(subset(other, &wanted), Err(Fault::Unsupported(_))));
    }
}

#[test]
fn ranges_are_read_as_people_type_them() {
    let read = |text| parse_ranges(text).map(String::from_iter);
    let spellings = [
        "U+0061-0063",
        "u+61-U+63",
        "0x61-0x63",
        "0061..0063",
        "U+0061 – U+0063",
        "a-c",
        " a, b ;c,",
        "a-bb-c",
        r"\u0061-\u0063",
    ];
    for text in spellings {
        assert_eq!(read(text).as_deref(), Ok("abc"), "{text}");
    }
    assert_eq!(read("0-2 € U+2C").as_deref(), Ok(",012€"));
    for (text, count) in [("U+30??", 256), ("4E00-9FFF", 20_992), ("U+D7FF-E000", 2), ("", 0)] {
        assert_eq!(parse_ranges(text).unwrap().len(), count);
    }
    for text in ["z-a", "32-126", "1024-1279", "U+110000", "U+00G1", "latin", "a-"] {
        assert_eq!(read(text), Err(BadRange(text.into())));
    }
}
