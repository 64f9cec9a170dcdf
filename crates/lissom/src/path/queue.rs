//! Serves requests one at a time, in order of priority.

use std::collections::{BTreeMap, VecDeque};

use glam::IVec2;

use super::budget::Budget;
use super::chart::Chart;
use super::search::Search;
use super::{Error, Grid, Route};

/// A slice of about 0.15 ms on a desktop.
pub const DEFAULT_BUDGET: u32 = 15_000;
/// The most goals that one request can have.
pub const MAX_GOALS: usize = 65_536;
/// How often a search is repeated for a route that is whole, but may no longer be the cheapest.
const MOST_REPEATS: u32 = 3;

/// Where to go.
#[derive(Clone, Copy, Debug)]
pub enum Goal<'a> {
    /// To this cell.
    One(IVec2),
    /// To whichever of these is the cheapest to reach.
    Nearest(&'a [IVec2]),
    /// To each of these that can be reached.
    All(&'a [IVec2]),
}

/// Names a request. Tickets sort in the order that they are served.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Ticket(u64);

impl Ticket {
    /// With the priority above them, they fit a JavaScript number.
    const SERIAL_BITS: u32 = 45;

    /// The ticket as a number below 2⁵³.
    pub fn to_bits(self) -> u64 {
        self.0
    }

    /// The ticket that gave this number.
    pub fn from_bits(bits: u64) -> Self {
        Self(bits)
    }
}

/// The one reply to a request.
#[derive(Clone, Debug, PartialEq)]
pub struct Answer {
    /// The request.
    pub ticket: Ticket,
    /// The cheapest first. There is none if no goal can be reached, or the start is a wall.
    pub routes: Vec<Route>,
}

struct Request {
    start: IVec2,
    /// Sorted, so that a route finds the goals that it serves.
    goals: Vec<IVec2>,
    /// Where each stood in the caller's list.
    goal_indices: Vec<u32>,
    wants_all: bool,
    repeats: u32,
    /// A search gives way only once, or urgent requests could undo it for ever.
    has_given_way: bool,
}

/// A grid, and the queue of requests for routes across it.
pub struct Pathfinder {
    grid: Grid,
    chart: Chart,
    search: Search,
    requests: BTreeMap<Ticket, Request>,
    /// Requests that have not been checked for an unreachable goal, which skips the queue.
    unscreened: VecDeque<Ticket>,
    serving: Option<Ticket>,
    issued: u64,
}

impl Pathfinder {
    /// This does no work: preparing the grid is sliced like the rest.
    pub fn new(grid: Grid) -> Self {
        Self {
            chart: Chart::new(&grid),
            grid,
            search: Search::default(),
            requests: BTreeMap::new(),
            unscreened: VecDeque::new(),
            serving: None,
            issued: 0,
        }
    }

    /// The grid, with every edit so far.
    pub fn grid(&self) -> &Grid {
        &self.grid
    }

    /// Sets the weight of a cell.
    pub fn set_weight(&mut self, cell: impl Into<IVec2>, weight: u8) -> Result<(), Error> {
        self.fill(cell, [1, 1], weight)
    }

    /// Sets the weight of a rectangle of cells, from its top left corner.
    pub fn fill(
        &mut self,
        corner: impl Into<IVec2>,
        size: [u32; 2],
        weight: u8,
    ) -> Result<(), Error> {
        let first = self.grid.check(corner.into())?;
        if size.contains(&0) {
            return Ok(());
        }
        let last = self.grid.check((first - 1).saturating_add_unsigned(size.into()))?;
        for y in first.y..=last.y {
            for cell in (first.x..=last.x).map(|x| IVec2::new(x, y)) {
                if let Some(old_weight) = self.grid.set(cell, weight) {
                    self.chart.note_edit(&self.grid, cell, old_weight);
                }
            }
        }
        Ok(())
    }

    /// Queues a request. Higher priorities go first, and equal ones in the order that they came.
    pub fn request(
        &mut self,
        start: impl Into<IVec2>,
        goal: Goal,
        priority: i8,
    ) -> Result<Ticket, Error> {
        let start = self.grid.check(start.into())?;
        let listed = match &goal {
            Goal::One(cell) => std::slice::from_ref(cell),
            Goal::Nearest(cells) | Goal::All(cells) => cells,
        };
        if listed.len() > MAX_GOALS {
            return Err(Error::TooManyGoals(listed.len()));
        }
        listed.iter().try_for_each(|&cell| self.grid.check(cell).map(drop))?;
        let mut goal_indices: Vec<_> = (0..listed.len() as u32).collect();
        goal_indices.sort_unstable_by_key(|&index| (listed[index as usize].to_array(), index));
        let goals = goal_indices.iter().map(|&index| listed[index as usize]).collect();

        self.issued += 1;
        let ticket =
            Ticket(u64::from(i8::MAX.abs_diff(priority)) << Ticket::SERIAL_BITS | self.issued);
        let wants_all = matches!(goal, Goal::All(_));
        let request =
            Request { start, goals, goal_indices, wants_all, repeats: 0, has_given_way: false };
        self.requests.insert(ticket, request);
        self.unscreened.push_back(ticket);
        Ok(ticket)
    }

    /// Withdraws a request, which then gets no answer. Says whether it was still waiting.
    pub fn cancel(&mut self, ticket: Ticket) -> bool {
        if self.serving == Some(ticket) {
            self.stop_serving();
        }
        self.requests.remove(&ticket).is_some()
    }

    /// The number of requests that have no answer yet.
    pub fn waiting(&self) -> usize {
        self.requests.len()
    }

    /// Whether a step would do nothing: no request waits, and the grid is fully prepared.
    pub fn is_idle(&self) -> bool {
        let chart = &self.chart;
        self.requests.is_empty()
            && chart.is_current()
            && chart.landmarks.is_finished(&chart.terrain)
    }

    /// Does a slice of work, and appends the answers that it finishes.
    ///
    /// The budget counts work and not time, so the same calls give the same answers in the same
    /// frames on every device. Behind a loading screen, `u32::MAX` does all that there is.
    pub fn step(&mut self, budget: u32, answers: &mut Vec<Answer>) {
        // A busy queue leaves the landmarks a share, as they make every later search shorter.
        let mut share = Budget::new(budget / 4);
        let budget = &mut Budget::new(budget);
        self.give_way();
        while budget.remains() {
            let Self { chart, grid, search, .. } = self;
            let is_between = self.serving.is_none();
            if is_between && !chart.catch_up(grid, &mut search.visits, budget) {
                return;
            }
            self.screen(answers, budget);
            budget.lend(&mut share, |loan| self.chart.refine(loan));
            let Some(ticket) = self.serving.or_else(|| self.serve_next(budget)) else {
                self.chart.refine(budget);
                if self.is_idle() {
                    return;
                }
                continue;
            };
            if self.search.advance(&self.chart, budget) {
                answers.extend(self.conclude(ticket, budget));
            }
        }
    }

    fn give_way(&mut self) {
        let first = self.requests.keys().next().copied();
        if let Some(ticket) = self.serving.filter(|&ticket| Some(ticket) != first)
            && let Some(request) = self.requests.get_mut(&ticket)
            && !std::mem::replace(&mut request.has_given_way, true)
        {
            self.stop_serving();
        }
    }

    fn screen(&mut self, answers: &mut Vec<Answer>, budget: &mut Budget) {
        if self.chart.may_miss_a_shortcut() {
            return;
        }
        while let Some(ticket) = self.unscreened.pop_front_if(|_| budget.remains()) {
            budget.spend(4);
            let Some(Request { start, goals, .. }) = self.requests.get(&ticket) else { continue };
            let reachable = goals.iter().position(|&goal| self.chart.joins(*start, goal));
            budget.spend(2 * reachable.unwrap_or(goals.len()));
            if reachable.is_none() {
                self.cancel(ticket);
                answers.push(Answer { ticket, routes: Vec::new() });
            }
        }
    }

    fn serve_next(&mut self, budget: &mut Budget) -> Option<Ticket> {
        let (&ticket, request) = self.requests.first_key_value()?;
        let ends = (request.start, request.goals.as_slice());
        self.search.begin(&mut self.chart, ends, request.wants_all, budget);
        self.serving = Some(ticket);
        self.serving
    }

    fn stop_serving(&mut self) {
        self.search.end(&mut self.chart);
        self.serving = None;
    }

    /// Holds the search's routes against the edits that it did not see. If they do not stand, the
    /// request keeps its place, and is searched again.
    fn conclude(&mut self, ticket: Ticket, budget: &mut Budget) -> Option<Answer> {
        let mut found = std::mem::take(&mut self.search.found);
        self.stop_serving();
        let request = self.requests.get_mut(&ticket)?;
        if !self.chart.is_current() {
            let mut may_be_beaten = self.chart.may_miss_a_shortcut();
            for (cells, cost) in &mut found {
                budget.spend(cells.len());
                if self.grid.at(request.start) == super::WALL
                    || self.grid.first_blocked(cells).is_some()
                {
                    return None;
                }
                let searched_cost = std::mem::replace(cost, self.grid.cost(cells));
                may_be_beaten |= *cost > searched_cost;
            }
            if may_be_beaten && request.repeats < MOST_REPEATS {
                request.repeats += 1;
                return None;
            }
        }
        let request = self.requests.remove(&ticket)?;
        Some(Answer { ticket, routes: request.label(found, self.grid.walls_built()) })
    }
}

impl Request {
    /// Gives each route the index of its goal. A goal that is listed twice gets the route twice.
    fn label(&self, found: Vec<(Vec<IVec2>, f64)>, walls_built: u32) -> Vec<Route> {
        let mut routes = Vec::with_capacity(found.len());
        for (cells, cost) in found {
            let end = cells[cells.len() - 1];
            let first = self.goals.partition_point(|goal| goal.to_array() < end.to_array());
            let listings = self.goals[first..].iter().take_while(|&&goal| goal == end);
            let count = if self.wants_all { listings.count() } else { 1 };
            for (cells, &goal) in std::iter::repeat_n(cells, count).zip(&self.goal_indices[first..])
            {
                routes.push(Route {
                    cells,
                    cost,
                    goal: goal as usize,
                    last_clear: (walls_built, 0),
                });
            }
        }
        routes
    }
}
