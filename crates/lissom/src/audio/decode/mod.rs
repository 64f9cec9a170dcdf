//! Sound files, as packets that can be decoded from any place.

mod adpcm;
mod id3;
mod open;
mod pcm;

use std::f32::consts::FRAC_1_SQRT_2;
use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use lewton::audio::{PreviousWindowRight, read_audio_packet_generic};
use lewton::header::{IdentHeader, SetupHeader};
use lewton::samples::InterleavedSamples;
use lissom_format::sound::{Flaw, ogg, opus, wav};
use nanomp3::{DecodeError, MAX_SAMPLES_PER_FRAME};

use super::source::{Clip, Shape};

/// 24 dB above full scale, as in the build. Anything louder is not sound.
const MAX_LEVEL: f32 = 16.0;
const GARBLED: Flaw = Flaw::Damaged("a part of it cannot be decoded");

/// A file whose framing has been checked.
pub struct Track {
    pub shape: Shape,
    codec: Codec,
    /// Before any are mixed down.
    coded_channels: usize,
    data: Vec<u8>,
    packets: Vec<Packet>,
    /// What the decoder puts out before the sound begins.
    lead_in: u64,
}

struct Packet {
    bytes: Range<usize>,
    /// The frames that this and all earlier packets decode to.
    end: u64,
}

enum Codec {
    Mp3,
    Opus(opus::Head),
    Vorbis(Box<(IdentHeader, SetupHeader)>),
    Wav(wav::Coding),
}

impl Codec {
    /// How many packets a decoder must hear before it gives what it would have given from the start.
    fn warm_up_packets(&self) -> usize {
        match self {
            // A frame's bits may begin 511 bytes back, and the smallest frames hold a dozen.
            Self::Mp3 => 32,
            Self::Opus(_) => 25,
            Self::Vorbis(_) => 1,
            Self::Wav(_) => 0,
        }
    }
}

/// What a codec remembers from one packet to the next.
enum Memory {
    Mp3(Box<nanomp3::Decoder>),
    Opus(opus::Decoder),
    Vorbis(PreviousWindowRight),
    Nothing,
}

impl Memory {
    fn new(codec: &Codec) -> Result<Self, Flaw> {
        Ok(match codec {
            Codec::Mp3 => Self::Mp3(Box::default()),
            Codec::Opus(head) => Self::Opus(opus::Decoder::new(head)?),
            Codec::Vorbis(_) => Self::Vorbis(PreviousWindowRight::new()),
            Codec::Wav(_) => Self::Nothing,
        })
    }

    /// Replaces `out` by a packet's interleaved samples, or by none if it leans on unheard packets.
    fn decode(&mut self, track: &Track, packet: &[u8], out: &mut Vec<f32>) -> Result<(), Flaw> {
        out.clear();
        match (self, &track.codec) {
            (Self::Mp3(decoder), _) => {
                out.resize(MAX_SAMPLES_PER_FRAME, 0.0);
                let frames = match decoder.decode(packet, out).1 {
                    Ok(frame) => frame.samples_produced,
                    Err(DecodeError::ReservoirUnavailable(_)) => 0,
                    Err(_) => return Err(GARBLED),
                };
                out.truncate(frames * track.coded_channels);
            }
            (Self::Opus(decoder), _) => out.extend_from_slice(decoder.decode(packet)?),
            (Self::Vorbis(overlap), Codec::Vorbis(headers)) => {
                let decoded = read_audio_packet_generic(&headers.0, &headers.1, packet, overlap);
                let decoded: InterleavedSamples<f32> = decoded.or(Err(GARBLED))?;
                *out = decoded.samples;
            }
            (_, Codec::Wav(coding)) => pcm::decode(coding, packet, out)?,
            _ => unreachable!("a memory is made for its track"),
        }
        Ok(())
    }
}

/// Reads a track from anywhere, and quickly if in order.
pub struct Cursor {
    track: Arc<Track>,
    memory: Memory,
    next_packet: usize,
    /// The latest frames, up to the start of the next packet.
    held: Clip,
    interleaved: Vec<f32>,
}

impl Cursor {
    pub fn new(track: Arc<Track>) -> Result<Self, Flaw> {
        let memory = Memory::new(&track.codec)?;
        Ok(Self { track, memory, next_packet: 0, held: Clip::default(), interleaved: Vec::new() })
    }

    /// At least one frame from `frame` on, which must be in the sound. Those from `keep` on are
    /// remembered, so that going back to them costs nothing.
    pub fn read(&mut self, frame: u64, keep: u64) -> Result<[&[f32]; 2], Flaw> {
        let (frame, keep) = (frame + self.track.lead_in, keep.min(frame) + self.track.lead_in);
        if !(self.first_held()..=self.end_held()).contains(&frame) {
            let packet = self.track.packets.partition_point(|packet| packet.end <= frame);
            self.next_packet = packet.saturating_sub(self.track.codec.warm_up_packets());
            self.memory = Memory::new(&self.track.codec)?;
            self.held.iter_mut().for_each(Vec::clear);
        }
        while self.end_held() <= frame {
            if self.end_held() <= keep {
                self.held.iter_mut().for_each(Vec::clear);
            }
            without_panics(|| self.decode_next())?;
        }
        let skipped = (frame - self.first_held()) as usize;
        Ok(self.held.each_ref().map(|plane| plane.get(skipped..).unwrap_or_default()))
    }

    fn end_held(&self) -> u64 {
        self.next_packet.checked_sub(1).map_or(0, |last| self.track.packets[last].end)
    }

    fn first_held(&self) -> u64 {
        self.end_held() - self.held[0].len() as u64
    }

    fn decode_next(&mut self) -> Result<(), Flaw> {
        let (track, channels) = (&*self.track, self.track.coded_channels);
        let packet = track.packets.get(self.next_packet).ok_or(GARBLED)?;
        let frames = (packet.end - self.end_held()) as usize;
        self.memory.decode(track, &track.data[packet.bytes.clone()], &mut self.interleaved)?;
        self.interleaved.resize(frames * channels, 0.0);
        let is_ogg = matches!(track.codec, Codec::Opus(_) | Codec::Vorbis(_));
        append(
            &mut self.held,
            &self.interleaved,
            channels,
            is_ogg.then(|| ogg::channel_order(channels)),
        )?;
        self.next_packet += 1;
        Ok(())
    }
}

/// Runs `work`, so that a codec which trips over a file fails that file and not the game.
fn without_panics<T>(work: impl FnOnce() -> Result<T, Flaw>) -> Result<T, Flaw> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or(Err(GARBLED))
}

/// Adds interleaved samples to a clip, mixing surround sound down as ITU-R BS.775 does. `order`
/// gives each channel's index in WAV's order, if that is not its own.
pub fn append(
    clip: &mut Clip,
    samples: &[f32],
    channels: usize,
    order: Option<&[usize]>,
) -> Result<(), Flaw> {
    if !samples.iter().fold(true, |sane, sample| sane & (sample.abs() <= MAX_LEVEL)) {
        return Err(Flaw::Damaged("it has samples far beyond full scale"));
    }
    // Arithmetic on the tiniest numbers is slow on some processors.
    let flush = |sample: f32| if sample.abs() < 1e-12 { 0.0 } else { sample };
    for (side, plane) in clip.iter_mut().enumerate().take(channels) {
        if channels == 1 {
            plane.extend(samples.iter().copied().map(flush));
        } else if channels == 2 {
            let frames = samples.as_chunks().0.iter();
            plane.extend(frames.map(|&[left, right]| flush(if side == 0 { left } else { right })));
        } else {
            let share = |channel: usize| {
                speakers(channels)[order.map_or(channel, |order| order[channel])][side]
            };
            let shares: Vec<_> = (0..channels).map(share).collect();
            let frames = samples.chunks_exact(channels);
            plane.extend(
                frames.map(|frame| flush(frame.iter().zip(&shares).map(|(a, b)| a * b).sum())),
            );
        }
    }
    Ok(())
}

/// What each speaker of a surround layout gives to the left and to the right.
fn speakers(channels: usize) -> &'static [[f32; 2]] {
    const LEFT: [f32; 2] = [1.0, 0.0];
    const RIGHT: [f32; 2] = [0.0, 1.0];
    const CENTRE: [f32; 2] = [FRAC_1_SQRT_2; 2];
    const BASS: [f32; 2] = [0.0; 2];
    const REAR: [f32; 2] = [0.5; 2];
    const FAR_LEFT: [f32; 2] = [FRAC_1_SQRT_2, 0.0];
    const FAR_RIGHT: [f32; 2] = [0.0, FRAC_1_SQRT_2];
    match channels {
        4 => &[LEFT, RIGHT, FAR_LEFT, FAR_RIGHT],
        3 | 5 => &[LEFT, RIGHT, CENTRE, FAR_LEFT, FAR_RIGHT],
        7 => &[LEFT, RIGHT, CENTRE, BASS, REAR, FAR_LEFT, FAR_RIGHT],
        _ => &[LEFT, RIGHT, CENTRE, BASS, FAR_LEFT, FAR_RIGHT, FAR_LEFT, FAR_RIGHT],
    }
}
