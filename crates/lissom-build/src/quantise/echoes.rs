//! Finds, for each pixel, an earlier place where the picture goes on in much the same way.
//!
//! Candidates come from a hash of the coarse lightness ahead and, as in PatchMatch (Barnes and
//! others, 2009), from the echoes of the pixels to the left and above.

use std::ops::Range;

use super::Task;
use super::roles::Role;
use super::trellis::DELAY;
use crate::grid::{Grid, Rgba};
use crate::simd::{Simd, simd};

/// The pixels compared. Eight fill one vector.
const LENGTH: usize = 8;
/// The places remembered for each hash.
const WAYS: usize = 8;
const DISTANCE_BITS: u32 = 20;

/// The distance in the trellis's stream, or 0 for none, for every second column. A copy that could
/// start in between loses only one pixel.
#[simd]
pub(super) fn find_echoes<S: Simd>(_: S, task: &Task, rows: Range<usize>) -> Grid<u32> {
    let (source, roles) = (&*task.source, &task.roles.grid);
    let stride = task.stride();
    let reach = stride.min(2 * DELAY) as u32..=task.window as u32;
    let mut echoes = Grid::filled(source.width.div_ceil(2), rows.len(), 0);
    // Only the window and the current row are kept, in a ring with its start repeated at the end.
    let ring = (task.window + stride).min(stride * rows.len()).next_power_of_two();
    let mut stream: Vec<Rgba> = vec![[0; 4]; ring + LENGTH];
    let bucket_bits = ring.ilog2().clamp(4, 18) - 3;
    let mut buckets = vec![[0u32; WAYS]; 1 << bucket_bits];
    let mut keys = vec![0u8; source.width + LENGTH];

    for (y, row) in rows.enumerate() {
        for (x, (&pixel, &role)) in source.row(row).iter().zip(roles.row(row)).enumerate() {
            let shown = |level: u8| ((u32::from(level) * (u32::from(pixel[3]) + 1)) >> 8) as u8;
            let seen = if role == Role::Hidden {
                [0; 4]
            } else {
                [shown(pixel[0]), shown(pixel[1]), shown(pixel[2]), pixel[3]]
            };
            stream[task.position(x, y) & (ring - 1)] = seen;
            keys[x] = ((u32::from(seen[0]) + 2 * u32::from(seen[1]) + u32::from(seen[2])) >> 7)
                as u8
                | (seen[3] & 0xc0);
        }
        stream.copy_within(..LENGTH, ring);
        let ahead = |position: u32| -> &[u8; 4 * LENGTH] {
            stream[position as usize & (ring - 1)..]
                .as_flattened()
                .first_chunk()
                .expect("the ring is padded")
        };

        for (x, _) in roles.row(row).iter().enumerate().filter(|(_, role)| role.is_free()) {
            let position = task.position(x, y) as u32;
            let here = ahead(position);
            let lightness =
                u64::from_le_bytes(*keys[x..].first_chunk().expect("the keys are padded"));
            let key =
                (lightness & 0xff_ffff_ffff) << 8 | u64::from(here[8].wrapping_sub(here[10]) >> 5);
            let bucket = &mut buckets
                [(key.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - bucket_bits)) as usize];
            if x % 2 == 0 {
                let neighbours =
                    [echoes[((x / 2).saturating_sub(1), y)], echoes[(x / 2, y.saturating_sub(1))]];
                let mut best = u32::MAX;
                for earlier in bucket
                    .iter()
                    .copied()
                    .chain(neighbours.map(|distance| position.saturating_sub(distance)))
                {
                    let distance = position - earlier;
                    let difference: u32 = here
                        .iter()
                        .zip(ahead(earlier))
                        .map(|(a, b)| u32::from(a.abs_diff(*b)))
                        .sum();
                    let rank = difference.min(4000) << DISTANCE_BITS | distance;
                    best = best.min(if earlier > 0 && reach.contains(&distance) {
                        rank
                    } else {
                        u32::MAX
                    });
                }
                echoes[(x / 2, y)] = if best == u32::MAX { 0 } else { best % (1 << DISTANCE_BITS) };
            }
            bucket.copy_within(..WAYS - 1, 1);
            bucket[0] = position;
        }
    }
    echoes
}
