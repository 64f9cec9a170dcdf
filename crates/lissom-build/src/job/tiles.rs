//! Cuts all the tiles out of one sheet.

use serde::{Deserialize, Serialize};

use super::{Exactness, ImageInput};
use crate::Fault;
use crate::image::quick_png;
use crate::tile::Cut;
use crate::workshop::{Effort, Failure, Job};

/// Its bytes are a PNG file for each cut, one after another.
#[derive(Serialize)]
pub(crate) struct CutTiles<'a> {
    pub sheet: ImageInput<'a>,
    pub cuts: Vec<Cut<'a>>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct TilesCut {
    /// For each cut: the length of its file, and whether it is a diamond.
    pub tiles: Vec<(usize, bool)>,
    /// Whether the sheet's pixels are protected. Any small tile has few colours.
    pub exact: bool,
}

impl Job for CutTiles<'_> {
    type Record = TilesCut;

    fn run(&self) -> Result<(TilesCut, Vec<u8>), Failure> {
        let sheet = self.sheet.load()?;
        let (mut tiles, mut files) = (Vec::new(), Vec::new());
        for cut in &self.cuts {
            let outside = || Fault::damaged("it is smaller than its tileset says");
            let (picture, is_diamond) = cut.apply(&sheet.picture).ok_or_else(outside)?;
            let file = quick_png(&picture);
            tiles.push((file.len(), is_diamond));
            files.extend(file);
        }
        let exact = matches!(sheet.exactness, Some(Exactness::FewColours | Exactness::Data(_)));
        Ok((TilesCut { tiles, exact }, files))
    }

    fn effort(&self) -> Effort {
        let effort = self.sheet.effort();
        Effort { micros: effort.micros / 10 + 200 * self.cuts.len() as u64, ..effort }
    }
}
