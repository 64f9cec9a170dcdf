//! Which cells are joined to which, so that an unreachable goal needs no search.
//!
//! No step cuts a corner, so diagonal steps join nothing that straight ones do not.

use std::collections::VecDeque;

use super::budget::Budget;
use super::terrain::{Place, STEPS, STRAIGHT, Terrain, directions};

const FLOOD_PRICE: usize = 3;
/// A front longer than this would not stay in the cache, so it fills a square of the map at a time.
const LONG_FRONT: usize = 256;
const SQUARE_SIDE: i32 = 32;

/// A label for each open place, and a union-find over the labels.
#[derive(Default)]
pub(super) struct Regions {
    pub labels: Vec<u32>,
    sets: Vec<Set>,
    /// The region that a new wall may have divided, and a flood from each side of the wall.
    doubted: u32,
    floods: Vec<Flood>,
}

struct Set {
    parent: u32,
    cells: u32,
}

struct Flood {
    label: u32,
    front: VecDeque<u32>,
}

impl Regions {
    /// Forgets all regions. Every open place must then be [opened](Self::open) in order.
    pub fn clear(&mut self) {
        self.sets.clear();
        self.floods.clear();
    }

    /// Whether edits have left more labels behind than starting again would make.
    pub fn is_cluttered(&self) -> bool {
        self.sets.len() > self.labels.len()
    }

    /// The region of an open place.
    pub fn of(&mut self, place: Place) -> u32 {
        self.root(self.labels[place])
    }

    pub fn cells_in(&self, region: u32) -> u32 {
        self.sets[region as usize].cells
    }

    /// Adds a place to the regions that lie in a set of directions from it, which joins them.
    pub fn open(&mut self, terrain: &Terrain, place: Place, towards: u8) {
        let mut joined = None;
        for direction in directions(terrain.tiles[place].exits & towards & STRAIGHT) {
            let other = self.of(terrain.ahead(place, direction, 1));
            joined = Some(joined.map_or(other, |joined| self.join(joined, other)));
        }
        let region = joined.unwrap_or_else(|| self.new_label());
        self.labels[place] = region;
        self.sets[region as usize].cells += 1;
    }

    /// Takes out a place that had these exits. Regions are then wrong until they [settle](Self::settle).
    pub fn close(&mut self, terrain: &Terrain, place: Place, exits: u8) {
        self.doubted = self.of(place);
        self.sets[self.doubted as usize].cells -= 1;
        // A neighbour that reaches the one before it around the corner needs no flood of its own.
        let sides = exits & STRAIGHT & !exits.rotate_left(1);
        if sides.count_ones() > 1 {
            for direction in directions(sides) {
                let label = self.new_label();
                self.floods.push(Flood { label, front: VecDeque::new() });
                self.claim(self.floods.len() - 1, terrain.ahead(place, direction, 1), false);
            }
        }
    }

    /// Says whether regions are right again.
    ///
    /// The floods take turns, so the work is bounded by the way around the wall or by the smaller
    /// side, whatever the size of the rest (Even and Shiloach, 1981).
    pub fn settle(&mut self, terrain: &Terrain, budget: &mut Budget) -> bool {
        while !self.floods.is_empty() && budget.remains() {
            for flood in 0..self.floods.len() {
                self.spread(terrain, flood);
                budget.spend(FLOOD_PRICE);
            }
            self.floods.retain(|flood| !flood.front.is_empty());
            let Some(first) = self.floods.first().map(|flood| flood.label) else { break };
            let last_region = self.root(first);
            if (1..self.floods.len())
                .all(|flood| self.root(self.floods[flood].label) == last_region)
            {
                self.join(last_region, self.doubted);
                self.floods.clear();
            }
        }
        self.floods.is_empty()
    }

    fn spread(&mut self, terrain: &Terrain, flood: usize) {
        let Some(place) = self.floods[flood].front.pop_front() else { return };
        let (cell, is_long) =
            (terrain.cell(place as usize), self.floods[flood].front.len() > LONG_FRONT);
        for direction in directions(terrain.tiles[place as usize].exits & STRAIGHT) {
            let next = terrain.ahead(place as usize, direction, 1);
            let region = self.of(next);
            if region == self.doubted {
                let is_in_square = (cell ^ (cell + STEPS[direction])).max_element() < SQUARE_SIDE;
                self.claim(flood, next, is_long && is_in_square);
            } else {
                let own = self.root(self.floods[flood].label);
                self.join(own, region);
            }
        }
    }

    fn claim(&mut self, flood: usize, place: Place, is_next: bool) {
        let region = self.root(self.floods[flood].label);
        self.labels[place] = region;
        self.sets[region as usize].cells += 1;
        self.sets[self.doubted as usize].cells -= 1;
        let front = &mut self.floods[flood].front;
        if is_next { front.push_front(place as u32) } else { front.push_back(place as u32) }
    }

    fn new_label(&mut self) -> u32 {
        let label = self.sets.len() as u32;
        self.sets.push(Set { parent: label, cells: 0 });
        label
    }

    fn root(&mut self, mut label: u32) -> u32 {
        loop {
            let parent = self.sets[label as usize].parent;
            if parent == label {
                return label;
            }
            self.sets[label as usize].parent = self.sets[parent as usize].parent;
            label = parent;
        }
    }

    fn join(&mut self, one: u32, other: u32) -> u32 {
        let (large, small) =
            if self.cells_in(one) >= self.cells_in(other) { (one, other) } else { (other, one) };
        if large != small {
            self.sets[small as usize].parent = large;
            self.sets[large as usize].cells += self.cells_in(small);
        }
        large
    }
}
