//! Runs Symphonia's decoders on packets that our own readers have framed.
//!
//! Symphonia's readers are made for playback and step over damage, which here would silently
//! shorten a sound.

use symphonia::core::codecs::audio::{AudioCodecParameters, AudioDecoder, AudioDecoderOptions};
use symphonia::core::packet::PacketRef;
use symphonia::core::units::{Duration, Timestamp};

use super::block::{Sink, as_block};
use crate::Fault;

pub(super) struct PacketDecoder {
    decoder: Box<dyn AudioDecoder>,
    /// Only ADPCM needs to be told how many samples a packet holds.
    samples_per_packet: Duration,
    planes: Vec<Vec<f32>>,
}

impl PacketDecoder {
    pub fn new(codec: &AudioCodecParameters) -> Result<Self, Fault> {
        let decoder = symphonia::default::get_codecs()
            .make_audio_decoder(codec, &AudioDecoderOptions::default())
            .map_err(Fault::damaged)?;
        let samples_per_packet = codec.max_frames_per_packet.unwrap_or(0).into();
        Ok(Self { decoder, samples_per_packet, planes: Vec::new() })
    }

    pub fn decode(&mut self, packet: &[u8], sink: Sink) -> Result<(), Fault> {
        let packet = PacketRef::new(0, Timestamp::ZERO, self.samples_per_packet, packet);
        let samples = self.decoder.decode_ref(&packet).map_err(Fault::damaged)?;
        samples.copy_to_vecs_planar(&mut self.planes);
        sink(&as_block(&self.planes))
    }
}
