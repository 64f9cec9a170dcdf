//! A mixer and a renderer that share no memory, such as a page and its AudioWorklet.
//!
//! They trade messages of 32-bit words, which must arrive whole and in order. Both ends are one
//! build of this crate, so the words are not a stored format and are not checked.

use std::sync::Arc;

use rtrb::Producer;

use super::link::{Command, Far, Knob, Near, Start, Status, Strip, link};
use super::source::{Clip, Route, Shape, Window};
use super::{Frame, Mixer, Renderer, Settings};
use crate::Error;

const STORE: u32 = 0;
const FORGET: u32 = 1;
const ADD_BUS: u32 = 2;
const PLAY_CLIP: u32 = 3;
const PLAY_STREAM: u32 = 4;
const TURN_BUS: u32 = 5;
const TURN_SLOT: u32 = 6;
const FEED: u32 = 7;

/// For each slot: its status in two words, and how many frames have left its stream's pipes.
type Report = [u32; 3];

/// Stands in for the renderer, beside the mixer.
pub struct Sender {
    far: Far,
    streams: Vec<Option<Outgoing>>,
}

/// Frames stay in these pipes until they have left the receiver's, so those can never overflow.
struct Outgoing {
    serial: u32,
    window: Box<Window>,
    /// Counts of frames, which wrap round.
    sent: u32,
    freed: u32,
}

impl Sender {
    /// Makes a mixer, and its end of the line. The [`Receiver`] needs the same settings.
    pub fn new(settings: Settings) -> Result<(Mixer, Self), Error> {
        let (mixer, far) = Mixer::unconnected(settings)?;
        Ok((mixer, Self { far, streams: (0..settings.slots()).map(|_| None).collect() }))
    }

    /// Appends all that the receiver has not been told yet.
    pub fn pack(&mut self, words: &mut Vec<u32>) {
        while let Ok(command) = self.far.commands.pop() {
            match command {
                Command::Store(index, Some(clip)) => {
                    words.extend([STORE, index as u32]);
                    clip.iter().for_each(|plane| put_samples(words, plane, &[]));
                }
                Command::Store(index, None) => words.extend([FORGET, index as u32]),
                Command::AddBus { parent } => words.extend([ADD_BUS, parent as u32]),
                Command::PlayClip(start, index) => {
                    words.extend([PLAY_CLIP, index as u32]);
                    put_start(words, &start);
                    self.streams[start.slot] = None;
                }
                Command::PlayStream(start, window) => {
                    words.extend([PLAY_STREAM, 0]);
                    put_start(words, &start);
                    self.streams[start.slot] =
                        Some(Outgoing { serial: start.serial, window, sent: 0, freed: 0 });
                }
                Command::Turn { strip, knob, to, frames } => {
                    let (kind, index) = match strip {
                        Strip::Bus(bus) => (TURN_BUS, bus),
                        Strip::Slot(slot) => (TURN_SLOT, slot),
                    };
                    words.extend([kind, index as u32, knob as u32, to.to_bits(), frames]);
                }
            }
        }
        for (slot, stream) in self.streams.iter_mut().enumerate() {
            let Some(Outgoing { window, sent, freed, .. }) = stream else { continue };
            let (old, all) = (sent.wrapping_sub(*freed) as usize, window.pipes[0].slots());
            if old < all {
                words.extend([FEED, slot as u32]);
                for chunk in window.pipes.iter_mut().filter_map(|pipe| pipe.read_chunk(all).ok()) {
                    let (first, second) = chunk.as_slices();
                    let skipped = old.min(first.len());
                    put_samples(words, &first[skipped..], &second[old - skipped..]);
                }
                *sent = freed.wrapping_add(all as u32);
            }
        }
    }

    /// Takes what [`Receiver::report`] gave.
    pub fn hear(&mut self, report: &[u32]) {
        let reports: &[Report] = report.as_chunks().0;
        for (slot, (&[low, high, freed], stream)) in
            reports.iter().zip(&mut self.streams).enumerate()
        {
            let status = Status(u64::from(high) << 32 | u64::from(low));
            self.far.board.set(slot, status);
            let Some(outgoing) = stream.as_mut().filter(|stream| stream.serial == status.serial())
            else {
                continue;
            };
            let count = freed.wrapping_sub(std::mem::replace(&mut outgoing.freed, freed)) as usize;
            for chunk in
                outgoing.window.pipes.iter_mut().filter_map(|pipe| pipe.read_chunk(count).ok())
            {
                chunk.commit_all();
            }
            if status.has_ended() {
                *stream = None;
            }
        }
    }
}

/// Stands in for the mixer, beside the renderer.
pub struct Receiver {
    renderer: Renderer,
    near: Near,
    /// For each slot, its stream's pipes and how many frames have gone into them.
    streams: Vec<(Vec<Producer<f32>>, u32)>,
    report: Vec<Report>,
}

impl Receiver {
    /// Makes a renderer, and its end of the line.
    pub fn new(settings: Settings) -> Result<Self, Error> {
        settings.check()?;
        let (slots, (near, far)) = (settings.slots(), link(settings.slots()));
        let streams = (0..slots).map(|_| (Vec::new(), 0)).collect();
        Ok(Self {
            renderer: Renderer::new(settings, far),
            near,
            streams,
            report: vec![[0; 3]; slots],
        })
    }

    /// Obeys what [`Sender::pack`] gave. Only a new sound or stream makes it allocate.
    pub fn unpack(&mut self, mut words: &[u32]) {
        let words = &mut words;
        while !words.is_empty() {
            let [kind, number] = take(words);
            let index = number as usize;
            let command = match kind {
                STORE => {
                    let clip: Clip = [(); 2].map(|()| take_samples(words).to_vec());
                    Command::Store(index, Some(Arc::new(clip)))
                }
                FORGET => Command::Store(index, None),
                ADD_BUS => Command::AddBus { parent: index },
                PLAY_CLIP => {
                    let start = take_start(words);
                    self.streams[start.slot].0.clear();
                    Command::PlayClip(start, index)
                }
                PLAY_STREAM => {
                    let start = take_start(words);
                    let (window, inlets) = Window::new(&start.route);
                    self.streams[start.slot] = (inlets, 0);
                    Command::PlayStream(start, window)
                }
                FEED => {
                    let (inlets, total) = &mut self.streams[index];
                    let pushed = inlets
                        .iter_mut()
                        .map(|inlet| inlet.push_partial_slice(take_samples(words)).0.len());
                    *total = total.wrapping_add(pushed.fold(0, usize::max) as u32);
                    continue;
                }
                _ => {
                    let strip =
                        if kind == TURN_BUS { Strip::Bus(index) } else { Strip::Slot(index) };
                    let [knob, to, frames] = take(words);
                    Command::Turn {
                        strip,
                        knob: Knob::ALL[knob as usize],
                        to: f32::from_bits(to),
                        frames,
                    }
                }
            };
            self.renderer.obey(command);
            self.near.flush();
        }
    }

    /// As [`Renderer::render`].
    pub fn render(&mut self, out: &mut [Frame]) {
        self.renderer.render(out);
    }

    /// Says how far each voice has come. The sender needs it as often as a mixer needs updating.
    pub fn report(&mut self) -> &[u32] {
        self.near.flush();
        for (slot, (report, (inlets, total))) in
            self.report.iter_mut().zip(&self.streams).enumerate()
        {
            let waiting =
                inlets.first().map_or(0, |inlet| inlet.buffer().capacity() - inlet.slots());
            let Status(status) = self.near.board.get(slot);
            *report = [status as u32, (status >> 32) as u32, total.wrapping_sub(waiting as u32)];
        }
        self.report.as_flattened()
    }
}

fn take<const N: usize>(words: &mut &[u32]) -> [u32; N] {
    let (first, rest) = words.split_first_chunk().expect("messages arrive whole");
    *words = rest;
    *first
}

fn put_samples(words: &mut Vec<u32>, first: &[f32], second: &[f32]) {
    words.push((first.len() + second.len()) as u32);
    words.extend_from_slice(bytemuck::cast_slice(first));
    words.extend_from_slice(bytemuck::cast_slice(second));
}

fn take_samples<'a>(words: &mut &'a [u32]) -> &'a [f32] {
    let [count] = take(words);
    bytemuck::cast_slice(words.split_off(..count as usize).expect("messages arrive whole"))
}

fn put_start(words: &mut Vec<u32>, start: &Start) {
    let Route { shape, start: first, looping } = start.route;
    words.extend([start.slot as u32, start.serial, start.bus as u32, start.fade_in_frames]);
    words.extend([shape.rate_hz, shape.channels as u32, looping.into()]);
    words.extend(bytemuck::cast::<_, [u32; 8]>([
        first as u64,
        shape.frames,
        shape.repeat[0],
        shape.repeat[1],
    ]));
    words.extend(start.knobs.map(f32::to_bits));
}

fn take_start(words: &mut &[u32]) -> Start {
    let [slot, serial, bus, fade_in_frames, rate_hz, channels, looping] = take(words);
    let [first, frames, repeat @ ..] = bytemuck::cast::<[u32; 8], [u64; 4]>(take(words));
    let shape = Shape { rate_hz, channels: channels as usize, frames, repeat };
    let route = Route { shape, start: first as i64, looping: looping != 0 };
    Start {
        slot: slot as usize,
        serial,
        bus: bus as usize,
        route,
        knobs: take(words).map(f32::from_bits),
        fade_in_frames,
    }
}
