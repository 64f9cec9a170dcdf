//! The containers of sound files, which the build and the mixer must read alike: where the coded
//! samples lie, how many count, and which repeat.

pub mod loops;
pub mod mp3;
pub mod ogg;
pub mod opus;
pub mod vorbis;
pub mod wav;

use std::ops::RangeInclusive;

/// The sample rates that a file may have.
pub const SAMPLE_RATES_HZ: RangeInclusive<u32> = 1_000..=384_000;

/// The most channels that Vorbis and Opus assign to speakers.
pub const MAX_CHANNELS: usize = 8;

/// No encoder pads a sound by more than this. A longer surplus means that the stated length is
/// wrong, and that trusting it would cut the sound short.
pub const MAX_PADDING_SAMPLES: u64 = 8192;

const CUT_SHORT: Flaw = Flaw::Damaged("it is cut short");

/// Why a sound file cannot be read.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Flaw {
    /// It breaks its format's rules.
    #[error("The sound is damaged: {0}. Export or download it again.")]
    Damaged(&'static str),
    /// It uses what is given, which Lissom does not read.
    #[error("The sound has {0}, which cannot be played. Export it as plain WAV, MP3 or Ogg.")]
    Unsupported(String),
}

/// A kind of sound file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum AudioFormat {
    /// Vorbis in an Ogg container.
    Vorbis,
    /// Opus in an Ogg container.
    Opus,
    /// MPEG audio layer III.
    Mp3,
    /// RIFF WAVE.
    Wav,
}

impl AudioFormat {
    /// The usual file extension, without its dot.
    pub fn extension(self) -> &'static str {
        match self {
            Self::Vorbis => "ogg",
            Self::Opus => "opus",
            Self::Mp3 => "mp3",
            Self::Wav => "wav",
        }
    }
}

impl std::fmt::Display for AudioFormat {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(match self {
            Self::Vorbis => "Ogg Vorbis",
            Self::Opus => "Ogg Opus",
            Self::Mp3 => "MP3",
            Self::Wav => "WAV",
        })
    }
}

/// The format of a whole file, judged from its first headers. `None` if it is not a sound.
pub fn sniff(bytes: &[u8]) -> Option<AudioFormat> {
    match ogg::first_packet(bytes) {
        Some(packet) if packet.starts_with(vorbis::SIGNATURE) => Some(AudioFormat::Vorbis),
        Some(packet) if packet.starts_with(opus::SIGNATURE) => Some(AudioFormat::Opus),
        _ if wav::is_wav(bytes) => Some(AudioFormat::Wav),
        _ => mp3::is_mp3(bytes).then_some(AudioFormat::Mp3),
    }
}

/// Checks a header's numbers before anything is sized by them.
pub fn check_shape(sample_rate_hz: u32, channels: usize) -> Result<(), Flaw> {
    if sample_rate_hz == 0 || channels == 0 {
        Err(Flaw::Damaged("it states no sample rate or no channels"))
    } else if !SAMPLE_RATES_HZ.contains(&sample_rate_hz) {
        Err(Flaw::Unsupported(format!("a sample rate of {sample_rate_hz} Hz")))
    } else if channels > MAX_CHANNELS {
        Err(Flaw::Unsupported(format!("{channels} channels")))
    } else {
        Ok(())
    }
}

/// The `N` bytes at `offset` in a header.
fn field<const N: usize>(header: &[u8], offset: usize) -> Result<[u8; N], Flaw> {
    header.get(offset..).and_then(<[u8]>::first_chunk).copied().ok_or(CUT_SHORT)
}
