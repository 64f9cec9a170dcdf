//! Sorts an image's tiles into groups that each get prefix codes of their own (RFC 9649, 3.7.2.2).

use super::tokens::{ALPHABETS, Token};
use crate::grid::{Grid, Rect};

const MAX_ALIKE: usize = 32;
/// With fewer tokens, a group's codes cost more to describe than they save.
const TOKENS_PER_GROUP: usize = 4000;
const ROUNDS: usize = 8;
/// About what it takes to say that a tile's group is not that of the one before.
const SWITCH_BITS: f32 = 4.0;
/// Room for any code's symbols.
const CODE_LEN: usize = ALPHABETS[0];

pub(super) struct Groups {
    width: usize,
    /// The side of a tile, as a power of two.
    pub side_bits: u32,
    pub of_tiles: Grid<u16>,
}

impl Groups {
    /// A group for each tile.
    pub fn by_place(size: Rect, side_bits: u32) -> Self {
        let [across, down] = [size.width, size.height].map(|side| side.div_ceil(1 << side_bits));
        let of_tiles = Grid::from_fn(across, down, |x, y| (y * across + x) as u16);
        Self { width: size.width, side_bits, of_tiles }
    }

    /// One sprite uses few of a sheet's colours. This finds such parts by k-means, with bits for
    /// distances.
    pub fn by_likeness(size: Rect, tokens: &[Token]) -> Self {
        let mut groups = Self::by_place(size, 4);
        groups.of_tiles.cells.fill(0);
        let count = (tokens.len() / TOKENS_PER_GROUP).min(MAX_ALIKE);
        if count > 1 {
            let mut tiles = vec![Vec::new(); groups.of_tiles.cells.len()];
            for (tile, token) in groups.place(tokens) {
                token.spell(|code, symbol, _| tiles[tile].push((code * CODE_LEN + symbol) as u16));
            }
            groups.of_tiles.cells = first_guess(&tiles, count);
            (0..ROUNDS).for_each(|_| regroup(&tiles, count, &mut groups.of_tiles.cells));
        }
        groups
    }

    pub fn count(&self) -> usize {
        self.of_tiles.cells.iter().max().map_or(1, |&last| usize::from(last) + 1)
    }

    /// Each token with its group, which is that of the tile where it starts.
    pub fn assign<'a>(
        &self,
        tokens: &'a [Token],
    ) -> impl Iterator<Item = (usize, &'a Token)> + Clone {
        self.place(tokens).map(|(tile, token)| (self.of_tiles.cells[tile].into(), token))
    }

    fn place<'a>(&self, tokens: &'a [Token]) -> impl Iterator<Item = (usize, &'a Token)> + Clone {
        tokens.iter().scan(0, |at, token| {
            let [x, y] = [*at % self.width, *at / self.width].map(|along| along >> self.side_bits);
            *at += token.pixels();
            Some((y * self.of_tiles.width + x, token))
        })
    }
}

/// Groups of equal weight, by the mean of each tile's green. A palette is sorted, so that will do.
fn first_guess(tiles: &[Vec<u16>], count: usize) -> Vec<u16> {
    let mean = |tile: &[u16]| {
        let greens = tile.iter().filter(|&&symbol| symbol < 256).map(|&it| usize::from(it));
        greens.clone().sum::<usize>() / greens.count().max(1)
    };
    let mut order = Vec::from_iter(0..tiles.len());
    order.sort_by_cached_key(|&tile| mean(&tiles[tile]));
    let symbols: usize = tiles.iter().map(Vec::len).sum();
    let (mut groups, mut before) = (vec![0; tiles.len()], 0);
    for tile in order {
        groups[tile] = (before * count / (symbols + 1)) as u16;
        before += tiles[tile].len();
    }
    groups
}

/// Moves each tile to the group whose codes now suit it best.
fn regroup(tiles: &[Vec<u16>], count: usize, groups: &mut [u16]) {
    let mut bits = vec![[0.0f32; MAX_ALIKE]; ALPHABETS.len() * CODE_LEN];
    for (tile, &group) in tiles.iter().zip(&*groups) {
        tile.iter().for_each(|&symbol| bits[usize::from(symbol)][usize::from(group)] += 1.0);
    }
    for code in bits.chunks_mut(CODE_LEN) {
        for group in 0..count {
            let total = code.iter().map(|counts| counts[group]).sum::<f32>() + 0.5;
            // A group that has emptied must not look cheap.
            let total = if total < 1.0 { CODE_LEN as f32 } else { total };
            code.iter_mut().for_each(|it| it[group] = (total / (it[group] + 0.5)).log2());
        }
    }
    let mut last = 0;
    for (tile, group) in tiles.iter().zip(groups) {
        let mut costs = [SWITCH_BITS; MAX_ALIKE];
        costs[last] = 0.0;
        for &symbol in tile {
            costs.iter_mut().zip(&bits[usize::from(symbol)]).for_each(|(cost, bits)| *cost += bits);
        }
        last = (0..count).min_by(|&a, &b| costs[a].total_cmp(&costs[b])).unwrap_or(0);
        *group = last as u16;
    }
}
