//! Repairs the few windows and edge pixels that a pass leaves over their limits.
//!
//! Raising the price of error until none is left would waste bytes everywhere else.

use super::Task;
use crate::grid::{Picture, Rect, Rgba};
use crate::judge::local;

/// A pixel to replace.
pub(super) struct Flaw {
    pub x: usize,
    pub y: usize,
    source: Rgba,
    borrowed_alpha: u8,
}

impl Flaw {
    /// The squared error, in levels, of showing `colour` here, its fringe included.
    pub fn error(&self, task: &Task, colour: Rgba) -> f32 {
        let errors = task
            .judge
            .alpha
            .blends()
            .iter()
            .map(|&blend| local::squared_error(self.source, colour, blend));
        errors.fold(0.0, f32::max)
            + 2.0 * local::squared_fringe(self.source, colour, self.borrowed_alpha)
    }

    /// The best colour that the pixel may take.
    pub fn ideal(&self, task: &Task) -> Rgba {
        task.roles.nearest_allowed(self.source)
    }
}

/// Replaces the worst pixels of each blemish until enough of its error is gone.
pub(super) fn mend(
    task: &Task,
    picture: &mut Picture,
    blemishes: &[(Rect, f32)],
    mut replace: impl FnMut(&Flaw) -> Rgba,
) {
    let judge = task.judge;
    for &(place, excess) in blemishes {
        let flaw = |(x, y)| {
            let flaw = Flaw {
                x,
                y,
                source: judge.source[(x, y)],
                borrowed_alpha: judge.borrowed_alpha[(x, y)],
            };
            (flaw.error(task, picture[(x, y)]), flaw)
        };
        let mut flaws: Vec<_> =
            place.points().filter(|&at| task.roles.grid[at].is_free()).map(flaw).collect();
        flaws.sort_by(|a, b| b.0.total_cmp(&a.0));
        let mut too_much =
            flaws.iter().map(|(error, _)| error).sum::<f32>() * (1.0 - 0.9 / (excess * excess));
        for (error, flaw) in flaws {
            let colour = replace(&flaw);
            picture[(flaw.x, flaw.y)] = colour;
            too_much -= error - flaw.error(task, colour);
            if too_much <= 0.0 {
                break;
            }
        }
    }
}
