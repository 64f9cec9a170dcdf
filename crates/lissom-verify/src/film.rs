//! The frames of one boot, and the picture that they settle on.
//!
//! Two runs of a game never animate in step. So only cells that stand still are compared, and
//! against all that the other run showed there.

use std::time::Duration;

use crate::picture::Picture;

/// Cells that are further apart than this look different.
const VISIBLE_LEVELS: u32 = 12;
/// A cell that strays no further than this stands still.
const STILL_LEVELS: u32 = 4;

pub(crate) struct Frame {
    /// Since the page was asked for.
    pub at: Duration,
    /// What the server had sent by then.
    pub bytes: u64,
    pub picture: Picture,
}

pub(crate) struct Film {
    /// There is at least one.
    frames: Vec<Frame>,
    /// For each cell, whether it stood still at the end.
    pub still: Vec<bool>,
    /// The still cells that show more than the backdrop.
    drawn: Vec<usize>,
}

impl Film {
    /// `settled` is the time from which the picture counts as settled.
    pub fn new(frames: Vec<Frame>, settled: Duration) -> Option<Self> {
        let last = &frames.last()?.picture;
        // A frame is sent only on a change, so the one before that time was still showing.
        let ending = &frames[frames.iter().rposition(|frame| frame.at <= settled).unwrap_or(0)..];
        let is_still =
            |cell| ending.iter().all(|frame| frame.picture.distance(last, cell) <= STILL_LEVELS);
        let still: Vec<_> = (0..last.cells()).map(is_still).collect();
        let backdrop = last.backdrop();
        let drawn = (0..last.cells())
            .filter(|&cell| still[cell] && last.distance(&backdrop, cell) > VISIBLE_LEVELS)
            .collect();
        Some(Self { frames, still, drawn })
    }

    pub fn last(&self) -> &Picture {
        &self.frames[self.frames.len() - 1].picture
    }

    /// Whether anything stands still on it, by which it could be recognised.
    pub fn has_landmarks(&self) -> bool {
        !self.drawn.is_empty()
    }

    /// How many still cells a picture has wrong, if it shows nine tenths of what is drawn at all.
    fn misses(&self, picture: &Picture) -> Option<usize> {
        let differs = |cell: &usize| {
            self.still[*cell] && self.last().distance(picture, *cell) > VISIBLE_LEVELS
        };
        let is_near = self.drawn.iter().copied().filter(differs).count() * 10 <= self.drawn.len();
        is_near.then(|| (0..self.still.len()).filter(differs).count())
    }

    /// What moves may have been elsewhere, hiding as much as it covers. A progress bar is more than that.
    fn allowed_misses(&self) -> usize {
        1 + self.still.iter().filter(|still| !**still).count()
    }

    /// Whether a picture shows what this film settled on.
    pub fn is_shown_by(&self, picture: &Picture) -> bool {
        self.misses(picture).is_some_and(|misses| misses <= self.allowed_misses())
    }

    /// The first frame that shows what `original` settled on, or else that comes nearest.
    pub fn first_screen(&self, original: &Self) -> Option<&Frame> {
        let allowed = original.allowed_misses();
        let near = self
            .frames
            .iter()
            .filter_map(|frame| Some((original.misses(&frame.picture)?.max(allowed), frame)));
        near.min_by_key(|(misses, _)| *misses).map(|(_, frame)| frame)
    }

    /// The cells that stand still in one film, and that the other never showed so once it was up.
    pub fn differences(&self, after: &Self) -> Vec<usize> {
        let never_in = |other: &Self, settled: &Self| {
            let up = other.frames.iter().position(|frame| self.misses(&frame.picture).is_some());
            let history = &other.frames[up.unwrap_or(other.frames.len() - 1)..];
            let is_never_shown = |&cell: &usize| {
                let differs =
                    |frame: &Frame| settled.last().distance(&frame.picture, cell) > VISIBLE_LEVELS;
                settled.still[cell] && history.iter().all(differs)
            };
            Vec::from_iter((0..settled.still.len()).filter(is_never_shown))
        };
        let (mut cells, added) = (never_in(after, self), never_in(self, after));
        // A game that plays by itself shows a little more the longer it is watched.
        if added.len() * 20 > self.still.len() {
            cells.extend(added);
            cells.sort_unstable();
            cells.dedup();
        }
        cells
    }
}

/// Whether one screen has given way to another.
pub(crate) fn is_cut(earlier: &Picture, later: &Picture) -> bool {
    (0..later.cells()).filter(|&cell| later.distance(earlier, cell) > VISIBLE_LEVELS).count() * 4
        > later.cells()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A black screen, one cell high. Each text is a frame, and `#` a white cell.
    fn film(frames: &[&str]) -> Film {
        let frame = |(second, cells): (usize, &&str)| {
            let row = cells.bytes().flat_map(|cell| [[if cell == b'#' { 255 } else { 0 }; 3]; 4]);
            let picture = Picture {
                width: 4 * cells.len(),
                height: 4,
                pixels: row.collect::<Vec<_>>().repeat(4),
            };
            Frame { at: Duration::from_secs(second as u64), bytes: 0, picture }
        };
        let settled = Duration::from_secs(frames.len() as u64 - 2);
        Film::new(frames.iter().enumerate().map(frame).collect(), settled).unwrap()
    }

    #[test]
    fn an_empty_screen_is_not_the_first_screen_of_a_dark_game() {
        let game = film(&["..........", "..........", "#.........", "#........."]);
        assert_eq!(game.first_screen(&game).unwrap().at.as_secs(), 2);
    }

    #[test]
    fn what_is_missing_or_added_differs_and_what_is_out_of_step_does_not() {
        let before = film(&["##..#.....", "##...#....", "##....#..."]);
        assert_eq!(before.differences(&film(&["##.....#..", "##......#.", "##.......#"])), [0; 0]);
        assert_eq!(before.differences(&film(&["#....#....", "#.....#..."])), [1]);
        assert_eq!(before.differences(&film(&["###..#....", "###...#..."])), [2]);
    }

    #[test]
    fn a_game_may_move_on_a_little_but_not_go_dark() {
        let wide = |frames: [&str; 3]| {
            film(&frames.map(|cells| format!("{cells:.<40}")).each_ref().map(String::as_str))
        };
        let before = wide(["", "####", "####"]);
        assert_eq!(before.differences(&wide(["####", "####.#", "####.#"])), [0; 0]);
        assert_eq!(before.differences(&wide(["####", "", ""])), [0, 1, 2, 3]);
    }
}
