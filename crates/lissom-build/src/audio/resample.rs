//! Changes a sound's sample rate without moving it in time.

use num_integer::Integer;
use rubato::audioadapter_buffers::direct::SequentialSliceOfVecs;
use rubato::{Fft, FixedSync, Resampler, WindowFunction};

use super::block::{Sink, Trim, as_block};
use super::sound::Sound;
use crate::Fault;

/// The least length of the filter at either rate. A shorter one would dull the top of the band.
const MIN_FILTER_SAMPLES: usize = 1024;

#[derive(Clone, Copy)]
pub(super) struct RateChange {
    pub from_hz: u32,
    pub to_hz: u32,
}

impl RateChange {
    /// The nearest sample at the new rate.
    pub fn apply(self, sample: u64) -> u64 {
        let (from, to) = (u128::from(self.from_hz), u128::from(self.to_hz));
        u64::try_from((u128::from(sample) * to + from / 2) / from).unwrap_or(u64::MAX)
    }

    /// The samples to convert at a time. The filter delays by half of them, so the count is even at
    /// both rates: the delay is then whole samples, and can be cut off exactly.
    fn chunk_samples(self) -> usize {
        let (from, to) = (self.from_hz as usize, self.to_hz as usize);
        let common = from.gcd(&to);
        let periods = MIN_FILTER_SAMPLES.div_ceil(from.min(to) / common);
        from / common * Integer::next_multiple_of(&periods, &2)
    }
}

/// Gives `sink` exactly `length_samples` of `sound` at `to_hz`.
pub(super) fn decode_at(
    sound: &Sound,
    to_hz: u32,
    length_samples: u64,
    sink: Sink,
) -> Result<(), Fault> {
    if to_hz == sound.sample_rate_hz {
        return sound.decode(sink);
    }
    let change = RateChange { from_hz: sound.sample_rate_hz, to_hz };
    let mut converter = RateConverter::new(change, sound.channels, length_samples)?;
    sound.decode(&mut |block| {
        for (waiting, plane) in converter.waiting.iter_mut().zip(block) {
            waiting.extend_from_slice(plane);
        }
        while converter.waiting[0].len() >= converter.filter.input_frames_next() {
            converter.convert_chunk(sink)?;
        }
        Ok(())
    })?;
    while converter.trim.surplus_samples().is_none() {
        converter.convert_chunk(sink)?;
    }
    Ok(())
}

struct RateConverter {
    filter: Fft<f32>,
    waiting: Vec<Vec<f32>>,
    converted: Vec<Vec<f32>>,
    trim: Trim,
}

impl RateConverter {
    fn new(change: RateChange, channels: usize, length_samples: u64) -> Result<Self, Fault> {
        let filter = Fft::new_custom(
            change.from_hz as usize,
            change.to_hz as usize,
            change.chunk_samples(),
            1,
            channels,
            WindowFunction::BlackmanHarris2,
            FixedSync::Both,
        )
        .map_err(Fault::damaged)?;
        Ok(Self {
            waiting: vec![Vec::new(); channels],
            converted: vec![vec![0.0; filter.output_frames_next()]; channels],
            trim: Trim::new(filter.output_delay() as u64, length_samples),
            filter,
        })
    }

    /// Converts the next chunk, filled up with silence once the sound has ended.
    fn convert_chunk(&mut self, sink: Sink) -> Result<(), Fault> {
        let channels = self.waiting.len();
        let (taken, given) = (self.filter.input_frames_next(), self.filter.output_frames_next());
        for plane in &mut self.waiting {
            plane.resize(plane.len().max(taken), 0.0);
        }
        let input =
            SequentialSliceOfVecs::new(&self.waiting, channels, taken).map_err(Fault::damaged)?;
        let mut output = SequentialSliceOfVecs::new_mut(&mut self.converted, channels, given)
            .map_err(Fault::damaged)?;
        self.filter.process_into_buffer(&input, &mut output, None).map_err(Fault::damaged)?;
        for plane in &mut self.waiting {
            plane.drain(..taken);
        }
        self.trim.pass(&as_block(&self.converted), sink)
    }
}
