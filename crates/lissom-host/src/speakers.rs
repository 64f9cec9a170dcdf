//! Plays a mixer through the default output device.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak, mpsc};
use std::time::Duration;

use cpal::traits::{DeviceTrait, HostTrait, StreamTrait};
use cpal::{FromSample, SampleFormat, SizedSample};
use lissom::audio::{Mixer, Renderer, Settings};

use crate::Error;

const UPDATE_EVERY: Duration = Duration::from_millis(20);
/// The device's buffer is filled in parts of this many frames.
const PART_FRAMES: usize = 256;

/// A mixer that is playing. Sound stops when this is dropped.
///
/// A thread of its own updates the mixer, so streams play on while the game is busy.
pub struct Speakers {
    mixer: Arc<Mutex<Mixer>>,
    stream: cpal::Stream,
    faults: mpsc::Receiver<cpal::Error>,
}

fn fault(reason: impl std::fmt::Display) -> Error {
    Error::Speakers(reason.to_string())
}

impl Speakers {
    /// Opens the device at its own sample rate, for a mixer of so many voices.
    pub fn open(max_voices: usize) -> Result<Self, Error> {
        let device = cpal::default_host().default_output_device();
        let device = device.ok_or_else(|| fault("there is no output device"))?;
        let config = device.default_output_config().map_err(fault)?;
        let (mixer, renderer) =
            Mixer::new(Settings { sample_rate_hz: config.sample_rate(), max_voices })?;
        let start = match config.sample_format() {
            SampleFormat::I16 => start::<i16>,
            SampleFormat::I24 => start::<cpal::I24>,
            SampleFormat::I32 => start::<i32>,
            SampleFormat::U16 => start::<u16>,
            _ => start::<f32>,
        };
        let (report, faults) = mpsc::sync_channel(16);
        let stream = start(&device, config.into(), renderer, report).map_err(fault)?;
        stream.play().map_err(fault)?;

        let mixer = Arc::new(Mutex::new(mixer));
        let (shared, thread) = (Arc::downgrade(&mixer), std::thread::Builder::new());
        thread.name("lissom-mixer".into()).spawn(move || keep_updated(&shared)).map_err(fault)?;
        Ok(Self { mixer, stream, faults })
    }

    /// The mixer. Let go of it soon: streams wait for this lock, though the audio thread never does.
    pub fn mixer(&self) -> MutexGuard<'_, Mixer> {
        lock(&self.mixer)
    }

    /// Stops or starts the device, as when the game leaves the screen and comes back.
    pub fn set_running(&self, running: bool) -> Result<(), Error> {
        if running { self.stream.play() } else { self.stream.pause() }.map_err(fault)
    }

    /// The oldest thing that the device has complained of, such as being unplugged.
    pub fn take_fault(&self) -> Option<Error> {
        self.faults.try_recv().ok().map(fault)
    }
}

fn lock(mixer: &Mutex<Mixer>) -> MutexGuard<'_, Mixer> {
    mixer.lock().unwrap_or_else(PoisonError::into_inner)
}

fn keep_updated(mixer: &Weak<Mutex<Mixer>>) {
    while mixer.upgrade().map(|mixer| lock(&mixer).update()).is_some() {
        std::thread::sleep(UPDATE_EVERY);
    }
}

fn start<Sample: SizedSample + FromSample<f32>>(
    device: &cpal::Device,
    config: cpal::StreamConfig,
    mut renderer: Renderer,
    faults: mpsc::SyncSender<cpal::Error>,
) -> Result<cpal::Stream, cpal::Error> {
    let channels = usize::from(config.channels);
    let fill = move |out: &mut [Sample], _: &cpal::OutputCallbackInfo| {
        for part in out.chunks_mut(PART_FRAMES * channels) {
            let frames = &mut [[0.0; 2]; PART_FRAMES][..part.len() / channels];
            renderer.render(frames);
            for (out, &mut [left, right]) in part.chunks_mut(channels).zip(frames) {
                let front = if channels == 1 { [(left + right) / 2.0; 2] } else { [left, right] };
                for (channel, out) in out.iter_mut().enumerate() {
                    *out = Sample::from_sample(front.get(channel).copied().unwrap_or(0.0));
                }
            }
        }
    };
    device.build_output_stream(config, fill, move |fault| _ = faults.try_send(fault), None)
}
