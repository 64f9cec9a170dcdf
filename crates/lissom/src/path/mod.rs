//! The cheapest routes across a grid, for all characters from one queue, a slice per frame.
//!
//! It needs no scene, and works beside any engine.
//!
//! ```
//! use lissom::path::{DEFAULT_BUDGET, Goal, Grid, Moves, Pathfinder, WALL};
//!
//! let mut finder = Pathfinder::new(Grid::filled([64, 64], Moves::Eight, 3)?);
//! finder.fill([0, 10], [64, 1], 1)?; // A road.
//! finder.fill([20, 11], [4, 4], WALL)?; // A house.
//! let ticket = finder.request([2, 12], Goal::One([60, 12].into()), 0)?;
//!
//! let mut answers = Vec::new();
//! while answers.is_empty() {
//!     finder.step(DEFAULT_BUDGET, &mut answers); // Once a frame.
//! }
//! assert_eq!(answers[0].ticket, ticket);
//! assert!(answers[0].routes[0].cells().contains(&[30, 10].into()));
//! # Ok::<(), lissom::path::Error>(())
//! ```

mod bound;
mod budget;
mod chart;
mod front;
mod grid;
mod landmarks;
mod queue;
mod regions;
mod route;
mod search;
mod terrain;

pub use glam::IVec2;
pub use grid::{Grid, MAX_SIDE, Moves, WALL};
pub use queue::{Answer, DEFAULT_BUDGET, Goal, MAX_GOALS, Pathfinder, Ticket};
pub use route::Route;

/// A call that was refused. It has changed nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A cell is not on the grid.
    #[error(
        "Cell {}, {} is off the grid, which runs from 0, 0 to {}, {}.",
        cell.x, cell.y, size.x - 1, size.y - 1
    )]
    OffGrid {
        /// The cell.
        cell: IVec2,
        /// The grid's width and height.
        size: IVec2,
    },
    /// A side of the grid is 0, or over [`MAX_SIDE`].
    #[error("A grid's sides must be 1 to {MAX_SIDE} cells, not {0} by {1}.")]
    Size(u32, u32),
    /// The weights do not cover the grid exactly.
    #[error("The grid has {cells} cells but {weights} weights. Give one for each, row by row.")]
    Weights {
        /// The width times the height.
        cells: usize,
        /// The number given.
        weights: usize,
    },
    /// A request has more than [`MAX_GOALS`] goals.
    #[error("A request may have {MAX_GOALS} goals, not {0}. Split it.")]
    TooManyGoals(usize),
}
