//! Tells sound formats apart by their content.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::{mp3, ogg_file, opus, vorbis, wav};

/// A kind of sound file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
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

impl fmt::Display for AudioFormat {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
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
    match ogg_file::first_packet(bytes) {
        Some(packet) if packet.starts_with(vorbis::SIGNATURE) => Some(AudioFormat::Vorbis),
        Some(packet) if packet.starts_with(opus::SIGNATURE) => Some(AudioFormat::Opus),
        _ if wav::is_wav(bytes) => Some(AudioFormat::Wav),
        _ => mp3::is_mp3(bytes).then_some(AudioFormat::Mp3),
    }
}
