//! Finds where notes and drum hits begin, a little ahead of the cursor.
//!
//! An onset is a block with far more energy than any of the last 35 ms, overall or in the treble.
//! Comparing with the loudest of them keeps a low, buzzy note from counting once in each period.

use super::search::Scratch;
use crate::audio::lanes::{Lanes, fours, sum};
use crate::audio::source::{Route, Source};

const BLOCK_S: f32 = 0.0029;
const REMEMBERED_BLOCKS: usize = 12;
/// An attack may take this many blocks before the one that shows it.
const ATTACK_BLOCKS: usize = 1;
const BLOCKS_BETWEEN_ONSETS: i64 = 4;
const RISE: f32 = 3.0;
/// A mean square of −70 dB.
const SILENCE: f32 = 1e-7;

pub struct Onsets {
    block: i64,
    /// The start of the next block to be looked at.
    scanned: i64,
    /// The energy of the latest blocks, overall and in the treble, the newest first.
    recent: [[f32; 2]; REMEMBERED_BLOCKS],
    /// The latest that has been passed, or else where looking began.
    pub last: i64,
    next: Option<i64>,
}

impl Onsets {
    pub fn new(route: &Route) -> Self {
        let block = ((route.shape.rate_hz as f32 * BLOCK_S) as usize).next_multiple_of(4) as i64;
        let recent = [[0.0; 2]; REMEMBERED_BLOCKS];
        Self { block, scanned: route.start, recent, last: route.start, next: None }
    }

    /// How far an onset's place lies before the sound that marks it, on average.
    pub fn lead(&self) -> i64 {
        self.block * 3 / 2
    }

    /// Skips what was played at normal speed, when nothing was looked at.
    pub fn catch_up(&mut self, cursor: i64) {
        let resume = cursor - 2 * REMEMBERED_BLOCKS as i64 * self.block;
        if self.scanned < resume {
            (self.scanned, self.last, self.next) = (resume, resume, None);
            self.recent = [[f32::INFINITY; 2]; REMEMBERED_BLOCKS];
        }
    }

    /// The first onset after `place`, if there is one before about `horizon`.
    pub fn after(
        &mut self,
        place: i64,
        horizon: i64,
        source: &Source,
        scratch: &mut Scratch,
    ) -> Option<i64> {
        loop {
            match self.next {
                Some(next) if next > place => return self.next,
                Some(passed) => (self.last, self.next) = (passed, None),
                None if self.scanned >= horizon => return None,
                None => self.scan_block(source, scratch),
            }
        }
    }

    fn scan_block(&mut self, source: &Source, scratch: &mut Scratch) {
        let (mut overall, mut treble) = (Lanes::ZERO, Lanes::ZERO);
        for channel in 0..source.route.shape.channels {
            let samples = source.read(
                channel,
                self.scanned - 1,
                &mut scratch.spare[0][..=self.block as usize],
            );
            for (before, now) in fours(samples).iter().zip(fours(&samples[1..])) {
                let (now, change) = (Lanes::from(*now), Lanes::from(*now) - Lanes::from(*before));
                overall += now * now;
                treble += change * change;
            }
        }
        let energy = [sum(overall), sum(treble)];
        let floor = SILENCE * self.block as f32;
        let rises = |band: usize| {
            let bar = energy[band] / RISE;
            bar > floor && self.recent[ATTACK_BLOCKS..].iter().all(|past| past[band] < bar)
        };
        let place = self.scanned - ATTACK_BLOCKS as i64 * self.block;
        if (rises(0) || rises(1)) && place >= self.last + BLOCKS_BETWEEN_ONSETS * self.block {
            self.next = Some(place);
        }
        for older in (1..REMEMBERED_BLOCKS).rev() {
            self.recent[older] = self.recent[older - 1];
        }
        self.recent[0] = energy;
        self.scanned += self.block;
    }
}
