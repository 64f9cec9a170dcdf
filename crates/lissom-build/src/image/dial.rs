//! Finds the lowest setting of an encoder's quality dial that passes the judge.

use crate::grid::Picture;
use crate::judge::{Finding, Floor, Judge, Tile, terms};

/// An encoding that passed.
pub(super) struct Setting {
    pub quality: u8,
    pub bytes: Vec<u8>,
    pub finding: Finding,
}

/// `encode` gives the bytes at a quality from 1 to 100, and what they decode to.
///
/// The search ends early once a failing quality is already over `max_bytes`.
pub(super) fn lowest_passing(
    judge: &Judge,
    floor: Floor,
    max_bytes: usize,
    encode: impl Fn(u8) -> Option<(Vec<u8>, Picture)>,
) -> Option<Setting> {
    // The score alone would let a small image be smeared.
    let strictness = if judge.tiles().any(Tile::is_small) { 0.4 } else { 1.0 };
    let floor = Floor { window_error: strictness * floor.window_error, ..floor };
    // Both dials set a quantiser step of about `102 - quality`, and damage follows a power of it.
    let turn = |quality: u8, excess: f32| 102.0 - (102.0 - f32::from(quality)) / excess.powf(1.3);
    let allowed = terms::damage(floor.safe_score());
    let (mut failed, mut best) = (0, None::<Setting>);
    let mut quality = turn(86, terms::damage(80.0) / allowed).clamp(1.0, 100.0) as u8;
    loop {
        let (bytes, decoded) = encode(quality)?;
        let finding = judge.examine(&decoded, floor);
        let excess = finding
            .blemishes
            .iter()
            .map(|(_, excess)| *excess)
            .fold(terms::damage(finding.score) / allowed, f32::max);
        let guess = turn(quality, excess).round() as u8;
        if finding.passed {
            best = Some(Setting { quality, bytes, finding });
            if excess > 0.98 {
                return best;
            }
        } else if bytes.len() >= max_bytes {
            return None;
        } else {
            failed = quality;
        }
        let passed = best.as_ref().map_or(101, |best| best.quality);
        if failed + 1 >= passed {
            return best;
        }
        quality = guess.clamp(failed + 1, passed - 1);
    }
}
