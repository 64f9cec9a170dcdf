//! From facts to a grade.

use super::{Budget, Facts, Settings, Tier, scores};
use crate::Error;
use crate::error::require;

/// How a game grades devices, and what it asks of each tier.
#[derive(Clone, Debug, PartialEq)]
pub struct Policy {
    /// How much each part counts towards the whole.
    pub weights: Weights,
    /// Where tiers begin, for the whole and for each part.
    pub thresholds: Thresholds,
    /// Tiers by model, which override all scores.
    ///
    /// A pattern matches whole words in any letter case, and if it ends in `*`, the start of one.
    /// The longest that matches wins.
    pub models: Vec<(String, Tier)>,
    /// Sets every tier, as a player's choice in a menu does.
    pub forced: Option<Tier>,
    /// By tier.
    pub settings: [Settings; 3],
    /// By tier.
    pub budgets: [Budget; 3],
}

/// Shares of the score, of any total. That of a hidden part is spread over the others.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Weights {
    /// For frequency and cores.
    pub cpu: f32,
    /// For the GPU's family and generation.
    pub gpu: f32,
    /// For all the memory.
    pub memory: f32,
    /// For free storage.
    pub storage: f32,
}

/// The lowest score of each tier above low.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Thresholds {
    /// By default 40.
    pub middle: f32,
    /// By default 70.
    pub high: f32,
}

/// How a device was graded.
#[derive(Clone, Debug, PartialEq)]
pub struct Grade {
    /// The whole device's tier. It is middle if nothing is known.
    pub tier: Tier,
    /// The weighted score, from 0 to 100.
    pub score: Option<f32>,
    /// The CPU alone.
    pub cpu: Part,
    /// The GPU alone.
    pub gpu: Part,
    /// The memory alone.
    pub memory: Part,
    /// The pattern of [`Policy::models`] that matched.
    pub model_rule: Option<String>,
    /// Each from the part that limits it.
    pub settings: Settings,
    /// Each likewise.
    pub budget: Budget,
}

/// The grade of one part.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Part {
    /// The whole device's, if the part is hidden.
    pub tier: Tier,
    /// From 0 to 100, unless it is hidden.
    pub score: Option<f32>,
}

impl Default for Policy {
    fn default() -> Self {
        Self {
            weights: Weights { cpu: 0.3, gpu: 0.4, memory: 0.25, storage: 0.05 },
            thresholds: Thresholds { middle: 40.0, high: 70.0 },
            models: Vec::new(),
            forced: None,
            settings: Tier::ALL.map(Settings::standard),
            budgets: Tier::ALL.map(Budget::standard),
        }
    }
}

impl Policy {
    /// Grades a device. Only a policy can be refused: any facts will do.
    pub fn grade(&self, facts: &Facts) -> Result<Grade, Error> {
        self.check()?;
        let scores = scores::of(facts);
        let score = self.weigh(scores);
        let rule = facts.model.as_deref().and_then(|model| self.rule(model));
        let ruled = self.forced.or(rule.map(|(_, tier)| *tier));
        let tier_of = |score: Option<f32>| ruled.or(score.map(|score| self.tier(score)));
        let tier = tier_of(score).unwrap_or(Tier::Middle);
        let [cpu, gpu, memory, _] =
            scores.map(|score| Part { tier: tier_of(score).unwrap_or(tier), score });
        let memory_bytes = self.budgets[memory.tier as usize].memory_bytes;
        Ok(Grade {
            tier,
            score,
            cpu,
            gpu,
            memory,
            model_rule: rule.map(|(pattern, _)| pattern.clone()),
            settings: Settings::mixed(&self.settings, cpu.tier, gpu.tier, memory.tier),
            budget: Budget { memory_bytes, ..self.budgets[cpu.tier.min(gpu.tier) as usize] },
        })
    }

    fn check(&self) -> Result<(), Error> {
        let weights = self.weights.to_array();
        require(
            weights.iter().all(|weight| (0.0..f32::INFINITY).contains(weight))
                && weights != [0.0; 4],
            "Weights must be finite and not negative, and one must be above zero.",
        )?;
        require(
            self.thresholds.middle <= self.thresholds.high,
            "The middle tier's threshold must be a number no greater than the high tier's.",
        )?;
        let is_usable = |preset: &Settings| {
            preset.frame_rate > 0 && preset.max_pixel_ratio > 0.0 && preset.cleanup_interval_s > 0.0
        };
        require(
            self.settings.iter().all(is_usable),
            "Each tier's frame rate, pixel ratio and clean-up interval must be above zero.",
        )
    }

    fn weigh(&self, scores: [Option<f32>; 4]) -> Option<f32> {
        let (mut sum, mut total) = (0.0, 0.0);
        for (score, weight) in scores.into_iter().zip(self.weights.to_array()) {
            if let Some(score) = score {
                sum += f64::from(score) * f64::from(weight);
                total += f64::from(weight);
            }
        }
        // Free storage alone says nothing of speed, unless it is all that the game asks about.
        let asks_only_storage = self.weights.to_array()[..3] == [0.0; 3];
        let is_telling = total > 0.0 && (scores[..3] != [None; 3] || asks_only_storage);
        is_telling.then(|| (sum / total) as f32)
    }

    fn tier(&self, score: f32) -> Tier {
        let Thresholds { middle, high } = self.thresholds;
        Tier::ALL[usize::from(score >= middle) + usize::from(score >= high)]
    }

    fn rule(&self, model: &str) -> Option<&(String, Tier)> {
        let matching = self.models.iter().filter(|(pattern, _)| matches(pattern, model));
        matching.max_by_key(|(pattern, _)| pattern.len())
    }
}

impl Weights {
    fn to_array(self) -> [f32; 4] {
        [self.cpu, self.gpu, self.memory, self.storage]
    }
}

fn matches(pattern: &str, model: &str) -> bool {
    let (pattern, model) = (pattern.trim().to_ascii_lowercase(), model.to_ascii_lowercase());
    let stem = pattern.strip_suffix('*');
    let words = stem.unwrap_or(&pattern);
    let is_edge =
        |letter: Option<char>| !letter.is_some_and(|letter| letter.is_ascii_alphanumeric());
    !pattern.is_empty()
        && model.match_indices(words).any(|(at, _)| {
            is_edge(model[..at].chars().next_back())
                && (stem.is_some() || is_edge(model[at + words.len()..].chars().next()))
        })
}
