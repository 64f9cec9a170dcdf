//! Keeps the list of a layer's sprites that are in view, in drawing order.
//!
//! The list covers the view and a margin. While the camera stays inside that region only sprites
//! that changed are looked at, and the grid is left alone until it is next asked something.

use glam::Vec2;

use super::Order;
use super::layer::Settled;
use crate::Rect;
use crate::bits::{Bits, each_in_word};
use crate::cull::Grid;
use crate::sort::DepthOrder;

/// The margin on each side, as a share of the view.
const MARGIN: f32 = 1.0 / 32.0;
/// The grid's cells to the longer side of the view.
const CELLS_ACROSS: f32 = 16.0;
/// How far zooming may take the cells from that size before the grid is built again.
const CELL_DRIFT: f32 = 8.0;

/// A crowd of this many is sampled, to see whether culling it would remove enough to pay.
const CROWD: usize = 1024;
const SAMPLES: u32 = 64;
/// With this many samples in view, culling stops.
const SAMPLES_TO_STOP: usize = 60;
/// With fewer than this many, it starts again.
const SAMPLES_TO_RESUME: usize = 52;

/// What a layer's instances need.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Change {
    #[default]
    None,
    /// New positions, for about this many sprites.
    Moved(usize),
    /// To be written again.
    All,
}

#[derive(Debug)]
pub(super) struct Sight {
    /// Sprites that changed in any way since the last update.
    pub moved: Bits,
    /// Those of them that changed in more than position.
    pub restyled: Bits,
    pub order: DepthOrder,
    /// The number of sprites that the last update looked at.
    pub examined: usize,
    region: Rect,
    grid: Grid,
    /// Sprites whose cell in the grid may be out of date.
    pub unfiled: Bits,
}

impl Default for Sight {
    fn default() -> Self {
        let [moved, restyled, unfiled] = Default::default();
        let (order, grid) = (DepthOrder::default(), Grid::new(1.0));
        Self { moved, restyled, order, examined: 0, region: Rect::NOTHING, grid, unfiled }
    }
}

impl Sight {
    pub fn reserve(&mut self, sprites: usize) {
        for bits in [&mut self.moved, &mut self.restyled, &mut self.unfiled] {
            bits.reserve(sprites);
        }
        self.order.reserve(sprites);
    }

    pub fn update(&mut self, sprites: &Settled, order: Order, view: Rect) -> Change {
        self.examined = 0;
        let region_is_new = self.choose_region(sprites, view);
        let (region, mut restyled) = (self.region, false);
        let uncut = region == Rect::EVERYTHING;

        let (mut moved, mut entered) = (0, false);
        self.moved.drain_words(|at, mut word| {
            let changed = std::mem::take(&mut self.restyled.words[at]);
            let listed = self.order.member_word(at);
            moved += (word & listed).count_ones() as usize;
            restyled |= changed & listed != 0;
            // With no culling, moving cannot bring a sprite into view.
            word &= if uncut { changed & !listed } else { !listed };
            self.examined += word.count_ones() as usize;
            each_in_word(at, word, |index| {
                if sprites.bounds(index).overlaps(region) {
                    self.order.insert(index as u32);
                    entered = true;
                }
            });
        });
        if region_is_new {
            self.find_newcomers(sprites, view);
        }

        let may_reorder =
            region_is_new || entered || restyled || (moved > 0 && (!uncut || order == Order::Y));
        let reordered = may_reorder && {
            self.examined += self.order.entries().len();
            self.order.update(|index| {
                let index = index as usize;
                sprites.bounds(index).overlaps(region).then(|| sprites.rank(index, order))
            })
        };
        match moved {
            _ if reordered || restyled => Change::All,
            0 => Change::None,
            _ => Change::Moved(moved),
        }
    }

    /// Returns whether the region changed.
    fn choose_region(&mut self, sprites: &Settled, view: Rect) -> bool {
        let old = self.region;
        let needed = if old == Rect::EVERYTHING { SAMPLES_TO_RESUME } else { SAMPLES_TO_STOP };
        if sprites.positions.len() >= CROWD && samples_in_view(sprites, view) >= needed {
            self.region = Rect::EVERYTHING;
        } else {
            self.region = renewed_region(old, view);
        }
        self.region != old
    }

    fn find_newcomers(&mut self, sprites: &Settled, view: Rect) {
        let region = self.region;
        if region != Rect::EVERYTHING {
            self.refile(sprites, view);
        }
        let mut examine = |index: u32| {
            if !self.order.contains(index) {
                self.examined += 1;
                if sprites.bounds(index as usize).overlaps(region) {
                    self.order.insert(index);
                }
            }
        };
        if region == Rect::EVERYTHING {
            (0..sprites.positions.len() as u32).for_each(examine);
        } else {
            self.grid.query(region, &mut examine);
        }
    }

    /// Visits the sprites that may cover a point.
    pub fn near(&mut self, point: Vec2, sprites: &Settled, view: Rect, visit: &mut dyn FnMut(u32)) {
        self.refile(sprites, view);
        self.grid.query(Rect { min: point, max: point }, visit);
    }

    fn refile(&mut self, sprites: &Settled, view: Rect) {
        let fitting = Grid::new(view.size().max_element() / CELLS_ACROSS);
        let drift = fitting.cell_size() / self.grid.cell_size();
        if drift >= CELL_DRIFT || drift <= 1.0 / CELL_DRIFT || self.grid.is_unused() {
            self.grid = fitting;
            self.unfiled.insert_range(0..sprites.positions.len());
        }
        self.unfiled.drain_words(|at, word| {
            each_in_word(at, word, |index| self.grid.place(index as u32, sprites.bounds(index)));
        });
    }
}

/// The region to cull to: the old one, while it holds the view and is not much larger.
pub(super) fn renewed_region(old: Rect, view: Rect) -> Rect {
    let holds = old.contains(view) && view.grown(view.size() * (4.0 * MARGIN)).contains(old);
    if holds { old } else { view.grown(view.size() * MARGIN) }
}

fn samples_in_view(sprites: &Settled, view: Rect) -> usize {
    // Steps of the golden ratio spread evenly, and fall in with no pattern of rows.
    let share = |sample: u32| u64::from(sample.wrapping_mul(0x9E37_79B9));
    let index = |sample: u32| ((share(sample) * sprites.positions.len() as u64) >> 32) as usize;
    (0..SAMPLES).filter(|&sample| sprites.bounds(index(sample)).overlaps(view)).count()
}
