//! A layer's cells as runs. A number below zero repeats the tile before it so many times more.

use super::Tile;

/// Shortens a list of tiles.
pub fn pack(tiles: &[Tile]) -> Vec<i64> {
    let mut runs = Vec::new();
    for run in tiles.chunk_by(Tile::eq) {
        runs.push(run[0].0.into());
        runs.extend((run.len() > 1).then(|| 1 - run.len() as i64));
    }
    runs
}

/// Each tile of a packed list, with the number of cells in a row that hold it.
pub fn unpack(
    runs: impl Iterator<Item = i64> + Clone,
) -> impl Iterator<Item = (Tile, u32)> + Clone {
    runs.scan(Tile::NONE, |tile, number| {
        if number >= 0 {
            *tile = Tile(number as u32);
        }
        Some((*tile, number.min(-1).unsigned_abs().min(u32::MAX.into()) as u32))
    })
}
