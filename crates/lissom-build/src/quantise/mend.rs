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
    /// What each level of red, green and blue above the source's adds to the error.
    lean: [f32; 3],
}

impl Flaw {
    pub fn at(task: &Task, (x, y): (usize, usize)) -> Self {
        let (source, borrowed_alpha) = (task.source[(x, y)], task.borrowed_alpha[(x, y)]);
        Self { x, y, source, borrowed_alpha, lean: [0.0; 3] }
    }

    /// The same, counted from the corner of a patch.
    pub fn within(&self, patch: Rect) -> Self {
        Self { x: self.x - patch.x, y: self.y - patch.y, ..*self }
    }

    /// The same, preferring colours that offset a shift of its neighbours.
    pub fn leaning(self, lean: [f32; 3]) -> Self {
        Self { lean, ..self }
    }

    /// The squared error, in levels, of showing `colour` here, its fringe included.
    pub fn error(&self, task: &Task, colour: Rgba) -> f32 {
        let errors = task
            .alpha
            .blends()
            .iter()
            .map(|&blend| local::squared_error(self.source, colour, blend));
        let change = local::change(self.source, colour, task.alpha.blends()[0]);
        errors.fold(0.0, f32::max)
            + change.iter().zip(self.lean).map(|(change, lean)| change * lean).sum::<f32>()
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
    for &(place, excess) in blemishes {
        let flaw = |at| {
            let flaw = Flaw::at(task, at);
            (flaw.error(task, picture[at]), flaw)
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
