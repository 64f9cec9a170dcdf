//! The searches' own copy of the grid, laid out for jumping across it.
//!
//! This is jump point search (Harabor and Grastien, 2011), scanning 64 cells at a time (2014). Its
//! pruning holds wherever a cell's neighbours all weigh the same. Every other cell ends a jump, and
//! is expanded in full.

use glam::IVec2;

use super::{Moves, WALL};

/// An index into the tiles, which have a border of walls.
pub(super) type Place = usize;
/// An index into [`STEPS`]. Odd ones are diagonal.
pub(super) type Direction = usize;

/// Clockwise from the right.
pub(super) const STEPS: [IVec2; 8] = [
    IVec2::new(1, 0),
    IVec2::new(1, 1),
    IVec2::new(0, 1),
    IVec2::new(-1, 1),
    IVec2::new(-1, 0),
    IVec2::new(-1, -1),
    IVec2::new(0, -1),
    IVec2::new(1, -1),
];
/// The set of the directions that are not diagonal.
pub(super) const STRAIGHT: u8 = 0b0101_0101;
/// Half a straight step and half a diagonal one. Whole numbers make ties exact, and 577/408 is √2
/// to six places.
pub(super) const HALF_STEP: [u32; 2] = [408, 577];
/// A sweep pauses after this many cells, so that the search can look at better ones first.
const LONGEST_SWEEP: u32 = 32;
/// So does a straight jump after this many words of cells, or a short trip would scan a wide plain.
const LONGEST_SCAN: usize = 8;

#[derive(Clone, Copy, Default)]
#[repr(align(4))]
pub(super) struct Tile {
    pub weight: u8,
    /// The set of directions that lead out of it, if diagonals are allowed.
    pub exits: u8,
    /// Whether a neighbour that is no wall weighs more or less.
    is_mixed: bool,
    pub is_goal: bool,
}

impl Tile {
    #[inline(always)]
    fn ends_every_jump(self) -> bool {
        self.is_mixed | self.is_goal
    }

    /// For a straight jump, the turns that no path could have taken a cell earlier.
    #[inline(always)]
    fn forced_turns(self, direction: Direction) -> u8 {
        let exits = self.exits.rotate_right(direction as u32);
        let right = if exits & 0b0000_1100 == 0b0000_0100 { 0b0000_0110 } else { 0 };
        let left = if exits & 0b0110_0000 == 0b0100_0000 { 0b1100_0000 } else { 0 };
        u8::rotate_left(right | left, direction as u32)
    }
}

/// 64 cells in the order that a straight jump meets them.
#[derive(Clone, Copy, Default)]
struct Stretch {
    /// A jump runs on over these.
    plain: u64,
    open: u64,
}

pub(super) struct Terrain {
    pub tiles: Vec<Tile>,
    /// The width and height with the border.
    size: IVec2,
    pub moves: Moves,
    /// The set of directions that `moves` allows.
    pub allowed: u8,
    offsets: [isize; 8],
    /// All cells end to end, for each straight direction.
    lanes: [Vec<Stretch>; 4],
    tiles_by_weight: [u32; 256],
}

impl Terrain {
    /// It has no tiles until it is [grown](Self::grow).
    pub fn new(grid_size: IVec2, moves: Moves) -> Self {
        let size = grid_size + 2;
        let places = size.element_product() as usize;
        Self {
            tiles: Vec::with_capacity(places),
            size,
            moves,
            allowed: if moves == Moves::Four { STRAIGHT } else { u8::MAX },
            offsets: STEPS.map(|step| (step.y * size.x + step.x) as isize),
            lanes: Default::default(),
            tiles_by_weight: [0; 256],
        }
    }

    /// Adds walls until there are `places` tiles.
    pub fn grow(&mut self, places: usize) {
        self.tiles.resize(places, Tile::default());
        for lane in &mut self.lanes {
            lane.reserve_exact(self.tiles.capacity().div_ceil(64) - lane.len());
            lane.resize(places.div_ceil(64), Stretch::default());
        }
    }

    pub fn places(&self) -> usize {
        self.size.element_product() as usize
    }

    #[inline(always)]
    pub fn place(&self, cell: IVec2) -> Place {
        ((cell.y + 1) * self.size.x + cell.x + 1) as usize
    }

    #[inline(always)]
    pub fn cell(&self, place: Place) -> IVec2 {
        let (place, width) = (place as u32, self.size.x as u32);
        IVec2::new((place % width) as i32, (place / width) as i32) - 1
    }

    #[inline(always)]
    pub fn ahead(&self, place: Place, direction: Direction, steps: u32) -> Place {
        place.wrapping_add_signed(self.offsets[direction] * steps as isize)
    }

    /// What each step of a jump between these places costs.
    #[inline(always)]
    pub fn step_cost(&self, from: Place, to: Place, direction: Direction) -> u32 {
        let weights = u32::from(self.tiles[from].weight) + u32::from(self.tiles[to].weight);
        weights * HALF_STEP[direction % 2]
    }

    pub fn lightest_weight(&self) -> u32 {
        (1..255).find(|&weight| self.tiles_by_weight[weight as usize] > 0).unwrap_or(255)
    }

    /// The cell and its neighbours must then be [derived](Self::derive) again.
    pub fn set_weight(&mut self, place: Place, weight: u8) {
        let old = std::mem::replace(&mut self.tiles[place].weight, weight);
        self.tiles_by_weight[usize::from(old)] -= u32::from(old != WALL);
        self.tiles_by_weight[usize::from(weight)] += u32::from(weight != WALL);
    }

    /// Works out a cell's exits and lanes from the weights around it.
    pub fn derive(&mut self, cell: IVec2) {
        let place = self.place(cell);
        let weight = self.tiles[place].weight;
        let (mut open, mut is_mixed) = (0u8, false);
        if weight != WALL {
            for direction in 0..8 {
                let other = self.tiles[self.ahead(place, direction, 1)].weight;
                open |= u8::from(other != WALL) << direction;
                is_mixed |= other != WALL && other != weight;
            }
        }
        let exits = open & (STRAIGHT | open.rotate_left(1) & open.rotate_right(1));
        self.tiles[place] = Tile { weight, exits, is_mixed, is_goal: false };
        self.write_lanes(cell, self.tiles[place]);
    }

    /// Makes jumps end at a cell, or lets them pass again.
    pub fn set_goal(&mut self, cell: IVec2, is_goal: bool) {
        let place = self.place(cell);
        self.tiles[place].is_goal = is_goal;
        self.write_lanes(cell, self.tiles[place]);
    }

    fn write_lanes(&mut self, cell: IVec2, tile: Tile) {
        let is_open = tile.weight != WALL;
        for direction in [0, 2, 4, 6] {
            let index = self.lane_index(cell, direction);
            let is_plain = is_open && !tile.ends_every_jump() && tile.forced_turns(direction) == 0;
            let (stretch, bit) = (&mut self.lanes[direction / 2][index / 64], index % 64);
            stretch.plain = stretch.plain & !(1 << bit) | u64::from(is_plain) << bit;
            stretch.open = stretch.open & !(1 << bit) | u64::from(is_open) << bit;
        }
    }

    #[inline(always)]
    fn lane_index(&self, cell: IVec2, direction: Direction) -> usize {
        let by_columns = ((cell.x + 1) * self.size.y + cell.y + 1) as usize;
        let forwards = if direction & 2 == 0 { self.place(cell) } else { by_columns };
        if direction & 4 == 0 { forwards } else { self.places() - 1 - forwards }
    }

    /// A sweeping direction looks to both sides from each cell: this many eighths of a turn.
    #[inline(always)]
    fn side_glance(&self, direction: Direction) -> Option<usize> {
        match self.moves {
            Moves::Eight => (direction % 2 == 1).then_some(1),
            Moves::Four => (direction & 2 != 0).then_some(2),
        }
    }

    /// The set of directions worth taking from a place that was reached by `arrival`.
    #[inline(always)]
    pub fn successors(&self, place: Place, arrival: Option<Direction>) -> u8 {
        let tile = self.tiles[place];
        let wanted = match arrival {
            None => u8::MAX,
            Some(direction) if tile.is_mixed => !(1 << (direction ^ 4)),
            Some(direction) => match self.side_glance(direction) {
                Some(turn) => u8::rotate_left(1 | 1 << turn | 1 << (8 - turn), direction as u32),
                None => 1 << direction | tile.forced_turns(direction),
            },
        };
        wanted & tile.exits & self.allowed
    }

    /// The steps to the next cell where a route may turn or end, by an exit of `cell`.
    ///
    /// `swept` counts the cells that were looked around from.
    #[inline(always)]
    pub fn jump(&self, mut cell: IVec2, direction: Direction, swept: &mut usize) -> Option<u32> {
        let mut place = self.ahead(self.place(cell), direction, 1);
        if self.tiles[place].ends_every_jump() {
            return Some(1);
        }
        let Some(turn) = self.side_glance(direction) else {
            return self.scan(cell, direction, swept);
        };
        let sides = [(direction + turn) % 8, (direction + 8 - turn) % 8];
        for steps in 1..LONGEST_SWEEP {
            cell += STEPS[direction];
            *swept += 1;
            let tile = self.tiles[place];
            if tile.ends_every_jump()
                || self.scan(cell, sides[0], swept).is_some()
                || self.scan(cell, sides[1], swept).is_some()
            {
                return Some(steps);
            }
            if tile.exits & 1 << direction == 0 {
                return None;
            }
            place = self.ahead(place, direction, 1);
        }
        Some(LONGEST_SWEEP)
    }

    /// A straight jump. The border ends it at the latest.
    #[inline(always)]
    fn scan(&self, cell: IVec2, direction: Direction, swept: &mut usize) -> Option<u32> {
        let (lane, from) = (&self.lanes[direction / 2], self.lane_index(cell, direction));
        let mut word = (from + 1) / 64;
        let mut ends = !lane[word].plain & u64::MAX << ((from + 1) % 64);
        while ends == 0 {
            if word == (from + 1) / 64 + LONGEST_SCAN {
                return Some((word * 64 + 63 - from) as u32);
            }
            word += 1;
            *swept += usize::from(word % 8 == 0);
            ends = !lane[word].plain;
        }
        let bit = ends.trailing_zeros();
        (lane[word].open >> bit & 1 == 1).then(|| (word * 64 + bit as usize - from) as u32)
    }
}

/// The directions in a set.
#[inline(always)]
pub(super) fn directions(mut set: u8) -> impl Iterator<Item = Direction> {
    std::iter::from_fn(move || {
        let direction = set.trailing_zeros() as usize;
        set &= set.wrapping_sub(1);
        (direction < 8).then_some(direction)
    })
}
