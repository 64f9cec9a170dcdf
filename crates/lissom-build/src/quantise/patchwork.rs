//! A palette for each patch of a picture that one palette cannot carry.
//!
//! The picture is then stored in full colour, but each part of it repeats a few colours in runs.

use rayon::prelude::*;

use super::Task;
use super::indexed::Indexer;
use super::mend::Flaw;
use super::prices::Prices;
use super::roles::Role;
use super::search::Method;
use crate::grid::{Picture, Rect, Rgba};

/// A picture in full colour, with the copies that its pixels were chosen for.
pub(crate) struct Patched {
    pub picture: Picture,
    /// See [`Indexed::copied_from`](super::Indexed::copied_from).
    pub copied_from: Vec<u32>,
}

pub(super) struct Patchwork<'a> {
    whole: &'a Task<'a>,
    patches: Vec<(&'a Task<'a>, Indexer<'a>)>,
}

impl<'a> Patchwork<'a> {
    /// A task for each patch.
    pub fn cut(whole: &Task, side: usize) -> Vec<Task<'static>> {
        whole.source.rect().blocks(side, side).map(|area| whole.patch(area)).collect()
    }

    pub fn new(whole: &'a Task, tasks: &'a [Task]) -> Option<Self> {
        let patches = tasks.par_iter().map(|task| Some((task, Indexer::new(task)?)));
        Some(Self { whole, patches: patches.collect::<Option<_>>()? })
    }
}

impl Method for Patchwork<'_> {
    type Reduced = Patched;

    const USUAL_GAIN: f32 = 2.5;
    const STRAIN: f32 = 4.0;

    fn pass(&mut self, prices: &Prices, gain: f32) -> Picture {
        let parts = self.patches.par_iter_mut().map(|(_, indexer)| indexer.pass(prices, gain));
        let parts: Vec<_> = parts.collect();
        let mut picture = Picture::clone(&self.whole.source);
        for ((task, _), part) in self.patches.iter().zip(parts) {
            for (at, colour) in task.area.points().zip(part.cells) {
                if self.whole.roles.grid[at] != Role::Pinned {
                    picture[at] = colour;
                }
            }
        }
        picture
    }

    fn replace(&mut self, flaw: &Flaw, limit: f32) -> Rgba {
        let Rect { width, height, .. } = self.patches[0].0.area;
        let across = self.whole.source.width.div_ceil(width);
        let (task, indexer) = &mut self.patches[flaw.y / height * across + flaw.x / width];
        let colour = indexer.replace(&flaw.within(task.area), limit);
        // Here no palette is ever too full for one more colour.
        if flaw.error(task, colour) > limit * limit { flaw.ideal(task) } else { colour }
    }

    fn take(&mut self, picture: Picture) -> Patched {
        let mut copied_from = Vec::new();
        for (task, indexer) in &mut self.patches {
            let own = indexer.take(Picture::default()).copied_from;
            for ((x, y), distance) in task.area.points().zip(own) {
                copied_from.resize(picture.cells.len(), 0);
                copied_from[y * picture.width + x] =
                    widened(task.area, (x, y), distance, picture.width);
            }
        }
        Patched { picture, copied_from }
    }

    fn is_saturated(&self) -> bool {
        self.patches.iter().any(|(_, indexer)| indexer.is_saturated())
    }
}

/// A distance back from a pixel of a patch, counted in the rows of the whole picture.
fn widened(patch: Rect, (x, y): (usize, usize), distance: u32, width: usize) -> u32 {
    let (x, y) = (x - patch.x, y - patch.y);
    let Some(from) = (y * patch.width + x).checked_sub(distance as usize) else { return 0 };
    (y * width + x - (from / patch.width * width + from % patch.width)) as u32
}
