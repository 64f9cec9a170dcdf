//! Device tiers: how much a device can do, what a game should therefore ask of it, and a governor
//! for when it turns out to do less.
//!
//! ```
//! use lissom::tier::{Facts, Governor, Policy, Tier};
//!
//! let facts = Facts {
//!     gpu: Some("Mali-G52 MC2".into()),
//!     memory_mb: Some(7700),
//!     ..Facts::default()
//! };
//! let grade = Policy::default().grade(&facts)?;
//! assert_eq!((grade.gpu.tier, grade.memory.tier), (Tier::Low, Tier::High));
//! assert_eq!((grade.settings.frame_rate, grade.settings.resident_screens), (30, 6));
//!
//! let mut governor = Governor::new(grade.settings.level());
//! if let Some(level) = governor.frame(1.0 / 30.0, Some(0.012)) {
//!     println!("now {} frames a second, with effects at {}", level.frame_rate, level.effects);
//! }
//! # Ok::<(), lissom::Error>(())
//! ```

mod apple;
mod budget;
mod governor;
pub mod gpu;
mod policy;
mod scores;
mod settings;

pub use self::budget::{Breach, Budget, Measure, Run};
pub use self::governor::{Governor, Level};
pub use self::policy::{Grade, Part, Policy, Thresholds, Weights};
pub use self::settings::Settings;

/// A grade. It indexes the arrays of a [`Policy`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Tier {
    /// Old or cheap: it needs a lighter game.
    Low,
    /// Runs the game smoothly, with some restraint.
    Middle,
    /// Runs all of it.
    High,
}

impl Tier {
    /// From low to high.
    pub const ALL: [Self; 3] = [Self::Low, Self::Middle, Self::High];

    /// `low`, `middle` or `high`.
    pub fn name(self) -> &'static str {
        ["low", "middle", "high"][self as usize]
    }
}

/// What a probe found. Any of it may be hidden.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Facts {
    /// Such as `SM-S918B`, `iPhone14,2` or `iPhone 13 Pro<iPhone14,2>`.
    pub model: Option<String>,
    /// The number of logical cores.
    pub cores: Option<u32>,
    /// The top frequency of the fastest core.
    pub cpu_mhz: Option<u32>,
    /// GL's renderer string.
    pub gpu: Option<String>,
    /// All the device's memory, in MiB.
    pub memory_mb: Option<u32>,
    /// The storage that the game may still use, in MiB.
    pub free_storage_mb: Option<u32>,
    /// The screen's longer side in points, which dates an iPhone that hides its model.
    pub screen_pt: Option<u32>,
    /// The host's own grade, such as WeChat's. It stands in for a CPU or GPU that is hidden.
    pub host_tier: Option<Tier>,
}
