//! Files that address an image by pixel coordinates: sprite sheets, bitmap fonts and tilesets.
//!
//! Such an image can change its size or its name only together with the file that describes it.

mod bmfont;
mod cocos;
mod json;
mod libgdx;
mod scale;
#[cfg(test)]
mod tests;
mod xml;

use std::fmt;

use serde::{Deserialize, Serialize};

pub use self::scale::{Scaled, scale_page};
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

impl Sheet {
    fn new(kind: Kind, pages: impl IntoIterator<Item = Page>) -> Option<Self> {
        let pages: Vec<_> = pages.into_iter().collect();
        (!pages.is_empty()).then_some(Self { kind, scalable: false, pages })
    }
}

/// A parsed sheet, whole where it is of a kind that can be scaled.
enum Document {
    Json(json::Document),
    Plist(cocos::Document),
    Other(Sheet),
}

impl Document {
    fn read(bytes: &[u8]) -> Option<Self> {
        if let Some(font) = bmfont::find_in_binary(bytes) {
            return Some(Self::Other(font));
        }
        if bytes.starts_with(cocos::BINARY_MAGIC) {
            return cocos::Document::read(bytes).map(Self::Plist);
        }
        let text = crate::xml::decode(bytes);
        let text = text.trim_start();
        match text.chars().next()? {
            '{' => json::Document::read(text).map(Self::Json),
            '<' if text.contains("<plist") => {
                cocos::Document::read(text.as_bytes()).map(Self::Plist)
            }
            '<' => xml::find(text).map(Self::Other),
            _ => bmfont::find_in_text(text).or_else(|| libgdx::find(text)).map(Self::Other),
        }
    }

    /// Reads a file that is known to be a sheet with such a page.
    fn with_page(bytes: &[u8], page: usize) -> Result<Self, Fault> {
        Self::read(bytes)
            .filter(|document| page < document.sheet().pages.len())
            .ok_or_else(|| Fault::damaged(format_args!("it is not a sheet with a page {page}")))
    }

    fn sheet(&self) -> &Sheet {
        match self {
            Self::Json(document) => &document.sheet,
            Self::Plist(document) => &document.sheet,
            Self::Other(sheet) => sheet,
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
