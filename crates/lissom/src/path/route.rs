//! What a search delivers.

use glam::IVec2;

use super::Grid;

/// A way from a start to a goal.
#[derive(Clone, Debug, PartialEq)]
pub struct Route {
    pub(super) cells: Vec<IVec2>,
    pub(super) cost: f64,
    pub(super) goal: usize,
    /// The grid's count of walls when the route was last seen whole, and the cell it was seen from.
    pub(super) last_clear: (u32, usize),
}

impl Route {
    /// Every cell on the way, the start and the goal included.
    pub fn cells(&self) -> &[IVec2] {
        &self.cells
    }

    /// The sum of its steps' costs, as the grid stood when it was delivered.
    pub fn cost(&self) -> f64 {
        self.cost
    }

    /// Which of the request's goals it leads to.
    pub fn goal(&self) -> usize {
        self.goal
    }

    /// For a walker on the cell with index `reached`: the index of the first cell ahead that a new
    /// wall keeps it from.
    ///
    /// It is cheap enough for every frame, as it looks only when a wall has been built.
    pub fn cut_at(&mut self, grid: &Grid, reached: usize) -> Option<usize> {
        let (walls_built, from) = self.last_clear;
        if walls_built == grid.walls_built() && from <= reached {
            return None;
        }
        let blocked = grid.first_blocked(self.cells.get(reached..)?);
        if blocked.is_none() {
            self.last_clear = (grid.walls_built(), reached);
        }
        blocked.map(|ahead| reached + ahead)
    }
}
