//! What a player of animations needs of a scene: a sprite's pace, and whether it is worth posing.

use super::content::Kind;
use super::{Scene, SpriteId};
use crate::Error;
use crate::error::require;

/// Tells the age of an animation from the scene's time.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Clock {
    age_at_zero_s: f64,
    pub speed: f64,
}

impl Clock {
    pub fn new(age_s: f64, time_s: f64, speed: f64) -> Self {
        Self { age_at_zero_s: age_s - time_s * speed, speed }
    }

    #[inline]
    pub fn age_s(self, time_s: f64) -> f64 {
        self.age_at_zero_s + time_s * self.speed
    }

    /// When it reaches a later age, which is never if it is paused.
    #[inline]
    pub fn time_s(self, age_s: f64) -> f64 {
        (age_s - self.age_at_zero_s) / self.speed
    }

    pub fn check_speed(speed: f32) -> Result<f64, Error> {
        require(speed >= 0.0 && speed.is_finite(), "A speed must be finite, and zero or more.")?;
        // Adding zero turns -0 into 0, by which a later age divides into a time that never comes.
        Ok(f64::from(speed) + 0.0)
    }
}

/// Where an animated sprite is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sighting {
    /// It has been removed, or shows neither a figure nor a flipbook.
    Gone = 0,
    /// It is hidden, or out of the view.
    Unseen = 1,
    /// The next frame may draw it.
    InView = 2,
}

impl Scene {
    /// Has a sprite's flipbook play on at a multiple of its own rate. Zero pauses it.
    pub fn set_speed(&mut self, sprite: SpriteId, speed: f32) -> Result<(), Error> {
        let (place, speed) = (self.place(sprite)?, Clock::check_speed(speed)?);
        let layer = &mut self.layers[place.layer];
        let Kind::Flipbook { clock, .. } = &mut layer.bodies[place.index].shown.kind else {
            return Err(Error::Invalid("Only a sprite that shows a flipbook has a speed."));
        };
        *clock = Clock::new(clock.age_s(self.time_s), self.time_s, speed);
        layer.restyled.insert(place.index);
        Ok(())
    }

    /// Tells where each of some sprites is, so that only those in view need be posed.
    pub fn look_for(
        &mut self,
        sprites: impl IntoIterator<Item = SpriteId>,
    ) -> impl Iterator<Item = Sighting> {
        self.settle();
        sprites.into_iter().map(|sprite| {
            let Some(place) = self.places.get(sprite) else { return Sighting::Gone };
            let layer = &self.layers[place.layer];
            let view = layer.options.space.view(&self.camera);
            match layer.bodies[place.index].shown.kind {
                Kind::Figure(_) | Kind::Flipbook { .. } => {
                    let in_view = !layer.hidden && layer.settled.bounds(place.index).overlaps(view);
                    if in_view { Sighting::InView } else { Sighting::Unseen }
                }
                _ => Sighting::Gone,
            }
        })
    }
}
