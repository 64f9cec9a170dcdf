//! The mixer. A page keeps a `Desk`, which renders by itself or talks to a worklet's instance.

mod worklet;

use lissom::audio::remote::Sender;
use lissom::audio::{
    BusId, Frame, Mixer, Pitch, Play, Renderer, Settings, Sound, SoundId, Target, VoiceId,
};
use lissom::{Key, KeyData};
use wasm_bindgen::prelude::*;

use crate::Result;

/// A sound on its way into a mixer.
#[wasm_bindgen]
pub struct Loaded(Sound);

#[wasm_bindgen]
impl Loaded {
    /// With no word on streaming, long files are streamed.
    pub fn file(file: Vec<u8>, stream: Option<bool>) -> Result<Self> {
        Ok(Self(match stream {
            None => Sound::load(file),
            Some(true) => Sound::stream(file),
            Some(false) => Sound::decode(file),
        }?))
    }

    /// The samples are interleaved.
    pub fn samples(samples: &[f32], channels: usize, sample_rate_hz: u32) -> Result<Self> {
        Ok(Self(Sound::from_samples(samples, channels, sample_rate_hz)?))
    }

    /// The loop is in seconds.
    pub fn looped(self, start: f64, end: f64) -> Result<Self> {
        let rate_hz = f64::from(self.0.sample_rate_hz());
        let frame = |seconds: f64| {
            if (0.0..1e9).contains(&seconds) {
                (seconds * rate_hz).round() as u64
            } else {
                u64::MAX
            }
        };
        Ok(Self(self.0.with_loop(frame(start)..frame(end))?))
    }

    /// Its rate, channels, frames, loop, and whether it is streamed.
    pub fn facts(&self) -> Vec<f64> {
        let (sound, repeat) = (&self.0, self.0.loop_frames());
        let [channels, streamed] = [sound.channels() as u64, sound.is_streamed().into()];
        let facts = [
            sound.sample_rate_hz().into(),
            channels,
            sound.frames(),
            repeat.start,
            repeat.end,
            streamed,
        ];
        facts.map(|fact| fact as f64).into()
    }
}

enum Output {
    Here(Box<Renderer>, Vec<Frame>),
    Worklet(Sender),
}

/// A mixer and its output. A target is a voice if it is positive, and otherwise a bus, negated.
#[wasm_bindgen]
pub struct Desk {
    mixer: Mixer,
    output: Output,
    failure: Option<String>,
}

fn target(handle: f64) -> Target {
    if handle > 0.0 { VoiceId(handle as u32).into() } else { BusId(-handle as u32).into() }
}

fn pitch(follows: bool) -> Pitch {
    if follows { Pitch::Follow } else { Pitch::Keep }
}

/// A key's index needs 14 bits, which leaves room for its version in a double.
fn sound(handle: f64) -> SoundId {
    KeyData::from_ffi((handle as u64 >> 16) << 32 | (handle as u64 & 0xffff)).into()
}

#[wasm_bindgen]
impl Desk {
    /// With a worklet, it renders nothing itself.
    #[wasm_bindgen(constructor)]
    pub fn new(sample_rate_hz: u32, max_voices: usize, has_worklet: bool) -> Result<Self> {
        let settings = Settings { sample_rate_hz, max_voices };
        let (mixer, output) = if has_worklet {
            Sender::new(settings).map(|(mixer, sender)| (mixer, Output::Worklet(sender)))
        } else {
            Mixer::new(settings)
                .map(|(mixer, here)| (mixer, Output::Here(Box::new(here), Vec::new())))
        }?;
        Ok(Self { mixer, output, failure: None })
    }

    /// Gives the sound's handle.
    pub fn add(&mut self, loaded: Loaded) -> Result<f64> {
        let key = self.mixer.add(loaded.0)?.data().as_ffi();
        Ok(((key >> 32) << 16 | (key & 0xffff)) as f64)
    }

    /// Lets a sound go.
    pub fn remove(&mut self, handle: f64) {
        self.mixer.remove(sound(handle));
    }

    /// Gives the bus's handle.
    #[wasm_bindgen(js_name = addBus)]
    pub fn add_bus(&mut self, parent: f64) -> Result<f64> {
        Ok(-f64::from(self.mixer.add_bus(BusId(-parent as u32))?.0))
    }

    /// Gives the voice, or 0 if there is none to be had.
    #[expect(clippy::too_many_arguments, reason = "numbers cross the boundary the quickest")]
    pub fn play(
        &mut self,
        handle: f64,
        bus: f64,
        volume: f32,
        pan: f32,
        speed: f32,
        follows: Option<bool>,
        looping: bool,
        start_s: f64,
        fade_in_s: f32,
        priority: f64,
        max_copies: f64,
    ) -> Result<u32> {
        let (bus, pitch) = (BusId(-bus as u32), follows.map(pitch));
        let (priority, max_copies) = (priority as i32, max_copies as usize);
        let play = Play {
            bus,
            volume,
            pan,
            speed,
            pitch,
            looping,
            start_s,
            fade_in_s,
            priority,
            max_copies,
        };
        Ok(self.mixer.play(sound(handle), play)?.map_or(0, |voice| voice.0))
    }

    /// Fades to a volume.
    #[wasm_bindgen(js_name = setVolume)]
    pub fn set_volume(&mut self, handle: f64, volume: f32, seconds: f32) -> Result {
        Ok(self.mixer.set_volume(target(handle), volume, seconds)?)
    }

    /// Glides to a pan.
    #[wasm_bindgen(js_name = setPan)]
    pub fn set_pan(&mut self, handle: f64, pan: f32, seconds: f32) -> Result {
        Ok(self.mixer.set_pan(target(handle), pan, seconds)?)
    }

    /// Glides to a speed.
    #[wasm_bindgen(js_name = setSpeed)]
    pub fn set_speed(&mut self, handle: f64, speed: f32, seconds: f32) -> Result {
        Ok(self.mixer.set_speed(target(handle), speed, seconds)?)
    }

    /// Says whether the pitch follows the speed.
    #[wasm_bindgen(js_name = setPitch)]
    pub fn set_pitch(&mut self, handle: f64, follows: bool) -> Result {
        Ok(self.mixer.set_pitch(target(handle), pitch(follows))?)
    }

    /// Fades out, and holds its place.
    pub fn pause(&mut self, handle: f64, seconds: f32) -> Result {
        Ok(self.mixer.pause(target(handle), seconds)?)
    }

    /// Goes on after a pause.
    pub fn resume(&mut self, handle: f64, seconds: f32) -> Result {
        Ok(self.mixer.resume(target(handle), seconds)?)
    }

    /// Fades out, and ends.
    pub fn stop(&mut self, handle: f64, seconds: f32) -> Result {
        Ok(self.mixer.stop(target(handle), seconds)?)
    }

    /// How many are playing.
    pub fn voices(&self) -> usize {
        self.mixer.voices()
    }

    /// Whether a voice has yet to end.
    #[wasm_bindgen(js_name = isPlaying)]
    pub fn is_playing(&self, voice: u32) -> bool {
        self.mixer.is_playing(VoiceId(voice))
    }

    /// NaN once the voice has ended.
    pub fn position(&self, voice: u32) -> f64 {
        self.mixer.position_s(VoiceId(voice)).unwrap_or(f64::NAN)
    }

    /// The next voice that has ended, or 0.
    #[wasm_bindgen(js_name = takeEnded)]
    pub fn take_ended(&mut self) -> u32 {
        let Some(event) = self.mixer.take_event() else { return 0 };
        self.failure = event.error.map(|error| error.to_string());
        event.voice.0
    }

    /// Why that voice failed, if it did.
    pub fn failure(&mut self) -> Option<String> {
        self.failure.take()
    }

    /// Renders here, and gives the address of the frames.
    pub fn render(&mut self, count: usize) -> *const f32 {
        let Output::Here(renderer, frames) = &mut self.output else { return std::ptr::null() };
        frames.resize(count, [0.0; 2]);
        self.mixer.record_into(renderer, frames);
        frames.as_flattened().as_ptr()
    }

    /// What the worklet has not been told yet.
    pub fn pack(&mut self) -> Vec<u32> {
        let mut words = Vec::new();
        if let Output::Worklet(sender) = &mut self.output {
            sender.pack(&mut words);
        }
        words
    }

    /// Takes the worklet's report, and updates the mixer.
    pub fn hear(&mut self, report: &[u32]) {
        if let Output::Worklet(sender) = &mut self.output {
            sender.hear(report);
        }
        self.mixer.update();
    }
}
