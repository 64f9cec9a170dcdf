//! Sets of small numbers, a bit each.

use std::ops::Range;

/// The bits in a word. It is 32 because JavaScript writes some of these sets.
pub(crate) const WORD: usize = 32;

/// Number `n` is bit `n % 32` of word `n / 32`.
#[derive(Clone, Debug, Default)]
pub(crate) struct Bits {
    pub words: Vec<u32>,
    /// False if it is known to be empty. In a large world even reading the words takes time.
    pub may_have_any: bool,
}

impl Bits {
    /// Makes room for the numbers below `end`.
    pub fn reserve(&mut self, end: usize) {
        while self.words.len() * WORD < end {
            self.words.push(0);
        }
    }

    #[inline(always)]
    pub fn contains(&self, number: usize) -> bool {
        self.words.get(number / WORD).is_some_and(|word| word >> (number % WORD) & 1 == 1)
    }

    #[inline(always)]
    pub fn insert(&mut self, number: usize) {
        self.insert_word(number / WORD, 1 << (number % WORD));
    }

    #[inline(always)]
    pub fn insert_word(&mut self, index: usize, word: u32) {
        self.words[index] |= word;
        self.may_have_any = true;
    }

    #[inline(always)]
    pub fn remove(&mut self, number: usize) {
        self.words[number / WORD] &= !(1 << (number % WORD));
    }

    pub fn insert_range(&mut self, numbers: Range<usize>) {
        let mut next = numbers.start;
        while next < numbers.end {
            let count = (WORD - next % WORD).min(numbers.end - next);
            self.insert_word(next / WORD, u32::MAX >> (WORD - count) << (next % WORD));
            next += count;
        }
    }

    /// Empties the set, visiting each word that had any number in it, with the word's index.
    #[inline(always)]
    pub fn drain_words(&mut self, mut visit: impl FnMut(usize, u32)) {
        if std::mem::take(&mut self.may_have_any) {
            for (index, word) in self.words.iter_mut().enumerate() {
                if *word != 0 {
                    visit(index, std::mem::take(word));
                }
            }
        }
    }
}

/// Visits the numbers in the word at `index` of a set.
#[inline(always)]
pub(crate) fn each_in_word(index: usize, mut word: u32, mut visit: impl FnMut(usize)) {
    while word != 0 {
        visit(index * WORD + word.trailing_zeros() as usize);
        word &= word - 1;
    }
}
