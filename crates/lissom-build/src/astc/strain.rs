//! What one block's errors will cost in score, estimated without looking at any other block.
//!
//! The estimate has SSIMULACRA2's own weights and its masking by the source's variance. It leaves
//! out the blurring of errors across blocks, and treats colour differences as small.

use rayon::prelude::*;

use super::codec::Texels;
use super::detail::Detail;
use super::draft::Draft;
use crate::cutout::Piece;
use crate::grid::{Grid, Picture, Rect};
use crate::judge::ssim::FLAT_VARIANCE;
use crate::judge::terms::Terms;
use crate::judge::{BACKDROPS, Blend, Tile};

/// The change in X, Y and B for one level of red, green and blue. It is nearly the same for all greys.
const XYB_PER_LEVEL: [[f32; 3]; 3] =
    [[0.00163, -0.00163, 0.0], [0.00088, 0.00219, 0.00026], [-0.00007, -0.00151, 0.00158]];

// These four were fitted to the judge's findings on game art. On large images the estimate is then
// within about a tenth of the truth, on small ones within about a third.
/// The factors for the mean and the 4-norm of structural error, and for added or lost detail.
const MEAN_FACTOR: f32 = 0.5;
const PEAK_FACTOR: f32 = 1.1;
const DETAIL_FACTOR: f32 = 3.0;
/// How damage grows with the share of a tile that is not flat.
const COVERAGE_POWER: f32 = 0.2;

/// A block that is not flat, and the piece of a tile that it touches.
#[derive(Clone, Copy)]
pub(super) struct Site {
    /// The block's number in its draft.
    pub index: usize,
    piece: u32,
    /// The pixels that the two share.
    area: u32,
}

/// Estimates damage within one of the judge's tiles.
pub(super) struct Gauge<'a> {
    /// Whether the score heeds the hue of single pixels, as it does in small tiles.
    pub heeds_fine_colour: bool,
    source: &'a Picture,
    /// Where the scored part of the tile lies in `source`.
    pieces: Vec<Piece>,
    /// The part of the sprite that is scored.
    crop: Rect,
    blend: Blend,
    /// The planes that count, over each backdrop.
    masks: Vec<Vec<Mask>>,
}

struct Mask {
    scale: usize,
    channel: usize,
    terms: Terms,
    /// What a squared error at each sample adds to the structural error.
    exposure: Grid<f32>,
}

impl<'a> Gauge<'a> {
    pub fn new(source: &'a Picture, tile: &Tile, blend: Blend) -> Self {
        let view = &tile.views[0];
        let backdrops = if std::ptr::eq(view.pyramid(0), view.pyramid(1)) { 1 } else { 2 };
        let masks = |backdrop| {
            let masks = view.pyramid(backdrop).0.iter().map(|plane| {
                let mut exposure = plane.variance();
                exposure.cells.iter_mut().for_each(|v| *v = 1.0 / (2.0 * *v + FLAT_VARIANCE));
                Mask { scale: plane.scale, channel: plane.channel, terms: plane.terms, exposure }
            });
            masks.collect()
        };
        let pieces = tile.pieces.iter().filter_map(|piece| piece.within(view.crop)).collect();
        Self {
            heeds_fine_colour: tile.is_small(),
            source,
            pieces,
            crop: view.crop,
            blend,
            masks: (0..backdrops).map(masks).collect(),
        }
    }

    /// Where the tile starts in the picture.
    pub fn corner(&self) -> Option<(usize, usize)> {
        self.pieces.first().map(|piece| (piece.page_x, piece.page_y))
    }

    /// The tile's blocks, without the flat ones, which are encoded exactly.
    pub fn sites(&self, draft: &Draft, detail: &Detail) -> Vec<Site> {
        let mut sites = Vec::new();
        for (piece, place) in (0..).zip(self.pieces.iter().map(|piece| piece.in_page())) {
            sites.extend(draft.touching(place).filter_map(|index| {
                let part = draft.rect(index).overlap(place)?;
                (detail.within(part) > 0).then(|| Site { index, piece, area: part.area() as u32 })
            }));
        }
        sites
    }

    /// The tile's damage over the RMS strain of its sites: less than 1 if part of it is flat.
    pub fn coverage_factor(&self, sites: &[Site]) -> f32 {
        let covered: u32 = sites.iter().map(|site| site.area).sum();
        (covered as f32 / self.crop.area() as f32).powf(COVERAGE_POWER)
    }

    /// [`Self::strain`] for sites that are encoded.
    pub fn strains(&self, draft: &Draft, sites: &[Site]) -> Vec<f32> {
        let strain = |&site: &Site| self.strain(draft, site, &draft.shown_at(site.index));
        sites.par_iter().with_min_len(256).map(strain).collect()
    }

    /// The damage to a tile made wholly of blocks like this one, if it showed `shown`.
    pub fn strain(&self, draft: &Draft, site: Site, shown: &Texels) -> f32 {
        let (piece, rect) = (self.pieces[site.piece as usize], draft.rect(site.index));
        let stride = draft.codec.block.size().0;
        let Some(part) = rect.overlap(piece.in_page()) else { return 0.0 };
        // Errors are laid out as in the sprite, which the page may hold turned.
        let corners = [(part.x, part.y), (part.columns().end - 1, part.rows().end - 1)];
        let [a, b] = corners.map(|(x, y)| piece.to_sprite(x, y));
        let (left, top) = (a.0.min(b.0), a.1.min(b.1));
        let place = Rect {
            x: left - self.crop.x,
            y: top - self.crop.y,
            width: a.0.abs_diff(b.0) + 1,
            height: a.1.abs_diff(b.1) + 1,
        };
        let over = |(masks, backdrop): (&Vec<Mask>, u8)| {
            let mut errors = Errors { place, cells: [[0.0; 3]; 144] };
            for (y, row) in self.source.rows_in(part).enumerate() {
                let shown = &shown[(part.y + y - rect.y) * stride + part.x - rect.x..];
                for (x, (&wanted, &shown)) in row.iter().zip(shown).enumerate() {
                    let (wanted, shown) =
                        (self.blend.over(wanted, backdrop), self.blend.over(shown, backdrop));
                    let miss = [0, 1, 2]
                        .map(|c| (shown[c] as i32 - wanted[c] as i32) as f32 * (1.0 / 255.0));
                    let (x, y) = if piece.rotated { (y, part.width - 1 - x) } else { (x, y) };
                    errors.cells[y * place.width + x] =
                        XYB_PER_LEVEL.map(|[r, g, b]| r * miss[0] + g * miss[1] + b * miss[2]);
                }
            }
            let (mut scale, mut strain) = (0, 0.0);
            for mask in masks {
                while scale < mask.scale {
                    errors.halve();
                    scale += 1;
                }
                strain += mask.strain(&errors, (1 << (2 * scale)) as f32 / part.area() as f32);
            }
            strain
        };
        self.masks.iter().zip(BACKDROPS).map(over).fold(0.0, f32::max)
    }
}

/// One block's share of the error in X, Y and B, for the samples of one scale that it touches.
struct Errors {
    place: Rect,
    cells: [[f32; 3]; 144],
}

impl Errors {
    fn halve(&mut self) {
        let from = self.place;
        let (x, y) = (from.x / 2, from.y / 2);
        let (width, height) = (from.columns().end.div_ceil(2) - x, from.rows().end.div_ceil(2) - y);
        // A sum never lies after the cell that is added to it, so its place has been emptied.
        let mut next = 0;
        for row in from.rows() {
            for column in from.columns() {
                let error = std::mem::take(&mut self.cells[next]);
                let sum = &mut self.cells[(row / 2 - y) * width + column / 2 - x];
                *sum = [0, 1, 2].map(|channel| sum[channel] + 0.25 * error[channel]);
                next += 1;
            }
        }
        self.place = Rect { x, y, width, height };
    }
}

impl Mask {
    /// `density` is one over the block's area, in samples of this scale.
    fn strain(&self, errors: &Errors, density: f32) -> f32 {
        let (mut power, mut structure) = (0.0, 0.0);
        let rows = self.exposure.rows_in(errors.place).zip(errors.cells.chunks(errors.place.width));
        for (exposures, errors) in rows {
            for (exposure, error) in exposures.iter().zip(errors) {
                let squared = error[self.channel] * error[self.channel];
                (power, structure) = (power + squared, structure + squared * exposure);
            }
        }
        let Terms { mean, peak } = self.terms;
        (MEAN_FACTOR * mean[0] + PEAK_FACTOR * peak[0]) * structure * density
            + DETAIL_FACTOR * (peak[1] + peak[2]) * (power * density).sqrt()
    }
}
