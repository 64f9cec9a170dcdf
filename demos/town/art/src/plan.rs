//! Lays the town out: canals, islands, bridges, lanes, and then whatever fits between them.

use glam::{IVec2, ivec2};

use crate::things::{Role, Thing};
use crate::waterside::CANAL;

pub const SIDE: i32 = 704;
const BUILDINGS: usize = 20_000;
const SEED: u64 = 3;

#[derive(Clone, Copy, PartialEq)]
pub enum Ground {
    Water,
    Earth,
    Road,
}

/// A thing on the map, at the first cell of its plot.
#[derive(Clone, Copy)]
pub struct Placed {
    pub thing: usize,
    pub flipped: bool,
}

/// A rectangle of land, from its first cell to the one past its last.
#[derive(Clone, Copy)]
struct Island {
    min: IVec2,
    max: IVec2,
}

pub struct Plan<'a> {
    ground: Vec<Ground>,
    placed: Vec<Option<Placed>>,
    taken: Vec<bool>,
    /// The cell that the camera starts on.
    pub start: IVec2,
    buildings: usize,
    things: &'a [Thing],
    random: fastrand::Rng,
}

/// Every cell of a rectangle, row by row.
pub fn cells(min: IVec2, max: IVec2) -> impl DoubleEndedIterator<Item = IVec2> {
    (min.y..max.y).flat_map(move |y| (min.x..max.x).map(move |x| ivec2(x, y)))
}

fn index(cell: IVec2) -> Option<usize> {
    (cell.min_element() >= 0 && cell.max_element() < SIDE)
        .then(|| (cell.y * SIDE + cell.x) as usize)
}

impl<'a> Plan<'a> {
    pub fn new(things: &'a [Thing]) -> Self {
        let count = (SIDE * SIDE) as usize;
        let mut plan = Self {
            ground: vec![Ground::Water; count],
            placed: vec![None; count],
            taken: vec![false; count],
            start: IVec2::ZERO,
            buildings: 0,
            things,
            random: fastrand::Rng::with_seed(SEED),
        };
        let mut islands = plan.islands();
        islands.sort_by_key(|island| (island.min + island.max - SIDE).length_squared());
        // Between the middle island and the garden beside it.
        plan.start = (2 * (islands[0].min + islands[0].max) + islands[1].min + islands[1].max) / 6;
        // One island in nine is a lake, and one a garden.
        let lakes: Vec<_> = islands.iter().copied().skip(5).step_by(9).collect();
        islands =
            (0..).zip(islands).filter(|(at, _)| at % 9 != 5).map(|(_, island)| island).collect();
        islands.iter().for_each(|island| plan.lay(island.min, island.max, Ground::Earth));
        islands.iter().for_each(|&island| plan.add_ways(island));
        islands.iter().for_each(|&island| plan.wear_shores(island));
        for (number, &island) in islands.iter().enumerate() {
            plan.settle(island, number % 8 == 1);
        }
        lakes.into_iter().for_each(|lake| plan.plant_lotus(lake));
        plan.launch_boats();
        assert_eq!(plan.buildings, BUILDINGS, "the map is too small");
        plan
    }

    pub fn ground(&self, cell: IVec2) -> Ground {
        index(cell).map_or(Ground::Water, |at| self.ground[at])
    }

    pub fn placed(&self, cell: IVec2) -> Option<Placed> {
        self.placed[index(cell)?]
    }

    /// Long canals run one way, and short ones join them like the joints of brickwork.
    fn islands(&mut self) -> Vec<Island> {
        let (mut islands, mut x) = (Vec::new(), CANAL);
        while x < SIDE - 20 {
            let (width, mut y) = (self.random.i32(11..17), self.random.i32(CANAL..12));
            while y < SIDE - 24 {
                let depth = self.random.i32(11..21);
                islands.push(Island { min: ivec2(x, y), max: ivec2(x + width, y + depth) });
                y += depth + CANAL;
            }
            x += width + CANAL;
        }
        islands
    }

    fn lay(&mut self, min: IVec2, max: IVec2, ground: Ground) {
        cells(min, max).filter_map(index).for_each(|at| self.ground[at] = ground);
    }

    fn take(&mut self, min: IVec2, max: IVec2) {
        cells(min, max).filter_map(index).for_each(|at| self.taken[at] = true);
    }

    fn is_all(&self, min: IVec2, max: IVec2, ground: Ground) -> bool {
        cells(min, max)
            .all(|cell| index(cell).is_some_and(|at| self.ground[at] == ground && !self.taken[at]))
    }

    /// Lanes along the far shores, perhaps quays along the near ones, and a street to each bridge.
    fn add_ways(&mut self, Island { min, max }: Island) {
        for (across, along) in [(IVec2::X, IVec2::Y), (IVec2::Y, IVec2::X)] {
            self.lay(min + 1, max * along + (min + 2) * across, Ground::Road);
            if self.random.u8(..5) < 2 {
                self.lay((max - 1) * across + (min + 1) * along, max, Ground::Road);
            }
            let length = (max - min).dot(along);
            for _ in 0..6 {
                let street = (min + self.random.i32(4..length - 3)) * along;
                let foot = street + (max - 1) * across;
                let landing = foot + (CANAL + 1) * across;
                if (-1..=1).all(|by| self.ground(landing + by * along) != Ground::Water) {
                    self.lay(street + (min + 1) * across, foot + 1, Ground::Road);
                    self.lay(landing, landing + across + 1, Ground::Road);
                    self.put(Role::Bridge, foot, along == IVec2::X);
                    self.take(foot - along, landing + along + 1);
                    break;
                }
            }
        }
    }

    /// Lets the water into an island's corners and verges, so that no shore is one straight line.
    fn wear_shores(&mut self, Island { min, max }: Island) {
        let mut bays = Vec::new();
        for corner in cells(IVec2::ZERO, IVec2::splat(2)) {
            let size = ivec2(self.random.i32(1..5), self.random.i32(1..5));
            let first = min + corner * (max - min - size);
            // A lane runs one cell in from each far shore.
            bays.push((first, size));
            bays.push((first + corner * (size - size.with_x(1)), size.with_x(1)));
            bays.push((first + corner * (size - size.with_y(1)), size.with_y(1)));
        }
        for (first, size) in bays {
            if self.is_all(first, first + size, Ground::Earth) && self.random.u8(..4) > 0 {
                self.lay(first, first + size, Ground::Water);
            }
        }
    }

    fn pick(&mut self, role: Role) -> usize {
        let suited = (0..self.things.len()).filter(|&at| self.things[at].role == role);
        self.random.choice(suited.collect::<Vec<_>>()).expect("every role has a thing")
    }

    fn put(&mut self, role: Role, cell: IVec2, flipped: bool) {
        let placed = Placed { thing: self.pick(role), flipped };
        self.placed[index(cell).expect("a cell of the map")] = Some(placed);
    }

    /// Puts something on bare earth with its plot's last cell at `last`, if there is room after `least`.
    fn try_put(&mut self, role: Role, last: IVec2, least: IVec2) -> bool {
        let is_building = !matches!(role, Role::Willow | Role::Tree);
        let is_open = |by: IVec2| self.ground(last + by) != Ground::Earth;
        // A house faces the street or the water.
        let (right, left) = (is_open(IVec2::X), is_open(IVec2::Y));
        let flipped =
            if right == left || self.random.u8(..5) == 0 { self.random.bool() } else { right };
        let thing = self.pick(role);
        let size = self.things[thing].size;
        let first = last + 1 - if flipped { ivec2(size.y, size.x) } else { size };
        let fits = first.cmpge(least).all() && self.is_all(first, last + 1, Ground::Earth);
        if !fits || is_building && self.buildings == BUILDINGS {
            return false;
        }
        self.take(first, last + 1);
        self.placed[index(first).expect("it fits")] = Some(Placed { thing, flipped });
        self.buildings += usize::from(is_building);
        true
    }

    fn settle(&mut self, Island { min, max }: Island, is_garden: bool) {
        let has_town = self.buildings < BUILDINGS;
        if is_garden {
            for role in [Role::Pagoda, Role::Pavilion] {
                cells(min, max - 1).rev().any(|last| self.try_put(role, last, min + 2));
            }
        }
        for last in cells(min, max).rev().filter(|_| !is_garden) {
            match self.random.u8(..100) {
                ..11 => _ = self.try_put(Role::Tree, last, min + 2),
                11..16 => _ = self.try_put(Role::Hall, last, min + 2),
                _ => {}
            }
            (0..3).any(|_| self.try_put(Role::House, last, min + 2));
        }
        for cell in cells(min, max) {
            let beside = |ground| {
                [IVec2::X, IVec2::Y, -IVec2::X, -IVec2::Y]
                    .iter()
                    .any(|&by| self.ground(cell + by) == ground)
            };
            let (by_water, by_road) = (beside(Ground::Water), beside(Ground::Road));
            let role = match self.random.u8(..if has_town { 100 } else { 250 }) {
                ..15 if by_water => Role::Willow,
                15..22 => Role::Tree,
                22..36 if !by_water => Role::Tree,
                36..45 if by_road && !is_garden => Role::Stall,
                _ => continue,
            };
            self.try_put(role, cell, min);
        }
    }

    fn plant_lotus(&mut self, Island { min, max }: Island) {
        for cell in cells(min - 1, max + 1) {
            let thickness = crate::noise::smooth(cell.as_vec2() / 3.5, 1);
            if thickness > 0.58 && self.random.u8(..3) > 0 {
                let flipped = self.random.bool();
                self.put(Role::Lotus, cell, flipped);
                self.take(cell, cell + 1);
            }
        }
    }

    /// A boat needs a clear reach to ply, away from the banks.
    fn launch_boats(&mut self) {
        for cell in cells(IVec2::ZERO, IVec2::splat(SIDE)) {
            let flipped = self.random.bool();
            let reach = if flipped { ivec2(1, 3) } else { ivec2(3, 1) };
            if self.random.u8(..6) == 0
                && self.is_all(cell - reach, cell + reach + 1, Ground::Water)
            {
                self.put(Role::Boat, cell, flipped);
                self.take(cell - reach / 2, cell + reach / 2 + 1);
            }
        }
    }
}
