//! How a WAV file's samples are stored, as its `fmt ` chunk says.

use symphonia::core::audio::Channels;
use symphonia::core::codecs::audio::{AudioCodecId, AudioCodecParameters, well_known as codecs};

use crate::Fault;
use crate::audio::block::Sink;
use crate::audio::packet_decoder::PacketDecoder;
use crate::audio::sound::{check_shape, field};

const PCM: u16 = 1;
const MS_ADPCM: u16 = 2;
const FLOAT: u16 = 3;
const A_LAW: u16 = 6;
const MU_LAW: u16 = 7;
const IMA_ADPCM: u16 = 0x11;
const EXTENSIBLE: u16 = 0xfffe;

/// The sets of three to eight speakers that Vorbis and Opus can name, or none stated.
const KNOWN_SPEAKER_MASKS: [u32; 10] =
    [0, 0x7, 0x33, 0x603, 0x37, 0x607, 0x3f, 0x60f, 0x70f, 0x63f];

const PCM_PACKET_SAMPLES: usize = 2048;

pub(super) struct Coding {
    pub sample_rate_hz: u32,
    pub channels: usize,
    codec: AudioCodecId,
    /// How much is decoded at a time: an ADPCM block, or a run of plain samples.
    packet_bytes: usize,
    storage: Storage,
}

enum Storage {
    Plain {
        /// One sample of every channel.
        frame_bytes: usize,
    },
    /// Blocks of four-bit steps, after a preamble that holds whole samples.
    Adpcm { preamble_bytes: usize, preamble_samples: usize },
}

impl Coding {
    pub fn read(fmt: &[u8]) -> Result<Self, Fault> {
        let short_at = |offset| field(fmt, offset).map(u16::from_le_bytes);
        let channels = usize::from(short_at(2)?);
        let sample_rate_hz = u32::from_le_bytes(field(fmt, 4)?);
        check_shape(sample_rate_hz, channels)?;
        let (mut kind, block_bytes, bits) =
            (short_at(0)?, usize::from(short_at(12)?), short_at(14)?);
        if kind == EXTENSIBLE {
            kind = short_at(24)?;
            if channels > 2 && !KNOWN_SPEAKER_MASKS.contains(&u32::from_le_bytes(field(fmt, 20)?)) {
                return Err(Fault::Unsupported("an unusual set of speakers".into()));
            }
        }
        // Samples may sit in wider slots, and some writers get the block size wrong.
        let sample_bytes = usize::from(bits.div_ceil(8));
        let slot_bytes =
            if (sample_bytes, block_bytes) == (3, 4 * channels) { 4 } else { sample_bytes };
        let plain = Storage::Plain { frame_bytes: slot_bytes * channels };
        let adpcm = |bytes_per_channel: usize, preamble_samples| Storage::Adpcm {
            preamble_bytes: bytes_per_channel * channels,
            preamble_samples,
        };
        let (codec, storage) = match (kind, slot_bytes) {
            (PCM, 1) => (codecs::CODEC_ID_PCM_U8, plain),
            (PCM, 2) => (codecs::CODEC_ID_PCM_S16LE, plain),
            (PCM, 3) => (codecs::CODEC_ID_PCM_S24LE, plain),
            (PCM, 4) => (codecs::CODEC_ID_PCM_S32LE, plain),
            (FLOAT, 4) => (codecs::CODEC_ID_PCM_F32LE, plain),
            (FLOAT, 8) => (codecs::CODEC_ID_PCM_F64LE, plain),
            (A_LAW, 1) => (codecs::CODEC_ID_PCM_ALAW, plain),
            (MU_LAW, 1) => (codecs::CODEC_ID_PCM_MULAW, plain),
            (MS_ADPCM, _) if bits == 4 => (codecs::CODEC_ID_ADPCM_MS, adpcm(7, 2)),
            (IMA_ADPCM, _) if bits == 4 => (codecs::CODEC_ID_ADPCM_IMA_WAV, adpcm(4, 1)),
            _ => return Err(Fault::Unsupported(format!("WAV coding {kind:#06x} at {bits} bits"))),
        };
        let packet_bytes = match storage {
            Storage::Plain { frame_bytes } => frame_bytes * PCM_PACKET_SAMPLES,
            Storage::Adpcm { preamble_bytes, .. } if block_bytes > preamble_bytes => block_bytes,
            Storage::Adpcm { .. } => return Err(Fault::damaged("its ADPCM blocks are empty")),
        };
        Ok(Self { sample_rate_hz, channels, codec, packet_bytes, storage })
    }

    /// The samples in `data_bytes`. `stated_samples` is the `fact` chunk's count, which is believed
    /// only as far as it drops the padding of a last ADPCM block.
    pub fn length_samples(&self, data_bytes: usize, stated_samples: Option<u64>) -> u64 {
        let per_packet = self.samples_in(self.packet_bytes);
        let whole_packets = (data_bytes / self.packet_bytes) as u64;
        let stored = whole_packets * per_packet + self.samples_in(data_bytes % self.packet_bytes);
        match (&self.storage, stated_samples) {
            (Storage::Adpcm { .. }, Some(stated @ 1..)) if stated + per_packet > stored => {
                stated.min(stored)
            }
            _ => stored,
        }
    }

    pub fn decode(&self, data: &[u8], sink: Sink) -> Result<(), Fault> {
        let per_packet = self.samples_in(self.packet_bytes);
        let mut decoder = PacketDecoder::new(
            AudioCodecParameters::new()
                .for_codec(self.codec)
                .with_sample_rate(self.sample_rate_hz)
                .with_channels(Channels::Discrete(self.channels as u16))
                .with_max_frames_per_packet(per_packet)
                .with_frames_per_block(per_packet),
        )?;
        let mut packets = data.chunks_exact(self.packet_bytes);
        packets.try_for_each(|packet| decoder.decode(packet, sink))?;
        // The decoders want whole packets; what the filling decodes to is trimmed off later.
        let mut last = packets.remainder().to_vec();
        if self.samples_in(last.len()) > 0 {
            last.resize(self.packet_bytes, 0);
            decoder.decode(&last, sink)?;
        }
        Ok(())
    }

    /// The samples per channel in a packet, or in the first `bytes` of one.
    fn samples_in(&self, bytes: usize) -> u64 {
        (match self.storage {
            Storage::Plain { frame_bytes } => bytes / frame_bytes,
            Storage::Adpcm { preamble_bytes, preamble_samples } => bytes
                .checked_sub(preamble_bytes)
                .map_or(0, |step_bytes| preamble_samples + step_bytes * 2 / self.channels),
        }) as u64
    }
}
