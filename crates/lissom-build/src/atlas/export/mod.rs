//! Describes a layout in the formats that other engines load.

mod cocos;
mod libgdx;
mod texture_packer;

use std::{collections::BTreeSet, fmt};

use serde::{Deserialize, Serialize};

use super::{Layout, Options, Page};
use crate::cutout::Cutout;

/// A format for sheets.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Format {
    /// TexturePacker's JSON hash, for PixiJS and Phaser.
    Json,
    /// A Cocos property list in format 3. It has no place for nine-slice borders.
    Plist,
    /// libGDX's text atlas.
    Libgdx,
}

/// An atlas, with the names that a game will know it by.
#[derive(Clone, Copy, Debug)]
pub struct Atlas<'a> {
    /// The stem of the files to write.
    pub name: &'a str,
    /// A layout made with [`Format::options`].
    pub layout: &'a Layout,
    /// The image file of each page, relative to the sheet. See [`page_stem`].
    pub images: &'a [String],
    /// One for each sprite that was laid out, in the same order.
    pub frames: &'a [Frame],
    /// Pixels to a logical unit.
    pub scale: f64,
    /// Whether the pages hold colour multiplied by alpha.
    pub premultiplied: bool,
}

/// What a sheet says of a sprite besides its place.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Frame {
    /// What the game asks for.
    pub name: String,
    /// The logical borders that do not stretch: left, top, right, bottom.
    pub nine_slice: Option<[u32; 4]>,
}

/// A sheet to write beside the pages.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct File {
    /// Its name.
    pub name: String,
    /// Its content.
    pub bytes: Vec<u8>,
}

/// Why an atlas cannot be written in a format.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    /// libGDX turns sprites anticlockwise, and Lissom clockwise.
    #[error("libGDX atlases are written without rotation. Leave rotation off.")]
    Rotation,
    /// The format has no way to write a frame's or a page's name.
    #[error("{1} cannot hold the name {0:?}. Rename the file, or choose another format.")]
    BadName(String, Format),
    /// Two frames have one name.
    #[error("two sprites would both be named {0:?}. Rename one of them.")]
    SameName(String),
    /// The layout was not made with [`Format::options`].
    #[error("{0:?} is not in one piece, which no sheet can describe. Pack it without cutting.")]
    NotOnePiece(String),
    /// A frame's borders overlap.
    #[error("the nine-slice borders of {0:?} are larger than the sprite. Make them smaller.")]
    BordersOverlap(String),
}

impl fmt::Display for Format {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(match self {
            Self::Json => "TexturePacker JSON",
            Self::Plist => "a Cocos plist",
            Self::Libgdx => "a libGDX atlas",
        })
    }
}

impl Format {
    /// The options to lay out with for this format: every sprite in exactly one piece.
    ///
    /// # Errors
    ///
    /// If rotation is wanted for libGDX.
    pub fn options(self, wanted: Options) -> Result<Options, Error> {
        if self == Self::Libgdx && wanted.rotate {
            return Err(Error::Rotation);
        }
        Ok(Options { cut: false, keep_blank: true, ..wanted })
    }

    /// The sheets that describe an atlas.
    ///
    /// # Errors
    ///
    /// If the format cannot hold one of its names or frames.
    pub fn write(self, atlas: &Atlas) -> Result<Vec<File>, Error> {
        let frame_names = atlas.frames.iter().map(|frame| &frame.name);
        if let Some(name) = frame_names.chain(atlas.images).find(|name| !self.can_hold(name)) {
            return Err(Error::BadName(name.clone(), self));
        }
        let mut names = BTreeSet::new();
        for (frame, cutout) in atlas.layout.pages.iter().flat_map(|page| atlas.frames_of(page)) {
            let name = || frame.name.clone();
            let [piece] = cutout.pieces[..] else { return Err(Error::NotOnePiece(name())) };
            let [left, top, right, bottom] = atlas.border_pixels(frame).unwrap_or_default();
            if !names.insert(&frame.name) {
                return Err(Error::SameName(name()));
            } else if left + right > cutout.width || top + bottom > cutout.height {
                return Err(Error::BordersOverlap(name()));
            } else if piece.rotated && self == Self::Libgdx {
                return Err(Error::Rotation);
            }
        }
        Ok(match self {
            Self::Json => texture_packer::write(atlas),
            Self::Plist => cocos::write(atlas),
            Self::Libgdx => vec![libgdx::write(atlas)],
        })
    }

    fn can_hold(self, name: &str) -> bool {
        let is_one_line = !name.contains(char::is_control) && name.trim() == name;
        !name.is_empty()
            && match self {
                // Loaders keep frames in a plain object, in which Phaser names the whole page.
                Self::Json => !matches!(name, "__proto__" | "__BASE"),
                Self::Plist => is_one_line,
                Self::Libgdx => is_one_line && !name.contains(':'),
            }
    }
}

/// The stem of a page's image and sheet: `town`, `town-1`, `town-2`. The first is the one that a
/// game asks for, so it keeps its name when the atlas grows.
pub fn page_stem(name: &str, page: usize) -> String {
    if page == 0 { name.to_owned() } else { format!("{name}-{page}") }
}

impl<'a> Atlas<'a> {
    /// Each page with its image's name.
    fn pages(&self) -> impl Iterator<Item = (&'a Page, &'a str)> {
        self.layout.pages.iter().zip(self.images.iter().map(String::as_str))
    }

    fn frames_of(&self, page: &'a Page) -> impl Iterator<Item = (&'a Frame, &'a Cutout)> {
        page.sprites.iter().map(|placed| (&self.frames[placed.sprite], &placed.cutout))
    }

    /// Rounded down, so that borders which just meet do not overlap once scaled.
    fn border_pixels(&self, frame: &Frame) -> Option<[usize; 4]> {
        Some(frame.nine_slice?.map(|border| (f64::from(border) * self.scale) as usize))
    }
}
