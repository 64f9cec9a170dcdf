//! Device tiers. A tier crosses as 0, 1 or 2, and a number that is unknown as NaN.

use lissom::tier::{self, Budget, Facts, Level, Policy, Settings, Thresholds, Tier, Weights};
use wasm_bindgen::prelude::*;

use crate::Result;

/// A policy, as it is put together.
#[wasm_bindgen]
#[derive(Default)]
pub struct Grader {
    policy: Policy,
    profile: String,
}

#[wasm_bindgen]
impl Grader {
    /// The default policy.
    #[wasm_bindgen(constructor)]
    pub fn new() -> Grader {
        Self::default()
    }

    /// The four weights and the two thresholds.
    pub fn scale(&self) -> Vec<f32> {
        let Weights { cpu, gpu, memory, storage } = self.policy.weights;
        vec![cpu, gpu, memory, storage, self.policy.thresholds.middle, self.policy.thresholds.high]
    }

    /// Sets what `scale` gives.
    #[wasm_bindgen(js_name = setScale)]
    pub fn set_scale(&mut self, numbers: &[f32]) {
        if let &[cpu, gpu, memory, storage, middle, high] = numbers {
            self.policy.weights = Weights { cpu, gpu, memory, storage };
            self.policy.thresholds = Thresholds { middle, high };
        }
    }

    /// A tier's settings and then its budget, in the order of their fields.
    pub fn preset(&self, tier: usize) -> Vec<f64> {
        numbers(&self.policy.settings[tier], &self.policy.budgets[tier])
    }

    /// Sets what `preset` gives, and perhaps the asset profile.
    #[wasm_bindgen(js_name = setPreset)]
    pub fn set_preset(&mut self, tier: usize, numbers: &[f64], profile: Option<String>) {
        self.policy.settings[tier] = Settings {
            frame_rate: count(numbers[0]),
            effects: count(numbers[1]),
            cleanup_interval_s: numbers[2] as f32,
            max_pixel_ratio: numbers[3] as f32,
            preload_count: count(numbers[4]) as usize,
            resident_screens: count(numbers[5]) as usize,
            pool_size: count(numbers[6]) as usize,
            texture_budget_bytes: bytes(numbers[7]),
            asset_profile: profile
                .unwrap_or_else(|| self.policy.settings[tier].asset_profile.clone()),
        };
        self.policy.budgets[tier] = budget(&numbers[8..]);
    }

    /// Adds a tier by model.
    pub fn model(&mut self, pattern: String, tier: usize) {
        self.policy.models.push((pattern, Tier::ALL[tier]));
    }

    /// Sets every tier.
    pub fn force(&mut self, tier: usize) {
        self.policy.forced = Some(Tier::ALL[tier]);
    }

    /// `known` holds the cores, frequency, memory, storage, screen and the host's tier.
    ///
    /// Returns the tier and score of the whole, the CPU, the GPU and the memory, and then the
    /// settings and budget as `preset` does.
    pub fn grade(
        &mut self,
        model: Option<String>,
        gpu: Option<String>,
        known: &[f64],
    ) -> Result<Vec<f64>> {
        let known = |at: usize| known.get(at).filter(|&&number| number >= 0.0).copied().map(count);
        let grade = self.policy.grade(&Facts {
            model,
            gpu,
            cores: known(0),
            cpu_mhz: known(1),
            memory_mb: known(2),
            free_storage_mb: known(3),
            screen_pt: known(4),
            host_tier: known(5).and_then(|tier| Tier::ALL.get(tier as usize).copied()),
        })?;
        let parts = [
            tier::Part { tier: grade.tier, score: grade.score },
            grade.cpu,
            grade.gpu,
            grade.memory,
        ];
        let pairs =
            parts.map(|part| [(part.tier as u8).into(), part.score.unwrap_or(f32::NAN).into()]);
        self.profile.clone_from(&grade.settings.asset_profile);
        Ok([pairs.as_flattened(), &numbers(&grade.settings, &grade.budget)].concat())
    }

    /// The asset profile of the last grade.
    pub fn profile(&self) -> String {
        self.profile.clone()
    }
}

/// The family of a renderer string.
#[wasm_bindgen(js_name = gpuFamily)]
pub fn gpu_family(renderer: &str) -> Option<String> {
    Some(tier::gpu::recognise(renderer)?.family.into())
}

/// Steps effects and frame rate.
#[wasm_bindgen]
pub struct Governor(tier::Governor);

#[wasm_bindgen]
impl Governor {
    /// Starts at the top.
    #[wasm_bindgen(constructor)]
    pub fn new(frame_rate: u32, effects: u32) -> Governor {
        Self(tier::Governor::new(Level { frame_rate, effects }))
    }

    /// Returns the frame rate and the effects level, if they have changed.
    pub fn frame(&mut self, interval_s: f32, work_s: f32) -> Option<Vec<u32>> {
        let level = self.0.frame(interval_s, (!work_s.is_nan()).then_some(work_s))?;
        Some(vec![level.frame_rate, level.effects])
    }

    /// Forgets which steps up have failed.
    pub fn forget(&mut self) {
        self.0.forget();
    }
}

/// The frames of a test run.
#[wasm_bindgen]
#[derive(Default)]
pub struct Run(tier::Run);

#[wasm_bindgen]
impl Run {
    /// With no frames.
    #[wasm_bindgen(constructor)]
    pub fn new() -> Run {
        Self::default()
    }

    /// Adds a frame.
    pub fn record(&mut self, frame_ms: f32, draw_calls: usize, memory_bytes: f64) {
        self.0.record(frame_ms, draw_calls, bytes(memory_bytes));
    }

    /// For each breach of a budget: its measure, what was reached and allowed, and the worst frame.
    pub fn breaches(&self, limits: &[f64]) -> Vec<f64> {
        let numbers = |breach: tier::Breach| {
            [
                (breach.measure as u8).into(),
                breach.reached,
                breach.allowed,
                breach.worst_frame as f64,
            ]
        };
        self.0.breaches(&budget(limits)).into_iter().flat_map(numbers).collect()
    }
}

/// Casts do not saturate in these modules, and a game may give `Infinity` for no limit.
fn count(number: f64) -> u32 {
    number.clamp(0.0, u32::MAX.into()) as u32
}

fn bytes(number: f64) -> u64 {
    number.clamp(0.0, 1e15) as u64
}

fn budget(limits: &[f64]) -> Budget {
    Budget {
        frame_ms: limits[0] as f32,
        draw_calls: count(limits[1]) as usize,
        memory_bytes: bytes(limits[2]),
    }
}

fn numbers(settings: &Settings, budget: &Budget) -> Vec<f64> {
    vec![
        settings.frame_rate.into(),
        settings.effects.into(),
        settings.cleanup_interval_s.into(),
        settings.max_pixel_ratio.into(),
        settings.preload_count as f64,
        settings.resident_screens as f64,
        settings.pool_size as f64,
        settings.texture_budget_bytes as f64,
        budget.frame_ms.into(),
        budget.draw_calls as f64,
        budget.memory_bytes as f64,
    ]
}
