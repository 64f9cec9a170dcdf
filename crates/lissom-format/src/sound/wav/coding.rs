//! How a WAV file's samples are stored, as its `fmt ` chunk says.

use crate::sound::{Flaw, check_shape, field};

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

/// How a sample is written. Numbers are little-endian.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "the names are the formats' own")]
pub enum Codec {
    U8,
    I16,
    I24,
    I32,
    F32,
    F64,
    ALaw,
    MuLaw,
    MsAdpcm,
    ImaAdpcm,
}

/// What a `fmt ` chunk says.
#[derive(Clone, Copy)]
pub struct Coding {
    /// Samples a second.
    pub sample_rate_hz: u32,
    /// From 1 to 8.
    pub channels: usize,
    /// How a sample is written.
    pub codec: Codec,
    /// How much is decoded at a time: an ADPCM block, or a run of plain samples.
    pub packet_bytes: usize,
    storage: Storage,
}

#[derive(Clone, Copy)]
enum Storage {
    Plain {
        /// One sample of every channel.
        frame_bytes: usize,
    },
    /// Blocks of four-bit steps, after a preamble that holds whole samples.
    Adpcm { preamble_bytes: usize, preamble_samples: usize },
}

impl Coding {
    pub(super) fn read(fmt: &[u8]) -> Result<Self, Flaw> {
        let short_at = |offset| field(fmt, offset).map(u16::from_le_bytes);
        let channels = usize::from(short_at(2)?);
        let sample_rate_hz = u32::from_le_bytes(field(fmt, 4)?);
        check_shape(sample_rate_hz, channels)?;
        let (mut kind, block_bytes, bits) =
            (short_at(0)?, usize::from(short_at(12)?), short_at(14)?);
        if kind == EXTENSIBLE {
            kind = short_at(24)?;
            if channels > 2 && !KNOWN_SPEAKER_MASKS.contains(&u32::from_le_bytes(field(fmt, 20)?)) {
                return Err(Flaw::Unsupported("an unusual set of speakers".into()));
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
            (PCM, 1) => (Codec::U8, plain),
            (PCM, 2) => (Codec::I16, plain),
            (PCM, 3) => (Codec::I24, plain),
            (PCM, 4) => (Codec::I32, plain),
            (FLOAT, 4) => (Codec::F32, plain),
            (FLOAT, 8) => (Codec::F64, plain),
            (A_LAW, 1) => (Codec::ALaw, plain),
            (MU_LAW, 1) => (Codec::MuLaw, plain),
            (MS_ADPCM, _) if bits == 4 => (Codec::MsAdpcm, adpcm(7, 2)),
            (IMA_ADPCM, _) if bits == 4 => (Codec::ImaAdpcm, adpcm(4, 1)),
            _ => return Err(Flaw::Unsupported(format!("WAV coding {kind:#06x} at {bits} bits"))),
        };
        let packet_bytes = match storage {
            Storage::Plain { frame_bytes } => frame_bytes * PCM_PACKET_SAMPLES,
            Storage::Adpcm { preamble_bytes, .. } if block_bytes > preamble_bytes => block_bytes,
            Storage::Adpcm { .. } => return Err(Flaw::Damaged("its ADPCM blocks are empty")),
        };
        Ok(Self { sample_rate_hz, channels, codec, packet_bytes, storage })
    }

    /// The samples in `data_bytes`. `stated_samples` is the `fact` chunk's count, which is believed
    /// only as far as it drops the padding of a last ADPCM block.
    pub(super) fn length_samples(&self, data_bytes: usize, stated_samples: Option<u64>) -> u64 {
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

    /// The samples per channel in a packet, or in the first `bytes` of one.
    pub fn samples_in(&self, bytes: usize) -> u64 {
        (match self.storage {
            Storage::Plain { frame_bytes } => bytes / frame_bytes,
            Storage::Adpcm { preamble_bytes, preamble_samples } => bytes
                .checked_sub(preamble_bytes)
                .map_or(0, |step_bytes| preamble_samples + step_bytes * 2 / self.channels),
        }) as u64
    }
}
