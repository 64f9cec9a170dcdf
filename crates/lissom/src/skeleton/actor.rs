//! What one sprite is playing.

use lissom_format::skeleton::Animation;

use super::clips::Clip;
use super::{Moment, Poser, Stage};
use crate::scene::Clock;
use crate::{Figure, Rect, SpriteId};

/// The most animations that are blended. When cross-fades come faster, the oldest is cut short.
const MAX_TAKES: usize = 4;

/// One playing of a clip.
#[derive(Clone, Copy, Debug)]
pub(super) struct Take {
    pub clip: usize,
    pub clock: Clock,
    /// The scene's time at which it has wholly taken over from those before it.
    pub faded_in_s: f64,
    pub fade_s: f64,
}

/// The next thing to tell of the latest take: an event of one of its plays, or after those its end.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Cursor {
    pub play: u32,
    pub event: usize,
}

#[derive(Debug)]
pub(super) struct Actor {
    pub sprite: SpriteId,
    /// The latest is last, and there is always one.
    takes: Vec<Take>,
    /// `None` once there is nothing more to tell.
    pub cursor: Option<Cursor>,
    /// Whether the sprite shows its latest take alone: the flipbook, or a pose with its reach.
    pub is_settled: bool,
    /// The scene's time from which it needs looking at.
    pub due_s: f64,
    /// The scene's time from which it needs a frame, if nothing brings it into view before.
    pub wakes_s: f64,
}

impl Actor {
    pub fn new(sprite: SpriteId) -> Self {
        Self {
            sprite,
            takes: Vec::new(),
            cursor: None,
            is_settled: false,
            due_s: 0.0,
            wakes_s: 0.0,
        }
    }

    pub fn latest(&self) -> Take {
        self.takes[self.takes.len() - 1]
    }

    /// To change them, after which the sprite must be shown again.
    pub fn takes_mut(&mut self) -> &mut [Take] {
        (self.is_settled, self.due_s) = (false, 0.0);
        &mut self.takes
    }

    pub fn start(&mut self, take: Take) {
        if self.takes.len() == MAX_TAKES {
            self.takes.remove(0);
        }
        self.takes.push(take);
        self.takes_mut();
    }

    /// Sets `moments` to those of its takes.
    pub fn moments(&self, clips: &[Clip], time_s: f64, moments: &mut Vec<Moment>) {
        moments.clear();
        moments.extend(self.takes.iter().map(|take| {
            let Clip { animation, plays, .. } = clips[take.clip];
            let left_s = take.faded_in_s - time_s;
            let weight = if left_s > 0.0 { (1.0 - left_s / take.fade_s) as f32 } else { 1.0 };
            Moment { animation, age_s: take.clock.age_s(time_s), plays, weight }
        }));
    }

    /// Brings the sprite up to date if it is in view or has not settled, and notes when to come back.
    /// Returns whether it was posed.
    pub fn show<S: Stage>(
        &mut self,
        stage: &mut S,
        (poser, clips, moments): (&mut Poser, &[Clip], &mut Vec<Moment>),
        time_s: f64,
        in_view: bool,
    ) -> Result<bool, S::Error> {
        let covered = self.takes.iter().rposition(|take| take.faded_in_s <= time_s);
        self.takes.drain(..covered.unwrap_or(0));
        let (Take { clip, clock, .. }, is_alone) = (self.latest(), self.takes.len() == 1);
        let (clip, settles) = (&clips[clip], is_alone && !self.is_settled);
        let animation = &poser.armature().animations[clip.animation];
        let next_event_s = self.cursor.map(|cursor| cursor.age_s(animation, clip.plays));
        let next_event_s = next_event_s.map_or(f64::INFINITY, |age_s| clock.time_s(age_s));
        let mut rests = is_alone && (clock.speed == 0.0 || clip.flipbook.is_some());

        let flipbook = clip.flipbook.filter(|_| is_alone);
        let poses = flipbook.is_none() && (in_view || settles);
        if let Some(flipbook) = flipbook.filter(|_| settles) {
            // Whole loops are left out, as a day of them would cost the age its precision.
            let (age_s, length_s) = (clock.age_s(time_s), animation.length_s());
            let loops = if clip.plays == 0 { (age_s / length_s).floor() } else { 0.0 };
            stage.show_flipbook(
                self.sprite,
                flipbook,
                (age_s - loops * length_s) as f32,
                clock.speed as f32,
            )?;
        } else if poses {
            let reach = self
                .takes
                .iter()
                .fold(Rect::NOTHING, |reach, take| reach.union(clips[take.clip].reach));
            self.moments(clips, time_s, moments);
            stage.show_figure(self.sprite, Figure { reach, ..poser.pose(clip.skin, moments) })?;
            rests |= is_alone && clip.plays > 0 && self.cursor.is_none() && clip.repeats;
        }
        self.is_settled = is_alone;
        self.due_s = if rests { next_event_s } else { 0.0 };
        let is_moving = !rests && (poses || !is_alone);
        self.wakes_s = if is_moving { 0.0 } else { next_event_s };
        Ok(poses)
    }
}

impl Cursor {
    /// The first thing to tell at or after an age.
    pub fn at(age_s: f64, animation: &Animation, plays: u32) -> Option<Self> {
        let (frames, length) =
            (age_s * f64::from(animation.frames_per_second), f64::from(animation.frames));
        let play = (frames / length) as u32;
        let play = if plays == 0 { play } else { play.min(plays) };
        let frame = frames - f64::from(play) * length;
        let event = animation.events.partition_point(|event| f64::from(event.frame) < frame);
        Self { play, event }.onwards(animation, plays)
    }

    /// The same, or the start of the next play if this one has no more events.
    pub fn onwards(self, animation: &Animation, plays: u32) -> Option<Self> {
        match animation.events.len() {
            0 => (plays > 0).then_some(Self { play: plays, event: 0 }),
            count if self.event >= count => {
                Some(Self { play: self.play.checked_add(1)?, event: 0 })
            }
            _ => Some(self),
        }
    }

    pub fn is_end(self, plays: u32) -> bool {
        plays > 0 && self.play >= plays
    }

    pub fn age_s(self, animation: &Animation, plays: u32) -> f64 {
        let (play, frame) = match self.is_end(plays) {
            true => (plays, 0),
            false => (self.play, animation.events[self.event].frame),
        };
        (f64::from(play) * f64::from(animation.frames) + f64::from(frame))
            / f64::from(animation.frames_per_second)
    }
}
