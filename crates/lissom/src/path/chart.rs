//! All that is worked out from the grid, and the edits that it has yet to hear of.
//!
//! The chart catches up only between searches, so each search sees a map that stands still.

use std::collections::VecDeque;

use glam::IVec2;

use super::budget::Budget;
use super::landmarks::Landmarks;
use super::regions::Regions;
use super::search::Visit;
use super::terrain::{STEPS, Terrain};
use super::{Grid, WALL};

const EDIT_PRICE: usize = 40;
/// The directions of the places that a pass has already been to: left and up.
const BEHIND: u8 = 0b0101_0000;
/// The places that a pass takes at a time.
const STRIDE: usize = 64;

pub(super) struct Chart {
    pub terrain: Terrain,
    pub landmarks: Landmarks,
    regions: Regions,
    /// Passes over the whole grid that are under way, and the place that the first has reached.
    redrawing: Option<(Pass, usize)>,
    edits: VecDeque<IVec2>,
    /// How many of them reach to the last that made a cell lighter.
    edits_to_shortcut: usize,
    /// Whether edits were too many to list, so that it is quicker to start again.
    is_swamped: bool,
    /// The edits left in this round. Later ones wait, or steady building would starve searches.
    due: Option<usize>,
}

#[derive(Clone, Copy)]
enum Pass {
    Allocate,
    Copy,
    Derive,
}

impl Chart {
    pub fn new(grid: &Grid) -> Self {
        Self {
            terrain: Terrain::new(grid.size(), grid.moves()),
            landmarks: Landmarks::default(),
            regions: Regions::default(),
            redrawing: Some((Pass::Allocate, 0)),
            edits: VecDeque::new(),
            edits_to_shortcut: 0,
            is_swamped: false,
            due: Some(0),
        }
    }

    pub fn note_edit(&mut self, grid: &Grid, cell: IVec2, old_weight: u8) {
        let is_uncopied = matches!(self.redrawing, Some((Pass::Allocate, _)));
        self.is_swamped |= self.edits.len() > grid.cell_count() / 8;
        if !self.is_swamped && !is_uncopied {
            self.edits.push_back(cell);
            if is_lighter(grid.at(cell), old_weight) {
                self.edits_to_shortcut = self.edits.len();
            }
        }
    }

    /// Whether it shows the grid exactly as it is.
    pub fn is_current(&self) -> bool {
        self.due.is_none() && self.edits.is_empty() && !self.is_swamped
    }

    /// Whether the grid has a road or a gap that the chart does not show.
    pub fn may_miss_a_shortcut(&self) -> bool {
        self.is_swamped || self.edits_to_shortcut > 0
    }

    pub fn joins(&mut self, one: IVec2, other: IVec2) -> bool {
        let places = [one, other].map(|cell| self.terrain.place(cell));
        places.iter().all(|&place| self.terrain.tiles[place].weight != WALL)
            && self.regions.of(places[0]) == self.regions.of(places[1])
    }

    /// Works on the landmarks, which can wait.
    pub fn refine(&mut self, budget: &mut Budget) {
        if self.due.is_none() {
            self.landmarks.work(&self.terrain, &mut self.regions, budget);
        }
    }

    /// Takes in the edits that were made before this round began, and says whether it is through.
    pub fn catch_up(&mut self, grid: &Grid, visits: &mut Vec<Visit>, budget: &mut Budget) -> bool {
        if self.due.is_none() && (self.is_swamped || self.regions.is_cluttered()) {
            self.is_swamped = false;
            self.edits.clear();
            self.edits_to_shortcut = 0;
            self.regions.clear();
            self.landmarks.clear();
            self.redrawing = Some((Pass::Copy, 0));
        }
        let mut due = self.due.unwrap_or(self.edits.len());
        while budget.remains() {
            if let Some((pass, from)) = self.redrawing {
                self.redrawing = self.redraw(grid, visits, pass, from, budget);
            } else if !self.regions.settle(&self.terrain, budget) {
                break;
            } else if let Some(cell) = self.edits.pop_front_if(|_| due > 0) {
                due -= 1;
                self.edits_to_shortcut = self.edits_to_shortcut.saturating_sub(1);
                self.apply(cell, grid.at(cell));
                budget.spend(EDIT_PRICE);
            } else {
                self.landmarks.retire_worn();
                self.due = None;
                return true;
            }
        }
        self.due = Some(due);
        false
    }

    /// Takes a stride, and gives the next.
    fn redraw(
        &mut self,
        grid: &Grid,
        visits: &mut Vec<Visit>,
        pass: Pass,
        from: usize,
        budget: &mut Budget,
    ) -> Option<(Pass, usize)> {
        let places = self.terrain.places();
        let end = places.min(from + STRIDE);
        let (next_pass, price) = match pass {
            Pass::Allocate => {
                self.terrain.grow(end);
                grow(&mut self.regions.labels, end, places);
                grow(visits, end, places);
                (Some(Pass::Copy), 2)
            }
            Pass::Copy => {
                for place in from..end {
                    let weight = grid.weight(self.terrain.cell(place)).unwrap_or(WALL);
                    self.terrain.set_weight(place, weight);
                }
                (Some(Pass::Derive), 1)
            }
            Pass::Derive => {
                for place in from..end {
                    self.terrain.derive(self.terrain.cell(place));
                    if self.terrain.tiles[place].weight != WALL {
                        self.regions.open(&self.terrain, place, BEHIND);
                    }
                }
                (None, 4)
            }
        };
        budget.spend(price * STRIDE);
        if end < places { Some((pass, end)) } else { next_pass.map(|pass| (pass, 0)) }
    }

    fn apply(&mut self, cell: IVec2, weight: u8) {
        let Self { terrain, landmarks, regions, .. } = self;
        let place = terrain.place(cell);
        let before = terrain.tiles[place];
        if weight == before.weight {
            return;
        }
        terrain.set_weight(place, weight);
        terrain.derive(cell);
        STEPS.iter().for_each(|step| terrain.derive(cell + step));
        if weight == WALL {
            regions.close(terrain, place, before.exits);
        } else if before.weight == WALL {
            regions.open(terrain, place, u8::MAX);
        }
        if is_lighter(weight, before.weight) {
            landmarks.note_lowered(terrain, place);
        } else {
            landmarks.note_raised();
        }
    }
}

/// A wall is the heaviest of all.
fn is_lighter(weight: u8, than: u8) -> bool {
    weight.wrapping_sub(1) < than.wrapping_sub(1)
}

fn grow<T: Clone + Default>(items: &mut Vec<T>, to: usize, in_the_end: usize) {
    items.reserve_exact(in_the_end - items.len());
    items.resize(to, T::default());
}
