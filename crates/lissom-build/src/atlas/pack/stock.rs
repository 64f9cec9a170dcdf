//! The shapes that wait for a place, indexed by the questions that the skyline asks.

use super::{Shape, Size};

const NONE: u32 = u32::MAX;
/// How far down a list to look. More finds little, and would make large sets quadratic.
const LOOKAHEAD: usize = 24;

/// Shapes in order of preference. Its memory is reused from one attempt to the next.
pub struct Stock {
    shapes: Vec<Shape>,
    /// For each item, its upright and turned shapes. `NONE` once it is taken.
    shapes_of: Vec<[u32; 2]>,
    /// A binary tree over `shapes`, with the least width and least height below each node.
    least: Vec<Size>,
    /// For each axis and length, the first shape of a list that `next` continues.
    first: [Vec<u32>; 2],
    next: Vec<[u32; 2]>,
}

impl Stock {
    pub fn new(items: usize, capacity: Size) -> Self {
        Self {
            shapes: Vec::new(),
            shapes_of: vec![[NONE; 2]; items],
            least: Vec::new(),
            first: capacity.map(|length| vec![NONE; length as usize + 1]),
            next: Vec::new(),
        }
    }

    pub fn refill(&mut self, shapes: &[Shape]) {
        for old in self.shapes.drain(..) {
            self.first[0][old.size[0] as usize] = NONE;
            self.first[1][old.size[1] as usize] = NONE;
        }
        self.shapes.extend_from_slice(shapes);
        self.next.resize(shapes.len(), [NONE; 2]);
        let leaves = shapes.len().next_power_of_two();
        self.least.clear();
        self.least.resize(2 * leaves, [NONE; 2]);
        for (index, shape) in shapes.iter().enumerate().rev() {
            self.shapes_of[shape.item as usize][usize::from(shape.rotated)] = index as u32;
            self.least[leaves + index] = shape.size;
            for axis in 0..2 {
                let first = &mut self.first[axis][shape.size[axis] as usize];
                self.next[index][axis] = std::mem::replace(first, index as u32);
            }
        }
        for node in (1..leaves).rev() {
            self.least[node] = self.least_of_children(node);
        }
    }

    pub fn is_empty(&self) -> bool {
        self.least[1][0] == NONE
    }

    /// The width of the narrowest waiting shape.
    pub fn narrowest(&self) -> u32 {
        self.least[1][0]
    }

    pub fn size(&self, index: usize) -> Size {
        self.shapes[index].size
    }

    /// Whether the item of a shape still waits.
    fn holds(&self, shape: Shape) -> bool {
        self.shapes_of[shape.item as usize] != [NONE; 2]
    }

    /// The most preferred shape that fits in `room`.
    pub fn first_within(&self, room: Size) -> Option<usize> {
        let (leaves, mut node) = (self.least.len() / 2, 1);
        loop {
            if self.least[node][0] <= room[0] && self.least[node][1] <= room[1] {
                if node >= leaves {
                    return Some(node - leaves);
                }
                node *= 2;
            } else {
                // On to the nearest subtree to the right.
                node = (node + 1) >> (node + 1).trailing_zeros();
                if node == 1 {
                    return None;
                }
            }
        }
    }

    /// The most preferred shape of exactly this length along `axis` whose other side is `wanted`.
    pub fn first_of_length(
        &mut self,
        axis: usize,
        length: u32,
        wanted: impl Fn(u32) -> bool,
    ) -> Option<usize> {
        let (mut previous, mut at, mut seen) =
            (None::<usize>, self.first[axis][length as usize], 0);
        while at != NONE && seen < LOOKAHEAD {
            let (index, shape) = (at as usize, self.shapes[at as usize]);
            at = self.next[index][axis];
            if !self.holds(shape) {
                // Taken shapes leave the lists when they are next met.
                match previous {
                    Some(previous) => self.next[previous][axis] = at,
                    None => self.first[axis][length as usize] = at,
                }
            } else if wanted(shape.size[1 - axis]) {
                return Some(index);
            } else {
                (previous, seen) = (Some(index), seen + 1);
            }
        }
        None
    }

    /// Removes a shape, and the other shape of its item.
    pub fn take(&mut self, index: usize) -> Shape {
        let shape = self.shapes[index];
        let both = std::mem::replace(&mut self.shapes_of[shape.item as usize], [NONE; 2]);
        for index in both.into_iter().filter(|&index| index != NONE) {
            let (mut node, mut least) = (self.least.len() / 2 + index as usize, [NONE; 2]);
            while std::mem::replace(&mut self.least[node], least) != least && node > 1 {
                node /= 2;
                least = self.least_of_children(node);
            }
        }
        shape
    }

    /// Gives up on what still waits, and returns one shape of each such item.
    pub fn drain(&mut self) -> Vec<Shape> {
        let mut waits = |item: u32| {
            std::mem::replace(&mut self.shapes_of[item as usize], [NONE; 2]) != [NONE; 2]
        };
        self.shapes.iter().copied().filter(|shape| waits(shape.item)).collect()
    }

    fn least_of_children(&self, node: usize) -> Size {
        let (left, right) = (self.least[2 * node], self.least[2 * node + 1]);
        [left[0].min(right[0]), left[1].min(right[1])]
    }
}
