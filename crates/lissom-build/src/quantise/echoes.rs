//! Finds, for each pixel, an earlier place where the picture goes on in much the same way.

use super::Task;
use super::rates::WINDOW;
use super::roles::Role;
use super::trellis::DELAY;
use crate::grid::{Grid, Rgba};
use crate::simd::{Simd, simd};
use crate::tune;

/// The pixels compared. Eight fill one vector.
const LENGTH: usize = 8;
const WAYS: usize = 8;

/// The distance in PNG's byte stream, which has one more byte to a row, or 0 for none.
#[simd]
pub(super) fn find_echoes<S: Simd>(_: S, task: &Task) -> Grid<u16> {
    let (source, roles) = (task.judge.source, &task.roles.grid);
    let stride = source.width + 1;
    let nearest = stride.min(2 * DELAY) as u32;
    let mut echoes = Grid::filled(source.width, source.height, 0);
    // Only the window and the current row are kept, in a ring with its start repeated at the end.
    let ring =
        (WINDOW + stride).next_power_of_two().min((stride * source.height).next_power_of_two());
    let mut stream: Vec<Rgba> = vec![[0; 4]; ring + LENGTH];
    let bucket_bits = ring.ilog2().min(tune!("bb", 13.0) as u32);
    let mut buckets = vec![[0u32; WAYS]; 1 << bucket_bits];
    let mut keys = vec![0u8; source.width + LENGTH];
    let (q, n) = (tune!("hq", 5.0) as u32, tune!("hn", 5.0) as u32);

    for y in 0..source.height {
        for (x, (&pixel, &role)) in source.row(y).iter().zip(roles.row(y)).enumerate() {
            let shown = |level: u8| ((u32::from(level) * (u32::from(pixel[3]) + 1)) >> 8) as u8;
            let seen = if role == Role::Hidden {
                [0; 4]
            } else {
                [shown(pixel[0]), shown(pixel[1]), shown(pixel[2]), pixel[3]]
            };
            stream[(y * stride + 1 + x) & (ring - 1)] = seen;
            keys[x] = ((u32::from(seen[0]) + 2 * u32::from(seen[1]) + u32::from(seen[2]))
                >> (2 + q)) as u8
                ^ (seen[3] & 0xc0);
        }
        stream.copy_within(..LENGTH, ring);
        let ahead = |position: u32| -> &[u8; 4 * LENGTH] {
            stream[position as usize & (ring - 1)..]
                .as_flattened()
                .first_chunk()
                .expect("the ring is padded")
        };
        for (x, (echo, _)) in echoes
            .row_mut(y)
            .iter_mut()
            .zip(roles.row(y))
            .enumerate()
            .filter(|(_, (_, role))| role.is_free())
        {
            let position = (y * stride + 1 + x) as u32;
            let here = ahead(position);
            let key = u64::from_le_bytes(*keys[x..].first_chunk().expect("the keys are padded"))
                << (64 - 8 * n);
            let hue = u64::from(here[8].wrapping_sub(here[10]) >> 5);
            let bucket = &mut buckets[((key | hue)
                .wrapping_mul(0x9e37_79b9_7f4a_7c15)
                .rotate_left(29)
                .wrapping_mul(0x9e37_79b9_7f4a_7c15)
                >> (64 - bucket_bits)) as usize];
            let mut best = u32::MAX;
            for &earlier in &*bucket {
                let distance = position - earlier;
                let difference: u32 =
                    here.iter().zip(ahead(earlier)).map(|(a, b)| u32::from(a.abs_diff(*b))).sum();
                let usable = earlier > 0 && (nearest..=WINDOW as u32).contains(&distance);
                best = best.min(if usable { difference << 16 | distance } else { u32::MAX });
            }
            *echo = if best == u32::MAX { 0 } else { best as u16 };
            bucket.copy_within(..WAYS - 1, 1);
            bucket[0] = position;
        }
    }
    echoes
}
