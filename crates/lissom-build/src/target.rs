//! The platforms that a build can be made for, and what each can decode.

use std::fmt;

use serde::Deserialize;
use serde::de::IntoDeserializer;

use crate::audio::{self, AudioFormat};
use crate::image::ImageFormat::{self, Jpeg, Png, Webp};

/// Where a game runs, loading its assets through the manifest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Target {
    /// Browsers: WebP and Opus.
    Web,
    /// Phones' browsers and apps: the same, with ASTC beside each image.
    Mobile,
    /// Mini-game hosts, where WebP and Ogg cannot be relied on: PNG, JPEG, ASTC and MP3.
    Minigame,
}

impl Target {
    pub(crate) fn image_formats(self) -> &'static [ImageFormat] {
        if self == Self::Minigame { &[Png, Jpeg] } else { &[Webp, Png, Jpeg] }
    }

    pub(crate) fn has_astc(self) -> bool {
        self != Self::Web
    }

    /// The formats that it plays, the one to convert to first.
    pub(crate) fn audio_formats(self) -> &'static [AudioFormat] {
        use AudioFormat::{Mp3, Opus, Vorbis, Wav};
        if self == Self::Minigame { &[Mp3, Wav] } else { &[Opus, Vorbis, Mp3, Wav] }
    }

    /// Opus needs two thirds of Vorbis's bitrate.
    pub(crate) fn default_kbps_per_channel(self) -> u32 {
        if self == Self::Minigame { audio::DEFAULT_KBPS_PER_CHANNEL } else { 32 }
    }
}

impl fmt::Display for Target {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&format!("{self:?}").to_lowercase())
    }
}

impl std::str::FromStr for Target {
    type Err = serde::de::value::Error;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        Self::deserialize(name.into_deserializer())
    }
}
