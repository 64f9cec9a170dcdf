//! Rectangular arrays: pictures, colour planes and maps of cells.

use std::ops::{Index, IndexMut, Range};

use serde::{Deserialize, Serialize};

/// A pixel: red, green, blue and alpha, in sRGB.
pub type Rgba = [u8; 4];

/// A decoded image.
pub type Picture = Grid<Rgba>;

/// A rectangle of cells, from the top left.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Rect {
    /// The first column.
    pub x: usize,
    /// The first row.
    pub y: usize,
    /// The number of columns.
    pub width: usize,
    /// The number of rows.
    pub height: usize,
}

impl Rect {
    /// The columns covered.
    pub fn columns(self) -> Range<usize> {
        self.x..self.x + self.width
    }

    /// The rows covered.
    pub fn rows(self) -> Range<usize> {
        self.y..self.y + self.height
    }

    /// The number of cells covered.
    pub fn area(self) -> usize {
        self.width * self.height
    }

    /// The cells that both rectangles cover, if there are any.
    pub fn overlap(self, other: Rect) -> Option<Rect> {
        let (x, y) = (self.x.max(other.x), self.y.max(other.y));
        let (right, bottom) =
            (self.columns().end.min(other.columns().end), self.rows().end.min(other.rows().end));
        (x < right && y < bottom).then(|| Rect { x, y, width: right - x, height: bottom - y })
    }

    /// The smallest rectangle that covers both.
    pub fn union(self, other: Rect) -> Rect {
        let (x, y) = (self.x.min(other.x), self.y.min(other.y));
        let (right, bottom) =
            (self.columns().end.max(other.columns().end), self.rows().end.max(other.rows().end));
        Rect { x, y, width: right - x, height: bottom - y }
    }

    /// Every `(x, y)` covered, row by row.
    pub fn points(self) -> impl Iterator<Item = (usize, usize)> + Clone {
        self.rows().flat_map(move |y| self.columns().map(move |x| (x, y)))
    }

    /// Cuts the rectangle into blocks, row by row. Those at the right and bottom may be smaller.
    pub fn blocks(self, width: usize, height: usize) -> impl Iterator<Item = Rect> {
        self.rows().step_by(height).flat_map(move |y| {
            self.columns().step_by(width).map(move |x| Rect {
                x,
                y,
                width: width.min(self.x + self.width - x),
                height: height.min(self.y + self.height - y),
            })
        })
    }
}

/// Cells stored row by row, from the top left.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Grid<T> {
    /// Cells in a row.
    pub width: usize,
    /// The number of rows.
    pub height: usize,
    /// `width × height` cells.
    pub cells: Vec<T>,
}

impl<T: Copy> Grid<T> {
    /// A grid with one value everywhere.
    pub fn filled(width: usize, height: usize, value: T) -> Self {
        Self { width, height, cells: vec![value; width * height] }
    }

    /// A grid whose cell at `(x, y)` is `cell(x, y)`.
    pub fn from_fn(width: usize, height: usize, mut cell: impl FnMut(usize, usize) -> T) -> Self {
        let mut cells = Vec::with_capacity(width * height);
        for y in 0..height {
            cells.extend((0..width).map(|x| cell(x, y)));
        }
        Self { width, height, cells }
    }

    /// A grid of the same size with every cell converted.
    pub fn map<U>(&self, convert: impl FnMut(T) -> U) -> Grid<U> {
        let cells = self.cells.iter().copied().map(convert).collect();
        Grid { width: self.width, height: self.height, cells }
    }

    /// The grid with its rows in the other order.
    pub fn upside_down(mut self) -> Self {
        self.cells.reverse();
        self.cells.chunks_mut(self.width.max(1)).for_each(<[T]>::reverse);
        self
    }

    /// A copy of the cells in `rect`.
    pub fn crop(&self, rect: Rect) -> Self {
        let cells = self.rows_in(rect).flatten().copied().collect();
        Self { width: rect.width, height: rect.height, cells }
    }

    /// The whole grid as a rectangle.
    pub fn rect(&self) -> Rect {
        Rect { x: 0, y: 0, width: self.width, height: self.height }
    }

    /// One row.
    #[inline]
    pub fn row(&self, y: usize) -> &[T] {
        &self.cells[y * self.width..][..self.width]
    }

    /// One row, to write to.
    #[inline]
    pub fn row_mut(&mut self, y: usize) -> &mut [T] {
        &mut self.cells[y * self.width..][..self.width]
    }

    /// The parts of rows that lie inside `rect`.
    #[inline]
    pub fn rows_in(&self, rect: Rect) -> impl Iterator<Item = &[T]> {
        rect.rows().map(move |y| &self.row(y)[rect.columns()])
    }

    /// The smallest rectangle that holds every wanted cell of `within`, if there is one.
    pub fn bounds(&self, within: Rect, wanted: impl Fn(T) -> bool) -> Option<Rect> {
        let (mut left, mut right, mut rows) = (usize::MAX, 0, None);
        for (y, row) in within.rows().zip(self.rows_in(within)) {
            let Some(first) = row.iter().position(|&cell| wanted(cell)) else { continue };
            left = left.min(first);
            right = right.max(row.iter().rposition(|&cell| wanted(cell)).unwrap_or(first));
            rows = Some((rows.map_or(y, |(top, _)| top), y));
        }
        rows.map(|(top, bottom)| Rect {
            x: within.x + left,
            y: top,
            width: right - left + 1,
            height: bottom - top + 1,
        })
    }
}

impl Picture {
    /// The pixels as bytes: four to a pixel, no padding.
    pub fn bytes(&self) -> &[u8] {
        self.cells.as_flattened()
    }

    /// Whether every pixel of `rect` has full alpha.
    pub fn is_opaque_in(&self, rect: Rect) -> bool {
        self.rows_in(rect).all(|row| row.iter().fold(255, |all, pixel| all & pixel[3]) == 255)
    }
}

impl<T> Index<(usize, usize)> for Grid<T> {
    type Output = T;

    #[inline]
    fn index(&self, (x, y): (usize, usize)) -> &T {
        &self.cells[y * self.width + x]
    }
}

impl<T> IndexMut<(usize, usize)> for Grid<T> {
    #[inline]
    fn index_mut(&mut self, (x, y): (usize, usize)) -> &mut T {
        &mut self.cells[y * self.width + x]
    }
}
