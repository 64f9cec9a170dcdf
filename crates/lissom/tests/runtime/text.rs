//! BMFont files and the layout of text.

use lissom::art::{Align, bmfont};
use lissom::{Content, Error, FontId, Order, Scene, Sprite, Vec2};

use crate::{drawn, packed, shows_placeholder, stage};

const TEXT_FORM: &str = "info face=\"Odd = name\" size=10 charset= unicode=1\r
common lineHeight=12 base=9\r
page id=0 file=\"my font.png\"\r
char id=66 x=10 y=0 width=6 height=9 xoffset=-1.5 yoffset=2 xadvance=6 page=0\r
char id=65 x=0  y=0 width=8 height=9 xoffset=0 yoffset=1 xadvance=10 page=0\r
kerning first=65 second=66 amount=-2\r
";

const XML_FORM: &str = "\u{feff}<?xml version='1.0'?><font><common lineHeight='12'/>
<pages><page id='0' file='my font.png'/></pages><chars>
<char id='65' x='0' y='0' width='8' height='9'
      xoffset='0' yoffset='1' xadvance='10' page='0'/>
<char id='66' x='10' y='0' width='6' height='9' xoffset='-1.5' yoffset='2' xadvance='6' page='0'/>
</chars><kernings><kerning first='65' second='66' amount='-2'/></kernings></font>";

pub fn font(scene: &mut Scene) -> FontId {
    let page = packed(scene, [32, 16]);
    scene.art_mut().add_font(TEXT_FORM, &[page]).unwrap()
}

#[test]
fn both_forms_lay_text_out_with_offsets_kerning_and_alignment() {
    for source in [TEXT_FORM, XML_FORM] {
        assert_eq!(bmfont::page_files(source), Ok(vec!["my font.png"]));
        let (mut scene, layer) = stage(Order::Depth);
        let page = packed(&mut scene, [32, 16]);
        let font = scene.art_mut().add_font(source, &[page]).unwrap();
        let label = scene.add(
            layer,
            Content::Text { font, text: "AB\nA", align: Align::Right },
            Sprite::default(),
        );
        assert_eq!(drawn(&mut scene), [[0.0, 1.0], [6.5, 2.0], [4.0, 13.0]].map(Vec2::from));
        assert_eq!(scene.content_size(label.unwrap()), Ok(Vec2::new(14.0, 24.0)));
    }
}

#[test]
fn a_letter_that_the_font_lacks_shows_as_a_placeholder() {
    let (mut scene, layer) = stage(Order::Depth);
    let font = font(&mut scene);
    scene
        .add(layer, Content::Text { font, text: " 水", align: Align::Left }, Sprite::default())
        .unwrap();
    assert!(shows_placeholder(&mut scene));
}

#[test]
fn a_font_cut_short_anywhere_is_read_or_refused() {
    let (mut scene, _) = stage(Order::Depth);
    let page = packed(&mut scene, [32, 16]);
    for source in [TEXT_FORM, XML_FORM] {
        for (end, _) in source.char_indices() {
            let font = scene.art_mut().add_font(&source[..end], &[page]);
            assert!(matches!(font, Ok(_) | Err(Error::BadFont(_))), "{font:?}");
        }
    }
    assert_eq!(scene.art_mut().add_font(TEXT_FORM, &[]), Err(Error::BadFont("page")));
}

#[test]
fn fonts_from_real_exporters_load() {
    let Some(data) = std::env::var_os("LISSOM_TEST_DATA") else {
        return eprintln!("skipped: LISSOM_TEST_DATA is not set");
    };
    for (name, pages) in [("font.fnt", 1), ("font-text.fnt", 1), ("split_font.fnt", 2)] {
        let source =
            std::fs::read_to_string(std::path::Path::new(&data).join("atlases/bmfont").join(name))
                .unwrap();
        assert_eq!(bmfont::page_files(&source).unwrap().len(), pages);
        let (mut scene, layer) = stage(Order::Depth);
        let page = packed(&mut scene, [64, 64]);
        let font = scene.art_mut().add_font(&source, &vec![page; pages]).unwrap();
        scene
            .add(
                layer,
                Content::Text { font, text: "AB CD", align: Align::Left },
                Sprite::default(),
            )
            .unwrap();
        let list = scene.draw();
        assert_eq!((list.stats.quads, list.batches[0].textures().len()), (4, 1), "{name}");
    }
}
