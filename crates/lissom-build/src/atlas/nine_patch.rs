//! Android's `.9.png`: a picture inside a one-pixel frame whose black marks say what stretches.

use crate::{
    Fault,
    grid::{Picture, Rgba},
};

/// Whether a file's name says that it has a frame of guides.
pub fn is_nine_patch(file_name: &str) -> bool {
    file_name.to_ascii_lowercase().ends_with(".9.png")
}

/// A nine-patch without its guides.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct NinePatch {
    /// What the frame held.
    pub picture: Picture,
    /// The borders that do not stretch, in pixels: left, top, right, bottom.
    pub borders: [u32; 4],
}

impl NinePatch {
    /// Reads the guides along the top and left. Where there is no mark, all of that axis stretches.
    ///
    /// # Errors
    ///
    /// If there is no frame, or an axis stretches in several places, which nine slices cannot hold.
    pub fn strip(framed: &Picture) -> Result<Self, Fault> {
        if framed.width < 3 || framed.height < 3 {
            return Err(Fault::damaged("a nine-patch is at least 3 px a side"));
        }
        let (width, height) = (framed.width - 2, framed.height - 2);
        let [left, right] = borders((0..width).map(|x| framed[(x + 1, 0)]))?;
        let [top, bottom] = borders((0..height).map(|y| framed[(0, y + 1)]))?;
        let picture = Picture::from_fn(width, height, |x, y| framed[(x + 1, y + 1)]);
        Ok(Self { picture, borders: [left, top, right, bottom] })
    }
}

/// The lengths before and after a guide's mark.
fn borders(guide: impl Iterator<Item = Rgba>) -> Result<[u32; 2], Fault> {
    let is_mark = |pixel: Rgba| match pixel {
        [0, 0, 0, 255] => Ok(true),
        // Android takes white for clear, and red for layout bounds.
        [_, _, _, 0] | [255, 255, 255, 255] | [255, 0, 0, 255] => Ok(false),
        _ => Err(Fault::damaged("its nine-patch guides are neither black nor clear")),
    };
    let marks = guide.map(is_mark).collect::<Result<Vec<_>, _>>()?;
    if marks.chunk_by(|a, b| a == b).filter(|run| run[0]).count() > 1 {
        return Err(Fault::Unsupported("a nine-patch that stretches in several places".into()));
    }
    let before = marks.iter().position(|&mark| mark);
    let after = marks.iter().rev().position(|&mark| mark);
    Ok([before, after].map(|length| length.unwrap_or(0) as u32))
}
