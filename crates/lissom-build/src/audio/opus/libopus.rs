//! A safe handle on libopus's C-shaped encoder. Samples are interleaved.

#![allow(unsafe_code)]

use lissom_format::sound::opus::{Head, SAMPLE_RATE_HZ, family_for};
use unsafe_libopus as unsafe_opus;

use crate::Fault;
use crate::audio::encoder::refused;

/// The encoder's default is 9; 10 is what `opusenc` and FFmpeg use.
const COMPLEXITY: i32 = 10;

/// More than a 20 ms frame can take for one channel.
const MAX_PACKET_BYTES_PER_CHANNEL: usize = 1280;

pub(super) struct Encoder {
    /// Never null, and owned by this handle.
    state: *mut unsafe_opus::OpusMSEncoder,
    channels: usize,
}

impl Encoder {
    /// An encoder of unconstrained variable bitrate, and the header that describes its stream.
    pub fn new(channels: usize, total_kbps: u32) -> Result<(Self, Head), Fault> {
        let (mut streams, mut stereo_streams, mut status, mut lead_in_samples) = (0, 0, 0, 0);
        let mut mapping = vec![0; channels];
        // SAFETY: every pointer is to a live local, and `mapping` has a byte for each channel.
        let state = unsafe {
            unsafe_opus::opus_multistream_surround_encoder_create(
                SAMPLE_RATE_HZ as i32,
                channels as i32,
                family_for(channels).into(),
                &raw mut streams,
                &raw mut stereo_streams,
                mapping.as_mut_ptr(),
                unsafe_opus::OPUS_APPLICATION_AUDIO,
                &raw mut status,
            )
        };
        checked(status).map_err(refused)?;
        let encoder = Self { state, channels };
        for (request, value) in [
            (unsafe_opus::OPUS_SET_BITRATE_REQUEST, total_kbps as i32 * 1000),
            (unsafe_opus::OPUS_SET_VBR_CONSTRAINT_REQUEST, 0),
            (unsafe_opus::OPUS_SET_COMPLEXITY_REQUEST, COMPLEXITY),
        ] {
            // SAFETY: the state is valid, and each of these requests takes one integer.
            checked(unsafe { unsafe_opus::opus_multistream_encoder_ctl!(state, request, value) })
                .map_err(refused)?;
        }
        let request = unsafe_opus::OPUS_GET_LOOKAHEAD_REQUEST;
        // SAFETY: the state is valid, and this request writes one integer.
        checked(unsafe {
            unsafe_opus::opus_multistream_encoder_ctl!(state, request, &mut lead_in_samples)
        })
        .map_err(refused)?;
        let head = Head {
            lead_in_samples: lead_in_samples as u16,
            gain: 0,
            streams: streams as u8,
            stereo_streams: stereo_streams as u8,
            mapping,
        };
        Ok((encoder, head))
    }

    /// Turns one frame into a packet.
    pub fn encode(&mut self, frame: &[f32]) -> Result<Vec<u8>, Fault> {
        let mut packet = vec![0; MAX_PACKET_BYTES_PER_CHANNEL * self.channels];
        // SAFETY: the state is valid, and both counts come from the buffers that they describe.
        let status = unsafe {
            unsafe_opus::opus_multistream_encode_float(
                self.state,
                frame.as_ptr(),
                (frame.len() / self.channels) as i32,
                packet.as_mut_ptr(),
                packet.len() as i32,
            )
        };
        packet.truncate(checked(status).map_err(refused)?);
        Ok(packet)
    }
}

impl Drop for Encoder {
    fn drop(&mut self) {
        // SAFETY: the state is valid, and nothing uses it after this.
        unsafe { unsafe_opus::opus_multistream_encoder_destroy(self.state) }
    }
}

/// libopus returns a count, or a negative error.
fn checked(status: i32) -> Result<usize, &'static str> {
    usize::try_from(status).map_err(|_| unsafe_opus::opus_strerror(status))
}
