//! What all sprites that play an animation in a skin have in common: the room that it takes, and
//! for a crowd its poses, sampled once into a flipbook.

use lissom_format::skeleton::Display;

use super::{Moment, Poser, Stage};
use crate::{FlipbookId, ImageId, Rect};

/// The most triangles that one animator's shared poses may hold: 4 to 8 MB, and at most a quarter
/// of a scene's table. Animations that do not fit are posed for each sprite.
const SHARED_TRIANGLES: usize = 1 << 17;
/// The most poses that are looked at to find the room that an animation takes.
const REACH_SAMPLES: u32 = 32;
/// Added to that room on each side, as a share of it, for the poses between those.
const REACH_MARGIN: f32 = 0.1;

#[derive(Debug)]
pub(super) struct Clip {
    pub animation: usize,
    pub skin: usize,
    pub plays: u32,
    pub reach: Rect,
    /// Whether its poses end with it. A nested armature or a track may keep its own time.
    pub repeats: bool,
    pub flipbook: Option<FlipbookId>,
}

#[derive(Debug, Default)]
pub(super) struct Clips {
    pub all: Vec<Clip>,
    shared_fps: Option<f32>,
    shared_poses: Vec<ImageId>,
    shared_triangles: usize,
}

impl Clips {
    pub fn new(shared_fps: Option<f32>) -> Self {
        Self { shared_fps, ..Self::default() }
    }

    /// The index of a clip, which is made when it is first asked for.
    pub fn get<S: Stage>(
        &mut self,
        stage: &mut S,
        poser: &mut Poser,
        (animation, skin, plays): (usize, usize, u32),
    ) -> Result<usize, S::Error> {
        let is_wanted =
            |clip: &Clip| (clip.animation, clip.skin, clip.plays) == (animation, skin, plays);
        if let Some(index) = self.all.iter().position(is_wanted) {
            return Ok(index);
        }
        let armature = poser.armature();
        let is_nested = |display: &Display| matches!(display, Display::Armature { .. });
        let data = &armature.animations[animation];
        let repeats = !armature.skins[skin].displays.iter().flatten().any(is_nested)
            && data.tracks.iter().all(|track| track.pace.is_none_or(|[speed, _]| speed == 1.0));
        let (frames, is_still) = (data.frames, data.tracks.is_empty());
        let length_s = data.length_s();
        let at = |share: f64| [Moment { animation, age_s: share * length_s, plays, weight: 1.0 }];

        let (mut reach, mut triangles) = (Rect::NOTHING, 1);
        let samples = frames.min(REACH_SAMPLES);
        for sample in 0..=samples {
            let figure = poser.pose(skin, &at(f64::from(sample) / f64::from(samples)));
            reach = reach.union(Rect::around(figure.positions));
            triangles = triangles.max(figure.indices.len() / 3);
        }
        if reach != Rect::NOTHING {
            reach = reach.grown(reach.size() * REACH_MARGIN);
        }

        let mut flipbook = None;
        if let Some(fps) = self.shared_fps.filter(|_| repeats) {
            // A whole number of poses fills each play, so that a loop keeps its length.
            let steps = (length_s * f64::from(fps)).round().max(1.0);
            let poses = if is_still {
                1.0
            } else {
                (steps * f64::from(plays)).max(steps) + f64::from(plays.min(1))
            };
            let needed = poses * triangles as f64;
            if needed <= (SHARED_TRIANGLES - self.shared_triangles) as f64 {
                self.shared_triangles += needed as usize;
                let first = self.shared_poses.len();
                for pose in 0..poses as u32 {
                    let figure = poser.pose(skin, &at(f64::from(pose) / steps));
                    self.shared_poses.push(stage.add_figure(figure)?);
                }
                let (rate, looping) = ((steps / length_s) as f32, plays == 0 && !is_still);
                flipbook = Some(stage.add_flipbook(&self.shared_poses[first..], rate, looping)?);
            }
        }
        self.all.push(Clip { animation, skin, plays, reach, repeats, flipbook });
        Ok(self.all.len() - 1)
    }

    /// Gives back the shared poses.
    pub fn free<S: Stage>(&self, stage: &mut S) -> Result<(), S::Error> {
        let mut flipbooks = self.all.iter().filter_map(|clip| clip.flipbook);
        flipbooks.try_for_each(|flipbook| stage.remove_flipbook(flipbook))?;
        self.shared_poses.iter().try_for_each(|&pose| stage.remove_image(pose))
    }
}
