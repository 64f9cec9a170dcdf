//! A palette, laid out so that one aim is priced against eight entries at a time.

use std::iter::repeat_n;
use std::ops::Range;

use fearless_simd::{f32x8, prelude::*, u32x8};

use super::Task;
use super::look::{Aim, Look};
use super::roles::Role;
use crate::grid::Rgba;

pub(super) const MAX_ENTRIES: usize = 256;
/// The cost of a choice that is not allowed. Sums of it stay finite.
pub(super) const NEVER: f32 = 1e30;
const OPAQUE_RANK: usize = 255;
const RANKS: usize = OPAQUE_RANK + 256;
/// No entry further than this from a pixel's rank is ever worth its error.
const REACH: usize = 56;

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

/// Orders colours so that those which might stand in for each other lie near: by alpha, and the
/// opaque ones by lightness.
#[inline(always)]
pub(super) fn rank([red, green, blue, alpha]: Rgba) -> usize {
    let lightness = (5 * usize::from(red) + 9 * usize::from(green) + 2 * usize::from(blue)) / 16;
    if alpha == 255 { OPAQUE_RANK + lightness } else { usize::from(alpha) }
}

pub(super) struct Palette {
    pub entries: Vec<Entry>,
    pub looks: Vec<Look>,
    pub octets: Vec<Octet>,
}

impl Palette {
    pub fn new(task: &Task, entries: Vec<Entry>) -> Self {
        let looks: Vec<_> = entries.iter().map(|entry| task.eye.look(entry.colour)).collect();
        let mut octets = vec![
            Octet { looks: [[0.0; 8]; 7], barred: [[NEVER; 8]; 3] };
            entries.len().div_ceil(8)
        ];
        for (index, (entry, look)) in entries.iter().zip(&looks).enumerate() {
            let octet = &mut octets[index / 8];
            (0..7).for_each(|lane| octet.looks[lane][index % 8] = look[lane]);
            for role in Role::FREE {
                if role.suits(entry.colour[3]) && task.roles.allows(entry.colour) {
                    octet.barred[role as usize][index % 8] = 0.0;
                }
            }
        }
        Self { entries, looks, octets }
    }

    /// For a pixel of each rank, the octets that hold the entries worth pricing: those within reach,
    /// and always the nearest. The nearer the entries are to the order of their ranks, the fewer.
    pub fn shortlists(&self) -> Vec<Range<usize>> {
        let shortlist = |pixel: usize| {
            let role = Role::of_alpha(pixel.min(OPAQUE_RANK) as u8);
            let distances = self.entries.iter().enumerate().filter_map(|(index, entry)| {
                let is_allowed = self.octets[index / 8].barred[role as usize][index % 8] == 0.0;
                let own = rank(entry.colour);
                let own = if role == Role::Opaque { own } else { own.min(OPAQUE_RANK) };
                is_allowed.then_some((index / 8, own.abs_diff(pixel)))
            });
            let nearest = distances.clone().map(|(_, distance)| distance).min().unwrap_or(0);
            let mut near = distances.filter(|(_, distance)| *distance <= nearest + REACH);
            let first = near.next().map_or(0, |(octet, _)| octet);
            first..1 + near.next_back().map_or(first, |(octet, _)| octet)
        };
        // Neighbouring ranks of one role share a list, which spares a small picture most of this work.
        let steps = [0..1, 1..OPAQUE_RANK, OPAQUE_RANK..RANKS].into_iter().flat_map(|ranks| {
            ranks.clone().step_by(16).map(move |first| first..(first + 16).min(ranks.end))
        });
        steps
            .flat_map(|ranks| repeat_n(shortlist(ranks.start.midpoint(ranks.end)), ranks.len()))
            .collect()
    }
}

/// Finds the lowest of up to 256 costs, and whose it is, with one integer minimum. Costs are never
/// negative, so their bits sort as they do; the index replaces the last eight.
pub(super) struct Cheapest<S: Simd> {
    lowest: u32x8<S>,
    indices: u32x8<S>,
}

impl<S: Simd> Cheapest<S> {
    #[inline(always)]
    pub fn new(simd: S, first_index: usize) -> Self {
        Self {
            lowest: u32x8::splat(simd, u32::MAX),
            indices: u32x8::load_array(simd, [0, 1, 2, 3, 4, 5, 6, 7]) + first_index as u32,
        }
    }

    /// Takes the next eight costs.
    #[inline(always)]
    pub fn offer(&mut self, costs: f32x8<S>) {
        self.lowest = self.lowest.min(costs.to_bits() & !0xff | self.indices);
        self.indices += 8;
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
                    let improves = cost < lowest && task.roles.allows(moved);
                    if !improves {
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
