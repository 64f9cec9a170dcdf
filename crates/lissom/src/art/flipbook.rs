//! Images shown one after another.

use glam::Vec2;

use super::{Art, FlipbookId, ImageId};
use crate::error::require;
use crate::{Error, Rect};

pub(crate) struct Flipbook {
    frames: Vec<ImageId>,
    frames_per_second: f64,
    /// The age at which each frame ends, if they differ in length.
    ends_s: Vec<f64>,
    looping: bool,
    /// The width of the widest frame and the height of the tallest.
    pub size: Vec2,
    /// All that any frame may draw on.
    pub area: Rect,
}

impl Flipbook {
    /// The frame that shows `age_s` after the start, and the age at which it stops showing.
    #[inline]
    pub fn frame(&self, age_s: f64) -> (ImageId, f64) {
        if let Some(&length_s) = self.ends_s.last() {
            let start_s = if self.looping { (age_s / length_s).floor() * length_s } else { 0.0 };
            let ended = self.ends_s.partition_point(|&end_s| start_s + end_s <= age_s);
            let index = ended.min(self.frames.len() - 1);
            return (self.frames[index], start_s + self.ends_s[index]);
        }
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
        let (mut size, mut area, mut figures) = (Vec2::ZERO, Rect::NOTHING, 0);
        for &frame in frames {
            let image = self.image(frame)?;
            (size, area) = (size.max(image.size), area.union(image.area()));
            figures += usize::from(image.figure.is_some());
        }
        require(
            figures == 0 || figures == frames.len(),
            "A flipbook cannot mix figures with images.",
        )?;
        let (frames, frames_per_second) = (frames.to_vec(), frames_per_second.into());
        Ok(self.flipbooks.insert(Flipbook {
            frames,
            frames_per_second,
            ends_s: Vec::new(),
            looping,
            size,
            area,
        }))
    }

    /// Adds a looping animation from each frame and its seconds. It stops at a frame that has none.
    pub fn add_timed_flipbook(&mut self, frames: &[(ImageId, f64)]) -> Result<FlipbookId, Error> {
        let (mut images, mut ends_s, mut end_s) = (Vec::new(), Vec::new(), 0.0);
        for &(image, seconds) in frames {
            require(seconds >= 0.0, "A frame's length cannot be negative.")?;
            end_s += if seconds == 0.0 { f64::INFINITY } else { seconds };
            images.push(image);
            ends_s.push(end_s);
        }
        let id = self.add_flipbook(&images, 1.0, end_s.is_finite())?;
        self.flipbooks[id].ends_s = ends_s;
        Ok(id)
    }

    /// Removes a flipbook, but not its images. Its sprites draw the placeholder.
    pub fn remove_flipbook(&mut self, flipbook: FlipbookId) -> Result<(), Error> {
        self.flipbooks.remove(flipbook).ok_or(Error::Stale("flipbook"))?;
        self.textures.repaint = true;
        Ok(())
    }
}
