//! Files that address an image by pixel coordinates: sprite sheets, bitmap fonts and tilesets.
//!
//! Such an image can change its size or its name only together with the file that describes it.

mod bmfont;
mod cocos;
pub(crate) mod cocos_frames;
mod json;
pub(crate) mod json_frames;
mod libgdx;
mod scale;
#[cfg(test)]
mod tests;
mod text;
mod xml;

use std::fmt;

use serde::{Deserialize, Serialize};

pub use self::scale::{Scaled, scale_page};
use self::text::Text;
use crate::Fault;

/// The family of formats that a sheet belongs to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Kind {
    /// TexturePacker's JSON: hash, array, multi-atlas or one file of a multipack.
    TexturePacker,
    /// A Cocos property list, in formats 0 to 3.
    CocosPlist,
    /// The text format that Spine and libGDX share.
    SpineOrLibgdx,
    /// Starling's and Sparrow's XML.
    Starling,
    /// An AngelCode bitmap font: text, XML, binary or JSON.
    BmFont,
    /// The JSON of msdf-atlas-gen.
    MsdfFont,
    /// A DragonBones texture atlas.
    DragonBones,
    /// A Tiled tileset or map.
    Tiled,
}

impl fmt::Display for Kind {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(match self {
            Self::TexturePacker => "TexturePacker sheet",
            Self::CocosPlist => "Cocos plist sheet",
            Self::SpineOrLibgdx => "Spine or libGDX atlas",
            Self::Starling => "Starling atlas",
            Self::BmFont => "BMFont font",
            Self::MsdfFont => "msdf-atlas-gen font",
            Self::DragonBones => "DragonBones atlas",
            Self::Tiled => "Tiled tileset or map",
        })
    }
}

/// What a sheet says of its images.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Sheet {
    /// Its format.
    pub kind: Kind,
    /// Whether [`scale_page`] takes it. True of TexturePacker and plist sheets
    /// unless they hold polygons, slices or a normal map.
    pub scalable: bool,
    /// Its images, in the file's order. There is at least one, and a name may come twice.
    pub pages: Vec<Page>,
}

/// One image of a sheet.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Page {
    /// The image's name as written. Without one, engines look for the sheet's own stem.
    pub image: Option<String>,
    /// Whether the sheet says that colour is multiplied by alpha.
    pub premultiplied: bool,
    /// Whether the pixels must stay exact: a distance field, a normal map, glyphs packed into
    /// channels, or tiles with a colour key.
    pub data: bool,
}

impl Page {
    fn named(image: Option<&str>) -> Self {
        let image = image.filter(|name| !name.is_empty()).map(str::to_owned);
        Self { image, ..Self::default() }
    }
}

/// A sheet, and where in its file each page is named.
struct Found<Place> {
    sheet: Sheet,
    places: Vec<Place>,
}

impl<Place> Found<Place> {
    fn new(kind: Kind, pages: impl IntoIterator<Item = (Page, Place)>) -> Option<Self> {
        let (pages, places): (Vec<_>, _) = pages.into_iter().unzip();
        let sheet = Sheet { kind, scalable: false, pages };
        (!sheet.pages.is_empty()).then_some(Self { sheet, places })
    }
}

/// A parsed sheet, in the form in which it is edited.
enum Document<'a> {
    Json(json::Document),
    Plist(cocos::Document),
    Text(Text<'a>, Found<text::Place>),
    BinaryFont(bmfont::Binary<'a>),
}

impl<'a> Document<'a> {
    fn read(bytes: &'a [u8]) -> Option<Self> {
        if let Some(font) = bmfont::Binary::read(bytes) {
            return Some(Self::BinaryFont(font));
        }
        if bytes.starts_with(cocos::BINARY_MAGIC) {
            return cocos::Document::read(bytes).map(Self::Plist);
        }
        let text = Text::decode(bytes);
        let body = text.as_str().trim_start();
        let found = match body.chars().next()? {
            '{' => return json::Document::read(body).map(Self::Json),
            '<' if body.contains("<plist") => {
                return cocos::Document::read(body.as_bytes()).map(Self::Plist);
            }
            '<' => xml::find(text.as_str()),
            _ => bmfont::find_in_text(text.as_str()).or_else(|| libgdx::find(text.as_str())),
        }?;
        Some(Self::Text(text, found))
    }

    /// Reads a file that is known to be a sheet with such a page.
    fn with_page(bytes: &'a [u8], page: usize) -> Result<Self, Fault> {
        Self::read(bytes)
            .filter(|document| page < document.sheet().pages.len())
            .ok_or_else(|| Fault::damaged(format_args!("it is not a sheet with a page {page}")))
    }

    fn sheet(&self) -> &Sheet {
        match self {
            Self::Json(document) => &document.found.sheet,
            Self::Plist(document) => &document.sheet,
            Self::Text(_, found) => &found.sheet,
            Self::BinaryFont(font) => &font.sheet,
        }
    }
}

/// Whether a file of this name can be a sheet, and so is worth reading.
pub fn may_be_sheet(file_name: &str) -> bool {
    const ENDINGS: [&str; 14] = [
        "atlas", "bytes", "fnt", "font", "json", "pack", "plist", "tmj", "tmx", "tpsheet", "tsj",
        "tsx", "txt", "xml",
    ];
    let ending = file_name.rsplit_once('.').map_or("", |(_, ending)| ending);
    ENDINGS.iter().any(|known| known.eq_ignore_ascii_case(ending))
}

/// Reads a file as a sheet. `None` if it is something else, is damaged or refers to no image.
pub fn recognise(file_name: &str, bytes: &[u8]) -> Option<Sheet> {
    may_be_sheet(file_name).then(|| Some(Document::read(bytes)?.sheet().clone()))?
}

/// The sheet's bytes with `pages[page]` named `image`.
///
/// A sheet whose format has no place for a name comes back with the same content.
///
/// # Errors
///
/// If the bytes are not a sheet with that page, or its format cannot hold the name.
pub fn rename_page(bytes: &[u8], page: usize, image: &str) -> Result<Vec<u8>, Fault> {
    match Document::with_page(bytes, page)? {
        Document::Json(document) => Ok(document.renamed(page, image)),
        Document::Plist(document) => document.renamed(image),
        Document::Text(text, found) => text.replaced(&found.places[page], image),
        Document::BinaryFont(font) => Ok(font.renamed(page, image)),
    }
}

/// A coordinate as engines take it: rounded down. Tools that round an offset leave it half a pixel
/// below zero. `None` if it is out of any page's range.
fn whole_pixels(coordinate: f64) -> Option<usize> {
    (-0.5..65536.0).contains(&coordinate).then_some(coordinate as usize)
}
