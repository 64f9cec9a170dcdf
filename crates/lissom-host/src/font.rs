//! Draws glyphs from TrueType and OpenType files.

use std::sync::Arc;

use lissom::art::{FontMetrics, GlyphSource};
use lissom::{FontId, Pixels, Rgba, Scene, Vec2};
use skrifa::instance::{LocationRef, Size};
use skrifa::outline::OutlinePen;
use skrifa::{FontRef, MetadataProvider};
use zeno::{Command, Join, Mask, PathBuilder, Stroke};

use crate::Error;

/// No glyph is drawn with a longer side. Only a damaged file, or an absurd size, asks for one.
const LARGEST_GLYPH_PX: f32 = 4096.0;

/// How a font's letters look.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct FontStyle {
    /// The height of an em, in logical units.
    pub size: f32,
    /// The letters' colour, which a sprite's tint multiplies.
    pub colour: Rgba,
    /// How far an outline reaches out from the letters, and its colour.
    pub outline: Option<(f32, Rgba)>,
    /// See [`FontMetrics::resolution`].
    pub resolution: f32,
}

impl Default for FontStyle {
    fn default() -> Self {
        Self { size: 16.0, colour: lissom::WHITE, outline: None, resolution: 1.0 }
    }
}

/// A font file. Clones share its bytes.
#[derive(Clone)]
pub struct Typeface {
    bytes: Arc<[u8]>,
    index: u32,
}

impl Typeface {
    /// Reads a `.ttf` or `.otf` file, or the first font of a `.ttc`.
    pub fn open(path: impl AsRef<std::path::Path>) -> Result<Self, Error> {
        let named =
            |reason: String| Error::File { path: path.as_ref().display().to_string(), reason };
        let bytes = std::fs::read(&path).map_err(|error| named(error.to_string()))?;
        Self::from_bytes(bytes, 0).map_err(|error| named(error.to_string()))
    }

    /// From a file's bytes. `index` picks a font of a collection, and is otherwise zero.
    pub fn from_bytes(bytes: impl Into<Arc<[u8]>>, index: u32) -> Result<Self, Error> {
        let typeface = Self { bytes: bytes.into(), index };
        let unreadable = "It is not a TrueType or OpenType font. Unpack WOFF files first.";
        typeface.font().ok_or(lissom::Error::Invalid(unreadable))?;
        Ok(typeface)
    }

    /// Adds it to a scene in one style. Give it a [fallback](lissom::Art::set_fallback_font) for
    /// the letters that it lacks.
    pub fn add_to(&self, scene: &mut Scene, style: FontStyle) -> Result<FontId, Error> {
        let metrics =
            self.font().map(|font| font.metrics(Size::new(style.size), LocationRef::default()));
        let metrics = metrics.unwrap_or_default();
        let line_height = metrics.ascent - metrics.descent + metrics.leading;
        let baseline = metrics.ascent + metrics.leading / 2.0;
        let metrics = FontMetrics { line_height, baseline, resolution: style.resolution };
        Ok(scene.add_drawn_font(Styled { typeface: self.clone(), style }, metrics)?)
    }

    fn font(&self) -> Option<FontRef<'_>> {
        FontRef::from_index(&self.bytes, self.index).ok()
    }
}

struct Styled {
    typeface: Typeface,
    style: FontStyle,
}

impl GlyphSource for Styled {
    fn advance(&mut self, letter: char) -> Option<f32> {
        let font = self.typeface.font()?;
        let metrics = font.glyph_metrics(Size::new(self.style.size), LocationRef::default());
        metrics.advance_width(font.charmap().map(letter)?)
    }

    fn draw(&mut self, letter: char, outline: bool, pixel_ratio: f32) -> Option<(Pixels, Vec2)> {
        let (reach, colour) = if outline { self.style.outline? } else { (0.0, self.style.colour) };
        let (font, mut path) = (self.typeface.font()?, Path::default());
        let glyph = font.outline_glyphs().get(font.charmap().map(letter)?)?;
        glyph.draw(Size::new(self.style.size * pixel_ratio), &mut path).ok()?;
        let style: zeno::Style = match outline {
            true => (*Stroke::new(2.0 * reach * pixel_ratio).join(Join::Round)).into(),
            false => zeno::Fill::NonZero.into(),
        };
        let bounds = zeno::bounds(&path.0, style, None);
        if !(bounds.width() <= LARGEST_GLYPH_PX && bounds.height() <= LARGEST_GLYPH_PX) {
            return None;
        }
        let (coverage, place) = Mask::new(&path.0).style(style).render();

        // A clear border lets the edges fade out when the glyph is scaled.
        let (width, height) = (place.width as usize, place.height as usize);
        let mut pixels = vec![[0; 4]; (width + 2) * (height + 2)];
        for (at, &covered) in coverage.iter().enumerate() {
            let alpha = (u32::from(covered) * u32::from(colour[3]) / 255) as u8;
            pixels[(at / width + 1) * (width + 2) + at % width + 1] =
                [colour[0], colour[1], colour[2], alpha];
        }
        let pixels =
            Pixels::from_rgba([place.width + 2, place.height + 2], pixels.into_flattened());
        let corner = Vec2::new(place.left as f32, place.top as f32) - 1.0;
        pixels.ok().filter(|_| !coverage.is_empty()).map(|pixels| (pixels, corner))
    }
}

/// A glyph's outline, turned so that y points down.
#[derive(Default)]
struct Path(Vec<Command>);

impl OutlinePen for Path {
    fn move_to(&mut self, x: f32, y: f32) {
        self.0.move_to((x, -y));
    }

    fn line_to(&mut self, x: f32, y: f32) {
        self.0.line_to((x, -y));
    }

    fn quad_to(&mut self, cx: f32, cy: f32, x: f32, y: f32) {
        self.0.quad_to((cx, -cy), (x, -y));
    }

    fn curve_to(&mut self, cx0: f32, cy0: f32, cx1: f32, cy1: f32, x: f32, y: f32) {
        self.0.curve_to((cx0, -cy0), (cx1, -cy1), (x, -y));
    }

    fn close(&mut self) {
        self.0.close();
    }
}

#[test]
fn a_glyph_stands_on_the_baseline_inside_its_outline_and_a_bad_file_is_named() {
    let error = Typeface::open("Cargo.toml").err().unwrap().to_string();
    assert!(error.contains("Cargo.toml") && error.contains("not a TrueType"), "{error}");
    let Ok(typeface) = Typeface::open("/usr/share/fonts/truetype/dejavu/DejaVuSans.ttf") else {
        return eprintln!("skipped: DejaVu Sans is not installed");
    };
    let style =
        FontStyle { size: 50.0, outline: Some((2.0, [0, 0, 0, 255])), ..FontStyle::default() };
    let mut font = Styled { typeface, style };
    assert_eq!((font.advance('H').map(f32::round), font.advance('水')), (Some(38.0), None));
    assert!(font.draw(' ', false, 2.0).is_none());
    assert!(font.draw('H', false, 113.0).is_none(), "it is over 4,096 px tall");
    let [fill, outline] = [false, true].map(|outline| {
        let (pixels, corner) = font.draw('H', outline, 2.0).unwrap();
        [corner.y, corner.y + pixels.size()[1] as f32]
    });
    // Its capitals are 0.729 em tall, and each picture has a clear border.
    assert_eq!((fill, outline), ([-74.0, 1.0], [-78.0, 5.0]));
}
