//! What an animator asks of a scene.

use crate::scene::Sighting;
use crate::{Content, Error, Figure, FlipbookId, ImageId, Scene, SpriteId};

/// A [`Scene`], or a way to one in another WebAssembly module. Each call is its namesake there.
#[expect(missing_docs, reason = "each method is documented on the scene")]
pub trait Stage {
    /// Why a call failed.
    type Error: From<Error>;

    fn time_s(&mut self) -> Result<f64, Self::Error>;
    /// Sets `sightings` to those of `sprites`.
    fn look_for(
        &mut self,
        sprites: &[SpriteId],
        sightings: &mut Vec<Sighting>,
    ) -> Result<(), Self::Error>;
    fn show_figure(&mut self, sprite: SpriteId, figure: Figure) -> Result<(), Self::Error>;
    fn show_flipbook(
        &mut self,
        sprite: SpriteId,
        flipbook: FlipbookId,
        elapsed_s: f32,
        speed: f32,
    ) -> Result<(), Self::Error>;
    fn add_figure(&mut self, figure: Figure) -> Result<ImageId, Self::Error>;
    fn add_flipbook(
        &mut self,
        frames: &[ImageId],
        frames_per_second: f32,
        looping: bool,
    ) -> Result<FlipbookId, Self::Error>;
    fn remove_image(&mut self, image: ImageId) -> Result<(), Self::Error>;
    fn remove_flipbook(&mut self, flipbook: FlipbookId) -> Result<(), Self::Error>;
}

impl Stage for Scene {
    type Error = Error;

    fn time_s(&mut self) -> Result<f64, Error> {
        Ok(Self::time_s(self))
    }

    fn look_for(
        &mut self,
        sprites: &[SpriteId],
        sightings: &mut Vec<Sighting>,
    ) -> Result<(), Error> {
        sightings.clear();
        sightings.extend(Self::look_for(self, sprites.iter().copied()));
        Ok(())
    }

    fn show_figure(&mut self, sprite: SpriteId, figure: Figure) -> Result<(), Error> {
        self.set_content(sprite, figure)
    }

    fn show_flipbook(
        &mut self,
        sprite: SpriteId,
        flipbook: FlipbookId,
        elapsed_s: f32,
        speed: f32,
    ) -> Result<(), Error> {
        self.set_content(sprite, Content::Flipbook { flipbook, elapsed_s })?;
        self.set_speed(sprite, speed)
    }

    fn add_figure(&mut self, figure: Figure) -> Result<ImageId, Error> {
        self.art_mut().add_figure(figure)
    }

    fn add_flipbook(
        &mut self,
        frames: &[ImageId],
        frames_per_second: f32,
        looping: bool,
    ) -> Result<FlipbookId, Error> {
        self.art_mut().add_flipbook(frames, frames_per_second, looping)
    }

    fn remove_image(&mut self, image: ImageId) -> Result<(), Error> {
        self.art_mut().remove_image(image)
    }

    fn remove_flipbook(&mut self, flipbook: FlipbookId) -> Result<(), Error> {
        self.art_mut().remove_flipbook(flipbook)
    }
}
