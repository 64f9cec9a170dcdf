//! What a voice plays, as one line of frames on which loops are unrolled.

use std::sync::Arc;

use lissom_format::sound::loops::LoopPoints;
use rtrb::{Consumer, Producer, RingBuffer};

/// How much of a stream the audio thread holds. At the top speed the stretcher spans nearly all.
const WINDOW_S: usize = 4;
/// The end of a sound that loops. It is far off, and still safe to add to.
const NEVER: i64 = i64::MAX / 4;

/// Samples for the left and the right. Mono leaves the second empty.
pub type Clip = [Vec<f32>; 2];

/// The size of a sound.
#[derive(Clone, Copy, Debug)]
pub struct Shape {
    pub rate_hz: u32,
    /// One or two.
    pub channels: usize,
    pub frames: u64,
    /// The first frame of its loop, and the one after the last.
    pub repeat: [u64; 2],
}

impl Shape {
    pub fn new(rate_hz: u32, channels: usize, frames: u64, points: Option<LoopPoints>) -> Self {
        let repeat = points.map_or([0, frames], |points| [points.start_sample, points.end_sample]);
        Self { rate_hz, channels: channels.min(2), frames, repeat }
    }
}

/// One playing of a sound.
#[derive(Clone, Copy, Debug)]
pub struct Route {
    pub shape: Shape,
    pub start: i64,
    pub looping: bool,
}

impl Route {
    pub fn end(&self) -> i64 {
        if self.looping { NEVER } else { self.shape.frames as i64 }
    }

    /// The sound's frame at a place on the line, and how many follow it before a seam or the end.
    pub fn locate(&self, at: u64) -> (u64, u64) {
        let [first, end] = self.shape.repeat;
        if !self.looping {
            return (at, self.shape.frames.saturating_sub(at));
        }
        let frame = if at < end { at } else { first + (at - first) % (end - first) };
        (frame, end - frame)
    }
}

/// Where a voice's samples are.
pub enum Samples {
    Clip(Arc<Clip>),
    Stream(Box<Window>),
}

/// The part of a stream around the place that is playing, and the pipes that fill it.
pub struct Window {
    /// One for each channel.
    pub pipes: Vec<Consumer<f32>>,
    /// Rings, in which a place on the line is taken modulo their length.
    planes: Clip,
    /// The place of the next frame to come down the pipes.
    filled: i64,
}

impl Window {
    /// An empty window, and the other ends of its pipes.
    pub fn new(route: &Route) -> (Box<Self>, Vec<Producer<f32>>) {
        let Shape { rate_hz, channels, .. } = route.shape;
        let second = rate_hz as usize;
        let (inlets, pipes) = (0..channels).map(|_| RingBuffer::new(second * 2)).unzip();
        let planes =
            [true, channels == 2].map(|used| vec![0.0; usize::from(used) * WINDOW_S * second]);
        (Box::new(Self { pipes, planes, filled: route.start }), inlets)
    }

    /// Takes in all that it can without losing `oldest`, and says whether it holds `newest`.
    fn refill(&mut self, oldest: i64, newest: i64) -> bool {
        let length = self.planes[0].len() as i64;
        let limit = (oldest + length).max(newest);
        loop {
            let index = (self.filled % length) as usize;
            let room = (limit - self.filled).clamp(0, length - index as i64) as usize;
            let count = self.pipes.iter().map(Consumer::slots).fold(room, usize::min);
            if count == 0 {
                return self.filled >= newest;
            }
            for (pipe, plane) in self.pipes.iter_mut().zip(&mut self.planes) {
                _ = pipe.pop_partial_slice(&mut plane[index..index + count]);
            }
            self.filled += count as i64;
        }
    }
}

/// Samples, and the way through them.
pub struct Source {
    pub route: Route,
    pub samples: Samples,
}

impl Source {
    /// Says whether the frames from `oldest` to `newest` can be read. Earlier ones may be let go.
    pub fn prepare(&mut self, oldest: i64, newest: i64) -> bool {
        match &mut self.samples {
            Samples::Clip(_) => true,
            Samples::Stream(window) => window.refill(oldest, newest.min(self.route.end())),
        }
    }

    /// As many samples from `at` on as `spare` is long, with silence where there are none.
    /// `spare` is written to only if they do not lie together already.
    pub fn read<'a>(&'a self, channel: usize, at: i64, spare: &'a mut [f32]) -> &'a [f32] {
        let mut done = 0;
        while done < spare.len() {
            let (place, wanted) = (at + done as i64, spare.len() - done);
            let samples = self.run_from(channel, place);
            if samples.len() >= spare.len() && done == 0 {
                return &samples[..wanted];
            }
            if samples.is_empty() {
                let until_start = usize::try_from(self.route.start - place).unwrap_or(0);
                let count = if until_start > 0 { until_start.min(wanted) } else { wanted };
                spare[done..done + count].fill(0.0);
                done += count;
            } else {
                let count = samples.len().min(wanted);
                spare[done..done + count].copy_from_slice(&samples[..count]);
                done += count;
            }
        }
        spare
    }

    /// The samples that lie together from a place on.
    fn run_from(&self, channel: usize, at: i64) -> &[f32] {
        if at < self.route.start {
            return &[];
        }
        let (plane, index, count) = match &self.samples {
            Samples::Clip(clip) => {
                let (frame, count) = self.route.locate(at as u64);
                (&clip[channel], frame, count)
            }
            Samples::Stream(window) => {
                let plane = &window.planes[channel];
                let index = at as u64 % plane.len() as u64;
                (plane, index, ((window.filled - at).max(0) as u64).min(plane.len() as u64 - index))
            }
        };
        plane.get(index as usize..(index + count) as usize).unwrap_or_default()
    }
}
