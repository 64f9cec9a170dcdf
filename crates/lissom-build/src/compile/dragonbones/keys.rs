//! Turns a timeline's frames into a track's keys.

use lissom_format::skeleton::{Ease, Key, Track};
use serde_json::Value;

use super::Import;
use super::json::{Json, wrapped};
use crate::Fault;

/// The frames of one timeline.
#[derive(Clone, Copy)]
pub(super) struct Timeline<'a> {
    /// What holds them, with their own speed and head start.
    pub owner: &'a Value,
    pub frames: &'a [Value],
    /// The length of its animation.
    pub length: u32,
}

/// How a track goes from one key to the next.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Motion {
    Jumps,
    Tweens,
    /// It tweens, and its first value is an angle that closes a loop the short way round.
    Turns,
}

impl<'a> Timeline<'a> {
    /// Each frame with its start and its duration, as far as the first that is past the end.
    pub fn spans(self) -> impl Iterator<Item = (&'a Value, u32, u32)> {
        let mut next = Some(0);
        self.frames.iter().enumerate().map_while(move |(index, frame)| {
            let start = next?;
            let duration = match index + 1 == self.frames.len() || start > self.length {
                true => self.length.saturating_sub(start),
                false => frame.number("duration", 1.0).ceil() as u32,
            };
            next = (start <= self.length).then(|| start + duration.max(1));
            Some((frame, start, duration))
        })
    }
}

impl Import<'_> {
    /// A track of `width` channels from `channel` on, whose values `read` appends for each frame.
    pub(super) fn track(
        &mut self,
        timeline: Timeline,
        (channel, width): (usize, usize),
        motion: Motion,
        mut read: impl FnMut(&Value, &mut Vec<f64>) -> Result<(), Fault>,
    ) -> Result<Option<Track>, Fault> {
        let (mut keys, mut values) = (Vec::new(), Vec::new());
        for (frame, start, duration) in timeline.spans() {
            let tweens = motion != Motion::Jumps && duration > 0 && timeline.frames.len() > 1;
            let samples =
                if tweens && frame.get("curve").is_some() { 16 * duration as usize } else { 0 };
            self.spend(width + samples)?;
            keys.push(Key {
                frame: start,
                ease: if tweens { ease(frame, duration) } else { Ease::Hold },
            });
            read(frame, &mut values)?;
        }
        let Some(last) = keys.last().filter(|_| width > 0) else { return Ok(None) };
        let closes_loop = last.ease != Ease::Hold;
        if closes_loop {
            keys.push(Key { frame: timeline.length, ease: Ease::Hold });
            let end = values.len();
            values.extend_from_within(..width);
            if motion == Motion::Turns {
                values[end] = values[end - width] + wrapped(values[0] - values[end - width]);
            }
        }
        let [scale, offset] = [("scale", 1.0), ("offset", 0.0)]
            .map(|(key, default)| (timeline.owner.number(key, default) * 100.0).round() / 100.0);
        let pace = (scale > 0.0 && [scale, offset] != [1.0, 0.0])
            .then(|| [(1.0 / scale) as f32, (offset * f64::from(timeline.length)) as f32]);
        let values = values.into_iter().map(|value| value as f32).collect();
        Ok(Some(Track { channel: channel as u32, keys, values, closes_loop, pace }))
    }
}

fn ease(frame: &Value, duration: u32) -> Ease {
    let curve = frame.numbers("curve");
    if curve.len() >= 4 {
        return Ease::Curve(samples(&curve, duration + 1));
    }
    let amount = |amount: f64| ((amount * 100.0).round() / 100.0) as f32;
    match frame.number("tweenEasing", -2.0) {
        -2.0 => Ease::Hold,
        0.0 => Ease::Linear,
        easing @ ..0.0 => Ease::In(amount(-easing)),
        easing @ ..=1.0 => Ease::Out(amount(easing)),
        easing => Ease::InOut(amount(easing - 1.0)),
    }
}

/// Samples a chain of cubic Béziers, which lists its two ends only from version 5.6 on.
fn samples(curve: &[f64], count: u32) -> Vec<i16> {
    let has_ends = curve.len() % 3 != 1;
    let (first, last) = if has_ends { (None, None) } else { (Some([0.0; 2]), Some([1.0; 2])) };
    let points: Vec<_> =
        first.into_iter().chain(curve.as_chunks().0.iter().copied()).chain(last).collect();
    let mut segments = points.array_windows::<4>().step_by(3).copied().enumerate().peekable();
    let (mut index, mut segment) = segments.next().unwrap_or_default();
    let sample = |number: u32| {
        let time = f64::from(number) / f64::from(count + 1);
        while let Some(next) = segments.next_if(|_| segment[3][0] < time) {
            (index, segment) = next;
        }
        let mut points = segment;
        // The DragonBones runtime stretches the outer segments over the whole span, and rigs are
        // tuned to what it shows.
        if !has_ends && (index == 0 || segments.peek().is_none()) {
            (points[0], points[3]) = ([0.0; 2], [1.0; 2]);
        }
        (height_at(points, time) * 1e4).round() as i16
    };
    (1..=count).map(sample).collect()
}

/// The y at which a cubic Bézier reaches an x, by bisection.
fn height_at(points: [[f64; 2]; 4], x: f64) -> f64 {
    let at = |t: f64, axis: usize| {
        let (rest, [a, b, c, d]) = (1.0 - t, points.map(|point| point[axis]));
        rest * rest * (rest * a + 3.0 * t * b) + t * t * (3.0 * rest * c + t * d)
    };
    let step =
        |t: f64, halvings: i32| t + 0.5f64.powi(halvings) * if at(t, 0) < x { 1.0 } else { -1.0 };
    at((2..=14).fold(0.5, step), 1)
}
