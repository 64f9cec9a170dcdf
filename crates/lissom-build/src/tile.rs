//! Cuts a tile out of its sheet, so that it is scaled and packed without its neighbours.

use std::fmt;

use serde::Serialize;

use crate::grid::{Picture, Rect};

/// How far past its diamond a tile may show, in pixels, and still be cut to it. Tiles are often
/// drawn a little large, to hide the seams that rectangles leave.
const OVERHANG_PX: f32 = 1.0;
/// How far a diamond's edge is continued past its box, for filtering and scaling to read.
const SKIRT_PX: usize = 8;

/// What makes a tile's picture. Written out, it is the picture's name in the manifest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub(crate) struct Cut<'a> {
    /// The sheet's logical path.
    pub image: &'a str,
    pub rect: Rect,
    /// The colour that is transparent.
    pub key: Option<[u8; 3]>,
    /// On a grid of diamonds, the box of the tile's cell, from the tile's top left.
    pub cell: Option<Rect>,
}

impl fmt::Display for Cut<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Rect { x, y, width, height } = self.rect;
        write!(out, "{}#{x},{y},{width},{height}", self.image)?;
        if let Some(Rect { x, y, width, height }) = self.cell {
            write!(out, ";{x},{y},{width},{height}")?;
        }
        self.key.map_or(Ok(()), |[red, green, blue]| write!(out, ";{red},{green},{blue}"))
    }
}

impl<'a> Cut<'a> {
    /// Reads a name that a cut was written as.
    pub fn named(name: &'a str) -> Option<Self> {
        let (image, parts) = name.rsplit_once('#')?;
        let (mut rects, mut key) = (Vec::new(), None);
        for part in parts.split(';') {
            let numbers: Option<Vec<usize>> = part.split(',').map(|it| it.parse().ok()).collect();
            match numbers?[..] {
                [x, y, width, height] => rects.push(Rect { x, y, width, height }),
                [red, green, blue] => key = Some([red as u8, green as u8, blue as u8]),
                _ => return None,
            }
        }
        Some(Self { image, rect: *rects.first()?, key, cell: rects.get(1).copied() })
    }

    /// The tile's picture, and whether it must be drawn as its cell's [diamond].
    pub fn apply(&self, sheet: &Picture) -> Option<(Picture, bool)> {
        let Rect { x: left, y: top, width, height } =
            sheet.rect().overlap(self.rect).filter(|inside| *inside == self.rect)?;
        let tile = Picture::from_fn(width, height, |x, y| match sheet[(left + x, top + y)] {
            [red, green, blue, _] if self.key == Some([red, green, blue]) => [0; 4],
            pixel => pixel,
        });
        let continued = self.cell.and_then(|cell| continue_diamond(&tile, cell));
        Some(continued.map_or((tile, false), |tile| (tile, true)))
    }
}

/// The corners of the diamond in a box, clockwise from the top.
pub(crate) fn diamond(cell: Rect) -> Vec<[f32; 2]> {
    let corner = |[across, down]: [f32; 2]| {
        [cell.x as f32 + across * cell.width as f32, cell.y as f32 + down * cell.height as f32]
    };
    [[0.5, 0.0], [1.0, 0.5], [0.5, 1.0], [0.0, 0.5]].map(corner).into()
}

/// Continues a tile past the edge of its diamond, unless it overhangs it or stays clear of it.
///
/// The quad then makes the edge, which its neighbour shares. Left to the picture's soft edge, the
/// two would each cover half of a pixel, and let a quarter of the background through.
fn continue_diamond(tile: &Picture, cell: Rect) -> Option<Picture> {
    let half = [cell.width as f32 / 2.0, cell.height as f32 / 2.0];
    let middle = [cell.x as f32 + half[0], cell.y as f32 + half[1]];
    let length = half[0].hypot(half[1]);
    let normal = [half[1] / length, half[0] / length];
    let (radius, pixel_radius) = (half[0] * normal[0], (normal[0] + normal[1]) / 2.0);
    let away = |x: usize, y: usize| [x as f32 + 0.5 - middle[0], y as f32 + 0.5 - middle[1]];
    // How far the middle of a pixel is outside the edge.
    let outside = |x: usize, y: usize| {
        let [across, down] = away(x, y);
        across.abs() * normal[0] + down.abs() * normal[1] - radius
    };
    let shown = tile.rect().points().filter(|&point| tile[point][3] > 0);
    let farthest = shown.map(|(x, y)| outside(x, y)).reduce(f32::max)?;
    if !(-pixel_radius..=OVERHANG_PX + pixel_radius).contains(&farthest) || radius < 3.0 {
        return None;
    }

    let in_skirt = |at: usize, lines: std::ops::Range<usize>| {
        (lines.start.saturating_sub(SKIRT_PX)..lines.end + SKIRT_PX).contains(&at)
    };
    Some(Picture::from_fn(tile.width, tile.height, |x, y| {
        let (own, depth) = (tile[(x, y)], outside(x, y));
        if depth <= -pixel_radius || !in_skirt(x, cell.columns()) || !in_skirt(y, cell.rows()) {
            return own;
        }
        // The nearest pixel that is wholly inside, going in squarely but not past the middle.
        let inner = (1..).map(|step| {
            let inwards = depth.max(0.0) + step as f32 / 2.0;
            let [x, y] = [0, 1].map(|axis| {
                let from = away(x, y)[axis];
                (middle[axis] + (from.abs() - inwards * normal[axis]).max(0.0).copysign(from))
                    as usize
            });
            (x, y)
        });
        let inner = tile[inner
            .take(4 * (cell.width + cell.height))
            .find(|&(x, y)| outside(x, y) <= -pixel_radius)
            .unwrap_or((x, y))];
        match own {
            [red, green, blue, alpha] if alpha > inner[3] / 2 => {
                [red, green, blue, alpha.max(inner[3])]
            }
            _ => inner,
        }
    }))
}
