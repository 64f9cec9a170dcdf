//! Looks for the lowest gain that passes, for each tile by itself.

use super::Task;
use super::mend::{Flaw, mend};
use super::prices::Prices;
use crate::grid::{Picture, Rgba};
use crate::judge::{Finding, Floor, Judge, terms};
use crate::tune;

const MAX_PASSES: usize = 10;

/// A way of reducing a picture that can be run at any prices.
pub(super) trait Method {
    type Reduced;

    /// The gain that it tends to need, as a multiple of what a palette does.
    const USUAL_GAIN: f32;

    /// Reduces the picture once, and returns how it looks. `gain` is the mean over its tiles.
    fn pass(&mut self, prices: &Prices, gain: f32) -> Picture;

    /// Gives one pixel of the last pass a colour within `limit` levels, or as near as can be.
    fn replace(&mut self, flaw: &Flaw, limit: f32) -> Rgba;

    /// Hands over the last pass, which looks like `picture`.
    fn take(&mut self, picture: Picture) -> Self::Reduced;

    /// Whether a higher gain would mostly buy nothing, as with a full palette.
    fn is_saturated(&self) -> bool;
}

/// A reduction that passed.
pub(crate) struct Found<T> {
    pub reduced: T,
    pub finding: Finding,
    /// Whether it took so high a gain that another method may well be smaller.
    pub strained: bool,
}

pub(super) fn search<M: Method>(
    method: &mut M,
    task: &Task,
    prices: &mut Prices,
    floor: Floor,
) -> Option<Found<M::Reduced>> {
    let judge = task.judge;
    // Damage falls about as this power of the gain.
    let slope = tune!("slope", 0.6);
    let allowed = terms::damage(floor.safe_score());
    let usual =
        tune!("g0", 1.0) * M::USUAL_GAIN * (terms::damage(80.0) / allowed).powf(1.0 / slope);
    let mut gains: Vec<_> =
        judge.tiles().map(|tile| usual * tile.views[0].coverage.powf(tune!("gcov", 0.5))).collect();
    let first_gain = mean_gain(judge, &gains);
    prices.forget_blemishes();

    let mut best: Option<(f32, Found<M::Reduced>)> = None;
    let (mut last_damage, mut misses) = (f32::MAX, 0);
    for pass in 1..=MAX_PASSES {
        let gain = mean_gain(judge, &gains);
        prices.set_gains(judge, &gains);
        let mut picture = method.pass(prices, gain);
        // Each round is quicker than the last to spend a palette entry.
        for strictness in [2.0, 1.0, 0.7, 0.4] {
            let blemishes = judge.blemishes(&picture, floor);
            if blemishes.is_empty() {
                break;
            }
            crate::LOG.with_borrow_mut(|l| *l += &format!("m{}", blemishes.len()));
            mend(task, &mut picture, &blemishes, |flaw| {
                method.replace(flaw, strictness * floor.window_error)
            });
        }
        let finding = judge.examine(&picture, floor);
        crate::LOG.with_borrow_mut(|l| {
            *l += &format!(
                " {:.2}:{:.1}{}",
                gain,
                finding.score,
                if finding.blemishes.is_empty() {
                    String::new()
                } else {
                    format!("!{}", finding.blemishes.len())
                }
            )
        });
        crate::PROBES
            .fetch_add(judge.source.cells.len() as u64, std::sync::atomic::Ordering::Relaxed);
        if finding.passed && best.as_ref().is_none_or(|(lowest, _)| gain < *lowest) {
            let strained = method.is_saturated() && gain > tune!("strain", 4.0) * first_gain;
            best = Some((
                gain,
                Found { reduced: method.take(picture), finding: finding.clone(), strained },
            ));
        }

        // Each miss aims further above the floor, so that the search cannot creep up on it for ever.
        misses += u8::from(finding.score < floor.safe_score());
        let wanted = allowed
            / (1.0 + tune!("aim0", 0.01) + tune!("aimm", 0.012) * f32::from(misses * misses));
        let slope = if method.is_saturated() { tune!("sslope", 0.5) } else { slope };
        // With many tiles some always miss by chance, so those that pass are soon left alone.
        let lowest_step = if best.is_none() && pass > 2 { 1.0 } else { 0.1 };
        for (gain, damage) in gains.iter_mut().zip(&finding.damage) {
            *gain *= (damage / wanted).powf(1.0 / slope).clamp(lowest_step, 8.0);
        }
        prices.guard(&finding.blemishes);

        let damage = terms::damage(finding.score);
        let hopeless = method.is_saturated()
            && damage > allowed * tune!("hopeless", 1.1)
            && damage > 0.9 * last_damage;
        last_damage = damage;
        match &best {
            Some((lowest, _))
                if mean_gain(judge, &gains) > lowest * tune!("close", 0.93)
                    || pass >= tune!("maxp", 4.0) as usize =>
            {
                break;
            }
            None if hopeless => break,
            _ => {}
        }
    }
    best.map(|(_, found)| found)
}

/// The geometric mean, by visible area.
fn mean_gain(judge: &Judge, gains: &[f32]) -> f32 {
    let areas =
        || judge.tiles().map(|tile| tile.views[0].coverage * tile.views[0].crop.area() as f32);
    (areas().zip(gains).map(|(area, gain)| area * gain.ln()).sum::<f32>()
        / areas().sum::<f32>().max(1.0))
    .exp()
}
