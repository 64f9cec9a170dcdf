//! Lossless WebP's prefix codes, and the bit stream that they are written to (RFC 9649, 3.7.2).

use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// The order in which the lengths of the code for code lengths are written.
const LENGTH_ORDER: [usize; 19] =
    [17, 18, 0, 1, 2, 3, 4, 5, 16, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15];

/// Bits, the lowest of each byte first.
#[derive(Default)]
pub(super) struct Bits {
    bytes: Vec<u8>,
    pending: u64,
    pending_count: u32,
}

impl Bits {
    pub fn put(&mut self, value: u32, count: u32) {
        self.pending |= u64::from(value) << self.pending_count;
        self.pending_count += count;
        while self.pending_count >= 8 {
            self.bytes.push(self.pending as u8);
            (self.pending, self.pending_count) = (self.pending >> 8, self.pending_count - 8);
        }
    }

    fn len(&self) -> u64 {
        8 * self.bytes.len() as u64 + u64::from(self.pending_count)
    }

    pub fn finish(mut self) -> Vec<u8> {
        self.put(0, 7);
        self.bytes
    }
}

/// A canonical Huffman code.
pub(super) struct Code {
    lengths: Vec<u8>,
    /// Each symbol's bits and their number, which is 0 where there is only one symbol.
    words: Vec<(u32, u32)>,
}

impl Code {
    /// The code that takes the fewest bits for these counts, its own description included.
    pub fn for_counts(counts: &[u32]) -> Self {
        // Evening out the counts gives runs of equal lengths, which are cheap to describe.
        let used = counts.iter().rposition(|&count| count > 0).unwrap_or(0);
        let evened = |span: usize| -> Vec<u32> {
            let mean = |chunk: &[u32]| {
                vec![
                    (8 * chunk.iter().map(|&count| u64::from(count)).sum::<u64>())
                        .div_ceil(chunk.len() as u64) as u32;
                    chunk.len()
                ]
            };
            counts[..=used]
                .chunks(span)
                .flat_map(mean)
                .chain(std::iter::repeat(0))
                .take(counts.len())
                .collect()
        };
        let total_bits = |code: &Self| {
            let mut description = Bits::default();
            code.describe(&mut description);
            description.len()
                + counts
                    .iter()
                    .zip(&code.words)
                    .map(|(&count, word)| u64::from(count) * u64::from(word.1))
                    .sum::<u64>()
        };
        [1, 8, 32, 256]
            .map(|span| Self::limited(&evened(span), 15))
            .into_iter()
            .min_by_key(total_bits)
            .expect("four to choose from")
    }

    fn limited(counts: &[u32], max_length: u8) -> Self {
        // Raising the rarest counts makes the tree shallower.
        let attempts = (0..32).map(|shift| huffman_lengths(counts, 1 << shift));
        let lengths = attempts
            .into_iter()
            .find(|lengths| lengths.iter().all(|&length| length <= max_length))
            .expect("equal counts give a flat tree");
        let mut symbols: Vec<_> =
            (0..lengths.len()).filter(|&symbol| lengths[symbol] > 0).collect();
        symbols.sort_by_key(|&symbol| lengths[symbol]);
        let (mut words, mut next) = (vec![(0, 0); lengths.len()], 0u32);
        for &symbol in symbols.iter().filter(|_| symbols.len() > 1) {
            words[symbol] = (next.reverse_bits(), u32::from(lengths[symbol]));
            next = next.wrapping_add(1 << (32 - lengths[symbol]));
        }
        Self { lengths, words }
    }

    pub fn put(&self, bits: &mut Bits, symbol: usize) {
        bits.put(self.words[symbol].0, self.words[symbol].1);
    }

    /// Writes the code itself.
    pub fn describe(&self, bits: &mut Bits) {
        let symbols: Vec<_> = (0..self.lengths.len() as u32)
            .filter(|&symbol| self.lengths[symbol as usize] > 0)
            .collect();
        match symbols[..] {
            [] | [0] => return bits.put(0b0001, 4),
            [only @ ..256] => return bits.put(0b101 | only << 3, 11),
            _ => {}
        }

        let runs = run_length_coded(&self.lengths);
        let mut counts = [0; 19];
        runs.iter().for_each(|&(symbol, ..)| counts[symbol] += 1);
        let code = Self::limited(&counts, 7);
        let listed =
            LENGTH_ORDER.iter().rposition(|&symbol| code.lengths[symbol] > 0).unwrap_or(0).max(3)
                + 1;
        bits.put((listed as u32 - 4) << 1, 5);
        LENGTH_ORDER[..listed].iter().for_each(|&symbol| bits.put(code.lengths[symbol].into(), 3));
        bits.put(0, 1);
        for (symbol, extra, extra_count) in runs {
            code.put(bits, symbol);
            bits.put(extra, extra_count);
        }
    }
}

/// Code lengths as symbols, each with its extra bits: 16 repeats a length, and 17 and 18 give zeros.
fn run_length_coded(lengths: &[u8]) -> Vec<(usize, u32, u32)> {
    let (mut symbols, mut rest, mut repeatable) = (Vec::new(), lengths, 8);
    while let Some(&length) = rest.first() {
        let run = rest.iter().take_while(|&&other| other == length).count() as u32;
        let (symbol, taken, least, extra_count) = match (length, run) {
            (0, 11..) => (18, run.min(138), 11, 7),
            (0, 3..) => (17, run, 3, 3),
            (_, 3..) if length == repeatable => (16, run.min(6), 3, 2),
            _ => (usize::from(length), 1, 1, 0),
        };
        symbols.push((symbol, taken - least, extra_count));
        (rest, repeatable) =
            (&rest[taken as usize..], if length == 0 { repeatable } else { length });
    }
    symbols
}

fn huffman_lengths(counts: &[u32], least_count: u64) -> Vec<u8> {
    let used = counts.iter().enumerate().filter(|(_, count)| **count > 0);
    let mut trees: BinaryHeap<_> =
        used.map(|(symbol, &count)| Reverse((least_count.max(count.into()), symbol))).collect();
    let mut parents = vec![None; counts.len()];
    while let (Some(Reverse(a)), Some(Reverse(b))) = (trees.pop(), trees.pop()) {
        let joined = parents.len();
        (parents[a.1], parents[b.1]) = (Some(joined), Some(joined));
        parents.push(None);
        trees.push(Reverse((a.0 + b.0, joined)));
    }
    let depth = |symbol: usize| {
        std::iter::successors(parents[symbol], |&node| parents[node]).count().max(1) as u8
    };
    (0..counts.len()).map(|symbol| if counts[symbol] > 0 { depth(symbol) } else { 0 }).collect()
}
