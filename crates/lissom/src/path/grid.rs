//! The map as the game sees it.

use std::f64::consts::SQRT_2;

use glam::IVec2;

use super::Error;

/// The weight of a cell that cannot be entered.
pub const WALL: u8 = 0;
/// The longest side of a grid, in cells.
pub const MAX_SIDE: u32 = 8192;

/// The steps that a walker can take.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Moves {
    /// Along rows and columns.
    Four,
    /// Diagonally too, but never past the corner of a wall.
    Eight,
}

/// A weight for each cell: [`WALL`], or what it costs to cross.
///
/// A step costs its length times the mean weight of its two cells, so it is the same both ways.
#[derive(Clone, Debug)]
pub struct Grid {
    size: IVec2,
    moves: Moves,
    weights: Vec<u8>,
    walls_built: u32,
}

impl Grid {
    /// Takes the weights row by row, from the top left.
    pub fn new(size: [u32; 2], moves: Moves, weights: Vec<u8>) -> Result<Self, Error> {
        let cells = cell_count(size)?;
        if weights.len() != cells {
            return Err(Error::Weights { cells, weights: weights.len() });
        }
        Ok(Self { size: size.map(|side| side as i32).into(), moves, weights, walls_built: 0 })
    }

    /// A grid with one weight everywhere.
    pub fn filled(size: [u32; 2], moves: Moves, weight: u8) -> Result<Self, Error> {
        Self::new(size, moves, vec![weight; cell_count(size)?])
    }

    /// The width and height.
    pub fn size(&self) -> IVec2 {
        self.size
    }

    /// The steps that routes are made of.
    pub fn moves(&self) -> Moves {
        self.moves
    }

    /// A cell's weight.
    pub fn weight(&self, cell: impl Into<IVec2>) -> Result<u8, Error> {
        self.check(cell.into()).map(|cell| self.weights[self.index(cell)])
    }

    /// How often a cell has become a wall. While it stays the same, no route can have been cut.
    pub fn walls_built(&self) -> u32 {
        self.walls_built
    }

    /// The index of the first of these neighbouring cells that cannot be stepped onto.
    ///
    /// The first cell is where the walker stands, so it may be a wall.
    pub fn first_blocked(&self, cells: &[IVec2]) -> Option<usize> {
        let is_open = |cell| self.weight(cell).is_ok_and(|weight| weight != WALL);
        let blocked = cells.array_windows().position(|&[from, to]| {
            let corners = [IVec2::new(from.x, to.y), IVec2::new(to.x, from.y)];
            !is_open(to) || (from.cmpne(to).all() && !corners.into_iter().all(is_open))
        });
        blocked.map(|step| step + 1)
    }

    /// What it costs to walk along neighbouring cells of the grid.
    pub(super) fn cost(&self, cells: &[IVec2]) -> f64 {
        let mut weights = [0; 2];
        for &[from, to] in cells.array_windows() {
            let both = [from, to].map(|cell| u64::from(self.weights[self.index(cell)]));
            weights[usize::from(from.cmpne(to).all())] += both[0] + both[1];
        }
        cost_of(weights)
    }

    pub(super) fn check(&self, cell: IVec2) -> Result<IVec2, Error> {
        let is_inside = cell.as_uvec2().cmplt(self.size.as_uvec2()).all();
        if is_inside { Ok(cell) } else { Err(Error::OffGrid { cell, size: self.size }) }
    }

    pub(super) fn cell_count(&self) -> usize {
        self.weights.len()
    }

    /// The weight of a cell that has been checked.
    pub(super) fn at(&self, cell: IVec2) -> u8 {
        self.weights[self.index(cell)]
    }

    /// Sets a cell that has been checked. If that changes it, this gives the old weight.
    pub(super) fn set(&mut self, cell: IVec2, weight: u8) -> Option<u8> {
        let index = self.index(cell);
        let old = std::mem::replace(&mut self.weights[index], weight);
        self.walls_built = self.walls_built.wrapping_add(u32::from(old != WALL && weight == WALL));
        (old != weight).then_some(old)
    }

    fn index(&self, cell: IVec2) -> usize {
        (cell.y * self.size.x + cell.x) as usize
    }
}

/// Takes the weights at both ends of all straight steps, added up, and of all diagonal ones.
pub(super) fn cost_of([straight, diagonal]: [u64; 2]) -> f64 {
    (straight as f64 + diagonal as f64 * SQRT_2) / 2.0
}

fn cell_count([width, height]: [u32; 2]) -> Result<usize, Error> {
    let fits = [width, height].iter().all(|side| (1..=MAX_SIDE).contains(side));
    if fits { Ok((width * height) as usize) } else { Err(Error::Size(width, height)) }
}
