//! An array that the GPU keeps a copy of.

use std::ops::Range;

use bytemuck::Pod;

/// Changes this close together go up as one, since a call costs more than the bytes between.
const GAP_BYTES: usize = 1024;

/// An array, and the parts of it that changed in this frame.
///
/// Its length is a power of two from 256 up, or zero. When that changes, the GPU's copy must be
/// made anew: the changes then cover all that is in use.
#[derive(Debug, Default)]
pub struct Mirror<T> {
    pub(crate) items: Vec<T>,
    changes: Changes,
}

/// The part of a mirror that does not depend on its type, so that its code is there only once.
#[derive(Debug, Default)]
struct Changes {
    ranges: Vec<Range<usize>>,
    /// One past the last item ever written.
    high_water: usize,
}

impl Changes {
    fn add(&mut self, range: Range<usize>, gap: usize) {
        self.high_water = self.high_water.max(range.end);
        match self.ranges.last_mut() {
            _ if range.is_empty() => {}
            Some(last) if range.start <= last.end + gap && last.start <= range.end + gap => {
                *last = last.start.min(range.start)..last.end.max(range.end);
            }
            _ => self.ranges.push(range),
        }
    }

    fn add_all(&mut self) {
        self.ranges.clear();
        self.add(0..self.high_water, 0);
    }
}

impl<T: Pod> Mirror<T> {
    /// The whole array.
    pub fn items(&self) -> &[T] {
        &self.items
    }

    /// The whole array, as the GPU takes it.
    pub fn bytes(&self) -> &[u8] {
        bytemuck::cast_slice(&self.items)
    }

    /// The items to upload.
    pub fn changes(&self) -> &[Range<usize>] {
        &self.changes.ranges
    }

    pub(crate) fn changed_bytes(&self) -> u64 {
        (self.changes().iter().map(Range::len).sum::<usize>() * size_of::<T>()) as u64
    }

    #[inline(always)]
    pub(crate) fn reserve(&mut self, length: usize) {
        if length > self.items.len() {
            self.grow(length);
        }
    }

    #[cold]
    fn grow(&mut self, length: usize) {
        self.items.resize(length.next_power_of_two().max(256), T::zeroed());
        // Enough for changes in rising order, so that a busier frame does not allocate.
        self.changes.ranges.reserve(self.bytes().len() / GAP_BYTES);
        self.mark_all();
    }

    #[inline]
    pub(crate) fn set(&mut self, index: usize, item: T) {
        self.reserve(index + 1);
        self.items[index] = item;
        self.mark(index..index + 1);
    }

    /// Notes a change that was made straight to `items`.
    #[inline]
    pub(crate) fn mark(&mut self, range: Range<usize>) {
        self.changes.add(range, GAP_BYTES / size_of::<T>());
    }

    pub(crate) fn mark_all(&mut self) {
        self.changes.add_all();
    }

    /// Moves the changes into `changes`, in place of what it held.
    pub(crate) fn take_changes(&mut self, changes: &mut Vec<Range<usize>>) {
        changes.clear();
        changes.append(&mut self.changes.ranges);
    }

    pub(crate) fn forget_changes(&mut self) {
        self.changes.ranges.clear();
    }
}
