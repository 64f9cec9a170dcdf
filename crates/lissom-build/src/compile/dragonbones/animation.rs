//! Reads an animation's timelines.

use std::f64::consts::TAU;

use lissom_format::skeleton::{Animation, Track};
use serde_json::Value;

use super::events::display_index;
use super::json::{self, Json, Names, wrapped};
use super::keys::{Motion, Timeline};
use super::{Draft, Import, unsupported};
use crate::Fault;

/// Over eleven hours at 24 frames a second.
const MAX_FRAMES: f64 = 1e6;

impl<'a> Import<'a> {
    pub(super) fn animation(
        &mut self,
        draft: &mut Draft<'a>,
        raw: &'a Value,
    ) -> Result<Animation, Fault> {
        let unplayable = [
            ("timeline", "version 5.6's timelines"),
            ("animation", "an animation that drives others"),
            ("surface", "a surface"),
        ];
        if let Some((_, feature)) = unplayable.iter().find(|(key, _)| !raw.list(key).is_empty()) {
            return Err(unsupported(feature, raw));
        }
        let positive = |raw: &Value, key| Some(raw.number(key, 0.0)).filter(|&number| number > 0.0);
        let rate =
            positive(draft.raw, "frameRate").or(positive(self.root, "frameRate")).unwrap_or(24.0);
        let frames = raw.number("duration", 1.0).ceil().max(1.0);
        if frames > MAX_FRAMES {
            return Err(Fault::TooLarge(format!("an animation may have {MAX_FRAMES} frames")));
        }
        let mut animation = Animation {
            name: Some(raw.text("name"))
                .filter(|name| !name.is_empty())
                .unwrap_or("default")
                .to_owned(),
            frames: frames as u32,
            frames_per_second: (rate / positive(raw, "scale").unwrap_or(1.0)).clamp(0.01, 1e5)
                as f32,
            plays: if frames > 1.0 { raw.number("playTimes", 1.0) as u32 } else { 1 },
            fade_s: raw.number("fadeInTime", 0.0).clamp(0.0, 1e6) as f32,
            ..Animation::default()
        };
        let length = animation.frames;
        let timeline =
            |owner: &'a Value, key: &str| Timeline { owner, frames: owner.list(key), length };
        let (layout, mut tracks) = (draft.armature.layout(), Vec::new());
        draft.read_events(&mut animation, timeline(raw, "frame"), None, None);

        // The editor leaves timelines behind when their bones and slots are deleted.
        for owner in raw.list("bone") {
            let Some(bone) = draft.bones.get(owner.text("name")) else { continue };
            let first = 6 * bone as usize;
            let rest = std::array::from_fn(|at| draft.armature.rest[first + at].into());
            tracks.extend(self.bone_tracks(|key| timeline(owner, key), first, rest)?);
            let namesake = draft.slots.get(owner.text("name"));
            draft.read_events(&mut animation, timeline(owner, "frame"), Some(bone), namesake);
        }
        for owner in raw.list("slot") {
            let Some(slot) = draft.slots.get(owner.text("name")) else { continue };
            let displays = timeline(owner, owner.either("displayFrame", "frame"));
            tracks.push(self.track(
                displays,
                (layout.displays + slot, 1),
                Motion::Jumps,
                |frame, values| {
                    values.push(display_index(frame));
                    Ok(())
                },
            )?);
            let colours = timeline(owner, owner.either("colorFrame", "frame"));
            tracks.push(self.track(
                colours,
                (layout.colours + 4 * slot, 4),
                Motion::Tweens,
                |frame, values| {
                    let colour = json::colour(&frame[frame.either("value", "color")], owner)?;
                    values.extend(colour.map(|share| (share * 100.0).round() / 100.0));
                    Ok(())
                },
            )?);
            draft.cue_displays(&mut animation, displays, slot);
            draft.read_events(&mut animation, displays, None, Some(slot));
        }
        let constraints = Names::of("constraint", draft.bones.constraints.iter().copied());
        for owner in raw.list("ik") {
            let Some(number) = constraints.get(owner.text("name")) else { continue };
            let frames = timeline(owner, "frame");
            tracks.push(self.track(
                frames,
                (layout.weights + number, 1),
                Motion::Tweens,
                |frame, values| {
                    values.push((frame.number("weight", 1.0) * 100.0).round() / 100.0);
                    Ok(())
                },
            )?);
            tracks.push(self.track(
                frames,
                (layout.bends + number, 1),
                Motion::Jumps,
                |frame, values| {
                    values.push(frame.switch("bendPositive", true).into());
                    Ok(())
                },
            )?);
        }
        for owner in raw.list("ffd") {
            tracks.push(self.deform_track(draft, timeline(owner, "frame"))?);
        }
        let slots = draft.slot_bones.len();
        tracks.push(self.track(
            timeline(&raw["zOrder"], "frame"),
            (layout.order, slots),
            Motion::Jumps,
            |frame, values| {
                let broken = || {
                    Fault::damaged(format_args!(
                        "animation `{}` has a draw order that cannot be",
                        raw.text("name")
                    ))
                };
                values.extend(draw_order(&frame.numbers("zOrder"), slots).ok_or_else(broken)?);
                Ok(())
            },
        )?);

        animation.tracks = tracks.into_iter().flatten().collect();
        animation.events.sort_by_key(|event| event.frame);
        animation.cues.sort_by_key(|cue| cue.frame);
        Ok(animation)
    }

    /// A bone's timelines add to its pose at rest, and multiply its scale.
    fn bone_tracks(
        &mut self,
        timeline: impl Fn(&str) -> Timeline<'a>,
        first: usize,
        rest: [f64; 6],
    ) -> Result<[Option<Track>; 4], Fault> {
        let (mut turns, mut whole_turns) = (Turns::default(), Turns::default());
        Ok([
            self.track(timeline("translateFrame"), (first, 2), Motion::Tweens, |frame, values| {
                values.extend([rest[0] + frame.number("x", 0.0), rest[1] + frame.number("y", 0.0)]);
                Ok(())
            })?,
            self.track(timeline("rotateFrame"), (first + 2, 2), Motion::Turns, |frame, values| {
                let [rotation, skew] =
                    ["rotate", "skew"].map(|key| frame.number(key, 0.0).to_radians());
                values.extend([
                    rest[2] + turns.next(rotation, frame.number("clockwise", 0.0)),
                    rest[3] + skew,
                ]);
                Ok(())
            })?,
            self.track(timeline("scaleFrame"), (first + 4, 2), Motion::Tweens, |frame, values| {
                values.extend([rest[4] * frame.number("x", 1.0), rest[5] * frame.number("y", 1.0)]);
                Ok(())
            })?,
            self.track(timeline("frame"), (first, 6), Motion::Tweens, |frame, values| {
                let mut own = json::channels(&frame["transform"]);
                own[2] = whole_turns.next(own[2], frame.number("tweenRotate", 0.0));
                values.extend(
                    (0..6).map(|at| if at < 4 { rest[at] + own[at] } else { rest[at] * own[at] }),
                );
                Ok(())
            })?,
        ])
    }

    fn deform_track(
        &mut self,
        draft: &mut Draft<'a>,
        timeline: Timeline<'a>,
    ) -> Result<Option<Track>, Fault> {
        let Some(slot) = draft.slots.get(timeline.owner.text("slot")) else { return Ok(None) };
        let (moved, armature) =
            (draft.wardrobe.moved_by(slot, timeline.owner), &mut draft.armature);
        let Some(mesh) = moved.first().map(|&mesh| &armature.meshes[mesh]) else { return Ok(None) };
        // Only the vertices that some frame moves are kept.
        let (all, offset) =
            (2 * mesh.positions.len(), |frame: &Value| frame.number("offset", 0.0) as usize);
        let moving = || timeline.frames.iter().filter(|frame| !frame.list("vertices").is_empty());
        let end = moving()
            .map(|frame| offset(frame) + frame.list("vertices").len())
            .max()
            .unwrap_or(0)
            .min(all);
        let Some(start) = moving().map(offset).min().filter(|&start| start < end) else {
            return Ok(None);
        };
        let first = mesh.deform.unwrap_or(armature.channels);
        armature.channels = armature.channels.max(first.saturating_add(all as u32));
        moved.iter().for_each(|&mesh| armature.meshes[mesh].deform = Some(first));
        self.track(
            timeline,
            (first as usize + start, end - start),
            Motion::Tweens,
            |frame, values| {
                let (given, offset) = (frame.numbers("vertices"), offset(frame));
                values.extend(
                    (start..end).map(|at| {
                        at.checked_sub(offset).and_then(|at| given.get(at)).unwrap_or(&0.0)
                    }),
                );
                Ok(())
            },
        )
    }
}

/// Unwinds a timeline's angles, so that a tween goes the short way, or by the turns that a frame asks for.
#[derive(Default)]
struct Turns(Option<(f64, f64)>);

impl Turns {
    fn next(&mut self, angle: f64, clockwise_turns: f64) -> f64 {
        let unwound = match self.0 {
            None => angle,
            Some((last, 0.0)) => last + wrapped(angle - last),
            // Going the asked way to an angle that lies that way already is the first of its turns.
            Some((last, turns)) if (angle - last) * turns >= 0.0 => {
                angle + TAU * (turns - turns.signum())
            }
            Some((_, turns)) => angle + TAU * turns,
        };
        self.0 = Some((unwound, clockwise_turns));
        unwound
    }
}

/// The slots in drawing order, from pairs of a slot and how far it moves. The rest fill the gaps.
fn draw_order(moves: &[f64], slots: usize) -> Option<Vec<f64>> {
    let (mut order, mut stays) = (vec![None; slots], vec![true; slots]);
    for &[slot, by] in moves.as_chunks().0 {
        *stays.get_mut(slot as i64 as usize).filter(|stays| **stays)? = false;
        *order.get_mut((slot + by) as i64 as usize).filter(|place| place.is_none())? = Some(slot);
    }
    let mut rest = (0..slots).filter(|&slot| stays[slot]).map(|slot| slot as f64);
    order.into_iter().map(|place| place.or_else(|| rest.next())).collect()
}
