//! A cost that no route from a cell to any of a search's goals can beat.

use glam::IVec2;

use super::Moves;
use super::chart::Chart;
use super::landmarks::{COUNT, FAR};
use super::terrain::{HALF_STEP, Place};

/// The box around the goals, on the grid and in distances from the landmarks.
///
/// With one goal this is A*'s heuristic. Goals on every side leave it 0, which is Dijkstra's
/// algorithm. Either way it is consistent, so no cell is expanded twice.
#[derive(Default)]
pub(super) struct Bound {
    corners: [IVec2; 2],
    /// The least that a step along the longer side costs, and what one along the shorter adds.
    step_costs: [u64; 2],
    nearest: [i32; COUNT],
    farthest: [i32; COUNT],
}

impl Bound {
    pub fn new(chart: &Chart, goals: &[IVec2]) -> Self {
        let Chart { terrain, landmarks, .. } = chart;
        let lightest = terrain.lightest_weight();
        let [straight, diagonal] = HALF_STEP.map(|half| u64::from(2 * half * lightest));
        let extra = if terrain.moves == Moves::Four { straight } else { diagonal - straight };
        let mut bound = Self {
            corners: [IVec2::MAX, IVec2::MIN],
            step_costs: [straight, extra],
            nearest: std::array::from_fn(|mark| if landmarks.is_ready(mark) { FAR } else { 0 }),
            farthest: std::array::from_fn(|mark| if landmarks.is_ready(mark) { 0 } else { FAR }),
        };
        for &goal in goals {
            bound.corners = [bound.corners[0].min(goal), bound.corners[1].max(goal)];
            let distances = landmarks.distances.get(terrain.place(goal)).into_iter().flatten();
            for (mark, &distance) in distances.enumerate() {
                bound.nearest[mark] = bound.nearest[mark].min(distance);
                bound.farthest[mark] = bound.farthest[mark].max(distance);
            }
        }
        bound
    }

    #[inline(always)]
    pub fn from(&self, chart: &Chart, cell: IVec2, place: Place) -> u64 {
        let gap = (self.corners[0] - cell).max(cell - self.corners[1]).max(IVec2::ZERO);
        let as_the_crow_flies = gap.max_element() as u64 * self.step_costs[0]
            + gap.min_element() as u64 * self.step_costs[1];
        let Some(distances) = chart.landmarks.distances.get(place) else {
            return as_the_crow_flies;
        };
        let gaps: [i32; COUNT] = std::array::from_fn(|mark| {
            (self.nearest[mark] - distances[mark]).max(distances[mark] - self.farthest[mark])
        });
        as_the_crow_flies.max(gaps.into_iter().fold(0, i32::max) as u64)
    }
}
