//! Images shown one after another.

use glam::Vec2;

use super::{Art, FlipbookId, ImageId};
use crate::Error;
use crate::error::require;

pub(crate) struct Flipbook {
    frames: Vec<ImageId>,
    frames_per_second: f64,
    looping: bool,
    /// The width of the widest frame and the height of the tallest.
    pub size: Vec2,
}

impl Flipbook {
    /// The frame that shows `age_s` after the start, and the age at which it stops showing.
    #[inline]
    pub fn frame(&self, age_s: f64) -> (ImageId, f64) {
        let turned = (age_s * self.frames_per_second) as u32;
        let count = self.frames.len() as u32;
        if self.looping || turned < count - 1 {
            (
                self.frames[(turned % count) as usize],
                (f64::from(turned) + 1.0) / self.frames_per_second,
            )
        } else {
            (self.frames[count as usize - 1], f64::INFINITY)
        }
    }
}

impl Art {
    /// Adds an animation. One that is not `looping` stays on its last frame.
    pub fn add_flipbook(
        &mut self,
        frames: &[ImageId],
        frames_per_second: f32,
        looping: bool,
    ) -> Result<FlipbookId, Error> {
        let plays = !frames.is_empty() && frames_per_second > 0.0 && frames_per_second.is_finite();
        require(plays, "A flipbook needs at least one frame, and a rate above zero.")?;
        let mut size = Vec2::ZERO;
        for &frame in frames {
            size = size.max(self.size(frame)?);
        }
        let (frames, frames_per_second) = (frames.to_vec(), frames_per_second.into());
        Ok(self.flipbooks.insert(Flipbook { frames, frames_per_second, looping, size }))
    }

    /// Removes a flipbook, but not its images. Its sprites draw the placeholder.
    pub fn remove_flipbook(&mut self, flipbook: FlipbookId) -> Result<(), Error> {
        self.flipbooks.remove(flipbook).ok_or(Error::Stale("flipbook"))?;
        self.textures.repaint = true;
        Ok(())
    }
}
