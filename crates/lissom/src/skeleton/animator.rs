//! Keeps any number of sprites playing one armature.

use glam::Affine2;
use lissom_format::skeleton::{Armature, EventKind, Skeleton};
use slotmap::SecondaryMap;

use super::actor::{Actor, Cursor, Take};
use super::clips::Clips;
use super::poser::find;
use super::{Moment, Poser, Stage};
use crate::error::require;
use crate::scene::{Clock, Sighting};
use crate::{Error, ImageId, SpriteId};

/// How an [`Animator`] plays.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Options<'a> {
    /// The armature's name, where the file's main one is not wanted.
    pub armature: Option<&'a str>,
    /// For a crowd: sample each animation once at this rate, and let all sprites share those poses.
    /// A sprite then costs the animator nothing, except while it cross-fades in view.
    pub shared_fps: Option<f32>,
}

/// How to start an animation.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Play<'a> {
    /// How long it takes over from the last one. By default, as its file says.
    pub fade_s: Option<f32>,
    /// Whether it loops, or plays once. By default, as its file says.
    pub looping: Option<bool>,
    /// How long it has been playing already. Vary this to keep a crowd out of step.
    pub elapsed_s: f32,
    /// A multiple of its own rate. By default the sprite's last speed, or 1.
    pub speed: Option<f32>,
    /// By default the sprite's last skin, or the default one.
    pub skin: Option<&'a str>,
}

/// An event that a sprite has reached.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Happening<'a> {
    /// The sprite.
    pub sprite: SpriteId,
    /// What it is.
    pub kind: EventKind,
    /// The event's name, or that of the animation that has ended.
    pub name: &'a str,
    /// The numbers that its author gave it.
    pub numbers: &'a [f64],
    /// The texts that its author gave it.
    pub strings: &'a [String],
}

/// Plays one armature on any number of sprites, by their scene's clock.
#[derive(Debug)]
pub struct Animator {
    poser: Poser,
    clips: Clips,
    actors: Vec<Actor>,
    seats: SecondaryMap<SpriteId, usize>,
    /// The number of actors at which all are next looked for, to forget those that are gone.
    sweep_at: usize,
    /// A sprite, an animation and one of its events. An index past the last stands for its end.
    happened: Vec<(SpriteId, usize, usize)>,
    due: Vec<SpriteId>,
    sightings: Vec<Sighting>,
    moments: Vec<Moment>,
}

const NOT_PLAYING: Error =
    Error::Invalid("This sprite is not playing this skeleton. Call play first.");

impl Animator {
    /// `image` finds each of the skeleton's images by its logical path.
    pub fn new(
        skeleton: Skeleton,
        options: Options,
        image: impl FnMut(&str) -> Result<ImageId, Error>,
    ) -> Result<Self, Error> {
        let is_rate = |fps: f32| fps > 0.0 && fps.is_finite();
        require(
            options.shared_fps.is_none_or(is_rate),
            "Poses must be shared at a rate above zero.",
        )?;
        let images =
            skeleton.images.iter().map(String::as_str).map(image).collect::<Result<_, _>>()?;
        Ok(Self {
            poser: Poser::new(skeleton, options.armature, images)?,
            clips: Clips::new(options.shared_fps),
            actors: Vec::new(),
            seats: SecondaryMap::new(),
            sweep_at: 0,
            happened: Vec::new(),
            due: Vec::new(),
            sightings: Vec::new(),
            moments: Vec::new(),
        })
    }

    /// The armature, with the names of its animations, skins and bones.
    pub fn armature(&self) -> &Armature {
        self.poser.armature()
    }

    /// Starts an animation on a sprite, in place of what it showed, or cross-fading from its last.
    pub fn play<S: Stage>(
        &mut self,
        stage: &mut S,
        sprite: SpriteId,
        animation: &str,
        play: Play,
    ) -> Result<(), S::Error> {
        let (time_s, animations) = (stage.time_s()?, &self.armature().animations);
        let index = find("animation", animation, &mut animations.iter().map(|known| &known.name))?;
        let plays = play.looping.map_or(animations[index].plays, |looping| u32::from(!looping));
        let (fade_s, age_s) = (play.fade_s.unwrap_or(animations[index].fade_s), play.elapsed_s);
        let is_time = |seconds: f32| seconds >= 0.0 && seconds.is_finite();
        require(is_time(fade_s) && is_time(age_s), "A time must be finite, and zero or more.")?;

        let mut last = self.actor(sprite).ok().map(Actor::latest);
        if last.is_some() && fade_s > 0.0 {
            // A sprite that has since been given an image has no pose to fade from.
            stage.look_for(&[sprite], &mut self.sightings)?;
            last = last.filter(|_| self.sightings != [Sighting::Gone]);
        }
        let speed = play.speed.map(Clock::check_speed).transpose()?;
        let speed = speed.or(last.map(|take| take.clock.speed)).unwrap_or(1.0);
        let skin = play.skin.map(|name| self.skin(name)).transpose()?;
        let skin = skin.or(last.map(|take| self.clips.all[take.clip].skin)).unwrap_or(0);
        let clip = self.clips.get(stage, &mut self.poser, (index, skin, plays))?;

        let fade_s = if last.is_some() { f64::from(fade_s) } else { 0.0 };
        let seat = self.seats.get(sprite).copied().unwrap_or(self.actors.len());
        if seat == self.actors.len() {
            self.actors.push(Actor::new(sprite));
        }
        let clock = Clock::new(age_s.into(), time_s, speed);
        self.actors[seat].start(Take { clip, clock, faded_in_s: time_s + fade_s, fade_s });
        self.actors[seat].cursor =
            Cursor::at(age_s.into(), &self.poser.armature().animations[index], plays);
        self.show(stage, seat, time_s, false).inspect_err(|_| self.dismiss(seat))?;
        self.seats.insert(sprite, seat);
        Ok(())
    }

    /// The name of the animation that a sprite was last given.
    pub fn playing(&self, sprite: SpriteId) -> Option<&str> {
        let clip = &self.clips.all[self.actor(sprite).ok()?.latest().clip];
        Some(&self.armature().animations[clip.animation].name)
    }

    /// Has a sprite play on at a multiple of its animations' rates. Zero pauses it.
    pub fn set_speed<S: Stage>(
        &mut self,
        stage: &mut S,
        sprite: SpriteId,
        speed: f32,
    ) -> Result<(), S::Error> {
        let (seat, speed, time_s) =
            (self.seat(sprite)?, Clock::check_speed(speed)?, stage.time_s()?);
        for take in self.actors[seat].takes_mut() {
            take.clock = Clock::new(take.clock.age_s(time_s), time_s, speed);
        }
        self.show(stage, seat, time_s, false).map(drop)
    }

    /// Changes a sprite's skin, and leaves its animation where it is.
    pub fn set_skin<S: Stage>(
        &mut self,
        stage: &mut S,
        sprite: SpriteId,
        skin: &str,
    ) -> Result<(), S::Error> {
        let (seat, skin, time_s) = (self.seat(sprite)?, self.skin(skin)?, stage.time_s()?);
        for take in self.actors[seat].takes_mut() {
            let old = &self.clips.all[take.clip];
            take.clip = self.clips.get(stage, &mut self.poser, (old.animation, skin, old.plays))?;
        }
        self.show(stage, seat, time_s, false).map(drop)
    }

    /// Where a bone of a sprite is now: the transform from its units to the sprite's.
    pub fn bone<S: Stage>(
        &mut self,
        stage: &mut S,
        sprite: SpriteId,
        name: &str,
    ) -> Result<Affine2, S::Error> {
        self.actors[self.seat(sprite)?].moments(
            &self.clips.all,
            stage.time_s()?,
            &mut self.moments,
        );
        Ok(self.poser.bone(name, &self.moments)?)
    }

    /// Lets go of a sprite, before it is given another animator, a figure or a flipbook. One that is
    /// removed, or given anything else, needs no call.
    pub fn release(&mut self, sprite: SpriteId) {
        if let Ok(seat) = self.seat(sprite) {
            self.dismiss(seat);
        }
    }

    /// Poses the sprites that need it. Call it once a frame, after the clock, the camera and the
    /// sprites have moved, and before drawing. Returns how many were posed.
    pub fn update<S: Stage>(&mut self, stage: &mut S) -> Result<usize, S::Error> {
        let (time_s, sweeps) = (stage.time_s()?, self.actors.len() >= self.sweep_at);
        self.happened.clear();
        self.due.clear();
        let mut seat = 0;
        while let Some(actor) = self.actors.get(seat) {
            if sweeps && self.seats.get(actor.sprite) != Some(&seat) {
                // A later sprite has its slot, so it has been removed.
                self.dismiss(seat);
                continue;
            }
            if sweeps || actor.due_s <= time_s {
                self.due.push(actor.sprite);
            }
            seat += 1;
        }
        let mut posed = 0;
        if !self.due.is_empty() {
            let mut sightings = std::mem::take(&mut self.sightings);
            stage.look_for(&self.due, &mut sightings)?;
            for (index, &sighting) in sightings.iter().enumerate() {
                let sprite = self.due[index];
                match (self.seat(sprite), sighting) {
                    (Ok(seat), Sighting::Gone) => self.dismiss(seat),
                    (Ok(seat), _) => {
                        self.tell(stage, seat, time_s)?;
                        posed += usize::from(self.show(
                            stage,
                            seat,
                            time_s,
                            sighting == Sighting::InView,
                        )?);
                    }
                    (Err(_), _) => self.sweep_at = 0,
                }
            }
            self.sightings = sightings;
        }
        if sweeps {
            self.sweep_at = 2 * self.actors.len() + 64;
        }
        Ok(posed)
    }

    /// The scene's time by which it needs its next update, for a game that [sleeps](crate::Scene::rest_s).
    pub fn next_update_s(&self) -> f64 {
        self.actors.iter().map(|actor| actor.wakes_s).fold(f64::INFINITY, f64::min)
    }

    /// The events that sprites reached in the last update, whether or not they are in view.
    pub fn events(&self) -> impl Iterator<Item = Happening<'_>> {
        self.happened.iter().map(|&(sprite, animation, event)| {
            let animation = &self.armature().animations[animation];
            let end = Happening {
                sprite,
                kind: EventKind::End,
                name: &animation.name,
                numbers: &[],
                strings: &[],
            };
            animation.events.get(event).map_or(end, |event| Happening {
                sprite,
                kind: event.kind,
                name: &event.name,
                numbers: &event.numbers,
                strings: &event.strings,
            })
        })
    }

    /// Frees the shared poses. Sprites that still show them turn to placeholders.
    pub fn destroy<S: Stage>(self, stage: &mut S) -> Result<(), S::Error> {
        self.clips.free(stage)
    }

    /// Notes the events that an actor has reached, and follows one that starts another animation.
    fn tell<S: Stage>(&mut self, stage: &mut S, seat: usize, time_s: f64) -> Result<(), S::Error> {
        let actor = &mut self.actors[seat];
        let Some(mut cursor) = actor.cursor else { return Ok(()) };
        let (sprite, take) = (actor.sprite, actor.latest());
        let (clip, age_s) = (&self.clips.all[take.clip], take.clock.age_s(time_s));
        let (animation, plays) = (&self.poser.armature().animations[clip.animation], clip.plays);
        // After a leap in time, only the events of the last two plays are told.
        let reached = Cursor::at(age_s, animation, plays).map_or(0, |cursor| cursor.play);
        if reached.saturating_sub(2) > cursor.play {
            cursor = Cursor { play: reached - 2, event: 0 };
        }
        actor.cursor = Some(cursor);
        while let Some(cursor) =
            actor.cursor.filter(|cursor| cursor.age_s(animation, plays) <= age_s)
        {
            let event = if cursor.is_end(plays) { usize::MAX } else { cursor.event };
            self.happened.push((sprite, clip.animation, event));
            let event = animation.events.get(event);
            if let Some(next) = event.filter(|event| event.kind == EventKind::Play) {
                let next = next.name.clone();
                return self.play(stage, sprite, &next, Play::default());
            }
            actor.cursor =
                event.and(Cursor { event: cursor.event + 1, ..cursor }.onwards(animation, plays));
        }
        Ok(())
    }

    fn show<S: Stage>(
        &mut self,
        stage: &mut S,
        seat: usize,
        time_s: f64,
        in_view: bool,
    ) -> Result<bool, S::Error> {
        let tools = (&mut self.poser, &self.clips.all[..], &mut self.moments);
        self.actors[seat].show(stage, tools, time_s, in_view)
    }

    fn dismiss(&mut self, seat: usize) {
        self.seats.remove(self.actors.swap_remove(seat).sprite);
        if let Some(moved) =
            self.actors.get(seat).and_then(|moved| self.seats.get_mut(moved.sprite))
        {
            *moved = seat;
        }
    }

    fn seat(&self, sprite: SpriteId) -> Result<usize, Error> {
        self.seats.get(sprite).copied().ok_or(NOT_PLAYING)
    }

    fn actor(&self, sprite: SpriteId) -> Result<&Actor, Error> {
        Ok(&self.actors[self.seat(sprite)?])
    }

    fn skin(&self, name: &str) -> Result<usize, Error> {
        find("skin", name, &mut self.armature().skins.iter().map(|skin| &skin.name))
    }
}
