//! One best-first search, which can stop after any cell and go on later.

use glam::IVec2;

use super::bound::Bound;
use super::budget::Budget;
use super::chart::Chart;
use super::front::Front;
use super::grid::cost_of;
use super::terrain::{Direction, Place, STEPS, Terrain, directions};

const EXPAND_PRICE: usize = 6;
const REACH_PRICE: usize = 4;
const GOAL_PRICE: usize = 8;

/// What a search knows of a place. From the top: the cost so far, whether it has been expanded, and
/// the direction of arrival.
///
/// Each search counts its costs on from the last one's, so it knows its own visits and wipes none.
#[derive(Clone, Copy, Default)]
pub(super) struct Visit(u64);

impl Visit {
    const COST_SHIFT: u32 = 5;
    const EXPANDED: u64 = 16;
    const NO_ARRIVAL: usize = 8;
    /// Counting starts again past this, which leaves room for the dearest route on the largest grid.
    const LAST_START: u64 = 1 << 58;

    #[inline(always)]
    fn new(cost: u64, arrival: Direction) -> Self {
        Self(cost << Self::COST_SHIFT | arrival as u64)
    }

    #[inline(always)]
    fn cost(self) -> u64 {
        self.0 >> Self::COST_SHIFT
    }

    #[inline(always)]
    fn arrival(self) -> Option<Direction> {
        Some(self.0 as usize & 15).filter(|&direction| direction != Self::NO_ARRIVAL)
    }
}

/// A route that is being followed back from its goal.
struct Trail {
    cells: Vec<IVec2>,
    cost_left: u64,
    arrival: Option<Direction>,
    /// As [`cost_of`] takes them.
    weights: [u64; 2],
}

/// Its memory is kept from one search to the next.
#[derive(Default)]
pub(super) struct Search {
    pub visits: Vec<Visit>,
    /// The cells of each route so far, and its cost.
    pub found: Vec<(Vec<IVec2>, f64)>,
    /// The cost at the start, and the highest so far.
    first_cost: u64,
    last_cost: u64,
    goals: Vec<IVec2>,
    routes_wanted: usize,
    bound: Bound,
    front: Front,
    trail: Option<Trail>,
}

impl Search {
    /// Starts a search for the cheapest route to one goal, or to each. It must be [ended](Self::end).
    pub fn begin(
        &mut self,
        chart: &mut Chart,
        (start, goals): (IVec2, &[IVec2]),
        wants_all: bool,
        budget: &mut Budget,
    ) {
        budget.spend(GOAL_PRICE * (goals.len() + 2));
        if self.last_cost > Visit::LAST_START {
            self.visits.fill(Visit::default());
            self.last_cost = 0;
        }
        self.last_cost += 1;
        self.first_cost = self.last_cost;
        for &goal in goals {
            let is_listed = chart.terrain.tiles[chart.terrain.place(goal)].is_goal;
            if !is_listed && chart.joins(start, goal) {
                chart.terrain.set_goal(goal, true);
                self.goals.push(goal);
            }
        }
        self.routes_wanted = if wants_all { self.goals.len() } else { self.goals.len().min(1) };
        self.bound = Bound::new(chart, &self.goals);
        self.visits[chart.terrain.place(start)] = Visit::new(self.first_cost, Visit::NO_ARRIVAL);
        self.front.push(self.first_cost, start);
    }

    pub fn end(&mut self, chart: &mut Chart) {
        self.goals.drain(..).for_each(|goal| chart.terrain.set_goal(goal, false));
        self.found.clear();
        self.front.clear();
        self.trail = None;
    }

    /// Says whether it has found all that it will.
    pub fn advance(&mut self, chart: &Chart, budget: &mut Budget) -> bool {
        while self.found.len() < self.routes_wanted {
            if !budget.remains() {
                return false;
            }
            if let Some(trail) = self.trail.take() {
                self.follow_back(&chart.terrain, trail, budget);
            } else if let Some(cell) = self.front.pop() {
                self.expand(chart, cell, budget);
            } else {
                break;
            }
        }
        true
    }

    #[inline(always)]
    fn expand(&mut self, chart: &Chart, cell: IVec2, budget: &mut Budget) {
        let terrain = &chart.terrain;
        let place = terrain.place(cell);
        let visit = self.visits[place];
        let mut work = EXPAND_PRICE;
        if visit.0 & Visit::EXPANDED != 0 {
            return budget.spend(work);
        }
        self.visits[place].0 |= Visit::EXPANDED;
        if terrain.tiles[place].is_goal {
            let (cost_left, arrival) = (visit.cost(), visit.arrival());
            self.trail = Some(Trail { cells: vec![cell], cost_left, arrival, weights: [0; 2] });
        }
        for direction in directions(terrain.successors(place, visit.arrival())) {
            work += 1;
            let Some(steps) = terrain.jump(cell, direction, &mut work) else { continue };
            let next = terrain.ahead(place, direction, steps);
            let step_cost = terrain.step_cost(place, next, direction);
            let cost = visit.cost() + u64::from(steps) * u64::from(step_cost);
            if (self.first_cost..=cost).contains(&self.visits[next].cost()) {
                continue;
            }
            work += REACH_PRICE;
            self.visits[next] = Visit::new(cost, direction);
            self.last_cost = self.last_cost.max(cost);
            let cell = cell + STEPS[direction] * steps as i32;
            self.front.push(cost + self.bound.from(chart, cell, next), cell);
        }
        budget.spend(work);
    }

    /// A jump began at the first cell behind it that was visited at just the cost that is left.
    fn follow_back(&mut self, terrain: &Terrain, mut trail: Trail, budget: &mut Budget) {
        let mut cell = trail.cells[trail.cells.len() - 1];
        while let Some(direction) = trail.arrival {
            if !budget.remains() {
                self.trail = Some(trail);
                return;
            }
            budget.spend(1);
            let ends: [Place; 2] = [cell, cell - STEPS[direction]].map(|end| terrain.place(end));
            cell -= STEPS[direction];
            trail.cells.push(cell);
            trail.cost_left -= u64::from(terrain.step_cost(ends[0], ends[1], direction));
            let weights = ends.map(|end| u64::from(terrain.tiles[end].weight));
            trail.weights[direction % 2] += weights[0] + weights[1];
            let visit = self.visits[ends[1]];
            if visit.cost() == trail.cost_left {
                trail.arrival = visit.arrival();
            }
        }
        trail.cells.reverse();
        self.found.push((trail.cells, cost_of(trail.weights)));
    }
}

#[test]
fn a_search_stays_right_when_counting_starts_again() {
    let grid = super::Grid::filled([9, 9], super::Moves::Four, 1).unwrap();
    let (mut chart, mut search) = (Chart::new(&grid), Search::default());
    let budget = &mut Budget::new(u32::MAX);
    chart.catch_up(&grid, &mut search.visits, budget);
    search.last_cost = Visit::LAST_START;
    for x in [8, 3, 6] {
        search.begin(&mut chart, (IVec2::ZERO, &[IVec2::new(x, 8)]), false, budget);
        assert!(search.advance(&chart, budget) && search.found[0].1 == f64::from(x + 8));
        search.end(&mut chart);
    }
    assert!(search.last_cost < 1 << 20);
}
