//! Each cell's distance from a few far cells, which bounds its distance from any other
//! (Goldberg and Harrelson, 2005).
//!
//! The bounds hold as long as no two neighbours' distances differ by more than the step between
//! them. A new wall cannot break that. A new road can, and is mended by spreading from it.

use super::WALL;
use super::budget::Budget;
use super::regions::Regions;
use super::terrain::{Place, Terrain, directions};

pub(super) const COUNT: usize = 8;
/// Longer distances are stored as this, which keeps them valid as bounds.
pub(super) const FAR: i32 = i32::MAX;
/// Larger grids go without, as the table takes 32 bytes a cell.
const MOST_PLACES: usize = 1100 * 1100;
/// Landmarks are placed anew when one cell in this many has been built on.
const WEAR: usize = 32;
const SPREAD_PRICE: usize = 5;

#[derive(Default)]
pub(super) struct Landmarks {
    pub distances: Vec<[i32; COUNT]>,
    marks: [Mark; COUNT],
    /// The mark that is being worked on, or was last.
    turn: usize,
    placing: Option<Placing>,
    front: Wheel,
    cells_raised: usize,
}

#[derive(Default)]
struct Mark {
    is_placed: bool,
    is_worn: bool,
    /// Places whose neighbours may now be nearer than the table says.
    seeds: Vec<u32>,
}

/// A pass over the table that empties a mark's column, and finds the best place for it.
#[derive(Default)]
struct Placing {
    next: Place,
    /// The size of its region, its distance from the other marks, and the place.
    best: Option<(u32, i32, std::cmp::Reverse<Place>)>,
}

impl Landmarks {
    pub fn clear(&mut self) {
        *self = Self { distances: std::mem::take(&mut self.distances), ..Self::default() };
    }

    /// Whether a mark's bounds hold. They go on holding until the terrain changes.
    pub fn is_ready(&self, mark: usize) -> bool {
        let Mark { is_placed, seeds, .. } = &self.marks[mark];
        *is_placed && seeds.is_empty() && (mark != self.turn || self.front.is_empty())
    }

    pub fn note_raised(&mut self) {
        self.cells_raised += 1;
        if self.cells_raised > self.distances.len() / WEAR {
            self.cells_raised = 0;
            self.marks.iter_mut().for_each(|mark| mark.is_worn = mark.is_placed);
        }
    }

    pub fn note_lowered(&mut self, terrain: &Terrain, place: Place) {
        // A wall that goes also frees the diagonal steps between its neighbours.
        let around = directions(terrain.tiles[place].exits).map(|to| terrain.ahead(place, to, 1));
        let seeds: Vec<_> = around.chain([place]).map(|place| place as u32).collect();
        for (index, mark) in self.marks.iter_mut().enumerate().filter(|(_, mark)| mark.is_placed) {
            mark.seeds.extend(&seeds);
            if mark.seeds.len() > self.distances.len() / 4 {
                *mark = Mark::default();
                if index == self.turn {
                    self.front = Wheel::default();
                }
            }
        }
    }

    /// Gives up one worn mark, to be placed anew. No search may be using it.
    pub fn retire_worn(&mut self) {
        if (0..COUNT).all(|mark| self.is_ready(mark))
            && let Some(worn) = self.marks.iter_mut().find(|mark| mark.is_worn)
        {
            *worn = Mark::default();
        }
    }

    /// Whether more work would change nothing.
    pub fn is_finished(&self, terrain: &Terrain) -> bool {
        terrain.places() > MOST_PLACES
            || (0..COUNT).all(|mark| self.is_ready(mark) && !self.marks[mark].is_worn)
    }

    /// Places and mends marks. It leaves ready ones alone, so a search may be under way.
    pub fn work(&mut self, terrain: &Terrain, regions: &mut Regions, budget: &mut Budget) {
        while budget.remains() && terrain.places() <= MOST_PLACES {
            if self.placing.is_some() {
                self.place(terrain, regions, budget);
            } else if !self.front.is_empty() {
                self.spread(terrain, budget);
            } else {
                let mut turns = (1..=COUNT).map(|later| (self.turn + later) % COUNT);
                let Some(turn) = turns.find(|&mark| !self.is_ready(mark)) else { return };
                self.turn = turn;
                self.placing = (!self.marks[turn].is_placed).then(Placing::default);
                self.spread(terrain, budget);
            }
        }
    }

    fn place(&mut self, terrain: &Terrain, regions: &mut Regions, budget: &mut Budget) {
        let Some(mut placing) = self.placing.take() else { return };
        let (turn, places) = (self.turn, terrain.places());
        let unplaced = self.marks.each_ref().map(|mark| if mark.is_placed { 0 } else { FAR });
        self.distances.reserve_exact(places - self.distances.len());
        while placing.next < places && budget.remains() {
            let place = placing.next;
            placing.next += 1;
            budget.spend(1);
            if place == self.distances.len() {
                self.distances.push([FAR; COUNT]);
                // New memory is slow to touch.
                budget.spend(2);
            }
            self.distances[place][turn] = FAR;
            if terrain.tiles[place].weight != WALL {
                let others = self.distances[place].iter().zip(unplaced);
                let nearest = others.fold(FAR, |least, (&far, ignore)| least.min(far | ignore));
                let region = regions.of(place);
                let merit = (regions.cells_in(region), nearest, std::cmp::Reverse(place));
                placing.best = placing.best.max(Some(merit));
            }
        }
        if placing.next < places {
            self.placing = Some(placing);
            return;
        }
        self.marks[turn].is_placed = true;
        if let Some((.., std::cmp::Reverse(place))) = placing.best {
            self.distances[place][turn] = 0;
            self.front.push(place, 0);
        }
    }

    /// Dijkstra's algorithm, which stays right in whatever order places are taken.
    fn spread(&mut self, terrain: &Terrain, budget: &mut Budget) {
        let turn = self.turn;
        while budget.remains() {
            let place = if let Some(seed) = self.marks[turn].seeds.pop() {
                seed as usize
            } else if let Some((place, distance)) = self.front.pop(budget) {
                if self.distances[place][turn] != distance {
                    continue;
                }
                place
            } else {
                return;
            };
            budget.spend(SPREAD_PRICE);
            let here = self.distances[place][turn];
            for direction in directions(terrain.tiles[place].exits & terrain.allowed) {
                let next = terrain.ahead(place, direction, 1);
                let there = here.saturating_add_unsigned(terrain.step_cost(place, next, direction));
                if there < self.distances[next][turn] {
                    self.distances[next][turn] = there;
                    self.front.push(next, there);
                }
            }
        }
    }
}

/// Places by distance, in buckets narrower than any step, so that none needs sorting. The buckets
/// wrap around, as in a timing wheel.
#[derive(Default)]
struct Wheel {
    slots: Vec<Vec<(u32, i32)>>,
    count: usize,
    bucket: usize,
    /// The entries at the start of the bucket's slot that belong to a later lap.
    passed: usize,
}

impl Wheel {
    const SLOTS: usize = 64;
    const WIDTH: usize = 512;

    fn is_empty(&self) -> bool {
        self.count == 0
    }

    #[inline(always)]
    fn push(&mut self, place: Place, distance: i32) {
        let bucket = distance as usize / Self::WIDTH;
        if self.is_empty() || bucket < self.bucket {
            self.slots.resize_with(Self::SLOTS, Vec::new);
            (self.bucket, self.passed) = (bucket, 0);
        }
        self.slots[bucket % Self::SLOTS].push((place as u32, distance));
        self.count += 1;
    }

    /// Gives nothing once it is empty, or the budget is.
    #[inline(always)]
    fn pop(&mut self, budget: &mut Budget) -> Option<(Place, i32)> {
        while !self.is_empty() && budget.remains() {
            let slot = &mut self.slots[self.bucket % Self::SLOTS];
            match slot.get(self.passed) {
                Some(&(place, distance)) if distance as usize / Self::WIDTH <= self.bucket => {
                    slot.swap_remove(self.passed);
                    self.count -= 1;
                    return Some((place as usize, distance));
                }
                Some(_) => self.passed += 1,
                None => (self.bucket, self.passed) = (self.bucket + 1, 0),
            }
            budget.spend(1);
        }
        None
    }
}
