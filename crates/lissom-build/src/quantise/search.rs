//! Looks for the lowest gain that passes, for each tile by itself.

use super::Task;
use super::mend::{Flaw, mend};
use super::prices::Prices;
use super::tint::untint;
use crate::grid::{Picture, Rgba};
use crate::judge::local::strays;
use crate::judge::{Finding, Floor, Judge, Tile, terms};
use crate::simd::widest;

const MAX_PASSES: usize = 10;
/// Below this the limits on windows decide every pixel, and the score has no say.
const LEAST_GAIN: f32 = 0.01;

/// A way of reducing a picture that can be run at any prices.
pub(super) trait Method {
    type Reduced;

    /// The gain that it tends to need for a solid picture at quality 80.
    const USUAL_GAIN: f32;
    /// The multiple of that beyond which, once it is saturated, the next method is worth trying.
    const STRAIN: f32;

    /// Reduces the picture once, and returns how it looks. `gain` is the mean over its tiles.
    fn pass(&mut self, prices: &Prices, gain: f32) -> Picture;

    /// Gives one pixel of the last pass a colour within `limit` levels, or as near as can be.
    fn replace(&mut self, flaw: &Flaw, limit: f32) -> Rgba;

    /// Hands over the last pass, which looks like `picture`.
    fn take(&mut self, picture: Picture) -> Self::Reduced;

    /// Whether a higher gain buys less and less, as with a full palette.
    fn is_saturated(&self) -> bool;
}

/// A reduction that passed.
pub(crate) struct Found<T> {
    pub reduced: T,
    pub finding: Finding,
    /// Whether it took so high a gain that another method may well be smaller.
    pub strained: bool,
}

/// One tile's gain, and what earlier passes have shown of it.
struct Bracket {
    gain: f32,
    failed_at: f32,
    passed_at: f32,
}

impl Bracket {
    /// Moves the gain by `step`, or halfway to a gain whose result is known if that is nearer.
    fn turn(&mut self, passed: bool, step: f32) {
        let proposed = (self.gain * step.clamp(0.05, 8.0)).max(LEAST_GAIN);
        let (known, other) = if passed {
            (&mut self.passed_at, self.failed_at)
        } else {
            (&mut self.failed_at, self.passed_at)
        };
        *known = self.gain;
        // Results are noisy, so a bracket that has all but closed proves nothing.
        let overshoots = if passed {
            proposed < other && other < 0.8 * self.gain
        } else {
            proposed > other && other > 1.25 * self.gain
        };
        self.gain = if overshoots { (self.gain * other).sqrt() } else { proposed };
    }
}

pub(super) fn search<M: Method>(
    method: &mut M,
    judge: &Judge,
    task: &Task,
    prices: &mut Prices,
    floor: Floor,
) -> Option<Found<M::Reduced>> {
    let allowed = terms::damage(floor.safe_score());
    let usual = M::USUAL_GAIN * step_for(terms::damage(80.0) / allowed, false);
    let bracket = |tile: &Tile| {
        // Empty space thins out the damage, and a small tile is held by its guards.
        let ease = tile.views[0].coverage.powf(1.25) * if tile.is_small() { 0.1 } else { 1.0 };
        Bracket { gain: (usual * ease).max(LEAST_GAIN), failed_at: 0.0, passed_at: f32::MAX }
    };
    let mut tiles: Vec<_> = judge.tiles().map(bracket).collect();
    prices.reset_guards(judge);

    let mut best: Option<(f32, Found<M::Reduced>)> = None;
    let (mut last_damage, mut misses) = (f32::MAX, 0.0);
    for pass in 1..=MAX_PASSES {
        let gain = mean_gain(judge, &tiles);
        prices.set_gains(judge, tiles.iter().map(|tile| tile.gain));
        let picture = mended_pass(method, judge, task, prices, gain, floor);
        let finding = judge.examine(&picture, floor);
        let (damage, is_saturated) = (terms::damage(finding.score), method.is_saturated());

        // Each miss aims further above the floor, so that the search cannot creep up on it for ever.
        misses += f32::from(damage > allowed);
        let wanted = allowed / (1.01 + 0.012 * misses * misses);
        // With many tiles some always miss by chance, so those that pass are soon left alone.
        let is_settling = pass > 2 && tiles.len() > 1;
        for (tile, &damage) in tiles
            .iter_mut()
            .zip(&finding.damage)
            .filter(|(_, damage)| !is_settling || **damage > allowed)
        {
            tile.turn(damage <= allowed, step_for(damage / wanted, is_saturated));
        }
        prices.guard(&finding.blemishes);

        if finding.passed && best.as_ref().is_none_or(|(lowest, _)| gain < *lowest) {
            let strained = is_saturated && gain > M::STRAIN * usual;
            best = Some((gain, Found { reduced: method.take(picture), finding, strained }));
        }
        let is_done = match &best {
            Some((lowest, _)) => {
                mean_gain(judge, &tiles) > lowest * if pass < 4 { 0.93 } else { 0.82 }
            }
            None => {
                let is_stuck = damage > 1.1 * allowed && damage > 0.92 * last_damage;
                is_saturated && (is_stuck || pass > 1 && damage > 1.6 * allowed)
            }
        };
        if is_done {
            break;
        }
        last_damage = damage;
    }
    best.map(|(_, found)| found)
}

/// What to multiply a gain by to divide damage by `excess`. Damage follows a power of the gain.
fn step_for(excess: f32, is_saturated: bool) -> f32 {
    excess.powf(if is_saturated { 2.0 } else { 1.67 })
}

fn mended_pass<M: Method>(
    method: &mut M,
    judge: &Judge,
    task: &Task,
    prices: &Prices,
    gain: f32,
    floor: Floor,
) -> Picture {
    let mut picture = method.pass(prices, gain);
    let tint_limit = 0.6 * floor.window_error;
    let may_pass = |picture: &Picture| judge.examine(picture, floor).score > floor.score - 3.0;
    untint(task, &mut picture, tint_limit, method.is_saturated(), may_pass, |flaw| {
        // The last entries are kept for what the judge would fail.
        method.replace(flaw, if method.is_saturated() { f32::INFINITY } else { 0.5 * tint_limit })
    });
    // Each round is quicker than the last to spend a palette entry.
    for tolerance in [2.0, 1.0, 0.7, 0.4] {
        let blemishes = judge.blemishes(&picture, floor);
        if blemishes.is_empty() {
            break;
        }
        mend(task, &mut picture, &blemishes, |flaw| {
            method.replace(flaw, tolerance * floor.window_error)
        });
    }
    // One pixel of the wrong hue can hide in a window, yet be a character's eye.
    let strays =
        widest!(strays(judge.source, &picture, judge.alpha.blends()[0], 3.0 * floor.window_error));
    mend(task, &mut picture, &strays, |flaw| method.replace(flaw, 2.0 * floor.window_error));
    picture
}

/// The geometric mean, by visible area.
fn mean_gain(judge: &Judge, tiles: &[Bracket]) -> f32 {
    let areas =
        || judge.tiles().map(|tile| tile.views[0].coverage * tile.views[0].crop.area() as f32);
    (areas().zip(tiles).map(|(area, tile)| area * tile.gain.ln()).sum::<f32>()
        / areas().sum::<f32>().max(1.0))
    .exp()
}
