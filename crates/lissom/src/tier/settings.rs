//! What a tier means for a game.

use super::{Level, Tier};
use crate::Scene;
use crate::screens::Limits;

/// What a game should ask of a device.
#[derive(Clone, Debug, PartialEq)]
pub struct Settings {
    /// Frames a second. From the weaker of CPU and GPU.
    pub frame_rate: u32,
    /// How rich effects may be, where 0 is the essentials. From the weaker of CPU and GPU.
    pub effects: u32,
    /// How often to free what is idle. From the weaker of CPU and GPU.
    pub cleanup_interval_s: f32,
    /// The most device pixels to draw for each screen unit. From the GPU.
    pub max_pixel_ratio: f32,
    /// How many textures, or objects of a pool, to make ready ahead of need. From memory.
    pub preload_count: usize,
    /// How many closed screens to keep ready. From memory.
    pub resident_screens: usize,
    /// How many idle objects a pool keeps. From memory.
    pub pool_size: usize,
    /// The most GPU memory that textures may take. From memory.
    pub texture_budget_bytes: u64,
    /// The profile of the build to load. From memory.
    pub asset_profile: String,
}

impl Settings {
    /// The defaults for a device that is of one tier throughout.
    pub fn standard(tier: Tier) -> Self {
        let at = tier as usize;
        Self {
            frame_rate: [30, 60, 60][at],
            effects: [1, 2, 3][at],
            cleanup_interval_s: [30.0, 60.0, 120.0][at],
            max_pixel_ratio: [1.5, 2.0, 3.0][at],
            preload_count: [8, 32, 128][at],
            resident_screens: [1, 3, 6][at],
            pool_size: [32, 128, 512][at],
            texture_budget_bytes: [96, 256, 512][at] << 20,
            asset_profile: tier.name().into(),
        }
    }

    /// Takes each setting from the preset of the part that limits it.
    pub(super) fn mixed(presets: &[Self; 3], cpu: Tier, gpu: Tier, memory: Tier) -> Self {
        let Self { frame_rate, effects, cleanup_interval_s, .. } = presets[cpu.min(gpu) as usize];
        let max_pixel_ratio = presets[gpu as usize].max_pixel_ratio;
        let roomy = presets[memory as usize].clone();
        Self { frame_rate, effects, cleanup_interval_s, max_pixel_ratio, ..roomy }
    }

    /// The part of them that a [`Governor`](super::Governor) steps.
    pub fn level(&self) -> Level {
        Level { frame_rate: self.frame_rate, effects: self.effects }
    }

    /// The part of them that screens and pools keep to.
    pub fn limits(&self) -> Limits {
        let Self { resident_screens, pool_size, preload_count, cleanup_interval_s, .. } = *self;
        Limits { resident_screens, pool_size, preload_count, cleanup_interval_s }
    }

    /// Holds a scene to the texture budget, and has it free textures at the clean-up interval.
    pub fn apply(&self, scene: &mut Scene) {
        scene.art_mut().set_budget(self.texture_budget_bytes);
        scene.art_mut().set_cleanup_interval(self.cleanup_interval_s);
    }
}

impl From<&Settings> for Limits {
    fn from(settings: &Settings) -> Self {
        settings.limits()
    }
}
