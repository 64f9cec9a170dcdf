//! The pathfinder. Cells cross the boundary as x and y in turn.

use lissom::path::{self, Answer, Goal, Grid, IVec2, Moves, Pathfinder, Ticket};
use wasm_bindgen::prelude::*;

use crate::Result;

/// A pathfinder, and the answers of its last step.
#[wasm_bindgen]
pub struct Finder {
    finder: Pathfinder,
    answers: Vec<Answer>,
    /// See [`Finder::step`].
    summary: Vec<f64>,
}

/// Which of a request's goals get a route.
#[wasm_bindgen]
#[derive(Clone, Copy)]
pub enum Wanted {
    /// The cheapest to reach.
    Nearest,
    /// Each that can be reached.
    All,
}

#[wasm_bindgen]
impl Finder {
    /// Without `weights`, every cell has `weight`.
    #[wasm_bindgen(constructor)]
    pub fn new(
        width: u32,
        height: u32,
        diagonals: bool,
        weight: u8,
        weights: Option<Vec<u8>>,
    ) -> Result<Self> {
        let moves = if diagonals { Moves::Eight } else { Moves::Four };
        let grid = match weights {
            Some(weights) => Grid::new([width, height], moves, weights),
            None => Grid::filled([width, height], moves, weight),
        };
        Ok(Self { finder: Pathfinder::new(grid?), answers: Vec::new(), summary: Vec::new() })
    }

    /// A cell's weight.
    pub fn weight(&self, x: i32, y: i32) -> Result<u8> {
        Ok(self.finder.grid().weight([x, y])?)
    }

    /// Gives the count of walls built.
    pub fn fill(&mut self, x: i32, y: i32, width: u32, height: u32, weight: u8) -> Result<u32> {
        self.finder.fill([x, y], [width, height], weight)?;
        Ok(self.finder.grid().walls_built())
    }

    /// Gives the ticket.
    pub fn request(&mut self, ends: &[i32], wanted: Wanted, priority: i8) -> Result<f64> {
        let ends: &[IVec2] = bytemuck::cast_slice(ends);
        let goal = match wanted {
            Wanted::Nearest => Goal::Nearest(&ends[1..]),
            Wanted::All => Goal::All(&ends[1..]),
        };
        Ok(self.finder.request(ends[0], goal, priority)?.to_bits() as f64)
    }

    /// Withdraws a request.
    pub fn cancel(&mut self, ticket: f64) {
        self.finder.cancel(Ticket::from_bits(ticket as u64));
    }

    /// Whether a step would do nothing.
    pub fn is_idle(&self) -> bool {
        self.finder.is_idle()
    }

    /// The index of the first of a route's cells that a wall keeps a walker from.
    pub fn first_blocked(&self, cells: &[i32]) -> Option<usize> {
        self.finder.grid().first_blocked(bytemuck::cast_slice(cells))
    }

    /// Gives the length of the summary. That holds each answer's ticket and number of routes, then
    /// each route's goal, cost, number of cells and their address. All last until the next step.
    pub fn step(&mut self, budget: Option<u32>) -> usize {
        self.answers.clear();
        self.summary.clear();
        self.finder.step(budget.unwrap_or(path::DEFAULT_BUDGET), &mut self.answers);
        for Answer { ticket, routes } in &self.answers {
            self.summary.extend([ticket.to_bits() as f64, routes.len() as f64]);
            for route in routes {
                let (count, address) = (route.cells().len(), route.cells().as_ptr().addr());
                self.summary.extend([
                    route.goal() as f64,
                    route.cost(),
                    count as f64,
                    address as f64,
                ]);
            }
        }
        self.summary.len()
    }

    /// The address of the last step's summary.
    pub fn summary(&self) -> *const f64 {
        self.summary.as_ptr()
    }
}
