//! Re-encodes sounds, keeping their length, channels, loudness and loop points.
//!
//! [`shrink`] keeps a file's format, [`convert`] changes it, and [`facts`] only reads. All are pure
//! functions of their arguments. Each format has a reader, which yields a `Sound`, and an encoder;
//! `transcode` streams one into the other and checks the result by decoding it. Containers are
//! read by `lissom_format::sound`, as they are for the mixer.

mod block;
mod convert;
mod encoder;
mod id3_tags;
mod loops;
mod loudness;
mod mp3;
mod opus;
mod packet_decoder;
mod resample;
mod shrink;
mod sound;
mod tags;
#[cfg(test)]
mod tests;
mod transcode;
mod vorbis;
mod wav;

use std::ops::RangeInclusive;
use std::panic::{UnwindSafe, catch_unwind};

pub use convert::{Converted, convert};
pub use lissom_format::sound::loops::LoopPoints;
pub use lissom_format::sound::{AudioFormat, sniff};
pub use shrink::{Kept, Shrunk, shrink};
pub use sound::{AudioFacts, facts};

use lissom_format::sound::Flaw;

use crate::Fault;

/// The bitrate per channel when the settings state none.
///
/// For stereo this is Vorbis quality 2 and 128 kbit/s MP3: both keep the band up to about 16 kHz,
/// and both are far enough below the usual 160 to 320 kbit/s exports to be worth an encode.
pub const DEFAULT_KBPS_PER_CHANNEL: u32 = 48;

/// The bitrates that a setting may sensibly state. An encoder that cannot reach the stated bitrate
/// at a sound's sample rate uses the nearest that it can.
pub const KBPS_PER_CHANNEL_RANGE: RangeInclusive<u32> = 8..=256;

/// The serial number of every Ogg stream that we write, so that builds repeat.
const OGG_SERIAL: u32 = u32::from_le_bytes(*b"Lsom");

impl From<Flaw> for Fault {
    fn from(flaw: Flaw) -> Self {
        match flaw {
            Flaw::Damaged(reason) => Self::damaged(reason),
            Flaw::Unsupported(what) => Self::Unsupported(what),
        }
    }
}

/// Runs `work`, so that a codec which trips over a hostile file fails that file and not the build.
fn without_panics<T>(work: impl FnOnce() -> Result<T, Fault> + UnwindSafe) -> Result<T, Fault> {
    catch_unwind(work).unwrap_or_else(|_| Err(Fault::damaged("the codec gave up on it")))
}
