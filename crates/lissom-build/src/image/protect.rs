//! Tells from its pixels whether an image must keep them exactly.

use std::fmt;

use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use crate::grid::Picture;
use crate::judge::MIN_SIDE;

/// Why an image is data, and not a picture.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum DataKind {
    Tiny,
    NinePatch,
    NormalMap,
    DistanceField,
    LookupTable,
    /// Heights, roughness and the like.
    MaterialMap,
    /// A distance field, packed channels or colour-keyed tiles, by the word of its sheet.
    SheetData,
}

impl fmt::Display for DataKind {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(match self {
            Self::Tiny => "an image with a side under 8 px",
            Self::NinePatch => "a nine-patch",
            Self::NormalMap => "a normal map",
            Self::DistanceField => "a distance field",
            Self::LookupTable => "a lookup table",
            Self::MaterialMap => "a map of material data",
            Self::SheetData => "data by the word of its sheet",
        })
    }
}

impl DataKind {
    pub fn by_content(picture: &Picture) -> Option<Self> {
        if picture.width.min(picture.height) < MIN_SIDE {
            Some(Self::Tiny)
        } else if is_lookup_table(picture) {
            Some(Self::LookupTable)
        } else {
            is_normal_map(picture).then_some(Self::NormalMap)
        }
    }
}

/// Whether there are 256 colours or fewer. All invisible pixels count as one.
pub(crate) fn has_few_colours(picture: &Picture) -> bool {
    let mut colours = FxHashSet::default();
    picture.cells.chunk_by(|a, b| a == b).all(|run| {
        colours.insert(if run[0][3] == 0 { [0; 4] } else { run[0] });
        colours.len() <= 256
    })
}

/// A few thousand pixels' indices, spread so as not to fall in columns.
fn spread(picture: &Picture) -> impl Iterator<Item = usize> {
    let count = picture.cells.len() as u64;
    (0..count.min(4096)).map(move |step| (step * 2_654_435_761 % count) as usize)
}

/// Normals are unit vectors that face the viewer, and lean no way on the whole.
fn is_normal_map(picture: &Picture) -> bool {
    let (mut visible, mut unit, mut lean) = (0.0, 0.0, [0.0f32; 2]);
    // Sprites' normal maps often stand on black.
    for pixel in spread(picture)
        .map(|index| picture.cells[index])
        .filter(|pixel| pixel[3] > 0 && pixel[..3] != [0; 3])
    {
        let [x, y, z, _] = pixel.map(|level| f32::from(level) / 127.5 - 1.0);
        visible += 1.0;
        unit += f32::from(z > -0.05 && (0.8..1.25).contains(&(x * x + y * y + z * z)));
        lean = [lean[0] + x, lean[1] + y];
    }
    unit > 0.9 * visible && lean[0].hypot(lean[1]) < 0.2 * visible
}

/// A colour cube laid out flat: graded or not, each channel rises with its own axis.
fn is_lookup_table(picture: &Picture) -> bool {
    let (width, height) = (picture.width, picture.height);
    let side = (picture.cells.len() as f64).cbrt().round() as usize;
    if side.pow(3) != picture.cells.len() || side < 8 {
        return false;
    }
    let tiled = |index: usize| {
        let (x, y) = (index % width, index / width);
        [x % side, y % side, y / side * (width / side) + x / side]
    };
    let hald = |index: usize| [index % side, index / side % side, index / side / side];
    let follows = |axes: &dyn Fn(usize) -> [usize; 3]| {
        let pairs = |channel: usize| {
            spread(picture).map(move |index| {
                (axes(index)[channel] as f64, f64::from(picture.cells[index][channel]))
            })
        };
        (0..3).all(|channel| correlation(pairs(channel)).abs() > 0.4)
    };
    (width.is_multiple_of(side) && height.is_multiple_of(side) && follows(&tiled)) || follows(&hald)
}

fn correlation(pairs: impl Iterator<Item = (f64, f64)>) -> f64 {
    let add = |[n, a, b, aa, bb, ab]: [f64; 6], (x, y)| {
        [n + 1.0, a + x, b + y, aa + x * x, bb + y * y, ab + x * y]
    };
    let [n, a, b, aa, bb, ab] = pairs.fold([0.0; 6], add);
    (n * ab - a * b) / ((n * aa - a * a) * (n * bb - b * b) + 1.0).sqrt()
}
