//! Steps effects and frame rate down when frames run late, and back up when there is room.

/// Frames are judged a second's worth at a time.
const WINDOW_S: f32 = 1.0;
/// A window is late if its frames took this much longer than they should, on average.
const LATE: f32 = 1.1;
/// A frame counts as no more than this many, so that a load or a pause is not taken for a trend.
const LONGEST_FRAMES: f32 = 3.0;
/// Nor does a pause fill more of a window than this.
const LONGEST_STEP_S: f32 = 0.25;
const LATE_WINDOWS_TO_STEP_DOWN: u32 = 2;
/// A step up needs the work to fill no more than this share of the frame that it would then have.
const ROOM: f32 = 0.7;
/// The calm that the first step up waits for.
const PATIENCE_S: f32 = 10.0;
/// Each step up that fails makes the next wait this many times as long.
const BACK_OFF: f32 = 6.0;
/// A step up has succeeded once it has held this long.
const PROBATION_S: f32 = 180.0;
const LOWEST_FRAME_RATE: u32 = 30;
/// Longer ladders would take too long to climb down.
const MOST_EFFECT_STEPS: u32 = 8;

/// What a governor allows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Level {
    /// Frames a second.
    pub frame_rate: u32,
    /// How rich effects may be, where 0 is the essentials.
    pub effects: u32,
}

#[derive(Clone, Debug)]
struct Rung {
    level: Level,
    /// The calm that a step up to it needs.
    patience_s: f32,
    /// The time left until a step up to it has succeeded.
    probation_s: f32,
}

#[derive(Clone, Copy, Debug, Default)]
struct Window {
    elapsed_s: f32,
    frames: f32,
    counted_s: f32,
    work_s: f32,
}

/// Watches frames, and chooses a level no higher than the one that it starts at.
///
/// A capped or synchronised frame rate hides how much room there is, so a step up is a trial. Each
/// that fails makes the next much rarer, which is what keeps the level from oscillating.
#[derive(Clone, Debug)]
pub struct Governor {
    /// From the top.
    ladder: Vec<Rung>,
    at: usize,
    window: Window,
    late_windows: u32,
    calm_s: f32,
}

impl Governor {
    /// Steps effects down to 1, then the frame rate by halves to 30, then effects to 0.
    pub fn new(top: Level) -> Self {
        let mut level = Level { frame_rate: top.frame_rate.max(1), ..top };
        let (mut ladder, stride) = (Vec::new(), top.effects.div_ceil(MOST_EFFECT_STEPS));
        loop {
            ladder.push(Rung { level, patience_s: PATIENCE_S, probation_s: 0.0 });
            match level {
                Level { effects: 2.., .. } => {
                    level.effects = level.effects.saturating_sub(stride).max(1)
                }
                Level { frame_rate, .. } if frame_rate > LOWEST_FRAME_RATE => {
                    level.frame_rate = (frame_rate / 2).max(LOWEST_FRAME_RATE)
                }
                Level { effects: 1, .. } => level.effects = 0,
                _ => break,
            }
        }
        Self { ladder, at: 0, window: Window::default(), late_windows: 0, calm_s: 0.0 }
    }

    /// What it allows now.
    pub fn level(&self) -> Level {
        self.ladder[self.at].level
    }

    /// Takes the time since the frame before and, if it is known, how much of that was work.
    /// Returns the level if it has changed.
    pub fn frame(&mut self, interval_s: f32, work_s: Option<f32>) -> Option<Level> {
        if interval_s.is_nan() || interval_s <= 0.0 {
            return None;
        }
        let longest_s = LONGEST_FRAMES * self.frame_s(self.at);
        self.window.elapsed_s += interval_s.min(LONGEST_STEP_S);
        self.window.frames += 1.0;
        self.window.counted_s += interval_s.min(longest_s);
        self.window.work_s += work_s.map_or(0.0, |work_s| work_s.max(0.0).min(longest_s));
        if self.window.elapsed_s < WINDOW_S {
            return None;
        }
        let (window, before) = (std::mem::take(&mut self.window), self.at);
        if window.counted_s / window.frames > LATE * self.frame_s(self.at) {
            self.ran_late();
        } else {
            self.kept_time(window);
        }
        (self.at != before).then(|| {
            (self.late_windows, self.calm_s) = (0, 0.0);
            self.level()
        })
    }

    /// Forgets which steps up have failed, as when the game goes to a lighter scene.
    pub fn forget(&mut self) {
        for rung in &mut self.ladder {
            (rung.patience_s, rung.probation_s) = (PATIENCE_S, 0.0);
        }
    }

    fn ran_late(&mut self) {
        (self.late_windows, self.calm_s) = (self.late_windows.saturating_add(1), 0.0);
        if self.late_windows >= LATE_WINDOWS_TO_STEP_DOWN && self.at + 1 < self.ladder.len() {
            let rung = &mut self.ladder[self.at];
            if std::mem::take(&mut rung.probation_s) > 0.0 {
                rung.patience_s *= BACK_OFF;
            }
            self.at += 1;
        }
    }

    fn kept_time(&mut self, window: Window) {
        self.late_windows = 0;
        // Holding a level proves those below it too.
        for rung in self.ladder[self.at..].iter_mut().filter(|rung| rung.probation_s > 0.0) {
            rung.probation_s -= window.elapsed_s;
            if rung.probation_s <= 0.0 {
                rung.patience_s = PATIENCE_S;
            }
        }
        let Some(above) = self.at.checked_sub(1) else { return };
        let has_room = window.work_s / window.frames <= ROOM * self.frame_s(above);
        self.calm_s = if has_room { self.calm_s + window.elapsed_s } else { 0.0 };
        if self.calm_s >= self.ladder[above].patience_s {
            (self.at, self.ladder[above].probation_s) = (above, PROBATION_S);
        }
    }

    fn frame_s(&self, rung: usize) -> f32 {
        1.0 / self.ladder[rung].level.frame_rate as f32
    }
}
