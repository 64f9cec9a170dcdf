//! A safe handle on libopus's C-shaped decoder.

#![allow(unsafe_code)]

use unsafe_libopus as unsafe_opus;

use super::{Head, SAMPLE_RATE_HZ};
use crate::sound::Flaw;

/// 120 ms, the longest that a packet can be.
const MAX_PACKET_SAMPLES: usize = 5760;
const GARBLED: Flaw = Flaw::Damaged("an Opus packet is garbled");

/// Decodes one stream's packets, in order.
pub struct Decoder {
    /// Never null, and owned by this handle.
    state: *mut unsafe_opus::OpusMSDecoder,
    channels: usize,
    gain: f32,
    samples: Vec<f32>,
}

// SAFETY: the state is plain memory that only this handle reaches.
unsafe impl Send for Decoder {}

impl Decoder {
    /// A decoder that has heard nothing yet.
    pub fn new(head: &Head) -> Result<Self, Flaw> {
        let (channels, mut status) = (head.mapping.len(), 0);
        // SAFETY: `mapping` has a byte for each channel; libopus checks the numbers themselves.
        let state = unsafe {
            unsafe_opus::opus_multistream_decoder_create(
                SAMPLE_RATE_HZ as i32,
                channels as i32,
                head.streams.into(),
                head.stereo_streams.into(),
                head.mapping.as_ptr(),
                &raw mut status,
            )
        };
        if status < 0 {
            return Err(Flaw::Damaged("its Opus header is garbled"));
        }
        let gain = 10_f32.powf(f32::from(head.gain) / 256.0 / 20.0);
        Ok(Self { state, channels, gain, samples: vec![0.0; MAX_PACKET_SAMPLES * channels] })
    }

    /// A packet's samples, interleaved, with the header's gain applied.
    pub fn decode(&mut self, packet: &[u8]) -> Result<&[f32], Flaw> {
        // SAFETY: the state is valid, the packet is no shorter than stated, and `samples` has room
        // for `MAX_PACKET_SAMPLES` in each channel.
        let status = unsafe {
            unsafe_opus::opus_multistream_decode_float(
                self.state,
                packet.as_ptr(),
                packet.len().try_into().or(Err(GARBLED))?,
                self.samples.as_mut_ptr(),
                MAX_PACKET_SAMPLES as i32,
                0,
            )
        };
        let count = usize::try_from(status).or(Err(GARBLED))? * self.channels;
        let samples = &mut self.samples[..count];
        samples.iter_mut().for_each(|sample| *sample *= self.gain);
        Ok(samples)
    }
}

impl Drop for Decoder {
    fn drop(&mut self) {
        // SAFETY: the state is valid, and nothing uses it after this.
        unsafe { unsafe_opus::opus_multistream_decoder_destroy(self.state) }
    }
}

/// The samples in each channel of a packet, from its first bytes.
pub fn samples_in(packet: &[u8]) -> Result<u64, Flaw> {
    let length = packet.len().try_into().or(Err(GARBLED))?;
    // SAFETY: the packet is no shorter than stated.
    let status = unsafe {
        unsafe_opus::opus_packet_get_nb_samples(packet.as_ptr(), length, SAMPLE_RATE_HZ as i32)
    };
    status.try_into().or(Err(GARBLED))
}
