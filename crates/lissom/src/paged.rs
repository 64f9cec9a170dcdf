//! A list that grows a page at a time.

use std::ops::{Index, IndexMut};

const PAGE: usize = 32;

/// For large items. One long array of them would be copied each time that it doubled, and could not
/// be made again where it had been freed once anything small had settled there.
#[derive(Debug, Default)]
pub(crate) struct Paged<T> {
    pages: Vec<Box<[T; PAGE]>>,
    length: usize,
}

impl<T: Default> Paged<T> {
    pub fn len(&self) -> usize {
        self.length
    }

    /// Adds the default item.
    pub fn grow(&mut self) {
        if self.length.is_multiple_of(PAGE) {
            self.pages.push(Box::new(std::array::from_fn(|_| T::default())));
        }
        self.length += 1;
    }
}

impl<T> Index<usize> for Paged<T> {
    type Output = T;

    fn index(&self, index: usize) -> &T {
        &self.pages[index / PAGE][index % PAGE]
    }
}

impl<T> IndexMut<usize> for Paged<T> {
    fn index_mut(&mut self, index: usize) -> &mut T {
        &mut self.pages[index / PAGE][index % PAGE]
    }
}
