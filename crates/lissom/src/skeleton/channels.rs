//! Works out an armature's channels at a moment, and blends those of several.

use std::f32::consts::{PI, TAU};

use lissom_format::skeleton::{Animation, Armature, Ease, Track};

use crate::geometry::direction;

/// A time that should fall on a frame may be rounded to just before it, and miss a jump there.
const SLACK_FRAMES: f64 = 1e-4;

/// A point in an animation.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Moment {
    /// An index into [`Armature::animations`].
    pub animation: usize,
    /// The time since it started.
    pub age_s: f64,
    /// How many times it plays before it stays on its last frame, or 0 for ever.
    pub plays: u32,
    /// How far it has taken over from the moments before it in a list, from 0 to 1.
    pub weight: f32,
}

/// A frame of one play of an animation.
#[derive(Clone, Copy)]
pub(super) struct Playhead {
    pub frame: f32,
    is_last_play: bool,
}

impl Playhead {
    pub fn of(moment: &Moment, animation: &Animation) -> Self {
        Self::after(moment.age_s * f64::from(animation.frames_per_second), moment, animation)
    }

    fn after(frames: f64, moment: &Moment, animation: &Animation) -> Self {
        let length = f64::from(animation.frames);
        let last_play = if moment.plays == 0 { f64::INFINITY } else { (moment.plays - 1).into() };
        let play = ((frames + SLACK_FRAMES) / length).floor().min(last_play);
        let frame = (frames - play * length).max(0.0).min(length) as f32;
        Self { frame, is_last_play: play == last_play }
    }

    /// The last whole frame that it has reached.
    pub fn whole_frame(self) -> u32 {
        (f64::from(self.frame) + SLACK_FRAMES) as u32
    }
}

/// Sets `channels` to the blend of some moments, each over those before it.
pub(super) fn evaluate(
    armature: &Armature,
    moments: &[Moment],
    channels: &mut Vec<f32>,
    scratch: &mut Vec<f32>,
) {
    sample(armature, moments.first(), channels);
    for moment in moments.iter().skip(1) {
        sample(armature, Some(moment), scratch);
        blend(armature, channels, scratch, moment.weight);
    }
}

fn sample(armature: &Armature, moment: Option<&Moment>, channels: &mut Vec<f32>) {
    channels.clone_from(&armature.rest);
    channels.resize(armature.channels as usize, 0.0);
    let Some(moment) = moment else { return };
    let Some(animation) = armature.animations.get(moment.animation) else { return };
    let common = Playhead::of(moment, animation);
    for track in &animation.tracks {
        let playhead = track.pace.map_or(common, |[speed, start]| {
            let frames = moment.age_s * f64::from(animation.frames_per_second);
            let own =
                Playhead::after(frames * f64::from(speed) + f64::from(start), moment, animation);
            Playhead { frame: own.frame, ..common }
        });
        apply(track, playhead, &mut channels[track.channel as usize..]);
    }
}

#[inline]
fn apply(track: &Track, playhead: Playhead, channels: &mut [f32]) {
    let width = track.values.len() / track.keys.len();
    let keys =
        &track.keys[..track.keys.len() - usize::from(track.closes_loop && playhead.is_last_play)];
    let whole_frame = playhead.whole_frame();
    let index = keys[1..].partition_point(|key| key.frame <= whole_frame);
    let (key, from) = (&keys[index], &track.values[index * width..]);
    let (to, progress) = keys.get(index + 1).map_or((from, 0.0), |next| {
        let time = (playhead.frame - key.frame as f32) / (next.frame - key.frame) as f32;
        (&from[width..], eased(&key.ease, time))
    });
    for ((channel, from), to) in channels[..width].iter_mut().zip(from).zip(to) {
        *channel = from + (to - from) * progress;
    }
}

#[inline]
fn eased(ease: &Ease, time: f32) -> f32 {
    let towards = |value: f32, amount: f32| time + (value - time) * amount;
    match *ease {
        Ease::Hold => 0.0,
        Ease::Linear => time,
        Ease::In(amount) => towards(time * time, amount),
        Ease::Out(amount) => towards(time * (2.0 - time), amount),
        Ease::InOut(amount) => towards(0.5 - 0.5 * direction(time * PI).x, amount),
        Ease::Curve(ref samples) => {
            let along = time * (samples.len() + 1) as f32;
            let next = along as usize;
            let sample = |at: usize| f32::from(samples.get(at).copied().unwrap_or(10_000));
            let from = next.checked_sub(1).map_or(0.0, sample);
            (from + (sample(next) - from) * (along - next as f32)) * 1e-4
        }
    }
}

fn blend(armature: &Armature, channels: &mut [f32], over: &mut [f32], weight: f32) {
    let layout = armature.layout();
    // A bone takes the short way round, however many turns either animation has given it.
    for bone in (0..layout.colours).step_by(6) {
        for angle in [bone + 2, bone + 3] {
            over[angle] = channels[angle] + wrapped(over[angle] - channels[angle]);
        }
    }
    let unblended = layout.displays..layout.deforms;
    channels[unblended.clone()].copy_from_slice(&over[unblended]);
    for (channel, over) in channels.iter_mut().zip(over) {
        *channel += (*over - *channel) * weight;
    }
}

/// The same angle, within half a turn of zero.
pub(super) fn wrapped(radians: f32) -> f32 {
    radians - TAU * (radians / TAU + 0.5).floor()
}
