//! What an error costs at each place of a picture, in bits.
//!
//! Near a passing result, SSIMULACRA2 behaves like a sum of squared errors: one for each scale, each
//! divided by the variance around it. The constants here fit that model to the real score.

use rustc_hash::FxHashMap;

use super::look::{Look, Scored};
use crate::cutout::Piece;
use crate::grid::{Grid, Rect};
use crate::judge::ssim::{FLAT_VARIANCE, Plane};
use crate::judge::{Floor, Judge, View};
use crate::simd::{self, lanes};

/// Prices are kept for square cells of this side.
pub(super) const CELL: usize = 4;
/// The scales above the finest. Errors reach them only where neighbours do not cancel.
pub(super) const BANDS: usize = 4;

/// How much of each band's price a lone error bears, and one that similar pixels share.
const OWN_SHARES: [f32; BANDS] = [0.35, 0.08, 0.02, 0.005];
const SHARED_SHARES: [f32; BANDS] = [0.64, 0.4, 0.2, 0.11];
/// How hard each band's error is cancelled. Over 1, since later rows will carry the work on.
const PULLS: [f32; BANDS] = [1.4, 1.6, 1.35, 1.0];

#[derive(Clone, Copy, Default)]
pub(super) struct Price {
    /// Of one pixel's own error.
    pub own: Scored,
    /// Of an error that similar pixels share, as they do when a palette lacks a colour.
    pub shared: Scored,
    /// How far each band's error so far should move the aim against it.
    pub pull: [Scored; BANDS],
}

pub(super) struct Prices {
    pub cells: Grid<Price>,
    pub gains: Grid<Gain>,
    /// The prices that keep windows and fringes within their limits, whatever the score can bear.
    window_price: f32,
    fringe_price: f32,
}

/// What the search multiplies a cell's prices by.
#[derive(Clone, Copy)]
pub(super) struct Gain {
    /// Its tile's, for the score.
    score: f32,
    /// Its own, raised whenever it breaks a local limit.
    guard: f32,
}

impl Prices {
    pub fn new(judge: &Judge, floor: Floor) -> Self {
        let (width, height) =
            (judge.source.width.div_ceil(CELL), judge.source.height.div_ceil(CELL));
        let mut cells = Grid::filled(width, height, price(&[[0.0; 4]; BANDS + 1], false));
        for tile in judge.tiles() {
            for &piece in &tile.pieces {
                let Some(piece) = piece.within(tile.views[0].crop) else { continue };
                for (cell, by_scale) in
                    cells_of(piece.in_page()).points().zip(sensitivity(&tile.views[0], piece))
                {
                    cells[cell] = price(&by_scale, tile.is_small());
                }
            }
        }
        let strictness = (255.0 / floor.window_error).powi(2);
        let gains = Grid::filled(width, height, Gain { score: 1.0, guard: 1.0 });
        Self { cells, gains, window_price: 2.5 * strictness, fringe_price: 0.7 * strictness }
    }

    /// Gives each tile its gain. A cell that sprites share takes the higher one.
    pub fn set_gains(&mut self, judge: &Judge, gains: impl Iterator<Item = f32>) {
        self.gains.cells.iter_mut().for_each(|gain| gain.score = 0.0);
        for (tile, gain) in judge.tiles().zip(gains) {
            for cell in tile.pieces.iter().flat_map(|piece| cells_of(piece.in_page()).points()) {
                self.gains[cell].score = self.gains[cell].score.max(gain);
            }
        }
    }

    /// Makes errors dearer in places that broke a limit, each by the given multiple of it.
    pub fn guard(&mut self, blemishes: &[(Rect, f32)]) {
        let mut worst = FxHashMap::<_, f32>::default();
        for &(place, excess) in blemishes {
            for cell in cells_of(place).points() {
                worst.entry(cell).and_modify(|worst| *worst = worst.max(excess)).or_insert(excess);
            }
        }
        for (cell, excess) in worst {
            self.gains[cell].guard *= 4.0 * excess * excess;
        }
    }

    /// Forgets past blemishes. Small images keep a higher guard, as the score would let them band.
    pub fn reset_guards(&mut self, judge: &Judge) {
        self.gains.cells.iter_mut().for_each(|gain| gain.guard = 1.0);
        let small = judge.tiles().filter(|tile| tile.is_small()).flat_map(|tile| &tile.pieces);
        small
            .flat_map(|piece| cells_of(piece.in_page()).points())
            .for_each(|cell| self.gains[cell].guard = 4.0);
    }

    /// The weights of one pixel's lanes, from one of its cell's prices.
    #[inline(always)]
    pub fn weight(&self, price: Scored, gain: Gain, borrowed_alpha: u8) -> Look {
        let reach = f32::from(borrowed_alpha) * (1.0 / 255.0);
        let fringe = reach * reach * self.fringe_price * gain.guard;
        let scored: Scored =
            lanes(|lane| simd::max(price[lane] * gain.score, 0.5 * self.window_price * gain.guard));
        [scored[0], scored[1], scored[2], scored[3], 0.3 * fringe, 0.5 * fringe, 0.2 * fringe, 0.0]
    }
}

fn cells_of(pixels: Rect) -> Rect {
    let (x, y) = (pixels.x / CELL, pixels.y / CELL);
    Rect {
        x,
        y,
        width: pixels.columns().end.div_ceil(CELL) - x,
        height: pixels.rows().end.div_ceil(CELL) - y,
    }
}

/// The damage that a squared error does in each cell of a piece, by scale and lane.
fn sensitivity(view: &View, piece: Piece) -> Vec<[Scored; BANDS + 1]> {
    let centre = |(x, y): (usize, usize)| piece.to_sprite(x * CELL + CELL / 2, y * CELL + CELL / 2);
    let centres: Vec<_> = cells_of(piece.in_page()).points().map(centre).collect();
    let mut sums = vec![[[0.0; 4]; BANDS + 1]; centres.len()];
    for backdrop in 0..2 {
        for plane in &view.pyramid(backdrop).0 {
            let lane = if plane.channel == 1 { 1 + 2 * backdrop } else { plane.channel };
            let samples = plane_sensitivity(plane, view.coverage);
            let side = (CELL >> plane.scale).max(1);
            let first = |centre: usize, samples: usize| {
                (centre >> plane.scale).saturating_sub(side / 2).min(samples - side)
            };
            for (&(x, y), sum) in centres.iter().zip(&mut sums) {
                let (x, y) =
                    (first(x - view.crop.x, samples.width), first(y - view.crop.y, samples.height));
                let covered = samples.rows_in(Rect { x, y, width: side, height: side });
                sum[plane.scale.min(BANDS)][lane] +=
                    covered.flatten().sum::<f32>() * 0.5 / (side * side) as f32;
            }
        }
    }
    sums
}

fn plane_sensitivity(plane: &Plane, coverage: f32) -> Grid<f32> {
    let (mean, peak) = (plane.terms.mean, plane.terms.peak);
    // A 4-norm hardly falls with the share of empty pixels, so the visible ones bear more of it.
    let crowding = coverage.powf(-0.75);
    let structure = mean[0] + peak[0] * crowding * 1.25;
    // Detail terms grow with the error itself, so their slope in its square is steeper where errors
    // are small, which they are at coarse scales.
    let typical_error = 0.012 * 0.5f32.powi(plane.scale as i32);
    // At full size only lost detail counts, and half of all errors add some instead.
    let share = if plane.scale == 0 { 0.25 } else { 0.5 };
    let detail =
        (0.2 * (mean[1] + mean[2]) + share * crowding * (peak[1] + peak[2])) / typical_error;
    // Colour's error gathers in fewer places than that of lightness, which a 4-norm makes dearer.
    let channel = [1.8, 1.0, 4.5][plane.channel];
    // No place hides an error entirely.
    let exposure = |variance: f32| 1.0 / (2.0 * variance + FLAT_VARIANCE) + 7.0;
    plane.variance().map(|variance| channel * (structure * exposure(variance) + detail))
}

/// The share of a band's window that one row, or one column, takes up.
pub(super) const fn row_share(band: usize) -> f32 {
    1.0 / (2 << band) as f32
}

fn price(by_scale: &[Scored; BANDS + 1], is_small: bool) -> Price {
    // The score all but ignores some errors, such as fine colour noise, that an eye would not.
    let lightness = if is_small { 2000.0 } else { 250.0 };
    let base = [20.0, lightness, 20.0, lightness];
    let finest: Scored = lanes(|lane| by_scale[0][lane] + base[lane]);
    let mix = |shares: [f32; BANDS]| -> Scored {
        lanes(|lane| {
            finest[lane]
                + (0..BANDS).map(|band| shares[band] * by_scale[band + 1][lane]).sum::<f32>()
        })
    };
    let (own, shared) = (mix(OWN_SHARES), mix(SHARED_SHARES));
    let whole_row = mix(std::array::from_fn(row_share));
    let pull = std::array::from_fn(|band| {
        lanes(|lane| {
            PULLS[band] * by_scale[band + 1][lane] * row_share(band).powi(2) / whole_row[lane]
        })
    });
    Price { own, shared, pull }
}
