//! One playing sound: source, stretcher, resampler and gain.

use super::resample::{Input, Kernels, Resampler};
use super::strip::{Effect, Glides};
use super::{BLOCK, Block};
use crate::audio::lanes::{Lanes, Line, fours, fours_mut};
use crate::audio::link::{Knob, Start};
use crate::audio::source::Source;
use crate::audio::stretch::{Scratch, Stretcher};
use crate::audio::{MAX_COMBINED_SPEED, Settings};

/// No audible change is quicker, since it would click.
const SHORTEST_GLIDE_S: f32 = 0.012;

/// What all voices share.
pub struct Tools {
    rate_hz: f32,
    kernels: Kernels,
    scratch: Scratch,
    input: Box<Input>,
    output: Block,
}

impl Tools {
    pub fn new(settings: Settings) -> Self {
        Self {
            rate_hz: settings.sample_rate_hz as f32,
            kernels: Kernels::new(),
            scratch: Scratch::new(),
            input: Box::new([[0.0; _]; 2]),
            output: [[0.0; BLOCK]; 2],
        }
    }

    pub fn glide_frames(&self, asked: u32, is_heard: bool) -> u32 {
        if is_heard { asked.max((SHORTEST_GLIDE_S * self.rate_hz) as u32) } else { asked }
    }
}

pub struct Voice {
    pub serial: u32,
    pub bus: usize,
    pub source: Source,
    pub glides: Glides,
    stretcher: Stretcher,
    resampler: Resampler,
    /// Where the last block left them. There are none before the first.
    gains: Option<[f32; 2]>,
    fades_in: bool,
    /// Falls to 0 while a stream's samples are late.
    fed: f32,
}

impl Voice {
    pub fn new(start: &Start, source: Source) -> Self {
        let mut glides = Glides::new(start.knobs);
        glides.turn(Knob::Alive, 0.0, 0);
        glides.turn(Knob::Alive, 1.0, start.fade_in_frames);
        Self {
            serial: start.serial,
            bus: start.bus,
            glides,
            stretcher: Stretcher::new(&source.route),
            resampler: Resampler::new(),
            source,
            gains: None,
            fades_in: start.fade_in_frames > 0,
            fed: 1.0,
        }
    }

    pub fn has_begun(&self) -> bool {
        self.gains.is_some()
    }

    /// Where it is on its source's line.
    pub fn place(&self) -> u64 {
        (self.stretcher.ideal() as i64 - self.resampler.unplayed())
            .clamp(self.source.route.start, self.source.route.end()) as u64
    }

    /// Adds its next block to the mix, and says whether there is more to come.
    pub fn add_to(&mut self, mix: &mut Block, bus: Effect, tools: &mut Tools) -> bool {
        let effect = self.glides.advance(bus);
        let limited = |speed: f32| speed.clamp(1.0 / MAX_COMBINED_SPEED, MAX_COMBINED_SPEED);
        let rate = limited(effect.rate);
        let tempo = limited(limited(effect.tempo * rate) / rate);

        let [oldest, newest] = self.stretcher.span(tempo * rate);
        let change = BLOCK as f32 / (SHORTEST_GLIDE_S * tools.rate_hz);
        let is_fed = self.source.prepare(oldest, newest);
        self.fed = (self.fed + if is_fed { change } else { -change }).clamp(0.0, 1.0);

        let to = [effect.gains[0] * self.fed, effect.gains[1] * self.fed];
        let from = self.gains.unwrap_or(if self.fades_in { [0.0; 2] } else { to });
        let is_alive = self.glides.get(Knob::Alive) > 0.0;
        if (effect.paused || self.fed == 0.0) && from == [0.0; 2] {
            return is_alive;
        }
        self.gains = Some(to);

        let Self { source, stretcher, resampler, .. } = self;
        let Tools { rate_hz, kernels, scratch, input, output } = tools;
        let channels = source.route.shape.channels;
        let step = f64::from(rate) * f64::from(source.route.shape.rate_hz) / f64::from(*rate_hz);
        resampler.fill(&mut output[..channels], step, kernels, input, &mut |planes, places| {
            stretcher.fill(source, tempo, planes, places, scratch);
        });
        for (side, mix) in mix.iter_mut().enumerate() {
            let slope = (to[side] - from[side]) / BLOCK as f32;
            let mut gain = Line::new(from[side] + slope, slope);
            for (mix, own) in fours_mut(mix).iter_mut().zip(fours(&output[side.min(channels - 1)]))
            {
                *mix = (Lanes::from(*mix) + Lanes::from(*own) * gain.step()).to_array();
            }
        }
        is_alive && stretcher.cursor() - resampler.remembered() < source.route.end()
    }
}
