//! The first header of an Ogg Opus file.

use super::{SAMPLE_RATE_HZ, SIGNATURE};
use crate::sound::{CUT_SHORT, Flaw, check_shape, field};

const VERSION: u8 = 1;

/// What a decoder must know.
pub struct Head {
    /// What the decoder puts out before the sound begins.
    pub lead_in_samples: u16,
    /// In 256ths of a decibel.
    pub gain: i16,
    /// How many streams each packet holds.
    pub streams: u8,
    /// How many of those have two channels.
    pub stereo_streams: u8,
    /// For each channel, where in the streams it is coded.
    pub mapping: Vec<u8>,
}

/// The channel mapping family: 0 for mono and stereo, 1 for surround sound.
pub fn family_for(channels: usize) -> u8 {
    u8::from(channels > 2)
}

impl Head {
    /// Reads the first packet of a file.
    pub fn read(packet: &[u8]) -> Result<Self, Flaw> {
        let [channels] = field(packet, 9)?;
        check_shape(SAMPLE_RATE_HZ, channels.into())?;
        let ([streams, stereo_streams], mapping) = match field(packet, 18)? {
            [0] => ([1, channels - 1], (0..channels).collect()),
            [1] => {
                let mapping = packet.get(21..21 + usize::from(channels)).ok_or(CUT_SHORT)?;
                (field(packet, 19)?, mapping.to_vec())
            }
            [other] => return Err(Flaw::Unsupported(format!("Opus channel mapping {other}"))),
        };
        Ok(Self {
            lead_in_samples: u16::from_le_bytes(field(packet, 10)?),
            gain: i16::from_le_bytes(field(packet, 16)?),
            streams,
            stereo_streams,
            mapping,
        })
    }

    /// The inverse of [`Self::read`].
    pub fn to_packet(&self) -> Vec<u8> {
        let family = family_for(self.mapping.len());
        let mut packet = SIGNATURE.to_vec();
        packet.extend([VERSION, self.mapping.len() as u8]);
        packet.extend(self.lead_in_samples.to_le_bytes());
        // Stating the source's rate would make some decoders return to it, away from the loop tags.
        packet.extend(SAMPLE_RATE_HZ.to_le_bytes());
        packet.extend(self.gain.to_le_bytes());
        packet.push(family);
        if family != 0 {
            packet.extend([self.streams, self.stereo_streams]);
            packet.extend(&self.mapping);
        }
        packet
    }
}
