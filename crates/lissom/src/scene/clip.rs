//! Clip rectangles, which end no batch.
//!
//! A clip is an entry in the table of quads, and each instance that it cuts names it beside its
//! fade. Sprites that lie wholly outside are left out.

use glam::{Affine2, Vec2};

use super::group::{Effect, STALE};
use super::{GroupId, Scene};
use crate::draw::Corner;
use crate::error::{finite, require};
use crate::{Art, Error, Rect};

const SQUARE: Rect = Rect { min: Vec2::NEG_ONE, max: Vec2::ONE };

/// A clip as a group has it.
#[derive(Clone, Copy, Debug)]
pub(super) struct OwnClip {
    area: Rect,
    quad: u32,
}

/// A clip once its group's ancestors have had their say.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Clip {
    /// Its entry in the table of quads.
    pub quad: u32,
    /// Takes the square from -1 to 1 to its place in a layer.
    pub place: Affine2,
}

fn bounds(place: Affine2) -> Rect {
    SQUARE.transformed(place.matrix2).moved(place.translation)
}

impl Clip {
    pub fn bounds(&self) -> Rect {
        bounds(self.place)
    }

    pub fn contains(&self, point: Vec2) -> bool {
        self.place.inverse().transform_point2(point).abs().max_element() <= 1.0
    }
}

impl OwnClip {
    /// Narrows the clip of its group's `effect`, and writes the result into the table.
    pub fn narrow(self, effect: &mut Effect, art: &mut Art) {
        let inverse = effect.transform.inverse();
        let outer = effect.clip.map_or(Rect::EVERYTHING, |outer| bounds(inverse * outer.place));
        let area = self.area.intersection(outer).unwrap_or_default();
        let half = area.size() / 2.0;
        let place =
            effect.transform * Affine2::from_cols(half * Vec2::X, half * Vec2::Y, area.min + half);
        let axes = place.inverse().matrix2;
        effect.visible &= axes.is_finite();
        effect.clip = Some(Clip { quad: self.quad, place });
        let centre = Corner { position: place.translation, uv: Vec2::ZERO };
        let entry = [Corner { position: axes.x_axis, uv: axes.y_axis }, centre, centre, centre];
        art.quads.replace(self.quad, entry);
    }
}

impl Scene {
    /// Has a group's members drawn and picked only inside a rectangle, in the group's own units.
    ///
    /// To scroll a list, clip one group and move another inside it. Clips nest, and turn with their
    /// groups. An outer clip that is turned against an inner one cuts by its bounding box.
    pub fn set_clip(&mut self, group: GroupId, area: Option<Rect>) -> Result<(), Error> {
        let (node, quads) = (self.groups.get_mut(group).ok_or(STALE)?, &mut self.art.quads);
        match (area, node.clip) {
            (None, None) => return Ok(()),
            (None, Some(old)) => {
                quads.release(old.quad..old.quad + 1);
                node.clip = None;
            }
            (Some(area), old) => {
                finite("clip", &area.size().to_array())?;
                require(area.size().min_element() >= 0.0, "A clip's size cannot be negative.")?;
                let quad = old.map_or_else(|| quads.reserve_one(), |old| Ok(old.quad))?;
                node.clip = Some(OwnClip { area, quad });
            }
        }
        self.note_changed(group);
        Ok(())
    }

    /// The rectangle that a group has been given to clip to.
    pub fn clip(&self, group: GroupId) -> Result<Option<Rect>, Error> {
        Ok(self.groups.get(group).ok_or(STALE)?.clip.map(|clip| clip.area))
    }
}
