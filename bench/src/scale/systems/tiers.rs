//! Device tiers: a grade by a policy with many models, and the governor and a test run over many frames.

use anyhow::{Result, ensure};
use lissom::tier::{Facts, Governor, Policy, Run, Tier};

use super::{Growth, in_node, in_rounds};
use crate::Arguments;
use crate::figures::Figures;

/// An hour has ten times the usual frames. There is a model for each twenty.
const FRAMES: [usize; 3] = [120, 21_600, 216_000];

pub fn measure(_: &Arguments, figures: &mut Figures) -> Result<Vec<Growth>> {
    let mut jobs = in_rounds(9, &FRAMES, |jobs, &frames| {
        let models: Vec<_> = (0..frames / 20).map(|at| (format!("SM-A{at}"), Tier::Low)).collect();
        let (model, gpu) = (Some("SM-A5".into()), Some("Adreno (TM) 740".into()));
        let (policy, facts) =
            (Policy { models, ..Policy::default() }, Facts { model, gpu, ..Facts::default() });
        let grade =
            jobs.time("rust_tier_grade", (frames / 20, "model"), || policy.grade(&facts))?;
        let breaches = jobs.time("rust_tier_frames", (frames, "frame"), || {
            let (mut governor, mut run) = (Governor::new(grade.settings.level()), Run::default());
            for frame_ms in (0..frames).map(|frame| (frame * 7919 % 50) as f32) {
                governor.frame(frame_ms / 1000.0, None);
                run.record(frame_ms, 10, 1000);
            }
            run.breaches(&grade.budget)
        });
        ensure!(grade.tier == Tier::Low && breaches.len() == 1, "the grade or the run is wrong");
        Ok(())
    })?;
    jobs.extend(in_node("tiers", &[], figures)?);
    Ok(jobs)
}
