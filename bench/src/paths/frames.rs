//! Drives Lissom's queue as a game would: a slice per frame, at the default budget.

use lissom::path::{Answer, DEFAULT_BUDGET, Goal, Grid, Pathfinder, Route, Ticket};

use super::scenario::Trip;
use crate::cost;

pub struct Game<'a> {
    pub finder: Pathfinder,
    /// Takes the processor time of every slice that had work.
    slices_ms: &'a mut Vec<f64>,
}

impl<'a> Game<'a> {
    pub fn new(grid: &Grid, slices_ms: &'a mut Vec<f64>) -> Self {
        Self { finder: Pathfinder::new(grid.clone()), slices_ms }
    }

    pub fn frame(&mut self) -> Vec<Answer> {
        let (mut answers, start) = (Vec::new(), cost::thread_ms());
        self.finder.step(DEFAULT_BUDGET, &mut answers);
        self.slices_ms.push(cost::thread_ms() - start);
        answers
    }

    /// Gives the number of frames that it took.
    pub fn prepare(&mut self) -> usize {
        (0..).take_while(|_| !self.finder.is_idle() && self.frame().is_empty()).count()
    }

    pub fn request(&mut self, trip: &Trip) -> anyhow::Result<Ticket> {
        Ok(self.finder.request(trip.start, Goal::One(trip.goal), 0)?)
    }

    /// Queues all trips at once. Gives their routes in order, and the processor seconds.
    pub fn travel(&mut self, trips: &[Trip]) -> anyhow::Result<(Vec<Option<Route>>, f64)> {
        let (answers, seconds) = cost::of_work(|| {
            trips.iter().try_for_each(|trip| self.request(trip).map(drop))?;
            let mut answers = Vec::new();
            while self.finder.waiting() > 0 {
                answers.extend(self.frame());
            }
            anyhow::Ok(answers)
        });
        let mut answers = answers?;
        answers.sort_by_key(|answer| answer.ticket);
        Ok((answers.into_iter().map(|mut answer| answer.routes.pop()).collect(), seconds))
    }

    /// The frames that a trip waits when it is alone in the queue. The first step counts as one.
    pub fn frames_for(&mut self, trip: &Trip) -> anyhow::Result<f64> {
        self.request(trip)?;
        Ok((1..).find(|_| !self.frame().is_empty()).map_or(f64::NAN, f64::from))
    }
}

/// Walks a route with no help from the pathfinder, and says whether it is legal and costs `cost`.
pub fn is_right(grid: &Grid, trip: &Trip, route: Option<&Route>, cost: Option<f64>) -> bool {
    let (Some(cells), Some(cost)) = (route.map(Route::cells), cost) else {
        return route.is_none() && cost.is_none();
    };
    let weight = |x, y| grid.weight([x, y]).ok().filter(|&weight| weight > 0).map(f64::from);
    let steps = cells.array_windows().map(|&[from, to]| {
        weight(from.x, to.y).and(weight(to.x, from.y))?;
        let mean = (weight(from.x, from.y)? + weight(to.x, to.y)?) / 2.0;
        let squared = from.distance_squared(to);
        (1..=2).contains(&squared).then(|| mean * f64::from(squared).sqrt())
    });
    // The scenario files give six significant digits.
    let is_cheapest = |walked: f64| (walked - cost).abs() <= 1e-5 * cost + 1e-6;
    [cells[0], cells[cells.len() - 1]] == [trip.start, trip.goal]
        && steps.sum::<Option<f64>>().is_some_and(is_cheapest)
}
