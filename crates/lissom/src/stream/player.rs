//! Guesses from the files that a game has just used which it will use next.

use std::ops::Range;

/// Background files are in the order of their names, and this many cover about one folder.
const NEARBY_FILES: usize = 40;

/// Where the player is. Positions are in the trace, or among the background's files.
#[derive(Default)]
pub(super) struct Player {
    in_trace: [usize; 5],
    /// The last few uses, with a position for those that no trace has.
    off_trace: [Option<usize>; 12],
    /// Where to fetch the trace from.
    pub cursor: usize,
    /// The background's files among which the player seems to be.
    pub nearby: Range<usize>,
}

impl Player {
    /// The cursor is the median of the last few uses, since one shared sprite says little.
    pub fn used_from_trace(&mut self, position: usize) {
        self.in_trace.rotate_left(1);
        self.in_trace[4] = position;
        let is_median = |at: &usize| self.in_trace.iter().filter(|other| *other <= at).count() >= 3;
        self.cursor = self.in_trace.into_iter().filter(is_median).min().unwrap_or(0);
        self.remember(None);
    }

    /// Three files that lie close together are a place that the playthrough did not visit.
    pub fn used_from_background(&mut self, position: usize) {
        self.remember(Some(position));
        let close =
            self.off_trace.iter().flatten().filter(|at| at.abs_diff(position) < NEARBY_FILES);
        let (mut count, mut span) = (0, position..position + 1);
        for &at in close {
            (count, span) = (count + 1, span.start.min(at)..span.end.max(at + 1));
        }
        if count >= 3 {
            let is_same_place = span.start < self.nearby.end && self.nearby.start < span.end;
            let known = if is_same_place { self.nearby.clone() } else { span.clone() };
            self.nearby = span.start.min(known.start)..span.end.max(known.end);
        }
    }

    fn remember(&mut self, position: Option<usize>) {
        self.off_trace.rotate_left(1);
        self.off_trace[11] = position;
        // Six uses in a row from elsewhere mean that the player has left.
        if !self.off_trace[6..].iter().flatten().any(|at| self.nearby.contains(at)) {
            self.nearby = 0..0;
        }
    }
}
