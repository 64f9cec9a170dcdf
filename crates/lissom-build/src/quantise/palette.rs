//! A palette, laid out so that one aim is priced against eight entries at a time.

use fearless_simd::{f32x8, prelude::*, u32x8};

use super::Task;
use super::look::{Aim, Look};
use super::roles::Role;
use crate::grid::Rgba;

pub(super) const MAX_ENTRIES: usize = 256;
/// The cost of a choice that is not allowed. Sums of it stay finite.
pub(super) const NEVER: f32 = 1e30;

#[derive(Clone, Copy)]
pub(super) struct Entry {
    pub colour: Rgba,
    /// [`Role::Hidden`] for the background, which clear pixels may share.
    pub role: Role,
    /// How often it is written out, as opposed to copied from earlier pixels.
    pub literals: f32,
}

/// Eight entries.
#[derive(Clone, Copy)]
#[repr(align(32))]
pub(super) struct Octet {
    looks: [[f32; 8]; 7],
    /// For each free role, 0 where it may take the entry, and [`NEVER`] elsewhere.
    barred: [[f32; 8]; 3],
}

impl Octet {
    /// What each entry costs a pixel, by the first `LANES` lanes of its aim.
    #[inline(always)]
    pub fn costs<S: Simd, const LANES: usize>(&self, simd: S, aim: &Aim, role: Role) -> f32x8<S> {
        let mut costs = f32x8::load_array_ref(simd, &self.barred[role as usize % 3]);
        for lane in 0..LANES {
            let errors = f32x8::load_array_ref(simd, &self.looks[lane]) - aim.look[lane];
            costs = (errors * errors).mul_add(aim.weight[lane], costs);
        }
        costs
    }
}

/// The boxes around eight octets' scored lanes.
#[derive(Clone, Copy)]
#[repr(align(32))]
struct Boxes {
    low: [[f32; 8]; 4],
    high: [[f32; 8]; 4],
    /// As in [`Octet`], for a role that may take none of an octet's entries.
    barred: [[f32; 8]; 3],
}

pub(super) struct Palette {
    pub entries: Vec<Entry>,
    pub looks: Vec<Look>,
    pub octets: Vec<Octet>,
    boxes: [Boxes; MAX_ENTRIES / 64],
}

impl Palette {
    /// Reorders all but the leading fixed entries, so that each octet holds similar colours.
    pub fn new(task: &Task, entries: Vec<Entry>) -> Self {
        let fixed = entries.iter().take_while(|entry| !entry.role.is_free()).count();
        let mut pairs: Vec<_> =
            entries.into_iter().map(|entry| (entry, task.eye.look(entry.colour))).collect();
        gather(&mut pairs, fixed);
        let (entries, looks): (Vec<_>, Vec<_>) = pairs.into_iter().unzip();

        let barred = [[NEVER; 8]; 3];
        let mut octets = vec![Octet { looks: [[0.0; 8]; 7], barred }; entries.len().div_ceil(8)];
        let mut boxes =
            [Boxes { low: [[2.0; 8]; 4], high: [[-1.0; 8]; 4], barred }; MAX_ENTRIES / 64];
        for (index, (entry, look)) in entries.iter().zip(&looks).enumerate() {
            let (octet, boxes, slot) =
                (&mut octets[index / 8], &mut boxes[index / 64], index / 8 % 8);
            (0..7).for_each(|lane| octet.looks[lane][index % 8] = look[lane]);
            for (lane, value) in look[..4].iter().enumerate() {
                boxes.low[lane][slot] = value.min(boxes.low[lane][slot]);
                boxes.high[lane][slot] = value.max(boxes.high[lane][slot]);
            }
            for role in Role::FREE
                .into_iter()
                .filter(|role| role.suits(entry.colour[3]) && task.roles.allows(entry.colour))
            {
                (octet.barred[role as usize][index % 8], boxes.barred[role as usize][slot]) =
                    (0.0, 0.0);
            }
        }
        Self { entries, looks, octets, boxes }
    }

    /// A bit for each octet that may hold an entry not much dearer than the best. A pixel that
    /// far off costs more than ending a run or a copy and starting another.
    #[inline(always)]
    pub fn in_reach<S: Simd, const SCORED: usize, const LANES: usize>(
        &self,
        simd: S,
        aim: &Aim,
        role: Role,
    ) -> u32 {
        let mut distances = [f32x8::splat(simd, NEVER); MAX_ENTRIES / 64];
        for (distance, boxes) in
            distances.iter_mut().zip(&self.boxes[..self.entries.len().div_ceil(64)])
        {
            *distance = f32x8::load_array_ref(simd, &boxes.barred[role as usize % 3]);
            for lane in 0..SCORED {
                let (low, high) = (
                    f32x8::load_array_ref(simd, &boxes.low[lane]),
                    f32x8::load_array_ref(simd, &boxes.high[lane]),
                );
                let gap = low.max(high.min(aim.look[lane])) - aim.look[lane];
                *distance = (gap * gap).mul_add(aim.weight[lane], *distance);
            }
        }
        let mut nearest = Cheapest::new(simd);
        for (group, distances) in distances.into_iter().enumerate() {
            nearest.offer(group, distances);
        }
        let limit = self.octets[nearest.best().1].costs::<S, LANES>(simd, aim, role).reduce_min()
            + crate::tune!("reach", 16.0);
        let bits =
            |group: usize| (distances[group].simd_le(limit).to_bitmask() as u32) << (8 * group);
        bits(0) | bits(1) | bits(2) | bits(3)
    }
}

/// Orders `entries[first..]` as the leaves of a k-d tree that is cut only between octets.
fn gather(entries: &mut [(Entry, Look)], first: usize) {
    let cut = (first + entries.len()) / 2 / 8 * 8;
    let cut = if cut > first { cut } else { cut + 8 };
    if cut >= entries.len() {
        return;
    }
    let part = &mut entries[first..];
    let key = |(entry, look): &(Entry, Look), lane: usize| {
        if lane == 4 { f32::from(Role::of_alpha(entry.colour[3]) as u8) } else { look[lane] }
    };
    let spread = |lane| {
        part.iter()
            .map(|entry| key(entry, lane))
            .fold((f32::MAX, f32::MIN), |(low, high), value| (low.min(value), high.max(value)))
    };
    let widest = (0..5)
        .map(|lane| (spread(lane), lane))
        .max_by(|((a, b), _), ((c, d), _)| (b - a).total_cmp(&(d - c)))
        .map_or(0, |(_, lane)| lane);
    part.sort_by(|a, b| key(a, widest).total_cmp(&key(b, widest)).then(a.1[1].total_cmp(&b.1[1])));
    gather(&mut entries[..cut], first);
    gather(entries, cut);
}

/// Finds the lowest of up to 256 costs, and whose it is, with one integer minimum. Costs are never
/// negative, so their bits sort as they do; the index replaces the last eight.
pub(super) struct Cheapest<S: Simd> {
    lowest: u32x8<S>,
    indices: u32x8<S>,
}

impl<S: Simd> Cheapest<S> {
    #[inline(always)]
    pub fn new(simd: S) -> Self {
        Self {
            lowest: u32x8::splat(simd, u32::MAX),
            indices: u32x8::load_array(simd, [0, 1, 2, 3, 4, 5, 6, 7]),
        }
    }

    /// Takes the costs from index `8 × octet` on.
    #[inline(always)]
    pub fn offer(&mut self, octet: usize, costs: f32x8<S>) {
        self.lowest = self.lowest.min(costs.to_bits() & !0xff | self.indices | (8 * octet as u32));
    }

    #[inline(always)]
    pub fn best(&self) -> (f32, usize) {
        let tagged = self.lowest.reduce_min();
        (f32::from_bits(tagged & !0xff), tagged as usize & 0xff)
    }
}

/// Moves a colour, a few levels at a time, to where it serves `aim` best.
pub(super) fn fit(task: &Task, entry: Entry, aim: &Aim) -> Rgba {
    // Once alpha is 0 or 255, pixels that must keep it may have taken the entry.
    let channels = if Role::of_alpha(entry.colour[3]) == Role::Translucent { 4 } else { 3 };
    let mut best = task.roles.nearest_allowed(entry.colour);
    let mut lowest = aim.cost(&task.eye.look(best));
    for _ in 0..6 {
        let start = best;
        for channel in 0..channels {
            for mut step in [1i8, -1] {
                loop {
                    let mut moved = best;
                    moved[channel] = moved[channel].saturating_add_signed(step);
                    let cost = aim.cost(&task.eye.look(moved));
                    if cost >= lowest || !task.roles.allows(moved) {
                        break;
                    }
                    (best, lowest, step) = (moved, cost, step.saturating_mul(2));
                }
            }
        }
        if best == start {
            break;
        }
    }
    best
}
