//! Which closed screens stay built.

use super::{Event, Screen, ScreenId, Screens, State};

/// What a device can afford to keep. These are settings of its tier, and default to the middle one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Limits {
    /// The most closed screens that stay built. The one that was closed first makes way.
    pub resident_screens: usize,
    /// The most spare objects in a [pool](super::Pool).
    pub pool_size: usize,
    /// The objects that a pool makes ahead of need, and keeps through every sweep.
    pub preload_count: usize,
    /// Closed screens and spare objects that go unused for this long are freed.
    pub cleanup_interval_s: f32,
}

impl Default for Limits {
    fn default() -> Self {
        Self { resident_screens: 3, pool_size: 128, preload_count: 32, cleanup_interval_s: 60.0 }
    }
}

/// Whether a screen stays built while it is closed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Residence {
    /// Within the [limits](Limits).
    #[default]
    Recent,
    /// As `Recent`, but it is also built ahead while there is room, and is never swept.
    Preloaded,
    /// Always, once it has been built. It does not count towards the limit.
    Always,
    /// It is dropped as soon as it closes.
    Never,
}

impl Screen {
    fn is_resident(&self) -> bool {
        !self.is_open && matches!(self.state, State::Built | State::Warm)
    }

    /// When it is swept, if it stays closed.
    fn expires_s(&self, limits: &Limits) -> f64 {
        match self.options.residence {
            _ if !self.is_resident() => f64::INFINITY,
            Residence::Recent => self.closed_s + f64::from(limits.cleanup_interval_s),
            Residence::Preloaded | Residence::Always => f64::INFINITY,
            Residence::Never => f64::NEG_INFINITY,
        }
    }
}

impl Screens {
    /// The scene's time at which a closed screen is next swept. A sleeping host should wake by then.
    pub fn next_sweep_s(&self) -> f64 {
        self.all.iter().map(|screen| screen.expires_s(&self.limits)).fold(f64::INFINITY, f64::min)
    }

    /// Drops a screen that has outstayed the limits, or else builds one ahead if nothing is loading.
    pub(super) fn tidy(&mut self, time_s: f64) -> Option<(ScreenId, Event)> {
        let (mut residents, mut oldest, mut ahead, mut is_busy) = (0, None::<usize>, None, false);
        for (at, screen) in self.all.iter().enumerate() {
            let residence = screen.options.residence;
            if screen.expires_s(&self.limits) <= time_s {
                return Some((ScreenId(at), self.all[at].enter(State::Dropped)));
            }
            if screen.is_resident() && residence != Residence::Always {
                residents += 1;
                oldest =
                    oldest.filter(|&other| self.all[other].closed_s < screen.closed_s).or(Some(at));
            }
            // One that failed is tried again only when it is opened.
            if residence == Residence::Preloaded
                && screen.state == State::Absent
                && !screen.has_failed
            {
                ahead = ahead.or(Some(at));
            }
            is_busy |= matches!(screen.state, State::Building | State::Built);
        }
        let (at, state) = match residents.cmp(&self.limits.resident_screens) {
            std::cmp::Ordering::Greater => (oldest?, State::Dropped),
            std::cmp::Ordering::Less if !is_busy && !self.stack.is_empty() => {
                (ahead?, State::Building)
            }
            _ => return None,
        };
        Some((ScreenId(at), self.all[at].enter(state)))
    }
}
